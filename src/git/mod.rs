//! Asks git about a checkout. The only caller of `git`.
//!
//! Nothing here writes, fetches, or runs a command that the repository configures. A failure
//! carries git's reason.

mod blobs;
mod changes;
mod checkouts;
mod command;
mod config;
mod counterparts;
mod history;
mod revisions;
mod worktrees;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
pub use blobs::Blob;
pub use changes::{Change, Changes, Version};
pub use checkouts::GitCheckouts;
pub use counterparts::{Counterpart, counterparts, in_main_checkout};
pub use history::{Commit, Extent};
pub use revisions::{CommitId, Comparison};
pub use worktrees::{Worktree, worktrees};

use crate::fs::repository;
use crate::work::Control;
use config::Config;

/// A checkout, seen from one of its folders. Paths in and out are relative to that folder.
pub struct Repository {
    folder: PathBuf,
    /// The folder's path from the top of the checkout, with a final `/` unless it is empty.
    prefix: Vec<u8>,
    /// Whether older commits are missing, as after `git clone --depth`.
    is_shallow: bool,
    config: Config,
    deadline: Instant,
    control: Control,
}

impl Repository {
    /// `None` outside a repository. All questions to it together get `patience`.
    pub fn open(folder: &Path, patience: Duration, control: &Control) -> Result<Option<Self>> {
        repository::top_of(folder)
            .map(|_| Self::open_until(folder, Instant::now() + patience, control))
            .transpose()
    }

    fn unexamined(folder: &Path, deadline: Instant, control: &Control) -> Self {
        Self {
            folder: folder.to_owned(),
            prefix: Vec::new(),
            is_shallow: false,
            config: Config::default(),
            deadline,
            control: control.clone(),
        }
    }

    fn open_until(folder: &Path, deadline: Instant, control: &Control) -> Result<Self> {
        let mut repository = Self::unexamined(folder, deadline, control);
        let facts = repository.run(&["rev-parse", "--is-shallow-repository", "--show-prefix"])?;
        let mut facts = facts.strip_suffix(b"\n").unwrap_or(&facts).splitn(2, |it| *it == b'\n');
        repository.is_shallow = facts.next() == Some(b"true");
        repository.prefix = facts.next().unwrap_or_default().to_vec();
        repository.config = Config::parse(&repository.run(&["config", "--null", "--list"])?)?;
        Ok(repository)
    }

    /// Whether the call was cancelled, or the patience given to [`Self::open`] has run out.
    pub fn must_stop(&self) -> bool {
        self.control.is_cancelled() || Instant::now() >= self.deadline
    }

    /// Whether `HEAD` has something at `path`.
    pub fn is_committed(&self, path: &str) -> Result<bool> {
        Ok(self.ask(&["rev-parse", "--quiet", "--verify", &format!("HEAD:./{path}")])?.is_some())
    }

    /// A branch's name, or the start of a detached commit's.
    pub fn branch(&self) -> Result<String> {
        if let Some(name) = self.ask(&["symbolic-ref", "--quiet", "HEAD"])? {
            return Ok(name.strip_prefix("refs/heads/").unwrap_or(&name).to_owned());
        }
        Ok(format!("detached at {}", self.head()?.context("HEAD names no commit")?))
    }

    pub fn remotes(&self) -> Vec<&str> {
        self.config.subsections("remote")
    }
}

/// The fields of output that `-z` asked for.
fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}
