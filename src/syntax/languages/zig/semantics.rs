//! What a name means in Zig.

use super::{lower, modules};
use crate::syntax::program::{BareMembers, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: modules::locate,
    bare_members: BareMembers::Everywhere,
    ..Semantics::PLAIN
};
