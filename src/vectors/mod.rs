//! Vectors of the index's chunks. They are built on request, and from then on follow the index.
//!
//! Unlike the index, vectors may lag behind the disk. A changed file has none until they catch up.

mod fill;
pub mod format;
mod graph;
mod job;
mod log;
mod passage;
mod plan;
mod progress;
mod secrets;
mod similarities;
mod store;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use parking_lot::{Mutex, MutexGuard};

pub use progress::{Progress, Stage};
pub use similarities::Similarities;
pub use store::{Build, parse_manifest};

use crate::embed::{Key, Selection};
use crate::fs::{Glob, Root};
use crate::git;
use crate::index::{Index, Snapshot, workspace_key};
use crate::work::Control;
use job::{Job, Origin};
use store::Store;

/// How long a call waits for stored vectors to be read, and for an edit's to be made.
const LOADING_PATIENCE: Duration = Duration::from_secs(3);
const EDIT_PATIENCE: Duration = Duration::from_millis(500);
/// More missing texts than this are a build, which no search waits for.
const TEXTS_OF_AN_EDIT: usize = 32;
const REPORT_TICK: Duration = Duration::from_millis(200);

pub struct Vectors {
    context: Arc<Context>,
    /// For a linked worktree, the main checkout whose store it shares.
    main: Option<PathBuf>,
    jobs: Mutex<Jobs>,
}

#[derive(Default)]
pub struct Request<'a> {
    pub force: bool,
    /// Empty for every file.
    pub file_patterns: Vec<String>,
    pub model: Option<&'a str>,
    pub key: Option<Key>,
}

pub struct Status {
    /// The build that was last asked for or, failing that, found.
    pub latest: Option<(Build, Progress)>,
    /// Earlier vectors that answer queries because the latest build is unfinished.
    pub still_in_use: Option<Build>,
    /// Stored vectors that only another embedder can use.
    pub unusable: Option<Build>,
    pub bytes: u64,
}

struct Context {
    root: Root,
    index: Arc<Index>,
    store: Store,
    selection: Selection,
    /// Bytes of vectors up to which a query is compared with every one.
    largest_scan: usize,
    /// The last key that a tool gave, kept in memory only so that edits can be followed.
    tool_key: Mutex<Option<Key>>,
    publishing: Mutex<()>,
    is_ending: AtomicBool,
}

#[derive(Default)]
struct Jobs {
    /// Answers queries.
    serving: Option<Arc<Job>>,
    /// Asked for, and not in the manifest yet.
    requested: Option<Arc<Job>>,
}

impl Vectors {
    /// Does no work, and creates nothing below `folder` until a build is asked for.
    pub fn new(
        root: Root,
        index: Arc<Index>,
        folder: &Path,
        selection: Selection,
        largest_scan: usize,
    ) -> Self {
        let store_of = |root: &Path| Store::new(folder.join("vectors").join(workspace_key(root)));
        // A worktree that already has vectors of its own keeps them.
        let main = git::in_main_checkout(root.path()).filter(|_| !store_of(root.path()).exists());
        let store = match root.is_package() {
            // No build makes this store, so a package has no vectors even if its folder does.
            true => Store::new(folder.join("vectors").join("none")),
            false => store_of(main.as_deref().unwrap_or(root.path())),
        };
        let (tool_key, publishing, is_ending) = Default::default();
        let context = Arc::new(Context {
            root,
            index,
            store,
            selection,
            largest_scan,
            tool_key,
            publishing,
            is_ending,
        });
        Self { context, main, jobs: Mutex::default() }
    }

    /// Starts following the index, if vectors were ever built.
    pub fn start(&self) {
        if let Err(error) = self.reconcile(&mut self.jobs.lock()) {
            tracing::warn!("{error:#}");
        }
    }

    /// Sends no further batch. It waits for nothing, as the store survives a kill at any point.
    pub fn stop(&self) {
        self.context.is_ending.store(true, SeqCst);
    }

    /// Gives back the memory and the thread, unless a build is under way. The next use starts again.
    pub fn rest(&self) -> bool {
        let mut jobs = self.jobs.lock();
        let is_busy =
            jobs.serving.iter().chain(&jobs.requested).any(|job| job.progress().is_busy());
        if !is_busy {
            jobs.stop();
        }
        !is_busy
    }

    /// Whether a build was ever stored for this workspace.
    pub fn exist(&self) -> bool {
        self.context.store.builds().is_ok_and(|builds| !builds.is_empty())
    }

    pub fn selection(&self) -> &Selection {
        &self.context.selection
    }

    pub fn folder(&self) -> &Path {
        self.context.store.folder()
    }

    /// Starts a build, or joins the same one, and waits for it as long as `patience` allows.
    pub fn build(
        &self,
        request: Request,
        patience: Option<Duration>,
        control: &Control,
    ) -> Result<Status> {
        let (job, started) = (self.request(request)?, Instant::now());
        let mut progress = job.progress();
        while progress.is_busy()
            && !(job.is_stopped() || control.is_cancelled())
            && patience.is_none_or(|patience| started.elapsed() < patience)
        {
            control.report(progress.permille(), Some(1000), progress.activity());
            job.wait_while(REPORT_TICK, Progress::is_busy);
            progress = job.progress();
        }
        self.status()
    }

    pub fn status(&self) -> Result<Status> {
        let (serving, requested) = {
            let jobs = self.reconciled()?;
            (jobs.serving.clone(), jobs.requested.clone())
        };
        let latest = requested.as_ref().or(serving.as_ref()).map(|job| {
            let mut progress = job.progress();
            if job.is_published() {
                let snapshot = self.context.index.snapshot();
                let is_current = wait_for_edits(job, &snapshot);
                progress = job.progress();
                if !is_current && progress.stage == Stage::Ready {
                    progress.stage = Stage::Reading;
                }
            }
            (job.build.clone(), progress)
        });
        let store = &self.context.store;
        Ok(Status {
            unusable: store
                .builds()
                .unwrap_or_default()
                .into_iter()
                .next()
                .filter(|_| latest.is_none()),
            still_in_use: requested.and(serving).map(|job| job.build.clone()),
            latest,
            bytes: store.bytes(),
        })
    }

    /// Deletes every model's vectors of this workspace, and returns the bytes freed.
    pub fn clear(&self) -> Result<u64> {
        if let Some(main) = self.main.as_ref().filter(|main| self.exist() && is_checkout(main)) {
            bail!(
                "this worktree shares the vectors of {}. Nothing was deleted. To delete them for every \
                 worktree, call again with that path as workspace.",
                main.display()
            );
        }
        let mut jobs = self.jobs.lock();
        jobs.stop();
        let bytes = self.context.store.bytes();
        self.context.store.clear().map(|()| bytes)
    }

    /// `None` if no vectors were built. An error leaves the search to keywords.
    pub fn similarities(
        &self,
        query: &str,
        key: Option<Key>,
        snapshot: &Snapshot,
    ) -> Result<Option<Similarities>> {
        let serving = self.reconciled()?.serving.clone();
        let Some(job) = serving else { return Ok(None) };
        let vector = job.embed_query(query, self.usable_key(key).as_ref())?;
        wait_for_edits(&job, snapshot);
        match (job.similarities(&vector, snapshot)?, job.progress().stage) {
            (None, Stage::Failed(cause)) => bail!(cause),
            (None, Stage::Reading) => bail!("they are still being loaded"),
            (similarities, _) => Ok(similarities),
        }
    }

    fn request(&self, request: Request) -> Result<Arc<Job>> {
        let Context { root, store, selection, tool_key, .. } = &*self.context;
        for pattern in &request.file_patterns {
            Glob::new(root, pattern)?;
        }
        let mut jobs = self.jobs.lock();
        if let Err(damage) = self.reconcile(&mut jobs)
            && !request.force
        {
            return Err(damage);
        }
        let latest = jobs
            .requested
            .as_ref()
            .or(jobs.serving.as_ref())
            .filter(|job| job.progress().is_busy());
        let last = latest.or(jobs.serving.as_ref()).map(|job| &job.build);
        let build = Build {
            model: selection.model(request.model, last.map(|build| &build.model)),
            file_patterns: request.file_patterns,
        };
        // A build without a key goes back to the server's own, so a wrong one does not stick.
        if request.key.is_some() || selection.missing_key().is_none() {
            *tool_key.lock() = self.usable_key(request.key);
        }
        // A stored job cannot download a model, so it is joined only once it embeds.
        let is_same = |job: &&Arc<Job>| {
            job.build == build
                && (job.origin != Origin::Stored || job.progress().stage == Stage::Embedding)
                && (!request.force || (job.origin == Origin::Forced && !job.is_published()))
        };
        if let Some(running) = latest.filter(is_same) {
            return Ok(running.clone());
        }
        store.create()?;
        jobs.serving.iter().chain(&jobs.requested).for_each(|job| job.stop());
        let origin = match (request.force, &jobs.serving) {
            (true, _) => Origin::Forced,
            (false, Some(_)) => Origin::Replacement,
            (false, None) => Origin::First,
        };
        Ok(jobs.requested.insert(Job::start(&self.context, build, origin)).clone())
    }

    fn reconciled(&self) -> Result<MutexGuard<'_, Jobs>> {
        let mut jobs = self.jobs.lock();
        // A forced build replaces a damaged manifest, so the damage must not hide its progress.
        match self.reconcile(&mut jobs) {
            Err(damage) if jobs.requested.is_none() => Err(damage),
            _ => Ok(jobs),
        }
    }

    /// Makes the serving job that of the manifest, which any server may have changed.
    fn reconcile(&self, jobs: &mut Jobs) -> Result<()> {
        let Context { store, selection, publishing, .. } = &*self.context;
        let (builds, published) = {
            let _publishing = publishing.lock();
            (store.builds()?, jobs.requested.take_if(|job| job.is_published()))
        };
        if published.is_some() {
            jobs.serve(published);
        }
        let selected = builds.iter().find(|build| selection.is_selected(&build.model));
        let wanted = selected.or_else(|| builds.iter().find(|build| build.model.url.is_none()));
        // The serving job rests while its replacement is built, and goes on if that fails.
        let may_rest = jobs.requested.as_ref().is_some_and(|job| job.progress().is_busy());
        let kept = jobs.serving.as_ref().filter(|job| may_rest || !job.is_stopped());
        if kept.map(|job| &job.build) != wanted || (wanted.is_none() && jobs.serving.is_some()) {
            let job = wanted.map(|build| Job::start(&self.context, build.clone(), Origin::Stored));
            jobs.serve(job);
        }
        Ok(())
    }

    fn usable_key(&self, key: Option<Key>) -> Option<Key> {
        key.filter(|_| self.context.selection.takes_tool_key())
    }
}

impl Jobs {
    fn stop(&mut self) {
        let Self { serving, requested } = std::mem::take(self);
        serving.into_iter().chain(requested).for_each(|job| job.stop());
    }

    fn serve(&mut self, job: Option<Arc<Job>>) {
        if let Some(old) = std::mem::replace(&mut self.serving, job) {
            old.stop();
        }
    }
}

/// False for the folder of a bare repository.
fn is_checkout(folder: &Path) -> bool {
    git::counterparts(folder).iter().any(|it| it.folder == folder)
}

/// Waits a moment for `job` to load, or to follow a small change. Says whether it has caught up.
fn wait_for_edits(job: &Job, snapshot: &Snapshot) -> bool {
    let is_behind = |progress: &Progress| progress.revision < Some(snapshot.revision());
    job.wait_while(LOADING_PATIENCE, |progress| progress.stage == Stage::Reading);
    job.wait_while(EDIT_PATIENCE, |it| {
        is_behind(it) && it.missing <= TEXTS_OF_AN_EDIT && snapshot.is_ready()
    });
    !is_behind(&job.progress())
}
