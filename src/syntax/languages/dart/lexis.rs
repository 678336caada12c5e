//! Dart's comments, strings and words.

use crate::syntax::lexis::holes::DOLLAR_BRACE_OR_NAME;
use crate::syntax::lexis::{BlockComment, Hook, Lexis, Literal, Quote, Scanner, Words, last_word};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::NESTED),
    quotes: &[],
    special: Some(Hook { starts: b"\"'", scan: string }),
    has_docstrings: false,
    // A name may hold `$`, but taking it as a letter would hide the name in `'$name'`.
    words: Words::PLAIN,
    keywords: "assert break case catch class const continue default do else enum extends false \
        final finally for if in is new null rethrow return super switch this throw true try var \
        void while with",
};

fn string(scanner: &mut Scanner) -> bool {
    let quote = match scanner.rest() {
        [b'"', b'"', b'"', ..] => Quote::new("\"\"\"").multiline(),
        [b'\'', b'\'', b'\'', ..] => Quote::new("'''").multiline(),
        [b'"', ..] => Quote::new("\""),
        [b'\'', ..] => Quote::new("'"),
        _ => return false,
    };
    let literal = match last_word(scanner.code_before()) {
        b"r" => Literal::new(scanner.at() - 1, quote.raw()),
        _ => Literal::new(scanner.at(), quote.with_holes(DOLLAR_BRACE_OR_NAME)),
    };
    scanner.open_literal(literal, quote.mark.len());
    true
}
