//! The stored imports, turned round: which files import each file.

use foldhash::{HashMap, HashSet};

use crate::fs::{file_name, module_stem, parent};
use crate::index::File;
use crate::resolve::Resolver;
use crate::runner::framework::Ecosystem;
use crate::syntax::program::Text;

#[derive(Default)]
pub struct Importers<'a> {
    by_file: HashMap<u32, Vec<File<'a>>>,
    /// By each word of an import that may once have led to a file that is gone.
    by_word: HashMap<Text, Vec<File<'a>>>,
}

impl<'a> Importers<'a> {
    /// Of the files whose tests are chosen by imports.
    pub fn read(resolver: &mut Resolver<'a>) -> Self {
        let mut importers = Self::default();
        let is_wanted =
            |it: &File| Ecosystem::of(it.path()).is_some_and(|it| it != Ecosystem::Rust);
        for file in resolver.snapshot().files().filter(is_wanted) {
            for found in resolver.imports(file) {
                for target in &found.files {
                    importers.by_file.entry(target.id).or_default().push(file);
                }
                let parts =
                    found.import.specifier.split(['/', '.']).filter(|_| found.files.is_empty());
                for word in parts.map(Text::from).chain(found.import.names) {
                    importers.by_word.entry(word).or_default().push(file);
                }
            }
        }
        importers
    }

    pub fn of(&self, file: File) -> &[File<'a>] {
        self.by_file.get(&file.id).map_or(&[], Vec::as_slice)
    }

    pub fn of_deleted(&self, path: &str) -> &[File<'a>] {
        let name = module_stem(path).unwrap_or(file_name(parent(path)));
        self.by_word.get(name).map_or(&[], Vec::as_slice)
    }

    /// The ids of `file` and of all that imports it, directly or not.
    pub fn closure(&self, file: File<'a>) -> HashSet<u32> {
        let (mut seen, mut ahead) = (HashSet::from_iter([file.id]), vec![file]);
        while let Some(next) = ahead.pop() {
            ahead.extend(self.of(next).iter().filter(|it| seen.insert(it.id)));
        }
        seen
    }
}
