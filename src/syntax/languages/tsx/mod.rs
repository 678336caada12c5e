//! TypeScript with JSX, which needs a grammar of its own.

use super::{ecmascript, typescript};
use crate::syntax::Language;
use crate::syntax::extract::recover;
use crate::syntax::spec::{Comments, Conventions, Files, MethodsElsewhere, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "TSX",
    family: Language::JavaScript,
    files: Files { suffixes: &["tsx"], names: &[], interpreters: &[], claims: None },
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    queries: typescript::QUERIES,
    extract: recover::find,
    lexis: &ecmascript::lexis::WITH_JSX,
    check: &ecmascript::check::TSX,
    comments: Comments::SLASHES,
    recovery: Recovery {
        opening: "",
        block_end: None,
        has_directives: false,
        has_multiline_quotes: false,
    },
    conventions: Conventions {
        modules_hold_methods: false,
        methods_elsewhere: MethodsElsewhere::Nowhere,
        has_type_above_name: false,
        has_tagged_types: false,
        declares_package: false,
    },
};
