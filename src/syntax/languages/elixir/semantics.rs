//! What a name means in Elixir.

use super::lower;
use crate::syntax::program::{Globals, Semantics};

pub(super) static SEMANTICS: Semantics =
    Semantics { lower: lower::lower, globals: Globals::Namespaces, ..Semantics::PLAIN };
