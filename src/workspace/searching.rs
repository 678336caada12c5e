//! Searches, and the index behind them.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::WorkspaceAdapter;
use crate::fs::{Glob, walk};
use crate::index::Snapshot;
use crate::search::Scope;
use crate::work::Control;

impl WorkspaceAdapter {
    /// Runs `search` on the files that `file_pattern` selects, and again if one changes under it.
    pub fn search<T>(
        &self,
        file_pattern: Option<&str>,
        control: &Control,
        search: impl Fn(&Scope) -> Result<T>,
    ) -> Result<T> {
        self.search_beside_walk(file_pattern, control, |scope, _| search(scope))
    }

    /// Like [`Self::search`], and also gives all the walked files of the same moment. They differ
    /// from the scope's when `file_pattern` names something that walks skip.
    pub fn search_beside_walk<T>(
        &self,
        file_pattern: Option<&str>,
        control: &Control,
        search: impl Fn(&Scope, &Snapshot) -> Result<T>,
    ) -> Result<T> {
        let glob = file_pattern.map(|pattern| Glob::new(&self.root, pattern)).transpose()?;
        let glob = glob.as_ref();
        self.index.query(|walked| {
            let deadline = Instant::now() + self.settings.search_timeout;
            let ignored = glob
                .and_then(Glob::named)
                .filter(|path| walked.within(path).len() == 0 && self.may_walk(path))
                .map(|path| walk::by_name(&self.root, path, usize::MAX).files)
                .filter(|files| !files.is_empty())
                .map(|files| self.index.detached(files));
            let snapshot = ignored.as_ref().unwrap_or(walked);
            search(&Scope { snapshot, glob, control, deadline }, walked)
        })
    }

    /// The likely reason why `pattern` matches no file, as a sentence.
    pub fn explain_empty_glob(&self, pattern: &str) -> String {
        Glob::advice(&self.root, pattern)
    }

    /// The files as they are now. Holding it long keeps old segments alive.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.index.snapshot()
    }

    /// Waits until every file is indexed, the caller cancels, or `patience` runs out.
    pub fn wait_for_index(&self, patience: Option<Duration>, control: &Control) -> Arc<Snapshot> {
        self.index.wait_until_ready(patience, control)
    }

    /// Writes out what is indexed so far, and gives the folder.
    pub fn store_index(&self) -> Result<&Path> {
        self.index.flush();
        let folder = self.index.cache_folder();
        ensure!(
            self.index.is_stored(),
            "the index could not be stored in {}. Make room there, or set --cache-dir.",
            folder.display()
        );
        Ok(folder)
    }
}
