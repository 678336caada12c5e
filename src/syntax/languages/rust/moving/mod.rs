//! Rust's `mod` lines, imports, paths and privacy, when a module or an item moves.

mod files;
mod item;
mod items;
mod needs;
mod privacy;
mod traits;
mod users;
mod uses;

use crate::syntax::check::Source;
use crate::syntax::moving::{Carrier, Moving, below};

pub static MOVING: Moving =
    Moving { mend: files::mend, names_folders: true, carrier: Carrier::Transfer(item::mend) };

/// From the crate's root.
type Path = Vec<String>;

/// The module that a file or folder under `root` is.
fn module_of(root: &str, path: &str) -> Option<Path> {
    let rest = below(path, root).filter(|rest| !rest.starts_with("bin/"))?.trim_end_matches(".rs");
    let parts = rest.split('/').filter(|part| *part != "mod" && !matches!(rest, "lib" | "main"));
    Some(parts.map(str::to_owned).collect())
}

/// `crate::a::b`.
fn spelled(path: &[String]) -> String {
    path.iter().fold("crate".to_owned(), |text, name| text + "::" + name)
}

/// Whether `::` starts at a token.
fn is_separator(source: &Source, index: usize) -> bool {
    source.at(index) == ":" && source.at(index.wrapping_add(1)) == ":"
}
