//! What a name means in PHP.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::Php, include_str!("prelude.txt")),
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Nowhere,
    has_overloads: false,
    is_typed: false,
    constructor: Some("__construct"),
    call_member: Some("__invoke"),
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
