use anyhow::Result;

use super::{Answer, Call, DryRun, Effect, FilePath, Tool, arguments};
use crate::refactor::{Verb, mend_imports};

pub struct MoveFile;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// Its whole new path, or a folder ending in /
        new_path: String,
        dry_run: DryRun,
    }
}

impl Tool for MoveFile {
    const NAME: &str = "move_file";
    const DESCRIPTION: &str =
        "Move or rename a file or folder, never onto another. Mends the imports of it and in it.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        call.edit_with_importers(args.dry_run, |planner| {
            let (from, to) = planner.move_entry(&args.file_path, &args.new_path)?;
            planner.describe(Verb::Move, format!("{} to {}", from.relative, to.relative));
            mend_imports(planner, &call.workspace.snapshot(), &from.relative, &to.relative)
        })
    }
}
