//! Where a checkout keeps git's files, read from the disk without running git.

use std::path::{Path, PathBuf};

use super::read;

/// The folder that holds `HEAD` and the index of the checkout whose top is `folder`.
pub fn git_dir(folder: &Path) -> Option<PathBuf> {
    let dot_git = folder.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    Some(folder.join(first_line(&dot_git)?.strip_prefix("gitdir: ")?))
}

/// The folder that all checkouts of a repository share.
pub fn common_dir(folder: &Path) -> Option<PathBuf> {
    let own = git_dir(folder)?;
    Some(first_line(&own.join("commondir")).map_or(own.clone(), |common| own.join(common)))
}

/// The top of the innermost checkout that holds `path`.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| git_dir(folder).is_some())
}

/// Whether `git worktree add` made `folder`, even if its repository has since moved or gone.
pub fn is_linked_worktree(folder: &Path) -> bool {
    let Some(own) = git_dir(folder) else { return false };
    match own.is_dir() {
        true => own.join("commondir").is_file(),
        false => own.parent().is_some_and(|parent| parent.ends_with("worktrees")),
    }
}

pub fn first_line(path: &Path) -> Option<String> {
    let bytes = read(path, 4096).ok()?;
    Some(String::from_utf8_lossy(&bytes).lines().next()?.to_owned())
}
