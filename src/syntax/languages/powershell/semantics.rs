//! What a name means in PowerShell.

use super::{lower, names};
use crate::syntax::program::{Globals, Semantics, paths};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(names::masked),
    locate: paths::relative,
    globals: Globals::Namespaces,
    ..Semantics::PLAIN
};
