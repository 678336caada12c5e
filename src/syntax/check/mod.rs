//! The syntax errors that an edit brings in. Valid code is never to be called an error.
//!
//! A language that has a parser of its own is judged by it. Grammars lag their languages, so the
//! others are judged by their tokens, and the grammar only ever gives a second opinion.

mod compare;
mod conditionals;
mod opinion;
pub(super) mod pairs;
pub(super) mod slips;
mod source;
mod stack;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use conditionals::Condition;
use opinion::Opinion;
pub(super) use pairs::Mark;
pub(super) use source::Source;
pub(super) use stack::with_room_for;

use super::documents::Format;
use super::{Code, Language};
use crate::text::{Lines, clip};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: u32,
    /// One line, with no position in it.
    pub message: String,
}

/// How a language's errors are found.
#[derive(Clone, Copy)]
pub(super) struct Check {
    /// The language's own parser. It is given the file's path, and may decline with `None`.
    pub parser: Option<Parser>,
    /// Lines that start with `#` are a preprocessor's.
    pub has_directives: bool,
    /// The brackets and block words that must pair.
    pub marks: for<'a> fn(&Source<'a>) -> Vec<Mark<'a>>,
    /// The scanner or the marks rest on guesses, so the grammar must find an error too.
    pub guesses: bool,
    /// Rules whose findings are errors.
    pub rules: &'static [Rule],
    /// Rules whose findings are errors if the grammar finds one on the same lines.
    pub suspicions: &'static [Rule],
}

type Parser = fn(&str, &str) -> Option<Vec<Fault>>;
type Rule = fn(&Source) -> Vec<Fault>;

impl Check {
    /// Only brackets, strings and comments must close.
    pub const BRACKETS: Self = Self {
        parser: None,
        has_directives: false,
        marks: pairs::brackets,
        guesses: false,
        rules: &[],
        suspicions: &[],
    };
}

/// An error, by the bytes that show it. It is reported where they start.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub bytes: Range<usize>,
    pub message: String,
}

impl Fault {
    pub fn at(offset: usize, message: impl ToString) -> Self {
        Self { bytes: offset..offset, message: message.to_string() }
    }
}

/// Larger files are not checked.
const LARGEST_CHECKED: usize = 4 << 20;
const MOST_SUSPECTS: usize = 1000;
const LONGEST_MESSAGE: usize = 160;

/// The errors of `after` that `before` did not have in the same place, in the file's order.
/// `before` is empty for a new file.
pub fn new_errors(path: &str, before: &str, after: &str) -> Vec<SyntaxError> {
    if before == after || before.len().max(after.len()) > LARGEST_CHECKED {
        return Vec::new();
    }
    let new = errors(path, after);
    if new.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    compare::brought_in(before, &errors(path, before), after, new)
}

/// The errors that each way of looking finds: a data format's parser, a language's, and the tokens.
/// The tokens are asked even where a parser is, since a parser may stop at an older error.
fn errors(path: &str, text: &str) -> [Vec<SyntaxError>; 3] {
    let in_data = Format::of(path).and_then(|format| format.fault(path, text));
    let (mut by_parser, mut by_tokens) = (Vec::new(), Vec::new());
    if in_data.is_some() && Format::of(path) == Some(Format::Json) {
        // JavaScript's brackets, strings and comments are JSON's too.
        by_tokens = token_faults(&Code::plain(Language::JavaScript, text), &Check::BRACKETS, true);
    }
    if let Some(code) = Code::of(path, text).filter(|code| in_data.is_none() && code.is_checkable())
    {
        let check = code.language.spec().check;
        let parsed =
            check.parser.and_then(|parse| with_room_for(code.text(), || parse(path, code.text()))?);
        if parsed.as_ref().is_none_or(|faults| !faults.is_empty()) {
            by_tokens = token_faults(&code, check, parsed.is_some());
        }
        by_parser = parsed.unwrap_or_default();
        for fault in by_parser.iter_mut().chain(&mut by_tokens) {
            let start = fault.bytes.start.min(code.text().trim_end().len());
            fault.bytes = code.to_file(start..start);
        }
    }
    let (lines, end) = (Lines::new(text), text.trim_end().len());
    [Vec::from_iter(in_data), by_parser, by_tokens].map(|mut faults| {
        faults.sort_by_key(|fault| fault.bytes.start);
        let errors = faults.iter().map(|fault| SyntaxError {
            line: lines.number_at(fault.bytes.start.min(end)),
            message: clip(&fault.message, LONGEST_MESSAGE).replace(char::is_control, " "),
        });
        errors.collect()
    })
}

fn token_faults(code: &Code, check: &Check, is_known_broken: bool) -> Vec<Fault> {
    let source = Source::new(code.language, code.text(), check.has_directives);
    let opinion = Opinion::new(code.language, code.text());
    // After a string that is left open, no other token can be trusted.
    let mut faults = source.unclosed();
    if faults.is_empty() {
        faults = conditionals::unpaired(code.text(), &(check.marks)(&source));
    }
    if check.guesses && !is_known_broken && !faults.is_empty() && !opinion.finds_error() {
        faults.clear();
    }
    if faults.is_empty() {
        faults.extend(check.rules.iter().flat_map(|rule| rule(&source)));
        let suspects = check.suspicions.iter().flat_map(|rule| rule(&source)).take(MOST_SUSPECTS);
        faults.extend(suspects.filter(|suspect| opinion.finds_error_near(&suspect.bytes)));
    }
    faults
}
