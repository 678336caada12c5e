//! JavaScript's regular expressions and JSX, which only the token before them tells from operators.

use crate::syntax::lexis::holes::{DOLLAR_BRACE, starts_name};
use crate::syntax::lexis::{
    BlockComment, Context, Hook, Lexis, Previous, Quote, Scanner, Words, first_word, is_listed,
    is_word_byte, last_word, markup,
};

pub const WITH_JSX: Lexis = Lexis { special: Some(Hook { starts: b"/<", scan }), ..WITHOUT_JSX };

/// In TypeScript, `<T>value` is a cast.
pub const WITHOUT_JSX: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[
        Quote::new("\""),
        Quote::new("'"),
        Quote::new("`").multiline().with_holes(DOLLAR_BRACE),
    ],
    special: Some(Hook { starts: b"/", scan: regex }),
    has_docstrings: false,
    words: Words { letters: "$", ..Words::PLAIN },
    keywords: "await break case catch class const continue debugger default delete do else enum \
        export extends false finally for function if implements import in instanceof interface \
        let new null package private protected public return static super switch this throw true \
        try typeof var void while with yield",
};

/// Bounds the searches for a condition's opening bracket and for a closing tag.
const LOOK_AROUND: usize = 2048;

fn scan(scanner: &mut Scanner) -> bool {
    regex(scanner) || element(scanner)
}

fn regex(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    if !matches!(rest, [b'/', next, ..] if !b"/*".contains(next)) || !expects_value(scanner) {
        return false;
    }
    let (mut length, mut in_class) = (1, false);
    loop {
        match rest.get(length..).unwrap_or_default() {
            [] | [b'\n' | b'\r', ..] => {
                scanner.note_unclosed(scanner.at(), Context::String);
                break;
            }
            [b'/', flags @ ..] if !in_class => {
                length += 1 + first_word(flags).len();
                break;
            }
            [b'\\', ..] => length += 1,
            [bracket @ (b'[' | b']'), ..] => in_class = *bracket == b'[',
            _ => {}
        }
        length += 1;
    }
    scanner.take(length, Context::String);
    true
}

fn element(scanner: &mut Scanner) -> bool {
    let [b'<', tag @ ..] = scanner.rest() else { return false };
    let opens = tag.first().is_some_and(|first| starts_name(*first) || b">$".contains(first))
        && expects_value(scanner)
        && !are_type_parameters(tag);
    if opens {
        markup::open_element(scanner);
    }
    opens
}

/// Whether what follows a `<` is as in `<T,>(a) => a` or in the type `<T>(a: T) => T`.
fn are_type_parameters(tag: &[u8]) -> bool {
    let name = first_word(tag);
    match tag[name.len()..].trim_ascii_start() {
        [b',' | b'=', ..] | [b':', b' ', ..] => true,
        [b'>', after @ ..] if !name.is_empty() && after.trim_ascii_start().starts_with(b"(") => {
            let near = &after[..after.len().min(LOOK_AROUND)];
            memchr::memmem::find(near, &[b"</", name, b">"].concat()).is_none()
        }
        after => name == b"const" || after.starts_with(b"extends "),
    }
}

fn expects_value(scanner: &Scanner) -> bool {
    const BEFORE_VALUES: &str = "return typeof case default delete void in of instanceof new do \
        else throw yield await";
    let (previous, before) = scanner.previous();
    match (previous, before) {
        (Previous::Nothing, _) => true,
        (Previous::Literal, _) => false,
        (Previous::Word(word), _) => {
            !matches!(before[..before.len() - word.len()], [.., b'.' | b'$' | b'#'])
                && is_listed(word, BEFORE_VALUES)
        }
        (_, [.., b'+', b'+'] | [.., b'-', b'-']) => false,
        (_, [.., b'=', b'>']) => true,
        // TypeScript's `size! / 2`.
        (_, [.., last, b'!']) => !is_word_byte(*last) && !b")]".contains(last),
        (_, [.., b'}']) => scanner.before()[before.len()..].contains(&b'\n'),
        (_, [.., b')']) => ends_with_condition(before),
        (Previous::Symbol(symbol), _) => !b"]<>.$".contains(&symbol),
    }
}

/// Whether `before` ends as `if (ready)` does.
fn ends_with_condition(before: &[u8]) -> bool {
    let mut depth = 0;
    let opening = before.iter().rev().take(LOOK_AROUND / 8).position(|byte| {
        depth += i32::from(*byte == b')') - i32::from(*byte == b'(');
        depth == 0
    });
    opening.is_some_and(|distance| {
        is_listed(last_word(before[..before.len() - distance - 1].trim_ascii_end()), "if while for")
    })
}
