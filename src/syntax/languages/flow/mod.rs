//! JavaScript with Flow's types. TSX's grammar reads most of them, and JavaScript's reads none.

use super::tsx::TSX;
use crate::syntax::check::Check;
use crate::syntax::spec::{Claim, Files, Spec};
use crate::text::head;

pub(super) static SPEC: Spec = Spec {
    name: "Flow",
    files: Files { suffixes: &["flow"], names: &[], interpreters: &[], claims: Some(claim) },
    check: &Check { guesses: true, ..Check::BRACKETS },
    ..TSX
};

/// Flow looks for its pragma in the comments before the code.
fn claim(path: &str, text: &str) -> Option<Claim> {
    /// Room for a licence.
    const HEAD_BYTES: usize = 4096;
    let (_, suffix) = path.rsplit_once('.')?;
    super::javascript::SPEC.files.suffixes.contains(&suffix).then_some(())?;
    let is_pragma = |line: &str| {
        line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with(['/', '*'])
            && line.split([' ', '\t', '/', '*']).any(|word| matches!(word, "@flow" | "@noflow"))
    };
    head(text, HEAD_BYTES).lines().any(is_pragma).then_some(Claim::ButNotChunks)
}
