//! A text as tokens, with the questions that an edit asks about a place in it.

use std::ops::Range;

use crate::syntax::Language;
use crate::syntax::lexis::{Scan, Token, TokenKind};
use crate::text::{Lines, indent};

/// Its lines end with LF alone.
pub struct Source<'a> {
    pub language: Language,
    pub text: &'a str,
    pub lines: Lines<'a>,
    /// Every token but the comments.
    pub code: Vec<Token>,
    pub comments: Vec<Token>,
}

impl<'a> Source<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        let (comments, code) =
            Scan::new(language, text).tokens().partition(|it| it.kind == TokenKind::Comment);
        Self { language, text, lines: Lines::new(text), code, comments }
    }

    pub fn spelled(&self, token: &Token) -> &'a str {
        &self.text[token.bytes.clone()]
    }

    /// Empty for no token.
    pub fn word(&self, token: Option<&Token>) -> &'a str {
        token.map_or("", |token| self.spelled(token))
    }

    pub fn words(&self, tokens: &[Token]) -> Vec<&'a str> {
        tokens.iter().map(|token| self.spelled(token)).collect()
    }

    /// The code tokens that start within `bytes`.
    pub fn code_in(&self, bytes: Range<usize>) -> &[Token] {
        starting_in(&self.code, bytes)
    }

    pub fn comments_in(&self, bytes: Range<usize>) -> &[Token] {
        starting_in(&self.comments, bytes)
    }

    /// The last code token that starts before `offset`.
    pub fn before(&self, offset: usize) -> Option<&Token> {
        self.code_in(0..offset).last()
    }

    /// The first code token that starts at `offset` or later.
    pub fn after(&self, offset: usize) -> Option<&Token> {
        self.code_in(offset..self.text.len()).first()
    }

    /// The innermost bracket that is open at `offset`.
    pub fn opener(&self, offset: usize) -> Option<&Token> {
        let mut depth = 0;
        self.code_in(0..offset).iter().rev().find(|token| {
            depth += step(token);
            depth > 0
        })
    }

    /// The bracket that closes the innermost one open at `offset`.
    pub fn closer(&self, offset: usize) -> Option<&Token> {
        let mut depth = 0;
        self.code_in(offset..self.text.len()).iter().find(|token| {
            depth += step(token);
            depth < 0
        })
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    /// Where the line of `offset` ends, before its break.
    pub fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at)
    }

    pub fn margin(&self, offset: usize) -> &'a str {
        indent::of(&self.text[self.line_start(offset)..])
    }

    pub fn is_one_line(&self, bytes: Range<usize>) -> bool {
        !self.text[bytes].contains('\n')
    }

    /// Whether only blanks and whole comments stand before `offset` on its line.
    pub fn starts_line(&self, offset: usize) -> bool {
        self.is_free(self.line_start(offset)..offset)
    }

    /// Whether only blanks and whole comments follow `offset` on its line.
    pub fn ends_line(&self, offset: usize) -> bool {
        self.is_free(offset..self.line_end(offset))
    }

    /// Where the text that ends at `offset` ends without its blanks.
    pub fn before_blanks(&self, offset: usize) -> usize {
        self.text[..offset].trim_end_matches([' ', '\t']).len()
    }

    pub fn after_blanks(&self, offset: usize) -> usize {
        offset + indent::of(&self.text[offset..]).len()
    }

    fn is_free(&self, bytes: Range<usize>) -> bool {
        let crosses = |tokens: &[Token], edge: usize| {
            starting_in(tokens, 0..edge).last().is_some_and(|it| it.bytes.end > edge)
        };
        self.code_in(bytes.clone()).is_empty()
            && !crosses(&self.code, bytes.start)
            && !crosses(&self.comments, bytes.start)
            && !crosses(&self.comments, bytes.end)
    }
}

/// How many more brackets `tokens` open than they close.
pub fn depth(tokens: &[Token]) -> isize {
    tokens.iter().map(step).sum()
}

/// Whether `tokens` close just the brackets that they open.
pub fn is_balanced(tokens: &[Token]) -> bool {
    let depth = tokens.iter().try_fold(0, |depth, it| Some(depth + step(it)).filter(|it| *it >= 0));
    depth == Some(0)
}

/// The tokens outside all the brackets among them. The outermost brackets are kept.
pub fn outermost(tokens: &[Token]) -> Vec<&Token> {
    let mut depth = 0;
    let is_outer = |token: &&Token| {
        depth += step(token);
        depth <= isize::from(token.kind == TokenKind::Open)
    };
    tokens.iter().filter(is_outer).collect()
}

fn step(token: &Token) -> isize {
    isize::from(token.kind == TokenKind::Open) - isize::from(token.kind == TokenKind::Close)
}

fn starting_in(tokens: &[Token], bytes: Range<usize>) -> &[Token] {
    let rest = &tokens[tokens.partition_point(|it| it.bytes.start < bytes.start)..];
    &rest[..rest.partition_point(|it| it.bytes.start < bytes.end)]
}
