//! Rules for the common slips of the languages that are written like C.

use super::{Fault, Source, pairs};
use crate::syntax::lexis::{TokenKind, is_listed};

/// A `try` block that none of `handlers` follows.
pub fn try_without(source: &Source, handlers: &str) -> Vec<Fault> {
    let closers = source.closers();
    let is_bare = |index: &usize| {
        source.at(*index) == "try" && source.at(index + 1) == "{" && {
            let after = closers[index + 1] + 1;
            // The handler may come from a macro, or stand in a branch of an `#if`.
            !is_listed(source.at(after).to_ascii_lowercase(), handlers)
                && !source.follows_directive(after)
                && !source.follows_directive(*index)
                && !is_macro(source, after)
        }
    };
    let message = format!("`try` has no `{}`", handlers.replace(' ', "` or `"));
    (0..source.tokens.len())
        .filter(is_bare)
        .map(|it| Fault::at(source.start(it), &message))
        .collect()
}

pub fn try_without_catch_or_finally(source: &Source) -> Vec<Fault> {
    try_without(source, "catch finally")
}

/// Brackets that do not pair in the condition of an `#if`.
pub fn unpaired_in_conditions(source: &Source) -> Vec<Fault> {
    let conditions = source.directives.iter().filter(|it| matches!(it.name, "if" | "elif"));
    conditions.flat_map(|it| pairs::unpaired_among(source, &it.arguments)).collect()
}

/// An operator with a value before it and none after, as in `1 +;`.
pub fn dangling_operator(source: &Source) -> Vec<Fault> {
    const BINARY: &str = "= := + - / % == != === !== <= >= || += -= *= /= |= &= ?: ??";
    // These also end types, such as `char *` and `T &&`.
    const BINARY_AFTER_VALUES: &str = "* && < .";
    let mut faults = Vec::new();
    let mut next = 1;
    while next < source.tokens.len() {
        let first = next;
        while is_symbol(source, next) && (next == first || source.is_attached(next)) {
            next += 1;
        }
        if next == first {
            next += 1;
            continue;
        }
        let operator = &source.text[source.start(first)..source.tokens[next - 1].bytes.end];
        let is_binary = match source.kind(first - 1) {
            Some(TokenKind::Word) => {
                source.before(first) != "operator" && is_listed(operator, BINARY)
            }
            Some(TokenKind::Number) if operator == "." => false,
            Some(TokenKind::Number | TokenKind::String | TokenKind::Close) => {
                is_listed(operator, BINARY)
                    || (source.before(first) != ")"
                        && source.before(first) != "]"
                        && is_listed(operator, BINARY_AFTER_VALUES))
            }
            _ => false,
        };
        let is_ended = matches!(source.at(next), "" | ";" | "," | ")" | "]" | "}");
        if is_binary && is_ended && !source.follows_directive(next) {
            let message = format!("`{operator}` needs a value after it");
            faults.push(Fault { bytes: source.start(first)..source.start(next), message });
        }
    }
    faults
}

/// A line that ends an assignment, a jump or a call, and is followed by another statement.
pub fn missing_semicolon(source: &Source) -> Vec<Fault> {
    const ENDING: &str = "return throw break continue goto import package using use echo";
    const VALUES: &str = "true false null nullptr this break continue return undefined";
    /// What is known of the statement that is being read, at one depth of brackets.
    #[derive(Default)]
    struct Statement {
        first: usize,
        is_in_block: bool,
        must_end: bool,
        /// It follows a comma, or its braces will hold a list: an enum's, an initializer's.
        is_listing: bool,
    }
    let (mut faults, mut outer) = (Vec::new(), Vec::new());
    let mut statement = Statement { is_in_block: true, ..Statement::default() };
    for index in 0..source.tokens.len() {
        let (word, next) = (source.at(index), index + 1);
        match word {
            "(" | "[" | "{" => {
                let is_in_block = word == "{"
                    && !statement.is_listing
                    && !matches!(source.before(index), "=" | "," | "(" | "]");
                let inner = Statement { first: next, is_in_block, ..Statement::default() };
                outer.push(std::mem::replace(&mut statement, inner));
                continue;
            }
            ")" | "]" | "}" => statement = outer.pop().unwrap_or_default(),
            "enum" | "new" | "with" => statement.is_listing = true,
            "=" => {
                statement.must_end |= source.before(index) != "operator"
                    && !source.at(next).starts_with(['=', '>'])
                    && !is_symbol(source, index.wrapping_sub(1))
            }
            _ => statement.must_end |= index == statement.first && is_listed(word, ENDING),
        }
        if matches!(word, ";" | "}" | "," | ":") {
            (statement.first, statement.must_end) = (next, false);
            statement.is_listing = word == "," || (word == ":" && statement.is_listing);
            continue;
        }
        if !statement.is_in_block || !source.starts_line(next) || source.follows_directive(next) {
            continue;
        }
        let ends_value = match source.kind(index) {
            Some(TokenKind::Word) => {
                (!source.lexis.is_keyword(word) || is_listed(word, VALUES))
                    && !(word == "return" && source.at(next) != "}")
            }
            Some(TokenKind::Close) => source.before(index) != "*" && !is_cast(source, index),
            kind => matches!(kind, Some(TokenKind::Number | TokenKind::String)),
        };
        let starts_statement = match source.kind(next) {
            Some(TokenKind::Word) => {
                !is_macro(source, next) && indent(source, next) <= indent(source, statement.first)
            }
            _ => matches!(source.at(next), "}" | "$" | ""),
        };
        let ends_list = statement.is_listing && source.before(statement.first) == ",";
        let is_call = word == ")" && is_call(source, statement.first);
        if ends_value
            && starts_statement
            && !ends_list
            && (statement.must_end || is_call)
            && !is_macro(source, statement.first)
        {
            let bytes = source.start(index)..source.start(next);
            faults.push(Fault {
                bytes,
                message: "`;` is missing at the end of this statement".to_owned(),
            });
        }
    }
    faults
}

/// Whether a statement starts as `list.add(` or `$list->add(` does, which no declaration can.
fn is_call(source: &Source, first: usize) -> bool {
    let is_member = matches!((source.at(first + 1), source.at(first + 2)), (".", _) | ("-", ">"));
    source.at(first) == "$" || (source.kind(first) == Some(TokenKind::Word) && is_member)
}

/// Whether the `)` at `index` ends a cast such as `= (Name)`.
fn is_cast(source: &Source, index: usize) -> bool {
    index >= 3
        && source.at(index - 2) == "("
        && source.kind(index - 3) == Some(TokenKind::Punctuation)
}

/// A name in capitals, where there is a preprocessor, may stand for anything.
fn is_macro(source: &Source, index: usize) -> bool {
    let word = source.at(index);
    !source.directives.is_empty()
        && source.kind(index) == Some(TokenKind::Word)
        && !word.contains(char::is_lowercase)
}

fn is_symbol(source: &Source, index: usize) -> bool {
    source.kind(index) == Some(TokenKind::Punctuation) && !matches!(source.at(index), ";" | ",")
}

/// The blanks before a token that starts its line, or none.
fn indent(source: &Source, index: usize) -> usize {
    source.gap(index).rsplit_once('\n').map_or(0, |(_, margin)| margin.len())
}
