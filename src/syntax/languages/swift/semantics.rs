//! What a name means in Swift.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Swift, include_str!("prelude.txt")),
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::Anywhere,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some("init"),
    call_member: Some("callAsFunction"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
