//! Dart.

mod lexis;
mod lower;
mod modules;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Dart",
    family: Language::Dart,
    files: Files { suffixes: &["dart"], names: &[], interpreters: &["dart"], claims: None },
    grammar: Some(|| tree_sitter_dart::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check {
        rules: &[|source| slips::try_without(source, "on catch finally")],
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests { files: &["*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing { semicolon_ends_variants: true, ..Editing::PLAIN },
    conventions: Conventions {
        methods_elsewhere: MethodsElsewhere::ImplBlocks,
        holds_settings: true,
        ..Conventions::PLAIN
    },
};
