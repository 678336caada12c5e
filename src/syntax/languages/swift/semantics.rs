//! What a name means in Swift.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prelude: Some((Language::Swift, include_str!("prelude.txt"))),
    globals: Globals::Namespaces,
    extensions: Extensions::Anywhere,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some("init"),
    call_member: Some("callAsFunction"),
    ..Semantics::PLAIN
};
