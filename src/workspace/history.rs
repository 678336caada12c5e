//! The workspace as git sees it.

use anyhow::Result;

use super::WorkspaceAdapter;
use crate::fs::Glob;
use crate::git::{Change, Repository};
use crate::search::changes::{self, FileChange};
use crate::work::Control;

impl WorkspaceAdapter {
    /// The innermost repository around `folder`, if there is one. Git gets the time of a search.
    pub fn repository(&self, folder: &str, control: &Control) -> Result<Option<Repository>> {
        if self.root.is_package() {
            return Ok(None);
        }
        let patience = self.settings.search_timeout.max(std::time::Duration::from_secs(10));
        Repository::open(&self.root.locate(folder), patience, control)
    }

    /// Whether git leaves tracked files off the disk, where no search can see them.
    pub fn is_sparse(&self) -> bool {
        self.root.checkouts().settings(self.root.path()).is_sparse
    }

    pub fn compare(&self, repository: &Repository, changes: &[Change]) -> Result<Vec<FileChange>> {
        changes::compare(repository, &self.root, changes)
    }

    pub fn glob(&self, pattern: &str) -> Result<Glob> {
        Glob::new(&self.root, pattern)
    }
}
