//! Finding the source of a dependency as the project has it installed.
//!
//! Only files are read: nothing is run or downloaded. Whatever those files say, a package is opened
//! only if it really lies in a workspace or in a folder that its ecosystem keeps packages in.

mod cargo;
mod go;
mod npm;
mod python;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::WorkspaceAdapter;
use crate::fs::{self, Access, Root, repository};
use crate::git;
use crate::text::{self, echo};

pub const PREFIX: &str = "package:";

const ECOSYSTEMS: [&Ecosystem; 4] = [&python::PYTHON, &npm::NPM, &cargo::CARGO, &go::GO];
const LARGEST_MANIFEST: u64 = 32 << 20;
const MOST_SUBPROJECTS: usize = 500;

#[derive(Clone, Debug)]
pub struct Package {
    pub ecosystem: &'static str,
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
    /// If `folder` holds other packages too: the files and folders in it that are this one's.
    pub parts: Vec<String>,
    /// The environment or store that `folder` must not leave, unless it leads into a workspace.
    store: Option<PathBuf>,
}

struct Ecosystem {
    /// Names of the files that mark a project's folder.
    manifests: &'static [&'static str],
    /// Suffixes of the files that import its packages.
    sources: &'static [&'static str],
    /// The installed packages that a name or an import path may mean, best first. Each folder of
    /// the project is asked in turn.
    find: fn(&[PathBuf], &str) -> Vec<Package>,
}

impl WorkspaceAdapter {
    /// The `package:NAME` that opens what `import`, as written in `file`, leads to. `None` unless
    /// it is installed and may be opened.
    pub fn package_hint(&self, file: &str, import: &str) -> Option<String> {
        let suffix = file.rsplit('.').next()?;
        let ecosystem = ECOSYSTEMS.into_iter().find(|it| it.sources.contains(&suffix))?;
        let name = import.trim_start_matches("::").split("::").next()?;
        let name = if name.starts_with("node:") { "@types/node" } else { name };
        if !self.settings.packages || self.root.is_package() || !is_name(name) {
            return None;
        }
        let mut folders = self.project_folders(ecosystem);
        let file = self.root.locate(file);
        folders
            .sort_by_key(|it| std::cmp::Reverse(file.starts_with(it).then(|| it.iter().count())));
        let package = self.confined((ecosystem.find)(&folders, name).into_iter().next()?).ok()?;
        let by_name = self.packages(&package.name).ok()?;
        Some(match by_name.first()?.folder == package.folder {
            true => format!("{PREFIX}{}", package.name),
            false => package.id(),
        })
    }

    /// The installed packages that `NAME` or `NAME@VERSION` may mean, best first.
    pub(super) fn packages(&self, given: &str) -> Result<Vec<Package>> {
        ensure!(
            self.settings.packages,
            "packages are turned off. The user can allow them with MOATLESS_PACKAGES=true."
        );
        let (name, version) = match given.rsplit_once('@') {
            Some((name, version)) if !name.is_empty() => (name, Some(version)),
            _ => (given, None),
        };
        ensure!(
            is_name(name),
            "{:?} is not a package's name. Give the name by which it is installed or imported.",
            echo(given, 200)
        );
        let found = ECOSYSTEMS.iter().flat_map(|it| (it.find)(&self.project_folders(it), name));
        let (mut packages, mut refusal) = (Vec::<Package>::new(), None);
        for package in found {
            match self.confined(package) {
                Ok(package) if packages.iter().any(|it| it.id() == package.id()) => {}
                Ok(package) => packages.push(package),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        if let Some(refusal) = refusal.filter(|_| packages.is_empty()) {
            return Err(refusal);
        }
        let installed: Vec<String> = packages.iter().map(Package::id).collect();
        let bare = |version: &str| version.trim_start_matches('v').to_owned();
        packages.retain(|it| version.is_none_or(|wanted| bare(wanted) == bare(&it.version)));
        ensure!(
            installed.is_empty() || !packages.is_empty(),
            "that version is not the one in use. Give {}.",
            installed.join(" or ")
        );
        Ok(packages)
    }

    /// The folders that may have an environment or a lock file: the root, the projects below it,
    /// those around it, and the main checkout, whose installs a worktree often lacks.
    fn project_folders(&self, ecosystem: &Ecosystem) -> Vec<PathBuf> {
        let (root, snapshot) = (self.root.path(), self.snapshot());
        let paths = || snapshot.files().map(|file| file.path());
        let manifests = paths().filter(|path| ecosystem.manifests.contains(&fs::file_name(path)));
        let mut below: Vec<&str> = manifests.map(fs::parent).collect();
        let is_source = |path: &str| {
            path.rsplit_once('.').is_some_and(|(_, suffix)| ecosystem.sources.contains(&suffix))
        };
        let is_used = !below.is_empty() || paths().any(is_source);
        below.retain(|folder| !folder.is_empty());
        below.sort_by_key(|folder| (folder.matches('/').count(), *folder));
        below.dedup();
        let below = below.into_iter().take(MOST_SUBPROJECTS).map(|it| self.root.locate(it));
        let top = repository::top_of(root);
        let around =
            root.ancestors().skip(1).take_while(|it| !fs::is_no_project(it)).filter(|it| {
                top.is_some_and(|top| it.starts_with(top))
                    || ecosystem.manifests.iter().any(|name| it.join(name).is_file())
            });
        let mut folders = vec![root.to_owned()];
        folders.extend(below.chain(around.map(Path::to_owned)).filter(|_| is_used));
        folders.extend(git::in_main_checkout(root));
        folders
    }

    /// The package with its links followed, if they lead to a place that may be read.
    fn confined(&self, package: Package) -> Result<Package> {
        let Ok(folder) = dunce::canonicalize(&package.folder) else {
            bail!(
                "{package} is in use, but its source is not on this machine. Build the project or \
                 install its dependencies first."
            );
        };
        let is_stored = package.store.as_ref().is_some_and(|store| folder.starts_with(store));
        let checkouts = git::counterparts(self.root.path()).into_iter().map(|it| it.folder);
        let mut workspaces =
            checkouts.chain(self.settings.workspaces.iter().cloned()).chain([self.path().into()]);
        let is_readable_in = |workspace: PathBuf| {
            let root = Root::new(&workspace, self.settings.policy.clone()).ok()?;
            root.resolve(&root.relative(&folder)?, Access::Read).ok()
        };
        ensure!(
            is_stored || workspaces.any(|it| is_readable_in(it).is_some()),
            "{package} leads outside the workspace, the project's environment and its tool's store, \
             so it is not opened. The user can add its folder with --workspace."
        );
        Ok(Package { folder, ..package })
    }
}

impl Package {
    /// The `workspace` that selects this very version.
    pub fn id(&self) -> String {
        echo(&format!("{PREFIX}{}@{}", self.name, self.version), 300)
    }

    fn new(ecosystem: &'static str, name: &str, version: &str, folder: PathBuf) -> Self {
        let version = if version.is_empty() { "unknown" } else { version }.to_owned();
        Self { ecosystem, name: name.to_owned(), version, folder, parts: Vec::new(), store: None }
    }

    /// For a store that the user chose, and that may be behind a link.
    fn in_store(self, store: &Path) -> Self {
        Self { store: dunce::canonicalize(store).ok(), ..self }
    }
}

impl std::fmt::Display for Package {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { ecosystem, name, version, .. } = self;
        write!(formatter, "the {ecosystem} package {} {}", echo(name, 200), echo(version, 60))
    }
}

/// Joined to a folder, such a name stays below it.
fn is_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|it| it.is_alphanumeric() || "._-@+~".contains(it))
    };
    name.len() <= 300 && name.split('/').all(is_part)
}

/// Empty if the file cannot be read.
fn text_of(path: &Path) -> String {
    fs::read(path, LARGEST_MANIFEST).ok().and_then(text::decode_owned).unwrap_or_default()
}

/// What a folder holds, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    all.sort();
    all
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn folder_in_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn in_home(path: &str) -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.join(path))
}
