//! From a project and some targets to the command that tests them.

mod cargo;
mod go;
mod javascript;
mod jvm;
pub mod python;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};

use super::framework::Ecosystem;
use super::invocation::{Invocation, Program};
use super::{Project, Target, Tree};
use crate::fs::relative_to;

/// One command to run, and where its results will be.
#[derive(Debug)]
pub struct Plan {
    pub project: Project,
    pub command: Invocation,
    /// Folders in which a build tool leaves its reports, when it cannot be told to use ours.
    pub(super) report_folders: Vec<PathBuf>,
    /// Folders that the paths in a stack may be relative to, besides the command's and those above it.
    pub(super) source_folders: Vec<PathBuf>,
    /// Where to look for a failed Rust test.
    pub(super) rust_files: Vec<String>,
    pub(super) selects_by_name: bool,
}

impl Plan {
    /// `args` go to the runner as they are. No target means all tests.
    pub fn new(tree: Tree, project: Project, targets: &[Target], args: &[String]) -> Result<Self> {
        let mut plan = Self {
            command: Invocation::new(&project.folder, Program::OnPath(project.framework.name())),
            selects_by_name: false,
            report_folders: Vec::new(),
            source_folders: Vec::new(),
            rust_files: Vec::new(),
            project,
        };
        // One target that is the whole project takes in all the others.
        let selections: Option<Vec<_>> = targets.iter().map(|t| plan.select(tree, t)).collect();
        let selections = selections.unwrap_or_default();
        let build = match plan.project.framework.ecosystem() {
            Ecosystem::Python => python::build,
            Ecosystem::Rust => cargo::build,
            Ecosystem::Go => go::build,
            Ecosystem::JavaScript => javascript::build,
            Ecosystem::Jvm => jvm::build,
        };
        build(&mut plan, tree, &selections, args)?;
        Ok(plan)
    }

    /// `None` for the whole project.
    fn select<'a>(&self, tree: Tree, target: &'a Target) -> Option<Selection<'a>> {
        let name = target.name.as_deref();
        let Some(full) = &target.path else {
            return name.map(Selection::Selector);
        };
        match (relative_to(full, &self.project.folder).unwrap_or_default(), name) {
            ("", None) => None,
            ("", Some(name)) => Some(Selection::Selector(name)),
            (path, name) => {
                let is_file = tree.path(full).is_file();
                Some(Selection::Path { path, is_file, name })
            }
        }
    }

    /// Adds a word made from `test_path`, which must not turn into an option on the way.
    fn add_selection(&mut self, word: &str) -> Result<()> {
        if word.starts_with(['-', '@']) {
            bail!("{word:?} would be read as an option. Pass its folder as test_path instead.");
        }
        self.command.add([word]);
        Ok(())
    }
}

/// A target as its project sees it.
#[derive(Clone, Copy)]
enum Selection<'a> {
    Path {
        /// Relative to the project, and never empty.
        path: &'a str,
        is_file: bool,
        name: Option<&'a str>,
    },
    Selector(&'a str),
}

/// Refuses a selector that was surely meant as a path, since a runner may just find no tests.
fn ensure_not_a_path(selector: &str) -> Result<()> {
    let place = selector.split("::").next().unwrap_or_default();
    if place.contains(['/', '\\']) || Ecosystem::of(place).is_some() {
        return Err(missing_path(place));
    }
    Ok(())
}

fn missing_path(path: &str) -> anyhow::Error {
    anyhow!(
        "test_path {path:?} does not exist. Paths start at the workspace's root; find_files can locate it."
    )
}
