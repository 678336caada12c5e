//! Elixir.

mod check;
mod lexis;
mod lower;
mod semantics;
mod spans;

use crate::syntax::Language;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};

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
    recovery: Recovery {
        opening: "",
        block_end: Some("end"),
        has_directives: false,
        has_multiline_quotes: true,
    },
    tests: Tests { files: &["*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
        holds_settings: true,
    },
};
