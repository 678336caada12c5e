//! C.

use super::c_family::{self, Dialect};
use crate::syntax::Language;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "C",
    family: Language::C,
    files: Files { suffixes: &["c", "h"], names: &[], interpreters: &[], claims: None },
    grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
    queries: &[c_family::DEFINITIONS],
    extract: |code, budget| c_family::find(code, Dialect::C, budget),
    lexis: &c_family::lexis::C,
    check: &c_family::check::CHECK,
    semantics: &c_family::semantics::C,
    comments: Comments::SLASHES,
    recovery: Recovery::PLAIN,
    tests: c_family::TESTS,
    editing: Editing {
        moving: Some(&c_family::moving::MOVING),
        pragmas: &["nolintbegin", "nolintend"],
        ..Editing::PLAIN
    },
    conventions: Conventions {
        has_type_above_name: true,
        has_tagged_types: true,
        ..Conventions::PLAIN
    },
};
