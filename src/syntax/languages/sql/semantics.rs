//! SQL has no grammar, so its code is not lowered: its definitions are known, and every use is unsure.

use crate::syntax::Language;
use crate::syntax::program::{
    BareMembers, ExprId, Extensions, Globals, Located, OutlineFrom, Semantics, Subtyping,
};
use crate::syntax::rewritten::Rewritten;

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: |_, _| Some(ExprId::UNKNOWN),
    prepare: None,
    outline: OutlineFrom::Signatures(|_| Some(Rewritten::default())),
    prelude: (Language::Bash, ""),
    locate: |_, _, _| Located::Unknown,
    submodule: None,
    globals: Globals::None,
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
