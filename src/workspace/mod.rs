//! What tools may do: read, search and edit one folder, within the user's settings.
//!
//! Each area has a file of methods here.

mod edit;
mod embedding;
mod files;
mod history;
mod packages;
mod searching;
mod set;
mod settings;
mod testing;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;

pub use files::{Folder, TextFile};
pub use set::{Checkout, Chosen, WorkspaceRequest, Workspaces};
pub use settings::Settings;

use crate::fs::journal::Journal;
use crate::fs::{self, Root};
use crate::index::{Index, workspace_key};
use crate::vectors::Vectors;

pub struct WorkspaceAdapter {
    settings: Arc<Settings>,
    root: Root,
    index: Arc<Index>,
    vectors: Vectors,
    journal: Journal,
    /// When this server made each edit here that it has not undone, oldest first.
    edit_times: Mutex<VecDeque<Instant>>,
    /// The working folder stood in for a workspace, and is no project: `/`, home or `System32`.
    is_accidental: bool,
}

impl WorkspaceAdapter {
    /// Does no walk and starts no thread.
    fn new(
        settings: Arc<Settings>,
        given: &Path,
        package_parts: Option<&[String]>,
    ) -> Result<Self> {
        let root = Root::new(given, settings.policy.clone()).map_err(|error| {
            anyhow!(
                "the workspace {} is not a folder ({error}). Set --workspace or MOATLESS_WORKSPACE to the project's folder.",
                given.display()
            )
        })?;

        let root = match package_parts {
            Some(parts) => root.into_package(parts),
            None => root.with_checkouts(&crate::git::GitCheckouts),
        };
        let Settings { cache_dir, max_cache_size, watch, .. } = &*settings;
        let index = Arc::new(Index::new(root.clone(), cache_dir, *max_cache_size, *watch));
        let (embedding, scan) = (settings.embedding.clone(), settings.max_vector_scan);
        Ok(Self {
            vectors: Vectors::new(root.clone(), index.clone(), &settings.data_dir, embedding, scan),
            journal: Journal::new(root.clone(), &settings.cache_dir, &workspace_key(root.path())),
            edit_times: Mutex::default(),
            index,
            is_accidental: settings.workspaces.is_empty() && fs::is_no_project(root.path()),
            settings,
            root,
        })
    }

    /// Starts the background work.
    pub fn start(&self) {
        if !self.is_accidental {
            self.recover();
            self.index.start();
            self.vectors.start();
        }
    }

    /// Gives back memory, threads and watches until the next use, unless vectors are being built.
    fn rest(&self) -> bool {
        let may_rest = self.vectors.rest();
        if may_rest {
            self.index.rest();
        }
        may_rest
    }

    /// Winds up for a process that must end within a second.
    pub fn stop(&self) {
        const PATIENCE: Duration = Duration::from_millis(150);
        crate::runner::kill_all();
        self.vectors.stop();
        fs::journal::stop_editing(PATIENCE);
        let (index, (done, finished)) = (self.index.clone(), std::sync::mpsc::channel::<()>());
        let _ = std::thread::Builder::new().spawn(move || {
            index.flush();
            drop(done);
        });
        let _ = finished.recv_timeout(PATIENCE);
    }

    pub fn check_usable(&self) -> Result<()> {
        let path = self.root.path().display();
        ensure!(
            !self.is_accidental,
            "no workspace was set, and the working folder is {path}. Ask the user to add --workspace DIR, or \
             MOATLESS_WORKSPACE, to this server's configuration."
        );
        ensure!(
            self.root.path().is_dir(),
            "the workspace {path} no longer exists. Ask the user to restore it, or to set --workspace anew."
        );
        Ok(())
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The workspace's folder, absolute and without links.
    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn is_read_only(&self) -> bool {
        self.settings.read_only || self.root.is_package()
    }

    pub fn is_accidental(&self) -> bool {
        self.is_accidental
    }
}
