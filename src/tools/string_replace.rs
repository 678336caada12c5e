//! `string_replace`, and `edit_files`, which is a list of them.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, ensure};

use super::{Answer, Call, Content, DryRun, Effect, FilePath, Text, Tool, arguments};
use crate::refactor::{Replacement, Verb};
use crate::text::{count, first_few};

pub struct StringReplace;
pub struct EditFiles;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// Exact text to replace, unique in the file unless occurrence is given
        old_str: Text,
        /// Its replacement; empty deletes it
        new_str: Content,
        /// N replaces the Nth match, 0 all. Default: the only match
        occurrence: Option<usize>,
        dry_run: DryRun,
    }
}

arguments! {
    pub struct Batch {
        /// Each as for string_replace
        edits: Vec<Item>,
        dry_run: DryRun,
    }
}

arguments! {
    pub struct Item {
        file_path: FilePath,
        /// Exact text
        old_str: Text,
        /// Its replacement
        new_str: Content,
        /// Nth match, 0 all. Default: the only one
        occurrence: Option<usize>,
    }
}

impl Tool for StringReplace {
    const NAME: &str = "string_replace";
    const DESCRIPTION: &str = "Replace literal text in one file. Changes no other byte; answers with a diff and any new syntax error.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let Arguments { file_path, old_str, new_str, occurrence, dry_run } = &args;
        call.edit(*dry_run, |planner| {
            let file = planner.open(file_path)?;
            let replacement = Replacement { old: old_str, new: new_str, occurrence: *occurrence };
            let (matches, path) = (replacement.plan(planner, &file)?, &file.place.relative);
            planner.describe(Verb::Replace, format!("{} in {path}", count(matches, "match")));
            planner.explain_no_change(format!(
                "{path} is unchanged: new_str is the same as the text that it replaces."
            ));
            Ok(())
        })
    }
}

impl Tool for EditFiles {
    const NAME: &str = "edit_files";
    const DESCRIPTION: &str =
        "Several string_replace edits, in one file or many, applied in order: all or none.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Batch;

    fn call(call: &Call, Batch { edits, dry_run }: Batch) -> Result<Answer> {
        ensure!(!edits.is_empty(), "edits is empty. Give at least one.");
        call.edit(dry_run, |planner| {
            let (mut matches, mut paths) = (0, BTreeSet::new());
            for (at, Item { file_path, old_str, new_str, occurrence }) in edits.iter().enumerate() {
                ensure!(
                    !call.control.is_cancelled(),
                    "the call was cancelled. Nothing was changed."
                );
                let failed = |error| anyhow!("in edit {} of {}, {error:#}", at + 1, edits.len());
                let file = planner.open(file_path).map_err(failed)?;
                let replacement =
                    Replacement { old: old_str, new: new_str, occurrence: *occurrence };
                matches += replacement.plan(planner, &file).map_err(failed)?;
                paths.insert(file.place.relative);
            }
            let paths = first_few(paths.iter(), 3);
            planner.describe(Verb::Replace, format!("{} in {paths}", count(matches, "match")));
            planner.explain_no_change("Nothing was changed: the edits leave each file as it is.");
            Ok(())
        })
    }
}
