//! R.

mod lexis;
mod lower;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "R",
    family: Language::R,
    files: Files {
        suffixes: &["R", "r"],
        names: &[".Rprofile"],
        interpreters: &["Rscript"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_r::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    comments: Comments::HASH,
    recovery: Recovery { has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests { files: &["test-*", "test_*"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
