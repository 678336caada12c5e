//! Kotlin's comments, strings and words.

use crate::syntax::lexis::holes::{DOLLAR_BRACE_OR_NAME, trailing};
use crate::syntax::lexis::{BlockComment, Hook, Lexis, Literal, Quote, Scanner, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::NESTED),
    quotes: &[Quote::new("'")],
    special: Some(Hook { starts: b"\"", scan: string }),
    has_docstrings: false,
    words: Words { quotes: "`", ..Words::PLAIN },
    keywords: "as break class continue do else false for fun if in interface is null object \
        package return super this throw true try typealias typeof val var when while",
};

/// Dollars before a string say how many open a hole in it.
fn string(scanner: &mut Scanner) -> bool {
    let quote = match scanner.rest() {
        [b'"', b'"', b'"', ..] => Quote::new("\"\"\"").raw().multiline(),
        [b'"', ..] => Quote::new("\""),
        _ => return false,
    };
    let level = trailing(scanner.code_before(), b'$');
    let literal = Literal::new(scanner.at() - level, quote.with_holes(DOLLAR_BRACE_OR_NAME));
    scanner.open_literal(Literal { level, ..literal }, quote.mark.len());
    true
}
