//! A snapshot as the languages' module rules see it.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::programs;
use crate::fs;
use crate::index::Snapshot;
use crate::syntax::program::{Import, Project};

pub(super) struct Tree<'a> {
    snapshot: &'a Snapshot,
    manifests: RefCell<HashMap<u32, Option<Arc<Value>>>>,
}

impl<'a> Tree<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, manifests: RefCell::default() }
    }
}

impl Project for Tree<'_> {
    fn is_file(&self, path: &str) -> bool {
        self.snapshot.find(path).is_some()
    }

    fn is_folder(&self, path: &str) -> bool {
        self.snapshot.within(path).next().is_some_and(|first| first.path() != path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let below = self.snapshot.within(folder).map(|file| file.path());
        below.filter(|path| fs::parent(path) == folder).map(str::to_owned).collect()
    }

    fn files_named(&self, name: &str) -> Vec<String> {
        self.snapshot.named(name).map(|file| file.path().to_owned()).collect()
    }

    fn imports(&self, path: &str) -> Vec<Import> {
        self.snapshot.find(path).map(programs::imports).unwrap_or_default()
    }

    fn manifest(&self, path: &str, parse: fn(&str) -> Option<Value>) -> Option<Arc<Value>> {
        let file = self.snapshot.find(path)?;
        let read = || parse(file.read()?.text.trim_start_matches('\u{feff}')).map(Arc::new);
        self.manifests.borrow_mut().entry(file.id).or_insert_with(read).clone()
    }
}
