//! What a `test_path` means, and the checks that keep it inside the workspace and off the options.

use std::path::{Component, Path};

use anyhow::{Result, ensure};

use super::tree::existing;
use crate::fs::{Access, Root};

/// Some tests: those of a file or folder, those with a name, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// An existing file or folder, relative to the workspace.
    pub path: Option<String>,
    /// What follows `::` after a path; without a path, a selector in the runner's own dialect.
    pub name: Option<String>,
}

impl Target {
    /// Reads `path`, `path::name`, or a selector such as `shop.tests.CartTests` or `CartTest#adds`.
    pub fn parse(root: &Root, text: &str) -> Result<Self> {
        let text = text.trim();
        ensure!(
            !text.contains(char::is_control),
            "test_path holds a control character. Give one file, folder or test name."
        );
        // pytest reads more arguments from `@file`.
        ensure!(
            !text.starts_with(['-', '@']),
            "test_path {text:?} would be read as an option. Put options in args, and write a file of that name as ./{text}"
        );
        let (place, name) = match text.split_once("::") {
            Some((place, name)) => (place, Some(name).filter(|name| !name.is_empty())),
            None => (text, None),
        };
        ensure!(
            !name.is_some_and(|name| name.starts_with(['-', '@'])),
            "the test name in {text:?} would be read as an option. Put options in args."
        );
        // Go's way to say "and all folders below", which a folder means here anyway.
        let place = place.strip_suffix("/...").unwrap_or(place);
        let full = root.locate(place);
        // In `tests::adds`, the first word is a Rust module even if a folder shares its name.
        let is_module = name.is_some() && place == "tests" && root.locate("Cargo.toml").is_file();
        if let Some(path) = existing(root, &full).filter(|_| !is_module) {
            let (path, name) = (Some(path), name.map(str::to_owned));
            return Ok(Self { path, name });
        }
        // What is no path is a name, which must not lead out of the workspace either.
        root.resolve(place, Access::Read)?;
        ensure!(
            !Path::new(text).components().any(|part| part == Component::ParentDir),
            "test_path {text:?} may lead outside the workspace. Give a path inside it."
        );
        Ok(Self { path: None, name: Some(text.to_owned()) })
    }

    pub fn at(path: &str) -> Self {
        Self { path: Some(path.to_owned()), name: None }
    }
}
