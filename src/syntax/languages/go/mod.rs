//! Go.

mod lexis;
mod lower;
mod modules;
mod moving;
mod semantics;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::{Editing, Groups};
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};
use crate::syntax::{Definition, Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Go",
    family: Language::Go,
    files: Files { suffixes: &["go"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*_test"],
        files_in_test_folders: &[],
        recognise: Some(recognise_test),
    },
    editing: Editing {
        moving: Some(&moving::MOVING),
        groups: Some(Groups {
            keywords: &["const", "type", "var"],
            other_keywords: &["func", "import"],
        }),
        pragmas: &["//go:build", "// +build", "//go:generate"],
        ..Editing::PLAIN
    },
    conventions: Conventions {
        methods_elsewhere: MethodsElsewhere::SameFolder,
        ..Conventions::PLAIN
    },
};

/// `TestCart` and `Test_cart` are tests, and `Testify` is none.
fn recognise_test(definition: &Definition, _: &str) -> Testing {
    let is_prefix = |prefix: &&str| {
        definition
            .name
            .strip_prefix(prefix)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let prefix = ["Test", "Benchmark", "Fuzz", "Example"].into_iter().find(is_prefix);
    Testing::by_name(definition, prefix.as_slice())
}
