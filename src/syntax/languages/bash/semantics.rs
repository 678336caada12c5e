//! What a name means in Bash.

use super::{lower, modules};
use crate::syntax::Language;
use crate::syntax::program::{BareMembers, Extensions, Globals, OutlineFrom, Semantics, Subtyping};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prepare: None,
    outline: OutlineFrom::Tree(&["source ", ". "]),
    prelude: (Language::Bash, ""),
    locate: modules::locate,
    submodule: None,
    globals: Globals::Included,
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
