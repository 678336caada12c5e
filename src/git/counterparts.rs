//! One folder of a repository, as each of its checkouts has it.

use std::path::{Path, PathBuf};

use super::{Worktree, worktrees};
use crate::fs::repository::{common_dir, is_linked_worktree, top_of};

pub struct Counterpart {
    pub worktree: Worktree,
    /// Canonical, and inside the worktree.
    pub folder: PathBuf,
}

/// The canonical `folder` in every checkout that has it, its own included, the main one first.
pub fn counterparts(folder: &Path) -> Vec<Counterpart> {
    let Some(below) = top_of(folder).and_then(|top| folder.strip_prefix(top).ok()) else {
        return Vec::new();
    };
    let counterpart = |worktree: Worktree| {
        let folder = dunce::canonicalize(worktree.path.join(below)).ok()?;
        // Another branch may have a link in the folder's place.
        let is_same = folder.is_dir() && folder.strip_prefix(&worktree.path) == Ok(below);
        is_same.then_some(Counterpart { worktree, folder })
    };
    worktrees(folder).into_iter().filter_map(counterpart).collect()
}

/// For a folder of a linked worktree, where the main checkout has it. A bare repository's own
/// folder stands in for that checkout, so the path need not exist.
pub fn in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let top = top_of(folder).filter(|top| is_linked_worktree(top))?;
    let common = dunce::canonicalize(common_dir(top)?).ok()?;
    let main = if common.ends_with(".git") { common.parent()? } else { &common };
    Some(main.components().chain(folder.strip_prefix(top).ok()?.components()).collect())
}
