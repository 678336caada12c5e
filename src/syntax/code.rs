//! The code in a file, with the way back to the file's bytes.

use std::ops::Range;

use super::Language;
use super::rewritten::Rewritten;
use crate::text::Splice;

/// All of a file's code as one text in one language. For plain source that is the file itself.
pub struct Code<'a> {
    pub language: Language,
    /// The language whose definitions the chunks follow. See `extract::layers`.
    pub(super) chunked_as: Language,
    file: &'a str,
    /// The code that lies in a file of another kind, joined in the file's order.
    embedded: Option<Rewritten>,
}

impl<'a> Code<'a> {
    /// `None` for a file with none of our languages.
    pub fn of(path: &str, text: &'a str) -> Option<Self> {
        let (language, chunked_as) = Language::detect_with_chunking(path, text)?;
        Some(Self { chunked_as, ..Self::plain(language, text) })
    }

    pub fn plain(language: Language, text: &'a str) -> Self {
        Self { language, chunked_as: language, file: text, embedded: None }
    }

    pub fn text(&self) -> &str {
        self.embedded.as_ref().map_or(self.file, Rewritten::text)
    }

    pub fn file_text(&self) -> &'a str {
        self.file
    }

    pub fn is_embedded(&self) -> bool {
        self.embedded.is_some()
    }

    /// The file's bytes for some bytes of `text`.
    pub fn to_file(&self, bytes: Range<usize>) -> Range<usize> {
        match &self.embedded {
            Some(embedded) => embedded.to_original(bytes),
            None => bytes,
        }
    }

    /// Changes of `text` as changes of the file. `None` if one of them reaches beyond the code.
    pub fn splices_in_file(&self, splices: Vec<Splice>) -> Option<Vec<Splice>> {
        let in_file = |Splice { range, text }| {
            let bytes = self.to_file(range.clone());
            let is_same = self.file.get(bytes.clone()) == self.text().get(range);
            is_same.then_some(Splice { range: bytes, text })
        };
        splices.into_iter().map(in_file).collect()
    }

    /// Where a byte of the file lies in `text`, unless it is no code.
    pub fn from_file(&self, offset: usize) -> Option<usize> {
        match &self.embedded {
            Some(embedded) => embedded.find_original(offset),
            None => Some(offset),
        }
    }
}
