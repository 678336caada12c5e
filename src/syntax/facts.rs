//! What the index keeps about one file. Facts hold no path and nothing of any other file.

use super::budget::Budget;
use super::extract::Extracted;
use super::extract::layers::Layers;
use super::program::{Program, stored_outline};
use super::{Code, Definition};
use crate::text::without_lone_cr;

#[derive(Clone, Debug, Default)]
pub struct FileFacts {
    /// In source order, with parents before their children. Bytes and lines are the file's.
    pub definitions: Vec<Definition>,
    /// Calls such as `it("...")` and the suites around them, each named by its title.
    pub test_blocks: Vec<Definition>,
    /// Imports and exports, and the declared types, parameters and bases of what other files can see.
    pub outline: Program,
    /// A limit ended the parse early, so definitions may be missing.
    pub is_cut: bool,
    /// The definitions that chunks follow, where those differ from the reported ones.
    pub(super) chunked: Option<Vec<Definition>>,
}

impl FileFacts {
    pub fn of(code: &Code) -> Self {
        let extract =
            |code: &Code| (code.language.spec().extract)(code, &Budget::for_text(code.text()));
        let mut extracted = extract(code);
        if code.chunked_as != code.language {
            extracted =
                extracted.superseding(extract(&Code::plain(code.chunked_as, code.text())).found);
        }
        // Grammars run a line comment on to the next LF, which would hide all that follows it.
        if let Some(text) = without_lone_cr(code.text()) {
            extracted = extract(&Code::plain(code.language, &text)).superseding(extracted.found);
        }
        let Extracted { found, is_cut, clean_tree, .. } = extracted;
        let Layers { reported, chunked, test_blocks } = Layers::of(code, found);
        let outline = stored_outline(code, clean_tree.as_ref(), &reported, is_cut);
        Self { definitions: reported, test_blocks, outline, is_cut, chunked }
    }

    /// The facts of code that could not be parsed at all.
    pub fn unread() -> Self {
        Self { is_cut: true, ..Self::default() }
    }

    /// Empty for a file with none of our languages.
    pub fn of_file(path: &str, text: &str) -> Self {
        Code::of(path, text).map(|code| Self::of(&code)).unwrap_or_default()
    }
}
