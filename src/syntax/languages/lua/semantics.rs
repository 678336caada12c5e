//! What a name means in Lua.

use super::{lower, modules};
use crate::syntax::lexis::is_listed;
use crate::syntax::program::{Globals, Semantics};

const METAMETHODS: &str = "__add __band __bnot __bor __bxor __call __close __concat __div __eq __gc \
    __idiv __index __le __len __lt __metatable __mod __mode __mul __name __newindex __pairs __pow \
    __shl __shr __sub __tostring __unm";

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: modules::locate,
    globals: Globals::Namespaces,
    is_special: |name| is_listed(name, METAMETHODS),
    ..Semantics::PLAIN
};
