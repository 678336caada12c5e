//! What a name means in PowerShell.

use super::{lower, names};
use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping, paths,
};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: Some(names::masked),
    outline: OutlineFrom::Tree(&[]),
    // The grammar rejects an empty text.
    prelude: (Language::PowerShell, "$null"),
    locate: paths::relative,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Nowhere,
    has_overloads: false,
    is_typed: false,
    constructor: None,
    call_member: None,
    has_functional_interfaces: false,
    deref_member: None,
    root_type: None,
    tuple_type: None,
    spellings: None,
};
