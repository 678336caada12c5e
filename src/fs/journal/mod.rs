//! Edits that are whole or absent, even after a kill, and that can be taken back.
//!
//! An edit is recorded in the cache folder before it touches the workspace. A record that is still
//! pending when its server has gone is taken back by the next server. A finished one serves undo.

mod edit;
pub mod format;
mod lock;
mod steps;
mod store;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use parking_lot::Mutex;

pub use edit::{Change, Edit, Entry, Move, Passenger};
pub use lock::Lock;
use steps::{Failure, Steps};
use store::Store;
pub use undo::{Record, Whose};

use super::{Root, in_version_control, write};
use crate::text::first_few;
use crate::work::Control;

/// A torn record this old is no longer about to be written.
const TORN_FOR: Duration = Duration::from_secs(60);
const LISTED_PATHS: usize = 5;

/// Held while files change, so that a process that is ending can wait for them.
static WRITING: Mutex<()> = Mutex::new(());

pub struct Journal {
    root: Root,
    store: Store,
    /// This server's edits, oldest first.
    own: Mutex<VecDeque<OwnEdit>>,
    /// Pending records that are not for this server to settle, or that it could not.
    passed_over: Mutex<BTreeSet<String>>,
    notices: Mutex<Vec<String>>,
}

struct OwnEdit {
    id: String,
    /// The record, if the cache folder would not take it.
    unstored: Option<Vec<u8>>,
}

/// Lets a running edit finish, for at most `patience`, and starts no other: the process is ending.
pub fn stop_editing(patience: Duration) {
    std::mem::forget(WRITING.try_lock_for(patience));
}

impl Journal {
    /// Touches no file.
    pub fn new(root: Root, cache_dir: &Path, workspace_key: &str) -> Self {
        Self {
            root,
            store: Store::new(cache_dir, workspace_key),
            own: Mutex::default(),
            passed_over: Mutex::default(),
            notices: Mutex::default(),
        }
    }

    /// Takes back what killed servers left unfinished here, and says whether there was any.
    /// The caller must hold no [`Lock`].
    pub fn settle(&self, control: &Control) -> Result<bool> {
        let mut was_any = false;
        for id in self.store.pending_ids().iter().rev() {
            let Some((pending, record)) = self.abandoned(id) else { continue };
            let Some(edit) = format::parse(&record) else { continue };
            let _lock = Lock::acquire(edit.paths(), control)?;
            let _writing = WRITING.lock();
            let left = self.steps(&edit, id, false).take_back();
            let mut notice = format!("An interrupted edit was taken back: {}", edit.title);
            if !left.changed.is_empty() {
                let paths = self.list(&left.changed);
                notice += &format!(" Changed by someone since, and left alone: {paths}.");
            }
            if !left.failed.is_empty() {
                notice += &format!(" Could not be put back: {}.", self.list(&left.failed));
            }
            if !left.failed.is_empty() || pending.discard().is_err() {
                self.passed_over.lock().insert(id.clone());
            }
            tracing::warn!("{notice}");
            self.notices.lock().push(notice);
            was_any = true;
        }
        Ok(was_any)
    }

    /// Whether [`Self::settle`] has work: a server may be killed while we wait for its lock.
    pub fn is_unsettled(&self) -> bool {
        self.store.pending_ids().iter().any(|id| self.abandoned(id).is_some())
    }

    /// What the caller has not been told yet about the journal's own doings.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock())
    }

    /// Drops the records that are past the limits of age, number and size.
    pub fn prune(&self) {
        self.store.prune();
    }

    /// A lock on the edit's files: `held`, if that covers them.
    pub fn lock_for(&self, edit: &Edit, held: Option<Lock>, control: &Control) -> Result<Lock> {
        match held.filter(|lock| lock.covers(edit.paths())) {
            Some(lock) => Ok(lock),
            None => Lock::acquire(edit.paths(), control),
        }
    }

    /// The first file that is no longer what the edit was made from.
    pub fn first_outdated(&self, edit: &Edit) -> Option<String> {
        edit.first_outdated(&[], self.root.path()).map(|path| self.name(path))
    }

    /// Fails as the edit would at a file that may not be written.
    pub fn check_writable(&self, edit: &Edit) -> Result<()> {
        for Change { path, before, after, .. } in &edit.changes {
            if matches!((before, after), (Entry::File(_), Entry::File(_)))
                && let Err(error) = write::check_writable(path)
            {
                bail!("cannot write {}: {error}. Nothing was changed.", self.name(path));
            }
        }
        Ok(())
    }

    /// Makes all of the edit, with the folders that it needs, or none of it.
    pub fn commit(&self, mut edit: Edit, _: &Lock, control: &Control) -> Result<()> {
        edit.fit_folders();
        let (id, writing) = (store::new_id(), WRITING.lock());
        let pending = self.store.begin(&id, &edit);
        if let Err(error) = &pending {
            ensure!(
                !edit.deletes(),
                "a deletion could not be undone, since the cache folder cannot be written ({error}). \
                 Nothing was changed. Ask the user to make room there, or to set --cache-dir."
            );
        }
        if let Err(stopped) = self.make(&edit, &id, false, control) {
            // What could not be put back stays pending, for the next start to try again.
            if !stopped.is_clean || pending.and_then(store::Pending::discard).is_err() {
                self.passed_over.lock().insert(id);
            }
            return Err(stopped.error);
        }
        let stored = pending.and_then(|pending| {
            self.store.finish(&id, &pending).inspect_err(|_| drop(pending.discard()))
        });
        drop(writing);
        let unstored = stored.err().map(|error| {
            self.notices.lock().push(format!(
                "The cache folder cannot be written ({error}), so only this server can undo the edit."
            ));
            let mut record = Vec::new();
            let _ = format::write(&edit, &mut record);
            record
        });
        self.remember(OwnEdit { id, unstored }, edit.size());
        Ok(())
    }

    fn remember(&self, edit: OwnEdit, size: usize) {
        const PRUNED_EVERY: usize = 50;
        const LARGE: usize = 1 << 20;
        const MOST_IN_MEMORY: usize = 64 << 20;
        let mut own = self.own.lock();
        own.push_back(edit);
        let in_memory = |own: &VecDeque<OwnEdit>| -> usize {
            own.iter().filter_map(|it| it.unstored.as_ref()).map(Vec::len).sum()
        };
        while own.len() > 1 && in_memory(&own) > MOST_IN_MEMORY {
            own.pop_front();
        }
        if own.len() > store::MOST_EDITS + PRUNED_EVERY {
            own.drain(..PRUNED_EVERY);
        }
        if own.len() % PRUNED_EVERY == 1 || size > LARGE {
            self.prune();
        }
    }

    /// Makes every step, or takes back those that were made.
    fn make(&self, edit: &Edit, id: &str, is_undo: bool, control: &Control) -> Result<(), Stopped> {
        let steps = self.steps(edit, id, is_undo);
        let go_on = || match control.is_cancelled() {
            true => Err(io::Error::other("the call was cancelled")),
            false => Ok(()),
        };
        let Err(Failure { path, error }) = steps.make(&go_on) else { return Ok(()) };
        let left = steps.take_back();
        let is_clean = left.failed.is_empty();
        let stuck: Vec<PathBuf> =
            left.changed.into_iter().filter(|it| *it != path).chain(left.failed).collect();
        let outcome = match stuck[..] {
            [] => "Nothing was changed.".into(),
            _ => format!("These could not be put back and keep the edit: {}.", self.list(&stuck)),
        };
        let error = anyhow!("cannot write {}: {error}. {outcome}", self.name(&path));
        Err(Stopped { error, is_clean })
    }

    /// A pending record that is whole, lies in this workspace, and has no server any more.
    fn abandoned(&self, id: &str) -> Option<(store::Pending, Vec<u8>)> {
        if self.passed_over.lock().contains(id) {
            return None;
        }
        let (pending, record) = self.store.adopt(id)?;
        match format::parse(&record).map(|edit| self.may_write(&edit)) {
            Some(true) => return Some((pending, record)),
            Some(false) => drop(self.passed_over.lock().insert(id.into())),
            // No file changes before its record is whole.
            None if pending.age() > TORN_FOR => drop(pending.discard()),
            None => {}
        }
        None
    }

    fn may_write(&self, edit: &Edit) -> bool {
        edit.paths().all(|path| {
            self.root.relative(path).is_some_and(|it| !it.is_empty() && !in_version_control(&it))
        })
    }

    fn steps<'a>(&'a self, edit: &'a Edit, id: &'a str, is_undo: bool) -> Steps<'a> {
        Steps { edit, root: self.root.path(), id, is_undo }
    }

    fn name(&self, path: &Path) -> String {
        self.root.relative(path).unwrap_or_default()
    }

    fn list(&self, paths: &[PathBuf]) -> String {
        first_few(paths.iter().map(|path| self.name(path)), LISTED_PATHS)
    }
}

/// An edit that failed.
struct Stopped {
    error: anyhow::Error,
    /// Whether every step that was ours to take back has been.
    is_clean: bool,
}
