//! How a language's imports are written again when a file or a definition moves.
//!
//! Imports are read from tokens, wherever in a file they stand. A new specifier is checked by the
//! language's own module rules, against the workspace as it will be.

mod imports;
mod names;
mod relocation;
mod transfer;

use std::ops::Range;

pub use imports::{Form, ImportList, Imports, Linking, Taken};
pub(super) use imports::{after_line, change_statement, deletion, in_order, whole_lines};
pub(super) use names::free_words;
pub use relocation::Relocation;
pub(super) use relocation::{below, relative};
pub use transfer::{Texts, Transfer, Transferred};

use super::Language;
use super::check::Source;
use super::lexis::TokenKind;
use crate::text::Splice;

pub struct Moving {
    /// Keeps one file's imports right, whether it or what it imports has moved.
    pub(super) mend: fn(&Relocation, &mut Mending),
    /// Code may use a file without its name, by naming only its folder.
    pub names_folders: bool,
    pub(super) carrier: Carrier,
}

/// What keeps the code right when one definition moves.
pub(super) enum Carrier {
    Imports(&'static dyn Imports),
    Transfer(fn(&Transfer, &mut dyn Texts) -> Transferred),
}

/// The changes to one file's code.
#[derive(Default)]
pub struct Mends {
    /// They ascend, and their text ends lines with LF.
    pub splices: Vec<Splice>,
    /// What could not be mended, by its offset.
    pub left: Vec<(usize, String)>,
}

/// One file, while its imports are mended.
pub(super) struct Mending<'a> {
    pub source: &'a Source<'a>,
    /// Where it is before the move.
    pub path: &'a str,
    pub new_path: String,
    mends: Mends,
}

impl Mends {
    /// `None` for a language whose imports are not mended.
    pub fn of(language: Language, path: &str, code: &str, relocation: &Relocation) -> Option<Self> {
        let (moving, source) = (language.editing().moving?, Source::new(language, code, false));
        let new_path = relocation.new_path(path);
        let mut mending = Mending { source: &source, path, new_path, mends: Self::default() };
        (moving.mend)(relocation, &mut mending);
        mending.mends.splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        Some(mending.mends)
    }
}

impl Mending<'_> {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        if self.source.text[range.clone()] != text {
            self.mends.splices.push(Splice { range, text });
        }
    }

    pub fn leave(&mut self, offset: usize, why: impl Into<String>) {
        self.mends.left.push((offset, why.into()));
    }

    pub fn leave_import(&mut self, offset: usize, specifier: &str) {
        self.leave(offset, format!("no new spelling was found for the import of {specifier}"));
    }

    pub fn has_moved(&self) -> bool {
        self.path != self.new_path
    }
}

impl Source<'_> {
    /// The index after the words that `first` starts and dots join.
    pub(super) fn dotted_end(&self, first: usize) -> usize {
        let mut end = first + 1;
        while self.at(end) == "." && self.kind(end + 1) == Some(TokenKind::Word) {
            end += 2;
        }
        end
    }

    /// The bytes from the start of one token to the end of the one before `end`.
    pub(super) fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.start(tokens.start);
        start
            ..self
                .tokens
                .get(tokens.end.wrapping_sub(1))
                .map_or(start, |it| it.bytes.end.max(start))
    }

    /// Those tokens' text, without the blanks between them.
    pub(super) fn joined(&self, tokens: Range<usize>) -> String {
        tokens.map(|index| self.at(index)).collect()
    }

    /// The bytes inside the quotes of a plain string.
    pub(super) fn quoted(&self, index: usize) -> Option<Range<usize>> {
        let bytes = &self.tokens.get(index).filter(|it| it.kind == TokenKind::String)?.bytes;
        match self.at(index).as_bytes() {
            [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => {
                Some(bytes.start + 1..bytes.end - 1)
            }
            _ => None,
        }
    }

    /// The start of the line after the comments that speak of the file: a `#!` line, and those that
    /// a blank line sets apart from the code.
    pub(super) fn after_file_comments(&self) -> usize {
        let head = &self.text[..self.start(0)];
        let blank = head.rfind("\n\n").or(head.rfind("\n\r\n")).map(|at| after_line(head, at + 1));
        let is_between_comments = |at: &usize| head[..*at].rfind("/*") <= head[..*at].rfind("*/");
        match blank.filter(is_between_comments) {
            _ if self.tokens.is_empty() => head.len(),
            Some(at) => at,
            None if head.starts_with("#!") => after_line(head, 0),
            None => head.len() - head.trim_start_matches('\u{feff}').len(),
        }
    }

    /// Whether a word stands by itself, and is no member of what precedes it.
    pub(super) fn is_free_word(&self, index: usize) -> bool {
        let is_member = self.before(index) == "." && self.at(index.wrapping_sub(2)) != ".";
        self.kind(index) == Some(TokenKind::Word) && !is_member
    }
}
