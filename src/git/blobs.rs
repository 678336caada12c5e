//! The contents of files as git stores them.

use std::collections::HashMap;
use std::io::{self, BufRead, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Repository;

const MOST_BYTES_AT_ONCE: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    /// A folder of the repository that holds it, which may be a submodule.
    folder: PathBuf,
    id: String,
    pub is_link: bool,
    pub is_executable: bool,
}

impl Blob {
    pub(super) fn new(folder: &Path, mode: &str, id: &str) -> Self {
        let (is_link, is_executable) = (mode == "120000", mode == "100755");
        Self { folder: folder.to_owned(), id: id.to_owned(), is_link, is_executable }
    }
}

impl Repository {
    /// The bytes of each blob. One that is over `limit`, or that a partial clone lacks, is an error.
    /// So are the largest, if all together are too large to hold.
    pub fn read(&self, blobs: &[&Blob], limit: u64) -> Result<Vec<io::Result<Vec<u8>>>> {
        let mut contents = Vec::new();
        for group in blobs.chunk_by(|a, b| a.folder == b.folder) {
            let ids: Vec<&str> = group.iter().map(|blob| blob.id.as_str()).collect();
            contents.extend(match &group[0].folder {
                own if *own == self.folder => self.read_ids(&ids, limit)?,
                other => {
                    Self::open_until(other, self.deadline, &self.control)?.read_ids(&ids, limit)?
                }
            });
        }
        Ok(contents)
    }

    /// The file as `HEAD` has it, or `None` if it has no such file.
    pub fn read_committed(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let Some(id) =
            self.ask(&["rev-parse", "--quiet", "--verify", &format!("HEAD:./{path}")])?
        else {
            return Ok(None);
        };
        Ok(self.read_ids(&[&id], limit)?.pop().transpose()?)
    }

    fn read_ids(&self, ids: &[&str], limit: u64) -> Result<Vec<io::Result<Vec<u8>>>> {
        let listing = self.run_with_input(&["cat-file", "--batch-check"], lines(ids))?;
        let listing = String::from_utf8_lossy(&listing);
        let sizes: HashMap<&str, u64> = listing.lines().filter_map(header).collect();
        let limit = affordable(ids.iter().filter_map(|id| sizes.get(id).copied()).collect(), limit);
        let is_wanted = |id: &&str| sizes.get(id).is_some_and(|size| *size <= limit);
        let wanted: Vec<&str> = ids.iter().copied().filter(is_wanted).collect();
        let batch = self.run_with_input(&["cat-file", "--batch"], lines(&wanted))?;
        // Each blob comes as a header line, its bytes and a line break.
        let mut rest = &batch[..];
        let mut next = |id: &&str| match sizes.get(id) {
            None => Err(io::Error::new(ErrorKind::NotFound, "this clone lacks its contents")),
            Some(size) if *size > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(&size) => {
                rest.skip_until(b'\n')?;
                let bytes = rest.split_off(..size as usize + 1).ok_or(ErrorKind::UnexpectedEof)?;
                Ok(bytes[..size as usize].to_vec())
            }
        };
        Ok(ids.iter().map(&mut next).collect())
    }
}

/// Lowers `limit` until the `sizes` within it fit into one reading.
fn affordable(mut sizes: Vec<u64>, limit: u64) -> u64 {
    sizes.sort_unstable();
    let mut total = 0_u64;
    let first_too_many = sizes.into_iter().find(|size| {
        total = total.saturating_add(*size);
        total > MOST_BYTES_AT_ONCE.max(*size)
    });
    first_too_many.map_or(limit, |size| limit.min(size - 1))
}

fn lines(ids: &[&str]) -> Vec<u8> {
    ids.iter().flat_map(|id| id.bytes().chain(*b"\n")).collect()
}

/// The id and size in `ID blob SIZE`.
fn header(line: &str) -> Option<(&str, u64)> {
    let (id, size) = line.split_once(" blob ")?;
    Some((id, size.parse().ok()?))
}
