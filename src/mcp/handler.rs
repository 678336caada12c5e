//! Answering MCP requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, MetaObject,
    PaginatedRequestParams, ProgressNotificationParam, PromptMessage, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ResourceContents, Role, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::queue::{Queue, Ticket};
use super::roots::Roots;
use super::{instructions, prompts, resources};
use crate::tools::{Effect, Spec, ToolRegistry};
use crate::work::{Control, Progress, release_memory};

/// A call this long may have freed much memory, and handing that back costs little beside it.
const LONG_CALL: Duration = Duration::from_millis(100);

pub struct Handler {
    pub registry: Arc<ToolRegistry>,
    pub queue: Queue,
    pub roots: Roots,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let tools: Vec<&str> = self.registry.tools().map(|tool| tool.spec().name).collect();
        let offered =
            ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts();
        ServerConfig::new(offered.build())
            .with_server_info(Implementation::new("moatless-tools", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions::text(&tools))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.roots.follow_afresh(&context.peer).await;
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.roots.follow_afresh(&context.peer).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.registry.tools().map(|tool| self.describe(tool.spec())).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.meet(&context);
        let tool = self.registry.find(&request.name).map_err(invalid)?;
        let ticket = self.queue.ticket(tool.spec().name, tool.spec().effect);
        if let Some(asking) = self.roots.follow(&context, request.input_responses.as_ref()).await {
            return Ok(asking.into());
        }
        let (registry, arguments) = (self.registry.clone(), request.arguments.unwrap_or_default());
        let reply =
            queued(ticket, &context, move |control| registry.call(tool, arguments, control))
                .await?;
        let content = vec![ContentBlock::text(reply.text)];
        Ok(if reply.is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.meet(&context);
        let ticket = self.queue.ticket("resources", Effect::ReadOnly);
        if let Some(asking) = self.roots.follow(&context, request.input_responses.as_ref()).await {
            return Ok(asking.into());
        }
        let (registry, uri) = (self.registry.clone(), request.uri.clone());
        let text =
            queued(ticket, &context, move |control| resources::read(&registry, &uri, control))
                .await?
                .map_err(|error| {
                    ErrorData::resource_not_found(format!("Error: {error:#}"), None)
                })?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, request.uri)]).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let text = prompts::text(&request.name, &request.arguments.unwrap_or_default());
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text.map_err(invalid)?)])
            .into())
    }
}

impl Handler {
    fn describe(&self, spec: Spec) -> Tool {
        let hints = ToolAnnotations::new()
            .read_only(spec.effect == Effect::ReadOnly)
            .destructive(spec.effect.is_destructive());
        let schema = spec.schema(self.registry.workspaces.settings().max_results);
        let mut tool = Tool::new(spec.name, spec.description, Arc::new(schema));
        if instructions::LOADED_AT_ONCE.contains(&spec.name) {
            let always_load = ("anthropic/alwaysLoad".to_owned(), true.into());
            tool = tool.with_meta(MetaObject([always_load].into_iter().collect()));
        }
        tool.with_annotations(hints)
    }

    fn meet(&self, context: &RequestContext<RoleServer>) {
        if let Some(client) = context.client_info() {
            self.registry.meet_client(client.name);
        }
    }
}

fn invalid(error: anyhow::Error) -> ErrorData {
    ErrorData::invalid_params(format!("Error: {error}"), None)
}

async fn queued<T: Send + 'static>(
    ticket: Ticket<'_>,
    context: &RequestContext<RoleServer>,
    work: impl FnOnce(&Control) -> T + Send + 'static,
) -> Result<T, ErrorData> {
    let started = Instant::now();
    let outcome = ticket.run(context.ct.cancelled(), supervised(context, work)).await;
    if started.elapsed() > LONG_CALL {
        tokio::task::spawn_blocking(release_memory);
    }
    outcome
        .unwrap_or_else(|| Err(ErrorData::internal_error("Error: the call was cancelled.", None)))
}

/// Runs `work` on a thread of its own, passing on its progress and the client's cancellation.
async fn supervised<T: Send + 'static>(
    context: &RequestContext<RoleServer>,
    work: impl FnOnce(&Control) -> T + Send + 'static,
) -> Result<T, ErrorData> {
    let (sender, mut reports) = tokio::sync::watch::channel(None::<Progress>);
    let control = Control::with_listener(move |progress| drop(sender.send(Some(progress))));
    let own_control = control.clone();
    let mut task = tokio::task::spawn_blocking(move || work(&own_control));
    let (token, mut last_done) = (context.meta.get_progress_token(), None);
    loop {
        tokio::select! {
            biased;
            done = &mut task => return done.map_err(|_| ErrorData::internal_error("Error: the call failed. Try again.", None)),
            () = context.ct.cancelled(), if !control.is_cancelled() => control.cancel(),
            Ok(()) = reports.changed(), if token.is_some() && !control.is_cancelled() => {
                let progress = reports.borrow_and_update().clone().filter(|it| Some(it.done) > last_done);
                if let Some((Progress { done, total, message }, token)) = progress.zip(token.clone()) {
                    last_done = Some(done);
                    let mut note = ProgressNotificationParam::new(token, done as f64);
                    (note.total, note.message) = (total.map(|total| total as f64), Some(message));
                    let _ = context.peer.notify_progress(note).await;
                }
            }
        }
    }
}
