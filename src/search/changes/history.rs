//! The commits that changed one definition, found by its name in each version of its file.
//!
//! Git's own tracing of lines loses a definition that moves within its file, and follows a diff's
//! alignment into its neighbours.

use anyhow::Result;

use super::definitions::{DiffLine, Numbered, diff, lines_before};
use crate::git::{Blob, Commit, Extent, Repository};
use crate::syntax::{self, Definition};
use crate::text::{self, Lines};
use crate::work::parallel;

const MOST_VERSIONS: usize = 600;
const BATCH: usize = 16;

/// One version of the file.
#[derive(Default)]
struct Revision {
    text: String,
    definitions: Vec<Definition>,
}

/// Up to `most` commits, newest first. `None` if the name does not tell the definition apart in
/// `HEAD`, or if the file has too many versions to read.
pub fn definition_history(
    repository: &Repository,
    path: &str,
    name: &str,
    most: usize,
    size_limit: u64,
) -> Result<Option<Vec<Commit>>> {
    let head = Revision::new(path, repository.read_committed(path, size_limit)?);
    if head.definitions.iter().filter(|it| it.qualified_name() == name).count() != 1 {
        return Ok(None);
    }
    let all = repository.history(path, Extent::Versions, MOST_VERSIONS)?;
    let (mut names, mut found) = (vec![name.to_owned()], Vec::new());
    for batch in all.chunks(BATCH) {
        let mut blobs: Vec<&Blob> =
            batch.iter().flat_map(|it| it.blobs.iter().rev().flatten()).collect();
        blobs.dedup();
        let contents = repository.read(&blobs, size_limit)?;
        if contents.iter().any(Result::is_err) {
            return Ok(None);
        }
        let revisions =
            parallel::map(&contents, |it| Revision::new(path, it.as_ref().ok().cloned()));
        let absent = Revision::default();
        for commit in batch {
            let [before, after] = commit.blobs.each_ref().map(|blob| {
                let at = blobs.iter().position(|it| Some(*it) == blob.as_ref());
                at.map_or(&absent, |at| &revisions[at])
            });
            let Some(new) = after.find(&names) else { continue };
            let old = before.find(&names).or_else(|| before.renamed_to(new, after));
            names.extend(old.map(Definition::qualified_name).filter(|it| !names.contains(it)));
            let lines =
                diff(&old.map(|it| before.lines(it)).unwrap_or_default(), &after.lines(new));
            if lines.is_empty() {
                continue;
            }
            found.push(Commit { hunks: hunks(&lines), ..commit.clone() });
            if old.is_none() || found.len() == most {
                return Ok(Some(found));
            }
        }
    }
    // The definition came in with a merge, or before the oldest version that was read.
    Ok(None)
}

fn hunks(lines: &[DiffLine]) -> Vec<String> {
    let follows = |a: &DiffLine, b: &DiffLine| b.number == a.number + u32::from(a.sign != '-');
    let hunks = lines.chunk_by(follows).flat_map(|hunk| {
        let lines = hunk.iter().map(|line| format!("{}{}", line.sign, line.text));
        [format!("@@ +{} @@", hunk[0].number)].into_iter().chain(lines)
    });
    hunks.collect()
}

impl Revision {
    fn new(path: &str, bytes: Option<Vec<u8>>) -> Self {
        let text = bytes.and_then(text::decode_owned).unwrap_or_default();
        Self { definitions: syntax::definitions_of_file(path, &text), text }
    }

    /// Of several, such as overloads that were merged later, the last is usually the one with a body.
    fn find(&self, names: &[String]) -> Option<&Definition> {
        names
            .iter()
            .find_map(|name| self.definitions.iter().rfind(|it| it.qualified_name() == *name))
    }

    /// The definition whose lines became those of `new`, and whose own name is gone from `after`.
    fn renamed_to(&self, new: &Definition, after: &Self) -> Option<&Definition> {
        let lines = lines_before(&self.text, &after.text, new.name_line..=new.name_line)?;
        let is_gone = |old: &Definition| after.find(&[old.qualified_name()]).is_none();
        self.definitions
            .iter()
            .find(|it| lines.contains(&it.name_line) && it.kind == new.kind && is_gone(it))
    }

    fn lines(&self, definition: &Definition) -> Vec<Numbered<'_>> {
        let lines = Lines::new(&self.text);
        (definition.comment_line..=definition.end_line).map(|it| (it, lines.get(it))).collect()
    }
}
