//! The background threads: one hears of changes, one indexes and compacts. Both sleep when idle,
//! and end when the index rests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::catalog::{Batch, Job, Outcome};
use super::compaction::Merge;
use super::segment::{Builder, text_hash};
use super::{Shared, State};
use crate::fs::{self, Root};
use crate::text::decode_owned;
use crate::work::{self, parallel};

/// Lets a burst of changes finish. Calls do not wait for this.
const SETTLING: Duration = Duration::from_millis(400);
const COMPACTION_DELAY: Duration = Duration::from_secs(1);
/// The source that all workers together have in hand, which bounds their memory.
const SOURCE_IN_FLIGHT: u64 = 48 << 20;
const SMALLEST_BATCH: u64 = 1 << 20;
/// A smaller backlog is soon done, and at low priority it would starve while the user compiles.
const URGENT_BYTES: u64 = 8 << 20;
/// How long another server may hold the build lock without delivering.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

pub fn spawn(shared: &Arc<Shared>) {
    for (name, job) in [("listener", listen as fn(&Shared)), ("updater", update)] {
        let shared = shared.clone();
        let forever = move || {
            while catch_unwind(AssertUnwindSafe(|| job(&shared))).is_err() && !shared.is_closed() {
                std::thread::sleep(LOCK_PATIENCE);
            }
            drop(shared);
            work::release_memory();
        };
        if let Err(error) = std::thread::Builder::new().name(name.into()).spawn(forever) {
            tracing::warn!("cannot start the index {name}: {error}");
        }
    }
}

pub fn run_jobs(root: &Root, jobs: Vec<Job>) -> Batch {
    let mut builder = Builder::default();
    let run = |Job { version, earlier }| {
        let file = &version.listed;
        let bytes = fs::read(&root.locate(&file.path), root.policy.max_file_size);
        let outcome = match bytes.map(decode_owned) {
            Ok(Some(text)) => {
                let hash = (!earlier.is_empty()).then(|| text_hash(&text));
                let same = earlier.iter().find(|(_, known)| Some(*known) == hash);
                same.map(|(place, _)| Outcome::Unchanged(*place)).unwrap_or_else(|| {
                    tracing::debug!("indexing {}", file.path);
                    Outcome::Indexed(builder.add_text(file, &text))
                })
            }
            other => Outcome::Indexed(builder.add_opaque(file, other.is_ok())),
        };
        (version, outcome)
    };
    let outcomes = jobs.into_iter().map(run).collect();
    Batch { segment: (!builder.is_empty()).then(|| builder.finish()), outcomes }
}

pub fn compact(shared: &Shared) {
    let _one_at_a_time = shared.compacting.lock();
    let mut can_store = shared.cache.mark_used().is_ok();
    loop {
        let state = shared.state.lock();
        // Waiting files may yet turn out to match docs that look dead.
        let is_settled = state.catalog.waiting.is_empty() && state.inline_batches.is_empty();
        let Some(merge) = is_settled.then(|| Merge::plan(&state.catalog, can_store)).flatten()
        else {
            break;
        };
        drop(state);
        let merged = merge.is_intact().then(|| merge.build());
        let Some(merged) = merged.filter(|_| merge.is_intact()) else { break };
        let merged = merged.map(|segment| shared.cache.store(segment));
        can_store &= merged.as_ref().is_none_or(|segment| segment.path().is_some());
        merge.commit(merged, &mut shared.state.lock().catalog);
        shared.changed.notify_all();
    }
}

fn listen(shared: &Shared) {
    let watcher = shared.refreshed(false).tracker.as_ref().map(|tracker| tracker.watcher.clone());
    while let Some(watcher) = watcher.as_ref().filter(|_| !shared.is_closed()) {
        watcher.wait();
        std::thread::sleep(SETTLING);
        drop(shared.refreshed(false));
    }
}

fn update(shared: &Shared) {
    drop(shared.refreshed(false));
    shared.cache.tidy();
    // The first build may have taken the cache past its limit.
    if work_off_backlog(shared) {
        shared.cache.tidy();
    }
    let is_idle = |state: &mut State| state.catalog.waiting.is_empty() && !state.is_closed;
    while !shared.is_closed() {
        work_off_backlog(shared);
        let mut state = shared.state.lock();
        shared.changed.wait_while_for(&mut state, is_idle, COMPACTION_DELAY);
        // Work may have come in between the time-out and getting the lock back.
        if !is_idle(&mut state) {
            continue;
        }
        // A merge changes the revision too, which costs one more round and misses no change.
        let revision = state.catalog.revision;
        drop(state);
        compact(shared);
        // Spares the next call the new snapshot that a merge needs.
        shared.snapshot(&mut shared.state.lock());
        work::release_memory();
        let is_same = |state: &mut State| is_idle(state) && state.catalog.revision == revision;
        shared.changed.wait_while(&mut shared.state.lock(), is_same);
    }
}

/// False if there was none.
fn work_off_backlog(shared: &Shared) -> bool {
    if shared.state.lock().catalog.waiting.is_empty() {
        return false;
    }
    let _lock = take_turn(shared);
    let backlog: u64 = shared.state.lock().catalog.waiting.values().map(Job::cost).sum();
    let workers = parallel::cores() as u64;
    let remaining = std::sync::atomic::AtomicU64::new(backlog);
    let work = || {
        if backlog > URGENT_BYTES {
            work::lower_priority();
        }
        loop {
            // Batches shrink towards the end, so that the workers finish together.
            let left = remaining.load(std::sync::atomic::Ordering::Relaxed);
            let bytes = (left / 2).min(SOURCE_IN_FLIGHT).div_ceil(workers).max(SMALLEST_BATCH);
            remaining.store(left.saturating_sub(bytes), std::sync::atomic::Ordering::Relaxed);
            let jobs = shared.state.lock().catalog.take_jobs(bytes);
            if jobs.is_empty() || shared.is_closed() {
                break;
            }
            let mut batch = run_jobs(&shared.root, jobs);
            batch.segment = batch.segment.map(|segment| shared.cache.store(segment));
            work::release_memory();
            shared.state.lock().catalog.commit(batch);
            shared.changed.notify_all();
        }
    };
    std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    true
}

/// Waits while another server indexes this workspace, and takes over what it stores.
fn take_turn(shared: &Shared) -> Option<std::fs::File> {
    let mut last_delivery = Instant::now();
    loop {
        let lock = shared.cache.lock();
        let known: Vec<_> = shared.state.lock().catalog.segments.values().cloned().collect();
        for segment in shared.cache.load(|path| known.iter().any(|it| it.path() == Some(path))) {
            shared.state.lock().catalog.adopt(segment);
            shared.changed.notify_all();
            last_delivery = Instant::now();
        }
        let is_taken =
            lock.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock);
        if !is_taken || last_delivery.elapsed() > LOCK_PATIENCE {
            return lock.ok();
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
