//! C and C++ reach tree-sitter as a skeleton of their declarations. Macros defeat the grammars in
//! half of all real files, and bodies, which define next to nothing, are most of the parsing time.

mod brackets;
pub(super) mod check;
mod conditionals;
mod declarator;
mod includes;
mod lexer;
pub(super) mod lexis;
mod lower;
pub(super) mod moving;
mod output;
pub mod semantics;
mod signatures;
mod skeleton;
mod source;
mod structs;

use crate::syntax::budget::Budget;
use crate::syntax::extract::{self, Extracted, Input, MAX_DEFINITIONS};
use crate::syntax::spec::Tests;
use crate::syntax::{Code, Definition, Testing};
use source::PairedTokens;
pub(super) use structs::has_cpp_struct;

pub(super) const DEFINITIONS: &str = include_str!("definitions.scm");

pub(super) const TESTS: Tests = Tests {
    files: &[
        "test_*",
        "test-*",
        "*_test",
        "*_tests",
        "*-test",
        "*_unittest",
        "*Test",
        "*Tests",
        "test",
        "tests",
    ],
    files_in_test_folders: &[],
    recognise: Some(recognise_test),
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    C,
    Cpp,
}

pub(super) fn find(code: &Code, dialect: Dialect, budget: &Budget) -> Extracted {
    let (tokens, macros) = lexer::lex(code.text());
    let is_cut = tokens.len() >= lexer::MAX_TOKENS || macros.len() >= MAX_DEFINITIONS;
    let skeleton =
        skeleton::skeleton(PairedTokens::new(code.text(), tokens, dialect == Dialect::Cpp));
    let mut extracted = match skeleton.text() {
        "" => Extracted::default(),
        _ => extract::find(code, Input::Rewritten(&skeleton), budget),
    };
    extracted.found.splice(..0, macros);
    extracted.is_cut |= is_cut;
    extracted
}

/// A test is written as a macro's body, as in `TEST_F(Suite, Name) { ... }`.
fn recognise_test(definition: &Definition, head: &str) -> Testing {
    let is_macro = head
        .split_once('(')
        .is_some_and(|(name, _)| name.contains("TEST") && source::is_shouted(name));
    match is_macro && definition.kind.is_callable() && !head.contains(')') {
        true => Testing::Case,
        false => Testing::by_name(definition, &["test_"]),
    }
}
