//! How the grammar nests a text, for comparing it before and after an edit.

use tree_sitter::Tree;

use super::Language;
use super::budget::Budget;
use super::parse::parse;

pub struct Structure(Tree);

impl Structure {
    /// `None` past the limits of one parse.
    pub fn of(language: Language, text: &str) -> Option<Self> {
        let parsed = parse(language, text, &Budget::for_text(text))?;
        (!parsed.is_cut).then_some(Self(parsed.tree))
    }

    /// For code that does not start its file.
    pub fn of_fragment(language: Language, code: &str) -> Option<Self> {
        Self::of(language, &[language.spec().recovery.opening, code].concat())
    }

    /// Grammars lag their languages, so a text that is not clean may still be valid.
    pub fn is_clean(&self) -> bool {
        !self.0.root_node().has_error()
    }

    /// The kinds of the nodes that hold byte `offset`, outermost first.
    pub fn nesting_at(&self, offset: usize) -> Vec<&str> {
        let (mut node, mut kinds) = (self.0.root_node(), Vec::new());
        let Some(leaf) = node.descendant_for_byte_range(offset, offset + 1) else { return kinds };
        while let Some(child) = node.child_with_descendant(leaf).filter(|_| node != leaf) {
            kinds.push(child.kind());
            node = child;
        }
        kinds
    }
}
