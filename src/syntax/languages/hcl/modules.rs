//! A module's `source` is a folder of this project only if it starts with `./` or `../`.

use crate::syntax::program::{Located, Project, paths};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let folder = paths::join(paths::parent(from), specifier);
    match specifier.starts_with('.') {
        true if project.is_folder(&folder) => Located::Folder(folder),
        true => Located::Unknown,
        false => Located::Outside,
    }
}
