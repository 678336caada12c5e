//! What is known about the workspace's files, kept true to the disk.

mod cache;
mod catalog;
mod compaction;
pub mod grams;
mod role;
pub mod segment;
mod snapshot;
mod tracker;
mod updater;

use std::path::Path;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

pub use cache::workspace_key;
pub use role::Role;
pub use segment::LARGEST_PARSED;
pub use snapshot::{Facts, File, Snapshot, Source, Totals};
pub use tracker::Freshness;

use crate::fs::walk::Listed;
use crate::fs::{Root, watch};
use crate::work::Control;
use cache::Cache;
use catalog::{Catalog, Job};
use tracker::Tracker;

/// This much changed source is indexed by the call that finds it, and more in the background.
const INLINE_BYTES: u64 = 512 << 10;

pub struct Index {
    shared: Arc<Shared>,
    background: Once,
}

struct Shared {
    root: Root,
    watch: watch::Mode,
    cache: Cache,
    state: Mutex<State>,
    /// Signalled whenever the catalog changes.
    changed: Condvar,
    /// Paths to look at again, whatever the watcher says.
    suspects: Arc<Mutex<Vec<String>>>,
    /// Held through a compaction.
    compacting: Mutex<()>,
}

struct State {
    catalog: Catalog,
    /// `None` until the first use, which the handshake does not wait for.
    tracker: Option<Tracker>,
    snapshot: Option<Arc<Snapshot>>,
}

impl Index {
    /// Does no work until it is started or asked.
    pub fn new(root: Root, cache_dir: &Path, watch: watch::Mode) -> Self {
        let catalog = Catalog::new(root.policy.max_file_size);
        let shared = Shared {
            cache: Cache::new(cache_dir, root.path()),
            root,
            watch,
            state: Mutex::new(State { catalog, tracker: None, snapshot: None }),
            changed: Condvar::new(),
            suspects: Arc::default(),
            compacting: Mutex::default(),
        };
        Self { shared: Arc::new(shared), background: Once::new() }
    }

    /// Starts indexing in the background.
    pub fn start(&self) {
        self.background.call_once(|| updater::spawn(&self.shared));
    }

    /// The workspace as it is now. Files that are not indexed yet are listed, without facts.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.start();
        self.shared.snapshot(&mut self.shared.refreshed(true))
    }

    /// Answers from a snapshot, and once more if a file turned out to have changed under it.
    pub fn query<T>(&self, answer: impl Fn(&Snapshot) -> T) -> T {
        let snapshot = self.snapshot();
        let first = answer(&snapshot);
        if snapshot.was_found_stale() { answer(&self.snapshot()) } else { first }
    }

    /// Waits until every file is indexed, the caller cancels, or `patience` runs out.
    pub fn wait_until_ready(&self, patience: Option<Duration>, control: &Control) -> Arc<Snapshot> {
        const TICK: Duration = Duration::from_millis(100);
        let (started, mut snapshot) = (Instant::now(), self.snapshot());
        while !snapshot.is_ready()
            && !control.is_cancelled()
            && patience.is_none_or(|patience| started.elapsed() < patience)
        {
            control.report(snapshot.percent_indexed(), Some(100), "indexing");
            snapshot = self.wait_for_change(&snapshot, Some(TICK));
        }
        snapshot
    }

    /// Sleeps until the index differs from `seen`, or `timeout` has passed.
    pub fn wait_for_change(&self, seen: &Snapshot, timeout: Option<Duration>) -> Arc<Snapshot> {
        let mut state = self.shared.state.lock();
        let is_same = |state: &mut State| state.catalog.revision == seen.revision();
        match timeout {
            Some(timeout) => drop(self.shared.changed.wait_while_for(&mut state, is_same, timeout)),
            None => self.shared.changed.wait_while(&mut state, is_same),
        }
        self.shared.snapshot(&mut state)
    }

    /// A snapshot of files that walks skip, indexed on the spot if they are few.
    pub fn detached(&self, files: Vec<Listed>) -> Snapshot {
        let mut catalog = Catalog::new(self.shared.root.policy.max_file_size);
        catalog.replace("", files);
        self.shared.index_inline(&mut catalog);
        Snapshot::new(&self.shared.root, &catalog, Freshness::Watched, Arc::default())
    }

    /// Makes the next snapshot look at `path` again.
    pub fn invalidate(&self, path: &str) {
        if self.background.is_completed() {
            self.shared.suspects.lock().push(path.to_owned());
        }
    }

    /// Stores what is still only in memory, for a process that is about to end.
    pub fn flush(&self) {
        if self.background.is_completed() {
            updater::compact(&self.shared);
        }
    }

    /// Whether the next start will find all that has been indexed.
    pub fn is_stored(&self) -> bool {
        self.shared.state.lock().catalog.segments.values().all(|segment| segment.path().is_some())
    }

    pub fn cache_folder(&self) -> &Path {
        self.shared.cache.folder()
    }
}

impl Shared {
    /// The state, brought up to date with the disk.
    fn refreshed(&self, is_for_call: bool) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        let State { catalog, tracker, .. } = &mut *state;
        let (revision, is_first) = (catalog.revision, tracker.is_none());
        let damaged = catalog.segments.iter().filter(|(_, segment)| !segment.is_intact());
        let damaged: Vec<u32> = damaged.map(|(number, _)| *number).collect();
        if !damaged.is_empty() {
            catalog.remove_segments(&damaged);
        }
        let new_tracker = || Tracker::new(&self.root, watch::start(&self.root, self.watch).into());
        let suspects = std::mem::take(&mut *self.suspects.lock());
        tracker.get_or_insert_with(new_tracker).update(catalog, suspects, is_for_call);
        if is_first {
            self.cache.load(|_| false).into_iter().for_each(|segment| catalog.adopt(segment));
        }
        self.index_inline(catalog);
        if catalog.revision != revision {
            self.changed.notify_all();
        }
        state
    }

    fn index_inline(&self, catalog: &mut Catalog) {
        let mut costs = catalog.waiting.values().map(Job::cost);
        let fits = costs.try_fold(INLINE_BYTES, u64::checked_sub).is_some();
        if fits && !catalog.waiting.is_empty() {
            let jobs = catalog.take_jobs(u64::MAX);
            catalog.commit(updater::run_jobs(&self.root, jobs));
        }
    }

    fn snapshot(&self, state: &mut State) -> Arc<Snapshot> {
        let State { catalog, tracker, snapshot } = state;
        let freshness = tracker.as_ref().map(|it| it.freshness(catalog)).unwrap_or_default();
        if let Some(paths) = catalog.touched.replace(Vec::new())
            && let Some(unshared) = snapshot.as_mut().and_then(Arc::get_mut)
            && unshared.revision() != catalog.revision
        {
            unshared.mend(catalog, &paths);
        }
        snapshot.take_if(|old| old.revision() != catalog.revision || old.freshness != freshness);
        let new = || Arc::new(Snapshot::new(&self.root, catalog, freshness, self.suspects.clone()));
        snapshot.get_or_insert_with(new).clone()
    }
}
