//! The workspace as git sees it.

use std::time::Duration;

use anyhow::Result;

use super::WorkspaceAdapter;
use crate::fs::{self, Glob};
use crate::git::{Change, Repository};
use crate::search::changes::{self, FileChange};
use crate::work::Control;

/// A call's work with git gets the time of a search, but no less than this.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

impl WorkspaceAdapter {
    /// The innermost repository around `folder`, if there is one.
    pub fn repository(&self, folder: &str, control: &Control) -> Result<Option<Repository>> {
        if self.root.is_package() {
            return Ok(None);
        }
        let patience = self.settings.search_timeout.max(LEAST_PATIENCE);
        Repository::open(&self.root.locate(folder), patience, control)
    }

    /// The innermost repository around a file, and the file's path as that repository takes it.
    /// The file may lie in a submodule, and it and its folder may be gone.
    pub fn repository_of<'p>(
        &self,
        path: &'p str,
        control: &Control,
    ) -> Result<Option<(Repository, &'p str)>> {
        let folder = fs::ancestors(fs::parent(path)).find(|it| self.root.locate(it).is_dir());
        let folder = folder.unwrap_or_default();
        let inner = fs::relative_to(path, folder).unwrap_or(fs::file_name(path));
        Ok(self.repository(folder, control)?.map(|repository| (repository, inner)))
    }

    /// Whether git leaves tracked files off the disk, where no search can see them.
    pub fn is_sparse(&self) -> bool {
        self.root.checkouts().settings(self.root.path()).is_sparse
    }

    pub fn compare(&self, repository: &Repository, changes: &[Change]) -> Result<Vec<FileChange>> {
        changes::compare(repository, &self.root, changes)
    }

    /// The path that `HEAD` has for a file whose move is not yet committed.
    pub fn path_before_move(&self, path: &str, control: &Control) -> Result<Option<String>> {
        let Some(repository) = self.repository("", control)? else { return Ok(None) };
        let mut changes = repository.uncommitted()?.files;
        changes.retain(|it| it.after.is_none() || (it.path == path && it.before.is_none()));
        let files = self.compare(&repository, &changes)?;
        Ok(files.into_iter().find_map(|file| file.moved_from))
    }

    pub fn glob(&self, pattern: &str) -> Result<Glob> {
        Glob::new(&self.root, pattern)
    }
}
