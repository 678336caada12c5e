//! JavaScript, with JSX.

use super::ecmascript;
use crate::syntax::Language;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "JavaScript",
    family: Language::JavaScript,
    files: Files {
        suffixes: &["js", "jsx", "mjs", "cjs"],
        names: &[],
        interpreters: &["node", "nodejs", "bun"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm"), ecmascript::DEFINITIONS],
    extract: ecmascript::find,
    lexis: &ecmascript::lexis::WITH_JSX,
    check: &ecmascript::check::JAVASCRIPT,
    semantics: &ecmascript::semantics::JAVASCRIPT,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: ecmascript::TESTS,
    editing: ecmascript::EDITING,
    conventions: Conventions::PLAIN,
};
