//! The commits that changed a file or some of its lines.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::{Blob, CommitId, Repository};

/// What to find the history of.
pub enum Extent {
    File,
    /// Of the file as `HEAD` has it.
    Lines(RangeInclusive<u32>),
    /// The file, with its blobs in place of hunks.
    Versions,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: CommitId,
    /// The author's, as `2026-01-31`.
    pub date: String,
    pub author: String,
    pub message: String,
    /// The file's path before this commit, from the top of the repository, if the commit moved it.
    pub moved_from: Option<String>,
    /// The lines of a unified diff, from its first `@@`.
    pub hunks: Vec<String>,
    /// The file before and after, if [`Extent::Versions`] were asked for.
    pub blobs: [Option<Blob>; 2],
    /// A shallow clone has nothing before this commit, so the commit seems to add everything.
    pub is_cut_off: bool,
}

/// Each turns off a setting that would run a program or change the output's form.
const LOG: [&str; 13] = [
    "log",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
    "--no-color",
    "--no-notes",
    "--root",
    "--submodule=short",
    "--encoding=UTF-8",
    "--date=short",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--format=%x00%H%x00%P%x00%ad%x00%aN%x00%B%x00",
];

impl Repository {
    /// Newest first, across renames.
    pub fn history(&self, path: &str, extent: Extent, most: usize) -> Result<Vec<Commit>> {
        let most = format!("--max-count={}", most.min(i32::MAX as usize));
        let range;
        let what = match extent {
            Extent::File => vec![&most, "--follow", "--patch", "--unified=2", "HEAD", "--", path],
            Extent::Versions => vec![&most, "--follow", "--raw", "--no-abbrev", "HEAD", "--", path],
            Extent::Lines(lines) => {
                range = format!("-L{},{}:{path}", lines.start(), lines.end());
                vec![&most, "--find-renames", &range, "HEAD"]
            }
        };
        let log = self.run(&[&["-c", "core.quotePath=false"], &LOG[..], &what].concat())?;
        let log = String::from_utf8_lossy(&log);
        let (mut rest, mut commits) = (log.trim_start_matches('\n'), Vec::new());
        while let ["", id, parents, date, author, message, after] =
            rest.splitn(7, '\0').collect::<Vec<_>>()[..]
        {
            // No line of a diff starts with a NUL, whatever the file holds.
            let diff;
            (diff, rest) = after.split_at(after.find("\n\0").map_or(after.len(), |at| at + 1));
            let (headers, hunks) =
                diff.split_at(diff.find("\n@@ ").map_or(diff.len(), |at| at + 1));
            commits.push(Commit {
                id: CommitId(id.to_owned()),
                date: date.to_owned(),
                author: author.to_owned(),
                message: message.trim().to_owned(),
                moved_from: moved_from(headers),
                hunks: hunks.trim_end_matches('\n').lines().map(str::to_owned).collect(),
                blobs: self.blobs(headers),
                is_cut_off: self.is_shallow && parents.is_empty(),
            });
        }
        Ok(commits)
    }

    /// From a line of `--raw`, which starts with two modes and two ids.
    fn blobs(&self, headers: &str) -> [Option<Blob>; 2] {
        let raw = headers.lines().find_map(|line| line.strip_prefix(':')).unwrap_or_default();
        let words: Vec<&str> = raw.split(' ').collect();
        [0, 1].map(|side| {
            let mode = words.get(side).filter(|mode| mode.starts_with("100"))?;
            Some(Blob::new(&self.folder, mode, words.get(side + 2)?))
        })
    }
}

fn moved_from(headers: &str) -> Option<String> {
    let after =
        |start| headers.lines().find_map(|line| line.strip_prefix(start)).map(str::trim_end);
    let old = after("rename from ").or_else(|| after("copy from "));
    let old = old
        .or_else(|| after("--- a/").filter(|old| after("+++ b/").is_some_and(|new| new != *old)));
    old.map(str::to_owned)
}
