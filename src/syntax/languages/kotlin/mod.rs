//! Kotlin.

mod lexis;
mod lower;
mod mask;
mod semantics;
#[cfg(test)]
mod tests;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Kotlin",
    family: Language::Java,
    files: Files { suffixes: &["kt", "kts"], names: &[], interpreters: &["kotlin"], claims: None },
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: mask::find,
    lexis: &lexis::LEXIS,
    check: &Check {
        rules: &[slips::try_without_catch_or_finally],
        suspicions: &[slips::dangling_operator],
        ..Check::BRACKETS
    },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*Test", "*Tests"],
        files_in_test_folders: &["Test*", "*TestCase", "*Spec", "*IT"],
        recognise: Some(super::java::recognise_test),
    },
    editing: Editing {
        moving: Some(&super::java::moving::MOVING),
        semicolon_ends_variants: true,
        prefaces: &["context"],
        ..Editing::PLAIN
    },
    conventions: Conventions { declares_package: true, ..Conventions::PLAIN },
};
