//! TypeScript with JSX, which needs a grammar of its own.

use super::{ecmascript, typescript};
use crate::syntax::Language;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec};

pub(super) static SPEC: Spec = TSX;

pub(super) const TSX: Spec = Spec {
    name: "TSX",
    family: Language::JavaScript,
    files: Files { suffixes: &["tsx"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
    queries: typescript::QUERIES,
    extract: typescript::mask::find,
    lexis: &ecmascript::lexis::WITH_JSX,
    check: &ecmascript::check::TSX,
    semantics: &ecmascript::semantics::TSX,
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
