//! The one scanner of comments, strings, words and brackets. It needs no grammar, takes linear
//! time and does not recurse.
//!
//! It works in two layers. [`Scan::new`] skips through the text and notes only what is not code.
//! [`Scan::tokens`] splits the code in between, for callers that need more.

pub(super) mod holes;
mod literal;
pub(super) mod markup;
mod rules;
mod scanner;
mod strings;
#[cfg(test)]
pub(super) mod tests;
mod tokens;
mod words;

use std::ops::Range;

pub(super) use literal::{Close, Literal, Margin};
pub use rules::Lexis;
pub(super) use rules::{BlockComment, Hook, Quote};
pub(super) use scanner::{Previous, Scanner};
pub use strings::lines_in_strings;
pub use tokens::{Token, TokenKind, Tokens};
pub(super) use words::{Words, first_word, is_listed, is_word_byte, last_word};

use super::Language;

/// What a byte of source is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Code inside a string, as in `${name}`, counts as code.
    Code,
    Comment,
    /// A string, a character, a regular expression or a heredoc, with its quotes and prefix.
    String,
    /// Text that code is set in: that of JSX, the HTML around PHP, the message of `#error`.
    Text,
}

/// A stretch that is not code. A string is cut into several by the code inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub bytes: Range<usize>,
    pub context: Context,
}

/// A string, comment or element that the text does not close.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unclosed {
    pub start: usize,
    pub context: Context,
}

/// A text, divided into code and passages.
pub struct Scan<'a> {
    text: &'a str,
    lexis: &'static Lexis,
    passages: Vec<Passage>,
    unclosed: Vec<Unclosed>,
    /// Where each heredoc's first line starts, which is before any mark of its own.
    heredoc_starts: Vec<usize>,
}

impl<'a> Scan<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        Scanner::run(language.lexis(), text)
    }

    /// In order, none empty and none overlapping.
    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    pub fn passage_at(&self, offset: usize) -> Option<&Passage> {
        let index = self.passages.partition_point(|passage| passage.bytes.end <= offset);
        self.passages.get(index).filter(|passage| passage.bytes.start <= offset)
    }

    pub fn context_at(&self, offset: usize) -> Context {
        self.passage_at(offset).map_or(Context::Code, |passage| passage.context)
    }

    /// Everything but the blanks between tokens, in order. Each passage is one token.
    pub fn tokens(&self) -> Tokens<'_> {
        Tokens::new(self.text, &self.lexis.words, &self.passages)
    }

    pub(super) fn unclosed(&self) -> &[Unclosed] {
        &self.unclosed
    }
}

/// Where the text proper starts, after any byte order mark.
fn after_mark(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}
