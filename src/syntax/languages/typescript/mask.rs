//! TypeScript's grammar needs a `;` before a call signature that starts with `<`, and lacks
//! `export type *`. A file with errors is parsed once more with those mended.

use super::ecmascript::without_statements;
use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, recover};
use crate::syntax::names::is_word;

pub fn find(code: &Code, budget: &Budget) -> Extracted {
    let first = recover::find(code, budget);
    let masked = first.broken_tree.as_ref().map(|_| masked(code.text()));
    without_statements(match masked.filter(|masked| masked != code.text()) {
        Some(masked) => recover::find_masked(code, &masked, budget).superseding(first.found),
        None => first,
    })
}

/// A text with the same offsets and meaning.
pub fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    // The indentation of the last line of code, if a member of an interface may end there.
    let mut ended = None;
    for line in text.split_inclusive('\n') {
        let code = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        if code.starts_with('<') && !code.starts_with("</") && indent > 0 && ended == Some(indent) {
            masked.extend([&line[..indent - 1], ";", &line[indent..]]);
        } else if code.starts_with("export type *") {
            masked.push_str(&line.replacen("type", "    ", 1));
        } else {
            masked.push_str(line);
        }
        if !(code.is_empty() || ["//", "/*", "*"].iter().any(|mark| code.starts_with(mark))) {
            let may_end =
                code.ends_with(|c| is_word(c) || matches!(c, ']' | '>' | '}' | ')' | '\'' | '"'));
            ended = (may_end && !code.ends_with("=>")).then_some(indent);
        }
    }
    masked
}
