//! The environment that a Python project runs in.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::fs::{ancestors, relative_to};
use crate::runner::invocation::{Invocation, Program};
use crate::runner::{Tree, manifest};
use crate::text::members::is_listed;

const BIN: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const PYTHON: &str = if cfg!(windows) { "python.exe" } else { "python" };

/// Lock files, and the tools that keep an environment for them, often outside the project.
const MANAGERS: [(&str, &str); 3] =
    [("poetry.lock", "poetry"), ("pdm.lock", "pdm"), ("Pipfile.lock", "pipenv")];

pub enum Environment {
    Virtual(PathBuf),
    /// Reached through `TOOL run`.
    Managed {
        tool: &'static str,
        lock: PathBuf,
    },
    /// Whatever the server's `PATH` has.
    Inherited,
}

impl Environment {
    /// As it is now: the project's own, its manager's, the one that is active, or none.
    pub fn existing(tree: Tree, folder: &str) -> Self {
        let is_real = |environment: &PathBuf| interpreter(environment).is_file();
        let names = [".venv", "venv", "env", ".env"];
        let mut own = ancestors(folder).flat_map(|it| names.map(|name| tree.path(it).join(name)));
        let active = || std::env::var_os("VIRTUAL_ENV").map(PathBuf::from).filter(is_real);
        own.find(is_real)
            .map(Self::Virtual)
            .or_else(|| {
                MANAGERS.iter().find_map(|(lock, tool)| Self::managed(tree, folder, lock, tool))
            })
            .or_else(|| active().map(Self::Virtual))
            .unwrap_or(Self::Inherited)
    }

    /// `uv run` first installs what has been locked since the environment was made.
    pub fn for_tests(tree: Tree, folder: &str) -> Self {
        let uv =
            Self::managed(tree, folder, "uv.lock", "uv").filter(|_| is_locked_by_uv(tree, folder));
        uv.unwrap_or_else(|| Self::existing(tree, folder))
    }

    fn managed(tree: Tree, folder: &str, lock: &str, tool: &'static str) -> Option<Self> {
        let lock = tree.find_upward(folder, lock)?;
        which::which(tool).is_ok().then_some(Self::Managed { tool, lock })
    }

    /// Whether it has the program of the package `name`.
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::Virtual(environment) => program_in(environment, name).is_some(),
            Self::Managed { lock, .. } => {
                let beside = lock.with_file_name(".venv");
                manifest::text(lock).contains(&format!("\"{name}\""))
                    || program_in(&beside, name).is_some()
            }
            Self::Inherited => which::which(name).is_ok(),
        }
    }

    pub fn interpreter(&self) -> Option<PathBuf> {
        match self {
            Self::Virtual(environment) => Some(interpreter(environment)),
            _ => None,
        }
    }

    /// Starts the interpreter, with the package `needed` in reach.
    pub fn python(&self, tree: Tree, folder: &str, needed: &str) -> Result<Invocation> {
        let on_path =
            if cfg!(unix) && which::which("python3").is_ok() { "python3" } else { "python" };
        let mut command = self.activated(folder, Program::OnPath(on_path))?;
        match self {
            Self::Virtual(environment) => command.program = Program::At(interpreter(environment)),
            Self::Managed { tool, .. } => {
                command.program = Program::OnPath(tool);
                command.add(["run"]);
                if *tool == "uv" {
                    // Without this, uv rewrites a lock file that is out of date.
                    command.add(["--frozen"]);
                    command.add(uv_option_for(tree, folder, needed));
                }
                command.add(["python"]);
            }
            Self::Inherited => {}
        }
        Ok(command)
    }

    /// Starts a program that the environment has, or else the one on `PATH`.
    pub fn program(&self, folder: &str, name: &'static str) -> Result<Invocation> {
        let mut command = self.activated(folder, Program::OnPath(name))?;
        match self {
            Self::Virtual(environment) => {
                command.program =
                    program_in(environment, name).map_or(command.program, Program::At);
            }
            Self::Managed { tool, .. } if self.has(name) => {
                command.program = Program::OnPath(tool);
                command.add(["run", name]);
            }
            _ => {}
        }
        Ok(command)
    }

    fn activated(&self, folder: &str, program: Program) -> Result<Invocation> {
        let mut command = Invocation::new(folder, program);
        if let Self::Virtual(environment) = self {
            command.prepend("PATH", environment.join(BIN))?;
            command.set("VIRTUAL_ENV", environment);
        }
        Ok(command)
    }
}

fn interpreter(environment: &Path) -> PathBuf {
    environment.join(BIN).join(PYTHON)
}

fn program_in(environment: &Path, name: &str) -> Option<PathBuf> {
    which::which_in(name, Some(environment.join(BIN)), environment).ok()
}

/// uv reads a lock file above a project only if the project is a member of that workspace.
fn is_locked_by_uv(tree: Tree, folder: &str) -> bool {
    let nearest = |name| ancestors(folder).find(|it| tree.path(it).join(name).is_file());
    let (Some(top), Some(project)) = (nearest("uv.lock"), nearest("pyproject.toml")) else {
        return false;
    };
    let manifest = manifest::toml(&tree.path(top).join("pyproject.toml"));
    let list = |key| manifest.get("tool")?.get("uv")?.get("workspace")?.get(key);
    let is_in = |key, path| is_listed(path, manifest::strings(list(key)));
    relative_to(project, top)
        .is_some_and(|path| path.is_empty() || (is_in("members", path) && !is_in("exclude", path)))
}

/// uv installs a project's dependencies and its `dev` group. An extra or another group is asked for.
fn uv_option_for(tree: Tree, folder: &str, package: &str) -> Option<String> {
    let manifest = manifest::toml(&tree.find_upward(folder, "pyproject.toml")?);
    let names_it = |list: Option<&toml_edit::Item>| {
        // A plug-in such as `pytest-cov` brings the package along.
        manifest::strings(list).any(|it| {
            it.to_lowercase().split(|c: char| !c.is_alphanumeric()).next() == Some(package)
        })
    };
    let (project, groups) = (manifest.get("project"), manifest.get("dependency-groups"));
    if names_it(project.and_then(|it| it.get("dependencies")))
        || names_it(groups.and_then(|it| it.get("dev")))
    {
        return None;
    }
    let extras = project.and_then(|it| it.get("optional-dependencies"));
    [("group", groups), ("extra", extras)].into_iter().find_map(|(option, lists)| {
        let (name, _) = lists?.as_table_like()?.iter().find(|(_, list)| names_it(Some(list)))?;
        Some(format!("--{option}={name}"))
    })
}
