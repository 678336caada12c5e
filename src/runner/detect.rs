//! Finds the projects in a workspace and the framework that each is tested with.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail};

use super::command::python;
use super::framework::{Ecosystem, Framework};
use super::toolchain::javascript::{self, Package};
use super::toolchain::python::Environment;
use super::toolchain::{cargo, jvm};
use super::tree::is_sample;
use super::{Target, Tree};
use crate::fs::{ancestors, file_name, is_within, parent};
use crate::syntax::is_test_file;
use crate::text::first_few;

/// A folder in which a framework is run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub folder: String,
    pub framework: Framework,
}

impl Tree<'_> {
    /// The projects, the root's first. One that a run of a larger project takes in is left out.
    pub fn projects(&self) -> Vec<Project> {
        let manifests = self.files.iter().filter(|file| is_manifest(file_name(file)));
        let folders = manifests.map(|file| parent(file));
        let folders = folders.filter(|folder| !is_sample(folder));
        let folders: BTreeSet<&str> = folders.chain([""]).collect();
        let mut projects: Vec<Project> = Vec::new();
        for folder in folders {
            let is_covered = |ecosystem| {
                let outer = projects.iter().filter(|it| is_within(folder, &it.folder));
                outer
                    .filter(|it| it.framework.ecosystem() == ecosystem)
                    .any(|it| self.covers(it, folder))
            };
            let mut found = self.frameworks_in(folder, |_| true);
            found.retain(|framework| !is_covered(framework.ecosystem()));
            projects.extend(found.into_iter().map(|f| Project::new(folder, f)));
        }
        let is_python = |project: &Project| project.framework.ecosystem() == Ecosystem::Python;
        if !projects.iter().any(is_python) && self.has_python_tests("") {
            projects.push(self.loose_python());
        }
        projects
    }

    /// Whether a run of `outer` is sure to take in the project of its ecosystem in `inner`.
    fn covers(&self, outer: &Project, inner: &str) -> bool {
        match outer.framework.ecosystem() {
            Ecosystem::Rust => cargo::covers(*self, &outer.folder, inner),
            Ecosystem::JavaScript => javascript::covers(*self, &outer.folder, inner),
            Ecosystem::Jvm => jvm::covers(*self, &outer.folder, inner),
            // `./...` stops at another module.
            Ecosystem::Go => false,
            // pytest's report tells afterwards which files it reached. The others search every package.
            Ecosystem::Python => {
                outer.framework != Framework::Pytest && self.has(inner, "__init__.py")
            }
        }
    }

    /// The project nearest to `target`.
    pub fn project_for(&self, target: &Target, wanted: Option<Framework>) -> Result<Project> {
        let named = target.name.as_deref().and_then(|name| self.file_named_by(name, wanted));
        let place = target.path.as_deref().or(named).unwrap_or_default();
        let ecosystem = wanted.map(Framework::ecosystem).or_else(|| self.ecosystem_at(place));
        let fits = |found: Ecosystem| ecosystem.is_none_or(|ecosystem| ecosystem == found);
        let as_wanted = |found| match wanted {
            None => Some(found),
            // These need a file of their own; the others can run any project of their language.
            Some(Framework::Django | Framework::Maven | Framework::Gradle) => {
                wanted.filter(|wanted| *wanted == found)
            }
            Some(_) => wanted,
        };
        for folder in ancestors(place).filter(|folder| self.path(folder).is_dir()) {
            if let Some(found) = self.frameworks_in(folder, fits).into_iter().find_map(as_wanted) {
                return Ok(Project::new(folder, found));
            }
        }

        let all = self.projects();
        let below = all.iter().filter(|p| is_within(&p.folder, place));
        let below = below.filter(|project| fits(project.framework.ecosystem()));
        let below: Vec<Project> = below
            .filter_map(|project| {
                Some(Project::new(&project.folder, as_wanted(project.framework)?))
            })
            .collect();
        match (below.as_slice(), wanted) {
            ([first, ..], _) if below.iter().all(|p| is_within(&p.folder, &first.folder)) => {
                Ok(first.clone())
            }
            ([_, ..], _) => bail!(
                "there are several projects: {}. Pass one of their folders as test_path.",
                Project::list(&below)
            ),
            (_, Some(framework @ (Framework::Pytest | Framework::Unittest))) => {
                Ok(Project::new("", framework))
            }
            (_, None) if ecosystem == Some(Ecosystem::Python) => Ok(self.loose_python()),
            // The file may be a script or data that the project's runner knows what to do with.
            (_, None) if !place.is_empty() && !self.frameworks_in("", |_| true).is_empty() => {
                self.project_for(&Target::default(), None)
            }
            _ if all.is_empty() => bail!(Project::NONE_FOUND),
            _ => bail!(
                "no {} project was found for these tests. There is: {}. Change framework or test_path.",
                wanted.map_or("test", Framework::name),
                Project::list(&all)
            ),
        }
    }

    /// The frameworks that `folder` is set up for, the likeliest first.
    fn frameworks_in(&self, folder: &str, fits: impl Fn(Ecosystem) -> bool) -> Vec<Framework> {
        let full = self.path(folder);
        let mut found = Vec::new();
        if fits(Ecosystem::Python) {
            found.extend(self.python_frameworks_in(folder));
        }
        for (manifest, framework) in MANIFESTS {
            if fits(framework.ecosystem()) && full.join(manifest).is_file() {
                found.push(framework);
            }
        }
        found.dedup();
        if fits(Ecosystem::JavaScript) {
            found.extend(
                Package::read(*self, folder).framework().or_else(|| self.built_in_runner(folder)),
            );
        }
        found
    }

    /// Node's and Bun's own runners need no script and no dependency.
    fn built_in_runner(&self, folder: &str) -> Option<Framework> {
        if !self.has(folder, "package.json") {
            return None;
        }
        // The tests of a package further down are that package's.
        let is_own = |file: &&str| {
            ancestors(parent(file)).find(|it| self.has(it, "package.json")) == Some(folder)
        };
        let tests = self.files_in(folder).filter(|file| {
            Ecosystem::of(file) == Some(Ecosystem::JavaScript) && is_test_file(file)
        });
        let is_bun =
            ["bun.lock", "bun.lockb", "bunfig.toml"].iter().any(|name| self.has(folder, name));
        tests.filter(is_own).take(TESTS_SAMPLED).find_map(|file| match self.text("", file) {
            text if is_bun || text.contains("bun:test") => Some(Framework::Bun),
            text => text.contains("node:test").then_some(Framework::Node),
        })
    }

    fn python_frameworks_in(&self, folder: &str) -> Vec<Framework> {
        let full = self.path(folder);
        let mentions = |file: &str, text| self.text(folder, file).contains(text);
        let mut found = Vec::new();
        let is_django = python::django_script(&full).is_some();
        if full.join("pytest.ini").is_file()
            || full.join("pytest.toml").is_file()
            || mentions("pyproject.toml", "[tool.pytest")
            || mentions("setup.cfg", "[tool:pytest]")
            || mentions("tox.ini", "[pytest]")
        {
            found.push(Framework::Pytest);
        }
        if is_django {
            found.push(Framework::Django);
        }
        let has = |file: &&str| full.join(file).is_file();
        if found.is_empty() && PYTHON_MANIFESTS.iter().any(has) && self.has_python_tests(folder) {
            let declared = PYTHON_MANIFESTS.iter().any(|file| mentions(file, "pytest"));
            found.push(match declared {
                true => Framework::Pytest,
                false => self.installed_python_runner(folder),
            });
        }
        found
    }

    /// Python tests need no manifest.
    fn loose_python(&self) -> Project {
        Project::new("", self.installed_python_runner(""))
    }

    /// pytest also runs tests written for unittest, but unittest overlooks those written for pytest.
    fn installed_python_runner(&self, folder: &str) -> Framework {
        let sample = self.python_tests(folder).take(TESTS_SAMPLED);
        let mut sample = sample.map(|file| self.text("", file));
        if Environment::for_tests(*self, folder).has("pytest")
            || !sample.any(|text| text.contains("TestCase"))
        {
            Framework::Pytest
        } else {
            Framework::Unittest
        }
    }

    fn has_python_tests(&self, folder: &str) -> bool {
        self.python_tests(folder).next().is_some()
    }

    fn python_tests(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.files_in(folder).filter(|file| file.ends_with(".py") && is_test_file(file))
    }

    /// The language of a file, or the only one in which a folder has tests.
    fn ecosystem_at(&self, place: &str) -> Option<Ecosystem> {
        if place.is_empty() || self.path(place).is_file() {
            return Ecosystem::of(place);
        }
        if !self.frameworks_in(place, |_| true).is_empty() {
            return None;
        }
        let inside = self.files_in(place);
        let mut found = inside.filter(|f| is_test_file(f)).filter_map(Ecosystem::of);
        found.next().filter(|first| found.all(|other| other == *first))
    }

    /// The one file that a dotted label or a class name such as `shop.CartTest#adds` points into.
    pub(super) fn file_named_by(&self, selector: &str, wanted: Option<Framework>) -> Option<&str> {
        let dotted = selector.split('#').next().unwrap_or_default().replace('.', "/");
        ancestors(&dotted).filter(|end| !end.is_empty()).find_map(|end| {
            let mut matching = self.files.iter().copied().filter(|file| {
                let module = file.rsplit_once('.').map_or(*file, |(module, _)| module);
                let module = module.strip_suffix("/__init__").unwrap_or(module);
                module.strip_suffix(end).is_some_and(|s| s.is_empty() || s.ends_with('/'))
                    && Ecosystem::of(file).is_some_and(|found| {
                        matches!(found, Ecosystem::Python | Ecosystem::Jvm)
                            && wanted.is_none_or(|wanted| wanted.ecosystem() == found)
                    })
            });
            matching.next().filter(|_| matching.next().is_none())
        })
    }
}

impl Project {
    pub const NONE_FOUND: &str = "No test framework was found. Looked for Python tests, manage.py, Cargo.toml, go.mod, pom.xml, build.gradle and a package.json with a test script.";

    /// The first few of `projects`, for a sentence.
    pub fn list(projects: &[Self]) -> String {
        first_few(projects.iter(), MOST_LISTED)
    }

    /// Whether `file` lies in it and is of its language.
    pub fn holds(&self, file: &str) -> bool {
        is_within(file, &self.folder) && Ecosystem::of(file) == Some(self.framework.ecosystem())
    }

    fn new(folder: &str, framework: Framework) -> Self {
        let folder = folder.to_owned();
        Self { folder, framework }
    }
}

impl fmt::Display for Project {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.folder.as_str() {
            "" => write!(formatter, "{}", self.framework),
            folder => write!(formatter, "{} in {folder}/", self.framework),
        }
    }
}

const MOST_LISTED: usize = 12;
const TESTS_SAMPLED: usize = 5;

const MANIFESTS: [(&str, Framework); 7] = [
    ("Cargo.toml", Framework::Cargo),
    ("go.mod", Framework::Go),
    ("pom.xml", Framework::Maven),
    ("build.gradle", Framework::Gradle),
    ("build.gradle.kts", Framework::Gradle),
    ("settings.gradle", Framework::Gradle),
    ("settings.gradle.kts", Framework::Gradle),
];

const PYTHON_MANIFESTS: [&str; 5] =
    ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile"];

/// Whether a file of this name can make its folder a project.
fn is_manifest(name: &str) -> bool {
    MANIFESTS.iter().any(|(manifest, _)| *manifest == name)
        || PYTHON_MANIFESTS.contains(&name)
        || matches!(name, "package.json" | "manage.py" | "pytest.ini" | "pytest.toml")
}
