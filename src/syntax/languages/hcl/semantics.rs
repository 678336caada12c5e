//! What a name means in HCL.

use super::{lower, modules};
use crate::syntax::program::{Globals, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: modules::locate,
    globals: Globals::Folder,
    ..Semantics::PLAIN
};
