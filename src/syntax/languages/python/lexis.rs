//! Python's strings, whose prefix decides whether they hold code.

use crate::syntax::lexis::{Hook, Lexis, Literal, Quote, Scanner, Words, is_listed, last_word};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[],
    special: Some(Hook { starts: b"\"'", scan: string }),
    has_docstrings: true,
    words: Words::PLAIN,
    keywords: "False None True and as assert async await break class continue def del elif else \
        except finally for from global if import in is lambda nonlocal not or pass raise return \
        try while with yield",
};

/// What follows the `:` of `{value:>{width}}`.
const FORMAT: Quote =
    Quote::new("}").raw().multiline().with_holes(Hook { starts: b"{", scan: open_field });

fn string(scanner: &mut Scanner) -> bool {
    let mut quote = match scanner.rest() {
        [b'"', b'"', b'"', ..] => Quote::new("\"\"\"").multiline(),
        [b'\'', b'\'', b'\'', ..] => Quote::new("'''").multiline(),
        [b'"', ..] => Quote::new("\""),
        [b'\'', ..] => Quote::new("'"),
        _ => return false,
    };
    let prefix = Some(last_word(scanner.code_before()))
        .filter(|word| matches!(word.len(), 1 | 2))
        .map(<[u8]>::to_ascii_lowercase)
        .filter(|word| is_listed(word, "f r b u t rb br fr rf tr rt ur"))
        .unwrap_or_default();
    if prefix.contains(&b'f') || prefix.contains(&b't') {
        quote = quote.with_holes(Hook { starts: b"{\\", scan: field });
    }
    scanner.open_literal(Literal::new(scanner.at() - prefix.len(), quote), quote.mark.len());
    true
}

fn field(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'{', b'{', ..] => scanner.advance(2),
        [b'{', ..] => return open_field(scanner),
        // A backslash does not escape a brace, but `\N{DASH}` names a character.
        [b'\\', b'{', ..] => scanner.advance(1),
        [b'\\', b'N', b'{', ..] => scanner.advance(3),
        _ => return false,
    }
    true
}

fn open_field(scanner: &mut Scanner) -> bool {
    scanner.open_hole(1, b'}', Some(FORMAT));
    true
}
