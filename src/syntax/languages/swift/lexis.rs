//! Swift's strings, whose `#` marks change their escapes, and its regular expressions.

use crate::syntax::lexis::holes::{leading, trailing};
use crate::syntax::lexis::{
    BlockComment, Close, Context, Hook, Lexis, Literal, Previous, Quote, Scanner, Words,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::NESTED),
    quotes: &[],
    special: Some(Hook { starts: b"\"/", scan }),
    has_docstrings: false,
    words: Words { quotes: "`", ..Words::PLAIN },
    keywords: "Any Self _ as associatedtype await break case catch class continue default defer \
        deinit do else enum extension fallthrough false fileprivate for func guard if import in \
        init inout internal is let nil operator precedencegroup private protocol public repeat \
        rethrows return self static struct subscript super switch throw throws true try typealias \
        var where while",
};

fn scan(scanner: &mut Scanner) -> bool {
    let level = trailing(scanner.code_before(), b'#');
    let start = scanner.at() - level;
    let quote = match scanner.rest() {
        // `#"""#` holds one quote.
        [b'"', b'"', b'"', next, ..] if *next != b'#' => Quote::new("\"\"\"").multiline(),
        [b'"', ..] => Quote::new("\""),
        [b'/', ..] if level > 0 => Quote::new("/").multiline(),
        [b'/', ..] => return bare_regex(scanner),
        _ => return false,
    };
    let close = Close::Mark(quote.mark.as_bytes(), level);
    let literal = Literal::new(start, quote.with_holes(Hook { starts: b"\\", scan: backslash }));
    scanner.open_literal(Literal { close, level, ..literal }, quote.mark.len());
    true
}

/// A backslash acts only if the string's own number of `#` follows it.
fn backslash(scanner: &mut Scanner) -> bool {
    let (level, after) = (scanner.level(), &scanner.rest()[1..]);
    match after.get(level).filter(|_| leading(after, b'#') >= level) {
        Some(b'(') => scanner.open_hole(level + 2, b')', None),
        Some(_) => scanner.advance(level + 2),
        None => scanner.advance(1),
    }
    true
}

/// `/a+/` where a value must come, but not the operator of `reduce(1, /)`.
fn bare_regex(scanner: &mut Scanner) -> bool {
    const LONGEST: usize = 512;
    let rest = scanner.rest();
    if matches!(rest, [_, b'/' | b'*' | b' ' | b')' | b',', ..])
        || !matches!(
            scanner.previous().0,
            Previous::Symbol(b'=' | b'(' | b'[' | b',' | b':') | Previous::Word(b"return" | b"try")
        )
    {
        return false;
    }
    let (mut length, mut depth) = (1, 0);
    while length < LONGEST && depth >= 0 {
        match rest.get(length) {
            Some(b'/') if depth == 0 && rest[length - 1] != b' ' => {
                scanner.take(length + 1, Context::String);
                return true;
            }
            None | Some(b'\n' | b'/') => break,
            Some(b'\\') => length += 1,
            Some(byte) => depth += i32::from(*byte == b'(') - i32::from(*byte == b')'),
        }
        length += 1;
    }
    false
}
