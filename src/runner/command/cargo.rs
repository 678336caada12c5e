//! `cargo test`, narrowed from a path to a target and a module.

use std::path::Path;

use anyhow::Result;

use super::{Plan, Selection, ensure_not_a_path};
use crate::fs::{parent, relative_to, stem};
use crate::runner::toolchain::cargo::Manifest;
use crate::runner::{Tree, manifest};

pub(super) fn build(
    plan: &mut Plan,
    tree: Tree,
    selections: &[Selection],
    args: &[String],
) -> Result<()> {
    let package = tree.path(&plan.project.folder);
    let sources = tree.files_in(&plan.project.folder).filter(|file| file.ends_with(".rs"));
    plan.rust_files = sources.map(str::to_owned).collect();
    plan.command.add(["test", "--no-fail-fast"]);
    plan.command.set("CARGO_TERM_COLOR", "never");
    let names_packages = |arg: &String| {
        arg.starts_with("-p")
            || arg.starts_with("--package")
            || matches!(&**arg, "--workspace" | "--all")
    };
    if matches!(selections, [] | [Selection::Selector(_)])
        && !args.iter().any(names_packages)
        && Manifest::read(tree, &plan.project.folder).needs_workspace_flag()
    {
        plan.command.add(["--workspace"]);
    }
    // Cargo's filter takes one name, so several selections run the whole package.
    match *selections {
        [Selection::Selector(selector)] => {
            ensure_not_a_path(selector)?;
            plan.add_selection(selector)?;
        }
        [Selection::Path { path, name, .. }] => {
            let module = choose_target(plan, &package, path);
            let module = module.trim_end_matches(".rs").trim_end_matches("/mod");
            if let Some(name) = name {
                plan.add_selection(name)?;
            } else if !matches!(module, "" | "lib" | "main") {
                plan.add_selection(&format!("{}::", module.replace('/', "::")))?;
            }
        }
        _ => {}
    }
    plan.command.add(args);
    Ok(())
}

/// Adds the option for the target that holds `path`, and returns the path within that target.
fn choose_target<'a>(plan: &mut Plan, package: &Path, path: &'a str) -> &'a str {
    if let Some((name, module)) = declared_test(package, path) {
        plan.command.add([format!("--test={name}")]);
        return module;
    }
    let (top, rest) = path.split_once('/').unwrap_or((path, ""));
    let (first, below) = rest.split_once('/').unwrap_or((rest, ""));
    let is_target =
        first.ends_with(".rs") || package.join(top).join(first).join("main.rs").is_file();
    let name = first.trim_end_matches(".rs");
    match top {
        "tests" if is_target => plan.command.add([format!("--test={name}")]),
        "examples" if is_target => plan.command.add([format!("--example={name}")]),
        "benches" if is_target => plan.command.add([format!("--bench={name}")]),
        "tests" => {
            plan.command.add(["--test=*"]);
            return "";
        }
        "src" if first == "bin" => {
            plan.command.add(["--bins"]);
            return "";
        }
        "src" => {
            if package.join("src/lib.rs").is_file() {
                plan.command.add(["--lib"]);
            }
            if package.join("src/main.rs").is_file() {
                plan.command.add(["--bins"]);
            }
            return rest;
        }
        _ => return "",
    }
    below
}

/// The `[[test]]` target whose root is `path` or has `path` as a module beside it.
fn declared_test<'a>(package: &Path, path: &'a str) -> Option<(String, &'a str)> {
    let manifest = manifest::toml(&package.join("Cargo.toml"));
    let tests = manifest.get("test")?.as_array_of_tables()?.iter();
    let tests: Vec<(&str, &str)> = tests
        .filter_map(|test| Some((test.get("name")?.as_str()?, test.get("path")?.as_str()?)))
        .collect();
    if let Some((name, _)) = tests.iter().find(|(_, root)| *root == path) {
        return Some(((*name).to_owned(), ""));
    }
    tests.iter().find_map(|(name, root)| {
        let module = relative_to(path, parent(root)).filter(|module| !module.is_empty())?;
        let declaration = format!("mod {};", stem(module.split('/').next()?));
        let declares = manifest::text(&package.join(root)).contains(&declaration);
        declares.then(|| ((*name).to_owned(), module))
    })
}
