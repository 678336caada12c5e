//! What a name means in R.

use super::lower;
use crate::syntax::program::{Globals, Semantics, paths};

pub(super) static SEMANTICS: Semantics = Semantics {
    lower: lower::lower,
    locate: |project, from, file| paths::ending_in(project, from, &[file.to_owned()]),
    globals: Globals::Namespaces,
    constructor: Some("initialize"),
    ..Semantics::PLAIN
};
