//! SQL has no grammar, so its code is not lowered: its definitions are known, and every use is unsure.

use crate::syntax::program::{OutlineFrom, Semantics};
use crate::syntax::rewritten::Rewritten;

pub(super) static SEMANTICS: Semantics = Semantics {
    outline: OutlineFrom::Signatures(|_| Some(Rewritten::default())),
    ..Semantics::PLAIN
};
