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
    /// Gives up when the call is cancelled: no one would hear of its edit.
    pub(super) fn acquire<'a>(
        paths: impl Iterator<Item = &'a Path>,
        control: &Control,
    ) -> Result<Self> {
        let mut lock = Self { folder: common_folder(paths), held: Vec::new() };
        let started = Instant::now();
        // Every edit locks from the top down, so no two can wait for each other.
        let folders: Vec<&Path> = lock.folder.ancestors().collect();
        for (height, folder) in folders.into_iter().enumerate().rev() {
            let attempt = if height == 0 { File::try_lock } else { File::try_lock_shared };
            let file = open_for_locking(folder);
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
        }
        ensure_wanted(control)?;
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

/// Windows cannot lock a folder, so there an empty file in the user's temporary folder stands for it.
fn open_for_locking(folder: &Path) -> Option<File> {
    if cfg!(unix) {
        return File::open(folder).ok();
    }
    let stand_ins = std::env::temp_dir().join("moatless-mcp-locks");
    let digest = xxhash_rust::xxh3::xxh3_64(folder.as_os_str().as_encoded_bytes());
    std::fs::create_dir_all(&stand_ins).ok()?;
    let path = stand_ins.join(format!("{digest:016x}"));
    File::options().write(true).create(true).truncate(false).open(path).ok()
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
