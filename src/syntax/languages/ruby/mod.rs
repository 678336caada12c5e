//! Ruby.

mod check;
mod lexis;
mod lower;
mod modules;
mod semantics;

use crate::syntax::editing::Editing;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Ruby",
    family: Language::Ruby,
    files: Files {
        suffixes: &["rb", "rake", "gemspec", "ru"],
        names: &["Rakefile", "Gemfile", "Guardfile", "Podfile", "Vagrantfile"],
        interpreters: &["ruby", "jruby"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    semantics: &semantics::SEMANTICS,
    comments: Comments::HASH,
    recovery: Recovery { block_end: Some("end"), has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests {
        files: &["test_*", "*_test", "*_spec", "spec_*"],
        files_in_test_folders: &[],
        recognise: Some(|definition, _| Testing::by_name(definition, &["test_"])),
    },
    editing: Editing {
        pragmas: &[
            "frozen_string_literal",
            "# coding:",
            "# encoding:",
            "# typed:",
            "rubocop:enable",
        ],
        ..Editing::PLAIN
    },
    conventions: Conventions { modules_hold_methods: true, ..Conventions::PLAIN },
};
