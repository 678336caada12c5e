//! What a name means in Dart.

use super::{lower, modules};
use crate::syntax::program::{BareMembers, Extensions, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: modules::locate,
    extensions: Extensions::Anywhere,
    bare_members: BareMembers::Everywhere,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("call"),
    ..Semantics::PLAIN
};
