//! A project's configuration files, read leniently: one that is missing or odd is empty.

use std::path::Path;

use serde_json::Value;
use toml_edit::DocumentMut;

use crate::{fs, text};

const LARGEST: u64 = 16 << 20;

pub fn text(path: &Path) -> String {
    let bytes = dunce::canonicalize(path).and_then(|real| fs::read(&real, LARGEST));
    bytes.ok().and_then(text::decode_owned).unwrap_or_default()
}

pub fn toml(path: &Path) -> DocumentMut {
    text(path).parse().unwrap_or_default()
}

/// Comments and trailing commas are allowed, as in `tsconfig.json`.
pub fn json(path: &Path) -> Value {
    jsonc_parser::parse_to_serde_value(&text(path), &Default::default()).unwrap_or_default()
}

/// The strings of a TOML array.
pub fn strings(item: Option<&toml_edit::Item>) -> impl Iterator<Item = &str> {
    item.and_then(|item| item.as_array()).into_iter().flatten().filter_map(|value| value.as_str())
}
