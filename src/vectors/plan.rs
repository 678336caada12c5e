//! Which vectors each file needs.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::passage::{self, Style, passages};
use super::store::{read_cache, write_cache};
use super::{format, secrets};
use crate::fs::Glob;
use crate::index::{File, Role, Snapshot};
use crate::syntax::EXTRACTOR_VERSION;
use crate::work::{self, parallel};

/// A configuration file larger than this counts as data, which is not embedded.
const LARGEST_CONFIG: u64 = 8 << 10;
/// This many new files are read at low priority, and the plan is then saved for a restart.
const MANY_FILES: usize = 50;

#[derive(Default)]
pub struct Plan {
    /// Keyed by path and content, so a changed file has no entry and its stale vectors go unused.
    entries: HashMap<u64, Arc<FileKeys>>,
    pub left_out: LeftOut,
}

#[derive(Default)]
pub struct FileKeys {
    /// The key of each chunk's vector; none for a file that holds a private key.
    pub keys: Vec<u64>,
    /// The length of the sum of those vectors, once all exist.
    pub sum_length: OnceLock<f32>,
}

/// How many files are not embedded, by reason.
#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub secret: usize,
    pub generated: usize,
}

impl Plan {
    pub fn entry(&self, file: File) -> Option<&FileKeys> {
        self.entries.get(&version_of(file)?).map(Arc::as_ref)
    }

    /// The plan for `snapshot`, and whether it took enough work to be worth saving.
    pub fn updated(&self, snapshot: &Snapshot, only: &[Glob], style: Style) -> (Self, bool) {
        let (mut plan, mut unknown) = (Self::default(), Vec::new());
        for file in snapshot.files().filter(|file| is_selected(only, file.path())) {
            let Some(version) = version_of(file) else { continue };
            if let Some(entry) = self.entries.get(&version) {
                plan.entries.insert(version, entry.clone());
            } else if secrets::is_secret_path(file.path()) {
                plan.left_out.secret += 1;
            } else if is_generated_or_data(file) {
                plan.left_out.generated += 1;
            } else {
                unknown.push((version, file));
            }
        }
        let read_all = || {
            parallel::map(&unknown, |&(version, file)| {
                let keys = texts_of(file, style)?.iter().map(|text| format::key_of(text)).collect();
                Some((version, Arc::new(FileKeys { keys, ..FileKeys::default() })))
            })
        };
        let is_large = unknown.len() >= MANY_FILES;
        let read = if is_large { in_background(read_all) } else { read_all() };
        plan.entries.extend(read.into_iter().flatten());
        plan.left_out.secret += plan.entries.values().filter(|entry| entry.keys.is_empty()).count();
        (plan, is_large)
    }

    /// Saves a restart from reading every file. Empty unless `path` holds a plan of this release.
    pub fn load(path: &Path) -> Self {
        let bytes = read_cache(path, cache_seed()).unwrap_or_default();
        let mut numbers = bytes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let mut plan = Self::default();
        while let (Some(version), Some(count)) = (numbers.next(), numbers.next()) {
            let keys = numbers.by_ref().take(count as usize).collect();
            plan.entries.insert(version, Arc::new(FileKeys { keys, ..FileKeys::default() }));
        }
        plan
    }

    pub fn save(&self, path: &Path) {
        let numbers = self.entries.iter().flat_map(|(&version, entry)| {
            [version, entry.keys.len() as u64].into_iter().chain(entry.keys.iter().copied())
        });
        write_cache(path, cache_seed(), &numbers.flat_map(u64::to_le_bytes).collect::<Vec<_>>());
    }
}

/// The one way from a file to an embedder. `None` if the file has changed or gone since it was indexed.
pub fn texts_of(file: File, style: Style) -> Option<Vec<String>> {
    let source = file.read()?;
    let texts = passages(&source, style)?;
    let is_secret =
        secrets::is_secret_path(file.path()) || secrets::holds_private_key(&source.text);
    Some(if is_secret { Vec::new() } else { texts })
}

/// `None` for a file without chunks.
fn version_of(file: File) -> Option<u64> {
    let facts = file.facts().filter(|facts| !facts.chunks().is_empty())?;
    Some(xxh3_64_with_seed(file.path().as_bytes(), facts.doc.text_hash))
}

/// A file must match a plain pattern, if there is one, and none that starts with `!`.
fn is_selected(patterns: &[Glob], path: &str) -> bool {
    let mut wanted = patterns.iter().filter(|glob| !glob.is_negated()).peekable();
    (wanted.peek().is_none() || wanted.any(|glob| glob.matches(path)))
        && patterns.iter().all(|glob| !glob.is_negated() || glob.matches(path))
}

fn is_generated_or_data(file: File) -> bool {
    match file.role() {
        Role::Generated => true,
        Role::Source | Role::Docs => false,
        _ => file.language().is_none() && file.size() > LARGEST_CONFIG,
    }
}

/// A thread cannot get its priority back, so the work gets a thread of its own.
fn in_background<T: Send>(task: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        work::lower_priority();
        task()
    };
    let outcome = std::thread::scope(|scope| scope.spawn(lowered).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn cache_seed() -> u64 {
    let versions = u64::from(EXTRACTOR_VERSION) << 32 | u64::from(passage::VERSION);
    xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), versions)
}
