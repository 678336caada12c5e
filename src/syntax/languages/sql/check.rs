//! SQL's brackets and quotes.

use crate::syntax::check::{Check, Fault};
use crate::text::pattern;

pub const CHECK: Check = Check { parser: Some(other_language), ..Check::BRACKETS };

/// A routine in another language has comments and quotes of its own, so its file is not judged.
fn other_language(_path: &str, text: &str) -> Option<Vec<Fault>> {
    let clause = pattern!(
        r"(?i-u)\blanguage\s+'?(pl(python|perl|v8|tcl|r\b|lua|sh|rust)|python|java|scala)"
    );
    clause.is_match(text).then(Vec::new)
}
