//! Which file `require` and `require_relative` load.

use crate::syntax::program::{Located, Project, paths};

/// The specifier of `require_relative` starts with a dot.
pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let file = format!("{}.rb", specifier.trim_end_matches(".rb"));
    if specifier.starts_with('.') {
        return paths::relative(project, from, &file);
    }
    // These are the folders that gems and test runners put on the load path.
    let folders = paths::ancestors(from)
        .flat_map(|it| ["lib", "test", "spec"].map(|own| paths::join(it, own)));
    let mut candidates = folders.map(|folder| paths::join(&folder, &file));
    candidates.find(|path| project.is_file(path)).map_or(Located::Outside, Located::File)
}
