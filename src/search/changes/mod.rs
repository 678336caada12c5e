//! What differs between two states of the workspace, by file and by definition.

mod definitions;
mod history;
mod moves;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind};

use anyhow::Result;
pub use definitions::{DefinitionChange, DiffLine, Nature, lines_before};
pub use history::definition_history;

use crate::fs::{self, Access, Root, parent};
use crate::git::{Blob, Change, Repository, Version};
use crate::text;
use crate::work::parallel;

/// Files are read this many at a time, until they add up to the size.
const BATCH: usize = 100;
const MOST_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub struct FileChange {
    pub path: String,
    pub moved_from: Option<String>,
    /// `None` where the file does not exist. Line endings are LF.
    pub before: Option<String>,
    pub after: Option<String>,
    /// What the texts do not show, such as that the file is binary.
    pub remark: Option<String>,
    /// Whether the texts are the file's. If not, they are empty.
    pub is_compared: bool,
    pub definitions: Vec<DefinitionChange>,
    /// Whether one of its definitions was removed, renamed or moved to another file.
    pub has_lost_definitions: bool,
}

/// One side of a change, as it was read.
enum Content {
    Absent,
    File {
        bytes: Vec<u8>,
        is_executable: Option<bool>,
    },
    /// Something without lines, and how to say what it is.
    Other(String),
}

/// Reads both sides of `changes`, and leaves out those that are the same or that `root` refuses.
pub fn compare(
    repository: &Repository,
    root: &Root,
    changes: &[Change],
) -> Result<Vec<FileChange>> {
    let changes: Vec<&Change> = changes.iter().filter(|it| root.may_read(&it.path)).collect();
    let (mut files, mut bytes) = (Vec::new(), 0);
    for batch in changes.chunks(BATCH) {
        if bytes > MOST_BYTES {
            files.extend(
                batch
                    .iter()
                    .map(|it| FileChange::not_compared(it, "not read: too much has changed")),
            );
            continue;
        }
        let sides = batch.iter().flat_map(|change| [&change.before, &change.after]);
        let blobs = sides.filter_map(|side| match side {
            Some(Version::Stored(blob)) => Some(blob),
            _ => None,
        });
        let blobs: Vec<&Blob> = blobs.collect();
        let mut stored = repository.read(&blobs, root.policy.max_file_size)?.into_iter();
        for change in batch {
            let [before, after] = [&change.before, &change.after].map(|side| match side {
                None => Content::Absent,
                Some(Version::Disk) => Content::on_disk(root, &change.path),
                Some(Version::Submodule(commit)) => {
                    Content::Other(format!("a submodule at {commit}"))
                }
                Some(Version::Stored(blob)) => {
                    match stored.next().unwrap_or(Err(ErrorKind::NotFound.into())) {
                        Ok(target) if blob.is_link => Content::link(&target),
                        bytes => Content::read(bytes, Some(blob.is_executable)),
                    }
                }
            });
            if let Some(file) = FileChange::between(change, before, after) {
                bytes += file.before.iter().chain(&file.after).map(String::len).sum::<usize>();
                files.push(file);
            }
        }
    }
    moves::pair_files(&mut files);
    let by_definition = parallel::map(&files, definitions::compare);
    for (file, definitions) in files.iter_mut().zip(by_definition) {
        file.has_lost_definitions = definitions.iter().any(|it| it.nature == Nature::Removed);
        file.definitions = definitions;
    }
    moves::pair_definitions(&mut files);
    Ok(files)
}

impl FileChange {
    /// The lines added and removed.
    pub fn size(&self) -> (usize, usize) {
        let sizes = self.definitions.iter().map(DefinitionChange::size);
        sizes.fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
    }

    fn not_compared(change: &Change, remark: &str) -> Self {
        let empty = |side: &Option<Version>| side.as_ref().map(|_| String::new());
        Self {
            path: change.path.clone(),
            moved_from: None,
            before: empty(&change.before),
            after: empty(&change.after),
            remark: Some(remark.to_owned()),
            is_compared: false,
            definitions: Vec::new(),
            has_lost_definitions: false,
        }
    }

    /// `None` if nothing differs.
    fn between(change: &Change, before: Content, after: Content) -> Option<Self> {
        let not_compared = |remark: &str| Some(Self::not_compared(change, remark));
        let (mut same_bytes, mut remark) = (false, None);
        match (&before, &after) {
            (Content::Absent, Content::Absent) => return None,
            (Content::Other(old), Content::Other(new)) if old != new => {
                return not_compared(&format!("was {old}, is {new}"));
            }
            (_, Content::Other(what)) | (Content::Other(what), Content::Absent) => {
                return not_compared(what);
            }
            (Content::Other(what), _) => return not_compared(&format!("was {what}")),
            (
                Content::File { bytes: old, is_executable: was },
                Content::File { bytes: new, is_executable: is },
            ) => {
                same_bytes = old == new;
                remark = match (was, is) {
                    (Some(false), Some(true)) => Some("now executable"),
                    (Some(true), Some(false)) => Some("no longer executable"),
                    _ if same_bytes => return None,
                    _ => None,
                };
            }
            _ => {}
        }
        if let Some(filter) = change.filter.as_ref().filter(|_| !same_bytes) {
            return not_compared(&format!(
                "it may only have been touched: git stores it through the filter {filter}, which is not run"
            ));
        }
        let decoded = |content| match content {
            Content::File { bytes, .. } => {
                text::decode_owned(bytes).map(|it| Some(it.replace("\r\n", "\n")))
            }
            _ => Some(None),
        };
        let (Some(before), Some(after)) = (decoded(before), decoded(after)) else {
            return not_compared(remark.filter(|_| same_bytes).unwrap_or("binary"));
        };
        let only_bytes = (before == after).then_some("only its line endings or encoding differ");
        let remark = remark.or(only_bytes).map(str::to_owned);
        Some(Self { before, after, remark, is_compared: true, ..Self::not_compared(change, "") })
    }
}

impl Content {
    fn on_disk(root: &Root, path: &str) -> Self {
        let absolute = root.locate(path);
        // A folder on the way may have become a link, which git does not follow either.
        if !root.resolve(parent(path), Access::Read).is_ok_and(|it| it.relative == parent(path)) {
            return Self::Absent;
        }
        match absolute.symlink_metadata() {
            Ok(found) if found.is_dir() => Self::Other("a repository of its own".into()),
            Ok(found) if found.is_symlink() => {
                Self::link(absolute.read_link().unwrap_or_default().as_os_str().as_encoded_bytes())
            }
            Ok(found) => {
                Self::read(fs::read(&absolute, root.policy.max_file_size), is_executable(&found))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Self::Absent,
            Err(error) => Self::read(Err(error), None),
        }
    }

    fn link(target: &[u8]) -> Self {
        Self::Other(format!("a link to {}", text::clip(&fs::path_from_bytes(target), 200)))
    }

    fn read(bytes: io::Result<Vec<u8>>, is_executable: Option<bool>) -> Self {
        match bytes {
            Ok(bytes) => Self::File { bytes, is_executable },
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                Self::Other("too large to compare".into())
            }
            Err(error) => Self::Other(format!("unreadable ({error})")),
        }
    }
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> Option<bool> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> Option<bool> {
    None
}
