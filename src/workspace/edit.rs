//! Edits: each is planned from the disk, and made whole or not at all under a lock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::WorkspaceAdapter;
use crate::fs::journal::Whose;
use crate::fs::{Resolved, Root};
use crate::refactor::{Breakage, Fallout, Files, Plan, Planner};
use crate::search::Scope;
use crate::work::Control;

/// The second attempt holds the lock, so a third is needed only if a program writes without it.
const ATTEMPTS: usize = 4;
/// For reading what an edit takes away, and again for finding its uses.
const BREAKAGE_TIME: Duration = Duration::from_secs(2);
const MOST_EDIT_TIMES: usize = 1000;

impl WorkspaceAdapter {
    /// Makes the edit that `build` plans. It plans again if a file changes in between.
    pub fn edit(
        &self,
        dry_run: bool,
        control: &Control,
        build: impl Fn(&mut Planner) -> Result<()>,
    ) -> Result<Plan> {
        let (mut held, mut outdated) = (None, None);
        for _ in 0..ATTEMPTS {
            if held.is_none() {
                self.settle(control)?;
            }
            let mut planner = Planner::new(self);
            build(&mut planner)?;
            let mut plan = planner.finish();
            self.report_breakage(&mut plan, control);
            let edit = plan.to_edit();
            self.journal.check_writable(&edit)?;
            if !dry_run && !edit.is_empty() {
                let lock = self.journal.lock_for(&edit, held.take(), control)?;
                if self.journal.is_unsettled() {
                    continue;
                }
                outdated = self.journal.first_outdated(&edit);
                if outdated.is_some() {
                    held = Some(lock);
                    self.invalidate(&plan);
                    continue;
                }
                let outcome = self.journal.commit(edit, &lock, control);
                self.invalidate(&plan);
                outcome?;
                let mut times = self.edit_times.lock();
                times.push_back(Instant::now());
                if times.len() > MOST_EDIT_TIMES {
                    times.pop_front();
                }
            }
            plan.remarks.extend(self.journal.take_notices());
            return Ok(plan);
        }
        let path = outdated.unwrap_or_else(|| "the files".into());
        bail!("another program keeps changing {path}. Nothing was changed. Try again.")
    }

    /// Takes back the last `steps` edits. Gives the plan that undoes each, newest first.
    /// Only a lone plan has its files' contents, since those of many could fill the memory.
    pub fn undo(
        &self,
        steps: usize,
        whose: Whose,
        dry_run: bool,
        control: &Control,
    ) -> Result<Vec<Plan>> {
        self.settle(control)?;
        let records = self.journal.last(steps, whose)?;
        let inverses = records.iter().filter_map(|record| record.inverse());
        let mut plans: Vec<Plan> =
            inverses.map(|edit| Plan::of_edit(&edit, &self.root, steps == 1)).collect();
        let outcome = self.journal.undo(&records, dry_run, control);
        plans.iter().for_each(|plan| self.invalidate(plan));
        outcome?;
        if !dry_run {
            let mut times = self.edit_times.lock();
            let left = times.len().saturating_sub(steps);
            times.truncate(left);
        }
        if let Some(first) = plans.first_mut() {
            first.remarks = self.journal.take_notices();
        }
        Ok(plans)
    }

    /// Takes back any edit that a killed server left unfinished, before anything reads its files.
    pub fn recover(&self) {
        if let Err(error) = self.settle(&Control::default()) {
            tracing::warn!("an interrupted edit waits for the next one: {error}");
        }
        self.journal.prune();
    }

    fn settle(&self, control: &Control) -> Result<()> {
        if !self.is_read_only() && self.journal.settle(control)? {
            self.index.invalidate("");
        }
        Ok(())
    }

    /// Adds the code that the plan leaves broken to its findings.
    fn report_breakage(&self, plan: &mut Plan, control: &Control) {
        let find = || {
            let deadline = Instant::now() + BREAKAGE_TIME;
            let fallout =
                Fallout::of(plan, || control.is_cancelled() || Instant::now() >= deadline)?;
            // The first snapshot walks the tree, which is no part of the search's time.
            let snapshot = self.index.snapshot();
            let deadline = Instant::now() + BREAKAGE_TIME;
            Some(fallout.find(&Scope { snapshot: &snapshot, glob: None, control, deadline }))
        };
        // The edit does not depend on this advice, so a fault in it must not stop the edit.
        let found = catch_unwind(AssertUnwindSafe(find)).unwrap_or(Some(Breakage::default()));
        if let Some(Breakage { lines, is_whole }) = found {
            plan.findings.extend(lines);
            let advice =
                "Not all code that this edit may break was checked. run_checks finds the rest.";
            plan.remarks.extend((!is_whole).then(|| advice.into()));
        }
    }

    fn invalidate(&self, plan: &Plan) {
        plan.paths().for_each(|path| self.index.invalidate(path));
    }
}

impl Files for WorkspaceAdapter {
    fn root(&self) -> &Root {
        &self.root
    }

    fn read_bytes(&self, place: &Resolved) -> Result<Option<Vec<u8>>> {
        Self::read_bytes(self, place)
    }

    fn not_found(&self, path: &str) -> anyhow::Error {
        Self::not_found(self, path)
    }
}
