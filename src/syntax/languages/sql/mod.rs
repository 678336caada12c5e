//! SQL.

mod check;
mod lexis;
mod semantics;
mod statements;

use crate::syntax::Language;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};

pub(super) static SPEC: Spec = Spec {
    name: "SQL",
    family: Language::Sql,
    files: Files {
        suffixes: &["sql", "psql", "pgsql"],
        names: &[],
        interpreters: &[],
        claims: None,
    },
    grammar: None,
    queries: &[],
    extract: statements::find,
    semantics: &semantics::SEMANTICS,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    comments: Comments { line: "--", block: Some(("/*", "*/")), ..Comments::HASH },
    recovery: Recovery { has_multiline_quotes: true, ..Recovery::PLAIN },
    tests: Tests { files: &["test_*", "*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions { holds_settings: true, ..Conventions::PLAIN },
};
