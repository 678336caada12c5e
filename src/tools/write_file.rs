use anyhow::Result;

use super::{Answer, Call, Content, DryRun, Effect, FilePath, Tool, arguments};
use crate::refactor::{self, Planner, Verb};
use crate::text::{self, Encoding, LineEndings, Lines, Splice, count};

pub struct WriteFile;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// The text, written as given
        content: Content,
        /// Add to the file's end. Default false
        append: bool,
        dry_run: DryRun,
    }
}

impl Tool for WriteFile {
    const NAME: &str = "write_file";
    const DESCRIPTION: &str = "Create a file, with its folders, or overwrite one whole. To change part of a file use string_replace or edit_symbol.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        call.edit(args.dry_run, |planner| plan(planner, &args))
    }
}

fn plan(planner: &mut Planner, args: &Arguments) -> Result<()> {
    let (place, before) = planner.inspect(&args.file_path)?;
    let (verb, whom) = match before {
        refactor::Content::Absent => (Verb::Create, place.relative.clone()),
        _ if args.append => (Verb::Append, format!("to {}", place.relative)),
        refactor::Content::Binary(_) => {
            (Verb::Overwrite, format!("{}, which was binary", place.relative))
        }
        _ => (Verb::Overwrite, place.relative.clone()),
    };
    if verb == Verb::Append {
        append(planner, args)?;
    } else {
        planner.write(&args.file_path, &args.content)?;
    }

    let (_, after) = planner.inspect(&args.file_path)?;
    let lines = count(Lines::new(after.text()).count() as usize, "line");
    let mut facts = format!("{lines}, {}", text::size(after.bytes().len() as u64));
    if let refactor::Content::Text(document) = &after
        && document.encoding() != Encoding::UTF8
    {
        facts += &format!(", still {}", document.encoding().name());
    }
    let now = if verb == Verb::Append { "making " } else { "" };
    planner.describe(verb, format!("{whom} ({now}{facts})"));
    planner.explain_no_change(format!("{} already has this content ({facts}).", place.relative));
    if let Some((old, new)) = LineEndings::of(before.text()).zip(LineEndings::of(after.text()))
        && old != new
    {
        planner.report(format!("Its line endings changed from {} to {}.", old.name(), new.name()));
    }
    Ok(())
}

fn append(planner: &mut Planner, args: &Arguments) -> Result<()> {
    let file = planner.open(&args.file_path)?;
    let (old, new) = (file.document.text(), &*args.content);
    let is_line_open = !old.is_empty() && !old.ends_with(['\n', '\r']);
    if is_line_open && !new.is_empty() && !new.starts_with(['\n', '\r']) {
        planner.remark("The file had no final line break, so the text continues its last line.");
    }
    planner.splice(&file, &[Splice { range: old.len()..old.len(), text: new.into() }])
}
