//! SQL's strings, as far as its dialects can be told apart by looking.

use memchr::memmem;

use crate::syntax::lexis::holes::leading;
use crate::syntax::lexis::{
    BlockComment, Context, Hook, Lexis, Literal, Previous, Quote, Scanner, Words, first_word,
    is_listed, last_word,
};
use crate::text::pattern;

pub static LEXIS: Lexis = Lexis {
    line_comments: &["--"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("'").raw().multiline().with_holes(Hook { starts: b"\\'", scan: escape })],
    special: Some(Hook { starts: b"'$#;\\", scan }),
    has_docstrings: false,
    words: Words { quotes: "\"`", keywords_ignore_case: true, ..Words::PLAIN },
    keywords: "all alter and as asc between by case check column constraint create cross default \
        delete desc distinct drop else end exists false foreign from group having in inner insert \
        into is join left like limit not null on or order outer primary references right select \
        set table then true union unique update using values when where with",
};

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'\'', ..] if matches!(last_word(scanner.code_before()), b"E" | b"e") => {
            scanner.open_literal(Literal::new(scanner.at() - 1, Quote::new("'").multiline()), 1)
        }
        // Oracle's `q'[it's]'`.
        [b'\'', open, ..] if open.is_ascii_punctuation() && is_after_q(scanner) => {
            let close = b"([{<".iter().position(|it| it == open).map_or(*open, |at| b")]}>"[at]);
            scanner.take_until(scanner.at() - 1, 2, &[close, b'\''], Context::String)
        }
        // A command for psql, whose arguments are not SQL.
        [b'\\', ..] if scanner.is_at_line_start() => scanner.take_line(Context::Text),
        [b';', ..] if ends_copy_from_input(scanner.code_before()) => {
            scanner.advance(1);
            let rows = memmem::find(scanner.rest(), b"\n\\.").map_or(usize::MAX, |end| end + 3);
            scanner.take(rows, Context::Text)
        }
        [b'#', ..] if starts_comment(scanner) => scanner.take_line(Context::Comment),
        [b'$', ..] => return dollar_quoted(scanner),
        _ => return false,
    }
    true
}

/// MySQL's comments start with `#`. In other dialects that is an operator, or starts the name of a
/// temporary table, so it counts only where neither can stand.
fn starts_comment(scanner: &Scanner) -> bool {
    let (previous, before) = scanner.previous();
    let after = &scanner.rest()[leading(scanner.rest(), b'#')..];
    let stands_alone = after.first().is_none_or(u8::is_ascii_whitespace);
    match previous {
        Previous::Nothing | Previous::Symbol(b';') => true,
        Previous::Word(word) if word.eq_ignore_ascii_case(b"begin") => true,
        Previous::Symbol(b',' | b'(') => stands_alone,
        _ => stands_alone && scanner.before()[before.len()..].contains(&b'\n'),
    }
}

fn is_after_q(scanner: &Scanner) -> bool {
    matches!(last_word(scanner.code_before()), [b'q' | b'Q'] | [b'n' | b'N', b'q' | b'Q'])
}

/// In a dump, rows of data follow `COPY a FROM stdin;`, up to a line that holds `\.`.
fn ends_copy_from_input(code: &[u8]) -> bool {
    /// Room for options such as `WITH (FORMAT csv)`.
    const LOOK_BACK: usize = 60;
    let near = String::from_utf8_lossy(&code[code.len().saturating_sub(LOOK_BACK)..]);
    pattern!(r"(?i-u)\bfrom\s+stdin\b(?u:[^;]*)$").is_match(&near)
}

/// Only MySQL escapes with a backslash, so `\'` closes the string if a value may end there.
fn escape(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'\\', b'\'', b',' | b')' | b';' | b' ' | b'\n' | b'\r', ..] => return false,
        [b'\\', b'\\' | b'\'', ..] | [b'\'', b'\'', ..] => scanner.advance(2),
        _ => return false,
    }
    true
}

/// `$tag$text$tag$` is a string where it is a value. As the body of a function it is code.
fn dollar_quoted(scanner: &mut Scanner) -> bool {
    const BEFORE_VALUES: &str =
        "default else exception execute ilike is like notice return select then warning when";
    let rest = scanner.rest();
    let length = first_word(&rest[1..]).len() + 2;
    if rest.get(length - 1) != Some(&b'$') {
        return false;
    }
    let is_value = match scanner.previous().0 {
        Previous::Symbol(symbol) => b"(,=|".contains(&symbol),
        Previous::Word(word) => is_listed(word.to_ascii_lowercase(), BEFORE_VALUES),
        Previous::Nothing | Previous::Literal => false,
    };
    match is_value {
        true => scanner.take_until(scanner.at(), length, &rest[..length], Context::String),
        false => scanner.advance(length),
    }
    true
}
