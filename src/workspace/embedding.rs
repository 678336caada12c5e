//! Building, asking and deleting the workspace's vectors.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::WorkspaceAdapter;
use crate::embed::{Key, Selection};
use crate::index::Snapshot;
use crate::vectors::{Request, Similarities, Status};
use crate::work::Control;

impl WorkspaceAdapter {
    pub fn embedder(&self) -> &Selection {
        self.vectors.selection()
    }

    pub fn has_vectors(&self) -> bool {
        self.vectors.exist()
    }

    pub fn vector_folder(&self) -> &Path {
        self.vectors.folder()
    }

    pub fn vector_status(&self) -> Result<Status> {
        self.vectors.status()
    }

    /// The build goes on in the background once `patience` has run out.
    pub fn build_vectors(
        &self,
        request: Request,
        patience: Option<Duration>,
        control: &Control,
    ) -> Result<Status> {
        self.vectors.build(request, patience, control)
    }

    /// Gives the bytes that were deleted.
    pub fn clear_vectors(&self) -> Result<u64> {
        self.vectors.clear()
    }

    /// How near each chunk is to `query`, or `None` without vectors.
    pub fn similarities(
        &self,
        query: &str,
        key: Option<Key>,
        snapshot: &Snapshot,
    ) -> Result<Option<Similarities>> {
        self.vectors.similarities(query, key, snapshot)
    }
}
