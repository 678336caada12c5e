//! C#'s verbatim, raw and interpolated strings, and the directives that hold no code.

use crate::syntax::lexis::holes::leading;
use crate::syntax::lexis::{
    BlockComment, Close, Context, Hook, Lexis, Literal, Quote, Scanner, Words, first_word,
    is_listed,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("'")],
    special: Some(Hook { starts: b"\"#", scan }),
    has_docstrings: false,
    words: Words::PLAIN,
    keywords: "abstract as base bool break byte case catch char checked class const continue \
        decimal default delegate do double else enum event explicit extern false finally fixed \
        float for foreach goto if implicit in int interface internal is lock long namespace new \
        null object operator out override params private protected public readonly ref return \
        sbyte sealed short sizeof stackalloc static string struct switch this throw true try \
        typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
};

/// What follows the `:` of `{price:#,##0}`.
const FORMAT: Quote = Quote::new("}").raw();

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'"', ..] => string(scanner),
        [b'#', ..] => return directive(scanner),
        _ => return false,
    }
    true
}

fn string(scanner: &mut Scanner) {
    let (before, rest) = (scanner.code_before(), scanner.rest());
    let length = before.iter().rev().take_while(|byte| b"$@".contains(byte)).count();
    let (prefix, start) = (&before[before.len() - length..], scanner.at() - length);
    let level = prefix.iter().filter(|byte| **byte == b'$').count();
    let (literal, opening) = if prefix.contains(&b'@') {
        let holes = Hook { starts: if level > 0 { b"\"{" } else { b"\"" }, scan: doubled_or_hole };
        (Literal::new(start, Quote::new("\"").raw().multiline().with_holes(holes)), 1)
    } else if let quotes @ 3.. = leading(rest, b'"') {
        let holes = (level > 0).then_some(Hook { starts: b"{", scan: raw_hole });
        let raw = Literal::until(start, Close::Mark(&rest[..quotes], 0), None);
        (Literal { holes, level, ..raw }, quotes)
    } else {
        let holes = (level > 0).then_some(Hook { starts: b"{", scan: doubled_or_hole });
        (Literal { holes, ..Literal::new(start, Quote::new("\"")) }, 1)
    };
    scanner.open_literal(literal, opening);
}

fn doubled_or_hole(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [first, second, ..] if first == second => scanner.advance(2),
        [b'{', ..] => scanner.open_hole(1, b'}', Some(FORMAT)),
        _ => return false,
    }
    true
}

/// A raw string's hole takes as many braces as the string has dollars.
fn raw_hole(scanner: &mut Scanner) -> bool {
    match leading(scanner.rest(), b'{') {
        braces if braces >= scanner.level() => scanner.open_hole(braces, b'}', Some(FORMAT)),
        braces => scanner.advance(braces),
    }
    true
}

fn directive(scanner: &mut Scanner) -> bool {
    let rest = &scanner.rest()[1..];
    let blanks = leading(rest, b' ');
    let name = first_word(&rest[blanks..]);
    let holds_text = is_listed(name, "region endregion error warning");
    if holds_text {
        scanner.advance(1 + blanks + name.len());
        scanner.take_line(Context::Text);
    }
    holds_text
}
