//! The workspace at one moment: its files in the order of their paths, and the facts of each.

mod file;
mod upkeep;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub use file::{Facts, File, Source};

use super::catalog::Version;
use super::grams::Requirement;
use super::segment::Segment;
use super::segment::format::{Doc, Posting, StoredChunk, name_hash};
use super::{Freshness, Role};
use crate::fs::{Root, file_name};

const NOBODY: u32 = u32::MAX;

pub struct Snapshot {
    pub freshness: Freshness,
    /// Folders whose files are unknown, in order.
    pub unreadable_folders: Vec<String>,
    root: Root,
    revision: u64,
    rows: Vec<Row>,
    roles: Vec<Role>,
    segments: Vec<Live>,
    unindexed: Vec<u32>,
    unparsed: Vec<u32>,
    passed_over: Vec<u32>,
    /// The cost of the files that are indexed, and of those that wait.
    progress: (u64, u64),
    totals: Totals,
    census: OnceLock<Census>,
    /// The hash of each file's name with its id, in order.
    by_name: OnceLock<Vec<(u32, u32)>>,
    suspects: Arc<Mutex<Vec<String>>>,
    was_found_stale: AtomicBool,
}

struct Row {
    version: Arc<Version>,
    /// An index into `segments`, or `NOBODY`.
    segment: u32,
    doc: u32,
}

struct Live {
    number: u32,
    segment: Arc<Segment>,
    /// For each doc, the file that it describes, or `NOBODY`.
    owners: Vec<u32>,
    /// For each doc, where its chunks end. Small enough to stay in the cache, as the docs are not.
    chunk_ends: Vec<u32>,
}

/// Sums over the files that have chunks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub files: u64,
    pub chunks: u64,
    pub terms: u64,
}

/// Numbers of files and their bytes.
#[derive(Default)]
pub struct Census {
    pub all: (usize, u64),
    pub by_language: BTreeMap<&'static str, (usize, u64)>,
    pub by_top_folder: BTreeMap<String, (usize, u64)>,
}

/// A term's occurrence. `posting.chunk` counts within the file.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub file: u32,
    pub chunk: &'a StoredChunk,
    pub posting: Posting,
}

impl Snapshot {
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        (0..self.rows.len() as u32).map(|id| self.file(id))
    }

    pub fn file(&self, id: u32) -> File<'_> {
        File { snapshot: self, id }
    }

    pub fn find(&self, path: &str) -> Option<File<'_>> {
        let found = self.rows.binary_search_by(|row| row.version.listed.path.as_str().cmp(path));
        found.ok().map(|id| self.file(id as u32))
    }

    /// The file at `path`, or the files below it.
    pub fn within(&self, path: &str) -> impl ExactSizeIterator<Item = File<'_>> + Clone + use<'_> {
        let from =
            |bound: String| self.rows.partition_point(|row| row.version.listed.path < bound) as u32;
        let ids = match self.find(path) {
            Some(file) => file.id..file.id + 1,
            None if path.is_empty() => 0..self.rows.len() as u32,
            None => from(format!("{path}/"))..from(format!("{path}0")),
        };
        ids.map(|id| self.file(id))
    }

    /// The files with this name, in any folder.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = File<'a>> {
        let by_name = self.by_name.get_or_init(|| {
            let keyed = self.files().map(|file| (name_hash(file_name(file.path())), file.id));
            let mut by_name: Vec<_> = keyed.collect();
            by_name.sort_unstable();
            by_name
        });
        let hash = name_hash(name);
        let from = by_name[by_name.partition_point(|(other, _)| *other < hash)..].iter();
        let alike = from.take_while(move |(other, _)| *other == hash).map(|(_, id)| self.file(*id));
        alike.filter(move |file| file_name(file.path()) == name)
    }

    /// The files whose text may meet `requirement`, those not indexed yet included.
    pub fn candidates(&self, requirement: &Requirement) -> Vec<File<'_>> {
        let mut ids = self.unindexed.clone();
        for Live { segment, owners, .. } in &self.segments {
            let docs = (0..).zip(segment.docs()).zip(owners);
            let live =
                docs.filter(|((_, doc), owner)| **owner != NOBODY && doc.flags & Doc::TEXT != 0);
            let mut filters =
                live.map(|((number, doc), _)| (number, segment.grams_of(doc))).collect();
            requirement.sift(&mut filters);
            ids.extend(filters.iter().map(|(number, _)| owners[*number as usize]));
        }
        self.sorted(ids)
    }

    /// The indexed files that may define `name`, in any ASCII case.
    pub fn definers(&self, name: &str) -> Vec<File<'_>> {
        let docs = self.segments.iter().flat_map(|live| {
            live.segment.definers(name).filter_map(|doc| live.owners.get(doc as usize).copied())
        });
        self.sorted(docs.filter(|&id| id != NOBODY).collect())
    }

    /// Where a term occurs. A file's hits are together, in the order of its chunks.
    pub fn hits(&self, term: &str) -> impl Iterator<Item = Hit<'_>> {
        self.segments.iter().flat_map(move |Live { segment, owners, chunk_ends, .. }| {
            let (chunks, mut file, mut own) = (segment.chunks(), NOBODY, 0..0);
            segment.terms().postings_of(term.as_bytes()).filter_map(move |posting| {
                if !own.contains(&posting.chunk) {
                    let doc = chunk_ends.partition_point(|&end| end <= posting.chunk);
                    let start = doc.checked_sub(1).map_or(0, |before| chunk_ends[before]);
                    (file, own) = (*owners.get(doc)?, start..chunk_ends[doc]);
                }
                let chunk = chunks.get(posting.chunk as usize).filter(|_| file != NOBODY)?;
                let in_file = posting.chunk.checked_sub(own.start)?;
                Some(Hit { file, chunk, posting: Posting { chunk: in_file, ..posting } })
            })
        })
    }

    /// Files that have no facts yet.
    pub fn unindexed(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        self.unindexed.iter().map(|&id| self.file(id))
    }

    /// Text files too large to be parsed and ranked, which grep still reads.
    pub fn unparsed(&self) -> impl Iterator<Item = File<'_>> {
        self.unparsed.iter().map(|&id| self.file(id))
    }

    /// Files that nothing searches: unreadable, or over the size limit.
    pub fn passed_over(&self) -> impl Iterator<Item = File<'_>> {
        self.passed_over.iter().map(|&id| self.file(id))
    }

    pub fn is_ready(&self) -> bool {
        self.unindexed.is_empty()
    }

    pub fn percent_indexed(&self) -> u64 {
        let (done, left) = self.progress;
        (100 * done).checked_div(done + left).unwrap_or(100)
    }

    /// Differs between two snapshots of one index whenever their files or facts do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Each file's role by its id, for loops too hot to ask each file.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    pub fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            let (mut census, mut folders) = (Census::default(), BTreeMap::<&str, _>::new());
            for file in self.files() {
                let add = |sum: &mut (usize, u64)| *sum = (sum.0 + 1, sum.1 + file.size());
                add(&mut census.all);
                let language = file.row().version.language.map(|language| language.name());
                if let Some(name) = language.or_else(|| crate::syntax::container_name(file.path()))
                {
                    add(census.by_language.entry(name).or_default());
                }
                if let Some((top, _)) = file.path().split_once('/') {
                    add(folders.entry(top).or_default());
                }
            }
            census.by_top_folder =
                folders.into_iter().map(|(top, sum)| (top.into(), sum)).collect();
            census
        })
    }

    /// Whether a file or a segment changed while it was in use.
    pub(super) fn was_found_stale(&self) -> bool {
        self.was_found_stale.load(Ordering::Relaxed)
            || self.segments.iter().any(|live| !live.segment.is_intact())
    }

    fn sorted(&self, mut ids: Vec<u32>) -> Vec<File<'_>> {
        ids.sort_unstable();
        ids.into_iter().map(|id| self.file(id)).collect()
    }
}
