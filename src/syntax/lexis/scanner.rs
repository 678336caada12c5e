//! The first layer: skips through code, and notes each comment and string.

use std::collections::VecDeque;
use std::ops::Range;

use memchr::{memchr2, memmem};

use super::{
    BlockComment, Context, Lexis, Literal, Passage, Quote, Scan, Unclosed, after_mark, first_word,
    last_word,
};

/// Bounds memory. What is nested deeper is read as part of what holds it.
const MAX_FRAMES: usize = 4096;

/// The reasons to stop at a byte of code.
const MAY_OPEN: u8 = 1;
const MAY_END_HOLE: u8 = 2;
const MAY_START_HEREDOC: u8 = 4;

/// The state of a scan, and what a language's hooks may do to it.
pub struct Scanner<'a> {
    text: &'a [u8],
    lexis: &'static Lexis,
    at: usize,
    passages: Vec<Passage>,
    unclosed: Vec<Unclosed>,
    heredoc_starts: Vec<usize>,
    /// What is open, outermost first. Empty in plain code.
    frames: Vec<Frame<'a>>,
    /// Where the part of the open string that is not yet noted starts.
    piece: usize,
    /// The heredocs that start on the next line.
    heredocs: VecDeque<Literal<'a>>,
}

#[derive(Clone, Copy)]
enum Frame<'a> {
    Literal(Literal<'a>),
    Hole(Hole),
    /// Read by a function of its own, which must move on or leave.
    Custom {
        start: usize,
        read: fn(&mut Scanner),
    },
}

/// Code inside a string or markup.
#[derive(Clone, Copy)]
struct Hole {
    start: usize,
    close: u8,
    depth: usize,
    /// How to read what follows a `:`, if that starts a format.
    format: Option<Quote>,
}

/// The token before the scanner's place, comments aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Previous<'a> {
    /// The start of the text or of a hole.
    Nothing,
    Literal,
    Word(&'a [u8]),
    Symbol(u8),
}

impl<'a> Scanner<'a> {
    pub(super) fn run(lexis: &'static Lexis, text: &'a str) -> Scan<'a> {
        let mut scanner = Self {
            text: text.as_bytes(),
            lexis,
            at: after_mark(text),
            passages: Vec::new(),
            unclosed: Vec::new(),
            heredoc_starts: Vec::new(),
            frames: Vec::new(),
            piece: 0,
            heredocs: VecDeque::new(),
        };
        if matches!(scanner.rest(), [b'#', b'!', b'/' | b' ', ..]) {
            scanner.take_line(Context::Comment);
        } else if let Some(special) = lexis.special {
            (special.scan)(&mut scanner);
        }
        let stops = stops(lexis);
        while scanner.at < text.len() {
            match scanner.frames.last() {
                None => scanner.read_code(&stops, MAY_OPEN),
                Some(Frame::Hole(_)) => scanner.read_code(&stops, MAY_OPEN | MAY_END_HOLE),
                Some(Frame::Literal(literal)) => scanner.read_literal(*literal),
                Some(Frame::Custom { read, .. }) => read(&mut scanner),
            }
        }
        scanner.finish();
        let Self { passages, unclosed, heredoc_starts, .. } = scanner;
        Scan { text, lexis, passages, unclosed, heredoc_starts }
    }

    fn finish(&mut self) {
        if self.is_in_literal() {
            self.note(self.piece..self.at, Context::String);
        }
        match self.frames.first().copied().or(self.heredocs.front().copied().map(Frame::Literal)) {
            Some(Frame::Literal(Literal { start, .. })) => {
                self.note_unclosed(start, Context::String)
            }
            Some(Frame::Custom { start, .. }) => self.note_unclosed(start, Context::Text),
            Some(Frame::Hole(_)) | None => {}
        }
        self.unclosed.sort_by_key(|unclosed| unclosed.start);
    }

    fn read_code(&mut self, stops: &[u8; 256], mut reasons: u8) {
        if !self.heredocs.is_empty() {
            reasons |= MAY_START_HEREDOC;
        }
        let is_stop = |byte: &u8| stops[usize::from(*byte)] & reasons != 0;
        let Some(skipped) = self.rest().iter().position(is_stop) else {
            return self.advance(usize::MAX);
        };
        self.at += skipped;
        let byte = self.text[self.at];
        if byte == b'\n'
            && let Some(heredoc) = self.heredocs.pop_front()
            && self.push(Frame::Literal(heredoc))
        {
            // The scanner stays on the line break, since the very next line may end the heredoc.
            self.piece = self.at + 1;
            self.heredoc_starts.push(self.piece);
        } else if !(stops[usize::from(byte)] & MAY_OPEN != 0 && self.open(byte)) {
            self.step_in_hole(byte);
        }
    }

    fn open(&mut self, byte: u8) -> bool {
        let (lexis, rest) = (self.lexis, self.rest());
        let starts = |mark: &str| mark.as_bytes()[0] == byte && rest.starts_with(mark.as_bytes());
        if lexis.special.is_some_and(|hook| hook.starts.contains(&byte) && (hook.scan)(self)) {
            return true;
        }
        if let Some(comment) = lexis.block_comment.filter(|comment| starts(comment.open)) {
            self.take_block_comment(comment);
        } else if lexis.line_comments.iter().any(|mark| starts(mark)) {
            self.take_line(Context::Comment);
        } else if let Some(quote) = lexis.quotes.iter().find(|quote| starts(quote.mark)) {
            self.open_literal(Literal::new(self.at, *quote), quote.mark.len());
        } else if let Some(length) = lexis.words.quoted_length(rest) {
            self.at += length;
        } else {
            return false;
        }
        true
    }

    /// Passes one byte of code, which may end the hole that it is in.
    fn step_in_hole(&mut self, byte: u8) {
        if let Some(Frame::Hole(hole)) = self.frames.last_mut() {
            let format = hole.format.filter(|_| byte == b':');
            if hole.depth == 0 && (byte == hole.close || format.is_some()) {
                self.frames.pop();
                self.piece = self.at;
                self.frames.extend(format.map(|it| Frame::Literal(Literal::new(self.at, it))));
            } else if matches!(byte, b'(' | b'[' | b'{') {
                hole.depth += usize::from(hole.counts(byte));
            } else if matches!(byte, b')' | b']' | b'}') && hole.counts(byte) {
                hole.depth = hole.depth.saturating_sub(1);
            }
        }
        self.at += 1;
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn before(&self) -> &'a [u8] {
        &self.text[..self.at]
    }

    /// The code between the last passage and the scanner's place, where a prefix would be.
    pub fn code_before(&self) -> &'a [u8] {
        &self.text[self.passages.last().map_or(0, |passage| passage.bytes.end)..self.at]
    }

    pub fn is_at_line_start(&self) -> bool {
        matches!(self.before(), [] | [.., b'\n' | b'\r'] | [0xef, 0xbb, 0xbf])
    }

    /// The previous token, and the text up to its end.
    pub fn previous(&self) -> (Previous<'a>, &'a [u8]) {
        let floor = self.hole_start().unwrap_or(0);
        let mut before = self.before().trim_ascii_end();
        for passage in self.passages.iter().rev() {
            if passage.bytes.end < before.len() || passage.bytes.end <= floor {
                break;
            } else if passage.context != Context::Comment {
                return (Previous::Literal, &self.text[..passage.bytes.end]);
            }
            before = self.text[..passage.bytes.start].trim_ascii_end();
        }
        let previous = match (before.last(), last_word(before)) {
            _ if before.len() <= floor || before == "\u{feff}".as_bytes() => Previous::Nothing,
            (Some(symbol), []) => Previous::Symbol(*symbol),
            (_, word) => Previous::Word(word),
        };
        (previous, before)
    }

    /// Where the code starts, if the scanner is directly inside a hole.
    pub fn hole_start(&self) -> Option<usize> {
        match self.frames.last() {
            Some(Frame::Hole(hole)) => Some(hole.start),
            _ => None,
        }
    }

    /// The level of the string that the scanner is directly inside.
    pub fn level(&self) -> usize {
        match self.frames.last() {
            Some(Frame::Literal(literal)) => literal.level,
            _ => 0,
        }
    }

    /// Moves on, no further than the end.
    pub fn advance(&mut self, length: usize) {
        self.at = self.at.saturating_add(length).min(self.text.len());
    }

    /// Takes the next `length` bytes, and the rest of their last character, as a passage.
    pub fn take(&mut self, length: usize, context: Context) {
        self.take_from(self.at, length, context);
    }

    /// Like `take`, for a passage whose prefix is at `start`.
    pub fn take_from(&mut self, start: usize, length: usize, context: Context) {
        self.advance(length);
        self.at += self.rest().iter().take_while(|byte| **byte & 0xc0 == 0x80).count();
        self.note(start..self.at, context);
    }

    pub fn take_line(&mut self, context: Context) {
        self.take(memchr2(b'\n', b'\r', self.rest()).unwrap_or(usize::MAX), context);
    }

    /// Takes a passage from `start`, over an opening of `skipped` more bytes, to the end of `close`.
    pub fn take_until(&mut self, start: usize, skipped: usize, close: &[u8], context: Context) {
        self.advance(skipped);
        let found = memmem::find(self.rest(), close);
        if found.is_none() {
            self.note_unclosed(start, context);
        }
        self.take_from(start, found.map_or(usize::MAX, |at| at + close.len()), context);
    }

    pub fn take_block_comment(&mut self, comment: BlockComment) {
        let (open, close, rest) = (comment.open.as_bytes(), comment.close.as_bytes(), self.rest());
        if !comment.nests {
            return self.take_until(self.at, open.len(), close, Context::Comment);
        }
        let (mut length, mut depth) = (open.len(), 1);
        while depth > 0 {
            let Some(skipped) = memchr2(open[0], close[0], &rest[length..]) else {
                self.note_unclosed(self.at, Context::Comment);
                return self.take(usize::MAX, Context::Comment);
            };
            length += skipped;
            (length, depth) = match &rest[length..] {
                here if here.starts_with(close) => (length + close.len(), depth - 1),
                here if here.starts_with(open) => (length + open.len(), depth + 1),
                _ => (length + 1, depth),
            };
        }
        self.take(length, Context::Comment);
    }

    /// Enters a string whose opening has `length` more bytes.
    pub fn open_literal(&mut self, literal: Literal<'a>, length: usize) {
        if !self.is_in_literal() {
            self.piece = literal.start;
        }
        self.push(Frame::Literal(literal));
        self.advance(length);
    }

    /// Takes the `length` bytes that announce a heredoc, whose text starts on the next line.
    pub fn announce_heredoc(&mut self, heredoc: Literal<'a>, length: usize) {
        self.take(length, Context::String);
        if self.heredocs.len() < MAX_FRAMES {
            self.heredocs.push_back(heredoc);
        }
    }

    /// Enters code that follows an opening of `length` bytes and lasts until `close`.
    pub fn open_hole(&mut self, length: usize, close: u8, format: Option<Quote>) {
        let was_in_literal = self.is_in_literal();
        self.advance(length);
        let hole = Hole { start: self.at, close, depth: 0, format };
        if self.push(Frame::Hole(hole)) && was_in_literal {
            self.note(self.piece..self.at, Context::String);
        }
    }

    /// Inside a string: passes `skipped` bytes of it, then takes the word that follows as code.
    pub fn take_name(&mut self, skipped: usize) {
        self.advance(skipped);
        let length = first_word(self.rest()).len();
        if length > 0 && self.is_in_literal() {
            self.note(self.piece..self.at, Context::String);
            self.at += length;
            self.piece = self.at;
        }
    }

    /// Hands the text to `read`, until that calls `leave`.
    pub(super) fn enter(&mut self, start: usize, read: fn(&mut Scanner)) {
        self.push(Frame::Custom { start, read });
    }

    /// Returns the start that was given to `enter`.
    pub(super) fn leave(&mut self) -> usize {
        match self.frames.pop() {
            Some(Frame::Custom { start, .. }) => start,
            _ => self.at,
        }
    }

    pub(super) fn update_literal(&mut self, literal: Literal<'a>) {
        self.frames.pop();
        self.frames.push(Frame::Literal(literal));
    }

    pub(super) fn close_literal(&mut self) {
        self.frames.pop();
        if !self.is_in_literal() {
            self.note(self.piece..self.at, Context::String);
        }
    }

    pub fn note_unclosed(&mut self, start: usize, context: Context) {
        self.unclosed.push(Unclosed { start, context });
    }

    fn note(&mut self, bytes: Range<usize>, context: Context) {
        if !bytes.is_empty() {
            self.passages.push(Passage { bytes, context });
        }
    }

    fn push(&mut self, frame: Frame<'a>) -> bool {
        let has_room = self.frames.len() < MAX_FRAMES;
        self.frames.extend(has_room.then_some(frame));
        has_room
    }

    fn is_in_literal(&self) -> bool {
        matches!(self.frames.last(), Some(Frame::Literal(_)))
    }
}

impl Hole {
    /// Other brackets matter only if they can hide a `:`. In a shell they need not pair.
    fn counts(&self, bracket: u8) -> bool {
        self.format.is_some()
            || matches!((self.close, bracket), (b')', b'(' | b')') | (b'}', b'{' | b'}'))
    }
}

/// For each byte, the reasons to stop at it.
fn stops(lexis: &Lexis) -> [u8; 256] {
    let mut stops = [0; 256];
    let marks = (lexis.line_comments.iter().copied())
        .chain(lexis.block_comment.map(|comment| comment.open))
        .chain(lexis.quotes.iter().map(|quote| quote.mark));
    let openings = (marks.map(|mark| mark.as_bytes()[0]))
        .chain(lexis.special.iter().flat_map(|hook| hook.starts).copied())
        .chain(lexis.words.quotes.bytes());
    openings.for_each(|byte| stops[usize::from(byte)] |= MAY_OPEN);
    b"()[]{}:`".iter().for_each(|byte| stops[usize::from(*byte)] |= MAY_END_HOLE);
    stops[usize::from(b'\n')] |= MAY_START_HEREDOC;
    stops
}
