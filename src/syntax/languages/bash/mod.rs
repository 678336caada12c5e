//! Bash.

mod check;
mod lexis;
mod lower;
mod modules;
mod semantics;

use crate::syntax::editing::{Blocks, Editing};
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Bash",
    family: Language::Bash,
    files: Files {
        suffixes: &["sh", "bash", "zsh", "ksh"],
        names: &[".bashrc", ".bash_profile", ".profile", ".zshrc"],
        interpreters: &["sh", "bash", "dash", "ksh", "zsh"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    semantics: &semantics::SEMANTICS,
    comments: Comments::HASH,
    recovery: Recovery { has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["test_*", "test-*", "*_test", "*-test", "*.test", "test", "tests"],
        files_in_test_folders: &[],
        recognise: Some(|definition, _| Testing::by_name(definition, &["test"])),
    },
    editing: Editing {
        blocks: Blocks::NeverEmpty {
            starts: &["then", "else", "do", "{", "("],
            ends: &["fi", "else", "elif", "done", "}", ")"],
        },
        pragmas: &["shellcheck shell"],
        ..Editing::PLAIN
    },
    conventions: Conventions::PLAIN,
};
