//! Go's imports, when a package, a file or a definition moves.

use std::ops::Range;

use serde_json::Value;

use super::modules::{locate, usual_name};
use crate::syntax::Language;
use crate::syntax::check::Source;
use crate::syntax::lexis::TokenKind;
use crate::syntax::moving::{
    Carrier, Form, Imports, Linking, Mending, Moving, Relocation, Taken, after_line, below,
    in_order,
};
use crate::syntax::program::paths::{ancestors, file_name, join, parent};
use crate::syntax::program::{Located, Project};
use crate::text::Splice;

pub static MOVING: Moving = Moving { mend, names_folders: true, carrier: Carrier::Imports(&Go) };

fn mend(moved: &Relocation, file: &mut Mending) {
    for (_, bytes) in specs(file.source) {
        let old = &file.source.text[bytes.clone()];
        let Located::Folder(folder) = locate(moved.before, file.path, old) else { continue };
        let Some(new_folder) = new_home(moved, &folder) else { continue };
        // The module's path stands for the folder of its `go.mod`.
        let spelled = ancestors(&join(&folder, "_")).find_map(|module| {
            let path = old.strip_suffix(below(&folder, module)?)?.trim_end_matches('/');
            let new = join(path, below(&new_folder, &moved.new_path(module))?);
            (locate(moved, &file.new_path, &new) == Located::Folder(new_folder.clone()))
                .then_some(new)
        });
        match spelled {
            Some(new) => file.replace(bytes, new),
            None => file.leave_import(bytes.start, old),
        }
    }
    if file.path == moved.from && parent(file.path) != parent(&file.new_path) {
        join_package(moved, file);
    }
}

/// Where a package goes, if its folder or its only file moves.
fn new_home(moved: &Relocation, folder: &str) -> Option<String> {
    let new = match sources(moved.before, folder) == [moved.from] {
        true => parent(moved.to).to_owned(),
        false => moved.new_path(folder),
    };
    (new != folder).then_some(new)
}

fn join_package(moved: &Relocation, file: &mut Mending) {
    let (source, folder) = (file.source, parent(&file.new_path).to_owned());
    let neighbour = sources(moved.before, &folder)
        .first()
        .and_then(|it| moved.before.manifest(it, package_name));
    let was_alone = sources(moved.before, parent(file.path)) == [file.path];
    let name = match neighbour.as_deref().and_then(Value::as_str) {
        Some(name) => name.trim_end_matches("_test").to_owned(),
        None if was_alone || source.at(1) == "main" || folder.is_empty() => return,
        None => file_name(&folder).replace(['-', '.'], ""),
    };
    let suffix = if source.at(1).ends_with("_test") { "_test" } else { "" };
    file.replace(source.span(1..2), format!("{name}{suffix}"));
    let why = "it is now in another package. Uses of its names, and its uses of the old package's, are not mended";
    file.leave(source.start(0), why);
}

fn sources(project: &dyn Project, folder: &str) -> Vec<String> {
    let mut files = project.files_in(folder);
    files.retain(|it| it.ends_with(".go") && !it.ends_with("_test.go"));
    files
}

fn package_name(text: &str) -> Option<Value> {
    Some(Source::new(Language::Go, text, false).at(1).into())
}

/// Each import's tokens, with the keyword unless it is in a group, and the bytes of its path.
fn specs(source: &Source) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut all, mut first, mut is_grouped) = (Vec::new(), 2, false);
    for index in 2..source.tokens.len() {
        match (source.quoted(index), source.at(index)) {
            (Some(bytes), _) => {
                all.push((std::mem::replace(&mut first, index + 1)..index + 1, bytes))
            }
            (_, word @ ("(" | ")" | ";")) => {
                (first, is_grouped) = (index + 1, word == "(" || (is_grouped && word == ";"))
            }
            (_, "func" | "var" | "const" | "type") if !is_grouped => break,
            _ => {}
        }
    }
    all
}

struct Go;

impl Imports for Go {
    fn linking(&self) -> Linking {
        Linking::Folder
    }

    fn read(&self, source: &Source) -> Vec<Taken> {
        let taken = specs(source).into_iter().map(|(tokens, path)| {
            let start = tokens.start + usize::from(source.at(tokens.start) == "import");
            let (specifier, bytes) = (&source.text[path], source.span(start..tokens.end));
            let local = if source.kind(start) == Some(TokenKind::String) {
                usual_name(specifier)
            } else {
                source.at(start)
            };
            Taken {
                form: Form::Whole,
                text: source.text[bytes.clone()].to_owned(),
                bytes,
                statement: source.span(with_lone_group(source, tokens)),
                ..Taken::named(local, specifier.to_owned())
            }
        });
        taken.filter(|it| it.local != "_").collect()
    }

    fn shares_statement(&self, _: &Taken, _: &Taken) -> bool {
        true
    }

    /// The standard library's packages stand apart from the others.
    fn joining(&self, source: &Source, hosts: &[&Taken], new: &Taken) -> Option<Splice> {
        let margin = |it: &Taken| source.text[..it.bytes.start].rsplit('\n').next();
        let mut grouped = hosts.to_vec();
        grouped.retain(|it| margin(it).is_some_and(|it| it.trim().is_empty()));
        let (Some(&first), Some(&last)) = (grouped.first(), grouped.last()) else {
            // The comment above `import "C"` is its code, and must stay with it.
            let lone = hosts.iter().find(|it| {
                it.specifier != "C" && source.text[it.statement.clone()].starts_with("import")
            })?;
            let mut both = [*lone, new];
            both.sort_by_key(|it| (!is_standard(it), it.specifier.clone()));
            return Some(Splice { range: lone.statement.clone(), text: self.write(&both, source) });
        };
        let margin = margin(first)?;
        grouped.retain(|it| is_standard(it) == is_standard(new));
        let (at, text) = match (grouped.is_empty(), is_standard(new)) {
            (false, _) => {
                return Some(in_order(&grouped, new, &format!("\n{margin}"), |it| &it.specifier));
            }
            (true, true) => (first.bytes.start, format!("{}\n\n{margin}", new.text)),
            (true, false) => {
                (after_line(source.text, last.bytes.end), format!("\n{margin}{}\n", new.text))
            }
        };
        Some(Splice { range: at..at, text })
    }

    fn write(&self, taken: &[&Taken], _: &Source) -> String {
        if let [only] = taken {
            return format!("import {}", only.text);
        }
        let lines = |it: &[&Taken]| it.iter().map(|it| format!("\t{}\n", it.text)).collect();
        let blocks = taken.chunk_by(|a, b| is_standard(a) == is_standard(b));
        format!("import (\n{})", blocks.map(lines).collect::<Vec<String>>().join("\n"))
    }

    /// An import that cannot join a group goes before all others, where no group is open.
    fn place(&self, source: &Source, _: Option<usize>) -> usize {
        after_line(source.text, source.start(1))
    }

    fn heading(&self, like: &Source) -> String {
        format!("package {}\n", like.at(1))
    }
}

/// The only import of a group takes the group with it.
fn with_lone_group(source: &Source, tokens: Range<usize>) -> Range<usize> {
    match source.before(tokens.start) == "(" && source.at(tokens.end) == ")" {
        true => tokens.start.saturating_sub(2)..tokens.end + 1,
        false => tokens,
    }
}

fn is_standard(import: &Taken) -> bool {
    !import.specifier.split('/').next().unwrap_or_default().contains('.')
}
