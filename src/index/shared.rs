//! The state of an index that is awake, which calls and the background threads share.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::cache::Cache;
use super::catalog::Catalog;
use super::tracker::Tracker;
use super::{Snapshot, updater};
use crate::fs::{Root, watch};
use crate::git;
use crate::work::parallel;

/// How long calls wait for a few files that another thread is parsing. After that they go on
/// without those files' facts.
const PARSE_PATIENCE: Duration = Duration::from_millis(300);
const MOST_LENDERS: usize = 2;

pub struct Shared {
    pub root: Root,
    watch: watch::Mode,
    pub cache: Cache,
    /// Never held through a parse.
    pub state: Mutex<State>,
    /// Signalled whenever the state changes.
    pub changed: Condvar,
    /// Paths to look at again, whatever the watcher says.
    pub suspects: Arc<Mutex<Vec<String>>>,
    /// Held through a compaction.
    pub compacting: Mutex<()>,
}

pub struct State {
    pub catalog: Catalog,
    /// `None` until the first use, which the handshake does not wait for.
    pub tracker: Option<Tracker>,
    snapshot: Option<Arc<Snapshot>>,
    /// When each batch was taken that is being indexed by the thread that found it.
    pub inline_batches: Vec<Instant>,
    pub is_closed: bool,
}

impl Shared {
    pub fn new(root: Root, cache: Cache, watch: watch::Mode) -> Self {
        let state = State {
            catalog: Catalog::new(root.policy.max_file_size),
            tracker: None,
            snapshot: None,
            inline_batches: Vec::new(),
            is_closed: false,
        };
        let (changed, suspects, compacting) = Default::default();
        Self { root, watch, cache, state: Mutex::new(state), changed, suspects, compacting }
    }

    /// Ends the background threads.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.tracker.iter().for_each(|tracker| tracker.watcher.close());
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// The state, brought up to date with the disk.
    pub fn refreshed(&self, is_for_call: bool) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        if state.is_closed && !is_for_call {
            return state;
        }
        let State { catalog, tracker, .. } = &mut *state;
        let (revision, is_first) = (catalog.revision, tracker.is_none());
        let damaged = catalog.segments.iter().filter(|(_, segment)| !segment.is_intact());
        let damaged: Vec<u32> = damaged.map(|(number, _)| *number).collect();
        if !damaged.is_empty() {
            catalog.remove_segments(&damaged);
        }
        let new_tracker = || Tracker::new(&self.root, watch::start(&self.root, self.watch).into());
        let suspects = std::mem::take(&mut *self.suspects.lock());
        let scan =
            || tracker.get_or_insert_with(new_tracker).update(catalog, suspects, is_for_call);
        if is_first {
            let stored = parallel::beside(scan, || self.cache.load(|_| false));
            stored.into_iter().for_each(|segment| catalog.adopt(segment));
            self.borrow(catalog);
        } else {
            scan();
        }
        if catalog.revision != revision {
            self.changed.notify_all();
        }
        self.index_inline(&mut state);
        let deadline = state.inline_batches.last().map(|taken| *taken + PARSE_PATIENCE);
        if let Some(deadline) = deadline.filter(|_| is_for_call) {
            let is_parsing = |state: &mut State| {
                state.inline_batches.iter().any(|taken| taken.elapsed() < PARSE_PATIENCE)
            };
            self.changed.wait_while_until(&mut state, is_parsing, deadline);
        }
        state
    }

    pub fn snapshot(&self, state: &mut State) -> Arc<Snapshot> {
        let State { catalog, tracker, snapshot, .. } = state;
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

    /// Takes in what other worktrees' caches have, for the files that this one's lacks.
    fn borrow(&self, catalog: &mut Catalog) {
        let mut lenders = 0;
        for other in git::counterparts(self.root.path()) {
            if lenders == MOST_LENDERS || catalog.waiting.values().all(|it| !it.earlier.is_empty())
            {
                break;
            }
            if other.folder != self.root.path() {
                let segments = self.cache.beside(&other.folder).load(|_| false);
                lenders += usize::from(!segments.is_empty());
                segments.into_iter().for_each(|segment| catalog.borrow(segment));
            }
        }
    }

    fn index_inline(&self, state: &mut MutexGuard<State>) {
        let (jobs, taken) = (state.catalog.take_few_jobs(), Instant::now());
        if jobs.is_empty() {
            return;
        }
        state.inline_batches.push(taken);
        let run = || catch_unwind(AssertUnwindSafe(|| updater::run_jobs(&self.root, jobs)));
        let batch = MutexGuard::unlocked(state, run);
        state.inline_batches.retain(|other| *other != taken);
        self.changed.notify_all();
        state.catalog.commit(batch.unwrap_or_else(|panic| resume_unwind(panic)));
    }
}
