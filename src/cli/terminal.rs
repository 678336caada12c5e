//! The subcommands that run tools for a person at a terminal.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::output;
use crate::text::{count, size};
use crate::tools::{Caller, Reply, ToolRegistry};
use crate::work::{Control, Progress, signals};
use crate::workspace::Workspaces;

#[derive(clap::Args)]
pub struct Search {
    /// A question, a name or a bug report; `-` reads it from stdin
    #[arg(required = true)]
    query: Vec<String>,

    /// How many hits to show [default: 10]
    #[arg(short = 'n', long, value_name = "N")]
    max_results: Option<u32>,

    /// Only implementation, test or docs
    #[arg(long)]
    category: Option<String>,

    /// Only files that match this glob
    #[arg(short = 'g', long, value_name = "GLOB")]
    file_pattern: Option<String>,
}

#[derive(clap::Args)]
pub struct Call {
    /// The tool's name; a wrong one lists them all
    tool: String,

    /// The arguments, as a JSON object; `-` reads it from stdin
    #[arg(default_value = "{}")]
    json: String,
}

#[derive(clap::Args)]
pub struct Index {
    /// Also build the vectors, with the embedder that is selected
    #[arg(long)]
    vectors: bool,
}

impl Search {
    pub fn run(self, workspaces: &Arc<Workspaces>) -> Result<ExitCode> {
        let arguments = json!({
            "query": or_stdin(self.query.join(" "))?,
            "max_results": self.max_results,
            "category": self.category,
            "file_pattern": self.file_pattern,
        });
        show(&call(workspaces, "semantic_search", serde_json::from_value(arguments)?)?)
    }
}

impl Call {
    pub fn run(self, workspaces: &Arc<Workspaces>) -> Result<ExitCode> {
        let arguments = serde_json::from_str(&or_stdin(self.json)?)
            .map_err(|error| anyhow::anyhow!("column {} of the arguments is wrong", error.column()))
            .context(r#"give a JSON object, such as '{"pattern": "TODO"}'"#)?;
        let reply = call(workspaces, &self.tool, arguments)?;
        if reply.is_error || io::stdout().is_terminal() {
            return show(&reply);
        }
        // A program gets the very text that a client would.
        output::print_exactly(reply.text).map(|()| ExitCode::SUCCESS)
    }
}

impl Index {
    pub fn run(self, workspaces: &Arc<Workspaces>) -> Result<ExitCode> {
        let workspace = workspaces.first();
        workspace.check_usable()?;
        let started = Instant::now();
        let snapshot = with_progress(workspaces, |control| workspace.wait_for_index(None, control));
        let (files, bytes) = snapshot.census().all;
        let folder = workspace.store_index()?.display();
        let seconds = started.elapsed().as_secs_f64();
        let text = format!(
            "Indexed {} ({}) in {seconds:.1} s, into {folder}\n",
            count(files, "file"),
            size(bytes)
        );
        let code = show(&Reply { text, is_error: false })?;
        match self.vectors {
            true => show(&call(workspaces, "build_vector_index", Map::new())?),
            false => Ok(code),
        }
    }
}

fn call(workspaces: &Arc<Workspaces>, tool: &str, arguments: Map<String, Value>) -> Result<Reply> {
    let registry = ToolRegistry::new(workspaces.clone(), Caller::Terminal);
    let tool = registry.find(tool)?;
    Ok(with_progress(workspaces, |control| registry.call(tool, arguments, control)))
}

/// Shows a bar if stderr is a terminal, and winds up on Ctrl-C.
fn with_progress<T>(workspaces: &Arc<Workspaces>, work: impl FnOnce(&Control) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}");
    let bar =
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (own_bar, workspaces) = (bar.clone(), workspaces.clone());
    std::thread::spawn(move || {
        if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
            let code = runtime.block_on(signals::termination());
            workspaces.stop();
            std::process::exit(code.into());
        }
    });
    let outcome = work(&Control::with_listener(move |Progress { done, total, message }| {
        total.into_iter().for_each(|total| own_bar.set_length(total));
        own_bar.set_message(output::harmless(&message));
        own_bar.set_position(done);
    }));
    bar.finish_and_clear();
    outcome
}

fn or_stdin(given: String) -> Result<String> {
    if given != "-" {
        return Ok(given);
    }
    let mut bytes = Vec::new();
    io::stdin().take(64 << 20).read_to_end(&mut bytes).context("cannot read stdin")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn show(reply: &Reply) -> Result<ExitCode> {
    if reply.is_error {
        output::remark(&reply.text);
        return Ok(ExitCode::FAILURE);
    }
    output::print_styled(&output::styled(&reply.text)).map(|()| ExitCode::SUCCESS)
}
