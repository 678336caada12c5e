//! What a name means in Solidity.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Solidity, ""),
    locate: modules::locate,
    submodule: None,
    globals: Globals::None,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: false,
    constructor: None,
    call_member: None,
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
