//! C++.

mod header;
mod lexis;

use super::c_family::{self, Dialect};
use crate::syntax::Language;
use crate::syntax::editing::Editing;
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec};

pub(super) static SPEC: Spec = Spec {
    name: "C++",
    family: Language::C,
    files: Files {
        suffixes: &[
            "cc", "cpp", "cxx", "c++", "C", "hh", "hpp", "hxx", "h++", "H", "inl", "ipp", "tcc",
            "tpp", "cppm", "ixx", "cu", "cuh", "ino",
        ],
        names: &[],
        interpreters: &[],
        claims: Some(header::claim),
    },
    grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm"), c_family::DEFINITIONS],
    extract: |code, budget| c_family::find(code, Dialect::Cpp, budget),
    lexis: &lexis::LEXIS,
    check: &c_family::check::CHECK,
    semantics: &c_family::semantics::CPP,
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
