//! Named sets of tools.

use anyhow::{Result, bail, ensure};

use super::TOOLS;
use crate::text::echo;

/// What a client with its own file tools and shell still lacks.
const LEAN: &[&str] = &[
    "explore",
    "semantic_search",
    "find_symbol",
    "find_references",
    "trace_calls",
    "view_code",
    "edit_symbol",
    "rename_symbol",
    "move_file",
    "undo_edit",
    "review_changes",
    "run_tests",
];

/// The tools in a list of names, `all` and `lean`, with commas or spaces between.
pub fn tools_named(list: &str) -> Result<Vec<&'static str>> {
    let all: Vec<&str> = TOOLS.iter().map(|tool| tool.spec().name).collect();
    let mut named = Vec::new();
    for word in list.split([',', ' ']).filter(|word| !word.is_empty()) {
        match (word.to_lowercase().as_str(), &all) {
            ("all", all) => named.extend(all),
            ("lean", _) => named.extend(LEAN),
            (name, all) => match all.iter().find(|known| **known == name) {
                Some(known) => named.push(*known),
                None => bail!("{} is not all, lean or one of: {}", echo(word, 80), all.join(", ")),
            },
        }
    }
    ensure!(!named.is_empty(), "it names no tool; give all, lean or tools' names");
    Ok(named)
}
