//! What a name means in Protobuf.

use super::lower;
use crate::syntax::program::{BareMembers, Globals, Semantics, paths};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: |project, from, file| paths::ending_in(project, from, &[file.to_owned()]),
    globals: Globals::Namespaces,
    bare_members: BareMembers::Everywhere,
    is_typed: true,
    ..Semantics::PLAIN
};
