//! Lua's long brackets, which hold strings and comments alike.

use crate::syntax::lexis::holes::leading;
use crate::syntax::lexis::{Context, Hook, Lexis, Quote, Scanner, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["--"],
    block_comment: None,
    quotes: &[
        Quote::new("\"").with_holes(SKIPPED_BLANKS),
        Quote::new("'").with_holes(SKIPPED_BLANKS),
    ],
    special: Some(Hook { starts: b"-[", scan: long_bracket }),
    has_docstrings: false,
    words: Words::PLAIN,
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat \
        return then true until while",
};

const SKIPPED_BLANKS: Hook = Hook { starts: b"\\", scan: skipped_blanks };

fn long_bracket(scanner: &mut Scanner) -> bool {
    let (head, context, after) = match scanner.rest() {
        [b'-', b'-', b'[', after @ ..] => (3, Context::Comment, after),
        [b'[', after @ ..] => (1, Context::String, after),
        _ => return false,
    };
    let level = leading(after, b'=');
    let opens = after.get(level) == Some(&b'[');
    if opens {
        let close = [b"]", &after[..level], b"]"].concat();
        scanner.take_until(scanner.at(), head + level + 1, &close, context);
    }
    opens
}

/// `\z` skips the blanks after it, line breaks included.
fn skipped_blanks(scanner: &mut Scanner) -> bool {
    let Some(after) = scanner.rest().strip_prefix(b"\\z") else { return false };
    scanner.advance(2 + after.len() - after.trim_ascii_start().len());
    true
}
