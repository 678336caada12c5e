//! Rust's raw strings, and its characters beside its lifetimes.

use crate::syntax::lexis::holes::{character, trailing};
use crate::syntax::lexis::{
    BlockComment, Close, Hook, Lexis, Literal, Quote, Scanner, Words, last_word,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::NESTED),
    quotes: &[STRING],
    special: Some(Hook { starts: b"\"'", scan: literal }),
    has_docstrings: false,
    words: Words::PLAIN,
    keywords: "Self _ abstract as async await become box break const continue crate do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return self static struct super trait true try type typeof unsafe unsized \
        use virtual where while yield",
};

const STRING: Quote = Quote::new("\"").multiline();

fn literal(scanner: &mut Scanner) -> bool {
    let before = scanner.code_before();
    let hashes = trailing(before, b'#');
    let prefix = last_word(&before[..before.len() - hashes]);
    let start = scanner.at() - hashes - prefix.len();
    let string = match (prefix, hashes, scanner.rest()) {
        (b"r" | b"br" | b"cr", _, [b'"', ..]) => {
            Literal::until(start, Close::Mark(b"\"", hashes), None)
        }
        (b"b" | b"c", 0, [b'"', ..]) => Literal::new(start, STRING),
        (b"b", 0, _) => return character(scanner, start),
        _ => return character(scanner, scanner.at()),
    };
    scanner.open_literal(string, 1);
    true
}
