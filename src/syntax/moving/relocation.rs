//! A move, and the workspace as it will be after it.

use std::sync::Arc;

use serde_json::Value;

use crate::syntax::program::paths::{ancestors, file_name, join, parent};
use crate::syntax::program::{Import, Located, Project};

/// As a [`Project`], it is the workspace after the move.
pub struct Relocation<'a> {
    pub before: &'a dyn Project,
    pub from: &'a str,
    pub to: &'a str,
    /// The files that move, by their old paths.
    pub moved: Vec<&'a str>,
}

impl<'a> Relocation<'a> {
    /// The workspace with one more file.
    pub fn adding(before: &'a dyn Project, path: &'a str) -> Self {
        Self { before, from: path, to: path, moved: vec![path] }
    }

    pub fn new_path(&self, path: &str) -> String {
        below(path, self.from).map_or_else(|| path.to_owned(), |rest| join(self.to, rest))
    }

    /// Where an import should lead after the move, if it led to `located` before.
    pub(in crate::syntax) fn follow(&self, located: &Located) -> Located {
        match located {
            Located::File(path) => Located::File(self.new_path(path)),
            Located::Folder(path) => Located::Folder(self.new_path(path)),
            other => other.clone(),
        }
    }

    /// `None` for a path that the move leaves empty.
    fn old_path(&self, path: &str) -> Option<String> {
        match below(path, self.to) {
            Some(rest) => Some(join(self.from, rest)),
            None => below(path, self.from).is_none().then(|| path.to_owned()),
        }
    }

    fn with_moved(&self, mut paths: Vec<String>, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        paths.retain(|path| below(path, self.from).is_none());
        paths.extend(
            self.moved.iter().map(|path| self.new_path(path)).filter(|path| is_wanted(path)),
        );
        paths
    }
}

impl Project for Relocation<'_> {
    fn is_file(&self, path: &str) -> bool {
        (path == self.to && self.moved == [self.from])
            || self.old_path(path).is_some_and(|old| self.before.is_file(&old))
    }

    fn is_folder(&self, path: &str) -> bool {
        ancestors(self.to).any(|folder| folder == path)
            || self.old_path(path).is_some_and(|old| self.before.is_folder(&old))
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        self.with_moved(self.before.files_in(folder), |path| parent(path) == folder)
    }

    fn files_named(&self, name: &str) -> Vec<String> {
        self.with_moved(self.before.files_named(name), |path| file_name(path) == name)
    }

    fn imports(&self, path: &str) -> Vec<Import> {
        self.old_path(path).map(|old| self.before.imports(&old)).unwrap_or_default()
    }

    fn manifest(&self, path: &str, parse: fn(&str) -> Option<Value>) -> Option<Arc<Value>> {
        self.before.manifest(&self.old_path(path)?, parse)
    }
}

/// The rest of `path`, if it is `folder` or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// `path` as seen from `folder`, with `..` but no leading `./`.
pub fn relative(folder: &str, path: &str) -> String {
    let [from, to] =
        [folder, path].map(|it| Vec::from_iter(it.split('/').filter(|it| !it.is_empty())));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = std::iter::repeat_n("..", from.len() - shared);
    up.chain(to[shared..].iter().copied()).collect::<Vec<_>>().join("/")
}
