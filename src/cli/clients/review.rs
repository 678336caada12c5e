//! What `doctor` says about each client's entries.

use std::path::Path;

use clap::ValueEnum;

use super::config::{ClientConfig, ENTRY, ServerEntry};
use super::{Client, flags};
use crate::cli::finding::Finding::{self, Fault, Good, Note};
use crate::fs::expand_home;

/// A finding for each file that has an entry for this server, or that its client would reject.
pub fn review(project: &Path) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &client in Client::value_variants() {
        let shared = client.project_file(project);
        let own = client.user_file().filter(|file| Some(file) != shared.as_ref());
        for (file, is_shared) in [(shared, true), (own, false)] {
            let Some(file) = file else { continue };
            let client_file = ClientFile { client, file: &file, is_shared, project };
            findings.extend(match ClientConfig::load(client, &file) {
                Ok(config) => config.entry().map(|entry| client_file.judge(&entry)),
                Err(error) => Some(Fault(format!("{client}: {error:#}. Mend that file."))),
            });
        }
    }
    findings
}

struct ClientFile<'a> {
    client: Client,
    file: &'a Path,
    is_shared: bool,
    project: &'a Path,
}

impl ClientFile<'_> {
    fn judge(&self, entry: &ServerEntry) -> Finding {
        let Self { client, is_shared, project, .. } = *self;
        let place = format!("{client}: {}", self.file.display());
        let scope = if !is_shared && client.tells_project() { " --user" } else { "" };
        let mend = format!("Run: moatless-mcp install {client}{scope}");
        // Only the client knows what its variables, such as ${workspaceFolder}, stand for.
        let is_literal = |text: &&str| !text.contains('$');
        let named = entry.workspace().filter(is_literal);
        let served = named.map(|folder| project.join(expand_home(folder.as_ref())));
        let is_other =
            |folder: &Path| dunce::canonicalize(folder).is_ok_and(|it| !it.starts_with(project));
        let is_pinned = named.is_some_and(flags::is_personal);
        let is_set = |name: &&str| std::env::var_os(name).is_some();
        let stripped: Vec<&str> = entry.stripped_variables.iter().copied().filter(is_set).collect();
        let command = entry.command;

        match served {
            _ if is_literal(&command) && which::which(command).is_err() => match command {
                crate::cli::NAME => Fault(format!(
                    "{place} starts {command}, which is not on PATH. Put it there, or run: \
                     moatless-mcp install {client} --user"
                )),
                _ => Fault(format!("{place} starts {command:?}, which is no program. {mend}")),
            },
            Some(served) if !served.is_dir() => {
                Fault(format!("{place} serves {}, which is no folder. {mend}", served.display()))
            }
            _ if !entry.enabled => Note(format!("{place} has `{ENTRY}` turned off")),
            Some(served) if is_shared && is_pinned && is_other(&served) => Fault(format!(
                "{place} serves {}, so edits would land there and not here. {mend}",
                served.display()
            )),
            Some(served) if is_other(&served) => {
                Note(format!("{place} serves another project, {}. {mend}", served.display()))
            }
            _ if is_shared && (is_pinned || flags::is_personal(command)) => Note(format!(
                "{place} holds a path of this machine, which is wrong in a worktree or for a \
                 teammate. {mend}"
            )),
            _ if !stripped.is_empty() => {
                Note(format!("{place} does not pass on {}. {mend}", stripped.join(", ")))
            }
            _ => Good(place),
        }
    }
}
