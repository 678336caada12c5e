//! What a language tells the scanner.

use super::{Scanner, Words};

/// A language's comments, strings and words.
pub struct Lexis {
    pub(in crate::syntax) line_comments: &'static [&'static str],
    pub(in crate::syntax) block_comment: Option<BlockComment>,
    /// The first whose opening matches is taken, so longer ones come first.
    pub(in crate::syntax) quotes: &'static [Quote],
    /// The forms that a table cannot describe. It is asked before the table, and also at the start
    /// of the text.
    pub(in crate::syntax) special: Option<Hook>,
    /// A string that is a statement of its own documents the code, and is indented with it.
    pub(in crate::syntax) has_docstrings: bool,
    pub(in crate::syntax) words: Words,
    /// The words that cannot be names, with blanks between them.
    pub(in crate::syntax) keywords: &'static str,
}

/// A function that the scanner calls at certain bytes.
#[derive(Clone, Copy)]
pub struct Hook {
    pub starts: &'static [u8],
    /// Moves the scanner on and returns true, or does nothing and returns false. To keep the scan
    /// linear, it looks only a bounded way past what it takes.
    pub scan: fn(&mut Scanner) -> bool,
}

#[derive(Clone, Copy)]
pub struct BlockComment {
    pub open: &'static str,
    pub close: &'static str,
    pub nests: bool,
}

impl BlockComment {
    pub const FLAT: Self = Self { open: "/*", close: "*/", nests: false };
    pub const NESTED: Self = Self { nests: true, ..Self::FLAT };
}

/// A kind of string.
#[derive(Clone, Copy)]
pub struct Quote {
    /// What opens and closes it.
    pub mark: &'static str,
    pub escape: Option<u8>,
    pub is_multiline: bool,
    /// Finds the code inside it.
    pub holes: Option<Hook>,
}

impl Quote {
    /// A string on one line, with backslash escapes.
    pub const fn new(mark: &'static str) -> Self {
        Self { mark, escape: Some(b'\\'), is_multiline: false, holes: None }
    }

    pub const fn multiline(self) -> Self {
        Self { is_multiline: true, ..self }
    }

    pub const fn raw(self) -> Self {
        Self { escape: None, ..self }
    }

    pub const fn with_holes(self, holes: Hook) -> Self {
        Self { holes: Some(holes), ..self }
    }
}
