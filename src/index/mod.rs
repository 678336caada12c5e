//! What is known about the workspace's files, kept true to the disk.

mod cache;
mod catalog;
mod compaction;
pub mod grams;
mod role;
pub mod segment;
mod shared;
mod snapshot;
mod tracker;
mod updater;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use cache::workspace_key;
pub use role::Role;
pub use segment::LARGEST_PARSED;
pub use snapshot::{Facts, File, Snapshot, Source, Totals};
pub use tracker::Freshness;

use crate::fs::walk::Listed;
use crate::fs::{Root, watch};
use crate::work::Control;
use cache::Cache;
use catalog::Catalog;
use shared::{Shared, State};

pub struct Index {
    root: Root,
    watch: watch::Mode,
    cache: Cache,
    /// `None` before the first use, and while it rests.
    awake: Mutex<Option<Arc<Shared>>>,
}

impl Index {
    /// Does no work until it is started or asked.
    pub fn new(root: Root, cache_dir: &Path, max_cache_size: u64, watch: watch::Mode) -> Self {
        let cache = Cache::new(cache_dir, &root.identity(), max_cache_size);
        Self { cache, root, watch, awake: Mutex::default() }
    }

    /// Starts indexing in the background.
    pub fn start(&self) {
        self.woken();
    }

    /// Gives back its memory, threads and watches. The next use starts again from the cache.
    pub fn rest(&self) {
        let shared = self.awake.lock().take();
        shared.inspect(|shared| shared.close());
    }

    /// The workspace as it is now. Files that are not indexed yet are listed, without facts.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        let shared = self.woken();
        shared.snapshot(&mut shared.refreshed(true))
    }

    /// What has been heard so far, without a look at the disk. `None` while it rests.
    pub fn latest(&self) -> Option<Arc<Snapshot>> {
        self.if_awake().map(|shared| shared.snapshot(&mut shared.state.lock()))
    }

    /// Answers from a snapshot, and once more if a file turned out to have changed under it.
    pub fn query<T>(&self, answer: impl Fn(&Snapshot) -> T) -> T {
        let snapshot = self.snapshot();
        let first = answer(&snapshot);
        if !snapshot.was_found_stale() {
            return first;
        }
        drop((first, snapshot));
        answer(&self.snapshot())
    }

    /// Waits until every file is indexed, the caller cancels, or `patience` runs out.
    pub fn wait_until_ready(&self, patience: Option<Duration>, control: &Control) -> Arc<Snapshot> {
        const TICK: Duration = Duration::from_millis(100);
        const AFTER_SCAN: Duration = Duration::from_secs(2);
        let (started, mut snapshot) = (Instant::now(), self.snapshot());
        // A slow scan may use up the patience before anything that it found has been indexed.
        let patience = patience.map(|it| it.max(started.elapsed() + it.min(AFTER_SCAN)));
        while !snapshot.is_ready()
            && !control.is_cancelled()
            && patience.is_none_or(|patience| started.elapsed() < patience)
        {
            control.report(snapshot.percent_indexed(), Some(100), "indexing");
            self.wait_for_change(snapshot.revision(), TICK);
            snapshot = self.latest().unwrap_or_else(|| self.snapshot());
        }
        snapshot
    }

    /// Sleeps until the index is past the revision `seen`, it rests, or `timeout` has passed.
    pub fn wait_for_change(&self, seen: u64, timeout: Duration) {
        if let Some(shared) = self.if_awake() {
            let is_same = |state: &mut State| state.catalog.revision == seen && !state.is_closed;
            shared.changed.wait_while_for(&mut shared.state.lock(), is_same, timeout);
        }
    }

    /// A snapshot of files that walks skip, indexed on the spot if they are few.
    pub fn detached(&self, files: Vec<Listed>) -> Snapshot {
        let mut catalog = Catalog::new(self.root.policy.max_file_size);
        catalog.replace("", files);
        let jobs = catalog.take_few_jobs();
        catalog.commit(updater::run_jobs(&self.root, jobs));
        Snapshot::new(&self.root, &catalog, Freshness::Watched, Arc::default())
    }

    /// Makes the next snapshot look at `path` again.
    pub fn invalidate(&self, path: &str) {
        self.if_awake().inspect(|shared| shared.suspects.lock().push(path.to_owned()));
    }

    /// Stores what is still only in memory, for a process that is about to end.
    pub fn flush(&self) {
        self.if_awake().inspect(|shared| updater::compact(shared));
    }

    /// Whether the next start will find all that has been indexed.
    pub fn is_stored(&self) -> bool {
        self.if_awake().is_none_or(|shared| {
            shared.state.lock().catalog.segments.values().all(|segment| segment.path().is_some())
        })
    }

    pub fn cache_folder(&self) -> &Path {
        self.cache.folder()
    }

    fn woken(&self) -> Arc<Shared> {
        let wake = || {
            let shared = Arc::new(Shared::new(self.root.clone(), self.cache.clone(), self.watch));
            updater::spawn(&shared);
            shared
        };
        self.awake.lock().get_or_insert_with(wake).clone()
    }

    fn if_awake(&self) -> Option<Arc<Shared>> {
        self.awake.lock().clone()
    }
}
