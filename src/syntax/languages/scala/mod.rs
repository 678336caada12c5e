//! Scala.

mod lexis;
mod lower;
mod semantics;
#[cfg(test)]
mod tests;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Scala",
    family: Language::Java,
    files: Files {
        suffixes: &["scala", "sc", "sbt"],
        names: &[],
        interpreters: &["scala"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_scala::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*Test", "*Tests", "*Spec"],
        files_in_test_folders: &["Test*", "*TestCase", "*Suite"],
        recognise: Some(super::java::recognise_test),
    },
    editing: Editing::PLAIN,
    conventions: Conventions { declares_package: true, ..Conventions::PLAIN },
};
