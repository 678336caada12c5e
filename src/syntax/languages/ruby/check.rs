//! Ruby's blocks, whose opening words may also be modifiers or names.

use crate::syntax::check::{Check, Mark, Source, slips};
use crate::syntax::lexis::{TokenKind, is_listed};

pub const CHECK: Check =
    Check { marks, guesses: true, suspicions: &[slips::dangling_operator], ..Check::BRACKETS };

fn marks<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    let (mut marks, closers) = (Vec::new(), source.closers());
    // The `do` of `while a do` opens nothing more. This is where the head of such a loop ends.
    let mut head_end = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        marks.extend(Mark::bracket(source, token));
        if token.kind != TokenKind::Word || is_name(source, index) {
            continue;
        }
        let opens = match source.at(index) {
            "class" | "module" | "begin" | "case" => true,
            "def" => !is_endless(source, &closers, index),
            "if" | "unless" => starts_expression(source, index),
            "while" | "until" | "for" if starts_expression(source, index) => {
                head_end = head_end.max(end_of_head(source, &closers, index.max(head_end)));
                true
            }
            "do" => index != head_end || index == 0,
            "end" => {
                marks.push(Mark::close(source, index));
                false
            }
            _ => false,
        };
        marks.extend(opens.then(|| Mark::open(source, index, "end")));
    }
    marks
}

/// As in `range.end`, `:if`, `class: "a"` and `def begin`.
fn is_name(source: &Source, index: usize) -> bool {
    let is_key =
        source.at(index + 1) == ":" && source.is_attached(index + 1) && source.at(index + 2) != ":";
    let before = source.before(index);
    is_key
        || (before == "." && !(source.before(index - 1) == "." && source.is_attached(index - 1)))
        || (before == "def" && !source.starts_line(index))
        || (matches!(before, ":" | "@" | "$") && source.is_attached(index))
}

/// False for a modifier, as in `return if done`.
fn starts_expression(source: &Source, index: usize) -> bool {
    let (before, last) = (source.before(index), index.wrapping_sub(1));
    match source.kind(last) {
        _ if before == "\\" => false,
        _ if source.starts_line(index) => true,
        Some(TokenKind::Word) => {
            is_listed(before, "and begin do else ensure not or then") && !is_name(source, last)
        }
        // The symbol of `send :+ if a` and the global of `raise $! if a` are values.
        Some(TokenKind::Punctuation) => {
            let mut run = (0..=last).rev().take(3).take_while(|it| source.is_attached(*it));
            before == ";"
                || !run.any(|it| {
                    matches!(source.before(it), ":" | "$")
                        && source.kind(it) == Some(TokenKind::Punctuation)
                })
        }
        Some(TokenKind::String) => before.ends_with("#{"),
        kind => kind == Some(TokenKind::Open),
    }
}

/// `def size = 1` has no `end`, unlike `def size=(value)`.
fn is_endless(source: &Source, closers: &[usize], def: usize) -> bool {
    const LONGEST_NAME: usize = 8;
    let mut next = def + 2;
    while next < def + LONGEST_NAME
        && source.is_attached(next)
        && !matches!(source.at(next), "(" | ";")
    {
        next += 1;
    }
    if source.at(next) == "(" && !source.starts_line(next) {
        next = closers[next] + 1;
    }
    source.at(next) == "=" && !source.starts_line(next)
}

/// The index of the `do`, the `;` or the next line that ends a loop's condition.
fn end_of_head(source: &Source, closers: &[usize], mut index: usize) -> usize {
    loop {
        index =
            1 + if source.kind(index) == Some(TokenKind::Open) { closers[index] } else { index };
        let is_continued = matches!(source.before(index), "&" | "|" | "\\" | "and" | "or");
        if index >= source.tokens.len()
            || matches!(source.at(index), "do" | ";")
            || (source.starts_line(index) && !is_continued)
        {
            return index;
        }
    }
}
