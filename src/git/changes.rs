//! The files that differ between two states of a checkout, those in its submodules included.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::{Blob, CommitId, Comparison, Repository, fields};
use crate::fs::{path_from_bytes, repository};

const DEEPEST_SUBMODULE: usize = 8;
const SUBMODULE_MODE: &str = "160000";

#[derive(Debug, Default)]
pub struct Changes {
    /// In the order of their paths.
    pub files: Vec<Change>,
    /// What could not be compared, and why, as sentences.
    pub gaps: Vec<String>,
}

/// A file that git lists as changed. Its versions may still be equal, if the disk has gone back to
/// what `since` had.
#[derive(Clone, Debug)]
pub struct Change {
    /// A nested repository that git does not track is one change, whose path ends in `/`.
    pub path: String,
    /// As `git status --short` has it: `M`, `A`, `D`, `??` and so on.
    pub code: String,
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// The filter that git stores the file through. We do not run it, so the disk cannot be
    /// compared with a commit, and a file that was only touched counts as changed.
    pub filter: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Version {
    Disk,
    Stored(Blob),
    Submodule(CommitId),
}

/// By path from the repository's folder, as git spells it.
type ByPath = BTreeMap<Vec<u8>, Change>;

impl Repository {
    /// What `git status` shows.
    pub fn uncommitted(&self) -> Result<Changes> {
        self.changes(&Comparison { since: self.head()?, until: None })
    }

    pub fn changes(&self, comparison: &Comparison) -> Result<Changes> {
        let mut changes = self.changes_at_depth(comparison, 0)?;
        changes.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    fn changes_at_depth(&self, comparison: &Comparison, depth: usize) -> Result<Changes> {
        ensure!(depth <= DEEPEST_SUBMODULE, "submodules are nested too deeply.");
        let end = match &comparison.until {
            Some(commit) => Some(commit.clone()),
            None => self.head()?,
        };
        let mut files = self.between(comparison.since.as_ref(), end.as_ref())?;
        let (mut changes, mut submodules) = (Changes::default(), BTreeMap::new());
        if comparison.until.is_none() {
            self.add_status(&mut files)?;
            self.mark_filtered(&mut files)?;
            let index = self.run(&["ls-files", "-z", "--stage"])?;
            if index.is_empty() && files.is_empty() && !self.prefix.is_empty() {
                changes.gaps.push("The repository around this folder ignores all of it.".into());
            }
            submodules.extend(gitlinks(&index).map(|(path, since)| (path, (since, None))));
        }
        for (path, change) in &files {
            let Some(Version::Submodule(since)) = &change.before else { continue };
            let until = match &change.after {
                Some(Version::Submodule(until)) => comparison.until.as_ref().map(|_| until.clone()),
                Some(Version::Disk) => None,
                _ => continue,
            };
            submodules.insert(path.clone(), (since.clone(), until));
        }
        for (path, (since, until)) in submodules {
            let (name, inner) = (path_from_bytes(&path), Comparison { since: Some(since), until });
            match self.submodule_changes(&name, &inner, depth) {
                Ok(Some(inside)) => {
                    // An added submodule stays listed, since its files are not.
                    if files.get(&path).is_some_and(|change| change.before.is_some()) {
                        files.remove(&path);
                    }
                    let moved = |it: Change| Change { path: format!("{name}/{}", it.path), ..it };
                    changes.files.extend(inside.files.into_iter().map(moved));
                    changes.gaps.extend(inside.gaps.iter().map(|gap| format!("In {name}: {gap}")));
                }
                Ok(None) => {}
                Err(error) => {
                    changes.gaps.push(format!("The submodule {name} was not compared: {error:#}"));
                }
            }
        }
        changes.files.extend(files.into_values());
        Ok(changes)
    }

    /// `None` if it is not checked out. Git's own descent would run the submodule's filters.
    fn submodule_changes(
        &self,
        path: &str,
        comparison: &Comparison,
        depth: usize,
    ) -> Result<Option<Changes>> {
        let folder = self.folder.join(path);
        let is_in_place = dunce::canonicalize(&folder).is_ok_and(|real| real == folder);
        if !is_in_place || repository::git_dir(&folder).is_none() {
            return Ok(None);
        }
        let submodule = Self::open_until(&folder, self.deadline, &self.control)?;
        submodule.changes_at_depth(comparison, depth + 1).map(Some)
    }

    fn between(&self, since: Option<&CommitId>, until: Option<&CommitId>) -> Result<ByPath> {
        let mut files = ByPath::new();
        if since == until {
            return Ok(files);
        }
        let tree = |commit: Option<&CommitId>| match commit {
            Some(commit) => Ok(commit.0.clone()),
            None => {
                self.ask(&["hash-object", "-t", "tree", "--stdin"]).map(Option::unwrap_or_default)
            }
        };
        let options =
            ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=dirty"];
        let listing =
            self.run(&[&options[..], &[&tree(since)?, &tree(until)?, "--", "."]].concat())?;
        let mut listing = fields(&listing);
        while let (Some(facts), Some(path)) = (listing.next(), listing.next()) {
            let facts = String::from_utf8_lossy(facts);
            let facts: Vec<&str> = facts.trim_start_matches(':').split(' ').collect();
            if let ([old_mode, new_mode, old_id, new_id, code], Some(path)) =
                (&facts[..], path.strip_prefix(&self.prefix[..]))
            {
                let mut change = Change::new(path, self.version(old_mode, old_id));
                (change.code, change.after) = ((*code).to_owned(), self.version(new_mode, new_id));
                files.insert(path.to_vec(), change);
            }
        }
        Ok(files)
    }

    /// Lays what differs between `HEAD` and the disk over `files`. Of git's commands only `status`
    /// compares contents without also writing the index.
    fn add_status(&self, files: &mut ByPath) -> Result<()> {
        let options = ["--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
        let listing =
            self.run(&[&["status", "--porcelain=v2", "-z"], &options[..], &["--", "."]].concat())?;
        for entry in fields(&listing) {
            // Where the mode and id in `HEAD`, the mode on disk and the path are among the words.
            let (head_mode, head_id, disk_mode, path) = match entry[0] {
                b'1' => (3, 6, 5, 8),
                b'u' => (4, 8, 6, 10),
                b'?' => (0, 0, 0, 1),
                _ => continue,
            };
            let words: Vec<&[u8]> = entry.splitn(path + 1, |byte| *byte == b' ').collect();
            let Some(path) = words.get(path).and_then(|it| it.strip_prefix(&self.prefix[..]))
            else {
                continue;
            };
            let is_nested = path.ends_with(b"/");
            if is_nested && repository::is_linked_worktree(&self.folder.join(path_from_bytes(path)))
            {
                continue;
            }
            let word = |at: usize| String::from_utf8_lossy(words[at]);
            let (code, before, is_on_disk) = match entry[0] {
                b'?' => ("??".to_owned(), None, true),
                _ => (
                    word(1).replace('.', ""),
                    self.version(&word(head_mode), &word(head_id)),
                    word(disk_mode) != "000000",
                ),
            };
            let change = files.entry(path.to_vec()).or_insert_with(|| Change::new(path, before));
            (change.code, change.after) = (code, is_on_disk.then_some(Version::Disk));
        }
        Ok(())
    }

    fn mark_filtered(&self, files: &mut ByPath) -> Result<()> {
        let filters = self.config.subsections("filter");
        let is_compared =
            |it: &Change| it.before.is_some() && matches!(it.after, Some(Version::Disk));
        let paths = files.iter().filter(|(_, change)| is_compared(change));
        let paths: Vec<u8> = paths.flat_map(|(path, _)| path.iter().copied().chain([0])).collect();
        if filters.is_empty() || paths.is_empty() {
            return Ok(());
        }
        let listing = self.run_with_input(&["check-attr", "-z", "--stdin", "filter"], paths)?;
        let listing: Vec<&[u8]> = listing.split(|byte| *byte == 0).collect();
        for [path, _, filter] in listing.as_chunks().0 {
            if let Some(change) = files.get_mut(*path) {
                let known = filters.iter().find(|known| known.as_bytes() == *filter);
                change.filter = known.map(|name| (*name).to_owned());
            }
        }
        Ok(())
    }

    fn version(&self, mode: &str, id: &str) -> Option<Version> {
        match mode {
            "000000" => None,
            SUBMODULE_MODE => Some(Version::Submodule(CommitId(id.to_owned()))),
            _ => Some(Version::Stored(Blob::new(&self.folder, mode, id))),
        }
    }
}

impl Change {
    fn new(path: &[u8], before: Option<Version>) -> Self {
        Self { path: path_from_bytes(path), code: String::new(), before, after: None, filter: None }
    }
}

/// The submodules in the output of `ls-files --stage`, and the commit that each should be at.
fn gitlinks(index: &[u8]) -> impl Iterator<Item = (Vec<u8>, CommitId)> {
    fields(index).filter_map(|entry| {
        let entry = entry.strip_prefix(SUBMODULE_MODE.as_bytes())?;
        let (facts, path) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
        let id = str::from_utf8(facts).ok()?.split_whitespace().next()?;
        Some((path[1..].to_vec(), CommitId(id.to_owned())))
    })
}
