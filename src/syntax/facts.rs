//! What the index keeps about one file. Facts hold no path and nothing of any other file.

use super::budget::Budget;
use super::extract::nesting;
use super::{Code, Definition};

#[derive(Clone, Debug, Default)]
pub struct FileFacts {
    /// In source order, with parents before their children. Bytes and lines are the file's.
    pub definitions: Vec<Definition>,
    /// A limit ended the parse early, so definitions may be missing.
    pub is_cut: bool,
}

impl FileFacts {
    pub fn of(code: &Code) -> Self {
        let (language, text) = (code.language, code.text());
        let extracted = (language.spec().extract)(code, &Budget::for_text(text));
        Self {
            definitions: nesting::arrange(language, text, extracted.found),
            is_cut: extracted.is_cut,
        }
    }
}
