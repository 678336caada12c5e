//! C#.

mod conditions;
mod lexis;
mod lower;
mod modules;
mod semantics;
#[cfg(test)]
mod tests;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "C#",
    family: Language::CSharp,
    files: Files { suffixes: &["cs", "csx"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: conditions::find,
    lexis: &lexis::LEXIS,
    check: &Check {
        has_directives: true,
        rules: &[slips::unpaired_in_conditions, slips::try_without_catch_or_finally],
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery { has_directives: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["*Test", "*Tests"],
        files_in_test_folders: &["Test*", "*Spec", "*Specs", "*Fixture"],
        recognise: Some(|definition, head| {
            let marks = [
                "Test",
                "TestCase",
                "TestCaseSource",
                "Fact",
                "Theory",
                "TestMethod",
                "DataTestMethod",
            ];
            Testing::by_mark(definition, head, &marks)
        }),
    },
    editing: Editing::PLAIN,
    conventions: Conventions::PLAIN,
};
