//! The journal's folders: `pending` for the edits under way in any workspace, and one for the
//! finished edits of each.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Edit, format};
use crate::fs::{create_private_dir, write};

pub const MOST_EDITS: usize = 1000;
pub const MOST_BYTES: u64 = 512 << 20;
const LONGEST_KEPT: Duration = Duration::from_secs(7 * 24 * 3600);
const SUFFIX: &str = ".edit";

pub struct Store {
    top: PathBuf,
    pending: PathBuf,
    finished: PathBuf,
}

/// A record in `pending`. Its lock tells other servers that someone is working on it.
pub struct Pending {
    path: PathBuf,
    file: File,
}

/// A name that sorts after all earlier ones.
pub fn new_id() -> String {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
    LAST.fetch_max(now, Ordering::Relaxed);
    format!("{:014x}-{:x}", LAST.fetch_add(1, Ordering::Relaxed), std::process::id())
}

impl Store {
    pub fn new(cache_dir: &Path, workspace_key: &str) -> Self {
        let top = cache_dir.join("journal");
        Self { pending: top.join("pending"), finished: top.join(workspace_key), top }
    }

    /// Records an edit that is about to start.
    pub fn begin(&self, id: &str, edit: &Edit) -> io::Result<Pending> {
        create_private_dir(&self.pending)?;
        create_private_dir(&self.finished)?;
        let path = record(&self.pending, id);
        let pending = Pending { file: write::create(&path, true)?, path };
        let written = pending.file.lock().and_then(|()| format::write(edit, &pending.file));
        // One rename is whole by itself, so a power cut can cost such an edit only its undo.
        let is_one_write = edit.paths().count() == 1 && !edit.deletes();
        match written.and_then(|()| if is_one_write { Ok(()) } else { pending.file.sync_data() }) {
            Ok(()) => Ok(pending),
            Err(error) => pending.discard().and(Err(error)),
        }
    }

    pub fn finish(&self, id: &str, pending: &Pending) -> io::Result<()> {
        create_private_dir(&self.finished)?;
        write::rename(&pending.path, &record(&self.finished, id))
    }

    /// Makes a finished edit pending again, so that a kill cannot leave it half undone.
    pub fn reopen(&self, id: &str) -> io::Result<Pending> {
        create_private_dir(&self.pending)?;
        let (finished, path) = (record(&self.finished, id), record(&self.pending, id));
        let file = File::options().read(true).write(true).open(&finished)?;
        file.lock()?;
        write::rename(&finished, &path)?;
        Ok(Pending { path, file })
    }

    /// A pending record whose server has gone, and its bytes.
    pub fn adopt(&self, id: &str) -> Option<(Pending, Vec<u8>)> {
        let path = record(&self.pending, id);
        let mut file = File::options().read(true).write(true).open(&path).ok()?;
        // Its server may have finished between the opening and the locking.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
            return None;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        Some((Pending { path, file }, bytes))
    }

    /// Oldest first.
    pub fn pending_ids(&self) -> Vec<String> {
        ids(&self.pending)
    }

    /// Oldest first.
    pub fn finished_ids(&self) -> Vec<String> {
        ids(&self.finished)
    }

    pub fn read(&self, id: &str) -> io::Result<Vec<u8>> {
        fs::read(record(&self.finished, id))
    }

    pub fn forget(&self, id: &str) {
        let _ = fs::remove_file(record(&self.finished, id));
    }

    /// Drops the old records of every workspace, and this one's oldest beyond the limits.
    pub fn prune(&self) {
        let folders = self.top.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        for folder in folders {
            // Half an edit stays worth taking back for longer than a whole one.
            let longest = if folder == self.pending { 12 * LONGEST_KEPT } else { LONGEST_KEPT };
            let records = ids(&folder).into_iter().map(|id| record(&folder, &id));
            for old in records.take_while(|path| age(path) > longest) {
                let _ = fs::remove_file(old);
            }
            if age(&folder) > longest {
                let _ = fs::remove_dir(&folder);
            }
        }
        let mut bytes = 0;
        for (newer, id) in self.finished_ids().iter().rev().enumerate() {
            bytes += record(&self.finished, id).metadata().map_or(0, |it| it.len());
            if newer >= MOST_EDITS || (newer > 0 && bytes > MOST_BYTES) {
                self.forget(id);
            }
        }
    }
}

impl Pending {
    pub fn age(&self) -> Duration {
        age(&self.path)
    }

    pub fn discard(self) -> io::Result<()> {
        write::patiently(|| fs::remove_file(&self.path))
    }
}

fn record(folder: &Path, id: &str) -> PathBuf {
    folder.join([id, SUFFIX].concat())
}

fn ids(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let id = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(SUFFIX)?.into());
    let mut ids: Vec<String> = entries.filter_map(id).collect();
    ids.sort_unstable();
    ids
}

fn age(path: &Path) -> Duration {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}
