use anyhow::Result;

use super::{Answer, Call, Content, Effect, FilePath, Tool, arguments, render};
use crate::text::{self, Encoding, LineEndings, Lines, count};
use crate::workspace::Before;

pub struct WriteFile;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// The whole text, written as given
        content: Content,
    }
}

impl Tool for WriteFile {
    const NAME: &str = "write_file";
    const DESCRIPTION: &str = "Create a file, with its folders, or overwrite one whole. To change part of a file use string_replace or edit_symbol.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let editor = call.workspace.editor(call.control)?;
        let change = editor.overwrite(&args.file_path, &args.content)?;
        editor.commit(std::slice::from_ref(&change))?;

        let (path, after, mut answer) = (&change.place.relative, &change.after, call.answer());
        let lines = count(Lines::new(after.text()).count() as usize, "line");
        let mut facts = format!("{lines}, {}", text::size(after.bytes().len() as u64));
        if after.encoding() != Encoding::UTF8 {
            facts += &format!(", still {}", after.encoding().name());
        }
        answer.push(match change.before {
            _ if change.is_empty() => format!("{path} already has this content ({facts})."),
            Before::Absent => format!("Created {path} ({facts})."),
            Before::Binary(_) => format!("Overwrote {path}, which was binary ({facts})."),
            Before::Text(_) => format!("Overwrote {path} ({facts})."),
        });
        match LineEndings::of(change.before.text()).zip(LineEndings::of(after.text())) {
            Some((old, new)) if old != new => {
                answer.push(format!(
                    "Its line endings changed from {} to {}.",
                    old.name(),
                    new.name()
                ));
                render::change(&mut answer, &change);
            }
            // A diff would only repeat what the caller has just sent.
            _ if change.before.text().is_empty() => {
                answer.extend(render::new_syntax_errors(&change));
            }
            _ => render::change(&mut answer, &change),
        }
        Ok(answer)
    }
}
