//! The imports and paths that lead to a moved item.

use super::item::Crate;
use super::items::Module;
use super::privacy::Words;
use super::uses::Import;
use super::{is_separator, module_of, spelled};
use crate::syntax::lexis::TokenKind;
use crate::syntax::moving::Transfer;
use crate::syntax::program::paths::{file_name, parent};
use crate::text::Splice;

impl Crate<'_> {
    /// Leads imports and paths to the new place. Says whether code may still reach the old one.
    /// The words of the files that see the old module's private names are added to `staying`.
    pub fn mend_users(&mut self, code: &Module, staying: &mut Words) -> bool {
        let Transfer { from, to, name, users, .. } = *self.transfer;
        let (old, new) = (self.item_in(&self.old), self.item_in(&self.new));
        let mut is_reached = code.named(name).any(|it| code.text(it.visibility.clone()) == "pub")
            && self.is_public(&self.old.clone());
        for file in users.iter().copied().chain([from, to]) {
            let Some(path) = module_of(parent(&self.root), file) else { continue };
            if ![from, to].contains(&file) && !self.is_in_crate(file) {
                continue;
            }
            let text = self.texts.text(file);
            let module = Module::new(&text, &path);
            if path.starts_with(&self.old) && file != to {
                staying.add(&module);
            }
            let imports = module.imports_at_any_depth();
            let leads_to = |it: &Import, path: &[String]| {
                module.resolve(&it.here, &it.path).as_deref() == Some(path)
            };
            let glob = [&self.old[..], &["*".to_owned()]].concat();
            let is_named = || module.free_names(|_| true).contains(name);
            is_reached |= ![from, to].contains(&file)
                && imports.iter().any(|it| {
                    leads_to(it, &glob) && (!it.statement.visibility.is_empty() || is_named())
                });
            let (paths, is_left) = self.mended_paths(&module, &imports);
            let count = imports.iter().filter(|it| leads_to(it, &old)).count();
            is_reached |= is_left;
            let is_mended = count > 0 || !paths.is_empty();
            self.texts.splice(file, paths);
            (0..count).for_each(|_| self.mend_import(file));
            if is_mended {
                self.open(&new, &path);
            }
        }
        is_reached
    }

    /// Whether other crates can name a module.
    fn is_public(&mut self, module: &[String]) -> bool {
        file_name(&self.root) == "lib.rs"
            && module.iter().enumerate().all(|(depth, name)| {
                let text = self.file_of(&module[..depth]).map(|it| self.texts.text(&it));
                let above = Module::new(text.as_deref().unwrap_or_default(), &[]);
                above.named(name).any(|it| above.text(it.visibility.clone()) == "pub")
            })
    }

    /// Also says whether a path was left, since it starts with an import that would lose its use.
    fn mended_paths(&self, module: &Module, imports: &[Import]) -> (Vec<Splice>, bool) {
        let (source, old) = (&module.source, self.item_in(&self.old));
        let (mut splices, mut is_left) = (Vec::new(), false);
        for last in (0..source.tokens.len()).filter(|it| source.at(*it) == self.transfer.name) {
            let mut first = last;
            while first >= 3
                && is_separator(source, first - 2)
                && source.kind(first - 3) == Some(TokenKind::Word)
            {
                first -= 3;
            }
            if first == last || imports.iter().any(|it| it.statement.tokens.contains(&last)) {
                continue;
            }
            let names: Vec<&str> = (first..=last).step_by(3).map(|it| source.at(it)).collect();
            let is_imported = imports.iter().any(|it| it.local == names[0]);
            match module.resolve(&module.module_at(first), &names) {
                Some(path) if path == old && !is_imported => {
                    splices.push(Splice {
                        range: source.span(first..last - 2),
                        text: spelled(&self.new),
                    });
                }
                Some(path) => is_left |= path == old,
                // The start may come from a glob, or from an import in a function.
                None => is_left |= self.old.last().is_some_and(|it| it == source.at(last - 3)),
            }
        }
        (splices, is_left)
    }

    /// Mends the first import of the item from its old place.
    fn mend_import(&mut self, file: &str) {
        let (old, new) = (self.item_in(&self.old), spelled(&self.item_in(&self.new)));
        let is_destination = file == self.transfer.to;
        let stale = |module: &Module<'_>| {
            let all = module.imports_at_any_depth();
            all.iter().position(|it| module.resolve(&it.here, &it.path).as_ref() == Some(&old))
        };
        let mut is_replaced = false;
        self.edit(file, |module| {
            let Some(import) =
                stale(module).map(|at| module.imports_at_any_depth().swap_remove(at))
            else {
                return Vec::new();
            };
            let path = new.clone() + &import.alias();
            is_replaced = !module.is_top_level(&import);
            match is_replaced {
                true => module.replacing(&import, &path),
                false if is_destination && import.alias().is_empty() => Vec::new(),
                false => module.importing(&module.head(&import.statement), &path),
            }
        });
        self.edit(file, |module| {
            let import = stale(module).filter(|_| !is_replaced);
            Vec::from_iter(import.map(|at| module.removing(&module.imports_at_any_depth()[at])))
        });
    }
}
