//! What a name means in Bash.

use super::{lower, modules};
use crate::syntax::program::{Globals, OutlineFrom, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    outline: OutlineFrom::Tree(&["source ", ". "]),
    locate: modules::locate,
    globals: Globals::Included,
    ..Semantics::PLAIN
};
