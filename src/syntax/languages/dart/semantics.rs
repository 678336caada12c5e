//! What a name means in Dart.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Dart, ""),
    locate: modules::locate,
    submodule: None,
    globals: Globals::None,
    extensions: Extensions::Anywhere,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: false,
    is_typed: false,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("call"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
