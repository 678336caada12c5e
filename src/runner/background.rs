//! Runs that outlast the call which started them, for clients that cancel a long call.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use parking_lot::{Condvar, Mutex};

use super::{Tree, framework::Ecosystem};
use crate::work::Control;

const POLL: Duration = Duration::from_millis(50);
/// A result that no call has fetched by then is of no interest any more.
const KEPT: Duration = Duration::from_secs(30 * 60);

/// By a key that stands for the call.
pub struct BackgroundRuns<T>(Mutex<BTreeMap<String, Arc<BackgroundRun<T>>>>);

pub struct BackgroundRun<T> {
    began: SystemTime,
    /// A digest of the source files' names when it began.
    sources: u64,
    /// Whether it took the place of a run that an edit had outdated.
    pub is_second_try: bool,
    control: Control,
    last_line: Arc<Mutex<String>>,
    result: Mutex<Option<(T, Instant)>>,
    finished: Condvar,
}

impl<T: Clone + Send + 'static> BackgroundRuns<T> {
    pub const fn empty() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get(&self, key: &str) -> Option<Arc<BackgroundRun<T>>> {
        let mut runs = self.0.lock();
        runs.retain(|_, run| run.result.lock().as_ref().is_none_or(|(_, at)| at.elapsed() < KEPT));
        runs.get(key).cloned()
    }

    /// Starts `work`, unless an equal call has just done so.
    pub fn start(
        &self,
        key: &str,
        tree: Tree,
        is_second_try: bool,
        work: impl FnOnce(&Control) -> T + Send + 'static,
    ) -> Result<Arc<BackgroundRun<T>>> {
        let mut runs = self.0.lock();
        if let Some(run) = runs.get(key) {
            return Ok(Arc::clone(run));
        }
        let last_line = Arc::new(Mutex::new(String::new()));
        let listener = Arc::clone(&last_line);
        let run = Arc::new(BackgroundRun {
            began: SystemTime::now(),
            sources: digest(tree),
            is_second_try,
            control: Control::with_listener(move |progress| *listener.lock() = progress.message),
            last_line,
            result: Mutex::new(None),
            finished: Condvar::new(),
        });
        let worker = Arc::clone(&run);
        let finish = move || {
            let result = work(&worker.control);
            *worker.result.lock() = Some((result, Instant::now()));
            worker.finished.notify_all();
        };
        std::thread::Builder::new()
            .name("run".into())
            .spawn(finish)
            .context("cannot start the run")?;
        runs.insert(key.to_owned(), Arc::clone(&run));
        Ok(run)
    }

    /// `None` if it is still running at `deadline`. Cancelling the `caller` ends the run.
    pub fn wait(
        &self,
        run: &Arc<BackgroundRun<T>>,
        deadline: Instant,
        caller: &Control,
    ) -> Result<Option<T>> {
        loop {
            if let Some(result) = run.result_within(POLL) {
                self.end(run);
                return Ok(Some(result));
            } else if caller.is_cancelled() {
                self.end(run);
                bail!("the run was cancelled.");
            } else if Instant::now() >= deadline {
                return Ok(None);
            }
            caller.report(run.elapsed().as_secs(), None, run.last_line());
        }
    }

    /// Stops the run if it is still going, and forgets it.
    pub fn end(&self, run: &Arc<BackgroundRun<T>>) {
        run.control.cancel();
        self.0.lock().retain(|_, kept| !Arc::ptr_eq(kept, run));
    }
}

impl<T: Clone> BackgroundRun<T> {
    pub fn elapsed(&self) -> Duration {
        self.began.elapsed().unwrap_or_default()
    }

    pub fn last_line(&self) -> String {
        self.last_line.lock().clone()
    }

    /// Whether a source file has been written, added or removed since it began.
    pub fn is_outdated(&self, tree: Tree) -> bool {
        let span = self.began..=SystemTime::now();
        let written = |file| tree.path(file).metadata().and_then(|it| it.modified());
        digest(tree) != self.sources
            || sources(tree).any(|file| written(file).is_ok_and(|time| span.contains(&time)))
    }

    fn result_within(&self, patience: Duration) -> Option<T> {
        let mut result = self.result.lock();
        self.finished.wait_while_for(&mut result, |result| result.is_none(), patience);
        result.as_ref().map(|(result, _)| result.clone())
    }
}

fn sources(tree: Tree<'_>) -> impl Iterator<Item = &str> {
    tree.files.iter().copied().filter(|file| Ecosystem::of(file).is_some())
}

fn digest(tree: Tree) -> u64 {
    sources(tree).fold(0, |digest, file| digest ^ xxhash_rust::xxh3::xxh3_64(file.as_bytes()))
}
