//! What a name means in Python.

use super::{lower, modules, signatures};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, OutlineFrom, Semantics};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    outline: OutlineFrom::Signatures(signatures::signatures),
    prelude: Some((Language::Python, include_str!("prelude.txt"))),
    locate: modules::locate,
    submodule: Some(modules::submodule),
    bare_members: BareMembers::InTypeBody,
    constructor: Some("__init__"),
    call_member: Some("__call__"),
    root_type: Some("object"),
    tuple_type: Some("tuple"),
    is_special: |name| name.len() > 4 && name.starts_with("__") && name.ends_with("__"),
    ..Semantics::PLAIN
};
