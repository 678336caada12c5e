//! Python.

mod check;
mod lexis;
mod lower;
mod modules;
mod moving;
mod semantics;
mod signatures;
mod skeleton;
#[cfg(test)]
mod tests;

use crate::syntax::editing::{Blocks, Editing};
use crate::syntax::spec::{Comments, Conventions, Files, Recovery, Spec, Tests};
use crate::syntax::{Language, Testing};

pub(super) static SPEC: Spec = Spec {
    name: "Python",
    family: Language::Python,
    files: Files {
        suffixes: &["py", "pyi", "pyw"],
        names: &["SConstruct", "SConscript"],
        interpreters: &["python", "pypy"],
        claims: None,
    },
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    queries: &[include_str!("definitions.scm")],
    extract: skeleton::find,
    lexis: &lexis::LEXIS,
    check: &check::CHECK,
    semantics: &semantics::SEMANTICS,
    comments: Comments { docstring: Some("\"\"\""), ..Comments::HASH },
    recovery: Recovery::PLAIN,
    tests: Tests {
        files: &["test_*", "*_test", "*_tests", "test", "tests"],
        files_in_test_folders: &[],
        recognise: Some(|definition, _| Testing::by_name(definition, &["test"])),
    },
    editing: Editing {
        moving: Some(&moving::MOVING),
        blocks: Blocks::Indented { filler: "pass" },
        pragmas: &[
            "# coding",
            "# encoding:",
            "mypy:",
            "pyright:",
            "ruff:",
            "flake8:",
            "pylint: skip",
            "fmt: o",
            "isort:",
            "# %%",
        ],
        ..Editing::PLAIN
    },
    conventions: Conventions::PLAIN,
};
