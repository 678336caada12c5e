//! HCL's templates and heredocs.

use crate::syntax::lexis::holes::{brace_after_symbol, starts_name};
use crate::syntax::lexis::{
    BlockComment, Close, Hook, Lexis, Literal, Margin, Quote, Scanner, Words, is_word_byte,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["#", "//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\"").with_holes(TEMPLATE)],
    special: Some(Hook { starts: b"<", scan: heredoc }),
    has_docstrings: false,
    words: Words { has_hyphens: true, ..Words::PLAIN },
    keywords: "false null true",
};

const TEMPLATE: Hook = Hook { starts: b"$%", scan: template };

/// `${value}` or `%{directive}`, unless its first symbol is doubled.
fn template(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [first, second, b'{', ..] if first == second => scanner.advance(3),
        _ => return brace_after_symbol(scanner),
    }
    true
}

fn heredoc(scanner: &mut Scanner) -> bool {
    let Some(after) = scanner.rest().strip_prefix(b"<<") else { return false };
    let name = after.strip_prefix(b"-").unwrap_or(after);
    if !name.first().is_some_and(|first| starts_name(*first)) {
        return false;
    }
    let tag = &name[..name.iter().take_while(|it| is_word_byte(**it) || **it == b'-').count()];
    let close = Close::Line(tag, Margin::IndentationAndCode);
    let heredoc = Literal { escape: None, ..Literal::until(scanner.at(), close, Some(TEMPLATE)) };
    scanner.open_literal(heredoc, 2 + after.len() - name.len() + tag.len());
    true
}
