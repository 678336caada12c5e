//! What a name means in Rust.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{Extensions, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    outline: OutlineFrom::Tree(&["use ", "crate::", "super::"]),
    prelude: Some((Language::Rust, include_str!("prelude.txt"))),
    locate: modules::locate,
    submodule: Some(modules::submodule),
    extensions: Extensions::Anywhere,
    subtyping: Subtyping::ByExtension,
    is_typed: true,
    deref_member: Some("deref"),
    root_type: Some("Every"),
    ..Semantics::PLAIN
};
