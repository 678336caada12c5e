//! PowerShell's here-strings and expansions, and its backtick.

use crate::syntax::lexis::holes::starts_name;
use crate::syntax::lexis::{
    BlockComment, Close, Context, Hook, Lexis, Literal, Margin, Quote, Scanner, Words, is_word_byte,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: Some(BlockComment { open: "<#", close: "#>", nests: false }),
    quotes: &[
        Quote { escape: Some(b'`'), ..Quote::new("\"").multiline().with_holes(EXPANSIONS) },
        Quote::new("'").raw().multiline(),
    ],
    special: Some(Hook { starts: b"@`#", scan }),
    has_docstrings: false,
    words: Words { has_hyphens: true, keywords_ignore_case: true, ..Words::PLAIN },
    keywords: "begin break catch class continue data do dynamicparam else elseif end enum exit \
        filter finally for foreach function if in param process return switch throw trap try \
        until using while",
};

const EXPANSIONS: Hook = Hook { starts: b"$", scan: expansion };

fn scan(scanner: &mut Scanner) -> bool {
    let (tag, holes) = match scanner.rest() {
        [b'@', b'"', ..] => (b"\"@", Some(EXPANSIONS)),
        [b'@', b'\'', ..] => (b"'@", None),
        [b'`', next, ..] if !next.is_ascii_whitespace() => {
            scanner.take(2, Context::String);
            return true;
        }
        // Inside a bare word, as in `C#`, it starts no comment.
        [b'#', next, ..] if is_in_bare_word(scanner, *next) => {
            scanner.advance(1);
            return true;
        }
        _ => return false,
    };
    let literal = Literal::until(scanner.at(), Close::Line(tag, Margin::IndentationAndCode), holes);
    scanner.open_literal(Literal { escape: holes.map(|_| b'`'), ..literal }, 2);
    true
}

fn is_in_bare_word(scanner: &Scanner, next: u8) -> bool {
    !scanner.is_at_line_start()
        && next != b' '
        && scanner.code_before().last().is_some_and(|last| is_word_byte(*last) || *last == b'/')
}

fn expansion(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'$', b'(', ..] => scanner.open_hole(2, b')', None),
        [b'$', b'{', ..] => scanner.take_name(2),
        [b'$', first, ..] if starts_name(*first) => {
            scanner.take_name(1);
            // `$script:name` has a scope before its name.
            if matches!(scanner.rest(), [b':', first, ..] if starts_name(*first)) {
                scanner.take_name(1);
            }
        }
        _ => return false,
    }
    true
}
