//! What an edit did: a short diff, and the syntax errors that it brought in.

use crate::syntax;
use crate::text::{count, diff};
use crate::tools::Answer;
use crate::workspace::Change;

const DIFF_LINES: usize = 40;
const ERRORS: usize = 3;

pub fn change(answer: &mut Answer, change: &Change) {
    answer.extend(new_syntax_errors(change));
    let lines = diff::lines(change.before.text(), change.after.text(), 1);
    let shown = answer.extend(lines.iter().take(DIFF_LINES));
    if shown < lines.len() {
        let rest = count(lines.len() - shown, "more line");
        answer
            .cut(format!("The edit is complete; its diff has {rest}. view_code shows the result."));
    }
}

/// One line for each of the first few errors that the file did not have before.
pub fn new_syntax_errors(change: &Change) -> Vec<String> {
    let path = &change.place.relative;
    syntax::new_errors(path, change.before.text(), change.after.text())
        .iter()
        .take(ERRORS)
        .map(|it| format!("{path}:{}: new syntax error: {}", it.line, it.message))
        .collect()
}
