//! What a name means in PHP.

use super::lower;
use crate::syntax::Language;
use crate::syntax::lexis::is_listed;
use crate::syntax::program::{Globals, Semantics};

const MAGIC_METHODS: &str = "__call __callStatic __clone __debugInfo __destruct __get __invoke __isset \
    __serialize __set __set_state __sleep __toString __unserialize __unset __wakeup";

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    prelude: Some((Language::Php, include_str!("prelude.txt"))),
    globals: Globals::Namespaces,
    constructor: Some("__construct"),
    call_member: Some("__invoke"),
    is_special: |name| is_listed(name, MAGIC_METHODS),
    ..Semantics::PLAIN
};
