//! usearch's HNSW graph over the first rows of a table too large to scan for each query.

use std::path::Path;

use anyhow::{Result, ensure};
use foldhash::HashSet;
use parking_lot::{Mutex, RwLock};
use usearch::{Index, IndexOptions, MetricKind, ScalarKind};

use super::log::Log;
use super::store::{read_cache, write_cache};
use super::table::{Quantized, Table};

/// Rows that the graph lacks are scanned, until they are this share of the largest scan.
const TAIL_DIVISOR: usize = 12;
const NEIGHBOURS: usize = 500;

pub struct Graph {
    /// usearch has room for only so many searches at once.
    index: Mutex<Index>,
    pub log_id: Option<u64>,
    pub rows: usize,
}

impl Graph {
    /// Whether `table` has outgrown scanning, or the graph that it has.
    pub fn is_due(table: &Table, graph: Option<&Self>, largest_scan: usize) -> bool {
        let unlinked = table.len().saturating_sub(graph.map_or(0, |graph| graph.rows));
        table.len() * table.dimensions() > largest_scan
            && unlinked * table.dimensions() > largest_scan / TAIL_DIVISOR
    }

    /// Takes the graph saved at `path`, if it belongs to this log, and adds the rows that it lacks.
    pub fn build(log: &RwLock<Log>, path: &Path, stopped: &dyn Fn() -> bool) -> Result<Self> {
        let (log_id, rows, dimensions) = {
            let log = log.read();
            (log.id(), log.table().len(), log.table().dimensions())
        };
        let index = Index::new(&IndexOptions {
            dimensions,
            metric: MetricKind::Cos,
            quantization: ScalarKind::I8,
            ..IndexOptions::default()
        })?;
        let seed = log_id.unwrap_or_default();
        if read_cache(path, seed).is_some_and(|bytes| index.load_from_buffer(&bytes).is_err()) {
            index.reset()?;
        }
        let saved = index.size();
        index.reserve(rows.max(saved))?;
        for row in saved as u32..rows as u32 {
            let (key, values) = {
                let log = log.read();
                ensure!(log.id() == log_id && !stopped(), "stopped");
                (log.table().key(row), log.table().values(row).to_vec())
            };
            if !index.contains(key) {
                index.add(key, &values)?;
            }
        }
        if index.size() > saved {
            let mut bytes = vec![0; index.serialized_length()];
            index.save_to_buffer(&mut bytes)?;
            write_cache(path, seed, &bytes);
        }
        Ok(Self { index: Mutex::new(index), log_id, rows })
    }

    /// The keys of the vectors nearest to `query`, or most of them.
    pub fn nearest(&self, query: &Quantized) -> Result<HashSet<u64>> {
        Ok(self.index.lock().search(query.values(), NEIGHBOURS)?.keys.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::super::store::Store;
    use super::super::table::tests::random_unit_vector;
    use super::*;
    use crate::embed::Selection;

    #[test]
    fn a_saved_graph_grows_and_finds_what_a_scan_finds() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().to_owned());
        let lock = store.try_lock(&Selection::default().model(None, None)).unwrap().unwrap();
        let log = RwLock::new(Log::new(folder.path().join("vectors")));
        let (path, mut rng) = (folder.path().join("graph"), fastrand::Rng::with_seed(2));
        for keys in [0..1500, 1500..3000] {
            let keys: Vec<u64> = keys.collect();
            let vectors: Vec<_> = keys.iter().map(|_| random_unit_vector(&mut rng, 24)).collect();
            log.write().append(&keys, &vectors, &lock).unwrap();
            Graph::build(&log, &path, &|| false).unwrap();
        }
        // Told to stop at the first row to add, so all of it must come from the file.
        let graph = Graph::build(&log, &path, &|| true).unwrap();
        let log = log.read();
        for _ in 0..10 {
            let query = Quantized::new(&random_unit_vector(&mut rng, 24));
            let nearest = graph.nearest(&query).unwrap();
            let mut close = (0..3000).filter(|&row| log.table().cosine(row, &query) > 0.5);
            assert!(nearest.len() == NEIGHBOURS && close.clone().count() > 0);
            assert!(close.all(|row| nearest.contains(&log.table().key(row))));
        }
    }
}
