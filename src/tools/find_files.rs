use anyhow::Result;

use super::{Answer, Call, Effect, MaxResults, Tool, arguments, render};
use crate::fs::{Glob, composed, file_name};
use crate::search::Scope;
use crate::text::{clip, count};

pub struct FindFiles;

arguments! {
    pub struct Arguments {
        /// Part of a name, or a glob such as *.py (any depth) or src/**/*.{ts,tsx}
        pattern: String,
        max_results: Option<MaxResults>,
    }
}

impl Tool for FindFiles {
    const NAME: &str = "find_files";
    const DESCRIPTION: &str = "Find files by name. Skips what git ignores.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let pattern = args.pattern.as_str();
        call.workspace.search_beside_walk(Some(pattern), call.control, |scope, walked| {
            // A word may also spell an ignored file or folder, which is then all that `scope` has.
            let mut paths = matching_paths(&Scope { snapshot: walked, ..*scope }, pattern);
            if paths.is_empty() {
                paths = matching_paths(scope, pattern);
            } else if walked.find(pattern).is_none() {
                paths.splice(..0, scope.snapshot.find(pattern).map(|file| file.path()));
            }
            let mut answer = call.answer();
            let shown = answer.extend(paths.iter().take(call.max_results(args.max_results)));
            if paths.is_empty() {
                let all = count(walked.files().len(), "file");
                let advice = call.workspace.explain_empty_glob(pattern);
                answer.push(format!("No match for {} among {all}. {advice}", clip(pattern, 200)));
            } else if shown < paths.len() {
                let all = count(paths.len(), "file");
                answer.cut(format!(
                    "Showing {shown} of {all}. Narrow the pattern, or raise max_results."
                ));
            }
            render::note_unreadable(&mut answer, &walked.unreadable_folders, None);
            Ok(answer)
        })
    }
}

/// For a plain word: files of that name, then those with it in their name, then those in such a folder.
fn matching_paths<'a>(scope: &Scope<'a>, pattern: &str) -> Vec<&'a str> {
    if Glob::is_pattern(pattern) || pattern.starts_with('!') {
        return scope.files().map(|file| file.path()).collect();
    }
    let word = composed(pattern).to_lowercase();
    let mut found = Vec::new();
    for file in scope.snapshot.files() {
        let part = composed(if word.contains('/') { file.path() } else { file_name(file.path()) })
            .to_lowercase();
        let rank = match part.strip_prefix(&word) {
            Some(rest) if rest.is_empty() || rest.starts_with('.') => 0,
            _ if part.contains(&word) => 1,
            _ if scope.includes(&file) => 2,
            _ => continue,
        };
        found.push((rank, file.path()));
    }
    found.sort_unstable();
    found.into_iter().map(|(_, path)| path).collect()
}
