//! TypeScript.

pub(super) mod mask;

use super::ecmascript;
use crate::syntax::Language;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec};

pub(super) const QUERIES: &[&str] = &[include_str!("definitions.scm"), ecmascript::DEFINITIONS];

pub(super) static SPEC: Spec = Spec {
    name: "TypeScript",
    family: Language::JavaScript,
    files: Files {
        suffixes: &["ts", "mts", "cts"],
        names: &[],
        interpreters: &["deno", "ts-node", "tsx"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    queries: QUERIES,
    extract: mask::find,
    lexis: &ecmascript::lexis::WITHOUT_JSX,
    check: &ecmascript::check::TYPESCRIPT,
    semantics: &ecmascript::semantics::TYPESCRIPT,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: ecmascript::TESTS,
    editing: ecmascript::EDITING,
    conventions: Conventions::PLAIN,
};
