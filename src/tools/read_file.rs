use anyhow::{Result, anyhow};

use super::{Answer, Call, Effect, FilePath, Tool, arguments, line_range};
use crate::text::{Document, Encoding, LineEndings, Lines, count};

pub struct ReadFile;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// From 1. Default the first
        start_line: Option<u32>,
        /// Inclusive. Default the last
        end_line: Option<i64> => least(-1),
        /// Where in start_line to begin, for a very long line. Default 1
        start_column: Option<usize>,
    }
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const DESCRIPTION: &str = "Read a text file, or some of its lines, exactly and without line numbers. For code, view_code is cheaper.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let file = call.workspace.read(&args.file_path)?;
        let (path, text, mut answer) = (&file.place.relative, file.document.text(), call.answer());
        let lines = Lines::new(text);
        let (first, last) = line_range(args.start_line, args.end_line, lines.count())?.into_inner();
        if text.is_empty() {
            answer.push(format!("{path} is empty (0 lines)."));
            return Ok(answer);
        }
        let column = args.start_column.unwrap_or(1).max(1);
        let skipped = lines.raw(first).char_indices().nth(column - 1).map(|(at, _)| at).ok_or_else(|| {
            let length = count(lines.get(first).chars().count(), "character");
            anyhow!("start_column {column} is past the end of line {first}, which has {length}. Give a lower one.")
        })?;
        let facts = facts(&file.document, &lines, column);
        let header = |last: u32| format!("{path}:{first}-{last} ({facts})");
        let span = lines.range(first, last);
        let (start, room) =
            (span.start + skipped, answer.room().saturating_sub(header(last).len() + 1).max(4));
        let mut end = span.end;
        if end - start > room {
            end = text.floor_char_boundary(start + room);
            let until =
                if last < lines.count() { format!(" end_line={last}") } else { String::new() };
            let next = match lines.number_at(end) {
                line if line == first => {
                    format!(
                        "start_line={line} start_column={}",
                        column + text[start..end].chars().count()
                    )
                }
                line => {
                    end = lines.range(line, line).start;
                    format!("start_line={line}")
                }
            };
            answer.cut(format!("Cut at the size limit. Go on with {next}{until}"));
        }
        answer.push(header(lines.number_at(end - 1)));
        answer.push_verbatim(&text[start..end]);
        Ok(answer)
    }
}

fn facts(document: &Document, lines: &Lines, column: usize) -> String {
    let mut facts = vec![format!("of {}", count(lines.count() as usize, "line"))];
    facts.extend((column > 1).then(|| format!("from column {column}")));
    facts.extend((document.encoding() != Encoding::UTF8).then(|| document.encoding().name()));
    let endings = LineEndings::of(document.text()).filter(|endings| *endings != LineEndings::Lf);
    facts.extend(endings.map(|endings| format!("{} line endings", endings.name())));
    facts.join(", ")
}
