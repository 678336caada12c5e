//! Finding the project when the user named none.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::clients::holds_entry;
use super::folders;
use crate::fs::is_no_project;

/// Where the client says that it works, else the working folder.
pub fn start_folder() -> PathBuf {
    let cursor = std::env::var("WORKSPACE_FOLDER_PATHS").unwrap_or_default();
    let claude = folders::from_variable("CLAUDE_PROJECT_DIR");
    let mut named = claude.into_iter().chain(cursor.split(',').map(PathBuf::from));
    project_of(&named.find(|folder| folder.is_dir()).unwrap_or(".".into()))
}

/// The nearest folder from `start` upwards that is a checkout or has our entry, else `start`.
pub fn project_of(start: &Path) -> PathBuf {
    let Ok(start) = dunce::canonicalize(start) else { return start.to_owned() };
    for folder in start.ancestors() {
        // The project above would not search a folder that it ignores.
        if is_no_project(folder) || ignores(folder, &start) {
            break;
        }
        if [".git", ".hg"].iter().any(|name| folder.join(name).exists()) || holds_entry(folder) {
            return folder.to_owned();
        }
    }
    start
}

fn ignores(folder: &Path, below: &Path) -> bool {
    let rules = folder.join(".gitignore");
    folder != below
        && rules.is_file()
        && Gitignore::new(rules).0.matched_path_or_any_parents(below, true).is_ignore()
}
