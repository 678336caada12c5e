//! From the revisions that a caller names to commits. Only a commit's hash reaches other commands.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::Repository;
use crate::text::clip;

const LONGEST_REVISION: usize = 1000;
const SHALLOW: &str =
    " This is a shallow clone; the user can get the rest with `git fetch --unshallow`.";

/// A full hash, which is shown shortened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitId(pub(super) String);

/// Two states of a checkout.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// `None` before the first commit.
    pub since: Option<CommitId>,
    /// `None` for the disk.
    pub until: Option<CommitId>,
}

impl Repository {
    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<CommitId>> {
        Ok(self.ask(&["rev-parse", "--quiet", "--verify", "HEAD"])?.map(CommitId))
    }

    /// From `HEAD` to the disk by default. `since` may be `a..b`, or `a...` for a merge base.
    pub fn comparison(&self, since: Option<&str>, until: Option<&str>) -> Result<Comparison> {
        let since = since.unwrap_or("HEAD").trim();
        let (from_merge_base, range) = match since.split_once("...") {
            Some(range) => (true, Some(range)),
            None => (false, since.split_once("..")),
        };
        let (start, end) = range.unwrap_or((since, ""));
        ensure!(
            end.is_empty() || until.is_none(),
            "since already names an end. Leave until out, or give one revision in each."
        );
        let until = until.or(Some(end).filter(|end| !end.is_empty()));
        let until = until.map(|revision| self.commit(revision.trim())).transpose()?;
        let mut since = match start {
            "" | "HEAD" => self.head()?,
            revision => Some(self.commit(revision)?),
        };
        if let Some(first) = since.as_ref().filter(|_| from_merge_base) {
            let second = until.as_ref().map_or("HEAD", |commit| &commit.0);
            let Some(base) = self.ask(&["merge-base", &first.0, second])? else {
                let advice = if self.is_shallow { SHALLOW } else { " Leave out the three dots." };
                bail!("{start} has no commit in common with the other side.{advice}");
            };
            since = Some(CommitId(base));
        }
        Ok(Comparison { since, until })
    }

    fn commit(&self, revision: &str) -> Result<CommitId> {
        let shown = clip(revision, 100);
        ensure!(
            !revision.starts_with(['-', '^'])
                && !revision.contains(char::is_control)
                && revision.len() <= LONGEST_REVISION,
            "{shown:?} is not a revision. Give a branch, a tag or a commit, such as main or HEAD~2."
        );
        // A suffix would become part of the text that `:/text` searches for, so it is added apart.
        let verify = |name: &str| self.ask(&["rev-parse", "--quiet", "--verify", name]);
        let commit = verify(revision)?.map(|object| verify(&format!("{object}^{{commit}}")));
        if let Some(commit) = commit.transpose()?.flatten() {
            return Ok(CommitId(commit));
        }
        let advice = if self.is_shallow { SHALLOW } else { "" };
        bail!("git knows no commit {shown:?}. {}{advice}", self.known_branches()?)
    }

    fn known_branches(&self) -> Result<String> {
        let newest = ["--count=8", "--sort=-committerdate", "--format=%(refname:short)"];
        let names =
            self.run(&[&["for-each-ref"], &newest[..], &["refs/heads", "refs/remotes"]].concat())?;
        Ok(match String::from_utf8_lossy(&names).lines().collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => "There is no branch yet.".to_owned(),
            names => format!("The newest branches are {names}."),
        })
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.get(..10).unwrap_or(&self.0))
    }
}
