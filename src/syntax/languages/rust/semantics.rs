//! What a name means in Rust.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&["use ", "crate::", "super::"]),
    prelude: (Language::Rust, include_str!("prelude.txt")),
    locate: modules::locate,
    submodule: Some(modules::submodule),
    globals: Globals::None,
    extensions: Extensions::Anywhere,
    subtyping: Subtyping::ByExtension,
    bare_members: BareMembers::Nowhere,
    has_overloads: false,
    is_typed: true,
    constructor: None,
    call_member: None,
    has_functional_interfaces: false,
    deref_member: Some("deref"),
    root_type: Some("Every"),
    tuple_type: None,
    spellings: None,
};
