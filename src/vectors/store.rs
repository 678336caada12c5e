//! A workspace's folder of vectors: the manifest, a file for each model, and their locks.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::format::VERSION;
use crate::embed::Model;
use crate::fs::{bytes_below, create_private_dir};

const MANIFEST: &str = "manifest.json";

/// Nothing is created until a build begins.
pub struct Store {
    folder: PathBuf,
}

/// What was asked for, and so what is kept up to date.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub model: Model,
    /// Empty for every file.
    pub file_patterns: Vec<String>,
}

/// The right to write one file. The system takes it back from a process that dies.
pub struct WriteLock {
    _held: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    builds: Vec<Build>,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn exists(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    pub fn create(&self) -> Result<()> {
        create_private_dir(&self.folder).with_context(|| {
            format!("cannot create {} (--cache-dir names another place)", self.folder.display())
        })
    }

    /// One for each model, the latest first.
    pub fn builds(&self) -> Result<Vec<Build>> {
        let path = self.folder.join(MANIFEST);
        let builds = match fs::read(&path) {
            Err(error) if is_absent(&error) => return Ok(Vec::new()),
            Err(error) => Err(error.into()),
            Ok(bytes) => parse_manifest(&bytes),
        };
        builds.with_context(|| {
            let path = path.display();
            format!("cannot read {path} (build_vector_index with force_rebuild replaces it)")
        })
    }

    /// Makes `build` the latest.
    pub fn publish(&self, build: &Build) -> Result<()> {
        let path = self.folder.join(MANIFEST);
        let lock = open_lock(&path)?;
        lock.lock()?;
        let mut builds = self.builds().unwrap_or_default();
        builds.retain(|other| other.model != build.model);
        builds.insert(0, build.clone());
        let json = serde_json::to_vec_pretty(&Manifest { format: VERSION, builds })?;
        write_atomically(&path, &[&json])
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn vectors_path(&self, model: &Model) -> PathBuf {
        let identity = format!("{}\n{}", model.url.as_deref().unwrap_or_default(), model.name);
        // The provider counts too, since Jina's is told a task that changes the vectors.
        let provider = serde_json::to_value(model.provider).unwrap_or_default();
        let (provider, hash) =
            (provider.as_str().unwrap_or_default(), xxh3_64(identity.as_bytes()));
        self.folder.join(format!("{provider}-{hash:016x}.vectors"))
    }

    /// `None` while another server writes this model's vectors.
    pub fn try_lock(&self, model: &Model) -> Result<Option<WriteLock>> {
        let file = open_lock(&self.vectors_path(model))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(WriteLock { _held: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the vector store"),
        }
    }

    pub fn bytes(&self) -> u64 {
        bytes_below(&self.folder)
    }

    pub fn clear(&self) -> Result<()> {
        // The manifest goes first, which tells other servers to stop writing.
        let _ = fs::remove_file(self.folder.join(MANIFEST));
        match fs::remove_dir_all(&self.folder) {
            Err(error) if is_absent(&error) => Ok(()),
            result => result.with_context(|| format!("cannot delete {}", self.folder.display())),
        }
    }
}

pub fn parse_manifest(bytes: &[u8]) -> Result<Vec<Build>> {
    let json: serde_json::Value = serde_json::from_slice(bytes)?;
    let format = &json["format"];
    ensure!(*format == VERSION, "it has format {format}, and this release reads {VERSION}");
    Ok(Manifest::deserialize(json)?.builds)
}

/// Readers see the old file or all of the new one.
pub fn write_atomically(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.as_file().sync_all()?;
    crate::fs::write::persist(file.into_temp_path(), path)
}

/// What [`write_cache`] stored with the same seed, if it is whole.
pub fn read_cache(path: &Path, seed: u64) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let checksum = bytes.split_off(bytes.len().checked_sub(8)?);
    (checksum == xxh3_64_with_seed(&bytes, seed).to_le_bytes()).then_some(bytes)
}

/// Stores what can be made again, so a failure costs only time.
pub fn write_cache(path: &Path, seed: u64, bytes: &[u8]) {
    let checksum = xxh3_64_with_seed(bytes, seed).to_le_bytes();
    if let Err(error) = write_atomically(path, &[bytes, &checksum]) {
        tracing::debug!("cannot write {}: {error}", path.display());
    }
}

fn open_lock(guarded: &Path) -> Result<File> {
    let path = guarded.with_extension("lock");
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    file.with_context(|| format!("cannot open {}", path.display()))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
