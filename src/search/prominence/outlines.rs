//! Each file's definitions: from the index, or parsed on the spot while that is still being built.

use foldhash::HashMap;

use super::LARGEST_SAMPLED;
use super::uses::Uses;
use crate::fs::{file_name, module_stem, parent};
use crate::index::File;
use crate::syntax::Definition;
use crate::work::parallel;

const MOST_PARSED: usize = 500;

/// The definitions of files that were parsed here, by the file's id.
#[derive(Default)]
pub struct Outlines(HashMap<u32, Vec<Definition>>);

impl Outlines {
    /// Parses the unindexed files that seem most imported: often named, and near the top of the tree.
    pub(super) fn parse_likeliest<'a>(
        &mut self,
        files: impl Iterator<Item = File<'a>>,
        uses: &Uses,
    ) {
        let mut files: Vec<File> =
            files.filter(|file| file.facts().is_none() && file.size() <= LARGEST_SAMPLED).collect();
        files.sort_by_cached_key(|file| {
            let depth = file.path().split('/').count();
            let name = module_stem(file.path()).unwrap_or(file_name(parent(file.path())));
            let mentions = 1 + uses.of(name).len();
            (file.role(), std::cmp::Reverse(1000 * mentions / depth.saturating_pow(4)))
        });
        files.truncate(MOST_PARSED);
        let parsed = parallel::map(&files, |file| Some((file.id, file.read()?.definitions())));
        self.0.extend(parsed.into_iter().flatten());
    }

    pub(super) fn of<'a>(&'a self, file: File<'a>) -> impl Iterator<Item = Definition<&'a str>> {
        let parsed = self.0.get(&file.id).into_iter().flatten().map(Definition::as_borrowed);
        file.facts().into_iter().flat_map(|facts| facts.definitions()).chain(parsed)
    }
}
