//! Java.

mod lexis;
mod lower;
pub(super) mod moving;
mod semantics;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Definition, Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Java",
    family: Language::Java,
    files: Files { suffixes: &["java"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &Check {
        rules: &[slips::try_without_catch_or_finally],
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*Test", "*Tests"],
        files_in_test_folders: &["Test*", "*TestCase", "*Spec", "*IT"],
        recognise: Some(recognise_test),
    },
    editing: Editing {
        moving: Some(&moving::MOVING),
        semicolon_ends_variants: true,
        ..Editing::PLAIN
    },
    conventions: Conventions { declares_package: true, ..Conventions::PLAIN },
};

/// JUnit's and TestNG's rules, which hold in any language of the JVM.
pub(super) fn recognise_test(definition: &Definition, head: &str) -> Testing {
    let marks = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
    Testing::by_mark(definition, head, &marks).or(Testing::by_name(definition, &["test"]))
}
