//! What walks need to know from git. The `git` module supplies it.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Stamp, names};

/// Files that no watch on the workspace covers, as they were when read.
pub type Sources = Vec<(PathBuf, Stamp)>;

/// Each answer is for the checkout that holds `folder`, and is empty if git cannot give it.
pub trait Checkouts: Debug + Sync {
    fn settings(&self, folder: &Path) -> Arc<CheckoutSettings>;
    fn tracked(&self, folder: &Path) -> Arc<TrackedFiles>;
}

#[derive(Debug, Default)]
pub struct CheckoutSettings {
    /// `core.excludesFile`, or its default.
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    /// Whether tracked files are left off the disk on purpose.
    pub is_sparse: bool,
    pub sources: Sources,
}

/// The paths in git's index below some folder, relative to that folder.
#[derive(Debug, Default)]
pub struct TrackedFiles {
    /// In the order of their bytes, each ended by a NUL.
    listing: Vec<u8>,
    starts: Vec<usize>,
    pub sources: Sources,
}

/// For a root that was given no git.
#[derive(Debug)]
pub(super) struct NoCheckouts;

impl Checkouts for NoCheckouts {
    fn settings(&self, _: &Path) -> Arc<CheckoutSettings> {
        Arc::default()
    }

    fn tracked(&self, _: &Path) -> Arc<TrackedFiles> {
        Arc::default()
    }
}

pub fn are_current(sources: &Sources) -> bool {
    sources.iter().all(|(file, then)| Stamp::at(file).vouches_for(*then))
}

impl TrackedFiles {
    /// From the output of `git ls-files -z`.
    pub fn new(listing: Vec<u8>, sources: Sources) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(0, &listing).map(|end| end + 1));
        starts.pop();
        Self { listing, starts, sources }
    }

    /// Whether `path` is tracked, or is a folder with something tracked in it.
    pub(super) fn holds(&self, path: &str) -> bool {
        let first_from = |wanted: &[u8]| {
            let at = self.starts.partition_point(|&start| self.at(start) < wanted);
            self.starts.get(at).map_or(&[][..], |&start| self.at(start))
        };
        let holds = |path: &str| {
            let folder = [path.as_bytes(), b"/"].concat();
            first_from(path.as_bytes()) == path.as_bytes()
                || first_from(&folder).starts_with(&folder)
        };
        // On macOS, git composes the names that it reads from the disk.
        holds(path) || (!path.is_ascii() && holds(&names::composed(path)))
    }

    /// The paths that only one of the two has.
    pub(super) fn difference(&self, other: &Self) -> Vec<String> {
        let [mut ours, mut theirs] =
            [self, other].map(|it| it.starts.iter().map(move |&start| it.at(start)).peekable());
        let mut paths = Vec::new();
        loop {
            let order = match (ours.peek(), theirs.peek()) {
                (Some(one), Some(another)) => one.cmp(another),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return paths,
            };
            let (one, another) =
                (ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge()));
            paths.extend(one.xor(another).map(names::path_from_bytes));
        }
    }

    fn at(&self, start: usize) -> &[u8] {
        let rest = &self.listing[start..];
        &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
    }
}
