//! Making an edit step by step, and taking back however much of it was made.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::edit::is_direct;
use super::{Change, Edit, Entry, Move};
use crate::fs::read;
use crate::fs::write::{self, Attributes, TEMPORARY_PREFIX};
use crate::work::parallel;

pub struct Steps<'a> {
    pub edit: &'a Edit<'a>,
    pub root: &'a Path,
    /// The record's name. Temporary files are named after it, so that a later server finds them.
    pub id: &'a str,
    /// Whether `edit` is the inverse of the recorded one.
    pub is_undo: bool,
}

pub struct Failure {
    pub path: PathBuf,
    pub error: io::Error,
}

/// What taking back left as it was.
#[derive(Default)]
pub struct Leftovers {
    /// Someone else has changed these since.
    pub changed: Vec<PathBuf>,
    pub failed: Vec<PathBuf>,
}

impl Steps<'_> {
    /// Stops at the first failure and cleans up nothing, as a kill would. `go_on` is asked before
    /// each step.
    pub fn make(&self, go_on: &(dyn Fn() -> io::Result<()> + Sync)) -> Result<(), Failure> {
        let step = |path: &Path, action: &dyn Fn() -> io::Result<()>| {
            go_on().and_then(|()| action()).map_err(|error| Failure { path: path.into(), error })
        };
        let (folders, files) = self.folders_and_files();
        let made = || folders.iter().filter(|it| it.after == Entry::Folder);
        for folder in made() {
            step(&folder.path, &|| make_folder(&folder.path, folder.attributes))?;
        }
        // All that needs room on the disk happens before any file changes.
        let stage = |it: &&Change| step(&it.path, &|| stage(it, &self.staged(&it.path)));
        parallel::map(&files, stage).into_iter().collect::<Result<(), _>>()?;
        for file in &files {
            step(&file.path, &|| publish(file, &self.staged(&file.path)))?;
        }
        for Move { from, to } in &self.edit.moves {
            step(from, &|| write::rename_to_new(from, to))?;
        }
        for folder in folders.iter().rev() {
            let path = self.edit.destination(&folder.path);
            step(&path, &|| match (&folder.after, folder.attributes) {
                (Entry::Absent, _) => remove_folder(&path),
                (_, Some(attributes)) => attributes.apply(&path),
                (_, None) => Ok(()),
            })?;
        }
        Ok(())
    }

    /// Judges each step by what is on the disk, so it can follow a kill, its own included.
    pub fn take_back(&self) -> Leftovers {
        let mut left = Leftovers::default();
        let mut attempt = |path: &Path, action: &dyn Fn() -> io::Result<bool>| {
            let is_restored = if is_direct(path, self.root) { action() } else { Ok(false) };
            match is_restored {
                Ok(true) => {}
                Ok(false) => left.changed.push(path.into()),
                Err(_) => left.failed.push(path.into()),
            }
        };
        for Move { from, to } in self.edit.moves.iter().rev() {
            attempt(from, &|| self.move_back(from, to));
        }
        let (folders, files) = self.folders_and_files();
        for folder in folders.iter().filter(|it| it.before == Entry::Folder && !it.path.exists()) {
            attempt(&folder.path, &|| make_folder(&folder.path, folder.attributes).map(|()| true));
        }
        // Going backwards frees the room of the staged files before any is needed.
        for file in files.iter().rev() {
            attempt(&file.path, &|| self.restore(file));
        }
        for folder in folders.iter().rev() {
            attempt(&folder.path, &|| {
                match (&folder.before, folder.attributes) {
                    (Entry::Absent, _) => remove_folder(&folder.path)?,
                    // Only `make_folder` can have changed the mode, by opening it to its owner.
                    (_, Some(attributes)) if attributes.mode & OWNER != OWNER => {
                        attributes.apply(&folder.path)?;
                    }
                    _ => {}
                }
                Ok(true)
            });
        }
        left
    }

    /// Whether the entry is now at `from` alone.
    fn move_back(&self, from: &Path, to: &Path) -> io::Result<bool> {
        match (write::exists_apart_from(from, to), write::exists_apart_from(to, from)) {
            (false, true) if is_direct(to, self.root) => {
                fs::create_dir_all(from.parent().unwrap_or(from))?;
                write::rename_to_new(to, from).map(|()| true)
            }
            (is_at_start, is_at_end) => Ok(is_at_start && !is_at_end),
        }
    }

    /// Whether the file is now as it was before the edit, or was never reached by it.
    fn restore(&self, change: &Change) -> io::Result<bool> {
        let Change { path, before, after, attributes } = change;
        let temporary = self.temporary(path, !self.is_undo);
        // A killed undo staged its files where the edit had moved them.
        let _ = fs::remove_file(self.temporary(&self.edit.destination(path), !self.is_undo));
        let _ = fs::remove_file(&temporary);
        let was_only_staged = fs::remove_file(self.staged(path)).is_ok();
        if was_only_staged || before.is_at(path) {
            return Ok(true);
        }
        if !after.is_at(path) {
            return mend_half_overwritten(change);
        }
        let back = Change {
            path: path.clone(),
            before: after.clone(),
            after: before.clone(),
            attributes: *attributes,
        };
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let restored = stage(&back, &temporary).and_then(|()| publish(&back, &temporary));
        restored.map(|()| true).inspect_err(|_| drop(fs::remove_file(&temporary)))
    }

    fn folders_and_files(&self) -> (Vec<&Change<'_>>, Vec<&Change<'_>>) {
        let is_folder = |it: &&Change| it.before == Entry::Folder || it.after == Entry::Folder;
        self.edit.changes.iter().partition(is_folder)
    }

    fn staged(&self, path: &Path) -> PathBuf {
        self.temporary(path, self.is_undo)
    }

    /// The file beside `path` for its bytes from after the recorded edit, or from before it.
    fn temporary(&self, path: &Path, is_from_before: bool) -> PathBuf {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let (digest, side) = (xxhash_rust::xxh3::xxh3_64(name), u8::from(is_from_before));
        path.with_file_name(format!("{TEMPORARY_PREFIX}{}-{digest:x}-{side}", self.id))
    }
}

/// The bits of a mode that let a folder's owner fill it.
const OWNER: u32 = 0o700;

fn make_folder(path: &Path, attributes: Option<Attributes>) -> io::Result<()> {
    fs::create_dir_all(path)?;
    attributes.map_or(Ok(()), |it| Attributes { mode: it.mode | OWNER, ..it }.apply(path))
}

/// Leaves a folder in which someone else has put something.
fn remove_folder(path: &Path) -> io::Result<()> {
    match write::patiently(|| fs::remove_dir(path)) {
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty || !path.is_dir() => Ok(()),
        removed => removed,
    }
}

fn stage(change: &Change, temporary: &Path) -> io::Result<()> {
    match (&change.before, &change.after) {
        (Entry::File(_), Entry::File(bytes)) => {
            write::stage_replacement(&change.path, temporary, bytes)
        }
        (_, Entry::File(bytes)) => write::stage_new(temporary, bytes, change.attributes),
        (_, Entry::Link(target)) => make_link(target, temporary),
        _ => Ok(()),
    }
}

fn publish(change: &Change, temporary: &Path) -> io::Result<()> {
    let path = &change.path;
    match (&change.before, &change.after) {
        (Entry::File(before), Entry::File(after)) => {
            write::publish_replacement(path, temporary, before, after)
        }
        (Entry::Absent, _) => write::rename_to_new(temporary, path),
        (before, _) if !before.is_at(path) => Err(write::changed_meanwhile()),
        // On Windows a link to a folder is removed as a folder.
        _ if cfg!(windows) && path.is_dir() => fs::remove_dir(path),
        _ => write::patiently(|| fs::remove_file(path)),
    }
}

/// Only a file with hard links is sure to have been written in place.
fn mend_half_overwritten(change: &Change) -> io::Result<bool> {
    let (Entry::File(before), Entry::File(after)) = (&change.before, &change.after) else {
        return Ok(false);
    };
    let found = read(&change.path, before.len().max(after.len()) as u64).ok().filter(|found| {
        write::is_half_overwritten(found, before, after)
            || write::is_half_overwritten(found, after, before)
    });
    match found.filter(|_| write::has_hard_links(&change.path)) {
        Some(found) => write::overwrite(&change.path, &found, before).map(|()| true),
        None => Ok(false),
    }
}

#[cfg(unix)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    match path.with_file_name(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path),
        false => std::os::windows::fs::symlink_file(target, path),
    }
}
