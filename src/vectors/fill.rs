//! Embedding the chunks that have no vector, in batches side by side.

use std::iter::Peekable;

use anyhow::Result;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::format::key_of;
use super::plan::Plan;
use super::table::Table;
use crate::embed::{Batching, Embedder};
use crate::index::{File, Snapshot};
use crate::work;

/// What a plan needs and a table lacks.
pub struct Missing<'a> {
    /// Source before tests, so that the vectors most wanted come first.
    files: Vec<File<'a>>,
    keys: HashSet<u64>,
    /// The size of the whole plan.
    pub all_files: usize,
    pub all_chunks: usize,
}

/// Stores the vectors of one batch under their keys.
pub type Keep<'a> = &'a (dyn Fn(&[u64], &[Vec<f32>]) -> Result<()> + Sync);

impl<'a> Missing<'a> {
    pub fn find(snapshot: &'a Snapshot, plan: &Plan, table: &Table) -> Self {
        let mut missing =
            Self { files: Vec::new(), keys: HashSet::default(), all_files: 0, all_chunks: 0 };
        for file in snapshot.files() {
            let Some(entry) = plan.entry(file) else { continue };
            let mut absent = entry.keys.iter().filter(|&&key| table.row(key).is_none()).peekable();
            missing.files.extend(absent.peek().map(|_| file));
            missing.keys.extend(absent);
            missing.all_files += usize::from(!entry.keys.is_empty());
            missing.all_chunks += entry.keys.len();
        }
        missing.files.sort_by_key(|file| file.role());
        missing
    }

    pub fn texts(&self) -> usize {
        self.keys.len()
    }

    /// Ends at the first failure, once the batches in flight are kept.
    pub fn fill(
        self,
        embedder: &dyn Embedder,
        texts_of: &(dyn Fn(File) -> Vec<String> + Sync),
        keep: Keep,
        stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let Self { files, mut keys, .. } = self;
        let batching = embedder.batching();
        let texts = files.into_iter().flat_map(texts_of);
        let queue = Mutex::new(texts.filter(|text| keys.remove(&key_of(text))).peekable());
        let failure = Mutex::new(None);
        let should_end = || stopped() || failure.lock().is_some();
        let embed_next = || {
            let batch = next_batch(&mut queue.lock(), batching);
            if batch.is_empty() {
                return false;
            }
            let texts: Vec<&str> = batch.iter().map(String::as_str).collect();
            let keys: Vec<u64> = texts.iter().map(|text| key_of(text)).collect();
            let vectors = embedder.embed_documents(&texts, &should_end);
            if let Err(error) = vectors.and_then(|vectors| keep(&keys, &vectors)) {
                failure.lock().get_or_insert(error);
            }
            !should_end()
        };
        // The first batch goes alone and at normal priority: a bad key costs one request, and an
        // edit is followed at once.
        if embed_next() && queue.lock().peek().is_some() {
            std::thread::scope(|scope| {
                for _ in 0..batching.concurrency {
                    scope.spawn(|| {
                        work::lower_priority();
                        while embed_next() {}
                    });
                }
            });
        }
        failure.into_inner().map_or(Ok(()), Err)
    }
}

fn next_batch(queue: &mut Peekable<impl Iterator<Item = String>>, limits: Batching) -> Vec<String> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while batch.len() < limits.max_texts
        && let Some(text) =
            queue.next_if(|text| bytes == 0 || bytes + text.len() <= limits.max_bytes)
    {
        bytes += text.len();
        batch.push(text);
    }
    batch
}
