//! Taking back finished edits.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Edit, Journal, Lock, WRITING, format};
use crate::text::count;
use crate::work::Control;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    ThisServer,
    AnyServer,
}

/// A finished edit, as the journal keeps it.
pub struct Record {
    id: String,
    bytes: Vec<u8>,
    is_stored: bool,
}

impl Record {
    /// The edit that takes the recorded one back.
    pub fn inverse(&self) -> Option<Edit<'_>> {
        format::parse(&self.bytes).map(|edit| edit.inverse())
    }
}

impl Journal {
    /// The last `steps` edits, newest first.
    pub fn last(&self, steps: usize, whose: Whose) -> Result<Vec<Record>> {
        let (stored, own) = (self.store.finished_ids(), self.own.lock());
        let kept: Vec<(&String, Option<&Vec<u8>>)> = match whose {
            Whose::AnyServer => stored.iter().map(|id| (id, None)).collect(),
            Whose::ThisServer => own
                .iter()
                .filter(|it| it.unstored.is_some() || stored.binary_search(&it.id).is_ok())
                .map(|it| (&it.id, it.unstored.as_ref()))
                .collect(),
        };
        if kept.is_empty() && !stored.is_empty() {
            bail!(
                "this server has no edit to undo. The user can undo those of earlier or other \
                 servers with `moatless-mcp call undo_edit`."
            );
        }
        ensure!(
            !kept.is_empty(),
            "there is no edit to undo. Change the file with an edit instead."
        );
        ensure!(
            steps <= kept.len(),
            "only {} can be undone. Nothing was changed. Give fewer steps.",
            count(kept.len(), "edit")
        );
        let record = |&(id, unstored): &(&String, Option<&Vec<u8>>)| {
            let bytes = unstored.cloned().map_or_else(|| self.store.read(id), Ok).context(
                "cannot read the record of an edit. Nothing was changed. Check the cache folder",
            )?;
            if !format::parse(&bytes).is_some_and(|edit| self.may_write(&edit)) {
                self.store.forget(id);
                bail!(
                    "the record of an edit is damaged, so that edit stays. Nothing was changed. \
                     Another undo_edit goes on with the edit before it."
                );
            }
            Ok(Record { id: id.clone(), bytes, is_stored: unstored.is_none() })
        };
        kept.iter().rev().take(steps).map(record).collect()
    }

    /// Takes back `records`, which come newest first, unless one of their files has changed since.
    pub fn undo(&self, records: &[Record], dry_run: bool, control: &Control) -> Result<()> {
        let edits: Vec<Edit> = records.iter().filter_map(Record::inverse).collect();
        let _lock = Lock::acquire(edits.iter().flat_map(Edit::paths), control)?;
        for (newer, edit) in edits.iter().enumerate() {
            if let Some(path) = edit.first_outdated(&edits[..newer], self.root.path()) {
                let advice = match newer {
                    0 => "Read it, and take the edit back with string_replace.".into(),
                    _ => format!("steps={newer} undoes the later edits."),
                };
                bail!(
                    "{} has changed since the edit, and an undo would lose that. Nothing was changed. {advice}",
                    self.name(path)
                );
            }
        }
        if dry_run {
            return Ok(());
        }
        let _writing = WRITING.lock();
        for (done, (record, edit)) in records.iter().zip(edits).enumerate() {
            self.undo_one(record, edit, control).map_err(|error| match done {
                0 => error,
                _ => anyhow!("undid the last {}, but not the next: {error}", count(done, "edit")),
            })?;
        }
        Ok(())
    }

    fn undo_one(&self, record: &Record, mut edit: Edit, control: &Control) -> Result<()> {
        edit.fit_folders();
        let pending = record.is_stored.then(|| self.store.reopen(&record.id)).transpose();
        let pending = pending.map_err(|error| {
            anyhow!("cannot take the edit's record ({error}). Nothing was changed. Try again.")
        })?;
        if let Err(stopped) = self.make(&edit, &record.id, true, control) {
            // A record left pending has its undo completed later.
            if let Some(pending) = pending.filter(|_| stopped.is_clean) {
                let _ = self.store.finish(&record.id, &pending);
            }
            return Err(stopped.error);
        }
        self.own.lock().retain(|own| own.id != record.id);
        let _ = pending.map(|pending| pending.discard());
        Ok(())
    }
}
