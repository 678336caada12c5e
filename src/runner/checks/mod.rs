//! Runs a project's compiler, type checker and linter. None is let fix or download anything.

mod checker;
mod command;
mod detect;
pub mod findings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use checker::Checker;
pub use detect::{CheckScope, Selection};
use findings::{Finding, Reading, Severity};

use super::locate::PathLocator;
use super::{Ending, Execution, Invocation, Supervisor};
use crate::fs::Root;

/// A checker, and where it is run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SetUp {
    pub folder: String,
    pub checker: Checker,
}

#[derive(Debug)]
pub struct Check {
    pub set_up: SetUp,
    pub command: Invocation,
    /// The folder that the checker's relative paths start from.
    base: PathBuf,
}

pub struct CheckOutcome {
    pub verdict: Verdict,
    pub execution: Execution,
    /// Paths are relative to the workspace, or absolute outside it.
    pub findings: Vec<Finding>,
    pub files_checked: Option<usize>,
    /// The workspace's files that were checked, where the checker tells.
    pub files: Option<BTreeSet<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It ran to its end, so its findings are all that it has.
    Completed,
    CheckedNothing,
    /// It crashed, or failed for a reason that is not among its findings.
    Failed,
    Stopped,
}

impl Check {
    /// An error if the checker is not installed.
    pub fn ensure_installed(&self) -> Result<()> {
        self.command
            .executable()
            .map(drop)
            .map_err(|_| anyhow::anyhow!("not installed in the project, nor on the server's PATH"))
    }

    pub fn run(
        &self,
        root: &Root,
        log_folder: &Path,
        supervisor: &Supervisor,
    ) -> Result<CheckOutcome> {
        self.ensure_installed()?;
        let checker = self.set_up.checker;
        let readable = |output: &[u8]| findings::readable(checker, output);
        let (execution, raw) = self.command.run(root, log_folder, supervisor, readable)?;
        let mut reading = findings::read(checker, &raw.log, &raw.report_file);
        if execution.succeeded() && !reading.dependency_files.is_empty() {
            let lists =
                reading.dependency_files.iter().map(|it| super::manifest::text(it.as_ref()));
            let lists: Vec<String> = lists.collect();
            // A list that cannot be read would make its files look unchecked.
            reading.files = lists
                .iter()
                .all(|list| !list.is_empty())
                .then(|| lists.iter().flat_map(|list| findings::prerequisites(list)).collect());
        }
        let mut locator = PathLocator::new(root, vec![self.base.clone()]);
        for finding in reading.findings.iter_mut().filter(|it| !it.path.is_empty()) {
            let outside = || self.base.join(&finding.path).display().to_string();
            finding.path = locator.find(&finding.path).unwrap_or_else(outside);
        }
        let files = reading.files.as_ref().map(|files| {
            files
                .iter()
                .filter(|file| checker.reads(file))
                .filter_map(|file| locator.find(file))
                .collect::<BTreeSet<_>>()
        });
        reading.files_checked = reading.files_checked.or(files.as_ref().map(BTreeSet::len));
        let verdict = verdict(checker, &execution, &reading);
        let Reading { findings, files_checked, .. } = reading;
        Ok(CheckOutcome { verdict, execution, findings, files_checked, files })
    }
}

impl CheckOutcome {
    /// Whether it failed because it was kept off the network.
    pub fn lacks_downloads(&self) -> bool {
        let sign = crate::text::pattern!(r"offline mode|--offline was specified|GOPROXY=off");
        !self.execution.succeeded() && sign.is_match(&self.execution.log)
    }
}

fn verdict(checker: Checker, execution: &Execution, reading: &Reading) -> Verdict {
    let Ending::Exited(status) = execution.ending else { return Verdict::Stopped };
    let is_orderly =
        status.code().is_some_and(|code| code == 0 || checker.codes_for_findings().contains(&code));
    // ty can be set to fail on a warning.
    let is_explained = reading.findings.iter().any(|it| {
        !it.path.is_empty() && (it.severity == Severity::Error || checker == Checker::Ty)
    });
    if !is_orderly || !reading.is_complete || execution.dropped > 0 {
        Verdict::Failed
    } else if reading.files_checked == Some(0) && !is_explained {
        Verdict::CheckedNothing
    } else if status.success() || is_explained {
        Verdict::Completed
    } else {
        Verdict::Failed
    }
}

impl fmt::Display for SetUp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.folder.as_str() {
            "" => write!(formatter, "{}", self.checker),
            folder => write!(formatter, "{} in {folder}/", self.checker),
        }
    }
}
