//! SQL.

mod lexis;
mod semantics;
mod statements;

use crate::syntax::Language;
use crate::syntax::check::Check;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec, Tests};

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
    check: &Check::BRACKETS,
    comments: Comments { line: "--", block: Some(("/*", "*/")), ..Comments::HASH },
    recovery: Recovery {
        opening: "",
        block_end: None,
        has_directives: false,
        has_multiline_quotes: true,
    },
    tests: Tests { files: &["test_*", "*_test"], files_in_test_folders: &[], recognise: None },
    editing: Editing::PLAIN,
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
        holds_settings: true,
    },
};
