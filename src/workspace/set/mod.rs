//! All the workspaces of one server: its roots, their worktrees and the packages that were asked for.

mod choice;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use parking_lot::Mutex;

pub use choice::{Checkout, Chosen, WorkspaceRequest};

use super::packages::Package;
use super::{Settings, WorkspaceAdapter};

/// Beyond this many besides the default, the one that was used longest ago rests.
const MOST_AWAKE: usize = 8;
/// How often idle and removed workspaces are looked for, while any but the default is awake.
const TICK: Duration = Duration::from_secs(5);

pub struct Workspaces {
    settings: Arc<Settings>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Never empty. The first is the default.
    roots: Vec<Arc<WorkspaceAdapter>>,
    /// The roots as they were last given.
    given: Vec<PathBuf>,
    /// Each is kept while its folder exists, since it knows which edits this server can undo.
    opened: Vec<Opened>,
    is_started: bool,
    is_tended: bool,
}

struct Opened {
    adapter: Arc<WorkspaceAdapter>,
    /// `None` while it rests.
    last_used: Option<Instant>,
}

impl Workspaces {
    /// Does no walk and starts no thread.
    pub fn open(settings: Settings) -> Result<Self> {
        let given = match settings.workspaces.is_empty() {
            true => vec![settings.fallback_folder.clone()],
            false => settings.workspaces.clone(),
        };
        let workspaces = Self { settings: Arc::new(settings), state: Arc::default() };
        workspaces.replace_roots(given).map(|()| workspaces)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The workspace of a call that names none.
    pub fn first(&self) -> Arc<WorkspaceAdapter> {
        self.state.lock().roots[0].clone()
    }

    /// Makes `folders` the roots, the first being the default. Running calls keep their workspace.
    pub fn replace_roots(&self, folders: Vec<PathBuf>) -> Result<()> {
        ensure!(!folders.is_empty(), "no workspace was given. Set --workspace.");
        let mut state = self.state.lock();
        if state.given == folders {
            return Ok(());
        }
        let mut roots: Vec<Arc<WorkspaceAdapter>> = Vec::new();
        for folder in &folders {
            let root = state.adapter(&self.settings, folder, None)?.adapter.clone();
            if !roots.iter().any(|known| Arc::ptr_eq(known, &root)) {
                roots.push(root);
            }
        }
        (state.roots, state.given) = (roots, folders);
        if state.is_started {
            drop(state);
            self.start();
        }
        Ok(())
    }

    /// Starts the default workspace's background work. The others start when they are first used.
    pub fn start(&self) {
        let (first, mut state) = (self.first(), self.state.lock());
        state.is_started = true;
        // A call may have woken it already, without its background work.
        let own = state.opened.iter_mut().filter(|it| Arc::ptr_eq(&it.adapter, &first));
        own.for_each(|it| it.last_used = None);
        drop(state);
        let _ = self.wake(first.path(), None);
    }

    /// Winds up for a process that must end within a second.
    pub fn stop(&self) {
        let state = self.state.lock();
        let awake = state.opened.iter().filter(|it| it.last_used.is_some()).map(|it| &it.adapter);
        let first = state.roots[0].clone();
        let others: Vec<_> = awake.filter(|it| !Arc::ptr_eq(it, &first)).cloned().collect();
        drop(state);
        std::thread::scope(|scope| {
            for other in &others {
                let _ = std::thread::Builder::new().spawn_scoped(scope, || other.stop());
            }
            first.stop();
        });
    }

    fn roots(&self) -> Vec<Arc<WorkspaceAdapter>> {
        self.state.lock().roots.clone()
    }

    fn wake(&self, folder: &Path, package: Option<&Package>) -> Result<Arc<WorkspaceAdapter>> {
        let mut state = self.state.lock();
        let opened = state.adapter(&self.settings, folder, package)?;
        let was_resting = opened.last_used.replace(Instant::now()).is_none();
        let adapter = opened.adapter.clone();
        if state.is_started && !state.is_tended && state.has_others_awake() {
            let (weak, idle_time) = (Arc::downgrade(&self.state), self.settings.idle_time);
            let thread = std::thread::Builder::new().name("workspaces".into());
            state.is_tended = thread.spawn(move || tend(&weak, idle_time)).is_ok();
        }
        if was_resting {
            state.tidy(self.settings.idle_time);
        }
        let is_started = state.is_started;
        drop(state);
        match (was_resting, is_started) {
            (true, true) => adapter.start(),
            (true, false) => adapter.recover(),
            (false, _) => {}
        }
        Ok(adapter)
    }
}

impl State {
    fn adapter(
        &mut self,
        settings: &Arc<Settings>,
        folder: &Path,
        package: Option<&Package>,
    ) -> Result<&mut Opened> {
        let parts = package.map(|package| package.parts.as_slice());
        let position = |opened: &[Opened], folder: &Path| {
            let mut adapters = opened.iter().map(|it| &it.adapter);
            adapters.position(|it| it.path() == folder && it.root.package_parts() == parts)
        };
        let known = position(&self.opened, folder)
            .or_else(|| position(&self.opened, &dunce::canonicalize(folder).ok()?));
        if known.is_none() {
            let adapter = Arc::new(WorkspaceAdapter::new(settings.clone(), folder, parts)?);
            self.opened.push(Opened { adapter, last_used: None });
        }
        let at = known.unwrap_or(self.opened.len() - 1);
        Ok(&mut self.opened[at])
    }

    fn has_others_awake(&self) -> bool {
        let mut awake = self.opened.iter().filter(|it| it.last_used.is_some());
        awake.any(|it| !Arc::ptr_eq(&it.adapter, &self.roots[0]))
    }

    /// Lets a workspace rest if it is idle, its folder is gone, or too many were used after it.
    fn tidy(&mut self, idle_time: Duration) {
        let Self { roots, opened, .. } = self;
        opened.sort_by_key(|it| std::cmp::Reverse(it.last_used));
        let others = opened.iter_mut().filter(|it| !Arc::ptr_eq(&it.adapter, &roots[0]));
        for (rank, Opened { adapter, last_used }) in others.enumerate() {
            let is_root = roots.iter().any(|root| Arc::ptr_eq(root, adapter));
            let is_in_use = Arc::strong_count(adapter) > 1 + usize::from(is_root);
            let is_due = last_used.is_some_and(|then| {
                then.elapsed() >= idle_time || rank >= MOST_AWAKE || !adapter.path().is_dir()
            });
            if is_due && !is_in_use && adapter.rest() {
                *last_used = None;
            }
        }
        opened.retain(|it| {
            it.last_used.is_some()
                || Arc::strong_count(&it.adapter) > 1
                || it.adapter.path().is_dir()
        });
    }
}

fn tend(state: &Weak<Mutex<State>>, idle_time: Duration) {
    loop {
        std::thread::sleep(TICK.min(idle_time));
        let Some(state) = state.upgrade() else { return };
        let mut state = state.lock();
        state.tidy(idle_time);
        if !state.has_others_awake() {
            state.is_tended = false;
            return;
        }
    }
}
