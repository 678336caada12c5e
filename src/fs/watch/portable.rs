//! The system's own watcher, whose events arrive a moment after the change.

use std::collections::BTreeSet;
use std::sync::Arc;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::{Condvar, Mutex};

use super::Watcher;
use crate::fs::Root;

/// Past this, one scan of everything is cheaper than remembering each path.
const MOST_PATHS: usize = 16_384;

pub struct Portable {
    changes: Arc<Changes>,
    reason: &'static str,
    _watcher: Mutex<Option<RecommendedWatcher>>,
}

#[derive(Default)]
struct Changes {
    paths: Mutex<BTreeSet<String>>,
    arrived: Condvar,
}

impl Portable {
    /// Without a working watcher it reports nothing, and scans have to do.
    pub fn new(root: &Root, reason: &'static str) -> Self {
        let changes = Arc::new(Changes::default());
        let (sink, own_root) = (changes.clone(), root.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let mut paths = sink.paths.lock();
            match event {
                Ok(event) if !event.need_rescan() && paths.len() < MOST_PATHS => {
                    paths.extend(event.paths.iter().filter_map(|path| own_root.relative(path)));
                }
                _ => drop(paths.insert(String::new())),
            }
            sink.arrived.notify_all();
        };
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(on_event, config).and_then(|mut watcher| {
            watcher.watch(root.path(), RecursiveMode::Recursive).map(|()| watcher)
        });
        let watcher = watcher.inspect_err(|error| tracing::debug!("no watcher: {error}")).ok();
        Self { changes, reason, _watcher: Mutex::new(watcher) }
    }
}

impl Watcher for Portable {
    fn drain(&self) -> Vec<String> {
        std::mem::take(&mut *self.changes.paths.lock()).into_iter().collect()
    }

    fn wait(&self) {
        self.changes.arrived.wait_while(&mut self.changes.paths.lock(), |paths| paths.is_empty());
    }

    fn close(&self) {
        self.changes.paths.lock().insert(String::new());
        self.changes.arrived.notify_all();
    }

    fn shortfall(&self) -> Option<&'static str> {
        Some(self.reason)
    }
}
