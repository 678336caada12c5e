//! What a name means in Kotlin.

use super::{lower, mask};
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(mask::masked),
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Kotlin, include_str!("prelude.txt")),
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("invoke"),
    has_functional_interfaces: true,
    deref_member: None,
    root_type: Some("Any"),
    tuple_type: None,
    spellings: None,
};
