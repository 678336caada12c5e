//! Lua.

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
    name: "Lua",
    family: Language::Lua,
    files: Files {
        suffixes: &["lua", "rockspec"],
        names: &[],
        interpreters: &["lua", "luajit"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_lua::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: recover::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    comments: Comments { line: "--", block: Some(("--[[", "]]")), ..Comments::HASH },
    recovery: Recovery { block_end: Some("end"), ..Recovery::PLAIN },
    tests: Tests {
        files: &["*_spec", "*_test", "test_*"],
        files_in_test_folders: &[],
        recognise: Some(|definition, _| Testing::by_name(definition, &["test"])),
    },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
