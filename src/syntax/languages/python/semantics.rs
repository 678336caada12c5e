//! What a name means in Python.

use super::{lower, modules, signatures};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Signatures(signatures::signatures),
    prelude: (Language::Python, include_str!("prelude.txt")),
    locate: modules::locate,
    submodule: Some(modules::submodule),
    globals: Globals::None,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::InTypeBody,
    has_overloads: false,
    is_typed: false,
    constructor: Some("__init__"),
    call_member: Some("__call__"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: Some("object"),
    tuple_type: Some("tuple"),
    spellings: None,
};
