//! The grammar takes `$script:count` and `global:Get-Crate` whole, and misreads a path that starts
//! with a variable.

use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::layers::Layer;
use crate::syntax::extract::{Extracted, recover};

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    let mut extracted = recover::find_masked(code, &masked(code.text()), budget);
    for one in extracted.found.iter_mut().filter(|one| one.layer == Layer::Base) {
        let name = &mut one.name;
        let bare = bare(&name.text).to_owned();
        name.offset += name.text.len() - bare.len();
        (name.text, name.owner) = (bare, String::new());
    }
    extracted
}

/// A name without its `$` and its scope.
pub(super) fn bare(written: &str) -> &str {
    written.rsplit(['$', ':']).next().filter(|bare| !bare.is_empty()).unwrap_or(written)
}

/// Turns the path `$PSScriptRoot/a.ps1` into `_PSScriptRoot/a.ps1`, which reads as one word.
pub(super) fn masked(text: &str) -> String {
    let mask = |word: &str| {
        let path = word.strip_prefix('$').filter(|rest| {
            let after = rest.trim_start_matches(char::is_alphanumeric).strip_prefix(['/', '\\']);
            after.is_some_and(|after| after.starts_with(|c: char| c.is_alphabetic() || c == '.'))
        });
        path.map_or_else(|| word.to_owned(), |path| format!("_{path}"))
    };
    text.split_inclusive(' ').map(mask).collect()
}
