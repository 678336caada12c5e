//! What a name means in Ruby.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::names::is_word;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&["@"]),
    prelude: (Language::Ruby, include_str!("prelude.txt")),
    locate: modules::locate,
    submodule: None,
    globals: Globals::Namespaces,
    extensions: Extensions::None,
    subtyping: Subtyping::Declared,
    bare_members: BareMembers::Everywhere,
    has_overloads: false,
    is_typed: false,
    constructor: Some("initialize"),
    call_member: None,
    has_functional_interfaces: false,
    deref_member: None,
    root_type: Some("Object"),
    tuple_type: None,
    spellings: Some(|name| {
        name.strip_suffix('=')
            .filter(|it| it.ends_with(is_word))
            .map(str::to_owned)
            .into_iter()
            .collect()
    }),
};
