//! What JavaScript, TypeScript and TSX share.

pub(super) mod check;
pub(super) mod lexis;
mod lower;
mod modules;
mod moving;
pub mod semantics;
#[cfg(test)]
mod tests;

use crate::syntax::budget::Budget;
use crate::syntax::editing::Editing;
use crate::syntax::extract::{Extracted, recover};
use crate::syntax::spec::Tests;
use crate::syntax::{Code, Kind};

pub(super) const DEFINITIONS: &str = include_str!("definitions.scm");

pub(super) const TESTS: Tests = Tests {
    files: &[
        "*.test", "*.spec", "*_test", "*_spec", "*-test", "*.cy", "*.test-d", "test-*", "test",
        "tests",
    ],
    files_in_test_folders: &["*"],
    recognise: None,
};

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    without_statements(recover::find(code, budget))
}

/// After an error the grammars may take a body for a class, and `if (x) {}` in it for a method.
pub(super) fn without_statements(mut extracted: Extracted) -> Extracted {
    if extracted.broken_tree.is_some() {
        extracted.withdraw(|one| match &*one.name.text {
            _ if !matches!(one.kind, Kind::Method | Kind::Field) => false,
            "if" | "else" | "for" | "while" | "switch" | "const" | "let" | "var" | "function" => {
                true
            }
            // An iterator has methods of these names, with bodies.
            "return" | "throw" => one.is_declaration || one.kind == Kind::Field,
            _ => false,
        });
    }
    extracted
}

pub(super) const EDITING: Editing = Editing {
    moving: Some(&moving::MOVING),
    exports: &["module.exports=", "export="],
    pragmas: &[
        "/// <",
        "@ts-nocheck",
        "@ts-check",
        "@flow",
        "@noflow",
        "@jsx",
        "-environment ",
        "@file",
        "@module ",
        "@packagedocumentation",
        "eslint-disable ",
        "eslint-disable*",
        "eslint-enable",
        "eslint-env",
        "/* global",
        "biome-ignore-all",
    ],
    ..Editing::PLAIN
};
