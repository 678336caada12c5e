//! Chooses the tests that belong to changed files or use them, from names and imports alone.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use toml_edit::DocumentMut;

use super::framework::Ecosystem;
use super::{Framework, Project, Target, Tree, manifest};
use crate::fs::{ancestors, file_name, is_within, parent, relative_to, stem};
use crate::syntax::is_test_file;
use crate::text::pattern;
use crate::text::words;

#[derive(Debug, Default)]
pub struct Related<'a> {
    /// Test files, or Cargo packages, each with the first changed file that led to it.
    pub tests: BTreeMap<&'a str, &'a str>,
    /// Changed source files that led to no test.
    pub untested: Vec<&'a str>,
}

/// The tests that one command runs.
pub struct Batch {
    pub project: Project,
    pub targets: Vec<Target>,
}

impl<'a> Tree<'a> {
    /// Groups `tests` by project, and leaves out those that `wanted` could not run.
    pub fn batches(&self, tests: &[&str], wanted: Option<Framework>) -> Result<Vec<Batch>> {
        let mut batches: Vec<Batch> = Vec::new();
        for test in tests {
            let is_package = self.path(test).is_dir();
            let ecosystem = if is_package { Some(Ecosystem::Rust) } else { Ecosystem::of(test) };
            if wanted.is_some_and(|wanted| Some(wanted.ecosystem()) != ecosystem) {
                continue;
            }
            let target = Target::at(test);
            let project =
                self.project_for(&target, wanted.or(is_package.then_some(Framework::Cargo)))?;
            match batches.iter_mut().find(|batch| batch.project == project) {
                Some(batch) => batch.targets.push(target),
                None => batches.push(Batch { project, targets: vec![target] }),
            }
        }
        Ok(batches)
    }

    /// Whether tests can be found for a file of this kind.
    pub fn can_relate(file: &str) -> bool {
        Ecosystem::of(file).is_some() || file_name(file) == "Cargo.toml"
    }

    /// `changed` may name deleted files.
    pub fn related_tests(&self, changed: &[&'a str]) -> Related<'a> {
        let mut finder = Finder { tree: *self, sources: HashMap::new() };
        let mut related = Related::default();
        for &file in changed {
            let tests = finder.tests_of(file);
            if tests.is_empty() && !is_test_file(file) {
                related.untested.push(file);
            }
            for test in tests {
                let cause = related.tests.entry(test).or_insert(file);
                if test == file {
                    *cause = file;
                }
            }
        }
        related
    }
}

/// How many imports may lie between a file and a test, when no test is nearer.
const MOST_STEPS: usize = 3;
/// A file with more users than this is no lead to particular tests.
const MOST_USERS_FOLLOWED: usize = 20;

struct Finder<'a> {
    tree: Tree<'a>,
    sources: HashMap<&'a str, Source>,
}

struct Source {
    text: String,
    /// What it imports, with `/` between parts and no suffix. Relative imports start at the root.
    imports: Vec<String>,
}

/// The ways in which other files can refer to a file.
struct Module {
    /// Imports that end in one of these mean this file.
    paths: Vec<String>,
    /// Packages that pass on its `names`.
    packages: Vec<String>,
    names: HashSet<String>,
}

impl<'a> Finder<'a> {
    fn tests_of(&mut self, file: &'a str) -> Vec<&'a str> {
        let ecosystem = Ecosystem::of(file);
        if ecosystem == Some(Ecosystem::Rust) || file_name(file) == "Cargo.toml" {
            return self.cargo_packages(file);
        }
        let Some(ecosystem) = ecosystem else {
            return Vec::new();
        };
        let files = self.tree.files.iter().copied();
        let (tests, others): (Vec<&str>, Vec<&str>) = files
            .filter(|other| Ecosystem::of(other) == Some(ecosystem))
            .partition(|other| is_test_file(other));
        if is_test_file(file) {
            return tests.into_iter().filter(|test| *test == file).collect();
        }
        let mut seen = HashSet::from([file]);
        let mut reached = vec![file];
        for _ in 0..MOST_STEPS {
            let mut found = Vec::new();
            for &source in &reached {
                let is_unique = !others.iter().any(|o| *o != source && stem(o) == stem(source));
                found.extend(tests.iter().filter(|test| belongs_to(test, source, is_unique)));
                found.extend(self.users(source, &tests));
            }
            if !found.is_empty() {
                return found;
            }
            reached = reached.iter().flat_map(|source| self.users(source, &others)).collect();
            reached.retain(|user| seen.insert(*user));
            if reached.len() > MOST_USERS_FOLLOWED {
                break;
            }
        }
        Vec::new()
    }

    /// Rust's tests sit among its sources, so whole packages run: the file's own and its users.
    fn cargo_packages(&self, file: &'a str) -> Vec<&'a str> {
        if is_test_file(file) && self.tree.files.contains(&file) {
            return vec![file];
        }
        let manifests = self.tree.files.iter().filter(|file| file_name(file) == "Cargo.toml");
        let manifests: BTreeMap<&str, DocumentMut> = manifests
            .map(|file| (parent(file), manifest::text(&self.tree.path(file))))
            .map(|(folder, text)| (folder, text.parse().unwrap_or_default()))
            .collect();
        let Some((own, manifest)) = ancestors(file).find_map(|f| manifests.get_key_value(f)) else {
            return Vec::new();
        };
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let uses = |manifest: &DocumentMut| {
            let lists = ["dependencies", "dev-dependencies"].into_iter();
            let mut found = lists.filter_map(|list| manifest.get(list)?.get(name?));
            found.any(|entry| entry.get("path").or(entry.get("workspace")).is_some())
        };
        // A fuzzer or an example with a workspace of its own is not built by the project's tests.
        let stands_apart = |folder: &str, manifest: &DocumentMut| {
            manifest.contains_key("workspace") && !is_within(own, folder)
        };
        let users = manifests.iter().filter(|(folder, it)| uses(it) && !stands_apart(folder, it));
        users.map(|(folder, _)| *folder).chain([*own]).collect()
    }

    fn users(&mut self, file: &'a str, candidates: &[&'a str]) -> Vec<&'a str> {
        let module = self.module(file);
        let is_jvm = Ecosystem::of(file) == Some(Ecosystem::Jvm);
        // Settings and mocks name a Python module in a string.
        let nested =
            module.paths.first().filter(|path| file.ends_with(".py") && path.contains('/'));
        let dotted = nested.map(|path| format!("\"{}.", path.replace('/', ".")));
        let uses = |candidate: &&'a str| {
            let source = self.source(candidate);
            let imports = |wanted: &[String]| {
                source
                    .imports
                    .iter()
                    .any(|import| wanted.iter().any(|end| ends_with_parts(import, end)))
            };

            imports(&module.paths)
                || dotted.as_ref().is_some_and(|dotted| source.text.contains(dotted))
                || ((is_jvm || imports(&module.packages))
                    && words::split(&source.text).any(|word| module.names.contains(word)))
        };
        candidates.iter().copied().filter(uses).collect()
    }

    fn module(&mut self, file: &'a str) -> Module {
        let root = self.tree.root.path();
        let own = without_suffix(file);
        let definition = pattern!(
            r"(?m)^(?:export (?:default )?(?:async |abstract )?(?:function\*?|class|const|let|enum)|class|(?:async )?def) ([A-Za-z]\w*)"
        );
        let names = definition.captures_iter(&self.source(file).text);
        let mut names: HashSet<String> = names.map(|found| found[1].to_owned()).collect();
        let is_package =
            |folder: &&str| !folder.is_empty() && root.join(folder).join("__init__.py").is_file();
        let (paths, packages) = match Ecosystem::of(file) {
            Some(Ecosystem::Python) => {
                let packages: Vec<&str> = ancestors(parent(own)).take_while(is_package).collect();
                let base = parent(packages.last().unwrap_or(&own));
                let import = |path| relative_to(path, base).unwrap_or_default().to_owned();
                let passes_on = |package: &&&str| {
                    let child = relative_to(own, package).and_then(|rest| rest.split('/').next());
                    let text = manifest::text(&root.join(package).join("__init__.py"));
                    child.is_some_and(|child| text.contains(&format!(".{child} import")))
                };
                (
                    vec![import(own)],
                    packages.iter().take_while(passes_on).map(|p| import(p)).collect(),
                )
            }
            Some(Ecosystem::Go) => (vec![parent(file).to_owned()], Vec::new()),
            Some(Ecosystem::JavaScript) => {
                let aliased = own
                    .rsplit_once("src/")
                    .map(|(_, rest)| [format!("@/{rest}"), format!("~/{rest}")]);
                let paths = aliased.into_iter().flatten().chain([own.to_owned()]).collect();
                (paths, ancestors(parent(own)).map(str::to_owned).collect())
            }
            _ => {
                names = HashSet::from([stem(file).to_owned()]);
                (Vec::new(), Vec::new())
            }
        };
        Module { paths, packages, names }
    }

    fn source(&mut self, file: &'a str) -> &Source {
        self.sources.entry(file).or_insert_with(|| {
            let text = manifest::text(&self.tree.path(file));
            Source { imports: imports(file, &text), text }
        })
    }
}

/// Whether a test goes with `source` by convention. A name that `is_unique` counts in any folder.
fn belongs_to(test: &str, source: &str, is_unique: bool) -> bool {
    let folder = parent(source);
    let is_beside = parent(test) == folder;
    let affix = pattern!(r"^test_|^Test|_test$|\.test$|\.spec$|Tests?$|Spec$");
    match file_name(source) {
        "conftest.py" => is_within(test, folder),
        name if name.ends_with(".go") => is_beside,
        _ if is_beside && file_name(test) == "tests.py" => true,
        _ => {
            (is_unique || is_beside || parent(parent(test)) == folder)
                && affix.replace(stem(test), "") == stem(source)
        }
    }
}

fn imports(file: &str, text: &str) -> Vec<String> {
    let folder = parent(file);
    if !file.ends_with(".py") {
        let import = pattern!(
            r#"(?m)(?:\b(?:from|import|require|mock)\s*\(?\s*|^\t(?:\w+ )?)["']([^"'\n]+)["']"#
        );
        let imports = import.captures_iter(text).map(|found| found.extract::<1>().1[0]);
        return imports
            .map(|path| match path.starts_with('.') {
                true => without_suffix(&joined(folder, path)).to_owned(),
                false => path.to_owned(),
            })
            .collect();
    }
    let statement = pattern!(r"(?m)^[ \t]*(?:from (\.*)([\w.]*) )?import (\([^)]*\)|.*)");
    let mut imports = Vec::new();
    for found in statement.captures_iter(text) {
        let dots = found.get(1).map_or(0, |dots| dots.len());
        let start = dots.checked_sub(1).and_then(|up| ancestors(folder).nth(up));
        let from = found.get(2).map_or("", |from| from.as_str()).replace('.', "/");
        let from = joined(start.unwrap_or_default(), &from);
        let names = found[3].trim_start_matches('(').split(',');
        let names = names.filter_map(|name| name.split_whitespace().next());
        imports
            .extend(names.map(|name| joined(&from, &name.trim_end_matches(')').replace('.', "/"))));
        imports.push(from);
    }
    imports
}

/// `relative` from `folder`, with `.` and `..` worked out.
fn joined(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// A file as an import spells it: a package's own file is named by its folder.
fn without_suffix(path: &str) -> &str {
    let bare =
        Ecosystem::of(path).and_then(|_| path.rsplit_once('.')).map_or(path, |(bare, _)| bare);
    match file_name(bare) {
        "__init__" | "index" => parent(bare),
        _ => bare,
    }
}

fn ends_with_parts(path: &str, end: &str) -> bool {
    path == end
        || (!end.is_empty() && path.strip_suffix(end).is_some_and(|rest| rest.ends_with('/')))
}
