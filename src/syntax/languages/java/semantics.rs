//! What a name means in Java.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Java, include_str!("prelude.txt")),
    // A package is a namespace, whose files can be anywhere.
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: None,
    has_functional_interfaces: true,
    deref_member: None,
    root_type: Some("Object"),
    tuple_type: None,
    spellings: None,
};
