//! What a name means in Scala.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Scala, include_str!("prelude.txt")),
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: Some("apply"),
    has_functional_interfaces: true,
    deref_member: None,
    root_type: Some("Any"),
    tuple_type: None,
    spellings: None,
};
