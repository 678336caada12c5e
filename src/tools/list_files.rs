use anyhow::Result;

use super::{Answer, Call, Effect, FilePath, MaxResults, Tool, arguments, render};
use crate::text::count;
use crate::workspace::Folder;

pub struct ListFiles;

arguments! {
    pub struct Arguments {
        /// Default the workspace root
        directory: Option<FilePath>,
        /// Include everything below. Default false
        recursive: bool,
        max_results: Option<MaxResults>,
    }
}

impl Tool for ListFiles {
    const NAME: &str = "list_files";
    const DESCRIPTION: &str =
        "List a folder's files, and its folders with a trailing /. Skips what git ignores.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let given = args.directory.as_deref().unwrap_or(".");
        let Folder { name, mut entries, unreadable } =
            call.workspace.list(given, args.recursive)?;

        // A cut listing keeps the upper levels, which say most about the whole.
        let total = entries.len();
        entries.sort_by_cached_key(|entry| {
            (entry.trim_end_matches('/').matches('/').count(), !entry.ends_with('/'), entry.clone())
        });
        entries.truncate(call.max_results(args.max_results));
        entries.sort_unstable();
        let mut answer = call.answer();
        let shown = answer.extend(&entries);
        if total == 0 {
            answer.push(format!("{name} is empty, or holds only ignored files."));
        } else if shown < total {
            let all = count(total, "path");
            answer.cut(format!("Showing {shown} of {all}, upper levels first. List a subfolder, or raise max_results."));
        }
        render::note_unreadable(&mut answer, &unreadable, None);
        Ok(answer)
    }
}
