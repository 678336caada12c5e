//! Where a C# project keeps the `global using` directives that hold in all its files.

use crate::syntax::program::{Located, Project, paths};

/// Every file imports this without saying so.
pub(super) const GLOBAL_USINGS: &str = "global using";

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    const FILES: [&str; 4] =
        ["GlobalUsings.cs", "Usings.cs", "Imports.cs", "Properties/GlobalUsings.cs"];
    if specifier != GLOBAL_USINGS {
        return Located::Unknown;
    }
    let mut places =
        paths::ancestors(from).flat_map(|folder| FILES.map(|file| paths::join(folder, file)));
    places
        .find(|path| project.is_file(path))
        .filter(|path| path != from)
        .map_or(Located::Outside, Located::File)
}
