//! The packages and imports of Java and Kotlin, when a file or a definition moves.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::{Value, json};

use crate::syntax::Language;
use crate::syntax::check::Source;
use crate::syntax::lexis::{TokenKind, is_listed};
use crate::syntax::moving::{
    Carrier, Form, Imports, Linking, Mending, Moving, Relocation, Taken, after_line, below,
    whole_lines,
};
use crate::syntax::program::paths::{ancestors, file_name, parent};

pub static MOVING: Moving = Moving { mend, names_folders: true, carrier: Carrier::Imports(&Jvm) };

/// A top-level name, with its package before and after the move.
struct Declared {
    name: String,
    old: String,
    new: String,
    is_public: bool,
}

fn mend(moved: &Relocation, file: &mut Mending) {
    let (source, imports) = (file.source, Jvm.read(file.source));
    let clause = package_clause(source);
    let old = source.joined(clause.clone());
    let new = new_package(moved, file.path, &old);
    let used: BTreeSet<&str> = (0..source.tokens.len())
        .filter(|it| source.is_free_word(*it))
        .map(|it| source.at(it))
        .collect();
    let mut paths: BTreeSet<String> = moved.moved.iter().map(|it| (*it).to_owned()).collect();
    if new != old {
        // It loses sight of its package, whose files may also lie under another source root.
        paths.extend(moved.before.files_in(parent(file.path)));
        let names = used.iter().flat_map(|word| [format!("{word}.java"), format!("{word}.kt")]);
        paths.extend(
            names
                .filter(|it| it.starts_with(char::is_uppercase))
                .flat_map(|it| moved.before.files_named(&it)),
        );
    }
    let declared: Vec<Declared> = paths.iter().flat_map(|path| declared_in(moved, path)).collect();
    requalify(file, &declared);

    let own: Vec<String> = top_level_names(source).into_iter().map(|(name, _)| name).collect();
    let mut wildcards: BTreeSet<&str> = BTreeSet::new();
    for taken in imports.iter().filter(|it| it.form == Form::Everything) {
        // A wildcard over a package that no longer exists is an error, so it follows the package.
        let package = declared.iter().find(|it| it.old == taken.specifier && it.new != it.old);
        let is_emptied =
            || moved.moved.iter().any(|it| moved_files_only(moved, parent(it), &taken.specifier));
        match package.filter(|_| is_emptied()) {
            Some(package) => {
                file.replace(taken.bytes.clone(), format!("{}.*", package.new));
                wildcards.insert(&package.new)
            }
            None => wildcards.insert(&taken.specifier),
        };
    }
    let mut added = BTreeSet::new();
    for it in declared.iter().filter(|it| used.contains(&*it.name) && !own.contains(&it.name)) {
        let was_seen = it.old == old
            || imports
                .iter()
                .any(|taken| taken.form == Form::Everything && taken.specifier == it.old);
        let is_seen = it.new == new
            || wildcards.contains(&*it.new)
            || imports.iter().any(|taken| taken.local == it.name);
        if was_seen && !is_seen && !it.new.is_empty() {
            added.insert(format!(
                "import {}.{}{}\n",
                it.new,
                it.name,
                terminator(source, file.path)
            ));
        }
        if it.old == old && it.new != new && (!it.is_public || it.new.is_empty()) {
            file.leave(
                source.start(clause.start),
                format!("{} is not public, and is now in another package", it.name),
            );
        }
    }
    let last = imports.last().map(|it| after_line(source.text, it.statement.end));
    let at = Jvm.place(source, last);
    if new != old {
        match (clause.is_empty(), new.is_empty()) {
            (true, _) => {
                let top = source.after_file_comments();
                file.replace(
                    top..top,
                    format!("package {new}{}\n\n", terminator(source, file.path)),
                )
            }
            (_, true) => {
                let end = clause.end + usize::from(source.at(clause.end) == ";");
                file.replace(whole_lines(source.text, source.span(clause.start - 1..end)), "")
            }
            _ => file.replace(source.span(clause.clone()), &new),
        }
    }
    if !added.is_empty() {
        let blank = if last.is_none() { "\n" } else { "" };
        file.replace(at..at, blank.to_owned() + &added.into_iter().collect::<String>());
    }
    let [stem, new_stem] = [file.path, &file.new_path]
        .map(|it| file_name(it).strip_suffix(".java").map(str::to_owned));
    if let Some(stem) = stem.filter(|stem| Some(stem) != new_stem.as_ref() && own.contains(stem)) {
        file.leave(
            source.start(0),
            format!("the class {stem} keeps its name. rename_symbol renames a class with its file"),
        );
    }
}

/// Rewrites each `old.package.Name`, in imports and in code.
fn requalify(file: &mut Mending, declared: &[Declared]) {
    let source = file.source;
    let changed = declared.iter().filter(|it| it.old != it.new && !it.old.is_empty());
    let packages: BTreeMap<String, &str> =
        changed.map(|it| (format!("{}.{}", it.old, it.name), &*it.new)).collect();
    for first in
        (0..source.tokens.len()).filter(|it| source.is_free_word(*it) && source.at(it + 1) == ".")
    {
        let mut names = (first + 2..source.dotted_end(first)).step_by(2).take(32);
        match names.find_map(|name| Some((name, packages.get(&source.joined(first..name + 1))?))) {
            Some((_, &"")) => {
                file.leave(source.start(first), "a class without a package cannot be imported")
            }
            Some((name, new)) => file.replace(source.span(first..name - 1), *new),
            None => {}
        }
    }
}

/// Whether `folder` is that of `package`, and the move leaves no source in it.
fn moved_files_only(moved: &Relocation, folder: &str, package: &str) -> bool {
    folder.ends_with(&package.replace('.', "/"))
        && moved
            .before
            .files_in(folder)
            .iter()
            .all(|it| !is_source(it) || parent(&moved.new_path(it)) != folder)
}

/// A package follows the folders only if it did before.
fn new_package(moved: &Relocation, path: &str, old: &str) -> String {
    let new_path = moved.new_path(path);
    let (folder, new_folder) = (parent(path), parent(&new_path));
    let root = ancestors(path)
        .find(|root| below(folder, root).is_some_and(|it| it.replace('/', ".") == old));
    let usual_root = || {
        ancestors(&new_path).find(|it| {
            matches!(file_name(it), "java" | "kotlin") && file_name(parent(parent(it))) == "src"
        })
    };
    let rest = root.and_then(|root| {
        below(new_folder, &moved.new_path(root)).or_else(|| below(new_folder, usual_root()?))
    });
    rest.map_or_else(|| old.to_owned(), |rest| rest.replace('/', "."))
}

fn declared_in(moved: &Relocation, path: &str) -> Vec<Declared> {
    let read = |text: &str| {
        // Kotlin's rules read Java's top level as well.
        let source = Source::new(Language::Kotlin, text, false);
        Some(json!([source.joined(package_clause(&source)), top_level_names(&source)]))
    };
    let Some(facts) = is_source(path).then(|| moved.before.manifest(path, read)).flatten() else {
        return Vec::new();
    };
    let old = facts[0].as_str().unwrap_or_default();
    let new = new_package(moved, path, old);
    let declared = |entry: &Value| Declared {
        name: entry[0].as_str().unwrap_or_default().to_owned(),
        old: old.to_owned(),
        new: new.clone(),
        is_public: entry[1] == true || !path.ends_with(".java"),
    };
    facts[1].as_array().into_iter().flatten().map(declared).collect()
}

/// Each with whether it says `public`. Private ones are left out.
fn top_level_names(source: &Source) -> Vec<(String, bool)> {
    let (mut names, closers, mut index, mut access) = (Vec::new(), source.closers(), 0, "");
    while index < source.tokens.len() {
        let word = source.at(index);
        let name = match word {
            _ if !source.is_free_word(index) || source.before(index) == ":" => None,
            "public" | "private" => {
                access = word;
                None
            }
            _ if is_listed(source.at(index + 1), "class interface") => None,
            "class" | "interface" | "enum" | "record" | "object" | "typealias" => Some(index + 1),
            // After type parameters and a receiver, the name is the last word of the head.
            "fun" => (index + 1..index + 64).find(|it| source.at(it + 1) == "("),
            "val" | "var" => (index + 1..index + 64).find(|it| {
                is_listed(source.at(it + 1), ": = by get") || source.starts_line(it + 1)
            }),
            _ => None,
        };
        if let Some(name) = name.filter(|it| source.kind(*it) == Some(TokenKind::Word)) {
            names.extend(
                (access != "private").then(|| (source.at(name).to_owned(), access == "public")),
            );
            access = "";
        }
        index =
            1 + if source.kind(index) == Some(TokenKind::Open) { closers[index] } else { index };
    }
    names
}

/// The tokens of the package's name. Empty if there is none.
fn package_clause(source: &Source) -> Range<usize> {
    let keyword =
        (0..source.tokens.len()).find(|it| source.at(*it) == "package" && source.is_free_word(*it));
    keyword.map_or(0..0, |it| it + 1..source.dotted_end(it + 1))
}

fn is_source(path: &str) -> bool {
    path.ends_with(".java") || path.ends_with(".kt")
}

fn terminator(source: &Source, path: &str) -> &'static str {
    if path.ends_with(".java") || source.at(package_clause(source).end) == ";" { ";" } else { "" }
}

struct Jvm;

impl Imports for Jvm {
    fn linking(&self) -> Linking {
        Linking::Folder
    }

    fn read(&self, source: &Source) -> Vec<Taken> {
        let keywords = (0..source.tokens.len())
            .filter(|it| source.at(*it) == "import" && source.is_free_word(*it));
        let taken = keywords.map(|keyword| {
            let first = keyword + 1 + usize::from(source.at(keyword + 1) == "static");
            let path_end = source.dotted_end(first);
            let end = path_end + if matches!(source.at(path_end), "." | "as") { 2 } else { 0 };
            let statement = source.span(keyword..end + usize::from(source.at(end) == ";"));
            Taken {
                form: if source.at(path_end) == "." { Form::Everything } else { Form::Whole },
                text: source.text[statement.clone()].to_owned(),
                bytes: source.span(first..end),
                statement,
                ..Taken::named(source.before(end), source.joined(first..path_end))
            }
        });
        taken.collect()
    }

    fn write(&self, taken: &[&Taken], _: &Source) -> String {
        taken[0].text.clone()
    }

    fn place(&self, source: &Source, after: Option<usize>) -> usize {
        let clause = Some(package_clause(source)).filter(|it| !it.is_empty());
        let after_clause = clause.map(|it| after_line(source.text, source.span(it).end));
        after.or(after_clause).unwrap_or_else(|| source.after_file_comments())
    }

    fn heading(&self, like: &Source) -> String {
        match package_clause(like) {
            clause if clause.is_empty() => String::new(),
            clause => format!("package {}{}\n", like.joined(clause), terminator(like, "")),
        }
    }
}
