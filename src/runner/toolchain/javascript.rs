//! JavaScript's packages, their managers and the programs that they install.

use std::path::PathBuf;

use serde_json::Value;

use crate::fs::{ancestors, relative_to};
use crate::runner::{Framework, Tree, manifest};
use crate::text::members::is_listed;
use crate::text::pattern;

const DEPENDED_RUNNERS: [Framework; 3] = [Framework::Vitest, Framework::Jest, Framework::Mocha];

const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

/// A `package.json`; empty if the folder has none.
pub struct Package(pub Value);

impl Package {
    pub fn read(tree: Tree, folder: &str) -> Self {
        Self(manifest::json(&tree.path(folder).join("package.json")))
    }

    pub fn framework(&self) -> Option<Framework> {
        match self.script() {
            Some(_) => Some(self.script_runner().unwrap_or(Framework::Npm)),
            None => self.declared_runner(),
        }
    }

    pub fn script(&self) -> Option<&str> {
        let script = self.0["scripts"]["test"].as_str();
        script.filter(|script| !script.contains("no test specified"))
    }

    /// The runner that receives arguments given to the test script: that of its last command.
    pub fn script_runner(&self) -> Option<Framework> {
        let last = self.script()?.rsplit(['&', '|', ';']).next()?;
        let runner = pattern!(
            r"(?:^|[\s/])(?:(?<jest>jest|(?:react-scripts|craco) test)|(?<vitest>vitest)|_?(?<mocha>mocha)|(?<bun>bun test)|(?<node>(?:node|tsx) (?:.* )?--test))(?:\.m?js)?(?:\s|$)"
        );
        let found = runner.captures(last)?;
        Framework::ALL.into_iter().find(|runner| found.name(runner.name()).is_some())
    }

    pub fn declared_runner(&self) -> Option<Framework> {
        DEPENDED_RUNNERS.into_iter().find(|runner| self.depends_on(runner.name()))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["devDependencies", "dependencies"].iter().any(|list| self.0[list][name].is_string())
    }
}

/// A program in the nearest `node_modules` that has it.
pub fn installed(tree: Tree, folder: &str, name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".cmd", ".exe"] } else { &[""] };
    let mut names = suffixes.iter().map(|suffix| format!("node_modules/.bin/{name}{suffix}"));
    names.find_map(|name| tree.find_upward(folder, &name))
}

/// The nearest one that is declared or has a lock file. npm can run the scripts of a missing one.
pub fn package_manager(tree: Tree, folder: &str) -> &'static str {
    let chosen = ancestors(folder).find_map(|folder| {
        let package = Package::read(tree, folder);
        let declared = package.0["packageManager"].as_str().and_then(|m| m.split('@').next());
        let by_name = LOCK_FILES.into_iter().find(|(_, name)| Some(*name) == declared);
        by_name.or_else(|| LOCK_FILES.into_iter().find(|(lock, _)| tree.has(folder, lock)))
    });
    let chosen = chosen.map(|(_, name)| name);
    chosen.filter(|name| which::which(name).is_ok()).unwrap_or("npm")
}

/// Whether the test script in `outer` goes on to that of the package in `inner`.
pub fn covers(tree: Tree, outer: &str, inner: &str) -> bool {
    let package = Package::read(tree, outer);
    let (Some(script), Some(path)) = (package.script(), relative_to(inner, outer)) else {
        return false;
    };
    let enters = pattern!(r"(?:\bcd|--prefix|--cwd|-C)[ =](?:\./)?([^\s;&]+?)/?(?:[\s;&]|$)");
    if enters.captures_iter(script).any(|found| &found[1] == path) {
        return true;
    }
    let for_each =
        pattern!(r"\bpnpm\b.* (-r|--recursive)\b|\b(workspaces|turbo|lerna|run-many)\b| -ws\b");
    let is_narrowed = pattern!(r" (--filter|-F|--scope|--projects)\b").is_match(script);
    for_each.is_match(script) && !is_narrowed && is_member(tree, outer, inner)
}

/// Whether the package in `inner` is one of the workspaces of that in `outer`.
pub fn is_member(tree: Tree, outer: &str, inner: &str) -> bool {
    let package = Package::read(tree, outer);
    let listed = &package.0["workspaces"];
    let listed = listed.as_array().or(listed["packages"].as_array()).into_iter().flatten();
    let pnpm = yaml_rust2::YamlLoader::load_from_str(&tree.text(outer, "pnpm-workspace.yaml"));
    let pnpm = pnpm.iter().flatten().filter_map(|it| it["packages"].as_vec()).flatten();
    let members = listed.filter_map(Value::as_str).chain(pnpm.filter_map(|it| it.as_str()));
    relative_to(inner, outer).is_some_and(|path| is_listed(path, members))
}
