//! The workspace as test runners and checkers see it.

use std::path::PathBuf;

use super::WorkspaceAdapter;
use crate::fs::Root;
use crate::index::Snapshot;
use crate::runner::Tree;

impl WorkspaceAdapter {
    pub fn with_test_tree<T>(&self, snapshot: &Snapshot, work: impl FnOnce(Tree) -> T) -> T {
        let files: Vec<&str> = snapshot.files().map(|file| file.path()).collect();
        work(Tree { root: &self.root, files: &files })
    }

    /// For a run, which may outlast its call.
    pub fn run_root(&self) -> Root {
        self.root.clone()
    }

    pub fn run_log_folder(&self) -> PathBuf {
        self.settings.cache_dir.join("test-logs")
    }
}
