//! The forms that answers share.

mod change;
mod comment;
pub mod document;
pub mod notebook;
mod notes;
mod packages;

use std::ops::RangeInclusive;

pub use change::{diff, headline, outcome};
pub use comment::comment_above;
pub use notes::{
    note_code_passed_over, note_index, note_passed_over, note_target, note_timeout,
    note_unreadable, paths, searched,
};
pub use packages::note_package;

use super::Answer;
use crate::syntax::{Definition, Language};
use crate::text::{Lines, clip};

const SIGNATURE_BYTES: usize = 200;
const SIGNATURE_LINES: u32 = 12;
const NUMBERED_LINE_BYTES: usize = 1000;

/// `path:start-end kind Qualified.name`
pub fn located<T: AsRef<str>>(path: &str, definition: &Definition<T>) -> String {
    format!("{path}:{}-{} {}", definition.start_line, definition.end_line, title(definition))
}

/// `kind Qualified.name`
pub fn title<T: AsRef<str>>(definition: &Definition<T>) -> String {
    let remark = if definition.is_declaration { " (declaration)" } else { "" };
    format!("{} {}{remark}", definition.kind.name(), clip(&definition.qualified_name(), 200))
}

/// The head of a definition on one line, without decorators or body.
pub fn signature(lines: &Lines, definition: &Definition, language: Option<Language>) -> String {
    let above = lines.get(definition.name_line.saturating_sub(1).max(1)).trim_start();
    // The line above a class may be only the end of a long list of template parameters.
    let has_type_above = language.is_some_and(|it| it.conventions().has_type_above_name)
        && (!definition.kind.is_type() || above.starts_with("template") || !above.ends_with('>'));
    let first = (definition.name_line - u32::from(has_type_above)).max(definition.start_line);
    let (mut head, mut depth) = (String::new(), 0_i64);
    for number in (first..=definition.end_line).take(SIGNATURE_LINES as usize) {
        let span = lines.range(number, number);
        // In packed code, other definitions share the line.
        let skipped = definition.bytes.start.saturating_sub(span.start);
        let line = lines.get(number);
        let own_end = definition.bytes.end.saturating_sub(span.start).min(line.len());
        let is_shared = line.len() > SIGNATURE_BYTES
            || line.get(..skipped).is_some_and(|before| before.contains(['{', ';']));
        // The lines of a notebook's cells do not have the file's offsets.
        let is_shared =
            is_shared && definition.bytes.start < span.end && definition.bytes.end > span.start;
        let line = line.get(skipped..own_end).filter(|_| is_shared).unwrap_or(line);
        let line = clip(line.trim(), SIGNATURE_BYTES);
        if !(head.is_empty() || head.ends_with('(') || line.starts_with(')')) {
            head.push(' ');
        }
        head.push_str(&line);
        depth += line.matches('(').count() as i64 - line.matches(')').count() as i64;
        if number >= definition.name_line && (depth <= 0 || line.ends_with('{')) {
            break;
        }
    }
    clip(head.replace(",)", ")").trim_end_matches(['{', ' ']), SIGNATURE_BYTES).into_owned()
}

/// Adds lines with their numbers. If they do not all fit, says how to get the rest of the file.
/// Gives the number of the first line that it did not add.
pub fn numbered(answer: &mut Answer, lines: &Lines, range: RangeInclusive<u32>) -> u32 {
    let limit = NUMBERED_LINE_BYTES.min(answer.room() / 2);
    let was_full = answer.is_full();
    let shown = answer.extend(
        range.clone().map(|number| format!("{number}\t{}", clip(lines.get(number), limit))),
    );
    let next = range.start() + shown as u32;
    if let Some(long) = (*range.start()..next).find(|&number| lines.get(number).len() > limit) {
        answer.note(format!(
            "Long lines, such as line {long}, are clipped at …. read_file gives them whole."
        ));
    }
    if range.contains(&next) && !was_full {
        answer.cut(format!(
            "Cut at the size limit. For the rest: view_code start_line={next} end_line={}",
            range.end()
        ));
    }
    next
}
