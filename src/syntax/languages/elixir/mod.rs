//! Elixir.

mod check;
mod lexis;
mod lower;
mod semantics;
mod spans;

use crate::syntax::Language;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Elixir",
    family: Language::Elixir,
    files: Files { suffixes: &["ex", "exs"], names: &[], interpreters: &["elixir"], claims: None },
    grammar: Some(|| tree_sitter_elixir::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: spans::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    comments: Comments::HASH,
    recovery: Recovery { block_end: Some("end"), has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests { files: &["*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
