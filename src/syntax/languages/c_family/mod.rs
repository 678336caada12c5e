//! C and C++ reach tree-sitter as a skeleton of their declarations. Macros defeat the grammars in
//! half of all real files, and bodies, which define next to nothing, are most of the parsing time.

mod brackets;
pub(super) mod check;
mod declarator;
mod lexer;
pub(super) mod lexis;
mod output;
mod skeleton;
mod source;

use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::{self, Extracted, Input, MAX_DEFINITIONS};
use source::Source;

pub(super) const DEFINITIONS: &str = include_str!("definitions.scm");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    C,
    Cpp,
}

pub(super) fn find(code: &Code, dialect: Dialect, budget: &Budget) -> Extracted {
    let (tokens, macros) = lexer::lex(code.text());
    let is_cut = tokens.len() >= lexer::MAX_TOKENS || macros.len() >= MAX_DEFINITIONS;
    let skeleton = skeleton::skeleton(Source::new(code.text(), tokens, dialect == Dialect::Cpp));
    let mut extracted = match skeleton.text() {
        "" => Extracted::default(),
        _ => extract::find(code, Input::Rewritten(&skeleton), budget),
    };
    extracted.found.splice(..0, macros);
    extracted.is_cut |= is_cut;
    extracted
}
