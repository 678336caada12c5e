//! The comment above a definition, which its span leaves out.

use super::numbered;
use crate::syntax::Definition;
use crate::text::Lines;
use crate::tools::Answer;

/// Of a longer comment only the start is shown.
const MOST_LINES: u32 = 20;
const SUMMARY_LINES: u32 = 6;

/// Goes between a definition's header and its numbered source.
pub fn comment_above(answer: &mut Answer, lines: &Lines, definition: &Definition) {
    let (first, end) = (definition.comment_line, definition.start_line);
    if first >= end {
        return;
    }
    let lengths = [end - first, SUMMARY_LINES];
    // The source matters more, so a comment takes at most a quarter of the room.
    let fits = |length: &u32| {
        *length <= MOST_LINES.min(end - first)
            && 4 * lines.range(first, first + length - 1).len() <= answer.room()
    };
    let next = first + lengths.into_iter().find(fits).unwrap_or(0);
    if next > first {
        numbered(answer, lines, first..=next - 1);
    }
    if next < end {
        answer
            .push(format!("[For its comment: view_code start_line={first} end_line={}]", end - 1));
    }
}
