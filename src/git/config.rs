//! A repository's settings, as `git config --null --list` gives them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

/// A key without a value, which means true, has `None`.
#[derive(Default)]
pub struct Config(BTreeMap<String, Option<String>>);

impl Config {
    pub fn parse(listing: &[u8]) -> Result<Self> {
        let mut values = BTreeMap::new();
        for entry in super::fields(listing) {
            let mut parts = entry.splitn(2, |byte| *byte == b'\n').map(String::from_utf8_lossy);
            let key = parts.next().unwrap_or_default();
            ensure!(
                !(key.starts_with("filter.") && key.contains(char::REPLACEMENT_CHARACTER)),
                "git's configuration has a filter whose name is not UTF-8, so it cannot be turned off. Rename it."
            );
            values.insert(key.into_owned(), parts.next().map(Into::into));
        }
        Ok(Self(values))
    }

    /// `key` is in lower case, as git lists it.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_deref()
    }

    pub fn is_on(&self, key: &str) -> bool {
        let is_off = |value: &str| {
            ["", "0", "false", "no", "off"].iter().any(|off| value.eq_ignore_ascii_case(off))
        };
        self.0.contains_key(key) && !self.text(key).is_some_and(is_off)
    }

    /// The names in `[section "name"]`, in order.
    pub fn subsections(&self, section: &str) -> Vec<&str> {
        let inside = self.0.keys().filter_map(|key| key.strip_prefix(section)?.strip_prefix('.'));
        let mut names: Vec<&str> = inside.filter_map(|key| Some(key.rsplit_once('.')?.0)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
