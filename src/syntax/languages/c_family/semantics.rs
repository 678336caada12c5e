//! What a name means in C and C++.

use super::{includes, lower, signatures};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub static CPP: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(signatures::without_attribute_macros),
    outline: OutlineFrom::Demand {
        imports: includes::includes,
        signatures: signatures::signatures,
    },
    prelude: (Language::Cpp, include_str!("prelude.txt")),
    locate: includes::locate,
    submodule: None,
    globals: Globals::Included,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("operator()"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};

pub static C: Semantics =
    Semantics { bare_members: BareMembers::Nowhere, has_overloads: false, ..CPP };
