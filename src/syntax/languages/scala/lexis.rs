//! Scala's interpolated strings, its characters beside its symbols, and its XML.

use crate::syntax::lexis::holes::{character, dollar_brace_or_name, starts_name};
use crate::syntax::lexis::{
    BlockComment, Hook, Lexis, Literal, Previous, Quote, Scanner, Words, last_word, markup,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::NESTED),
    quotes: &[],
    special: Some(Hook { starts: b"\"'<", scan }),
    has_docstrings: false,
    words: Words { quotes: "`", ..Words::PLAIN },
    keywords: "_ abstract case catch class def do else enum export extends false final finally for \
        forSome given if implicit import lazy match new null object override package private \
        protected return sealed super then this throw trait true try type val var while with yield",
};

fn scan(scanner: &mut Scanner) -> bool {
    let mut quote = match scanner.rest() {
        [b'"', b'"', b'"', ..] => Quote::new("\"\"\"").raw().multiline(),
        [b'"', ..] => Quote::new("\""),
        [b'<', first, ..] if starts_name(*first) => return element(scanner),
        _ => return character(scanner, scanner.at()),
    };
    // The interpolator's name stays code, since a project may define its own.
    if !last_word(scanner.code_before()).is_empty() {
        quote = quote.with_holes(Hook { starts: b"$", scan: hole });
    }
    scanner.open_literal(Literal::new(scanner.at(), quote), quote.mark.len());
    true
}

fn hole(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'$', b'"', b'"', b'"', ..] => scanner.advance(1),
        [b'$', b'$' | b'"', ..] => scanner.advance(2),
        _ => return dollar_brace_or_name(scanner),
    }
    true
}

/// XML starts after a blank or an opening bracket, where a value must come.
fn element(scanner: &mut Scanner) -> bool {
    let (previous, before) = scanner.previous();
    let opens = matches!(scanner.before(), [] | [.., b' ' | b'\t' | b'\n' | b'(' | b'{'])
        && (scanner.before()[before.len()..].contains(&b'\n')
            || matches!(
                previous,
                Previous::Nothing
                    | Previous::Symbol(b'=' | b'(' | b'{' | b',' | b'>' | b'+')
                    | Previous::Word(b"yield" | b"else" | b"case" | b"return")
            ));
    if opens {
        markup::open_element(scanner);
    }
    opens
}
