//! The shell's quoting, expansions and heredocs.

use memchr::memmem;

use crate::syntax::lexis::holes::{heredoc_tag, starts_name};
use crate::syntax::lexis::{Close, Context, Hook, Lexis, Literal, Margin, Quote, Scanner, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[DOUBLE, SINGLE],
    special: Some(Hook { starts: b"#\\$<)", scan }),
    has_docstrings: false,
    words: Words { has_hyphens: true, ..Words::PLAIN },
    keywords: "case coproc do done elif else esac fi for function if in select then time until while",
};

const EXPANSIONS: Hook = Hook { starts: b"$`", scan: expansion };
const DOUBLE: Quote = Quote::new("\"").multiline().with_holes(EXPANSIONS);
const SINGLE: Quote = Quote::new("'").raw().multiline();
/// `$'\n'`, where a backslash escapes.
const ESCAPED: Quote = Quote::new("'").multiline();
/// `${name%pattern}`, which but for its names is text.
const PARAMETER: Quote =
    Quote::new("}").multiline().with_holes(Hook { starts: b"$`\"'", scan: in_parameter });

/// Bounds the searches for an open `case` and for open arithmetic.
const LOOK_BACK: usize = 1024;

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'#', ..] if !starts_word(scanner) => scanner.advance(1),
        [b'\\', b'\n' | b'\r', ..] => scanner.advance(1),
        [b'\\', ..] => scanner.take(2, Context::String),
        [b'$', b'\'', ..] => scanner.open_literal(Literal::new(scanner.at(), ESCAPED), 2),
        [b'$', b'{', ..] => return expansion(scanner),
        [b'$', b'$', ..] => scanner.advance(2),
        [b'<', b'<', b'<', ..] => scanner.advance(3),
        [b'<', b'<', ..] => return heredoc(scanner),
        [b')', ..] if ends_pattern_in_hole(scanner) => scanner.advance(1),
        _ => return false,
    }
    true
}

fn starts_word(scanner: &Scanner) -> bool {
    scanner.is_at_line_start() || matches!(scanner.code_before(), [.., b' ' | b'\t' | b';' | b'&'])
}

fn expansion(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'`', ..] => scanner.open_hole(1, b'`', None),
        [b'$', b'(', ..] => scanner.open_hole(2, b')', None),
        [b'$', b'$', ..] => scanner.advance(2),
        [b'$', b'{', after @ ..] => {
            scanner.open_literal(Literal::new(scanner.at(), PARAMETER), 2);
            scanner.take_name(usize::from(matches!(after, [b'#' | b'!', ..])));
        }
        [b'$', first, ..] if starts_name(*first) => scanner.take_name(1),
        _ => return false,
    }
    true
}

fn in_parameter(scanner: &mut Scanner) -> bool {
    let (quote, length) = match scanner.rest() {
        [b'"', ..] => (DOUBLE, 1),
        [b'\'', ..] => (SINGLE, 1),
        [b'$', b'\'', ..] => (ESCAPED, 2),
        _ => return expansion(scanner),
    };
    scanner.open_literal(Literal::new(scanner.at(), quote), length);
    true
}

fn heredoc(scanner: &mut Scanner) -> bool {
    let (rest, before) = (scanner.rest(), scanner.before());
    let near = &before[before.len().saturating_sub(LOOK_BACK)..];
    let line = &near[memchr::memrchr(b'\n', near).unwrap_or(0)..];
    let is_shift = memmem::rfind(line, b"((") > memmem::rfind(line, b"))");
    let (margin, dash) =
        if rest.get(2) == Some(&b'-') { (Margin::Indentation, 1) } else { (Margin::Nothing, 0) };
    let head = 2 + dash + rest[2 + dash..].iter().take_while(|it| b" \t".contains(it)).count();
    let (length, tag) = match &rest[head..] {
        _ if is_shift => return false,
        word @ [b'"' | b'\'', ..] => heredoc_tag(word).unwrap_or_default(),
        word => {
            let ends = |byte: &u8| byte.is_ascii_whitespace() || b";&|<>()".contains(byte);
            let word = &word[..word.iter().position(ends).unwrap_or(word.len())];
            (word.len(), word.strip_prefix(b"\\").unwrap_or(word))
        }
    };
    if length == 0 {
        return false;
    }
    let holes = (length == tag.len()).then_some(EXPANSIONS);
    let heredoc = Literal::until(scanner.at(), Close::Line(tag, margin), holes);
    scanner.announce_heredoc(heredoc, head + length);
    true
}

/// In `"$(case $a in b) c;; esac)"`, the first `)` does not end the hole.
fn ends_pattern_in_hole(scanner: &Scanner) -> bool {
    let Some(start) = scanner.hole_start() else { return false };
    let code = &scanner.before()[start.max(scanner.at().saturating_sub(LOOK_BACK))..];
    let Some(case) = memmem::rfind(code, b"case ") else { return false };
    let last = memmem::rfind(code, b";;").filter(|at| *at > case);
    let pattern = last.or(memmem::find(&code[case..], b" in").map(|at| case + at));
    pattern.is_some_and(|at| {
        !code[at..].iter().any(|byte| b"()".contains(byte))
            && memmem::find(&code[at..], b"esac").is_none()
    })
}
