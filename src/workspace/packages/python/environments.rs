//! The environments that a Python project may have its packages in.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::PYTHON;
use crate::workspace::packages::{entries, folder_in_variable, in_home, name_of, text_of};

/// The canonical `site-packages` of the project's own environments, else its manager's, else the
/// active one's, else those of the interpreter on `PATH`.
pub fn sites(folders: &[PathBuf]) -> Vec<PathBuf> {
    let own = || folders.iter().flat_map(|folder| entries(folder)).collect();
    let managed = || folders.iter().flat_map(|folder| managed(folder)).collect();
    let active = || {
        let names = ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"];
        names.into_iter().filter_map(folder_in_variable).take(1).collect()
    };
    for candidates in [&own as &dyn Fn() -> Vec<PathBuf>, &managed, &active] {
        let environments = candidates().into_iter().filter(|it| is_environment(it));
        let sites: Vec<PathBuf> = environments.flat_map(|it| sites_in(&it)).collect();
        if !sites.is_empty() {
            return sites;
        }
    }
    let has_manifest = |it: &PathBuf| PYTHON.manifests.iter().any(|name| it.join(name).is_file());
    if folders.iter().any(has_manifest) { of_interpreter() } else { Vec::new() }
}

fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

fn sites_in(prefix: &Path) -> Vec<PathBuf> {
    let Ok(prefix) = dunce::canonicalize(prefix) else { return Vec::new() };
    let mut libraries = [entries(&prefix.join("lib")), entries(&prefix.join("lib64"))].concat();
    libraries.retain(|it| ["python", "pypy"].iter().any(|name| name_of(it).starts_with(name)));
    libraries.push(prefix.join("Lib"));
    let folders = libraries
        .iter()
        .flat_map(|it| ["site-packages", "dist-packages"].map(|name| it.join(name)));
    let real = folders.filter_map(|folder| dunce::canonicalize(folder).ok());
    real.filter(|folder| folder.starts_with(&prefix)).collect()
}

/// Poetry and Pipenv name an environment for a hash of the project's path.
fn managed(project: &Path) -> Vec<PathBuf> {
    let poetry = folder_in_variable("POETRY_VIRTUALENVS_PATH").or_else(|| {
        let cache = folder_in_variable("POETRY_CACHE_DIR");
        Some(cache.or_else(|| Some(dirs::cache_dir()?.join("pypoetry")))?.join("virtualenvs"))
    });
    let pipenv = folder_in_variable("WORKON_HOME").or_else(|| {
        in_home(if cfg!(windows) { ".virtualenvs" } else { ".local/share/virtualenvs" })
    });
    let mut found = Vec::new();
    for (home, hashed) in [(poetry, project.to_owned()), (pipenv, project.join("Pipfile"))] {
        let Some(home) = home.filter(|_| hashed.exists()) else { continue };
        let mark = format!("-{}", short_hash(&hashed));
        found.extend(entries(&home).into_iter().filter(|it| name_of(it).contains(&mark)));
    }
    found
}

/// The first eight characters of the path's SHA-256 in URL-safe Base64.
fn short_hash(path: &Path) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let digest = Sha256::digest(path.as_os_str().as_encoded_bytes());
    let bits = digest[..6].iter().fold(0_u64, |bits, byte| bits << 8 | u64::from(*byte));
    (0..8).rev().map(|at| char::from(DIGITS[(bits >> (6 * at)) as usize & 63])).collect()
}

fn of_interpreter() -> Vec<PathBuf> {
    let program = ["python3", "python"].into_iter().find_map(|it| which::which_global(it).ok());
    let Some(folder) = program.as_deref().and_then(Path::parent) else { return Vec::new() };
    let prefix = if cfg!(windows) { folder } else { folder.parent().unwrap_or(folder) };
    if folder.ends_with("shims") {
        let chosen = text_of(&prefix.join("version"));
        return sites_in(&prefix.join("versions").join(chosen.lines().next().unwrap_or_default()));
    }
    // Debian's pip installs below /usr/local for the interpreter in /usr.
    let prefixes = in_home(".local").into_iter().chain([prefix.join("local"), prefix.to_owned()]);
    prefixes.flat_map(|prefix| sites_in(&prefix)).collect()
}
