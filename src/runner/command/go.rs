//! `go test`, narrowed from a path to a package and its tests.

use anyhow::Result;

use super::{Plan, Selection, missing_path};
use crate::fs::{parent, relative_to};
use crate::runner::{Tree, manifest};
use crate::text::pattern;

pub(super) fn build(
    plan: &mut Plan,
    tree: Tree,
    selections: &[Selection],
    args: &[String],
) -> Result<()> {
    let module = tree.path(&plan.project.folder);
    let mut packages = Vec::new();
    let mut run = None;
    for selection in selections {
        match *selection {
            Selection::Path { path, is_file, name } => {
                packages.push(match (is_file, parent(path)) {
                    (true, "") => ".".to_owned(),
                    (true, folder) => format!("./{folder}"),
                    (false, _) => format!("./{path}/..."),
                });
                let source = || manifest::text(&module.join(path));
                run = name.map(exactly).or_else(|| tests_in(&source()));
            }
            Selection::Selector(name) if pattern!(r"^\^?(Test|Example|Fuzz)").is_match(name) => {
                run = Some(name.to_owned());
            }
            Selection::Selector(other) => packages.push(own_package(plan, tree, other)?),
        }
    }
    packages.sort();
    packages.dedup();
    if packages.is_empty() {
        packages.push("./...".to_owned());
    }
    plan.command.add(["test"]);
    plan.command.add_reporting(["-json"]);
    if let (Some(run), [_]) = (run, selections) {
        plan.command.add([format!("-run={run}")]);
    }
    plan.command.add(packages);
    plan.command.add(args);
    Ok(())
}

/// An import path, if it is one of this module's.
fn own_package(plan: &Plan, tree: Tree, import_path: &str) -> Result<String> {
    let manifest = tree.text(&plan.project.folder, "go.mod");
    let module = pattern!(r"(?m)^module\s+(\S+)").captures(&manifest);
    match module.and_then(|module| relative_to(import_path, &module[1])) {
        Some(rest) => Ok(format!("./{rest}")),
        None => Err(missing_path(import_path)),
    }
}

/// The pattern for one test, or one subtest as in `TestAdd/zero`.
fn exactly(name: &str) -> String {
    let levels: Vec<String> = name.split('/').map(|n| format!("^{}$", regex::escape(n))).collect();
    levels.join("/")
}

/// The pattern for the tests of one file, since go only selects packages.
fn tests_in(source: &str) -> Option<String> {
    let tests = pattern!(r"(?m)^func ((?:Test|Example|Fuzz)\w*)\(").captures_iter(source);
    let tests: Vec<&str> = tests.map(|found| found.extract::<1>().1[0]).collect();
    (!tests.is_empty()).then(|| format!("^({})$", tests.join("|")))
}
