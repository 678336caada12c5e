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

/// How many files git is asked for at a time.
const BATCH: usize = 100;
/// Once the texts that were read pass either total, the remaining files are only named.
const MOST_BYTES: usize = 64 << 20;
const MOST_LINES: usize = 2_000_000;
/// A diff takes about 100 bytes of memory for each line.
const LONGEST_FILE_LINES: usize = 400_000;

#[derive(Debug)]
pub struct FileChange {
    pub path: String,
    pub moved_from: Option<String>,
    /// `None` where the file does not exist. Line endings are LF.
    pub before: Option<String>,
    pub after: Option<String>,
    /// What the texts do not show, such as that the file is binary.
    pub remark: Option<String>,
    /// If not, `remark` says why, and the texts only tell whether the file exists.
    pub is_compared: bool,
    pub definitions: Vec<DefinitionChange>,
    /// Whether one of its definitions was removed, renamed or moved to another file.
    pub has_lost_definitions: bool,
}

/// One side of a change, as it was read.
enum Side {
    Absent,
    File {
        bytes: Vec<u8>,
        is_executable: Option<bool>,
    },
    /// Something that has no lines to compare, in words: "a link to x".
    Other(String),
}

/// Reads both sides of `changes`, and leaves out those that are the same or that `root` refuses.
/// The files that remain when the repository's time is up are only named.
pub fn compare(
    repository: &Repository,
    root: &Root,
    changes: &[Change],
) -> Result<Vec<FileChange>> {
    let changes: Vec<&Change> = changes.iter().filter(|it| root.may_read(&it.path)).collect();
    let mut files = read(repository, root, &changes)?;
    moves::pair_files(&mut files);
    let in_time = |file| (!repository.must_stop()).then(|| definitions::compare(file));
    let compared = parallel::map(&files, in_time);
    for (file, definitions) in files.iter_mut().zip(compared) {
        match definitions {
            Some(definitions) => {
                file.has_lost_definitions =
                    definitions.iter().any(|it| it.nature == Nature::Removed);
                file.definitions = definitions;
            }
            None if file.is_compared => {
                (file.is_compared, file.remark) = (false, Some("no time to compare it".into()));
            }
            None => {}
        }
    }
    moves::pair_definitions(&mut files);
    Ok(files)
}

fn read(repository: &Repository, root: &Root, changes: &[&Change]) -> Result<Vec<FileChange>> {
    let (mut files, mut bytes, mut lines, mut done) = (Vec::new(), 0, 0, 0);
    'batches: for batch in changes.chunks(BATCH) {
        let versions = batch.iter().flat_map(|change| [&change.before, &change.after]);
        let blobs = versions.filter_map(|version| match version {
            Some(Version::Stored(blob)) => Some(blob),
            _ => None,
        });
        let blobs: Vec<&Blob> = blobs.collect();
        let mut stored = repository.read(&blobs, root.policy.max_file_size)?.into_iter();
        for change in batch {
            let [before, after] = [&change.before, &change.after].map(|version| match version {
                None => Side::Absent,
                Some(Version::Disk) => Side::on_disk(root, &change.path),
                Some(Version::Submodule(commit)) => Side::Other(format!("a submodule at {commit}")),
                Some(Version::Stored(blob)) => {
                    match stored.next().unwrap_or(Err(ErrorKind::NotFound.into())) {
                        Ok(target) if blob.is_link => Side::link(&target),
                        bytes => Side::read(bytes, Some(blob.is_executable)),
                    }
                }
            });
            if let Some(file) = FileChange::between(change, before, after) {
                for text in file.before.iter().chain(&file.after) {
                    (bytes, lines) = (bytes + text.len(), lines + line_breaks(text));
                }
                files.push(file);
            }
            done += 1;
            if bytes > MOST_BYTES || lines > MOST_LINES {
                break 'batches;
            }
        }
    }
    let unread = changes[done..].iter();
    files.extend(unread.map(|it| FileChange::not_compared(it, "not read: too much has changed")));
    Ok(files)
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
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
    fn between(change: &Change, before: Side, after: Side) -> Option<Self> {
        let not_compared = |remark: &str| Some(Self::not_compared(change, remark));
        let (mut same_bytes, mut remark) = (false, None);
        match (&before, &after) {
            (Side::Absent, Side::Absent) => return None,
            (Side::Other(old), Side::Other(new)) if old != new => {
                return not_compared(&format!("was {old}, is {new}"));
            }
            (_, Side::Other(what)) | (Side::Other(what), Side::Absent) => {
                return not_compared(what);
            }
            (Side::Other(what), _) => return not_compared(&format!("was {what}")),
            (
                Side::File { bytes: old, is_executable: was },
                Side::File { bytes: new, is_executable: is },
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
            Side::File { bytes, .. } => {
                text::decode_owned(bytes).map(|it| Some(it.replace("\r\n", "\n")))
            }
            _ => Some(None),
        };
        let (Some(before), Some(after)) = (decoded(before), decoded(after)) else {
            return not_compared(remark.filter(|_| same_bytes).unwrap_or("binary"));
        };
        if before.iter().chain(&after).any(|it| line_breaks(it) > LONGEST_FILE_LINES) {
            return not_compared("too long to compare");
        }
        let only_bytes = (before == after).then_some("only its line endings or encoding differ");
        let remark = remark.or(only_bytes).map(str::to_owned);
        Some(Self { before, after, remark, is_compared: true, ..Self::not_compared(change, "") })
    }
}

impl Side {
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
