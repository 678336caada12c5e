//! Rust.

mod check;
mod lexis;

use crate::syntax::Language;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "Rust",
    family: Language::Rust,
    files: Files { suffixes: &["rs"], names: &[], interpreters: &["rust-script"], claims: None },
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    comments: Comments { of_file: Some("//!"), ..Comments::SLASHES },
    recovery: Recovery {
        opening: "",
        block_end: None,
        has_directives: false,
        has_multiline_quotes: true,
    },
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::ImplBlocks,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
    },
};
