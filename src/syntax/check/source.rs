//! A text's tokens, as the checks read them.

use super::Fault;
use crate::syntax::Language;
use crate::syntax::lexis::{Context, Lexis, Scan, Token, TokenKind, Unclosed, is_listed};

pub struct Source<'a> {
    pub text: &'a str,
    pub lexis: &'static Lexis,
    /// Without comments, directives and whatever `#if 0` leaves out.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive<'a>>,
    unclosed: Vec<Unclosed>,
}

pub struct Directive<'a> {
    /// The index of the token that follows it.
    pub position: usize,
    pub start: usize,
    pub name: &'a str,
    pub arguments: Vec<Token>,
}

impl<'a> Source<'a> {
    pub fn new(language: Language, text: &'a str, has_directives: bool) -> Self {
        let scan = Scan::new(language, text);
        let mut source = Self {
            text,
            lexis: language.lexis(),
            tokens: Vec::new(),
            directives: Vec::new(),
            unclosed: scan.unclosed().to_vec(),
        };
        match has_directives {
            true => source.preprocess(scan.tokens()),
            false => source.tokens.extend(scan.tokens().filter(|it| it.kind != TokenKind::Comment)),
        }
        source
    }

    /// The text of a token. Empty past either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| self.of(token))
    }

    pub fn of(&self, token: &Token) -> &'a str {
        &self.text[token.bytes.clone()]
    }

    /// The text of the token before. Empty for the first.
    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    pub fn start(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.text.len(), |token| token.bytes.start)
    }

    /// The blanks and comments before a token.
    pub fn gap(&self, index: usize) -> &'a str {
        let from = self.tokens.get(index.wrapping_sub(1)).map_or(0, |token| token.bytes.end);
        &self.text[from..self.start(index)]
    }

    /// Whether a token touches the one before it.
    pub fn is_attached(&self, index: usize) -> bool {
        (1..self.tokens.len()).contains(&index) && self.gap(index).is_empty()
    }

    /// True past the end too.
    pub fn starts_line(&self, index: usize) -> bool {
        !(1..self.tokens.len()).contains(&index) || self.gap(index).contains(['\n', '\r'])
    }

    pub fn follows_directive(&self, index: usize) -> bool {
        self.directives.binary_search_by_key(&index, |directive| directive.position).is_ok()
    }

    /// For each opening bracket, the index of the one that closes it. The brackets must pair.
    pub fn closers(&self) -> Vec<usize> {
        let (mut closers, mut open) = (vec![self.tokens.len(); self.tokens.len()], Vec::new());
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Open => open.push(index),
                TokenKind::Close => open.pop().into_iter().for_each(|it| closers[it] = index),
                _ => {}
            }
        }
        closers
    }

    pub(super) fn unclosed(&self) -> Vec<Fault> {
        let is_code = |start: usize| {
            self.directives.is_empty()
                || self.tokens.binary_search_by_key(&start, |token| token.bytes.start).is_ok()
        };
        let faults = self.unclosed.iter().filter_map(|Unclosed { start, context }| {
            let what = match context {
                Context::Comment => "comment",
                Context::Text => "element",
                Context::String | Context::Code => is_code(*start).then_some("string")?,
            };
            Some(Fault::at(*start, format!("the {what} that starts here is never closed")))
        });
        faults.collect()
    }

    fn preprocess(&mut self, tokens: impl Iterator<Item = Token>) {
        // How many conditionals are open inside an `#if 0`, that one included.
        let mut disabled = 0_usize;
        let (mut line, mut end): (Vec<Token>, usize) = (Vec::new(), 0);
        for token in tokens {
            let is_continued =
                line.last().is_some_and(|last| self.of(last) == "\\" && last.bytes.end == end);
            if is_continued {
                line.pop();
            }
            let gap = &self.text[end..token.bytes.start];
            let breaks = gap.matches('\n').count().max(gap.matches('\r').count());
            if breaks > usize::from(is_continued) {
                self.take_line(&mut line, &mut disabled);
            }
            end = token.bytes.end;
            if token.kind != TokenKind::Comment {
                line.push(token);
            }
        }
        self.take_line(&mut line, &mut disabled);
    }

    fn take_line(&mut self, line: &mut Vec<Token>, disabled: &mut usize) {
        let word = |index: usize| line.get(index).map_or("", |token| self.of(token));
        let name = word(1);
        match (word(0) == "#", *disabled) {
            (false, 0) => self.tokens.append(line),
            (true, 0) => {
                *disabled =
                    usize::from(name == "if" && line.len() == 3 && is_listed(word(2), "0 false"));
                let arguments = line.get(2..).unwrap_or_default().to_vec();
                self.directives.push(Directive {
                    position: self.tokens.len(),
                    start: line[0].bytes.start,
                    name,
                    arguments,
                });
            }
            (true, _) if name.starts_with("if") => *disabled += 1,
            (true, 1) if name == "endif" || name.starts_with("el") => {
                *disabled = 0;
                return self.take_line(line, disabled);
            }
            (true, _) if name == "endif" => *disabled -= 1,
            _ => {}
        }
        line.clear();
    }
}
