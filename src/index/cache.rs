//! The folder that holds one workspace's segments. Whatever goes wrong here only costs speed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::segment::{Segment, format};
use crate::fs::bytes_below;
use crate::work::parallel;

const UNUSED_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const ABANDONED_FOR: Duration = Duration::from_secs(120);
const SEGMENT_SUFFIX: &str = "seg";
const TEMPORARY_SUFFIX: &str = "tmp";
/// Locked by the server that is building, and touched by each that uses the folder.
const LOCK: &str = "lock";
/// Holds the path of what is indexed, so that the index can go when that has gone.
const SOURCE: &str = "source";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
    source: PathBuf,
    /// For the indexes of all workspaces together.
    most_bytes: u64,
}

/// A readable and unique name for what is stored about the workspace at `root`.
pub fn workspace_key(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()))
}

impl Cache {
    pub fn new(cache_dir: &Path, root: &Path, most_bytes: u64) -> Self {
        let folder = cache_dir.join("index").join(Self::name(root));
        Self { folder, source: root.to_owned(), most_bytes }
    }

    /// The cache of the workspace at `root`, in the same cache folder as this one.
    pub fn beside(&self, root: &Path) -> Self {
        let folder = self.folder.with_file_name(Self::name(root));
        Self { folder, source: root.to_owned(), ..*self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The sound segments that `is_known` does not name, largest first. Damaged ones are deleted.
    pub fn load(&self, is_known: impl Fn(&Path) -> bool) -> Vec<Segment> {
        let mut paths = files(&self.folder, SEGMENT_SUFFIX);
        paths.retain(|path| !is_known(path));
        let opened = parallel::map(&paths, |path| {
            Segment::open(path).ok()?.or_else(|| fs::remove_file(path).ok().and(None))
        });
        let mut segments: Vec<Segment> = opened.into_iter().flatten().collect();
        segments.sort_by_key(|segment| std::cmp::Reverse(segment.bytes().len()));
        segments
    }

    /// Stores a segment and maps it, or gives it back as it is if that fails.
    pub fn store(&self, segment: Segment) -> Segment {
        self.try_store(&segment)
            .inspect_err(|error| tracing::debug!("the index stays in memory: {error}"))
            .unwrap_or(segment)
    }

    /// Fails with `WouldBlock` while another server builds.
    pub fn lock(&self) -> io::Result<File> {
        let lock = self.mark_used()?;
        lock.try_lock()?;
        Ok(lock)
    }

    /// Removes what killed servers left here, and the indexes of other workspaces that have gone,
    /// are long unused, or are the least recently used of too many.
    pub fn tidy(&self) {
        let _ = self.mark_used();
        for temporary in files(&self.folder, TEMPORARY_SUFFIX) {
            if age(&temporary).is_some_and(|age| age > ABANDONED_FOR) {
                let _ = fs::remove_file(temporary);
            }
        }
        let all = self.folder.parent().and_then(|all| all.read_dir().ok());
        let others = all.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut others: Vec<(Duration, PathBuf)> = others
            .filter(|folder| *folder != self.folder)
            .filter_map(|folder| Some((age(&folder.join(LOCK))?, folder)))
            .collect();
        others.sort();
        let mut kept = bytes_below(&self.folder);
        for (unused_for, folder) in others {
            let source = fs::read_to_string(folder.join(SOURCE)).unwrap_or_default();
            let is_gone = !source.is_empty() && matches!(fs::exists(source), Ok(false));
            let bytes = bytes_below(&folder);
            if is_gone || unused_for > UNUSED_FOR || kept + bytes > self.most_bytes {
                remove(&folder);
            } else {
                kept += bytes;
            }
        }
    }

    fn name(root: &Path) -> String {
        let [format, extractor] = format::VERSION;
        format!("{}-v{format}.{extractor}", workspace_key(root))
    }

    fn try_store(&self, segment: &Segment) -> io::Result<Segment> {
        self.mark_used()?;
        let path = self.folder.join(format!("{:016x}.{SEGMENT_SUFFIX}", segment.checksum()));
        let suffix = format!(".{TEMPORARY_SUFFIX}");
        let mut temporary = tempfile::Builder::new().suffix(&suffix).tempfile_in(&self.folder)?;
        // No sync: the checksum catches what a power cut leaves.
        temporary.write_all(segment.bytes())?;
        temporary.persist(&path)?;
        Segment::open(&path)?.ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    pub fn mark_used(&self) -> io::Result<File> {
        crate::fs::create_private_dir(&self.folder)?;
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(LOCK))?;
        lock.set_modified(std::time::SystemTime::now())?;
        let note = self.folder.join(SOURCE);
        if let Some(source) = self.source.to_str().filter(|_| !note.exists()) {
            fs::write(note, source)?;
        }
        Ok(lock)
    }
}

fn files(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let paths = files.map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|own| own == suffix)).collect()
}

fn age(file: &Path) -> Option<Duration> {
    Some(file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

/// Only our own kinds of file go: the user may have pointed the cache at a shared folder.
fn remove(folder: &Path) {
    let own = [SEGMENT_SUFFIX, TEMPORARY_SUFFIX].map(|suffix| files(folder, suffix));
    for file in own.into_iter().flatten().chain([SOURCE, LOCK].map(|name| folder.join(name))) {
        let _ = fs::remove_file(file);
    }
    let _ = fs::remove_dir(folder);
}
