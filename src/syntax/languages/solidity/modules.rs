//! A path that starts with a dot is relative. Any other starts at the project, or is remapped.

use crate::syntax::program::{Located, Project, paths};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    if specifier.starts_with('.') {
        return paths::relative(project, from, specifier);
    }
    match paths::ending_in(project, from, &[specifier.to_owned()]) {
        // A remapping, which is not read, may lead to any file of that name.
        Located::Outside if !project.files_named(paths::file_name(specifier)).is_empty() => {
            Located::Unknown
        }
        located => located,
    }
}
