//! Moves of files and of definitions, with the imports that they affect.

mod circles;
mod definition;
mod files;
mod loading;
mod needs;
mod pieces;
mod users;

use anyhow::{Context, Result};

pub use definition::move_definition;
pub use files::mend_imports;

use super::{OpenFile, Planner};
use crate::index::{File, Snapshot};
use crate::search::pattern::{Options, Pattern};
use crate::syntax::Code;
use crate::text::Splice;
use crate::text::matching::Fitter;

/// The files that may hold `word`.
fn candidates<'a>(snapshot: &'a Snapshot, word: &str) -> Vec<File<'a>> {
    let pattern = Pattern::new(word, Options { is_literal: true, ..Options::default() });
    pattern.map(|pattern| snapshot.candidates(&pattern.requirement)).unwrap_or_default()
}

/// Applies splices of a file's code, whose text ends lines with LF.
fn splice_code(
    planner: &mut Planner,
    file: &OpenFile,
    code: &Code,
    mut splices: Vec<Splice>,
) -> Result<()> {
    let path = &file.place.relative;
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let are_apart = splices.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start);
    let mut fitter = Fitter::new(code.text());
    let fitted = are_apart
        .then(|| splices.into_iter().map(|it| fitter.splice(it.range, &it.text)).collect());
    let splices = fitted.and_then(|fitted| code.splices_in_file(path, fitted)).with_context(|| {
        format!("the imports of {path} cannot be rewritten. Nothing was changed. Mend them with string_replace.")
    })?;
    planner.splice(file, &splices)
}
