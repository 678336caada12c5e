//! From a text to the definitions that a language's queries find in it.

pub(super) mod layers;
mod members;
pub(super) mod nesting;
pub(super) mod recover;
mod resume;
pub(super) mod rules;
mod walk;

use std::ops::Range;

use tree_sitter::Tree;

use super::budget::Budget;
use super::names::Name;
use super::parse::{Parsed, parse};
use super::rewritten::Rewritten;
use super::{Code, Kind};
use layers::Layer;
use walk::Walk;

/// Each level of macros inside macros parses its text once more.
const MAX_ITEMS_DEPTH: usize = 4;

/// In one file. It bounds memory.
pub(super) const MAX_DEFINITIONS: usize = 200_000;

/// A definition that does not know yet what encloses it.
#[derive(Clone)]
pub(super) struct RawDefinition {
    pub name: Name,
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub is_declaration: bool,
    pub is_unbraced: bool,
    pub layer: Layer,
    /// For a `Layer::Member`, the end of the function that gives `this` its meaning.
    pub receiver_end: Option<usize>,
}

#[derive(Default)]
pub(super) struct Extracted {
    /// In no particular order, with the offsets of `Code::text`.
    pub found: Vec<RawDefinition>,
    /// A limit left some of the text unread.
    pub is_cut: bool,
    /// The tree, if it has errors.
    pub broken_tree: Option<Tree>,
    /// The tree, if it has none and its offsets are those of the code.
    pub clean_tree: Option<Tree>,
}

/// What the parser is given in place of a file's code.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    /// The code itself, or a masked copy with the same offsets.
    Aligned(&'a str),
    Rewritten(&'a Rewritten),
}

/// One parse. An input takes several if it is too long for one, or has items inside macros.
pub(super) struct Piece<'a> {
    pub tree: &'a Tree,
    /// The text of `tree`.
    pub text: &'a str,
    input: Input<'a>,
    /// Where `text` starts in the input.
    start: usize,
}

pub(super) fn find(code: &Code, input: Input, budget: &Budget) -> Extracted {
    let whole = match input {
        Input::Aligned(text) => text,
        Input::Rewritten(rewritten) => rewritten.text(),
    };
    let mut extracted = Extracted::default();
    let mut pending = vec![(0..whole.len(), 0)];
    while let Some((range, depth)) =
        pending.pop().filter(|_| extracted.found.len() < MAX_DEFINITIONS)
    {
        let Some(text) = whole.get(range.clone()) else {
            continue;
        };
        let Some(Parsed { tree, is_cut }) = parse(code.language, text, budget) else {
            extracted.is_cut = true;
            continue;
        };
        let piece = Piece { tree: &tree, text, input, start: range.start };
        let Walk { mut found, mut items, .. } = Walk::over(code.language, &piece, budget);
        match is_cut.then(|| resumption(&piece, &found)).flatten() {
            Some(rest) => {
                found.retain(|one| one.bytes.start < rest);
                items.retain(|items| items.start < rest);
                pending.push((piece.to_input(rest..text.len()), depth));
            }
            None => extracted.is_cut |= is_cut,
        }
        extracted.found.extend(found.into_iter().map(|one| one.moved(|it| piece.to_code(it))));
        if depth < MAX_ITEMS_DEPTH {
            pending.extend(items.into_iter().map(|items| (piece.to_input(items), depth + 1)));
        }
        if range == (0..whole.len()) && !is_cut {
            match (tree.root_node().has_error(), input) {
                (true, _) => extracted.broken_tree = Some(tree.clone()),
                (false, Input::Aligned(_)) => extracted.clean_tree = Some(tree.clone()),
                (false, Input::Rewritten(_)) => {}
            }
        }
    }
    extracted.is_cut |= extracted.found.len() >= MAX_DEFINITIONS || budget.is_overdrawn();
    extracted
}

/// Where to parse on from after a cut: at the last definition that starts a line, unless that is
/// so early that the same text would be parsed again and again.
fn resumption(piece: &Piece, found: &[RawDefinition]) -> Option<usize> {
    let starts = found.iter().filter(|one| one.layer == Layer::Base).map(|one| one.bytes.start);
    let last = starts
        .filter(|start| piece.text.get(..*start).is_some_and(|before| before.ends_with('\n')))
        .max()?;
    (last > piece.tree.root_node().end_byte() / 2).then_some(last)
}

impl Piece<'_> {
    /// The bytes of `Code::text` for some bytes of the tree. `Code::to_file` takes them further.
    pub fn to_code(&self, bytes: Range<usize>) -> Range<usize> {
        match self.input {
            Input::Aligned(_) => self.to_input(bytes),
            Input::Rewritten(rewritten) => rewritten.to_original(self.to_input(bytes)),
        }
    }

    /// A tree may end one byte past its text.
    fn to_input(&self, bytes: Range<usize>) -> Range<usize> {
        let shift = |offset: usize| self.start + offset.min(self.text.len());
        shift(bytes.start)..shift(bytes.end)
    }
}

impl RawDefinition {
    pub fn new(name: Name, kind: Kind, bytes: Range<usize>) -> Self {
        let (is_declaration, is_unbraced) = (false, false);
        Self {
            name,
            kind,
            bytes,
            is_declaration,
            is_unbraced,
            layer: Layer::Base,
            receiver_end: None,
        }
    }

    /// The same definition in another text, given where its bytes lie there.
    fn moved(mut self, map: impl Fn(Range<usize>) -> Range<usize>) -> Self {
        self.name.offset = map(self.name.offset..self.name.offset).start;
        self.bytes = map(self.bytes);
        self.receiver_end = self.receiver_end.map(|end| map(end..end).end);
        self
    }
}
