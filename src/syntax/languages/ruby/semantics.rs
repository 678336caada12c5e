//! What a name means in Ruby.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::names::is_word;
use crate::syntax::program::{BareMembers, Globals, OutlineFrom, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    outline: OutlineFrom::Tree(&["@"]),
    prelude: Some((Language::Ruby, include_str!("prelude.txt"))),
    locate: modules::locate,
    globals: Globals::Namespaces,
    bare_members: BareMembers::Everywhere,
    constructor: Some("initialize"),
    root_type: Some("Object"),
    spellings: Some(|name| {
        name.strip_suffix('=')
            .filter(|it| it.ends_with(is_word))
            .map(str::to_owned)
            .into_iter()
            .collect()
    }),
    ..Semantics::PLAIN
};
