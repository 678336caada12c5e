//! `@import` takes a relative file, or the name of a module that `build.zig` sets up.

use crate::syntax::program::{Located, Project, paths};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    match specifier {
        "std" | "builtin" => Located::Outside,
        _ if specifier.ends_with(".zig") => paths::relative(project, from, specifier),
        _ => Located::Unknown,
    }
}
