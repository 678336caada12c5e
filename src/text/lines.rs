//! Lines, which only LF ends, counted from 1.

use std::borrow::Cow;
use std::ops::Range;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEndings {
    Lf,
    CrLf,
    Mixed,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_breaks).filter(|&at| at < text.len()).collect();
        Self { text, starts }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The line that holds byte `offset`.
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The bytes of lines `first..=last` with their endings, as far as they exist.
    pub fn range(&self, first: u32, last: u32) -> Range<usize> {
        let start_of = |index: u32| *self.starts.get(index as usize).unwrap_or(&self.text.len());
        let start = start_of(first.saturating_sub(1));
        start..start_of(last).max(start)
    }

    /// A line with its ending; empty past the end.
    pub fn raw(&self, number: u32) -> &'a str {
        &self.text[self.range(number, number)]
    }

    /// A line without its ending; empty past the end.
    pub fn get(&self, number: u32) -> &'a str {
        let raw = self.raw(number);
        raw.strip_suffix("\r\n").or_else(|| raw.strip_suffix('\n')).unwrap_or(raw)
    }
}

impl LineEndings {
    /// `None` for a text without a line break.
    pub fn of(text: &str) -> Option<Self> {
        match (text.matches('\n').count(), text.matches("\r\n").count()) {
            (0, _) => None,
            (_, 0) => Some(Self::Lf),
            (all, crlf) if all == crlf => Some(Self::CrLf),
            _ => Some(Self::Mixed),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lf => "LF",
            Self::CrLf => "CRLF",
            Self::Mixed => "mixed",
        }
    }
}

/// A text whose lines end with CR alone, with LF in their place, which moves no byte. `None` for any other.
pub fn without_lone_cr(text: &str) -> Option<String> {
    (!text.contains('\n') && text.contains('\r')).then(|| text.replace('\r', "\n"))
}

/// The longest start of `text` that fits in `bytes`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most about `limit` bytes of `text`, with `…` where it was cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    clip_around(text, 0, limit)
}

/// A caller's text as an answer repeats it: clipped, and on one line, so that no part of it can
/// pass for a line of the answer.
pub fn echo(text: &str, limit: usize) -> String {
    clip(&one_line(head(text, limit + 4)), limit).into_owned()
}

/// Writes line breaks as `\xNN`, as the names of files are spelled.
pub fn one_line(text: &str) -> Cow<'_, str> {
    match text.contains(['\n', '\r']) {
        true => text.replace('\n', r"\x0A").replace('\r', r"\x0D").into(),
        false => text.into(),
    }
}

/// Like [`clip`], but keeps byte `focus` in view.
pub fn clip_around(text: &str, focus: usize, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let wanted = if focus < limit * 2 / 3 { 0 } else { focus - limit / 3 };
    let start = text.floor_char_boundary(wanted.min(text.len() - limit));
    let end = text.floor_char_boundary(start + limit);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len())).into()
}
