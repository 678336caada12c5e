//! An edit as the disk sees it: what each path held and will hold, and what moves.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::fs::read;
use crate::fs::write::{self, Attributes};

/// The changes come first and then the moves, so a change names its file by the path before them.
/// No move starts or ends inside another. All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edit<'a> {
    /// What the edit did, for whoever takes it back.
    pub title: String,
    /// Sorted by path, so that a folder comes before what it holds.
    pub changes: Vec<Change<'a>>,
    pub moves: Vec<Move>,
    /// Files that move unchanged. An undo refuses if one has changed since.
    pub passengers: Vec<Passenger>,
}

/// One side is absent, or both are files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change<'a> {
    pub path: PathBuf,
    pub before: Entry<'a>,
    pub after: Entry<'a>,
    /// For making the entry anew. `None` stands for the system's defaults.
    pub attributes: Option<Attributes>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    Absent,
    File(&'a [u8]),
    Link(PathBuf),
    Folder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passenger {
    pub path: PathBuf,
    pub size: u64,
    pub digest: u64,
}

/// What a path would hold after some edits that have not been made.
enum Foreseen<'e> {
    Planned(&'e Entry<'e>),
    AsOnDisk(PathBuf),
}

impl<'a> Edit<'a> {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.moves.is_empty()
    }

    /// Every path that the edit writes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let moved = self.moves.iter().flat_map(|it| [&it.from, &it.to]);
        self.changes.iter().map(|it| &it.path).chain(moved).map(PathBuf::as_path)
    }

    /// Where `path` is once the moves are made.
    pub fn destination(&self, path: &Path) -> PathBuf {
        let moved = self.moves.iter().find_map(|it| rebased(path, &it.from, &it.to));
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// The edit that takes this one back.
    pub fn inverse(&self) -> Self {
        let change = |it: &Change<'a>| Change {
            path: self.destination(&it.path),
            before: it.after.clone(),
            after: it.before.clone(),
            attributes: it.attributes,
        };
        let back = |it: &Move| Move { from: it.to.clone(), to: it.from.clone() };
        let passenger = |it: &Passenger| Passenger { path: self.destination(&it.path), ..*it };
        let mut changes: Vec<Change> = self.changes.iter().map(change).collect();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            title: self.title.clone(),
            changes,
            moves: self.moves.iter().map(back).collect(),
            passengers: self.passengers.iter().map(passenger).collect(),
        }
    }

    pub(super) fn deletes(&self) -> bool {
        self.changes.iter().any(|it| it.after == Entry::Absent)
    }

    /// The bytes of its files, before and after.
    pub(super) fn size(&self) -> usize {
        let size = |entry: &Entry| if let Entry::File(bytes) = entry { bytes.len() } else { 0 };
        self.changes.iter().map(|it| size(&it.before) + size(&it.after)).sum()
    }

    /// Adds the folders that new paths lack on the disk, and drops those that are there already.
    pub(super) fn fit_folders(&mut self) {
        self.changes.retain(|it| it.after != Entry::Folder || !it.path.is_dir());
        let made = self.changes.iter().filter(|it| it.before == Entry::Absent).map(|it| &it.path);
        let new_paths = made.chain(self.moves.iter().map(|it| &it.to));
        let missing: BTreeSet<PathBuf> = new_paths
            .flat_map(|path| path.ancestors().skip(1).take_while(|folder| !folder.exists()))
            .filter(|folder| self.change_at(folder).is_none())
            .map(Path::to_owned)
            .collect();
        self.changes.extend(missing.into_iter().map(|path| Change {
            path,
            before: Entry::Absent,
            after: Entry::Folder,
            attributes: None,
        }));
        self.changes.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// The first path that would not be as this edit expects, were `earlier` edits made before it.
    pub(super) fn first_outdated(&self, earlier: &[Self], root: &Path) -> Option<&Path> {
        let is_expected = |path: &Path, expected: &Entry| match foresee(path, earlier) {
            Foreseen::Planned(entry) => entry == expected,
            Foreseen::AsOnDisk(path) => is_direct(&path, root) && expected.is_at(&path),
        };
        let change = self.changes.iter().find(|it| match (&it.before, &it.after) {
            // A folder holds no work of its own, and one that is not empty is never removed.
            (Entry::Folder, _) | (_, Entry::Folder) => {
                !is_expected(&it.path, &Entry::Absent) && !is_expected(&it.path, &Entry::Folder)
            }
            (before, _) => !is_expected(&it.path, before),
        });
        let exists = |path: &Path, other: &Path| match foresee(path, earlier) {
            Foreseen::Planned(entry) => Some(*entry != Entry::Absent),
            Foreseen::AsOnDisk(path) => {
                is_direct(&path, root).then(|| write::exists_apart_from(&path, other))
            }
        };
        let blocked = self.moves.iter().filter_map(|Move { from, to }| {
            let is_gone = exists(from, to) != Some(true);
            is_gone.then_some(from).or((exists(to, from) != Some(false)).then_some(to))
        });
        let passengers = self.passengers.iter().filter(|it| match foresee(&it.path, earlier) {
            Foreseen::Planned(entry) => !matches!(entry, Entry::File(bytes) if it.is(bytes)),
            Foreseen::AsOnDisk(path) => !read(&path, it.size).is_ok_and(|bytes| it.is(&bytes)),
        });
        let outdated = change.map(|it| &it.path).into_iter().chain(blocked);
        outdated.chain(passengers.map(|it| &it.path)).next().map(PathBuf::as_path)
    }

    fn change_at(&self, path: &Path) -> Option<&Change<'a>> {
        let at = self.changes.binary_search_by(|it| it.path.as_path().cmp(path)).ok()?;
        Some(&self.changes[at])
    }
}

impl Entry<'_> {
    pub(super) fn is_at(&self, path: &Path) -> bool {
        match self {
            Self::Absent => path.symlink_metadata().is_err(),
            Self::File(bytes) => write::holds(path, bytes),
            Self::Link(target) => path.read_link().is_ok_and(|found| found == *target),
            Self::Folder => path.symlink_metadata().is_ok_and(|found| found.is_dir()),
        }
    }
}

impl Passenger {
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        Self { path, size: bytes.len() as u64, digest: xxhash_rust::xxh3::xxh3_64(bytes) }
    }

    fn is(&self, bytes: &[u8]) -> bool {
        xxhash_rust::xxh3::xxh3_64(bytes) == self.digest
    }
}

/// Whether no link lies between `root` and `path`. One made since the edit could lead anywhere.
pub(super) fn is_direct(path: &Path, root: &Path) -> bool {
    !path.ancestors().skip(1).take_while(|folder| *folder != root).any(Path::is_symlink)
}

fn foresee<'e>(path: &Path, earlier: &'e [Edit<'e>]) -> Foreseen<'e> {
    let mut path = path.to_owned();
    for edit in earlier.iter().rev() {
        if let Some(source) = edit.moves.iter().find_map(|it| rebased(&path, &it.to, &it.from)) {
            path = source;
        } else if edit.moves.iter().any(|it| path.starts_with(&it.from)) {
            return Foreseen::Planned(&Entry::Absent);
        }
        if let Some(change) = edit.change_at(&path) {
            return Foreseen::Planned(&change.after);
        }
    }
    Foreseen::AsOnDisk(path)
}

/// `path` with `new` in the place of `old`, if it is `old` or lies below it.
fn rebased(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    Some(new.components().chain(path.strip_prefix(old).ok()?.components()).collect())
}
