//! Which file `source` reads.

use crate::syntax::program::{Located, Project, paths};

/// A specifier that starts with `/` had an expansion before it, such as `$DIR`.
pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    // Scripts name files from their own folder, or from one above it in which they are run.
    let mut candidates = paths::ancestors(from).map(|folder| paths::join(folder, specifier));
    candidates.find(|path| project.is_file(path)).map_or(Located::Unknown, Located::File)
}
