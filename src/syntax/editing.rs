//! What an edit of a whole definition must know of its language.

use super::Language;
use super::moving::Moving;

pub struct Editing {
    pub blocks: Blocks,
    pub groups: Option<Groups>,
    /// A `;` after a variant ends the list of variants, and is no part of the last one.
    pub semicolon_ends_variants: bool,
    /// What may stand before a definition only to export it, written without blanks.
    pub exports: &'static [&'static str],
    /// A line such as `word(…)` above a definition is a part of it that the grammar does not know.
    pub prefaces: &'static [&'static str],
    /// In lower case. A comment with one of these is about its file or region, and not the definition below it.
    pub pragmas: &'static [&'static str],
    /// `None` if a move only lists the imports that it affects.
    pub moving: Option<&'static Moving>,
}

/// What becomes of a block that loses its last statement.
pub enum Blocks {
    MayBeEmpty,
    /// A `:` and indentation make a block, which then needs the filler.
    Indented {
        filler: &'static str,
    },
    /// No word of the first list may be followed by one of the second.
    NeverEmpty {
        starts: &'static [&'static str],
        ends: &'static [&'static str],
    },
}

/// Brackets that share one keyword among several definitions, as Go's `const ( … )` does. A member
/// that is only a name repeats the value of the one before it.
pub struct Groups {
    pub keywords: &'static [&'static str],
    /// What else starts a definition, and so must stay outside a group.
    pub other_keywords: &'static [&'static str],
}

impl Editing {
    /// For a language with none of these peculiarities.
    pub(super) const PLAIN: Self = Self {
        blocks: Blocks::MayBeEmpty,
        groups: None,
        semicolon_ends_variants: false,
        exports: &[],
        prefaces: &[],
        pragmas: &[],
        moving: None,
    };
}

impl Language {
    pub fn editing(self) -> &'static Editing {
        &self.spec().editing
    }
}
