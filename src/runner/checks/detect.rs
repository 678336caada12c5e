//! Finds the checkers that a project is set up for, and those that bear on some of its files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{Check, Checker, SetUp, command};
use crate::fs::{ancestors, file_name, is_within, parent};
use crate::runner::Tree;
use crate::runner::framework::Ecosystem;
use crate::runner::toolchain::javascript::{self, Package};
use crate::runner::toolchain::python::Environment;
use crate::runner::toolchain::{cargo, jvm};
use crate::runner::tree::is_sample;
use crate::text::pattern;

/// More files than this would make too long a command line, so the whole project is checked.
const MOST_FILES_NAMED: usize = 60;

#[derive(Clone, Copy)]
pub enum CheckScope<'a> {
    All,
    /// An existing file or folder.
    Path(&'a str),
    /// These may have been deleted. A change can break other files, so a compiler checks all.
    Changed(&'a [&'a str]),
}

#[derive(Default)]
pub struct Selection {
    pub checks: Vec<Check>,
    /// Set-ups that bear on the scope, but are run only when asked for by their folder.
    pub left_out: Vec<SetUp>,
}

/// How a set-up stands to one of the same checker in a folder above it.
enum Nesting {
    Covered,
    RunsToo,
    /// An example, a benchmark or a fuzzer, whose dependencies are seldom installed.
    StandsApart,
}

impl Tree<'_> {
    pub fn checks(&self, scope: CheckScope, wanted: Option<Checker>) -> Result<Selection> {
        let mut selection = Selection::default();
        for checker in
            Checker::ALL.into_iter().filter(|it| wanted.is_none_or(|wanted| wanted == *it))
        {
            let folders = self.folders_for(checker, wanted.is_some());
            let (chosen, left_out) = self.choose(checker, &folders, scope);
            for (folder, paths) in chosen {
                let set_up = SetUp { folder: folder.to_owned(), checker };
                for check in command::build(*self, set_up, &paths)? {
                    let line = |it: &Check| (it.set_up.clone(), it.command.line(self.root));
                    // A TypeScript project may be reached by its folder and by a reference.
                    if !selection.checks.iter().any(|known| line(known) == line(&check)) {
                        selection.checks.push(check);
                    }
                }
            }
            let left_out = left_out.into_iter().map(|it| SetUp { folder: it.to_owned(), checker });
            selection.left_out.extend(left_out);
        }
        selection.left_out.retain(|it| !selection.checks.iter().any(|check| check.set_up == *it));
        Ok(selection)
    }

    /// The folders to run in, each with the paths to check there (none for all), and those left out.
    fn choose<'a>(
        &self,
        checker: Checker,
        folders: &BTreeSet<&'a str>,
        scope: CheckScope<'a>,
    ) -> (BTreeMap<&'a str, Vec<&'a str>>, Vec<&'a str>) {
        let nearest = |path: &str| ancestors(path).find_map(|folder| folders.get(folder).copied());
        let mut chosen: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let top = match scope {
            CheckScope::All => "",
            CheckScope::Path(path) => {
                let has_sources =
                    checker.reads(path) || self.files_in(path).any(|it| checker.reads(it));
                match nearest(path) {
                    Some(folder) if checker.is_configured_by(path) => {
                        chosen.insert(folder, Vec::new())
                    }
                    Some(folder) if has_sources => chosen.insert(folder, vec![path]),
                    _ => None,
                };
                path
            }
            CheckScope::Changed(paths) => {
                let mut whole = BTreeSet::new();
                for (path, folder) in paths.iter().filter_map(|it| Some((*it, nearest(it)?))) {
                    let is_source = checker.reads(path) && !is_sample(parent(path));
                    if checker.is_configured_by(path)
                        || (is_source && !checker.judges_files_alone())
                    {
                        whole.insert(self.covering(checker, folders, folder));
                    } else if is_source && self.path(path).is_file() {
                        chosen.entry(folder).or_default().push(path);
                    }
                }
                chosen.values_mut().filter(|it| it.len() > MOST_FILES_NAMED).for_each(Vec::clear);
                chosen.extend(whole.iter().map(|folder| (*folder, Vec::new())));
                let others = folders.iter().map(|it| self.covering(checker, folders, it));
                let others: BTreeSet<&str> =
                    others.filter(|it| !whole.is_empty() && !chosen.contains_key(it)).collect();
                return (chosen, others.into_iter().collect());
            }
        };
        let mut left_out = Vec::new();
        for &folder in folders.iter().filter(|it| is_within(it, top)) {
            let outer = ancestors(folder).skip(1).find(|it| chosen.contains_key(it));
            match outer.map(|outer| self.nesting(checker, outer, folder)) {
                Some(Nesting::Covered) => {}
                Some(Nesting::StandsApart) => left_out.push(folder),
                _ if left_out.iter().any(|apart| is_within(folder, apart)) => {}
                Some(Nesting::RunsToo) | None => drop(chosen.insert(folder, Vec::new())),
            }
        }
        (chosen, left_out)
    }

    /// The outermost of `folders` whose run takes in `folder`.
    fn covering<'a>(
        &self,
        checker: Checker,
        folders: &BTreeSet<&'a str>,
        folder: &'a str,
    ) -> &'a str {
        let outer = ancestors(folder).skip(1).filter(|outer| folders.contains(outer));
        let outer =
            outer.filter(|outer| matches!(self.nesting(checker, outer, folder), Nesting::Covered));
        outer.last().unwrap_or(folder)
    }

    fn nesting(&self, checker: Checker, outer: &str, inner: &str) -> Nesting {
        let covered_if =
            |is_covered| if is_covered { Nesting::Covered } else { Nesting::StandsApart };
        match checker {
            Checker::Cargo | Checker::Clippy => covered_if(cargo::covers(*self, outer, inner)),
            Checker::Maven | Checker::Gradle => covered_if(jvm::covers(*self, outer, inner)),
            // These find the configuration of each folder by themselves.
            Checker::Ruff | Checker::Biome => Nesting::Covered,
            Checker::Tsc | Checker::Eslint
                if self.has(inner, "package.json")
                    && !self.path(inner).join("node_modules").is_dir()
                    && !javascript::is_member(*self, outer, inner) =>
            {
                Nesting::StandsApart
            }
            _ => Nesting::RunsToo,
        }
    }

    fn folders_for(&self, checker: Checker, is_wanted: bool) -> BTreeSet<&str> {
        let files = self.files.iter().copied().filter(|it| checker.is_configured_by(it));
        let files: Vec<&str> = files.filter(|it| !is_sample(parent(it))).collect();
        let shows_use =
            |file: &&str| checker.is_own_file(file_name(file)) || self.configures(file, checker);
        let mut folders: BTreeSet<&str> =
            files.iter().copied().filter(shows_use).map(parent).collect();
        // A package that only depends on the checker uses the configuration above it.
        for file in files.iter().filter(|file| self.declares(file, checker)) {
            if !ancestors(parent(file)).any(|folder| folders.contains(folder)) {
                folders.insert(parent(file));
            }
        }
        if checker == Checker::Clippy && !is_wanted && !self.uses_clippy(&files) {
            folders.clear();
        }
        // These work without a configuration.
        let is_python = checker.ecosystem() == Ecosystem::Python;
        let is_in_own_environment = || {
            let environment = Environment::existing(*self, "");
            environment.interpreter().is_some_and(|it| it.starts_with(self.root.path()))
                && environment.has(checker.name())
        };
        let is_implied = match is_wanted {
            true => is_python || checker == Checker::Biome,
            false => is_python && is_in_own_environment(),
        };
        if folders.is_empty() && is_implied {
            folders.insert("");
        }
        folders
    }

    /// Whether a file that tools share has a section for `checker`.
    fn configures(&self, file: &str, checker: Checker) -> bool {
        if checker == Checker::Eslint {
            return Package::read(*self, parent(file)).0["eslintConfig"].is_object();
        }
        let section = pattern!(r"(?m)^\s*\[+(?:tool\.)?(?:based)?(\w+)[\].]");
        section.captures_iter(&self.text("", file)).any(|found| &found[1] == checker.name())
    }

    /// Whether a file that tools share names `checker` as a dependency or a hook.
    fn declares(&self, file: &str, checker: Checker) -> bool {
        match checker {
            Checker::Biome => Package::read(*self, parent(file)).depends_on("@biomejs/biome"),
            _ if checker.ecosystem() == Ecosystem::Python => {
                let name = pattern!(
                    r#"(?m)(?:^\s*|["']|id: |run )(?:based)?(mypy|pyright|ruff|ty)(?:-check)?(?:\s*$|["'\[]|\s*[<>=~])"#
                );
                name.captures_iter(&self.text("", file)).any(|found| &found[1] == checker.name())
            }
            _ => false,
        }
    }

    /// Clippy needs no configuration, so a project's scripts are the usual sign of it.
    fn uses_clippy(&self, manifests: &[&str]) -> bool {
        let script = pattern!(
            r"^(\.github/workflows/|\.ci/|\.gitlab-ci\.yml$|\.pre-commit-config\.yaml$|Makefile$|[Jj]ustfile$)"
        );
        let scripts = self.files.iter().filter(|file| script.is_match(file));
        !manifests.is_empty()
            && (self
                .files
                .iter()
                .any(|file| file_name(file).trim_start_matches('.') == "clippy.toml")
                || manifests
                    .iter()
                    .chain(scripts)
                    .any(|file| self.text("", file).contains("clippy")))
    }
}
