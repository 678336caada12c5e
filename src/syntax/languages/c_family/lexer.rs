//! Splits C or C++ into tokens, takes its `#define`s and chooses among the branches of each `#if`.
//! Chunks and their stored vectors follow from these tokens, so it keeps its own reading of comments
//! and strings and does not ask the scanner.

use memchr::{memchr, memmem};

use super::brackets::{LITERAL, Token, WORD};
use crate::syntax::Kind;
use crate::syntax::extract::{MAX_DEFINITIONS, RawDefinition};
use crate::syntax::names::Name;

/// The kind of `::`.
pub(super) const SCOPE: u8 = b's';
/// The kind of `->`.
pub(super) const ARROW: u8 = b'a';

/// Bounds memory. Ten megabytes of ordinary C have fewer.
pub(super) const MAX_TOKENS: usize = 2_500_000;

/// The tokens outside comments and directives, and the macros defined.
pub(super) fn lex(text: &str) -> (Vec<Token>, Vec<RawDefinition>) {
    let mut lexer = Lexer {
        text,
        bytes: text.as_bytes(),
        tokens: Vec::with_capacity(text.len() / 8),
        macros: Vec::new(),
        conditionals: Vec::new(),
        depth: 0,
    };
    lexer.run();
    (lexer.tokens, lexer.macros)
}

struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    tokens: Vec<Token>,
    macros: Vec<RawDefinition>,
    conditionals: Vec<Conditional>,
    /// Brackets opened less brackets closed.
    depth: isize,
}

/// An open `#if`, and how things stood when its current branch began.
struct Conditional {
    tokens: usize,
    depth: isize,
    is_disabled: bool,
    /// An earlier branch stopped in the middle of something that goes on after `#endif`.
    has_fragment: bool,
}

impl Lexer<'_> {
    fn run(&mut self) {
        let bytes = self.bytes;
        let mut at = if self.text.starts_with('\u{feff}') { 3 } else { 0 };
        let mut breaks = 1;
        let mut is_line_blank = true;
        while let Some(&byte) = bytes.get(at).filter(|_| self.tokens.len() < MAX_TOKENS) {
            let next = || bytes.get(at + 1).copied().unwrap_or(0);
            let (kind, end) = match byte {
                b'\n' => {
                    breaks = breaks.max(1 + u8::from(is_line_blank));
                    is_line_blank = true;
                    at += 1;
                    continue;
                }
                ..=b' ' | b'\\' => {
                    at += 1;
                    continue;
                }
                b'/' if matches!(next(), b'/' | b'*') => {
                    at = self.comment_end(at);
                    is_line_blank = false;
                    continue;
                }
                b'#' if breaks > 0 => {
                    at = self.directive(at);
                    is_line_blank = false;
                    continue;
                }
                b'"' | b'\'' => (LITERAL, self.quote_end(at)),
                b'0'..=b'9' => (LITERAL, self.number_end(at)),
                b':' if next() == b':' => (SCOPE, at + 2),
                b'-' if next() == b'>' => (ARROW, at + 2),
                b'(' | b'[' | b'{' => {
                    self.depth += 1;
                    (byte, at + 1)
                }
                b')' | b']' | b'}' => {
                    self.depth -= 1;
                    (byte, at + 1)
                }
                _ if IS_WORD[usize::from(byte)] => {
                    let end = self.word_end(at);
                    self.raw_string_end(at, end).map_or((WORD, end), |end| (LITERAL, end))
                }
                _ => (byte, at + 1),
            };
            self.tokens.push(Token { start: at as u32, end: end as u32, kind, breaks });
            (at, breaks, is_line_blank) = (end, 0, false);
        }
    }

    fn skip(&self, at: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        let rest = &self.bytes[at..];
        at + rest.iter().position(|byte| !is_skipped(*byte)).unwrap_or(rest.len())
    }

    fn word_end(&self, at: usize) -> usize {
        self.skip(at, |byte| IS_WORD[usize::from(byte)])
    }

    fn word_after_blanks(&self, at: usize) -> (usize, usize) {
        let start = self.skip(at, |byte| matches!(byte, b' ' | b'\t'));
        (start, self.word_end(start))
    }

    /// A quote inside a number separates digits.
    fn number_end(&self, at: usize) -> usize {
        self.skip(at, |byte| IS_WORD[usize::from(byte)] || byte == b'\'')
    }

    fn comment_end(&self, at: usize) -> usize {
        let rest = &self.bytes[at + 2..];
        let length = match self.bytes[at + 1] {
            b'/' => memchr(b'\n', rest),
            _ => memchr::memchr_iter(b'/', rest)
                .find(|end| rest[..*end].ends_with(b"*"))
                .map(|end| end + 1),
        };
        at + 2 + length.unwrap_or(rest.len())
    }

    /// A quote that is not closed ends with its line.
    fn quote_end(&self, start: usize) -> usize {
        let mut at = start + 1;
        while let Some(&byte) = self.bytes.get(at) {
            match byte {
                b'\n' => return at,
                b'\\' if self.bytes[at + 1..].starts_with(b"\r\n") => at += 3,
                b'\\' => at += 2,
                _ if byte == self.bytes[start] => return at + 1,
                _ => at += 1,
            }
        }
        self.bytes.len()
    }

    /// The end of `R"tag(...)tag"`, if the word from `start` to `quote` begins one.
    fn raw_string_end(&self, start: usize, quote: usize) -> Option<usize> {
        if self.bytes.get(quote) != Some(&b'"')
            || !matches!(&self.bytes[start..quote], b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
        {
            return None;
        }
        let rest = &self.bytes[quote + 1..];
        let tag = &rest[..rest.iter().take(17).position(|byte| *byte == b'(')?];
        let closing = [b")", tag, b"\""].concat();
        Some(quote + 1 + memmem::find(rest, &closing).map_or(rest.len(), |at| at + closing.len()))
    }

    /// Acts on the directive at `start` and returns its end.
    fn directive(&mut self, start: usize) -> usize {
        let keyword = self.word_after_blanks(start + 1);
        let (name_start, name_end) = self.word_after_blanks(keyword.1);
        let end = self.directive_end(name_end);
        let argument = &self.text[name_start..name_end];
        match &self.bytes[keyword.0..keyword.1] {
            b"define" if self.macros.len() < MAX_DEFINITIONS => self.macros.extend(
                Name::new(argument, name_start)
                    .map(|name| RawDefinition::new(name, Kind::Macro, start..end)),
            ),
            b"if" | b"ifdef" | b"ifndef" => self.conditionals.push(Conditional {
                tokens: self.tokens.len(),
                depth: self.depth,
                is_disabled: argument == "0" && !self.bytes[name_end..end].contains(&b'|'),
                has_fragment: false,
            }),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => self.end_branch(),
            b"endif" => {
                self.end_branch();
                self.conditionals.pop();
            }
            _ => {}
        }
        end
    }

    fn directive_end(&self, mut at: usize) -> usize {
        while let Some(found) = memchr::memchr3(b'\n', b'/', b'"', &self.bytes[at..]) {
            at += found;
            let before = &self.bytes[..at];
            at = match self.bytes[at..] {
                [b'\n', ..] if !before.ends_with(b"\\") && !before.ends_with(b"\\\r") => return at,
                [b'/', b'/' | b'*', ..] => self.comment_end(at),
                [b'"', ..] if !before.ends_with(b"'") => self.quote_end(at),
                _ => at + 1,
            };
        }
        self.bytes.len()
    }

    /// Every branch of whole declarations is kept. Of branches that are fragments, such as two
    /// heads for one body, only the first is.
    fn end_branch(&mut self) {
        let Some(open) = self.conditionals.last_mut() else {
            return;
        };
        let last = self.tokens[open.tokens..].last();
        let is_fragment = self.depth != open.depth
            || last.is_some_and(|token| !matches!(token.kind, b';' | b'}' | b','));
        // A branch that ends in a macro without `;` is no fragment if whole declarations precede it.
        let is_droppable = || {
            self.depth != open.depth
                || !(self.tokens[open.tokens..].iter().rev().take(256))
                    .any(|token| token.kind == b'}')
        };
        if open.is_disabled || (is_fragment && open.has_fragment && is_droppable()) {
            self.tokens.truncate(open.tokens);
            self.depth = open.depth;
        } else {
            open.has_fragment |= is_fragment;
        }
        (open.tokens, open.depth, open.is_disabled) = (self.tokens.len(), self.depth, false);
    }
}

static IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | 0x80..);
        byte += 1;
    }
    table
};
