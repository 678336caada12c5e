//! The second layer: splits the code between passages into words, brackets and symbols.

use std::ops::Range;

use super::{Context, Passage, Words, after_mark};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// Any other character of code. An operator of two characters is two tokens.
    Punctuation,
    Comment,
    String,
    Text,
}

pub struct Tokens<'a> {
    text: &'a str,
    words: &'a Words,
    /// Those that are still to come.
    passages: &'a [Passage],
    at: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, words: &'a Words, passages: &'a [Passage]) -> Self {
        Self { text, words, passages, at: after_mark(text) }
    }

    /// The kind and end of the token that `first` starts. `code` ends at the next passage.
    fn measure(&self, code: &str, first: char) -> (TokenKind, usize) {
        let start = self.at;
        match first {
            '(' | '[' | '{' => (TokenKind::Open, start + 1),
            ')' | ']' | '}' => (TokenKind::Close, start + 1),
            '0'..='9' => (TokenKind::Number, start + number_length(&code.as_bytes()[start..])),
            _ if self.words.is_letter(first) => (TokenKind::Word, self.words.end(code, start)),
            _ => match self.words.quoted_length(&code.as_bytes()[start..]) {
                Some(length) => (TokenKind::Word, start + length),
                None => (TokenKind::Punctuation, start + first.len_utf8()),
            },
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let code = &self.text[..self.passages.first().map_or(self.text.len(), |it| it.bytes.start)];
        let rest = code.get(self.at..).unwrap_or_default().trim_ascii_start().trim_start();
        self.at = code.len() - rest.len();
        let (kind, end) = match rest.chars().next() {
            Some(first) => self.measure(code, first),
            None => {
                let passage = self.passages.split_off_first()?;
                let kind = match passage.context {
                    Context::Comment => TokenKind::Comment,
                    Context::Text => TokenKind::Text,
                    Context::String | Context::Code => TokenKind::String,
                };
                (kind, passage.bytes.end)
            }
        };
        Some(Token { kind, bytes: std::mem::replace(&mut self.at, end)..end })
    }
}

/// A point or an apostrophe between digits belongs to the number.
fn number_length(rest: &[u8]) -> usize {
    let is_part = |at: &usize| match rest[*at..] {
        [b'.' | b'\'', next, ..] => next.is_ascii_digit(),
        _ => rest[*at].is_ascii_alphanumeric() || rest[*at] == b'_',
    };
    (0..rest.len()).take_while(is_part).count()
}
