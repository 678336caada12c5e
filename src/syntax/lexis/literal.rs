//! A string that is being read, and how it ends.

use super::holes::leading;
use super::{Context, Hook, Quote, Scanner, is_word_byte};

#[derive(Clone, Copy)]
pub struct Literal<'a> {
    /// Where its prefix or opening quote is.
    pub start: usize,
    pub close: Close<'a>,
    pub escape: Option<u8>,
    pub is_multiline: bool,
    pub holes: Option<Hook>,
    /// How many `#` or `$` its opening has, where that changes what opens a hole.
    pub level: usize,
    /// Letters after the closing mark belong to it, as in `/a/i`.
    pub has_flags: bool,
}

#[derive(Clone, Copy)]
pub enum Close<'a> {
    /// A mark, then this many `#`.
    Mark(&'a [u8], usize),
    /// A bracket that nests, as in `%w(a (b))`.
    Bracket { open: u8, close: u8, depth: usize },
    /// A line that holds the tag.
    Line(&'a [u8], Margin),
}

/// What may share a line with the tag that ends a heredoc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Margin {
    Nothing,
    Indentation,
    IndentationAndCode,
}

impl<'a> Literal<'a> {
    pub fn new(start: usize, quote: Quote) -> Self {
        let Quote { mark, escape, is_multiline, holes } = quote;
        let close = Close::Mark(mark.as_bytes(), 0);
        Self { start, close, escape, is_multiline, holes, level: 0, has_flags: false }
    }

    /// A string of many lines. With holes it has backslash escapes, and without them none.
    pub fn until(start: usize, close: Close<'a>, holes: Option<Hook>) -> Self {
        let escape = holes.map(|_| b'\\');
        Self { start, close, escape, is_multiline: true, holes, level: 0, has_flags: false }
    }

    /// A bit for each byte at which reading must stop and look.
    fn stops(&self) -> [u64; 4] {
        let mut stops = [0; 4];
        let mut add = |byte: u8| stops[usize::from(byte >> 6)] |= 1 << (byte & 63);
        match self.close {
            Close::Mark(mark, _) => add(mark[0]),
            Close::Bracket { open, close, .. } => [open, close].into_iter().for_each(&mut add),
            Close::Line(..) => add(b'\n'),
        }
        if !self.is_multiline {
            add(b'\n');
        }
        self.escape.into_iter().for_each(&mut add);
        self.holes.iter().flat_map(|holes| holes.starts).copied().for_each(add);
        stops
    }

    /// The length of the closing mark, if `rest` starts with it.
    fn closing_length(&self, rest: &[u8]) -> Option<usize> {
        match self.close {
            Close::Mark(mark, hashes) => {
                let after = rest.strip_prefix(mark)?;
                // Without escapes, `""""` is a quote and then the closing mark.
                let is_greedy = mark == b"\"\"\"" && self.escape.is_none() && hashes == 0;
                let quotes = if is_greedy { leading(after, b'"') } else { 0 };
                (leading(after.get(..hashes)?, b'#') == hashes)
                    .then_some(mark.len() + hashes + quotes)
            }
            Close::Bracket { close, depth, .. } => (rest[0] == close && depth == 0).then_some(1),
            Close::Line(tag, margin) => {
                let line = rest.strip_prefix(b"\n")?;
                let is_margin = |byte: &&u8| margin != Margin::Nothing && b" \t".contains(byte);
                let indent = line.iter().take_while(is_margin).count();
                let ends = match line[indent..].strip_prefix(tag)?.first() {
                    None | Some(b'\n' | b'\r') => true,
                    Some(next) => margin == Margin::IndentationAndCode && !is_word_byte(*next),
                };
                ends.then_some(1 + indent + tag.len())
            }
        }
    }
}

impl Close<'_> {
    /// What ends a string that may open with any symbol. `open` is that one byte.
    pub fn matching(open: &[u8]) -> Close<'_> {
        match b"([{<".iter().position(|bracket| *bracket == open[0]) {
            Some(index) => Close::Bracket { open: open[0], close: b")]}>"[index], depth: 0 },
            None => Close::Mark(open, 0),
        }
    }
}

impl<'a> Scanner<'a> {
    /// Reads on in the innermost string, until it ends or a hook has acted.
    pub(super) fn read_literal(&mut self, mut literal: Literal<'a>) {
        let stops = literal.stops();
        let is_stop = |byte: &u8| stops[usize::from(byte >> 6)] >> (byte & 63) & 1 == 1;
        while let Some(skipped) = self.rest().iter().position(is_stop) {
            self.advance(skipped);
            let rest = self.rest();
            if let Some(holes) = literal.holes
                && holes.starts.contains(&rest[0])
                && (holes.scan)(self)
            {
                return;
            }
            if let Some(length) = literal.closing_length(rest) {
                let is_flag = |byte: &&u8| literal.has_flags && byte.is_ascii_alphabetic();
                self.advance(length + rest[length..].iter().take_while(is_flag).count());
                return self.close_literal();
            }
            let length = match (rest, &mut literal.close) {
                ([b'\n', ..], _) if !literal.is_multiline => {
                    self.note_unclosed(literal.start, Context::String);
                    return self.close_literal();
                }
                // The next line may hold the closing tag.
                ([_, b'\n' | b'\r', ..], Close::Line(..)) => 1,
                ([first, b'\r', b'\n', ..], _) if Some(*first) == literal.escape => 3,
                ([first, ..], _) if Some(*first) == literal.escape => 2,
                ([first, ..], Close::Bracket { open, close, depth }) => {
                    *depth = *depth + usize::from(first == open) - usize::from(first == close);
                    self.update_literal(literal);
                    1
                }
                _ => 1,
            };
            self.advance(length);
        }
        self.advance(usize::MAX);
    }
}
