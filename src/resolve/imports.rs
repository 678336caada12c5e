//! Which files a file imports, and which import it. These read the stored imports, and parse nothing.

use super::lookup::Wanted;
use super::{Resolver, programs};
use crate::fs::parent;
use crate::index::File;
use crate::syntax::Language;
use crate::syntax::program::{Import, Located, Project};

pub struct ResolvedImport<'a> {
    pub import: Import,
    pub located: Located,
    /// The files that it brings in: the module's, and those of the modules that it takes by name.
    pub files: Vec<File<'a>>,
}

impl<'a> Resolver<'a> {
    pub fn imports(&mut self, file: File<'a>) -> Vec<ResolvedImport<'a>> {
        programs::imports(file).into_iter().filter_map(|it| self.resolved(file, it)).collect()
    }

    /// Each import of one of `files` in the workspace, with the file that it is in.
    pub fn importers(&mut self, files: &[File<'a>]) -> Vec<(File<'a>, ResolvedImport<'a>)> {
        let families: Vec<_> =
            files.iter().filter_map(|it| it.language()).map(|it| it.family()).collect();
        let ids: foldhash::HashSet<u32> = files.iter().map(|it| it.id).collect();
        let mut found = Vec::new();
        for file in self.snapshot.files() {
            // A file in none of our languages, such as a style sheet, can be imported from any.
            if file
                .language()
                .is_some_and(|it| families.is_empty() || families.contains(&it.family()))
            {
                let imports = self.imports(file).into_iter();
                let wanted = imports.filter(|it| it.files.iter().any(|it| ids.contains(&it.id)));
                found.extend(wanted.map(|import| (file, import)));
            }
        }
        found
    }

    /// The snapshot as the languages' module rules see it.
    pub fn project(&self) -> &dyn Project {
        &self.tree
    }

    /// Where `specifier` would lead if it were written in `from`, which need not exist.
    pub fn locate(&self, language: Language, from: &str, specifier: &str) -> Located {
        (language.semantics().locate)(&self.tree, from, specifier)
    }

    fn resolved(&mut self, file: File<'a>, import: Import) -> Option<ResolvedImport<'a>> {
        let language = file.language()?;
        let (rules, snapshot) = (language.semantics(), self.snapshot);
        let located = self.locate(language, file.path(), &import.specifier);
        let mut files: Vec<File<'a>> = match &located {
            Located::File(path) => snapshot.find(path).into_iter().collect(),
            Located::OneOf(paths) => paths.iter().filter_map(|path| snapshot.find(path)).collect(),
            Located::Folder(folder) if rules.submodule.is_none() => {
                let below = snapshot.within(folder).filter(|it| it.language() == Some(language));
                below.filter(|it| parent(it.path()) == folder).collect()
            }
            Located::Folder(_) | Located::Outside | Located::Unknown => Vec::new(),
        };
        if let (Some(submodule), Located::File(path) | Located::Folder(path)) =
            (rules.submodule, &located)
        {
            for name in &import.names {
                if let Located::File(child) = submodule(&self.tree, path, name) {
                    files.extend(snapshot.find(&child));
                }
            }
        }
        if located == Located::Unknown && !import.names.is_empty() {
            files.extend(self.declaring(file, &import));
        }
        Some(ResolvedImport { import, located, files })
    }

    /// For an import from a namespace: the files that declare the names it takes.
    fn declaring(&mut self, file: File<'a>, import: &Import) -> Vec<File<'a>> {
        let Some(unit) = self.outline(file.id) else { return Vec::new() };
        let found = import
            .names
            .iter()
            .flat_map(|name| self.global(&unit, &import.specifier, &Wanted::any(name)).found);
        let own = found.filter(|it| !it.binding.unit.is_prelude()).map(|it| it.binding.unit.file);
        own.collect::<Vec<_>>().into_iter().map(|id| self.snapshot.file(id)).collect()
    }
}
