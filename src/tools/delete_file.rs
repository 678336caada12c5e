use anyhow::Result;

use super::{Answer, Call, DryRun, Effect, FilePath, Tool, arguments};
use crate::refactor::Verb;
use crate::text::{count, first_few};

pub struct DeleteFile;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        dry_run: DryRun,
    }
}

impl Tool for DeleteFile {
    const NAME: &str = "delete_file";
    const DESCRIPTION: &str =
        "Delete a file, link or folder, and list what still imports it. undo_edit brings it back.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        call.edit_with_importers(args.dry_run, |planner| {
            let (place, files) = planner.delete(&args.file_path)?;
            let path = &place.relative;
            let object = match &files[..] {
                [only] if only == path && place.absolute.is_symlink() => {
                    format!("the link {path}, and not what it leads to")
                }
                [only] if only == path => path.clone(),
                [] => format!("{path}/, which held no file"),
                _ => {
                    let names = first_few(files.iter().map(|file| &file[path.len() + 1..]), 8);
                    format!("{path}/ with {}: {names}", count(files.len(), "file"))
                }
            };
            planner.describe(Verb::Delete, object);
            Ok(())
        })
    }
}
