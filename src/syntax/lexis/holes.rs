//! Ways to put code in a string, and other forms, that several languages share.

use super::{Context, Hook, Scanner, is_word_byte};

/// `${code}`.
pub const DOLLAR_BRACE: Hook = Hook { starts: b"$", scan: brace_after_symbol };

/// `#{code}`.
pub const HASH_BRACE: Hook = Hook { starts: b"#", scan: brace_after_symbol };

/// `${code}` and `$name`. A string of a higher level needs that many dollars.
pub const DOLLAR_BRACE_OR_NAME: Hook = Hook { starts: b"$", scan: dollar_brace_or_name };

pub fn brace_after_symbol(scanner: &mut Scanner) -> bool {
    let opens = matches!(scanner.rest(), [_, b'{', ..]);
    if opens {
        scanner.open_hole(2, b'}', None);
    }
    opens
}

pub fn dollar_brace_or_name(scanner: &mut Scanner) -> bool {
    let dollars = leading(scanner.rest(), b'$');
    match scanner.rest().get(dollars).filter(|_| dollars >= scanner.level()) {
        Some(b'{') => scanner.open_hole(dollars + 1, b'}', None),
        Some(first) if starts_name(*first) => scanner.take_name(dollars),
        _ => scanner.advance(dollars),
    }
    true
}

/// Takes `'a'` or `'\n'`, in a language where an apostrophe may also stand alone.
pub fn character(scanner: &mut Scanner, start: usize) -> bool {
    const LONGEST_ESCAPE: usize = 12;
    let rest = scanner.rest();
    let length = match rest {
        [b'\'', b'\\', _, more @ ..] => {
            more.iter().take(LONGEST_ESCAPE).position(|byte| *byte == b'\'').map(|at| at + 4)
        }
        [b'\'', first, ..] => {
            let end = 1 + (first.leading_ones() as usize).max(1);
            (rest.get(end) == Some(&b'\'')).then_some(end + 1)
        }
        _ => None,
    };
    length.map(|length| scanner.take_from(start, length, Context::String)).is_some()
}

/// The length of the name or quoted name of a heredoc that `rest` starts with, and that name.
pub fn heredoc_tag(rest: &[u8]) -> Option<(usize, &[u8])> {
    const LONGEST_TAG: usize = 200;
    match rest {
        [quote @ (b'"' | b'\'' | b'`'), more @ ..] => {
            let mut line = more.iter().take(LONGEST_TAG).take_while(|byte| **byte != b'\n');
            line.position(|byte| byte == quote).map(|length| (length + 2, &more[..length]))
        }
        [first, ..] if starts_name(*first) => {
            let tag = super::first_word(rest);
            Some((tag.len(), tag))
        }
        _ => None,
    }
}

pub fn starts_name(byte: u8) -> bool {
    is_word_byte(byte) && !byte.is_ascii_digit()
}

/// How many times `bytes` starts with `wanted`.
pub fn leading(bytes: &[u8], wanted: u8) -> usize {
    bytes.iter().take_while(|byte| **byte == wanted).count()
}

/// How many times `bytes` ends with `wanted`.
pub fn trailing(bytes: &[u8], wanted: u8) -> usize {
    bytes.iter().rev().take_while(|byte| **byte == wanted).count()
}
