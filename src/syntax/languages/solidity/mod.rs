//! Solidity.

mod lexis;
mod lower;
mod modules;
mod semantics;

use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Solidity",
    family: Language::Solidity,
    files: Files { suffixes: &["sol"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_solidity::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check {
        suspicions: &[slips::dangling_operator, slips::missing_semicolon],
        ..Check::BRACKETS
    },
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["*.t"],
        files_in_test_folders: &[],
        recognise: Some(|definition, _| Testing::by_name(definition, &["test", "invariant"])),
    },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
