//! Mends a crate after an item has gone from one of its modules to another.

use super::super::modules::locate;
use super::items::{Item, Module};
use super::privacy::Words;
use super::{Path, is_separator, module_of, spelled};
use crate::syntax::moving::{Texts, Transfer, Transferred};
use crate::syntax::program::Located;
use crate::syntax::program::paths::{file_name, parent};
use crate::text::Splice;

const FOR_TESTS: &str = "#[cfg(test)]\n";

/// The crate in which the item has moved from the module `old` to the module `new`.
pub struct Crate<'a> {
    pub transfer: &'a Transfer<'a>,
    pub texts: &'a mut dyn Texts,
    /// The path of `lib.rs` or `main.rs`.
    pub root: String,
    pub old: Path,
    pub new: Path,
}

pub fn mend(transfer: &Transfer, texts: &mut dyn Texts) -> Transferred {
    let Some(mut it) = Crate::of(transfer, texts) else { return Transferred::NotMended };
    let (code, rest) = (Module::new(transfer.code, &it.old), it.texts.text(transfer.from));
    let rest = Module::new(&rest, &it.old);
    if let Some(why) = it.obstacle(&code, &rest).or_else(|| it.declare_destination()) {
        return Transferred::Refused(why);
    }
    let (mut moved, mut staying) = (Words::default(), Words::default());
    moved.add(&code);
    staying.add(&rest);
    it.anchor_paths(code.items.len());
    let is_named_item = code.items.iter().any(|item| item.name == transfer.name);
    let is_reached = is_named_item && it.mend_users(&code, &mut staying);
    if let Err(why) = it.carry_imports(&code, &rest, &moved, &staying) {
        return Transferred::Refused(why);
    }
    it.open_members(&code, &moved, &staying);
    let mut remarks = Vec::new();
    if is_named_item {
        it.import_back(&code, &rest, &staying, is_reached);
        remarks.extend(is_reached.then(|| {
            format!(
                "{} passes {} on, since other code may reach it there.",
                transfer.from, transfer.name
            )
        }));
    }
    remarks.push(
        "Traits and private members were judged by their names. run_checks confirms the move."
            .into(),
    );
    Transferred::Mended(remarks)
}

impl<'a> Crate<'a> {
    /// `None` unless both files are modules of one crate, at the places that their paths give.
    fn of(transfer: &'a Transfer<'a>, texts: &'a mut dyn Texts) -> Option<Self> {
        let Located::File(root) = locate(transfer.project, transfer.from, "crate") else {
            return None;
        };
        let (old, new) =
            (module_of(parent(&root), transfer.from)?, module_of(parent(&root), transfer.to)?);
        let it = Self { transfer, texts, root, old, new };
        let is_in_place = matches!(file_name(&it.root), "lib.rs" | "main.rs")
            && it.file_of(&it.old)? == transfer.from
            && match it.file_of(&it.new) {
                Some(declared) => declared == transfer.to,
                None => {
                    it.texts.text(transfer.to).replace('\r', "") == transfer.code
                        || it.is_in_crate(transfer.to)
                }
            };
        is_in_place.then_some(it)
    }

    pub fn is_in_crate(&self, file: &str) -> bool {
        locate(self.transfer.project, file, "crate") == Located::File(self.root.clone())
    }

    /// Of a module that was declared before the move.
    pub fn file_of(&self, module: &[String]) -> Option<String> {
        let Located::File(file) = locate(self.transfer.project, &self.root, &spelled(module))
        else {
            return None;
        };
        (module_of(parent(&self.root), &file)? == module).then_some(file)
    }

    /// Changes a file by splices made from its text as it is now.
    pub fn edit(&mut self, file: &str, splices: impl FnOnce(&Module) -> Vec<Splice>) {
        let (text, path) = (self.texts.text(file), module_of(parent(&self.root), file));
        self.texts.splice(file, splices(&Module::new(&text, &path.unwrap_or_default())));
    }

    pub fn item_in(&self, module: &[String]) -> Path {
        [module, &[self.transfer.name.to_owned()]].concat()
    }

    /// A macro is seen only below its definition, and a `mod name;` finds its file by its place.
    fn obstacle(&self, code: &Module, rest: &Module) -> Option<String> {
        if code.items.iter().any(|it| it.keyword == "macro_rules") {
            return Some("a macro is seen by its place in the text".into());
        }
        if code.declarations().next().is_some() {
            return Some("it declares a module's file, which move_file moves".into());
        }
        let source = &code.source;
        let mut calls =
            (1..source.tokens.len()).filter(|it| source.at(*it) == "!").map(|it| source.before(it));
        let own = calls.find(|name| rest.named(name).any(|it| it.keyword == "macro_rules"))?;
        Some(format!("it uses the macro {own}, which only its own file sees"))
    }

    /// Gives the reason if it cannot.
    fn declare_destination(&mut self) -> Option<String> {
        let new = self.new.clone();
        let (name, above) = new.split_last().filter(|_| self.file_of(&new).is_none())?;
        let Some(file) = self.file_of(above) else {
            return Some(format!("{} has no file that could declare {name}", spelled(above)));
        };
        let text = self.texts.text(&file);
        let module = Module::new(&text, above);
        if module.named(name).any(|it| it.keyword == "mod")
            || !super::super::lexis::LEXIS.is_name(name)
        {
            return Some(format!("{file} cannot declare a module {name}"));
        }
        self.texts.splice(&file, vec![module.declaring(&format!("mod {name};\n"))]);
        None
    }

    /// Lets the module `viewer` see each step of `path`.
    pub fn open(&mut self, path: &[String], viewer: &[String]) {
        for (depth, name) in path.iter().enumerate() {
            let is_destination = path[..depth] == self.new;
            let destination = is_destination.then(|| self.transfer.to.to_owned());
            if let Some(file) = destination.or_else(|| self.file_of(&path[..depth])) {
                self.edit(&file, |it| it.opening(it.named(name).cloned().collect(), viewer));
            }
        }
    }

    /// Makes the `self::` and `super::` paths of the last `count` items start at the crate's root.
    fn anchor_paths(&mut self, count: usize) {
        let (text, target) = (self.texts.text(self.transfer.to), self.item_in(&self.old));
        let there = Module::new(&text, &self.old);
        let (source, mut splices, mut reached) = (&there.source, Vec::new(), Vec::new());
        let moved = &there.items[there.items.len().saturating_sub(count)..];
        for first in moved.iter().flat_map(|it| it.tokens.clone()) {
            let is_relative = |at: &usize| {
                matches!(source.at(*at), "self" | "super") && is_separator(source, at + 1)
            };
            let steps: Vec<usize> = (first..).step_by(3).take_while(is_relative).collect();
            let Some(last) = steps.last().filter(|_| !is_separator(source, first.wrapping_sub(2)))
            else {
                continue;
            };
            let names: Vec<&str> = steps.iter().map(|it| source.at(*it)).collect();
            let Some(module) = there.resolve(&there.module_at(first), &names) else { continue };
            let path = [&module[..], &[source.at(last + 3).to_owned()]].concat();
            if module.len() <= self.old.len() && path != target {
                splices
                    .push(Splice { range: source.span(first..last + 1), text: spelled(&module) });
                reached.push(path);
            }
        }
        self.texts.splice(self.transfer.to, splices);
        reached.iter().for_each(|path| self.open(path, &self.new.clone()));
    }

    fn open_members(&mut self, code: &Module, moved: &Words, staying: &Words) {
        let (Transfer { from, to, .. }, old, new) =
            (*self.transfer, self.old.clone(), self.new.clone());
        self.edit(from, |it| it.opening(it.members_in(&Vec::from_iter(&it.items), moved), &new));
        self.edit(to, |it| {
            let owners = Vec::from_iter(it.items.iter().rev().take(code.items.len()));
            it.opening(it.members_in(&owners, staying), &old)
        });
    }

    /// Imports the item into its old file, to use it there or to pass it on.
    fn import_back(&mut self, code: &Module, rest: &Module, staying: &Words, is_reached: bool) {
        let (name, new) = (self.transfer.name, self.item_in(&self.new));
        let items: Vec<&Item> = code.named(name).collect();
        let is_for_tests = |it: &Item| rest.conditions(it).contains(FOR_TESTS);
        let is_used = rest.free_names(|it| !is_for_tests(it)).contains(name)
            || items.iter().any(|it| staying.call_on(code, it))
            || rest.imports().iter().any(|it| it.path[0] == name);
        let conditions = if let [only] = items[..] { code.conditions(only) } else { String::new() };
        let head = if is_reached {
            conditions + code.head(items[0]).rsplit('\n').next().unwrap_or_default()
        } else if is_used {
            conditions
        } else if rest.free_names(is_for_tests).contains(name) {
            FOR_TESTS.to_owned() + &conditions.replace(FOR_TESTS, "")
        } else {
            return;
        };
        self.edit(self.transfer.from, |it| it.importing(&head, &spelled(&new)));
        let viewer = if head.contains("pub") { Path::new() } else { self.old.clone() };
        self.open(&new, &viewer);
    }
}
