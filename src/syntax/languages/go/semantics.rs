//! What a name means in Go.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{Extensions, Globals, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prelude: Some((Language::Go, include_str!("prelude.txt"))),
    locate: modules::locate,
    globals: Globals::Folder,
    extensions: Extensions::Folder,
    subtyping: Subtyping::Structural,
    is_typed: true,
    exports_by_capital: true,
    ..Semantics::PLAIN
};
