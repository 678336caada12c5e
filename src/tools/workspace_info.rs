use anyhow::Result;

use super::{Answer, Call, Caller, Effect, Tool, arguments};
use crate::git::Repository;
use crate::index::{Freshness, Snapshot};
use crate::runner::Project;
use crate::text::{count, size};

pub struct WorkspaceInfo;

arguments! {
    pub struct Arguments {}
}

const MOST_LISTED: usize = 20;

impl Tool for WorkspaceInfo {
    const NAME: &str = "workspace_info";
    const DESCRIPTION: &str = "The workspace at a glance: languages, top folders, git branch and changes, test frameworks, index state.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, _: Arguments) -> Result<Answer> {
        if call.caller == Caller::Terminal {
            call.wait_for_index();
        }
        let (workspace, mut answer) = (call.workspace, call.answer());
        let snapshot = workspace.snapshot();
        let access = if workspace.is_read_only() { " (read-only)" } else { "" };
        answer.push(format!("root: {}{access}", workspace.path().display()));
        answer.push(match snapshot.is_ready() {
            true => "index: ready".into(),
            false => format!("index: building {}%", snapshot.percent_indexed()),
        });
        match snapshot.freshness {
            Freshness::Watched => {}
            Freshness::Scanned(reason) => {
                answer.push(format!("changes: found by a scan before each call ({reason})"));
            }
            Freshness::Lagging(reason) => {
                answer.push(format!(
                    "changes: one made outside may take a moment to be found ({reason})"
                ));
            }
        }
        let others = call.workspaces.checkouts().into_iter();
        let others = others.filter(|it| it.folder != workspace.path()).map(|it| it.to_string());
        listing(&mut answer, "also open to the workspace argument", others.collect(), "");
        contents(&mut answer, &snapshot);
        let projects = workspace.with_test_tree(&snapshot, |tree| tree.projects());
        answer.push(match projects[..] {
            [] => "test frameworks: none found".into(),
            _ => format!("test frameworks: {}", Project::list(&projects)),
        });
        let repository = workspace.repository("", call.control);
        match repository.and_then(|found| found.map(|it| git_state(&mut answer, &it)).transpose()) {
            Ok(Some(())) => {}
            Ok(None) => drop(answer.push("git: not a repository")),
            Err(error) => drop(answer.push(format!("git: {error:#}"))),
        }
        if workspace.is_sparse() {
            answer
                .push("git checkout: sparse, so searches miss the files that are not on the disk");
        }
        Ok(answer)
    }
}

fn contents(answer: &mut Answer, snapshot: &Snapshot) {
    let census = snapshot.census();
    answer.push(format!("files: {} ({})", census.all.0, size(census.all.1)));
    let mut languages: Vec<_> = census.by_language.iter().collect();
    languages.sort_by_key(|(_, (_, bytes))| std::cmp::Reverse(*bytes));
    let language = |(name, (files, bytes)): &(_, &(usize, u64))| {
        format!("{name} ({}, {})", count(*files, "file"), size(*bytes))
    };
    listing(answer, "languages", languages.iter().map(language).collect(), "");
    let mut folders: Vec<_> = census.by_top_folder.iter().collect();
    folders.sort_by_key(|(_, (files, _))| std::cmp::Reverse(*files));
    let folders = folders.iter().map(|(name, (files, _))| format!("{name}/ ({files})"));
    listing(answer, "top folders", folders.collect(), "; list_files has all");
}

fn git_state(answer: &mut Answer, repository: &Repository) -> Result<()> {
    answer.push(format!("git branch: {}", repository.branch()?));
    listing(answer, "git remotes", repository.remotes().into_iter().map(Into::into).collect(), "");
    let changes = repository.uncommitted()?;
    if changes.files.is_empty() {
        answer.push("changed files: none");
    }
    let entries = changes.files.iter().map(|change| match &change.filter {
        Some(filter) => format!(
            "{} ({}, or only touched: its filter {filter} is not run)",
            change.path, change.code
        ),
        None => format!("{} ({})", change.path, change.code),
    });
    listing(answer, "changed files", entries.collect(), "; review_changes has all");
    changes.gaps.into_iter().for_each(|gap| answer.note(gap));
    Ok(())
}

fn listing(answer: &mut Answer, label: &str, mut items: Vec<String>, for_the_rest: &str) {
    if items.len() > MOST_LISTED {
        let more = items.drain(MOST_LISTED..).count();
        items.push(format!("and {more} more{for_the_rest}"));
    }
    if !items.is_empty() {
        answer.push(format!("{label}: {}", items.join(", ")));
    }
}
