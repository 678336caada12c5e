//! `hook`: Claude Code's `PreToolUse` hook, which keeps calls on the calling agent's worktree.
//!
//! A subagent in a worktree of its own shares its parent's server, and the client's roots go on
//! naming the parent's checkout. Only a hook is told where the subagent works.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{discovery, output};
use crate::fs::repository::is_linked_worktree;

#[derive(Deserialize)]
struct Event {
    cwd: PathBuf,
    tool_input: Map<String, Value>,
}

/// Prints nothing if the call needs no change. It never approves a call.
pub fn run() -> Result<()> {
    let Event { cwd, mut tool_input } = serde_json::from_reader(std::io::stdin().lock())
        .ok()
        .context("this needs a PreToolUse event from Claude Code on stdin")?;
    let named = tool_input.get("workspace").and_then(Value::as_str).filter(|it| !it.is_empty());
    if named.is_some() || !cwd.ancestors().any(is_linked_worktree) {
        return Ok(());
    }
    tool_input.insert("workspace".into(), discovery::project_of(&cwd).to_string_lossy().into());
    let change = json!({"hookEventName": "PreToolUse", "updatedInput": tool_input});
    output::print_exactly(json!({"hookSpecificOutput": change}).to_string())
}
