//! The checkouts of a repository. Reading git's files is quick enough to do on every call.

use std::path::{Path, PathBuf};

use crate::fs::repository::{common_dir, first_line, git_dir, top_of};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worktree {
    /// Its top folder, canonical.
    pub path: PathBuf,
    /// `None` if it is detached, or if the repository keeps its references in a reftable.
    pub branch: Option<String>,
}

/// Every checkout of the repository that holds `folder`: the main one first, then the others by
/// path. A folder counts only if it points back at the repository, so that an entry which is stale
/// or forged opens nothing.
pub fn worktrees(folder: &Path) -> Vec<Worktree> {
    let real = |path: PathBuf| dunce::canonicalize(path).ok();
    let Some((top, common)) = top_of(folder).and_then(|top| Some((top, real(common_dir(top)?)?)))
    else {
        return Vec::new();
    };
    let checkout = |path: &Path, own: &Path| {
        let branch = first_line(&own.join("HEAD"));
        let branch = branch.as_deref().and_then(|head| head.strip_prefix("ref: refs/heads/"));
        let branch = branch.filter(|name| *name != ".invalid").map(str::to_owned);
        (real(git_dir(path)?)? == own).then_some(Worktree { path: real(path.into())?, branch })
    };
    let main = common.parent().into_iter().chain([top]).find_map(|path| checkout(path, &common));
    let entries = common.join("worktrees").read_dir().into_iter().flatten().flatten();
    let mut linked: Vec<Worktree> = entries
        .map(|entry| entry.path())
        .filter_map(|own| checkout(own.join(first_line(&own.join("gitdir"))?).parent()?, &own))
        .collect();
    linked.sort_by(|a, b| a.path.cmp(&b.path));
    main.into_iter().chain(linked).collect()
}
