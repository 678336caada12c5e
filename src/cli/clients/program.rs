//! The path by which a client can start this program, today and after an upgrade.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::{NAME, folders};

pub struct OwnProgram {
    path: PathBuf,
}

impl OwnProgram {
    pub fn running() -> Result<Self> {
        let path = std::env::current_exe().and_then(dunce::canonicalize);
        let path = path.context("cannot find this program's own file")?;
        // Package managers put a link on PATH, to a folder whose name changes with each version.
        let is_this = |link: &PathBuf| dunce::canonicalize(link).is_ok_and(|target| target == path);
        let link = which::which_all(NAME)
            .ok()
            .and_then(|mut found| found.find(|link| link.is_absolute() && is_this(link)));
        Ok(Self { path: link.unwrap_or(path) })
    }

    /// Whether a client would find the program by its name. `npx` and `uvx` put it on PATH for one run only.
    pub fn is_on_path() -> bool {
        which::which_all(NAME)
            .is_ok_and(|mut found| found.any(|path| path.is_absolute() && !is_in_cache(&path)))
    }

    pub fn is_temporary(&self) -> bool {
        is_in_cache(&self.path)
    }

    /// Its own path, or that of its copy if it runs from a cache. Writing `uvx NAME` into the
    /// configuration would fetch whatever the index has under that name, which need not be this program.
    pub fn lasting_path(&self) -> Result<PathBuf> {
        if !self.is_temporary() {
            return Ok(self.path.clone());
        }
        let data =
            folders::local_data().context("there is no home folder to keep the program in")?;
        Ok(data.join(NAME).join("bin").join(format!("{NAME}{}", std::env::consts::EXE_SUFFIX)))
    }

    /// Says whether the copy was missing or differed.
    pub fn copy_to(&self, target: &Path) -> Result<bool> {
        if fs::read(target).ok() == Some(fs::read(&self.path)?) {
            return Ok(false);
        }
        let folder = target.parent().context("no folder")?;
        fs::create_dir_all(folder)?;
        // A rename, since a server may be running from the old copy.
        let copy = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        fs::copy(&self.path, &copy)?;
        if cfg!(windows) {
            // Windows lets a running program be renamed, but not replaced.
            let _ = fs::rename(target, target.with_extension("old"));
        }
        crate::fs::write::persist(copy, target)?;
        Ok(true)
    }
}

/// Whether `program` is in the cache of a package runner, which empties it when it likes.
fn is_in_cache(program: &Path) -> bool {
    // For `uvx` and `pipx run` the layout is CACHE/[BUCKET/]ENVIRONMENT/bin/PROGRAM. A lasting environment
    // is tagged as a cache too, and so is Cargo's target folder, so look only above the environment.
    let is_environment =
        program.ancestors().nth(2).is_some_and(|folder| folder.join("pyvenv.cfg").exists());
    let mut caches = program.ancestors().skip(3).take(2);
    let is_python = is_environment && caches.any(|folder| folder.join("CACHEDIR.TAG").exists());
    // For `npx`, `pnpm dlx`, `yarn dlx` and `bunx`, a folder's name tells.
    let mut names = program.iter().filter_map(|name| name.to_str());
    let is_runner_cache =
        |name: &str| matches!(name.split('-').next(), Some("_npx" | "dlx" | "bunx"));
    is_python || (names.any(is_runner_cache) && names.any(|name| name == "node_modules"))
}
