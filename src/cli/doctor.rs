//! `doctor`: what works, and how to mend what does not. It makes no network call.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::finding::Finding::{self, Fault, Good, Note};
use super::output::{self, GREEN, RED, YELLOW};
use super::settings::Flags;
use super::{clients, discovery};
use crate::embed::Download;
use crate::fs::bytes_below;
use crate::index::Freshness;
use crate::text::{count, size};
use crate::workspace::{Settings, WorkspaceAdapter, Workspaces};

pub fn run(flags: &Flags) -> Result<ExitCode> {
    let mut findings = match flags.server_settings().and_then(Workspaces::open) {
        Ok(workspaces) => examine(&workspaces.first()),
        Err(error) => vec![("settings", Fault(format!("{error:#}")))],
    };
    let project = match flags.workspace.first() {
        Some(_) => flags.folder()?,
        None => discovery::start_folder(),
    };
    let mut clients = clients::review(&project);
    if clients.is_empty() {
        clients.push(Note("none starts this server here. Run: moatless-mcp install CLIENT".into()));
    }
    findings.extend(clients.into_iter().map(|finding| ("client", finding)));

    for (topic, finding) in &findings {
        let (style, verdict, text) = match finding {
            Good(text) => (GREEN, "ok", text),
            Note(text) => (YELLOW, "note", text),
            Fault(text) => (RED, "fault", text),
        };
        let text = output::harmless(text);
        output::print_styled(&format!("{style}{verdict:5}{style:#}  {topic:9}  {text}\n"))?;
    }
    let has_fault = findings.iter().any(|(_, finding)| matches!(finding, Fault(_)));
    Ok(if has_fault { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn examine(workspace: &WorkspaceAdapter) -> Vec<(&'static str, Finding)> {
    let root = workspace.path().display();
    if workspace.is_accidental() {
        let advice = format!("{root} is no project. Run this in one, or set --workspace.");
        return vec![("workspace", Fault(advice))];
    }
    // Measured before this run adds to it.
    let cache = cache(workspace.settings());
    let snapshot = workspace.snapshot();
    let contents = match snapshot.census().all {
        (0, _) => Note(format!("{root} has no file that is not ignored. Check --workspace.")),
        (files, bytes) => Good(format!("{root}: {} ({})", count(files, "file"), size(bytes))),
    };
    let watcher = match snapshot.freshness {
        Freshness::Watched => Good("hears of every change at once".into()),
        Freshness::Scanned(reason) => Note(format!("each call scans for changes ({reason})")),
        Freshness::Lagging(reason) => {
            Note(format!("a change made outside may take a moment to be found ({reason})"))
        }
    };
    let findings = vec![
        ("workspace", contents),
        ("cache", cache),
        ("watcher", watcher),
        ("embedder", embedder(workspace)),
        ("vectors", vectors(workspace)),
    ];
    workspace.stop();
    findings
}

fn cache(settings: &Settings) -> Finding {
    let folder = &settings.cache_dir;
    let (all, indexes) = (bytes_below(folder), bytes_below(&folder.join("index")));
    match try_writing(folder) {
        Ok(()) if all == 0 => Good(folder.display().to_string()),
        Ok(()) => Good(format!(
            "{}: {}, of which indexes take {} (at most {})",
            folder.display(),
            size(all),
            size(indexes),
            size(settings.max_cache_size)
        )),
        Err(error) => Fault(format!(
            "cannot write in {} ({error}), so every start indexes anew. Set --cache-dir.",
            folder.display()
        )),
    }
}

fn embedder(workspace: &WorkspaceAdapter) -> Finding {
    let selection = workspace.embedder();
    let model = selection.model(None, None);
    if let Some(problem) = selection.missing_key() {
        return Fault(problem);
    }
    if selection.is_remote() {
        return Good(format!("{model}, not contacted"));
    }
    let hint = selection.hint().map(|hint| format!(". {hint}")).unwrap_or_default();
    if model.needs_download() {
        return Note(format!("{model} is downloaded when vectors are built{hint}"));
    }
    match selection.open(&model, None, Download::Never).and_then(|it| it.embed_query("test")) {
        Ok(_) => Good(format!("{model}{hint}")),
        Err(error) => Fault(format!("{error:#}. Check --embedding-model.")),
    }
}

/// Looks only at the folder. Asking for the vectors' status would update them, which may
/// call the embedder.
fn vectors(workspace: &WorkspaceAdapter) -> Finding {
    let folder = workspace.vector_folder();
    match try_writing(folder) {
        Err(error) => {
            Fault(format!("cannot write in {} ({error}). Set --cache-dir.", folder.display()))
        }
        Ok(()) if workspace.has_vectors() => Good(format!(
            "{}: {}, of {} for all workspaces",
            folder.display(),
            size(bytes_below(folder)),
            size(folder.parent().map_or(0, bytes_below))
        )),
        Ok(()) => {
            Note("none, and search works without. To add them: moatless-mcp index --vectors".into())
        }
    }
}

/// Writes in `folder`, or where it would be made, and leaves nothing behind.
fn try_writing(folder: &Path) -> std::io::Result<()> {
    let nearest = folder.ancestors().find(|it| it.exists()).unwrap_or(folder);
    std::io::Write::write_all(&mut tempfile::tempfile_in(nearest)?, b"test")
}
