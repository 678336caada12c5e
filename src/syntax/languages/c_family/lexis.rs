//! The strings and comments of C and C++, and the directives that hold no code.

use memchr::memchr2;

use crate::syntax::lexis::{
    BlockComment, Context, Hook, Lexis, Literal, Quote, Scanner, Words, first_word, last_word,
};

pub const C: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\"")],
    special: Some(Hook { starts: b"\"'#/", scan }),
    has_docstrings: false,
    words: Words { letters: "$", ..Words::PLAIN },
    keywords: "_Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Static_assert \
        _Thread_local alignas alignof auto bool break case char const constexpr continue default \
        do double else enum extern false float for goto if inline int long nullptr register \
        restrict return short signed sizeof static static_assert struct switch thread_local true \
        typedef typeof union unsigned void volatile while",
};

/// The standard's limit on the tag of `R"tag(text)tag"`, and more than any character takes.
const LONGEST_TAG: usize = 16;

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'/', b'/', ..] => line_comment(scanner),
        [b'"', ..] => prefixed_string(scanner),
        [b'\'', ..] => character(scanner),
        [b'#', ..] => directive(scanner),
        _ => false,
    }
}

/// A backslash at its end continues it.
fn line_comment(scanner: &mut Scanner) -> bool {
    scanner.take(continued_line_length(scanner.rest()), Context::Comment);
    true
}

fn continued_line_length(rest: &[u8]) -> usize {
    let mut length = 0;
    while let Some(found) = memchr2(b'\n', b'\r', &rest[length..]) {
        length += found;
        if !rest[..length].ends_with(b"\\") {
            return length;
        }
        length += if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    rest.len()
}

fn prefixed_string(scanner: &mut Scanner) -> bool {
    let (prefix, body) = (last_word(scanner.code_before()), &scanner.rest()[1..]);
    let start = scanner.at() - prefix.len();
    match (prefix, body.iter().take(LONGEST_TAG + 1).position(|byte| *byte == b'(')) {
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", Some(tag)) => {
            let close = [b")", &body[..tag], b"\""].concat();
            scanner.take_until(start, tag + 2, &close, Context::String);
        }
        (b"L" | b"u" | b"U" | b"u8", _) => {
            scanner.open_literal(Literal::new(start, Quote::new("\"")), 1)
        }
        _ => return false,
    }
    true
}

/// An apostrophe may also separate digits, or be prose under `#if 0`.
fn character(scanner: &mut Scanner) -> bool {
    let (prefix, rest) = (last_word(scanner.code_before()), scanner.rest());
    let start = match prefix {
        b"L" | b"u" | b"U" | b"u8" => scanner.at() - prefix.len(),
        b"" | b"case" | b"return" => scanner.at(),
        _ => return false,
    };
    let mut length = 1;
    while length <= LONGEST_TAG {
        length += match rest.get(length) {
            None | Some(b'\n') => break,
            Some(b'\\') => 2,
            Some(b'\'') => {
                scanner.take_from(start, length + 1, Context::String);
                return true;
            }
            Some(_) => 1,
        };
    }
    false
}

fn directive(scanner: &mut Scanner) -> bool {
    let blanks = |bytes: &[u8]| bytes.iter().take_while(|byte| b" \t".contains(byte)).count();
    let rest = scanner.rest();
    let name_start = 1 + blanks(&rest[1..]);
    let name = first_word(&rest[name_start..]);
    let head = name_start + name.len() + blanks(&rest[name_start + name.len()..]);
    let argument = &rest[head..];
    let (length, context) = match name {
        // Elsewhere `#` makes a string of a macro's parameter.
        _ if !starts_line(scanner.before()) => return false,
        b"include" | b"include_next" | b"import" if argument.starts_with(b"<") => {
            (memchr2(b'>', b'\n', argument).map_or(argument.len(), |at| at + 1), Context::String)
        }
        b"error" | b"warning" => (continued_line_length(argument), Context::Text),
        b"pragma" if matches!(first_word(argument), b"mark" | b"region" | b"endregion") => {
            (continued_line_length(argument), Context::Text)
        }
        _ => return false,
    };
    scanner.advance(head);
    scanner.take(length, context);
    true
}

fn starts_line(before: &[u8]) -> bool {
    let blanks = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
    match before[..before.len() - blanks] {
        [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n'] => false,
        [] | [.., b'\n' | b'\r'] | [0xef, 0xbb, 0xbf] => true,
        _ => false,
    }
}
