//! Elixir's sigils and characters.

use crate::syntax::lexis::holes::HASH_BRACE;
use crate::syntax::lexis::{
    Close, Context, Hook, Lexis, Literal, Margin, Quote, Scanner, Words, first_word, last_word,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[
        Quote::new("\"\"\"").multiline().with_holes(HASH_BRACE),
        Quote::new("'''").multiline().with_holes(HASH_BRACE),
        Quote::new("\"").multiline().with_holes(HASH_BRACE),
        Quote::new("'").multiline().with_holes(HASH_BRACE),
    ],
    special: Some(Hook { starts: b"~?", scan }),
    has_docstrings: false,
    words: Words { endings: "?!", ..Words::PLAIN },
    keywords: "after and catch do else end false fn in nil not or rescue true when",
};

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'~', ..] => return sigil(scanner),
        _ if !last_word(scanner.code_before()).is_empty() => return false,
        [b'?', b'\\', ..] => scanner.take(3, Context::String),
        [b'?', ..] => scanner.take(2, Context::String),
        _ => return false,
    }
    true
}

/// Only a sigil in lower case holds code. Its brackets do not nest.
fn sigil(scanner: &mut Scanner) -> bool {
    let name = first_word(&scanner.rest()[1..]);
    let Some(first) = name.first() else { return false };
    let body = &scanner.rest()[1 + name.len()..];
    let (close, length) = match body {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            (Close::Line(&body[..3], Margin::IndentationAndCode), 3)
        }
        [open, ..] => match b"([{</|\"'".iter().position(|known| known == open) {
            Some(index) => (Close::Mark(&b")]}>/|\"'"[index..=index], 0), 1),
            None => return false,
        },
        [] => return false,
    };
    let literal =
        Literal::until(scanner.at(), close, first.is_ascii_lowercase().then_some(HASH_BRACE));
    let literal = Literal { escape: Some(b'\\'), has_flags: true, ..literal };
    scanner.open_literal(literal, 1 + name.len() + length);
    true
}
