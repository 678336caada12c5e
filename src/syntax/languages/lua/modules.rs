//! `require("a.b")` finds `a/b.lua` or `a/b/init.lua` below some folder of the search path.

use crate::syntax::program::{Located, Project, paths};

pub(super) fn locate(project: &dyn Project, from: &str, specifier: &str) -> Located {
    let module = specifier.replace('.', "/");
    let files = [format!("{module}.lua"), format!("{module}/init.lua")];
    paths::ending_in(project, from, &files)
}
