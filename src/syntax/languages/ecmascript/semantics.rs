//! What a name means in JavaScript and TypeScript.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::languages::typescript::mask;
use crate::syntax::program::{Globals, OutlineFrom, Semantics};

pub static TSX: Semantics = Semantics {
    lower: lower::lower,
    outline: OutlineFrom::Tree(&["require(", "import("]),
    prelude: Some((Language::TypeScript, include_str!("prelude.txt"))),
    locate: modules::locate,
    globals: Globals::Namespaces,
    constructor: Some("constructor"),
    call_member: Some("()"),
    tuple_type: Some("Array"),
    ..Semantics::PLAIN
};

pub static TYPESCRIPT: Semantics = Semantics { prepare: Some(mask::masked), ..TSX };

/// Here an assignment to `this.name` or to a prototype declares a member.
pub static JAVASCRIPT: Semantics = Semantics {
    lower: lower::lower_untyped,
    outline: OutlineFrom::Tree(&["require(", "import(", "this."]),
    ..TSX
};
