//! A notebook's cells as numbered source.

use std::ops::RangeInclusive;

use crate::syntax::Notebook;
use crate::text::Lines;
use crate::tools::Answer;

/// Adds what the cells hold within `range`. `lines` are those of the notebook's readable text.
pub fn cells(answer: &mut Answer, notebook: &Notebook, lines: &Lines, range: RangeInclusive<u32>) {
    let mut is_empty = true;
    for (number, is_code, own) in notebook.cell_lines() {
        let shown = *own.start().max(range.start())..=*own.end().min(range.end());
        if shown.is_empty() {
            continue;
        }
        is_empty = false;
        if !answer.push(format!("cell {number} ({}):", if is_code { "code" } else { "text" })) {
            let (first, last) = (shown.start(), range.end());
            return answer.cut(format!(
                "Cut at the size limit. For the rest: view_code start_line={first} end_line={last}"
            ));
        }
        super::numbered(answer, lines, shown);
    }
    if is_empty {
        answer.note("No cell has text on these lines. read_file shows the JSON, with outputs.");
    }
}
