//! Carries out a plan of tests and turns what it leaves behind into results.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::invocation::{Execution, MOST_REPORT_BYTES};
use super::locate::FailureLocator;
use super::report::{self, Report};
use super::{Plan, Supervisor};
use crate::fs::{self, Root};

pub struct Outcome {
    pub execution: Execution,
    /// Its paths are relative to the workspace, and frames outside the workspace are gone.
    pub report: Report,
}

impl Plan {
    /// Reports and the log go to `log_folder`.
    pub fn run(&self, root: &Root, log_folder: &Path, supervisor: &Supervisor) -> Result<Outcome> {
        let (framework, earlier_reports) = (self.project.framework, self.build_reports());
        let readable = |output: &[u8]| report::readable(framework, output);
        let (execution, raw) = self.command.run(root, log_folder, supervisor, readable)?;

        let build_reports = self.build_reports();
        let files = build_reports.difference(&earlier_reports);
        let files = files.filter_map(|(path, _)| fs::read(path, MOST_REPORT_BYTES).ok());
        let mut report =
            report::parse(framework, &raw.log, &files.chain([raw.report_file]).collect::<Vec<_>>());
        if let Some(counts) = report.counts.as_mut().filter(|_| self.selects_by_name) {
            counts.passed = counts.passed.saturating_sub(report.files_counted_as_passed);
        }
        FailureLocator::new(self, root).relocate(&mut report);
        Ok(Outcome { execution, report })
    }

    /// The XML reports in the build tool's own folders, and when each was written.
    fn build_reports(&self) -> BTreeSet<(PathBuf, SystemTime)> {
        let list =
            |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|e| e.path());
        let entries = self.report_folders.iter().flat_map(|folder| list(folder));
        // Gradle has a folder for each task.
        let entries = entries.flat_map(|path| list(&path).chain([path]).collect::<Vec<_>>());
        entries
            .filter(|path| {
                path.file_name()
                    .and_then(|n| n.to_str())
                    .is_some_and(|n| n.starts_with("TEST-") && n.ends_with(".xml"))
            })
            .filter_map(|path| {
                path.metadata().and_then(|m| m.modified()).ok().map(|time| (path, time))
            })
            .collect()
    }
}
