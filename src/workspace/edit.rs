//! Edits: each is planned from the disk, and made whole or not at all under a lock.

use anyhow::{Result, bail};

use super::WorkspaceAdapter;
use crate::fs::journal::Whose;
use crate::fs::{Resolved, Root};
use crate::refactor::{Files, Plan, Planner};
use crate::work::Control;

/// From the second attempt on the files stay locked, so only a program that takes no lock needs more.
const ATTEMPTS: usize = 4;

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
            }
            plan.remarks.extend(self.journal.take_notices());
            return Ok(plan);
        }
        let path = outdated.unwrap_or_else(|| "the files".into());
        bail!("another program keeps changing {path}. Nothing was changed. Try again.")
    }

    /// Takes back the last `steps` edits. Gives the plan that undoes each, newest first.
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
        let mut plans: Vec<Plan> = inverses.map(|edit| Plan::of_edit(&edit, &self.root)).collect();
        let outcome = self.journal.undo(&records, dry_run, control);
        plans.iter().for_each(|plan| self.invalidate(plan));
        outcome?;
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
