//! Protobuf.

mod lexis;
mod lower;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::{Check, slips};
use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "Protobuf",
    family: Language::Protobuf,
    files: Files { suffixes: &["proto"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_proto::LANGUAGE.into()),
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
    tests: Tests { files: &["*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { declares_package: true, holds_settings: true, ..Conventions::PLAIN },
};
