//! What a name means in R.

use super::lower;
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping, paths,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::R, ""),
    locate: |project, from, file| paths::ending_in(project, from, &[file.to_owned()]),
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Nowhere,
    has_overloads: false,
    is_typed: false,
    constructor: Some("initialize"),
    call_member: None,
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
