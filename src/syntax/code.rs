//! The code in a file, with the way back to the file's bytes.

use std::ops::Range;

use super::Language;
use super::embedded::{Container, END_OF_SCRIPT, Embedded, Notebook, Template};
use crate::text::Splice;

/// All of a file's code as one text in one language. For plain source that is the file itself.
pub struct Code<'a> {
    pub language: Language,
    /// The language whose definitions the chunks follow. See `extract::layers`.
    pub(super) chunked_as: Language,
    file: &'a str,
    /// The code that lies in a file of another kind, as one text.
    embedded: Option<Embedded>,
}

impl<'a> Code<'a> {
    /// `None` for a file with none of our languages.
    pub fn of(path: &str, text: &'a str) -> Option<Self> {
        if let Some(container) = Container::of(path) {
            let embedded = container.read(text)?;
            let plain = Self::plain(embedded.language, text);
            return Some(Self { embedded: Some(embedded), ..plain });
        }
        let (language, chunked_as) = Language::detect_with_chunking(path, text)?;
        Some(Self { chunked_as, ..Self::plain(language, text) })
    }

    pub fn plain(language: Language, text: &'a str) -> Self {
        Self { language, chunked_as: language, file: text, embedded: None }
    }

    pub fn text(&self) -> &str {
        self.embedded.as_ref().map_or(self.file, |embedded| embedded.code.text())
    }

    pub fn file_text(&self) -> &'a str {
        self.file
    }

    pub fn is_embedded(&self) -> bool {
        self.embedded.is_some()
    }

    /// False if `text` may be invalid although the file is sound, as with a server's template.
    pub(super) fn is_checkable(&self) -> bool {
        self.embedded.as_ref().is_none_or(|embedded| embedded.is_checkable)
    }

    pub(super) fn template(&self) -> Option<&Template> {
        self.embedded.as_ref().map(|embedded| &embedded.template)
    }

    /// The splices of the file at `path` that make these, which ascend, in `text`. `None` if the
    /// file would then not hold the code that was meant, as when a splice spans two cells.
    pub fn splices_in_file(&self, path: &str, splices: Vec<Splice>) -> Option<Vec<Splice>> {
        if !self.is_embedded() {
            return Some(splices);
        }
        let notebook = Notebook::of(path, self.file);
        let in_file = |Splice { range, text }: &Splice| {
            let is_deletion = notebook.is_some() && text.is_empty();
            let range = if is_deletion { self.without_cell_gaps(range) } else { range.clone() };
            let Range { start, end } = self.to_file(range.clone());
            let bytes = start..if range.is_empty() { start } else { end.max(start) };
            let Some(notebook) = &notebook else {
                return Some(Splice { range: bytes, text: text.clone() });
            };
            // The line break after a cell's last line is not in the file.
            let is_past_cell =
                self.from_file(start).is_none() && self.text()[..range.start].ends_with('\n');
            let needs_break =
                is_past_cell && !text.is_empty() && !self.file[..start].ends_with("\\n");
            notebook.splice(bytes, &[if needs_break { "\n" } else { "" }, text].concat())
        };
        let in_file: Vec<Splice> = splices.iter().map(in_file).collect::<Option<_>>()?;
        let (meant, file) =
            (Splice::apply(self.text(), &splices)?, Splice::apply(self.file, &in_file)?);
        let made = Code::of(path, &file);
        // Blank lines and `END_OF_SCRIPT` may be additions of ours, which an emptied script loses.
        let lines = |text: &str| -> Vec<String> {
            let lines =
                text.lines().filter(|line| !matches!(line.trim_ascii(), "" | END_OF_SCRIPT));
            lines.map(str::to_owned).collect()
        };
        (lines(made.as_ref().map_or("", Code::text)) == lines(&meant)).then_some(in_file)
    }

    /// A deletion may take the blank lines around a definition, but not those that part two cells.
    fn without_cell_gaps(&self, range: &Range<usize>) -> Range<usize> {
        let text = self.text().get(range.clone()).unwrap_or_default();
        let is_gap = |at: &usize| self.to_file(*at..at + 1).is_empty();
        let mut before = range.start..range.end - text.trim_ascii_start().len();
        let mut after = range.start + text.trim_ascii_end().len()..range.end;
        let start = before.rfind(is_gap).map_or(range.start, |at| at + 1);
        start..after.find(is_gap).unwrap_or(range.end).max(start)
    }

    /// The file's bytes for some bytes of `text`.
    pub fn to_file(&self, bytes: Range<usize>) -> Range<usize> {
        match &self.embedded {
            Some(embedded) => embedded.code.to_original(bytes),
            None => bytes,
        }
    }

    /// Where a byte of the file lies in `text`, unless it is no code.
    pub fn from_file(&self, offset: usize) -> Option<usize> {
        match &self.embedded {
            Some(embedded) => embedded.code.find_original(offset),
            None => Some(offset),
        }
    }
}
