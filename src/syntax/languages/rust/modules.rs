//! Rust's modules as files: which file a `mod` declares, a file's parent and crate, and the
//! workspace's other crates.
//!
//! A specifier is `mod a/b` for a declaration, `path a/b.rs` for one with a `#[path]`, and else a
//! path as `use` writes it, which leads to the innermost module that has a file.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::syntax::program::paths::{ancestors, file_name, join, nearest, parent};
use crate::syntax::program::{Located, Project};

const OWN_FOLDER: [&str; 3] = ["mod.rs", "lib.rs", "main.rs"];
const MAX_NESTING: usize = 32;

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    if let Some(declared) = declared(project, from, specifier) {
        return Located::File(declared);
    }
    let mut parts = specifier.split("::").map(str::trim).filter(|it| !it.is_empty());
    let first = parts.next().filter(|it| !it.contains(' ')).unwrap_or_default();
    let start = match first {
        "self" => Some(from.to_owned()),
        _ => child(project, from, first).or_else(|| beside(project, from, first)),
    };
    let Some(mut module) = start else {
        return if matches!(first, "" | "crate" | "super") {
            Located::Unknown
        } else {
            Located::Outside
        };
    };
    for part in parts {
        let next = if part == "super" {
            parent_of(project, &module)
        } else {
            child(project, &module, part)
        };
        let Some(next) = next else { break };
        module = next;
    }
    Located::File(module)
}

/// `super`, `crate`, another crate, or a child whose declaration is inside a macro.
pub(super) fn submodule(project: &dyn Project, module: &str, name: &str) -> Located {
    let hidden = || {
        declared(project, module, &format!("mod {name}"))
            .filter(|it| parent_of(project, it).as_deref() == Some(module))
    };
    beside(project, module, name).or_else(hidden).map_or(Located::Unknown, Located::File)
}

fn beside(project: &dyn Project, from: &str, name: &str) -> Option<String> {
    match name {
        "super" => parent_of(project, from),
        "crate" => {
            let parents = std::iter::successors(Some(from.to_owned()), |it| parent_of(project, it));
            parents.take(MAX_NESTING).last()
        }
        _ if name.starts_with(char::is_uppercase) => None,
        _ => library(project, from, name),
    }
}

fn declared(project: &dyn Project, from: &str, specifier: &str) -> Option<String> {
    let (form, path) = specifier.split_once(' ')?;
    let own = (!OWN_FOLDER.contains(&file_name(from))).then(|| from.trim_end_matches(".rs"));
    // A crate's root has its modules beside it, whatever it is called.
    let folders = own.into_iter().chain([parent(from)]);
    let mut files: Vec<String> = match form {
        "mod" => folders
            .flat_map(|it| [join(it, &format!("{path}.rs")), join(it, &format!("{path}/mod.rs"))])
            .collect(),
        _ => folders.rev().map(|it| join(it, path)).collect(),
    };
    files.retain(|it| it != from && project.is_file(it));
    files.into_iter().next()
}

fn child(project: &dyn Project, module: &str, name: &str) -> Option<String> {
    let specifier = format!("mod {name}");
    declared(project, module, &specifier)
        .filter(|_| project.imports(module).iter().any(|it| it.specifier == specifier))
}

/// The file that declares `module`, or else the one that would by convention.
fn parent_of(project: &dyn Project, module: &str) -> Option<String> {
    if matches!(file_name(module), "lib.rs" | "main.rs") {
        return None;
    }
    let declares = |file: &String| {
        let mut declarations = project.imports(file).into_iter();
        declarations.any(|it| declared(project, file, &it.specifier).as_deref() == Some(module))
    };
    let folder = ancestors(module).nth(usize::from(file_name(module) == "mod.rs"))?;
    let usual = OWN_FOLDER.iter().map(|it| join(folder, it)).chain([format!("{folder}.rs")]);
    let usual: Vec<String> = usual.filter(|it| it != module && project.is_file(it)).collect();
    let declaring = usual.iter().find(|it| declares(it)).cloned().or_else(|| {
        let near = [parent(module), folder, parent(folder)]
            .into_iter()
            .flat_map(|it| project.files_in(it));
        near.filter(|it| it.ends_with(".rs")).find(declares)
    });
    declaring.or(usual.into_iter().next())
}

/// The root file of the library that the package of `from` calls `name`.
fn library(project: &dyn Project, from: &str, name: &str) -> Option<String> {
    let package = |folder: &str| project.manifest(&join(folder, "Cargo.toml"), manifest);
    let root = |folder: &str, it: &Arc<Value>| {
        Some(join(folder, it["path"].as_str().unwrap_or("src/lib.rs")))
            .filter(|it| project.is_file(it))
    };
    let (folder, own) = ancestors(from).find_map(|it| Some((it, package(it)?)))?;
    if own["library"] == name {
        return root(folder, &own);
    }
    let dependencies = own["dependencies"].as_object()?;
    let renamed =
        ancestors(from).filter_map(package).filter_map(|it| it["dependencies"].get(name).cloned());
    let wanted = renamed.filter(|it| *it != name).last().or(dependencies.get(name).cloned());
    let mut found = project.files_named("Cargo.toml");
    found.retain(|it| {
        package(parent(it)).is_some_and(|it| match &wanted {
            Some(wanted) => it["package"] == *wanted,
            None => {
                it["library"] == name
                    && it["package"].as_str().is_some_and(|it| dependencies.contains_key(it))
            }
        })
    });
    let [found] = &nearest(found, from)[..] else { return None };
    root(parent(found), &package(parent(found))?)
}

/// A package's name, its library's name and path, and the package behind each dependency's name.
fn manifest(text: &str) -> Option<Value> {
    let document: toml_edit::DocumentMut = text.parse().ok()?;
    let text_at = |table: &str, key: &str| document.get(table)?.get(key)?.as_str();
    let targets = document
        .get("target")
        .and_then(|it| it.as_table_like())
        .into_iter()
        .flat_map(|it| it.iter());
    let holders = [document.as_item()]
        .into_iter()
        .chain(document.get("workspace"))
        .chain(targets.map(|(_, it)| it));
    let mut dependencies = Map::new();
    for holder in holders {
        let tables = ["dependencies", "dev-dependencies", "build-dependencies"].into_iter();
        for (name, entry) in
            tables.filter_map(|it| holder.get(it)?.as_table_like()).flat_map(|it| it.iter())
        {
            let package = entry.get("package").and_then(|it| it.as_str()).unwrap_or(name);
            dependencies.insert(name.replace('-', "_"), package.replace('-', "_").into());
        }
    }
    let package = text_at("package", "name").map(|it| it.replace('-', "_"));
    let library = text_at("lib", "name").map(str::to_owned).or(package.clone());
    Some(
        json!({"package": package, "library": library, "path": text_at("lib", "path"), "dependencies": dependencies}),
    )
}
