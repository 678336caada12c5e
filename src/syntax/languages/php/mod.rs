//! PHP.

mod lexis;
mod lower;
mod semantics;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "PHP",
    family: Language::Php,
    files: Files { suffixes: &["php", "phtml"], names: &[], interpreters: &["php"], claims: None },
    grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &Check {
        rules: &[slips::try_without_catch_or_finally],
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    semantics: &semantics::SEMANTICS,
    comments: Comments { other_line: Some("#"), ..Comments::SLASHES },
    recovery: Recovery { opening: "<?php\n", has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["*Test", "*Cest"],
        files_in_test_folders: &[],
        recognise: Some(|definition, head| {
            Testing::by_mark(definition, head, &["Test"])
                .or(Testing::by_name(definition, &["test"]))
        }),
    },
    editing: Editing {
        pragmas: &["phpcs:disable", "phpcs:enable", "phpcs:ignorefile"],
        ..Editing::PLAIN
    },
    conventions: Conventions::PLAIN,
};
