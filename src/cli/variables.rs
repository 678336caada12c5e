//! Reading settings from the environment.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Result, anyhow};

/// Whether `value` is a `${...}` that the client had nothing to fill in for.
pub fn is_placeholder(value: &OsStr) -> bool {
    value.to_str().is_some_and(|text| text.trim().starts_with("${") && text.trim().ends_with('}'))
}

/// Clients leave an unfilled variable empty or as a placeholder. Neither is a value: a
/// `JINA_API_KEY` of `${JINA_API_KEY}` must not send code to Jina.
pub fn forget_unfilled() {
    for (name, value) in std::env::vars_os() {
        let Some(name) = name.to_str() else { continue };
        let is_ours = name.starts_with("MOATLESS_");
        let is_read = is_ours
            || name.starts_with("HF_")
            || ["JINA_API_KEY", "OPENAI_API_KEY"].contains(&name);
        // An empty list of forbidden folders means that there are none.
        let is_blank = is_ours && value.is_empty() && name != "MOATLESS_FORBIDDEN_DIRS";
        if is_blank || (is_read && is_placeholder(&value)) {
            // SAFETY: this runs first in `main`, before any other thread exists.
            unsafe { std::env::remove_var(name) };
        }
    }
}

pub fn variable<T>(
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(value) = std::env::var_os(name) else { return Ok(None) };
    let value = value.to_string_lossy();
    parse(value.trim())
        .map(Some)
        .ok_or_else(|| anyhow!("{name} must be {expected}, not {value:?}."))
}

pub fn number(name: &str, least: u64) -> Result<Option<u64>> {
    variable(name, &format!("a whole number, {least} or more"), |text| {
        text.parse().ok().filter(|number| *number >= least)
    })
}

pub fn seconds(name: &str) -> Result<Option<Duration>> {
    variable(name, "a number of seconds above 0", |text| {
        let seconds = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0)?;
        Some(Duration::from_secs_f64(seconds.min(1e6)))
    })
}

pub fn switch(name: &str) -> Result<Option<bool>> {
    variable(name, "true or false", |text| match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    })
}
