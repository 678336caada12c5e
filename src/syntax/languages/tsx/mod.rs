//! TypeScript with JSX, which needs a grammar of its own.

use super::{ecmascript, typescript};
use crate::syntax::Language;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec};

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
    recovery: Recovery::PLAIN,
    tests: ecmascript::TESTS,
    editing: ecmascript::EDITING,
    conventions: Conventions::PLAIN,
};
