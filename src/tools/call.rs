//! One call of a tool, and the steps that several tools share.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Answer, DryRun, FilePattern, Limits, MaxResults, render};
use crate::refactor::{Plan, Planner};
use crate::search::Scope;
use crate::text::count;
use crate::work::Control;
use crate::workspace::{WorkspaceAdapter, Workspaces};

/// How long a client waits for the index before it is answered from what there is.
const INDEX_PATIENCE: Duration = Duration::from_secs(6);

pub struct Call<'a> {
    pub workspace: &'a WorkspaceAdapter,
    pub(super) workspaces: &'a Workspaces,
    pub control: &'a Control,
    pub caller: Caller,
    pub(super) limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// An MCP client, which has time-outs and can ask again.
    Client,
    /// A subcommand, which gets one answer and waits for any index or build that it needs.
    Terminal,
}

impl Call<'_> {
    pub fn answer(&self) -> Answer {
        Answer::new(self.max_output())
    }

    /// Bytes in one answer.
    pub fn max_output(&self) -> usize {
        self.limits.max_output
    }

    /// How soon the call must answer, if the client would cancel a long one.
    pub fn patience(&self) -> Option<Duration> {
        self.limits.patience.filter(|_| self.caller == Caller::Client)
    }

    pub fn max_results(&self, given: Option<MaxResults>) -> usize {
        given.map_or(self.workspace.settings().max_results, |given| given.0)
    }

    pub fn search<T>(
        &self,
        files: &FilePattern,
        search: impl Fn(&Scope) -> Result<T>,
    ) -> Result<T> {
        self.workspace.search(files.get(), self.control, search)
    }

    /// Makes the edit that `build` plans, and answers for it. `build` runs again if a file changes
    /// before the edit is made.
    pub fn edit(
        &self,
        dry_run: DryRun,
        build: impl Fn(&mut Planner) -> Result<()>,
    ) -> Result<Answer> {
        let (plan, mut answer) = (self.make_edit(dry_run, build)?, self.answer());
        render::outcome(&mut answer, &plan, dry_run);
        render::diff(&mut answer, &plan, dry_run);
        Ok(answer)
    }

    /// Like [`Self::edit`], for an edit that looks for a file's importers in all the code.
    pub fn edit_with_importers(
        &self,
        dry_run: DryRun,
        build: impl Fn(&mut Planner) -> Result<()>,
    ) -> Result<Answer> {
        self.wait_for_index();
        let mut answer = self.edit(dry_run, build)?;
        let snapshot = self.workspace.snapshot();
        let scope = Scope {
            snapshot: &snapshot,
            glob: None,
            control: self.control,
            deadline: Instant::now(),
        };
        render::note_code_passed_over(&mut answer, self, &scope);
        Ok(answer)
    }

    /// Like [`Self::edit`], for a tool that shows the result in its own way.
    pub fn make_edit(
        &self,
        dry_run: DryRun,
        build: impl Fn(&mut Planner) -> Result<()>,
    ) -> Result<Plan> {
        self.workspace.edit(dry_run.0, self.control, build)
    }

    /// For answers that are better with the whole index.
    pub fn wait_for_index(&self) {
        let patience = (self.caller == Caller::Client).then_some(INDEX_PATIENCE);
        self.workspace.wait_for_index(patience, self.control);
    }
}

/// `start_line` and `end_line` in a file of `total` lines. An `end_line` of -1 is the last line.
pub fn line_range(start: Option<u32>, end: Option<i64>, total: u32) -> Result<RangeInclusive<u32>> {
    let first = start.unwrap_or(1).max(1);
    let last = end.and_then(|end| u32::try_from(end).ok()).unwrap_or(u32::MAX);
    ensure!(
        first <= last,
        "start_line {first} is after end_line {last}. Lines count from 1; give the lower first."
    );
    ensure!(
        first <= total.max(1),
        "start_line {first} is past the end: the file has {}. Give a lower one.",
        count(total as usize, "line")
    );
    Ok(first..=last.min(total))
}
