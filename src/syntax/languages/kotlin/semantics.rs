//! What a name means in Kotlin.

use super::{lower, mask};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Globals, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(mask::masked),
    prelude: Some((Language::Kotlin, include_str!("prelude.txt"))),
    globals: Globals::Namespaces,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("invoke"),
    has_functional_interfaces: true,
    root_type: Some("Any"),
    ..Semantics::PLAIN
};
