//! What a name means in Scala.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Globals, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prelude: Some((Language::Scala, include_str!("prelude.txt"))),
    globals: Globals::Namespaces,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("apply"),
    has_functional_interfaces: true,
    root_type: Some("Any"),
    ..Semantics::PLAIN
};
