//! Chooses the tests that a change can reach, by what imports and uses it.

mod cargo;
mod imports;
mod spread;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::Result;

use super::framework::Ecosystem;
use super::{Framework, Project, Target, Tree};
use crate::fs::file_name;
use crate::search::Scope;
use crate::search::changes::FileChange;
use crate::syntax::is_test_file;
use spread::Spread;

/// Longer lists of tests do not fit on Windows's command line, so the whole project runs.
const MOST_TARGET_BYTES: usize = if cfg!(windows) { 6000 } else { 60_000 };

#[derive(Debug, Default)]
pub struct Related<'a> {
    /// Test files, or Cargo packages, each with the first changed file that led to it.
    pub tests: BTreeMap<&'a str, &'a str>,
    /// Changed files that led to no test.
    pub untested: Vec<&'a str>,
}

/// The tests that one command runs.
pub struct Batch {
    pub project: Project,
    pub targets: Vec<Target>,
}

impl<'a> Tree<'a> {
    /// `scope` is that of this tree's files.
    pub fn related_tests(&self, scope: &Scope<'a>, changes: &'a [FileChange]) -> Related<'a> {
        let (mut spread, mut related) = (Spread::new(scope), Related::default());
        let mut packages = None;
        for change in changes {
            let path = change.path.as_str();
            let is_rust =
                Ecosystem::of(path) == Some(Ecosystem::Rust) || file_name(path) == "Cargo.toml";
            let tests = match is_rust {
                true => packages
                    .get_or_insert_with(|| cargo::Packages::read(*self))
                    .tests_of(*self, path),
                false => spread.tests_of(change),
            };
            if tests.is_empty() && !is_test_file(path) {
                related.untested.push(path);
            }
            for test in tests {
                let cause = related.tests.entry(test).or_insert(path);
                if test == path {
                    *cause = path;
                }
            }
        }
        related
    }

    /// Groups `tests` by project, and leaves out those that `wanted` could not run.
    pub fn batches(&self, tests: &[&str], wanted: Option<Framework>) -> Result<Vec<Batch>> {
        let mut batches: Vec<Batch> = Vec::new();
        // The files of one folder and language are in one project.
        let mut projects = BTreeMap::new();
        for test in tests {
            let is_package = self.path(test).is_dir();
            let ecosystem = if is_package { Some(Ecosystem::Rust) } else { Ecosystem::of(test) };
            if wanted.is_some_and(|wanted| Some(wanted.ecosystem()) != ecosystem) {
                continue;
            }
            let (target, place) = (
                Target::at(test),
                (if is_package { test } else { crate::fs::parent(test) }, ecosystem),
            );
            let project = match projects.entry(place) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(
                    self.project_for(&target, wanted.or(is_package.then_some(Framework::Cargo)))?,
                ),
            };
            match batches.iter_mut().find(|batch| batch.project == *project) {
                Some(batch) => batch.targets.push(target),
                None => batches.push(Batch { project: project.clone(), targets: vec![target] }),
            }
        }
        Ok(batches)
    }
}

impl Batch {
    /// The targets to pass on. None means the whole project.
    pub fn targets_that_fit(&self) -> &[Target] {
        let bytes: usize = self.targets.iter().flat_map(|it| &it.path).map(String::len).sum();
        if bytes > MOST_TARGET_BYTES { &[] } else { &self.targets }
    }
}
