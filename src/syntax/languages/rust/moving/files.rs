//! Rust's `mod` declarations and paths, when a module's file or folder moves.

use std::ops::Range;

use serde_json::{Value, json};

use super::super::modules::locate;
use super::items::{Item, Module};
use super::{Path, is_separator, module_of, spelled};
use crate::syntax::lexis::TokenKind;
use crate::syntax::moving::{Mending, Relocation, whole_lines};
use crate::syntax::program::Located;
use crate::syntax::program::paths::{ancestors, join};

/// A module's move, by its paths from the crate's root.
struct Shift<'a> {
    moved: &'a Relocation<'a>,
    /// The folder of `lib.rs` or `main.rs`.
    root: &'a str,
    old: Path,
    new: Path,
}

pub fn mend(moved: &Relocation, file: &mut Mending) {
    let has_root = |folder: &&str| {
        ["lib.rs", "main.rs"].iter().any(|it| moved.before.is_file(&join(folder, it)))
    };
    let Some(root) = ancestors(moved.from).find(has_root) else { return };
    let is_folder = moved.moved != [moved.from];
    let is_module = if is_folder {
        moved.before.is_file(&join(moved.from, "mod.rs"))
    } else {
        moved.from.ends_with(".rs")
    };
    let paths = module_of(root, moved.from).zip(module_of(root, moved.to)).filter(|_| is_module);
    let is_first = moved.moved.iter().find(|it| it.ends_with(".rs")) == Some(&file.path);
    let shift = match paths {
        Some((old, new)) if old == new => return,
        Some((old, new)) if !old.is_empty() && !new.is_empty() => Shift { moved, root, old, new },
        _ if is_first => {
            return file.leave(
                0,
                "this is no move of one module within its crate, so no `mod` or path was mended",
            );
        }
        _ => return,
    };
    if is_first && shift.file_of(&shift.new[..shift.new.len() - 1]).is_none() {
        file.leave(
            0,
            format!(
                "its new parent module has no file. Write one with `mod {};`",
                last(&shift.new)
            ),
        );
    }
    let own = module_of(root, file.path);
    if let Some(own) = &own {
        shift.mend_declarations(file, own, is_folder);
    }
    shift.mend_paths(file, own);
}

fn outside_tests(module: &[String]) -> &[String] {
    &module[..module.len() - usize::from(last(module) == "tests")]
}

fn last(path: &[String]) -> &str {
    path.last().map_or("", String::as_str)
}

/// For each declared module, what precedes its `mod`: attributes and visibility.
fn declaration_heads(text: &str) -> Option<Value> {
    let module = Module::new(text, &[]);
    let entry = |it: &Item| {
        let head = module.source.start(it.tokens.start)..module.source.start(it.visibility.end);
        (it.name.to_owned(), json!(text[head]))
    };
    Some(Value::Object(module.declarations().map(entry).collect()))
}

impl Shift<'_> {
    fn keeps_parent(&self) -> bool {
        self.old[..self.old.len() - 1] == self.new[..self.new.len() - 1]
    }

    /// Whether `child` of `module` is the moved module or holds it.
    fn is_on_the_way(&self, module: &[String], child: &str) -> bool {
        self.old.strip_prefix(module).and_then(<[String]>::first).is_some_and(|it| it == child)
    }

    fn file_of(&self, module: &[String]) -> Option<String> {
        let folder = join(self.root, &module.join("/"));
        let names = match module {
            [] => [join(&folder, "lib.rs"), join(&folder, "main.rs")],
            _ => [format!("{folder}.rs"), join(&folder, "mod.rs")],
        };
        names.into_iter().find(|it| self.moved.before.is_file(it))
    }

    fn mend_declarations(&self, file: &mut Mending, own: &[String], is_folder: bool) {
        let (source, module) = (file.source, Module::new(file.source.text, own));
        let (old_parent, new_parent) =
            (&self.old[..self.old.len() - 1], &self.new[..self.new.len() - 1]);
        for Item { tokens, .. } in
            module.declarations().filter(|it| own == old_parent && it.name == last(&self.old))
        {
            match self.keeps_parent() {
                true => file.replace(source.span(tokens.end - 2..tokens.end - 1), last(&self.new)),
                false => file.replace(whole_lines(source.text, source.span(tokens.clone())), ""),
            }
        }
        if !self.keeps_parent() && self.file_of(new_parent).as_deref() == Some(file.path) {
            let heads = self
                .file_of(old_parent)
                .and_then(|it| self.moved.before.manifest(&it, declaration_heads));
            let head =
                heads.as_ref().and_then(|it| it[last(&self.old)].as_str()).unwrap_or_default();
            // Its old users must still see it.
            let widened = if head.contains("pub") || old_parent.starts_with(new_parent) {
                ""
            } else {
                "pub(crate) "
            };
            let line = format!("{head}{widened}mod {};\n", last(&self.new)).replace('\r', "");
            let splice = module.declaring(&line);
            file.replace(splice.range, splice.text);
        }
        if let Some(child) = module.declarations().next().filter(|_| file.has_moved() && !is_folder)
        {
            file.leave(
                source.start(child.tokens.start),
                "its submodules' files stay where they were. Move their folder too",
            );
        }
    }

    /// `own` is the file's module, or `None` in another crate.
    fn mend_paths(&self, file: &mut Mending, own: Option<Path>) {
        let (source, closers) = (file.source, file.source.closers());
        let is_separator = |index: usize| is_separator(source, index);
        // The inline modules and the groups of a `use` that are open, each with its last token.
        let (mut inline, mut groups) =
            (Vec::<(usize, &str)>::new(), Vec::<(usize, Option<Path>)>::new());
        let (mut first, mut is_use) = (0, false);
        while first < source.tokens.len() {
            inline.retain(|(end, _)| *end > first);
            groups.retain(|(end, _)| *end > first);
            match source.at(first) {
                "mod" if source.at(first + 2) == "{" => {
                    inline.push((closers[first + 2], source.at(first + 1)))
                }
                word @ ("use" | ";") => is_use = word == "use",
                _ => {}
            }
            let mut end = first + 1;
            if source.is_free_word(first)
                && source.at(first) != "use"
                && (is_separator(end) || is_use)
                && source.before(first) != "as"
                && !is_separator(first.wrapping_sub(2))
            {
                while is_separator(end) && source.kind(end + 2) == Some(TokenKind::Word) {
                    end += 3;
                }
                let here = own.clone().map(|own| {
                    own.into_iter().chain(inline.iter().map(|it| it.1.to_owned())).collect()
                });
                let reached = self.mend_path(
                    file,
                    first..end,
                    here,
                    groups.last().map(|it| it.1.clone()),
                    is_use,
                );
                if is_use && is_separator(end) && source.at(end + 2) == "{" {
                    groups.push((closers[end + 2], reached));
                }
            }
            first = end;
        }
    }

    /// `group` is the module that the braces around the path start from. Returns the one it reaches.
    fn mend_path(
        &self,
        file: &mut Mending,
        tokens: Range<usize>,
        here: Option<Path>,
        group: Option<Option<Path>>,
        is_use: bool,
    ) -> Option<Path> {
        let (source, head) = (file.source, file.source.at(tokens.start));
        let is_inside = here.as_ref().is_some_and(|it| it.starts_with(&self.old));
        let is_in_new_parent = here.as_deref() == Some(&self.new[..self.new.len() - 1]);
        let is_library = || {
            locate(self.moved.before, file.path, head) == Located::File(join(self.root, "lib.rs"))
        };
        let (mut module, anchor): (Path, &str) = match (&group, here, head) {
            (Some(start), ..) => (start.clone()?, ""),
            (_, Some(_), "crate") => (Path::new(), "crate"),
            (_, Some(here), "self" | "super") => (here, "crate"),
            // A child's bare name, which a module of tests has from `use super::*`.
            (_, Some(here), _) if self.is_on_the_way(outside_tests(&here), head) => {
                (outside_tests(&here).to_vec(), "crate")
            }
            _ if head.starts_with(char::is_lowercase) && is_library() => (Path::new(), head),
            _ => return None,
        };
        let start = module.clone();
        let (mut written, mut has_left) = (None, false);
        for index in tokens.clone().step_by(3) {
            match source.at(index) {
                word if index == tokens.start && word == anchor => {}
                "self"
                    if group.is_some()
                        && module == self.old
                        && last(&self.old) != last(&self.new)
                        && source.at(index + 1) != "as" =>
                {
                    written = Some((index..index + 1, format!("self as {}", last(&self.old))));
                }
                "self" => {}
                "super" => {
                    has_left |= is_inside && module == self.old;
                    module.pop()?;
                    if has_left && !self.keeps_parent() {
                        written = Some((tokens.start..index + 1, spelled(&module)));
                    }
                }
                name => {
                    module.push(name.to_owned());
                    if module == self.old {
                        let is_bound = is_use
                            && index + 1 == tokens.end
                            && !matches!(source.at(index + 1), ":" | "as");
                        let alias = if is_bound && name != last(&self.new) {
                            format!(" as {name}")
                        } else {
                            String::new()
                        };
                        if is_bound && alias.is_empty() && is_in_new_parent {
                            file.leave(
                                source.start(index),
                                format!("{name} is now declared here, so remove this import of it"),
                            );
                        }
                        written = match self.new.strip_prefix(&start[..]) {
                            _ if self.keeps_parent() => {
                                Some((index..index + 1, last(&self.new).to_owned() + &alias))
                            }
                            _ if group.is_none() => Some((
                                tokens.start..index + 1,
                                format!("{anchor}::{}{alias}", self.new.join("::")),
                            )),
                            Some(rest) => Some((tokens.start..index + 1, rest.join("::") + &alias)),
                            None => {
                                file.leave(
                                    source.start(index),
                                    format!(
                                        "{name} is now crate::{}, outside these braces' module",
                                        self.new.join("::")
                                    ),
                                );
                                None
                            }
                        };
                    }
                }
            }
        }
        if let Some((tokens, text)) = written {
            file.replace(source.span(tokens), text);
        }
        Some(module)
    }
}
