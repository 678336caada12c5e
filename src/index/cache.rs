//! The folder that holds one workspace's segments. Whatever goes wrong here only costs speed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::segment::{Segment, format};
use crate::work::parallel;

const UNUSED_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const ABANDONED_FOR: Duration = Duration::from_secs(120);
const SEGMENT_SUFFIX: &str = "seg";
const TEMPORARY_SUFFIX: &str = "tmp";
/// Locked by the server that is building, and touched by each that uses the folder.
const LOCK: &str = "lock";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
}

/// A readable and unique name for what is stored about the workspace at `root`.
pub fn workspace_key(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()))
}

impl Cache {
    pub fn new(cache_dir: &Path, root: &Path) -> Self {
        Self { folder: cache_dir.join("index").join(Self::name(root)) }
    }

    /// The cache of the workspace at `root`, in the same cache folder as this one.
    pub fn beside(&self, root: &Path) -> Self {
        Self { folder: self.folder.with_file_name(Self::name(root)) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The sound segments that `is_known` does not name, largest first. Damaged ones are deleted.
    pub fn load(&self, is_known: impl Fn(&Path) -> bool) -> Vec<Segment> {
        let mut paths = self.files(SEGMENT_SUFFIX);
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

    /// Removes what killed servers left here, and the indexes of workspaces long unused.
    pub fn tidy(&self) {
        let _ = self.mark_used();
        let is_older = |path: &Path, age: Duration| {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
        };
        for temporary in self.files(TEMPORARY_SUFFIX) {
            if is_older(&temporary, ABANDONED_FOR) {
                let _ = fs::remove_file(temporary);
            }
        }
        let others = self.folder.parent().and_then(|all| all.read_dir().ok());
        for other in
            others.into_iter().flatten().flatten().map(|entry| Self { folder: entry.path() })
        {
            // Only our own kinds of file go: the user may have pointed the cache at a shared folder.
            if other.folder != self.folder && is_older(&other.folder.join(LOCK), UNUSED_FOR) {
                let own = [SEGMENT_SUFFIX, TEMPORARY_SUFFIX].map(|suffix| other.files(suffix));
                for file in own.into_iter().flatten().chain([other.folder.join(LOCK)]) {
                    let _ = fs::remove_file(file);
                }
                let _ = fs::remove_dir(&other.folder);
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
        Ok(lock)
    }

    fn files(&self, suffix: &str) -> Vec<PathBuf> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let paths = files.map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|own| own == suffix)).collect()
    }
}
