//! The workspace as runners and checkers see it.

use std::path::{Path, PathBuf};

use super::manifest;
use crate::fs::{Access, Root, ancestors, is_within};

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub root: &'a Root,
    /// Its files that are not ignored, relative to the root.
    pub files: &'a [&'a str],
}

impl<'a> Tree<'a> {
    pub(super) fn path(&self, relative: &str) -> PathBuf {
        self.root.locate(relative)
    }

    pub(super) fn has(&self, folder: &str, name: &str) -> bool {
        self.path(folder).join(name).is_file()
    }

    /// The text of the file `name` in `folder`; empty if there is none.
    pub(super) fn text(&self, folder: &str, name: &str) -> String {
        manifest::text(&self.path(folder).join(name))
    }

    pub(super) fn files_in(self, folder: &str) -> impl Iterator<Item = &'a str> {
        self.files.iter().copied().filter(move |file| is_within(file, folder))
    }

    /// The nearest `name` in `folder` or above it, inside the workspace.
    pub(super) fn find_upward(&self, folder: &str, name: &str) -> Option<PathBuf> {
        let mut candidates = ancestors(folder).map(|folder| self.path(folder).join(name));
        candidates.find(|path| path.is_file())
    }
}

/// How answers spell `path`, if it exists and the workspace allows it.
pub(super) fn existing(root: &Root, path: &Path) -> Option<String> {
    let place = root.resolve(path.to_str()?, Access::Read).ok()?;
    place.absolute.exists().then_some(place.relative)
}

/// Projects in or below such a folder are material for other tests, or someone else's.
pub(super) fn is_sample(folder: &str) -> bool {
    let names = ["fixtures", "__fixtures__", "testdata", "vendor", "third_party", "node_modules"];
    folder.split('/').any(|name| names.contains(&name))
}
