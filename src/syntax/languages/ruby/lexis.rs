//! Ruby's many literals, most of which start with a symbol that is also an operator.

use crate::syntax::lexis::holes::{HASH_BRACE, heredoc_tag};
use crate::syntax::lexis::{
    Close, Context, Hook, Lexis, Literal, Margin, Previous, Quote, Scanner, Words, first_word,
    is_listed, is_word_byte, last_word,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#"],
    block_comment: None,
    quotes: &[
        Quote::new("\"").multiline().with_holes(HASH_BRACE),
        Quote::new("`").multiline().with_holes(HASH_BRACE),
        Quote::new("'").multiline(),
    ],
    special: Some(Hook { starts: b"/%<?$`=_", scan }),
    has_docstrings: false,
    words: Words { endings: "?!", ..Words::PLAIN },
    keywords: "BEGIN END __ENCODING__ __FILE__ __LINE__ alias and begin break case class def \
        defined? do else elsif end ensure false for if in module next nil not or redo rescue retry \
        return self super then true undef unless until when while yield",
};

/// Whether a value or an operator comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Value,
    Operator,
    /// After a name and a blank: `puts /a/` passes a value, and `size /2` divides.
    Either,
    /// After `def`, `.` or `:`, where an operator is a method's name.
    Name,
}

fn scan(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'=' | b'_', ..] => return scanner.is_at_line_start() && section(scanner),
        // Global variables such as `$'` and `$/`.
        [b'$', b'\'' | b'"' | b'`' | b'/' | b'?' | b'<', ..] => scanner.advance(2),
        [b'`', ..] if expected(scanner) == Expected::Name => scanner.advance(1),
        [b'/', ..] => return regex(scanner),
        [b'%', ..] => return percent_literal(scanner),
        [b'<', b'<', ..] => return heredoc(scanner),
        [b'?', ..] => return character(scanner),
        _ => return false,
    }
    true
}

fn section(scanner: &mut Scanner) -> bool {
    let (start, rest) = (scanner.at(), scanner.rest());
    if rest.starts_with(b"=") && first_word(&rest[1..]) == b"begin" {
        scanner.take_until(start, 1, b"\n=end", Context::Comment);
        scanner.take_line(Context::Comment);
    } else if matches!(rest.strip_prefix(b"__END__"), Some([] | [b'\n' | b'\r', ..])) {
        scanner.take(usize::MAX, Context::Text);
    }
    scanner.at() > start
}

fn regex(scanner: &mut Scanner) -> bool {
    const LONGEST_ARGUMENT: usize = 512;
    let body = &scanner.rest()[1..];
    let opens = match expected(scanner) {
        Expected::Value => true,
        Expected::Either => {
            let mut line = body.iter().take(LONGEST_ARGUMENT).take_while(|byte| **byte != b'\n');
            !matches!(body, [b' ', ..] | [b'=', b' ', ..])
                && (line.any(|byte| *byte == b'/')
                    || !body.first().is_some_and(|it| is_word_byte(*it)))
        }
        Expected::Operator | Expected::Name => false,
    } && !(body.starts_with(b"\n") && expected(scanner) == Expected::Either);
    if opens {
        let literal = Literal::until(scanner.at(), Close::Mark(b"/", 0), Some(HASH_BRACE));
        scanner.open_literal(Literal { has_flags: true, ..literal }, 1);
    }
    opens
}

/// `%w[a b]`, `%r{a}i` or `%(text)`.
fn percent_literal(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let (kind, length) = match rest.get(1) {
        Some(kind) if b"qQwWiIrsx".contains(kind) => (*kind, 3),
        _ => (b'Q', 2),
    };
    let Some(open) = rest.get(length - 1).filter(|open| open.is_ascii_punctuation()) else {
        return false;
    };
    let opens = match expected(scanner) {
        Expected::Value => true,
        Expected::Either => !b"=_@$".contains(open),
        Expected::Operator | Expected::Name => false,
    };
    if opens {
        let holes = (b"QWIrx".contains(&kind) && *open != b'#').then_some(HASH_BRACE);
        let literal =
            Literal::until(scanner.at(), Close::matching(&rest[length - 1..length]), holes);
        let (escape, has_flags) = (Some(b'\\'), kind == b'r');
        scanner.open_literal(Literal { escape, has_flags, ..literal }, length);
    }
    opens
}

fn heredoc(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let (margin, head) = match rest.get(2) {
        Some(b'~' | b'-') => (Margin::Indentation, 3),
        _ => (Margin::Nothing, 2),
    };
    let announced = heredoc_tag(&rest[head..]).filter(|(_, tag)| {
        let is_shouted =
            tag.first().is_some_and(|first| first.is_ascii_uppercase() || *first == b'_')
                && !tag.iter().any(u8::is_ascii_lowercase);
        match expected(scanner) {
            Expected::Value => true,
            Expected::Either => head == 3 || is_shouted,
            Expected::Operator => head == 3 && is_shouted,
            Expected::Name => false,
        }
    });
    match announced {
        Some((length, tag)) => {
            let holes = (rest[head] != b'\'').then_some(HASH_BRACE);
            let heredoc = Literal::until(scanner.at(), Close::Line(tag, margin), holes);
            scanner.announce_heredoc(heredoc, head + length);
        }
        None => scanner.advance(2),
    }
    true
}

/// `?a`, `?"` or `?\n`.
fn character(scanner: &mut Scanner) -> bool {
    let length = match scanner.rest() {
        [_, b'\\', _, ..] => 3,
        [_, first, next, ..] if is_word_byte(*first) && is_word_byte(*next) => return false,
        [_, first, ..] if !first.is_ascii_whitespace() => 2,
        _ => return false,
    };
    let opens = match expected(scanner) {
        Expected::Value => true,
        // `include? ?"` passes a quote, and `found ?"yes" : "no"` chooses.
        Expected::Either => !scanner
            .rest()
            .get(length)
            .is_some_and(|next| !next.is_ascii_whitespace() && !b",)]".contains(next)),
        Expected::Operator | Expected::Name => false,
    };
    if opens {
        scanner.take(length, Context::String);
    }
    opens
}

fn expected(scanner: &Scanner) -> Expected {
    const BEFORE_VALUES: &str = "and begin break case do else elsif if in next not or rescue return then unless until when while";
    let (previous, before) = scanner.previous();
    let gap = &scanner.before()[before.len()..];
    let after_name = if gap.is_empty() { Expected::Operator } else { Expected::Either };
    match (previous, before) {
        (Previous::Nothing, _) => Expected::Value,
        (Previous::Symbol(b'\\'), _) => after_name,
        _ if gap.contains(&b'\n') => Expected::Value,
        (Previous::Literal | Previous::Symbol(b')' | b']' | b'}'), _) => Expected::Operator,
        (Previous::Word(word), _) => match &before[..before.len() - word.len()] {
            [.., b'@' | b'$'] => Expected::Operator,
            [.., b'.'] => after_name,
            _ if is_listed(word, "def alias undef class") => Expected::Name,
            _ if word[0].is_ascii_digit() || is_listed(word, "end self nil true false") => {
                Expected::Operator
            }
            _ if is_listed(word, BEFORE_VALUES) => Expected::Value,
            _ => after_name,
        },
        (_, [.., b'.', b'.']) => Expected::Value,
        (_, [.., b'.']) => Expected::Name,
        // `:/` is a symbol, and `key:/a/` passes a value.
        (_, [name @ .., b':']) if gap.is_empty() && last_word(name).is_empty() => Expected::Name,
        (_, [.., b'$', _]) => Expected::Operator,
        (_, [.., last, b'?' | b'!']) if is_word_byte(*last) => after_name,
        _ => Expected::Value,
    }
}
