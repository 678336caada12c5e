//! What a name means in C#.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&[]),
    prelude: (Language::CSharp, include_str!("prelude.txt")),
    locate: modules::locate,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    call_member: None,
    has_functional_interfaces: false,
    deref_member: None,
    root_type: Some("Object"),
    tuple_type: None,
    spellings: Some(|name| {
        name.strip_suffix("Attribute")
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .into_iter()
            .collect()
    }),
};
