//! The imports that a moved item needs in its new module.

use std::collections::BTreeSet;

use super::item::Crate;
use super::items::{Item, Module};
use super::privacy::Words;
use super::uses::Import;
use super::{Path, spelled};
use crate::syntax::lexis::is_listed;
use crate::syntax::moving::Transfer;

/// Names that need no import, and so no glob either.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default Drop Eq Err Extend Fn FnMut FnOnce From \
    FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Self Send \
    Sized Some String Sync ToOwned ToString TryFrom TryInto Vec Debug Hash \
    alloc allow cfg core derive drop std";

impl Crate<'_> {
    /// Gives the destination what the code used of its old file, and drops what only it used there.
    pub fn carry_imports(
        &mut self,
        code: &Module,
        rest: &Module,
        moved: &Words,
        staying: &Words,
    ) -> Result<(), String> {
        let Transfer { from, name, .. } = *self.transfer;
        let original = [rest.source.text, self.transfer.code].join("\n");
        let original = Module::new(&original, &self.old);
        let (mut needed, still_needed) = (code.free_names(|_| true), rest.free_names(|_| true));
        needed.retain(|it| code.named(it).next().is_none());
        let imports = rest.imports();
        let needs_globs = needed.iter().any(|word| may_come_from_glob(word, code, rest));
        let below: BTreeSet<String> = self.words_of_children(rest);
        for import in &imports {
            let path = rest.resolve(&self.old, &import.path);
            let calls = |it: &mut Self, words: &Words| match &path {
                Some(path) => it.is_trait_called(path, words),
                None => words.call_on_foreign(import, &original),
            };
            let is_glob = import.local == "*";
            let is_foreign_prelude = is_glob && path.is_none() && !moved.members.is_empty();
            if !(needed.contains(import.local)
                || (is_glob && needs_globs)
                || is_foreign_prelude
                || calls(self, moved))
            {
                continue;
            }
            let written = path.as_deref().map_or_else(|| import.path.join("::"), spelled);
            self.import_there(
                &rest.conditions(&import.statement),
                &written,
                &import.alias(),
                path.as_ref(),
            )?;
            let stays = is_glob
                || !import.statement.visibility.is_empty()
                || still_needed.contains(import.local)
                || imports.iter().any(|it| it.path[0] == import.local && it.path.len() > 1)
                || below.contains(import.local)
                || calls(self, staying);
            if !stays {
                self.edit(from, |module| {
                    let same = |it: &Import| (&it.path, it.local) == (&import.path, import.local);
                    Vec::from_iter(
                        module.imports().into_iter().find(same).map(|it| module.removing(&it)),
                    )
                });
            }
        }
        let is_needed = |it: &&Item| {
            it.keyword != "macro_rules" && (needed.contains(it.name) || moved.call_on(rest, it))
        };
        for sibling in rest.items.iter().filter(|it| !it.name.is_empty()).filter(is_needed) {
            let is_only = rest.named(sibling.name).count() == 1;
            let conditions = if is_only { rest.conditions(sibling) } else { String::new() };
            let path = [&self.old[..], &[sibling.name.to_owned()]].concat();
            self.import_there(&conditions, &spelled(&path), "", Some(&path))?;
        }
        let there = self.texts.text(self.transfer.to);
        let is_taken = code.named(name).next().is_some()
            && Module::new(&there, &self.new).imports().iter().any(|it| it.local == name);
        match is_taken {
            true => Err(format!("{} imports another {name}", self.transfer.to)),
            false => Ok(()),
        }
    }

    /// A module's children see its private imports.
    fn words_of_children(&mut self, module: &Module) -> BTreeSet<String> {
        let mut words = Words::default();
        for child in module.declarations() {
            let path = [&module.path[..], &[child.name.to_owned()]].concat();
            let text = self.file_of(&path).map(|it| self.texts.text(&it)).unwrap_or_default();
            let child = Module::new(&text, &path);
            let reaches_up = |it: &Import| {
                child
                    .resolve(&it.here, &it.path)
                    .is_some_and(|it| it.split_last().is_some_and(|it| it.1 == module.path))
            };
            let imports = child.imports_at_any_depth();
            match imports.iter().filter(|it| reaches_up(it)).any(|it| it.local == "*") {
                true => words.add(&child),
                false => words.all.extend(
                    imports
                        .iter()
                        .filter(|it| reaches_up(it))
                        .filter_map(|it| Some((*it.path.last()?).to_owned())),
                ),
            }
        }
        words.all
    }

    fn is_trait_called(&mut self, path: &[String], words: &Words) -> bool {
        let Some((name, above)) = path.split_last() else { return false };
        let text = self.file_of(above).map(|it| self.texts.text(&it)).unwrap_or_default();
        let home = Module::new(&text, above);
        home.named(name).any(|it| words.call_on(&home, it))
    }

    /// `path` is where `written` leads, if that is in this crate.
    fn import_there(
        &mut self,
        conditions: &str,
        written: &str,
        alias: &str,
        path: Option<&Path>,
    ) -> Result<(), String> {
        let to = self.transfer.to;
        if path.is_some_and(|it| it.split_last().is_some_and(|it| it.1 == self.new))
            && alias.is_empty()
        {
            return Ok(());
        }
        let text = self.texts.text(to);
        let (there, whole) = (Module::new(&text, &self.new), [written, alias].concat());
        let local = whole.rsplit([':', ' ']).next().unwrap_or_default();
        let imports = there.imports();
        let is_same = |it: &Import| match path {
            Some(path) => there.resolve(&it.here, &it.path).as_ref() == Some(path),
            None => it.path.join("::") == written,
        };
        let namesakes: Vec<&Import> = imports.iter().filter(|it| it.local == local).collect();
        if namesakes.iter().any(|it| is_same(it)) {
            return Ok(());
        }
        let is_rival =
            |it: &&Import| conditions.is_empty() || there.conditions(&it.statement).is_empty();
        if !matches!(local, "*" | "_")
            && (namesakes.iter().any(is_rival) || there.named(local).next().is_some())
        {
            return Err(format!("it uses {local}, which means something else in {to}"));
        }
        self.texts.splice(to, there.importing(conditions, &whole));
        path.into_iter().for_each(|path| self.open(path, &self.new.clone()));
        Ok(())
    }
}

/// Whether a word of `code` reads as a type, a function or a module that `rest` does not name.
fn may_come_from_glob(word: &str, code: &Module, rest: &Module) -> bool {
    let source = &code.source;
    let mut places = (0..source.tokens.len()).filter(|it| source.at(*it) == word);
    let is_type = word.starts_with(char::is_uppercase) && word.len() > 1;
    (is_type || places.any(|it| matches!(source.at(it + 1), "(" | ":")))
        && !is_listed(word, PRELUDE)
        && !source.lexis.is_keyword(word)
        && rest.named(word).next().is_none()
        && rest.imports().iter().all(|it| it.local != word)
}
