//! Zig.

mod lexis;
mod lower;
mod modules;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Zig",
    family: Language::Zig,
    files: Files { suffixes: &["zig"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_zig::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    comments: Comments { block: None, of_file: Some("//!"), ..Comments::SLASHES },
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*_test", "test", "tests"],
        files_in_test_folders: &[],
        recognise: None,
    },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
