//! What a name means in JavaScript and TypeScript.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::languages::typescript::mask;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub static TSX: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&["require(", "import("]),
    prelude: (Language::TypeScript, include_str!("prelude.txt")),
    locate: modules::locate,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Nowhere,
    has_overloads: false,
    is_typed: false,
    constructor: Some("constructor"),
    call_member: Some("()"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: Some("Array"),
    spellings: None,
};

pub static TYPESCRIPT: Semantics = Semantics { prepare: Some(mask::masked), ..TSX };

/// Here an assignment to `this.name` or to a prototype declares a member.
pub static JAVASCRIPT: Semantics = Semantics {
    lower: lower::lower_untyped,
    outline: OutlineFrom::Tree(&["require(", "import(", "this."]),
    ..TSX
};
