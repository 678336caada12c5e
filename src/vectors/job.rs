//! One build's vectors, and the thread that makes them and then keeps them up to date.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use parking_lot::{Condvar, Mutex, RwLock};

use super::fill::Missing;
use super::graph::Graph;
use super::log::{Log, check_size};
use super::passage::Style;
use super::plan::{Plan, texts_of};
use super::store::{Build, WriteLock};
use super::table::Quantized;
use super::{Context, Progress, Similarities, Stage};
use crate::embed::{Download, Embedder, Key};
use crate::fs::Glob;
use crate::index::{File, Snapshot};
use crate::work::{self, Control};

/// How soon an idle thread notices that it was stopped, or may try again.
const IDLE_TICK: Duration = Duration::from_secs(5);
const LOCK_TICK: Duration = Duration::from_millis(100);
/// After a query that took this long to fail, the next ones fail at once for a while.
const SLOW_FAILURE: Duration = Duration::from_secs(2);
const REST: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Found in the manifest. It downloads nothing.
    Stored,
    /// Asked for with no vectors in use, so its own are used from the first batch.
    First,
    /// Asked for, and takes over from the vectors in use when it is complete.
    Replacement,
    /// Likewise, and reuses no vector.
    Forced,
}

pub struct Job {
    pub build: Build,
    pub origin: Origin,
    context: Arc<Context>,
    log: RwLock<Log>,
    plan: RwLock<Option<Arc<Plan>>>,
    graph: Mutex<Option<Arc<Graph>>>,
    embedder: Mutex<Option<Opened>>,
    /// When and why a query last failed slowly.
    stall: Mutex<Option<(Instant, String)>>,
    progress: Mutex<Progress>,
    progressed: Condvar,
    /// Held through each change to the store, so that none follows [`Job::stop`].
    writing: Mutex<()>,
    is_stopped: AtomicBool,
    is_published: AtomicBool,
    is_building_graph: AtomicBool,
    embedder_has_answered: AtomicBool,
}

/// An embedder, and the tool's key that it was opened with.
type Opened = (Arc<dyn Embedder>, Option<Key>);

impl Job {
    pub fn start(context: &Arc<Context>, build: Build, origin: Origin) -> Arc<Self> {
        let mut path = context.store.vectors_path(&build.model);
        if origin == Origin::Forced {
            path.set_extension("next");
        }
        let job = Arc::new(Self {
            build,
            origin,
            context: context.clone(),
            log: RwLock::new(Log::new(path)),
            plan: RwLock::default(),
            graph: Mutex::default(),
            embedder: Mutex::default(),
            stall: Mutex::default(),
            progress: Mutex::default(),
            progressed: Condvar::new(),
            writing: Mutex::default(),
            is_stopped: AtomicBool::new(false),
            is_published: AtomicBool::new(origin == Origin::Stored),
            is_building_graph: AtomicBool::new(false),
            embedder_has_answered: AtomicBool::new(false),
        });
        let own = job.clone();
        if let Err(error) =
            std::thread::Builder::new().name("vectors".into()).spawn(move || own.follow())
        {
            job.report(|it| it.stage = Stage::Failed(format!("cannot start a thread: {error}")));
        }
        job
    }

    /// Ends the thread soon. What it has made can still be searched.
    pub fn stop(&self) {
        let _no_write_is_under_way = self.writing.lock();
        self.is_stopped.store(true, SeqCst);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(SeqCst) || self.context.is_ending.load(SeqCst)
    }

    /// Whether the manifest has been told of it.
    pub fn is_published(&self) -> bool {
        self.is_published.load(SeqCst)
    }

    pub fn progress(&self) -> Progress {
        self.progress.lock().clone()
    }

    pub fn wait_while(&self, patience: Duration, mut is_busy: impl FnMut(&Progress) -> bool) {
        let is_busy = |progress: &mut Progress| !self.is_stopped() && is_busy(progress);
        self.progressed.wait_while_for(&mut self.progress.lock(), is_busy, patience);
    }

    pub fn embed_query(&self, query: &str, key: Option<&Key>) -> Result<Vec<f32>> {
        if let Some((_, cause)) = self.stall.lock().as_ref().filter(|it| it.0.elapsed() < REST) {
            bail!("{cause}");
        }
        let (embedder, started) = (self.embedder(key, Download::Never)?, Instant::now());
        let vector = embedder.embed_query(query).inspect_err(|error| {
            if started.elapsed() > SLOW_FAILURE {
                *self.stall.lock() = Some((Instant::now(), format!("{error:#}")));
            }
        })?;
        if key.is_some() {
            *self.context.tool_key.lock() = key.cloned();
        }
        self.embedder_has_answered.store(true, SeqCst);
        Ok(vector)
    }

    /// `None` until there is a vector to compare with.
    pub fn similarities(&self, query: &[f32], snapshot: &Snapshot) -> Result<Option<Similarities>> {
        let (plan, log) = (self.plan.read().clone(), self.log.read());
        let Some(plan) = plan.filter(|_| log.id().is_some()) else {
            return Ok(None);
        };
        check_size(query.len(), log.table().dimensions())?;
        let graph = self.graph.lock().clone().filter(|graph| graph.log_id == log.id());
        let query = Quantized::new(query);
        Similarities::measure(&query, snapshot, &plan, log.table(), graph.as_deref()).map(Some)
    }

    fn follow(self: Arc<Self>) {
        let index = &self.context.index;
        let mut snapshot = index.wait_until_ready(None, &Control::default());
        // Even a stopped job loads what is stored, which is searched while its replacement is built.
        loop {
            let outcome = catch_unwind(AssertUnwindSafe(|| self.catch_up(&snapshot)));
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("an internal error; please report it")));
            self.embedder_has_answered.store(false, SeqCst);
            self.report(|progress| {
                progress.revision = Some(snapshot.revision());
                progress.stage = match &outcome {
                    Ok(()) => Stage::Ready,
                    Err(error) => Stage::Failed(format!("{error:#}")),
                };
            });
            if !self.is_published() {
                return;
            }
            self.grow_graph();
            let seen = snapshot.revision();
            // An idle snapshot would keep old segments alive, and could not be mended in place.
            drop(snapshot);
            let may_retry = || outcome.is_err() && self.embedder_has_answered.load(SeqCst);
            snapshot = loop {
                let Some(now) = index.latest().filter(|_| !self.is_stopped()) else { return };
                let revision = now.revision();
                if now.is_ready() && (revision != seen || may_retry()) {
                    break now;
                }
                drop(now);
                index.wait_for_change(revision, IDLE_TICK);
            };
        }
    }

    fn catch_up(&self, snapshot: &Snapshot) -> Result<()> {
        let model = &self.build.model;
        let plan = self.replan(snapshot)?;
        // Another server that holds the lock is embedding the same texts, which are paid for once.
        let (missing, lock) = loop {
            let started = Instant::now();
            let lock = self.write(|| self.context.store.try_lock(model));
            self.log.write().refresh()?;
            let missing = Missing::find(snapshot, &plan, self.log.read().table());
            self.report(|progress| progress.count(&missing, plan.left_out));
            match lock {
                _ if missing.texts() == 0 && self.is_published() => return Ok(()),
                Ok(Some(lock)) => break (missing, lock),
                Ok(None) => {
                    self.report(Progress::begin_embedding);
                    std::thread::sleep(LOCK_TICK + started.elapsed().min(LOCK_TICK) * 10);
                }
                Err(error) => return Err(error),
            }
        };
        ensure!(
            missing.all_chunks > 0 || self.build.file_patterns.is_empty(),
            "file_patterns select no file that can be embedded"
        );
        let on_download =
            |done, size| self.report(|it| it.stage = Stage::Downloading { done, size });
        let is_asked_for = self.origin != Origin::Stored;
        let download = if is_asked_for { Download::Allowed(&on_download) } else { Download::Never };
        let embedder = self.embedder(None, download)?;
        self.report(Progress::begin_embedding);
        let keep = |keys: &[u64], vectors: &[Vec<f32>]| {
            self.write(|| {
                self.log.write().append(keys, vectors, &lock)?;
                if self.origin == Origin::First { self.publish(&lock) } else { Ok(()) }
            })?;
            self.report(|progress| progress.add_embedded(keys.len()));
            Ok(())
        };
        // A file may become ignored during a long build, and must then not be sent to the embedder.
        let texts = |file: File| {
            let now = self.context.index.latest().filter(|now| now.find(file.path()).is_some());
            now.and_then(|_| texts_of(file, Style::of(model))).unwrap_or_default()
        };
        missing.fill(&*embedder, &texts, &keep, &|| self.is_stopped())?;
        self.write(|| self.publish(&lock))
    }

    fn replan(&self, snapshot: &Snapshot) -> Result<Arc<Plan>> {
        let patterns = self.build.file_patterns.iter();
        let globs = patterns.map(|pattern| Glob::new(&self.context.root, pattern));
        let (globs, path) = (globs.collect::<Result<Vec<_>>>()?, self.cache_path("plan"));
        let known = self.plan.read().clone().unwrap_or_else(|| Arc::new(Plan::load(&path)));
        let (plan, is_worth_saving) = known.updated(snapshot, &globs, Style::of(&self.build.model));
        if is_worth_saving {
            let _ = self.write(|| {
                plan.save(&path);
                Ok(())
            });
        }
        Ok(self.plan.write().insert(Arc::new(plan)).clone())
    }

    fn publish(&self, lock: &WriteLock) -> Result<()> {
        if self.is_published() {
            return Ok(());
        }
        let store = &self.context.store;
        if self.origin == Origin::Forced {
            self.log.write().replace(store.vectors_path(&self.build.model), lock)?;
        }
        // No one may see the manifest name this build while the flag says otherwise.
        let _publishing = self.context.publishing.lock();
        store.publish(&self.build)?;
        self.is_published.store(true, SeqCst);
        Ok(())
    }

    /// Changes the store, unless this server or another has since cleared or replaced the build.
    fn write<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let _writing = self.writing.lock();
        if self.is_published() && !self.context.store.builds()?.contains(&self.build) {
            self.is_stopped.store(true, SeqCst);
        }
        ensure!(!self.is_stopped(), "the vectors were cleared or replaced");
        change()
    }

    fn embedder(&self, key: Option<&Key>, download: Download) -> Result<Arc<dyn Embedder>> {
        let key = key.cloned().or_else(|| self.context.tool_key.lock().clone());
        let mut opened = self.embedder.lock();
        if let Some((embedder, _)) = opened.as_ref().filter(|(_, own)| *own == key) {
            return Ok(embedder.clone());
        }
        let embedder = self.context.selection.open(&self.build.model, key.as_ref(), download)?;
        Ok(opened.insert((embedder, key)).0.clone())
    }

    fn grow_graph(self: &Arc<Self>) {
        let log = self.log.read();
        let graph = self.graph.lock().clone().filter(|graph| graph.log_id == log.id());
        if !Graph::is_due(log.table(), graph.as_deref(), self.context.largest_scan)
            || self.is_building_graph.swap(true, SeqCst)
        {
            return;
        }
        let job = self.clone();
        std::thread::spawn(move || {
            work::lower_priority();
            match Graph::build(&job.log, &job.cache_path("graph"), &|| job.is_stopped()) {
                Ok(graph) => *job.graph.lock() = Some(Arc::new(graph)),
                Err(error) => tracing::debug!("vectors are scanned, for want of a graph: {error}"),
            }
            job.is_building_graph.store(false, SeqCst);
        });
    }

    fn cache_path(&self, suffix: &str) -> PathBuf {
        self.context.store.vectors_path(&self.build.model).with_extension(suffix)
    }

    fn report(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress.lock());
        self.progressed.notify_all();
    }
}
