//! JavaScript, with JSX.

use super::ecmascript;
use crate::syntax::Language;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec};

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
    recovery: Recovery {
        opening: "",
        block_end: None,
        has_directives: false,
        has_multiline_quotes: false,
    },
    tests: ecmascript::TESTS,
    editing: ecmascript::EDITING,
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
        holds_settings: false,
    },
};
