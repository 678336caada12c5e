//! Keeping the catalog true to the disk.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::catalog::Catalog;
use crate::fs::walk::{self, Walker};
use crate::fs::watch::Watcher;
use crate::fs::{self, Root, Stamp, ancestors, parent};

/// Without a prompt watcher, a scan that takes no longer than this is made before every call.
const CHEAP_SCAN: Duration = Duration::from_millis(150);
/// A dearer one is made when the last is this many times its cost ago.
const DEAR_SCAN_SPACING: u32 = 10;
/// More hard links than this are a store such as pnpm's, too many to check at every call.
const MOST_HARD_LINKS: usize = 2000;
/// Likewise for what could not be read.
const MOST_RETRIES: usize = 2000;

pub struct Tracker {
    root: Root,
    walker: Walker,
    pub watcher: Arc<dyn Watcher>,
    last_scan: Option<Instant>,
    /// The quickest lately, so that one slow moment does not make a small tree count as large.
    scan_cost: Duration,
}

/// How surely an answer reflects changes made just before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Freshness {
    #[default]
    Watched,
    /// Every call scans the tree, for this reason.
    Scanned(&'static str),
    /// An outside change may take a moment to be found, for this reason.
    Lagging(&'static str),
}

impl Tracker {
    pub fn new(root: &Root, watcher: Arc<dyn Watcher>) -> Self {
        let walker = Walker::new(root.clone());
        Self { root: root.clone(), walker, watcher, last_scan: None, scan_cost: Duration::MAX }
    }

    /// Applies what the watcher has heard and the paths in `suspects`. With `is_for_call`, it also
    /// looks for what the watcher may have missed.
    pub fn update(&mut self, catalog: &mut Catalog, suspects: Vec<String>, is_for_call: bool) {
        let mut changed = self.watcher.drain();
        changed.extend(suspects);
        changed.extend(self.walker.retracked());
        if self.walker.is_outdated() || (is_for_call && self.is_scan_due(catalog)) {
            changed.push(String::new());
        } else if is_for_call && catalog.hard_linked.len() <= MOST_HARD_LINKS {
            let touched = catalog.hard_linked.iter().filter(|(path, version)| {
                !Stamp::at(&self.root.locate(path)).vouches_for(version.listed.stamp)
            });
            changed.extend(touched.map(|(path, _)| path.clone()));
        }
        if is_for_call {
            changed.extend(self.readable_again(catalog));
        }
        let paths: BTreeSet<&str> = changed.iter().map(|path| self.to_scan(path)).collect();
        for &path in &paths {
            let is_covered = ancestors(path).skip(1).any(|folder| paths.contains(folder));
            // A folder's scan trusts stamps. They show no lifted lock, nor on Windows every write.
            if !is_covered || catalog.entries.contains_key(path) {
                self.scan(catalog, path);
            }
        }
    }

    pub fn freshness(&self, catalog: &Catalog) -> Freshness {
        let too_many_links = catalog.hard_linked.len() > MOST_HARD_LINKS;
        match self.watcher.shortfall().or(too_many_links.then_some("many hard links")) {
            None => Freshness::Watched,
            Some(reason) if self.scan_cost <= CHEAP_SCAN || catalog.entries.len() < 10_000 => {
                Freshness::Scanned(reason)
            }
            Some(reason) => Freshness::Lagging(reason),
        }
    }

    /// A read can fail for a cause that passes without an event, such as a lock or a lack of descriptors.
    fn readable_again(&self, catalog: &Catalog) -> Vec<String> {
        let root = &self.root;
        let files = catalog.unreadable_files.iter().take(MOST_RETRIES);
        let files =
            files.filter(|it| fs::read(&root.locate(it), root.policy.max_file_size).is_ok());
        let folders = catalog.unreadable_folders.iter().take(MOST_RETRIES).filter(|folder| {
            let entries = root.locate(folder).read_dir();
            entries.is_ok_and(|mut all| all.all(|it| it.and_then(|it| it.metadata()).is_ok()))
        });
        files.chain(folders).cloned().collect()
    }

    fn is_scan_due(&self, catalog: &Catalog) -> bool {
        match self.freshness(catalog) {
            Freshness::Watched => false,
            Freshness::Scanned(_) => true,
            Freshness::Lagging(_) => self
                .last_scan
                .is_none_or(|last| last.elapsed() / DEAR_SCAN_SPACING > self.scan_cost),
        }
    }

    /// The path whose scan covers a change at `path`, which may lie in folders not seen yet.
    fn to_scan<'a>(&self, path: &'a str) -> &'a str {
        let mut path = walk::affected_by(path);
        while !path.is_empty() && !self.walker.has_folder(parent(path)) {
            path = parent(path);
        }
        path
    }

    fn scan(&mut self, catalog: &mut Catalog, path: &str) {
        let (started, watcher) = (Instant::now(), &self.watcher);
        let found = self.walker.scan(path, &|relative, absolute| watcher.add(relative, absolute));
        if path.is_empty() {
            self.scan_cost = started.elapsed().min(self.scan_cost.saturating_mul(2));
            self.last_scan = Some(Instant::now());
        }
        catalog.replace(path, found);
        if catalog.unreadable_folders != *self.walker.unreadable() {
            catalog.unreadable_folders = self.walker.unreadable().clone();
            catalog.touch_all();
        }
    }
}
