//! From a file's text to its facts. No I/O, no failure, no recursion on the tree.

mod budget;
mod check;
pub mod chunks;
mod code;
mod definition;
pub mod documents;
mod editing;
mod embedded;
mod extract;
mod facts;
mod language;
mod languages;
pub mod lexis;
mod memory;
pub mod moving;
mod names;
mod parse;
pub mod program;
mod rewritten;
mod spec;
mod structure;
mod testing;
#[cfg(test)]
mod tests;

pub use check::{SyntaxError, new_errors};
pub use code::Code;
pub use definition::{Definition, Kind};
pub use editing::Blocks;
pub use embedded::{Cells, Notebook, container_name, readable, searchable};
pub use facts::FileFacts;
pub use languages::Language;
pub use lexis::lines_in_strings;
pub use spec::{Conventions, MethodsElsewhere};
pub use structure::Structure;
pub use testing::{Testing, is_test_file, is_test_folder, tested_name};

/// Part of the cache key. Raise the first number whenever the facts of a text may come out
/// differently. A new language changes the key by itself.
pub const EXTRACTOR_VERSION: u32 = 7 << 8 | Language::ALL.len() as u32;

/// The definitions in plain source, in source order with parents before their children.
pub fn definitions(language: Language, text: &str) -> Vec<Definition> {
    FileFacts::of(&Code::plain(language, text)).definitions
}

/// Empty for a file with none of our languages.
pub fn definitions_of_file(path: &str, text: &str) -> Vec<Definition> {
    FileFacts::of_file(path, text).definitions
}
