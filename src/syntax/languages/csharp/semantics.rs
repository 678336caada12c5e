//! What a name means in C#.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Globals, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prelude: Some((Language::CSharp, include_str!("prelude.txt"))),
    locate: modules::locate,
    globals: Globals::Namespaces,
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    is_typed: true,
    constructor: Some(lower::CONSTRUCTOR),
    root_type: Some("Object"),
    spellings: Some(|name| {
        name.strip_suffix("Attribute")
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .into_iter()
            .collect()
    }),
    ..Semantics::PLAIN
};
