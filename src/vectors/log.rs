//! One model's vectors on disk: a file that one server at a time appends to and any number follow.
//!
//! The file is opened anew for each step, since another server may have replaced or deleted it.

use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::format::{HEADER_BYTES, Header, MAX_DIMENSIONS};
use super::store::{WriteLock, write_atomically};
use super::table::{Quantized, Table};

const REMEDY: &str = "call build_vector_index with force_rebuild, or else clear_vector_index";
const RECORDS_PER_READ: usize = 1024;

pub struct Log {
    path: PathBuf,
    /// Absent until the first vector, which fixes the size of all.
    header: Option<Header>,
    bytes_read: u64,
    table: Table,
}

impl Log {
    /// Empty until [`Log::refresh`].
    pub fn new(path: PathBuf) -> Self {
        Self { path, header: None, bytes_read: 0, table: Table::default() }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Changes when rows get other numbers.
    pub fn id(&self) -> Option<u64> {
        self.header.map(|header| header.id)
    }

    /// Reads what was appended since the last time, or all of a file that was replaced.
    pub fn refresh(&mut self) -> Result<()> {
        self.read_new_records().with_context(|| {
            let path = self.path.display();
            format!("cannot read {path} ({REMEDY})")
        })
    }

    pub fn append(&mut self, keys: &[u64], vectors: &[Vec<f32>], _: &WriteLock) -> Result<()> {
        self.refresh()?;
        let Some(first) = vectors.first() else {
            return Ok(());
        };
        let header = self.header.unwrap_or_else(|| Header {
            dimensions: first.len().min(MAX_DIMENSIONS),
            id: RandomState::new().hash_one(&self.path),
        });
        let mut bytes = Vec::new();
        for (&key, vector) in keys.iter().zip(vectors) {
            check_size(vector.len(), header.dimensions)?;
            header.write_record(Quantized::new(vector).record(key), &mut bytes);
        }
        let written = match self.header {
            None => write_atomically(&self.path, &[&header.to_bytes(), &bytes]),
            // Starting after the last whole record overwrites what a killed writer left of the next.
            Some(_) => OpenOptions::new().write(true).open(&self.path).and_then(|mut file| {
                file.seek(SeekFrom::Start(self.bytes_read))?;
                file.write_all(&bytes)
            }),
        };
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.refresh()
    }

    /// Takes the place of the file at `path` in one step, once the contents would survive a power cut.
    pub fn replace(&mut self, path: PathBuf, _: &WriteLock) -> Result<()> {
        if self.header.is_some() {
            OpenOptions::new().write(true).open(&self.path)?.sync_all()?;
            crate::fs::write::rename(&self.path, &path)?;
        }
        self.path = path;
        Ok(())
    }

    fn read_new_records(&mut self) -> Result<()> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                *self = Self::new(self.path.clone());
                return Ok(());
            }
            file => file?,
        };
        let mut bytes = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let header = Header::parse(&bytes)?;
        if self.header != Some(header) || file.metadata()?.len() < self.bytes_read {
            self.header = Some(header);
            self.bytes_read = HEADER_BYTES as u64;
            self.table = Table::default();
        }
        file.seek(SeekFrom::Start(self.bytes_read))?;
        let step = header.record_bytes() * RECORDS_PER_READ;
        loop {
            bytes.clear();
            let count = (&file).take(step as u64).read_to_end(&mut bytes)?;
            header.records(&bytes).for_each(|record| self.table.insert(record));
            self.bytes_read += (count - count % header.record_bytes()) as u64;
            if count < step {
                return Ok(());
            }
        }
    }
}

pub fn check_size(given: usize, stored: usize) -> Result<()> {
    ensure!(
        given == stored,
        "the model gave {given} dimensions where {stored} are stored ({REMEDY})"
    );
    Ok(())
}
