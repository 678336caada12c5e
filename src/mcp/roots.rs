//! Following the client to the checkout that it works in.
//!
//! Roots are asked for before every call, because Claude Code enters a worktree without a notification.
// Revision 2026-07-28 deprecates roots, and has nothing else that tells of a move.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::Url;
use rmcp::model::{
    ClientCapabilities, InputRequest, InputRequiredResult, InputResponses, ListRootsResult,
    ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

use crate::fs::is_no_project;
use crate::workspace::Workspaces;

const REQUEST_KEY: &str = "roots";
const PATIENCE: Duration = Duration::from_secs(5);

/// From the folder that a client was started in to the project that holds it.
pub type FindProject = fn(&Path) -> PathBuf;

pub struct Roots {
    workspaces: Arc<Workspaces>,
    find_project: FindProject,
    /// The client offered roots but did not answer, so calls no longer wait for it.
    is_silent: AtomicBool,
}

impl Roots {
    pub fn new(workspaces: Arc<Workspaces>, find_project: FindProject) -> Self {
        Self { workspaces, find_project, is_silent: AtomicBool::new(false) }
    }

    /// Brings the workspaces up to date for a request that came with `responses`. In the stateless
    /// revision this may give the answer that makes the client send it again, with its roots.
    pub async fn follow(
        &self,
        context: &RequestContext<RoleServer>,
        responses: Option<&InputResponses>,
    ) -> Option<InputRequiredResult> {
        if !self.are_followed(context.client_capabilities().as_ref()) {
            return None;
        }
        if context.protocol_version().is_none_or(|it| it < ProtocolVersion::V_2026_07_28) {
            self.ask(&context.peer).await;
            return None;
        }
        let Some(responses) = responses else {
            let request = (REQUEST_KEY.into(), InputRequest::ListRoots(Default::default()));
            return Some(InputRequiredResult::from_input_requests([request].into()));
        };
        self.adopt(serde_json::from_value(responses.get(REQUEST_KEY)?.clone()).ok()?);
        None
    }

    /// For a client that has just shaken hands, or said that its roots changed.
    pub async fn follow_afresh(&self, peer: &Peer<RoleServer>) {
        if self.are_followed(peer.peer_info().as_ref().map(|client| &client.capabilities)) {
            self.is_silent.store(false, Ordering::Relaxed);
            self.ask(peer).await;
        }
    }

    fn are_followed(&self, offered: Option<&ClientCapabilities>) -> bool {
        self.workspaces.settings().workspaces.is_empty()
            && offered.is_some_and(|offered| offered.roots.is_some())
    }

    async fn ask(&self, peer: &Peer<RoleServer>) {
        if !self.is_silent.load(Ordering::Relaxed) {
            let answer = tokio::time::timeout(PATIENCE, peer.list_roots()).await;
            self.is_silent.store(answer.is_err(), Ordering::Relaxed);
            answer.into_iter().flatten().for_each(|listed| self.adopt(listed));
        }
    }

    /// Passes over a root that is no project on this machine, as when the server runs in a container.
    fn adopt(&self, listed: ListRootsResult) {
        let mut folders: Vec<PathBuf> = (listed.roots.iter())
            .filter_map(|root| Url::parse(&root.uri).ok().filter(|url| url.scheme() == "file"))
            .filter_map(|url| dunce::canonicalize(url.to_file_path().ok()?).ok())
            .filter(|folder| folder.is_dir() && !is_no_project(folder))
            .collect();
        let Some(first) = folders.first_mut() else { return };
        // Further roots are folders that the user added, and are taken as they are.
        *first = (self.find_project)(first);
        if let Err(error) = self.workspaces.replace_roots(folders) {
            tracing::warn!("cannot follow the client's roots: {error:#}");
        }
    }
}
