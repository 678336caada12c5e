//! R's raw strings, and its names with dots.

use crate::syntax::lexis::holes::leading;
use crate::syntax::lexis::{Context, Hook, Lexis, Quote, Scanner, Words, last_word};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[Quote::new("\"").multiline(), Quote::new("'").multiline()],
    special: Some(Hook { starts: b"\"'", scan: raw_string }),
    has_docstrings: false,
    words: Words { letters: ".", quotes: "`", ..Words::PLAIN },
    keywords: "FALSE Inf NA NA_character_ NA_complex_ NA_integer_ NA_real_ NULL NaN TRUE break \
        else for function if in next repeat while",
};

/// `r"--(text)--"`, with any kind of bracket and any number of dashes.
fn raw_string(scanner: &mut Scanner) -> bool {
    let (b"r" | b"R", [quote, after @ ..]) = (last_word(scanner.code_before()), scanner.rest())
    else {
        return false;
    };
    let dashes = leading(after, b'-');
    let Some(index) = b"([{".iter().position(|open| after.get(dashes) == Some(open)) else {
        return false;
    };
    let close = [&b")]}"[index..=index], &after[..dashes], &[*quote]].concat();
    scanner.take_until(scanner.at() - 1, dashes + 2, &close, Context::String);
    true
}
