//! Keeping other edits, of any server, away from the files of one edit.
//!
//! A lock on a file itself would be lost when the file is renamed over, could not cover a new one,
//! and would take a descriptor for each of thousands. So an edit locks the deepest folder that holds
//! all its files, and takes a shared lock on each folder above. Two edits of one file then always
//! meet at some folder, whatever their servers' workspaces and caches are.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::work::Control;

const PATIENCE: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_micros(500);

pub struct Lock {
    folder: PathBuf,
    held: Vec<File>,
}

impl Lock {
    /// Gives up when the call is cancelled: no one would hear of its edit. `stand_in` is locked
    /// instead on systems that cannot lock a folder.
    pub(super) fn acquire<'a>(
        paths: impl Iterator<Item = &'a Path>,
        stand_in: impl FnOnce() -> Option<File>,
        control: &Control,
    ) -> Result<Self> {
        let mut lock = Self { folder: common_folder(paths), held: Vec::new() };
        let started = Instant::now();
        let mut hold = |file: Option<File>, is_exclusive: bool| {
            let attempt = if is_exclusive { File::try_lock } else { File::try_lock_shared };
            // Where locks do not work, only the comparison before each write guards the files.
            while let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(attempt) {
                ensure_wanted(control)?;
                ensure!(
                    started.elapsed() < PATIENCE,
                    "another program has locked the file's folder. Nothing was changed. Try again."
                );
                std::thread::sleep(POLL);
            }
            lock.held.extend(file);
            ensure_wanted(control)
        };
        if cfg!(unix) {
            // Every edit locks from the top down, so no two can wait for each other.
            let folders: Vec<&Path> = lock.folder.ancestors().collect();
            for (depth, folder) in folders.into_iter().enumerate().rev() {
                hold(File::open(folder).ok(), depth == 0)?;
            }
        } else {
            hold(stand_in(), true)?;
        }
        Ok(lock)
    }

    pub(super) fn covers<'a>(&self, mut paths: impl Iterator<Item = &'a Path>) -> bool {
        paths.all(|path| path.starts_with(&self.folder) && path != self.folder)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child process that is just starting shares the descriptors, so closing may not unlock.
        self.held.iter().rev().for_each(|file| drop(file.unlock()));
    }
}

fn ensure_wanted(control: &Control) -> Result<()> {
    ensure!(!control.is_cancelled(), "the call was cancelled. Nothing was changed.");
    Ok(())
}

fn common_folder<'a>(paths: impl Iterator<Item = &'a Path>) -> PathBuf {
    let common = paths.filter_map(Path::parent).reduce(|common, folder| {
        common.ancestors().find(|above| folder.starts_with(above)).unwrap_or(common)
    });
    let existing = common.and_then(|common| common.ancestors().find(|folder| folder.is_dir()));
    existing.map(Path::to_owned).unwrap_or_default()
}
