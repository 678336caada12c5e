//! Pairs brackets and block words, and tells by indentation which one lost its partner.

use super::{Condition, Fault, Source};
use crate::syntax::lexis::{Token, TokenKind};

/// Something that must pair, at an offset of the text.
#[derive(Clone, Debug)]
pub enum Mark<'a> {
    Open {
        at: usize,
        text: &'a str,
        closer: &'static str,
    },
    Close {
        at: usize,
        text: &'a str,
    },
    If {
        at: usize,
        condition: Condition,
    },
    /// A further branch. A plain `#else` has no condition.
    Else {
        at: usize,
        condition: Option<Condition>,
    },
    EndIf {
        at: usize,
    },
}

impl<'a> Mark<'a> {
    /// `None` for a token that is no bracket.
    pub fn bracket(source: &Source<'a>, token: &Token) -> Option<Self> {
        let (at, text) = (token.bytes.start, source.of(token));
        match (token.kind, text) {
            (TokenKind::Open, "(") => Some(Self::Open { at, text, closer: ")" }),
            (TokenKind::Open, "[") => Some(Self::Open { at, text, closer: "]" }),
            (TokenKind::Open, _) => Some(Self::Open { at, text, closer: "}" }),
            (TokenKind::Close, _) => Some(Self::Close { at, text }),
            _ => None,
        }
    }

    pub fn open(source: &Source<'a>, index: usize, closer: &'static str) -> Self {
        Self::Open { at: source.start(index), text: source.at(index), closer }
    }

    pub fn close(source: &Source<'a>, index: usize) -> Self {
        Self::Close { at: source.start(index), text: source.at(index) }
    }
}

/// The brackets of the code, among the conditional directives.
pub fn brackets<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    let (mut marks, mut from) = (Vec::new(), 0);
    let bracket = |token| Mark::bracket(source, token);
    for directive in &source.directives {
        marks.extend(source.tokens[from..directive.position].iter().filter_map(bracket));
        marks.extend(super::conditionals::mark(source, directive));
        from = directive.position;
    }
    marks.extend(source.tokens[from..].iter().filter_map(bracket));
    marks
}

/// The brackets of `tokens` that have no partner among them.
pub fn unpaired_among(source: &Source, tokens: &[Token]) -> Vec<Fault> {
    let marks: Vec<_> = tokens.iter().filter_map(|token| Mark::bracket(source, token)).collect();
    unpaired(source.text, &marks)
}

/// A closer is looked for this far down the open marks before it counts as a stray.
const REACH: usize = 2;

#[derive(Clone, Copy)]
struct Opened<'a> {
    at: usize,
    text: &'a str,
    closer: &'static str,
    /// The indentation of the line on which its statement starts.
    indent: usize,
    /// An inner mark whose closer stands left of its own line, so that closer was probably meant for
    /// this mark, and the inner one is the one to report.
    thief: Option<(usize, &'a str, &'static str)>,
}

/// The marks without a partner. Conditionals are passed over.
pub(super) fn unpaired<'a>(
    text: &str,
    marks: impl IntoIterator<Item = &'a Mark<'a>>,
) -> Vec<Fault> {
    let (mut faults, mut open) = (Vec::new(), Vec::<Opened>::new());
    let mut marks = marks.into_iter().peekable();
    let first = match marks.peek() {
        Some(Mark::Open { at, .. } | Mark::Close { at, .. }) => *at,
        Some(_) => 0,
        None => return faults,
    };
    let mut line = Line::starting(
        text,
        memchr::memrchr(b'\n', &text.as_bytes()[..first]).map_or(0, |at| at + 1),
    );
    for mark in marks {
        match *mark {
            Mark::Open { at, text: word, closer } => {
                line.move_to(text, at);
                open.push(Opened { at, text: word, closer, indent: line.indent, thief: None });
            }
            Mark::Close { at, text: word } => {
                line.move_to(text, at);
                let Some(skipped) = open.iter().rev().take(REACH).position(|it| it.closer == word)
                else {
                    faults.push(match open.last() {
                        Some(last) => {
                            Fault::at(at, format!("expected `{}`, found `{word}`", last.closer))
                        }
                        None => Fault::at(at, format!("`{word}` closes nothing")),
                    });
                    continue;
                };
                faults.extend(open.drain(open.len() - skipped..).map(Opened::never_closed));
                if let Some(closed) = open.pop() {
                    let is_too_far_left = at == line.first && line.indent < closed.indent;
                    if let Some(outer) = open.last_mut() {
                        outer.thief = match is_too_far_left {
                            true => Some(closed.culprit()),
                            false if closed.indent == outer.indent => outer.thief.or(closed.thief),
                            false => outer.thief,
                        };
                    }
                    line.indent = line.indent.min(closed.indent);
                }
            }
            Mark::If { .. } | Mark::Else { .. } | Mark::EndIf { .. } => {}
        }
    }
    faults.extend(open.into_iter().map(Opened::never_closed));
    faults
}

impl<'a> Opened<'a> {
    fn culprit(self) -> (usize, &'a str, &'static str) {
        self.thief.unwrap_or((self.at, self.text, self.closer))
    }

    fn never_closed(self) -> Fault {
        let is_alike = self.thief.is_some_and(|(.., closer)| closer == self.closer);
        let (at, text, closer) =
            if is_alike { self.culprit() } else { (self.at, self.text, self.closer) };
        Fault::at(at, format!("`{text}` has no matching `{closer}`"))
    }
}

/// The line of the latest mark.
struct Line {
    /// Where its first token is.
    first: usize,
    indent: usize,
    reached: usize,
}

impl Line {
    fn starting(text: &str, start: usize) -> Self {
        let margin = text.as_bytes()[start..].iter().take_while(|byte| b" \t".contains(byte));
        let indent = margin.clone().map(|byte| if *byte == b'\t' { 8 } else { 1 }).sum();
        Self { first: start + margin.count(), indent, reached: start }
    }

    fn move_to(&mut self, text: &str, at: usize) {
        let passed = text.as_bytes().get(self.reached..at).unwrap_or_default();
        if let Some(last_break) = memchr::memrchr(b'\n', passed) {
            *self = Self::starting(text, self.reached + last_break + 1);
        }
        self.reached = self.reached.max(at);
    }
}
