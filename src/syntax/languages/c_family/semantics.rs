//! What a name means in C and C++.

use super::{includes, lower, signatures};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Globals, OutlineFrom, Semantics};

pub static CPP: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(signatures::without_attribute_macros),
    outline: OutlineFrom::Demand {
        imports: includes::includes,
        signatures: signatures::signatures,
    },
    prelude: Some((Language::Cpp, include_str!("prelude.txt"))),
    locate: includes::locate,
    globals: Globals::Included,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("operator()"),
    ..Semantics::PLAIN
};

pub static C: Semantics =
    Semantics { bare_members: BareMembers::Nowhere, has_overloads: false, ..CPP };
