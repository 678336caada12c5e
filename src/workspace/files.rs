//! Reading files and folders by name.

use std::io::ErrorKind;

use anyhow::{Result, anyhow, bail, ensure};

use super::WorkspaceAdapter;
use crate::fs::{self, Access, Resolved, walk};
use crate::text::{self, Document};

/// A text file, just read from the disk.
pub struct TextFile {
    pub place: Resolved,
    pub document: Document,
}

/// What a folder holds, as walks see it.
pub struct Folder {
    /// How an answer calls it.
    pub name: String,
    /// Paths, of which a folder's ends in `/`.
    pub entries: Vec<String>,
    pub unreadable: Vec<String>,
}

impl WorkspaceAdapter {
    /// The place that a caller's path leads to, if it may be read. It need not exist.
    pub fn resolve(&self, path: &str) -> Result<Resolved> {
        self.root.resolve(path, Access::Read)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.resolve(path).is_ok_and(|place| place.absolute.exists())
    }

    pub fn is_write_protected(&self, path: &str) -> bool {
        self.root.locate(path).metadata().is_ok_and(|it| it.permissions().readonly())
    }

    pub fn max_file_size(&self) -> u64 {
        self.root.policy.max_file_size
    }

    pub fn read(&self, path: &str) -> Result<TextFile> {
        self.read_text(self.root.resolve(path, Access::Read)?)
    }

    pub fn list(&self, given: &str, is_recursive: bool) -> Result<Folder> {
        let folder = self.resolve(given)?;
        let path = &folder.relative;
        if !folder.absolute.exists() {
            return Err(self.not_found(path));
        }
        ensure!(folder.absolute.is_dir(), "{path} is a file. Read it with read_file or view_code.");
        ensure!(
            self.may_walk(path),
            "{path} belongs to version control, which is never listed. Read its files by name."
        );
        let depth = if is_recursive { usize::MAX } else { 1 };
        let walk::Listing { files, folders, unreadable } = walk::by_name(&self.root, path, depth);
        let name = if path.is_empty() { "The workspace" } else { path };
        ensure!(
            !unreadable.contains(path),
            "{name} cannot be read. Ask the user to check its permissions."
        );
        let mut entries: Vec<String> = folders.into_iter().map(|folder| folder + "/").collect();
        let leads_to_folder =
            |link: &str| self.resolve(link).is_ok_and(|place| place.absolute.is_dir());
        entries.extend(files.into_iter().map(|file| {
            if file.is_link && leads_to_folder(&file.path) { file.path + "/" } else { file.path }
        }));
        Ok(Folder { name: name.to_owned(), entries, unreadable })
    }

    /// Version-control folders give up single files by name, and are never walked.
    pub(super) fn may_walk(&self, path: &str) -> bool {
        !fs::in_version_control(path) || self.root.locate(path).is_file()
    }

    /// The error for a path with nothing at it, naming what may have been meant.
    pub fn not_found(&self, path: &str) -> anyhow::Error {
        // A caller used to Windows may put `\` between folders.
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let snapshot = self.index.snapshot();
        let paths = snapshot.files().map(|file| file.path());
        let mut alike: Vec<&str> = paths
            .filter(|other| {
                let other_name = fs::file_name(other);
                other_name.eq_ignore_ascii_case(name)
                    || (fs::parent(other) == fs::parent(path)
                        && other_name.len().abs_diff(name.len()) <= 8
                        && strsim::osa_distance(other_name, name) <= 2)
            })
            .take(200)
            .collect();
        alike
            .sort_by_cached_key(|other| (!other.ends_with(path), strsim::levenshtein(other, path)));
        alike.truncate(3);
        let path = text::clip(path, 200);
        match alike[..] {
            [] => anyhow!("{path} does not exist. Look for it with find_files."),
            _ => anyhow!("{path} does not exist. Did you mean {}?", alike.join(" or ")),
        }
    }

    pub(super) fn read_text(&self, place: Resolved) -> Result<TextFile> {
        let bytes = self.read_bytes(&place)?.ok_or_else(|| self.not_found(&place.relative))?;
        let document = Document::decode(bytes).map_err(|bytes| {
            let size = text::size(bytes.len() as u64);
            anyhow!(
                "{} is binary ({size}), not text. Use a program made for its format.",
                place.relative
            )
        })?;
        Ok(TextFile { place, document })
    }

    /// `None` if nothing is there.
    pub(super) fn read_bytes(&self, place: &Resolved) -> Result<Option<Vec<u8>>> {
        let path = if place.relative.is_empty() { "." } else { &place.relative };
        let limit = self.root.policy.max_file_size;
        let cannot_read =
            |error| anyhow!("cannot read {path}: {error}. Check the path and its permissions.");
        match place.absolute.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(cannot_read(error)),
            Ok(found) if found.is_dir() => {
                bail!("{path} is a folder. Name a file; list_files shows what is in it.")
            }
            Ok(found) if !found.is_file() => {
                bail!("{path} is a pipe, socket or device. Only regular files are opened.")
            }
            Ok(found) if found.len() > limit => bail!(
                "{path} is {}, over the limit of {}. The user can raise MOATLESS_MAX_FILE_SIZE.",
                text::size(found.len()),
                text::size(limit)
            ),
            Ok(_) => fs::read(&place.absolute, limit).map(Some).map_err(cannot_read),
        }
    }
}
