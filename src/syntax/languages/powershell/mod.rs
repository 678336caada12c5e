//! PowerShell.

mod lexis;
mod lower;
mod names;
mod semantics;

use crate::syntax::Language;
use crate::syntax::check::Check;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "PowerShell",
    family: Language::PowerShell,
    files: Files { suffixes: &["ps1", "psm1"], names: &[], interpreters: &["pwsh"], claims: None },
    grammar: Some(|| tree_sitter_powershell::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: names::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &Check { guesses: true, ..Check::BRACKETS },
    comments: Comments { block: Some(("<#", "#>")), ..Comments::HASH },
    recovery: Recovery { has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests { files: &["*.Tests", "*.tests"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
