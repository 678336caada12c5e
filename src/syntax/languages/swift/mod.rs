//! Swift.

mod lexis;
mod lower;
mod semantics;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Swift",
    family: Language::Swift,
    files: Files { suffixes: &["swift"], names: &[], interpreters: &["swift"], claims: None },
    grammar: Some(|| tree_sitter_swift::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &Check { suspicions: &[slips::dangling_operator], ..Check::BRACKETS },
    semantics: &semantics::SEMANTICS,
    comments: Comments::SLASHES,
    recovery: Recovery { has_directives: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["*Test", "*Tests"],
        files_in_test_folders: &["*Spec", "*TestCase"],
        recognise: Some(|definition, head| {
            Testing::by_mark(definition, head, &["Test"])
                .or(Testing::by_name(definition, &["test"]))
        }),
    },
    editing: Editing {
        pragmas: &["swift-tools-version", "swiftlint:disable ", "swiftlint:enable"],
        ..Editing::PLAIN
    },
    conventions: Conventions {
        methods_elsewhere: MethodsElsewhere::ImplBlocks,
        ..Conventions::PLAIN
    },
};
