//! Listing the workspace as git would see it, whole or one changed path at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use super::checkout::{Sources, TrackedFiles, are_current};
use super::rules::{RULE_FILES, Rules, Verdict};
use super::{Root, Stamp, names, repository, stamp};
use crate::work::parallel;

/// A file or a link that walks see.
#[derive(Clone, Debug)]
pub struct Listed {
    pub path: String,
    pub size: u64,
    pub stamp: Stamp,
    /// Links are named but never followed.
    pub is_link: bool,
    pub inode: u64,
    pub has_other_names: bool,
}

/// Remembers the rules of each folder that it has seen.
pub struct Walker {
    root: Root,
    /// The folder that is read even if it is a nested worktree: the root, or one that was named.
    asked_for: String,
    folders: BTreeMap<String, Rules>,
    unreadable: BTreeSet<String>,
    sources: Sources,
    root_identity: Option<u64>,
    /// What git tracks, by the folder in which it was asked. It is asked only about ignored paths.
    tracked: BTreeMap<PathBuf, Arc<TrackedFiles>>,
    /// The root's answer, which git prepares while a first walk goes on.
    awaited: Option<JoinHandle<Arc<TrackedFiles>>>,
}

/// A folder to read, with the rules around it and the number of levels that may still be read.
struct Visit {
    folder: String,
    outer: Rules,
    depth: usize,
}

/// An entry that walks see only if git tracks it.
struct Doubt {
    path: String,
    /// The rules for its contents, if it is a folder.
    rules: Rules,
}

/// Told of each folder before it is read, so that a watch on it misses nothing.
pub type OnFolder<'a> = &'a (dyn Fn(&str, &Path) + Sync);

/// What one folder holds.
#[derive(Default)]
struct Contents {
    rules: Rules,
    sources: Sources,
    files: Vec<Listed>,
    folders: Vec<String>,
    doubts: Vec<Doubt>,
    is_unreadable: bool,
}

/// What lies below a folder.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    pub folders: Vec<String>,
    /// The folders whose contents are missing, in order.
    pub unreadable: Vec<String>,
}

/// Lists a file or folder that was asked for by name, even an ignored one: its files, and its
/// folders down to `depth` levels.
pub fn by_name(root: &Root, path: &str, depth: usize) -> Listing {
    match root.locate(path).symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => {}
        Ok(metadata) => {
            let files = listed(path.into(), &metadata).into_iter().collect();
            return Listing { files, ..Listing::default() };
        }
        Err(_) => return Default::default(),
    }
    let mut walker = Walker { asked_for: path.to_owned(), ..Walker::new(root.clone()) };
    let mut rules = Rules::above(root, &mut walker.sources);
    let mut folder = String::new();
    for name in path.split('/').filter(|name| !name.is_empty()) {
        rules = rules.entering(root, &root.locate(&folder), |_| true, &mut walker.sources);
        folder = names::join(&folder, name);
        if rules.judge(&root.locate(&folder), true) != Verdict::Seen {
            rules = Rules::default();
        }
    }
    let (files, folders) = walker.descend(path, rules, depth, &|_, _| {});
    Listing { files, folders, unreadable: walker.unreadable.into_iter().collect() }
}

/// The path to scan again after a change at `path`: a rule file changes its whole folder.
pub fn affected_by(path: &str) -> &str {
    let name = names::file_name(path);
    if RULE_FILES.contains(&name) || name == ".git" { names::parent(path) } else { path }
}

impl Walker {
    pub fn new(root: Root) -> Self {
        Self {
            root,
            asked_for: String::new(),
            folders: BTreeMap::new(),
            unreadable: BTreeSet::new(),
            sources: Vec::new(),
            root_identity: None,
            tracked: BTreeMap::new(),
            awaited: None,
        }
    }

    /// Everything that walks see at or below `path`, in no order.
    pub fn scan(&mut self, path: &str, on_folder: OnFolder) -> Vec<Listed> {
        if path.is_empty() {
            // While the earlier walk is held, git's answers to it can be used again.
            let _earlier = std::mem::replace(self, Self::new(self.root.clone()));
            self.root_identity = self.current_root_identity();
            let (checkouts, folder) = (self.root.checkouts(), self.root.path().to_owned());
            self.awaited =
                std::thread::Builder::new().spawn(move || checkouts.tracked(&folder)).ok();
            let rules = Rules::above(&self.root, &mut self.sources);
            let files = self.descend(path, rules, usize::MAX, on_folder).0;
            self.awaited = None;
            return files;
        }
        if self.folders.remove(path).is_some() {
            self.folders.retain(|folder, _| !names::is_within(folder, path));
            self.unreadable.retain(|folder| !names::is_within(folder, path));
        }
        let Some(rules) = self.folders.get(names::parent(path)).cloned() else {
            return Vec::new();
        };
        let absolute = self.root.locate(path);
        let Ok(found) = absolute.symlink_metadata() else { return Vec::new() };
        let rules = match self.judge(&rules, path, &absolute, found.is_dir()) {
            Ok(()) => rules,
            Err(Some(doubt)) if self.is_tracked(&doubt) => doubt.rules,
            Err(_) => return Vec::new(),
        };
        match found.is_dir() {
            true => self.descend(path, rules, usize::MAX, on_folder).0,
            false => listed(path.into(), &found).into_iter().collect(),
        }
    }

    /// Whether something that no watch reports has changed: the root itself, or rules outside it.
    pub fn is_outdated(&self) -> bool {
        self.root_identity.is_none()
            || self.root_identity != self.current_root_identity()
            || !are_current(&self.sources)
    }

    /// The paths that git has begun or ceased to track since it was last asked.
    pub fn retracked(&mut self) -> Vec<String> {
        let mut paths = Vec::new();
        for (folder, known) in self.tracked.iter_mut().filter(|(_, it)| !are_current(&it.sources)) {
            let earlier = std::mem::replace(known, self.root.checkouts().tracked(folder));
            let folder = self.root.relative(folder).unwrap_or_default();
            paths.extend(earlier.difference(known).iter().map(|path| names::join(&folder, path)));
        }
        paths
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.folders.contains_key(path)
    }

    /// The folders that it has seen but could not look into.
    pub fn unreadable(&self) -> &BTreeSet<String> {
        &self.unreadable
    }

    fn current_root_identity(&self) -> Option<u64> {
        self.root.path().metadata().ok().map(|metadata| stamp::identity(&metadata))
    }

    fn descend(
        &mut self,
        top: &str,
        outer: Rules,
        depth: usize,
        on_folder: OnFolder,
    ) -> (Vec<Listed>, Vec<String>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        let mut level = vec![Visit { folder: top.to_owned(), outer, depth }];
        let mut doubts = Vec::new();
        while !level.is_empty() {
            let read =
                parallel::map(&level, |visit| self.read(&visit.folder, &visit.outer, on_folder));
            for (Visit { folder, depth, .. }, contents) in
                std::mem::take(&mut level).into_iter().zip(read)
            {
                files.extend(contents.files);
                folders.extend(contents.folders.iter().cloned());
                let visit =
                    |folder| Visit { folder, outer: contents.rules.clone(), depth: depth - 1 };
                level.extend(contents.folders.into_iter().map(visit));
                doubts.extend(contents.doubts.into_iter().map(|doubt| (doubt, depth - 1)));
                for source in contents.sources {
                    self.sources.retain(|(known, _)| *known != source.0);
                    self.sources.push(source);
                }
                if contents.is_unreadable {
                    self.unreadable.insert(folder.clone());
                }
                self.folders.insert(folder, contents.rules);
            }
            level.retain(|visit| visit.depth > 0);
            // Doubts wait for the end, so that git has had the time of the whole walk to answer.
            if !level.is_empty() {
                continue;
            }
            for (doubt, depth) in std::mem::take(&mut doubts) {
                if !self.is_tracked(&doubt) {
                    continue;
                }
                match self.root.locate(&doubt.path).symlink_metadata() {
                    Ok(found) if found.is_dir() => {
                        folders.push(doubt.path.clone());
                        level.extend((depth > 0).then_some(Visit {
                            folder: doubt.path,
                            outer: doubt.rules,
                            depth,
                        }));
                    }
                    Ok(found) => files.extend(listed(doubt.path, &found)),
                    Err(_) => {}
                }
            }
        }
        (files, folders)
    }

    fn read(&self, folder: &str, outer: &Rules, on_folder: OnFolder) -> Contents {
        let absolute = self.root.locate(folder);
        on_folder(folder, &absolute);
        let (opened, mut contents) = (absolute.read_dir(), Contents::default());
        contents.is_unreadable = opened.as_ref().is_err_and(is_refusal);
        let entries = opened.into_iter().flatten().flatten();
        let entries: Vec<_> = entries.map(|entry| (entry.file_name(), entry)).collect();
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        // A nested worktree is another branch's copy of the same files.
        if folder != self.asked_for && has(".git") && repository::is_linked_worktree(&absolute) {
            return Contents { rules: Rules::default().at_least(Verdict::Hidden), ..contents };
        }
        contents.rules = outer.entering(&self.root, &absolute, has, &mut contents.sources);
        for (name, entry) in &entries {
            let path = names::join(folder, &names::escape(name));
            let is_dir = entry.file_type().is_ok_and(|kind| kind.is_dir());
            match self.judge(&contents.rules, &path, &entry.path(), is_dir) {
                Err(doubt) => contents.doubts.extend(doubt),
                Ok(()) if is_dir => contents.folders.push(path),
                Ok(()) => match entry.metadata() {
                    Ok(metadata) => contents.files.extend(listed(path, &metadata)),
                    // A folder that may be read but not entered gives names and no more.
                    Err(error) => contents.is_unreadable |= is_refusal(&error),
                },
            }
        }
        contents
    }

    /// An error for an entry that is skipped, with a doubt if being tracked would bring it back.
    fn judge(
        &self,
        rules: &Rules,
        path: &str,
        absolute: &Path,
        is_dir: bool,
    ) -> Result<(), Option<Doubt>> {
        let (policy, name) = (&self.root.policy, names::file_name(path));
        let is_forbidden = policy.hides(name, is_dir);
        if (is_forbidden && !(is_dir && super::root::may_be_source(absolute)))
            || !self.root.shows(path)
            || (is_dir && policy.private_dirs.iter().any(|private| private == absolute))
        {
            return Err(None);
        }
        match rules.judge(absolute, is_dir) {
            Verdict::Hidden => Err(None),
            Verdict::Seen if !is_forbidden => Ok(()),
            verdict => {
                Err(Some(Doubt { path: path.to_owned(), rules: rules.clone().at_least(verdict) }))
            }
        }
    }

    fn is_tracked(&mut self, doubt: &Doubt) -> bool {
        if let Some(answer) = self.awaited.take().and_then(|thread| thread.join().ok()) {
            self.tracked.insert(self.root.path().to_owned(), answer);
        }
        let top = doubt.rules.nested_top().unwrap_or(self.root.path());
        if !self.tracked.contains_key(top) {
            self.tracked.insert(top.to_owned(), self.root.checkouts().tracked(top));
        }
        let folder = self.root.relative(top).unwrap_or_default();
        names::relative_to(&doubt.path, &folder).is_some_and(|path| self.tracked[top].holds(path))
    }
}

/// False for an entry that has just been deleted, which a listing is right to lack.
fn is_refusal(error: &std::io::Error) -> bool {
    !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn listed(path: String, metadata: &Metadata) -> Option<Listed> {
    (metadata.is_file() || metadata.is_symlink()).then(|| Listed {
        path,
        size: metadata.len(),
        stamp: Stamp::of(metadata),
        is_link: metadata.is_symlink(),
        inode: stamp::identity(metadata),
        has_other_names: stamp::has_other_names(metadata),
    })
}
