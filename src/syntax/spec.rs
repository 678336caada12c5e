//! All that is known of one language. No field has a default: a language states each thing, or
//! says that it lacks it.

use super::budget::Budget;
use super::check::Check;
use super::editing::Editing;
use super::extract::Extracted;
use super::lexis::Lexis;
use super::program::Semantics;
use super::{Code, Definition, Language, Testing};

pub(super) struct Spec {
    pub name: &'static str,
    /// The one language that stands for all that can use each other's names.
    pub family: Language,
    pub files: Files,
    /// `None` for a language whose `extract` reads tokens.
    pub grammar: Option<fn() -> tree_sitter::Language>,
    /// Query files. The language's own comes before inherited ones, since the first match wins.
    pub queries: &'static [&'static str],
    /// Runs the queries: `recover::find`, or a pass that first rewrites the text for the grammar.
    pub extract: fn(&Code, &Budget) -> Extracted,
    pub lexis: &'static Lexis,
    pub check: &'static Check,
    pub semantics: &'static Semantics,
    pub comments: Comments,
    pub recovery: Recovery,
    pub tests: Tests,
    pub editing: Editing,
    pub conventions: Conventions,
}

/// How a language's files are recognised.
pub(super) struct Files {
    pub suffixes: &'static [&'static str],
    pub names: &'static [&'static str],
    /// Programs on a `#!` line, without their version.
    pub interpreters: &'static [&'static str],
    /// Whether a path and text are this language's although the suffix is another's.
    pub claims: Option<fn(&str, &str) -> Option<Claim>>,
}

pub(super) enum Claim {
    Whole,
    /// Chunks still follow the language of the suffix. See `extract::layers`.
    ButNotChunks,
}

pub(super) struct Tests {
    /// The stems of test files, in which `*` is any text.
    pub files: &'static [&'static str],
    /// Further stems, which count only below a folder of tests.
    pub files_in_test_folders: &'static [&'static str],
    /// Judges a definition by itself and by its text up to its name. Test blocks, such as
    /// `it("...")`, are found by the query.
    pub recognise: Option<fn(&Definition, &str) -> Testing>,
}

/// The comments that belong to the definition below them.
pub(super) struct Comments {
    pub line: &'static str,
    pub other_line: Option<&'static str>,
    pub block: Option<(&'static str, &'static str)>,
    /// The quotes of a string that documents code.
    pub docstring: Option<&'static str>,
    /// Starts a line comment that speaks of the whole file, such as Rust's `//!`.
    pub of_file: Option<&'static str>,
}

impl Comments {
    pub const SLASHES: Self = Self {
        line: "//",
        other_line: None,
        docstring: None,
        block: Some(("/*", "*/")),
        of_file: None,
    };
    pub const HASH: Self =
        Self { line: "#", other_line: None, docstring: None, block: None, of_file: None };
}

/// What it takes to parse one block of a broken file alone.
pub(super) struct Recovery {
    /// Must precede code that does not start its file, such as `<?php`.
    pub opening: &'static str,
    /// The word that ends a block which no bracket opened.
    pub block_end: Option<&'static str>,
    /// Lines that start with `#` stand outside the nesting of blocks.
    pub has_directives: bool,
    /// A string in plain quotes may span lines.
    pub has_multiline_quotes: bool,
}

impl Recovery {
    /// For a language whose blocks are in brackets, and whose plain strings take one line.
    pub const PLAIN: Self =
        Self { opening: "", block_end: None, has_directives: false, has_multiline_quotes: false };
}

/// How a language's definitions are written and named, as far as searches and answers must know.
pub struct Conventions {
    /// A module holds methods as a class does.
    pub modules_hold_methods: bool,
    pub methods_elsewhere: MethodsElsewhere,
    /// A definition's type may stand on the line above its name.
    pub has_type_above_name: bool,
    /// A type is used with its keyword, as in `struct page`.
    pub has_tagged_types: bool,
    /// A file declares a package, which its folders need not spell.
    pub declares_package: bool,
    /// Its files often hold settings, so one that is named like a secret may be one.
    pub holds_settings: bool,
}

impl Conventions {
    /// For a language with none of these peculiarities.
    pub(super) const PLAIN: Self = Self {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
        holds_settings: false,
    };
}

/// Where a type may get methods outside the file that defines it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MethodsElsewhere {
    /// The type's own file at least declares every method.
    Nowhere,
    SameFolder,
    /// In any file with a `Kind::Impl` block of the type's name.
    ImplBlocks,
}
