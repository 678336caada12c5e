//! What models send out of habit: other tools' names for an argument, and `path:line`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::values::{switch, whole_number};
use super::{Form, Given, Param, Reading};
use crate::fs::{Glob, file_name};
use crate::text::echo;
use crate::tools::Effect;

const PATHS: &[&str] = &["file_path", "directory", "test_path", "file_pattern"];

/// Each name stands for whichever of its meanings the tool declares first.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("path", PATHS),
    ("glob", &["file_pattern"]),
    ("file_path", &["file_pattern"]),
    ("name", &["function_name", "class_name"]),
    ("span_id", &["span_ids"]),
    ("old_string", &["old_str"]),
    ("old_text", &["old_str"]),
    ("new_string", &["new_str"]),
    ("new_text", &["new_str"]),
    ("limit", &["max_results"]),
];

/// Text under a name with one of these words says how or where to edit. Other text is commentary.
const WEIGHTY_WORDS: &str = "action after before command content dir directory encoding end exclude \
    file files filter folder glob include line lines mode new old op operation path paths pattern \
    position range root scope start str target to workspace";

/// Moves from `unknown` to `given` each value whose meaning is plain.
pub fn adopt(given: &mut Given, unknown: &mut Vec<(String, Value)>) {
    let mut window = [None, None];
    unknown.retain(|(name, value)| {
        let name = snake_case(name);
        let is_adopted = match (meaning(given, &name, value), name.as_str()) {
            (Some(own), _) if given.offer(own, value) => true,
            (_, "path") => value.as_str().is_some_and(|folder| narrow_glob(given, folder)),
            (None, "overwrite") if given.takes("new_path") => switch(value) == Some(false),
            (None, "replace_all") if given.takes("occurrence") => {
                switch(value).is_some_and(|is_on| !is_on || given.offer("occurrence", &0.into()))
            }
            (None, "replace_all") => given.takes("expected_count") && switch(value) == Some(true),
            (None, "offset" | "limit") if given.takes("end_line") => {
                let slot = &mut window[usize::from(name == "limit")];
                let rival = if name == "limit" { "end_line" } else { "start_line" };
                *slot = whole_number(value).filter(|it| *it >= 0 && given.get(rival).is_none());
                slot.is_some()
            }
            _ => false,
        };
        !is_adopted
    });
    if let [offset, limit] = window
        && offset.or(limit).is_some()
    {
        let first = offset.or_else(|| whole_number(given.get("start_line")?)).unwrap_or(1).max(1);
        let last = limit.filter(|it| *it > 0).map_or(-1, |limit| first.saturating_add(limit - 1));
        given.offer("start_line", &first.into());
        given.offer("end_line", &last.into());
    }
}

/// The tool's own argument that `name` stands for.
fn meaning(given: &Given, name: &str, value: &Value) -> Option<&'static str> {
    let text = value.as_str().unwrap_or_default();
    // A tool that takes both a file and a glob gets a `path` as the one that it looks like.
    let first_choice = match name {
        "path" if given.get("line").is_some() || location(text).is_some() => "file_path",
        "path" if looks_like_folder(text) || Glob::is_pattern(text) => "file_pattern",
        _ => name,
    };
    let meanings = SYNONYMS.iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
    let names = given.names();
    let first = names.iter().find(|own| **own == first_choice);
    first.or_else(|| names.iter().find(|own| meanings.contains(own))).copied()
}

/// Other tools take a folder beside a glob. Joins them, and says whether that was possible.
fn narrow_glob(given: &mut Given, folder: &str) -> bool {
    let name = if given.takes("file_pattern") { "file_pattern" } else { "pattern" };
    let glob = given.get(name).and_then(Value::as_str);
    let glob = glob.filter(|it| Glob::is_pattern(it) && !it.starts_with(['!', '/']));
    let Some(glob) = glob.filter(|_| looks_like_folder(folder)) else { return false };
    let any_depth = if glob.contains('/') { "" } else { "**/" };
    let joined = format!("{}/{any_depth}{glob}", folder.trim_end_matches('/'));
    given.replace(name, joined.into());
    true
}

fn looks_like_folder(path: &str) -> bool {
    !path.is_empty() && !file_name(path).trim_start_matches('.').contains('.')
}

/// Takes `:line` or `:start-end` off a path, and passes it to the arguments for lines.
pub fn split_location(given: &mut Given, reading: &Reading) -> Result<()> {
    for &name in PATHS {
        let Some(whole) = given.get(name).and_then(Value::as_str).map(str::to_owned) else {
            continue;
        };
        let Some((path, first, last)) = location(&whole) else { continue };
        let is_file = file_name(path).contains('.') || (reading.exists)(path);
        if !is_file || (reading.exists)(&whole) {
            continue;
        }
        given.replace(name, path.into());
        let is_file_path = name == "file_path";
        if is_file_path && given.takes("line") {
            given.offer("line", &first.into());
        } else if is_file_path && given.takes("start_line") {
            if given.get("start_line").is_none() {
                given.offer("start_line", &first.into());
                given.offer("end_line", &last.into());
            }
        } else if reading.tool.effect == Effect::Edits {
            // The lines can be dropped only if the edit picks its one place by a name or a unique match.
            let is_placed = given.takes("span_id")
                || (given.takes("occurrence") && given.get("occurrence").is_none());
            ensure!(
                is_file_path && is_placed,
                "{} cannot keep to the lines in {}. Nothing was changed. Give the path alone.",
                reading.tool.name,
                echo(&whole, 200)
            );
        }
    }
    Ok(())
}

/// Every path among a call's arguments, under any of its names and in any list of objects.
pub fn paths_in(values: &Map<String, Value>, params: &[Param]) -> Vec<String> {
    let takes_objects =
        |it: &&Param| matches!(&it.form, Form::List(item) if matches!(**item, Form::Object(_)));
    let lists: Vec<&str> = params.iter().filter(takes_objects).map(|it| it.name).collect();
    let is_path =
        |name: &str| PATHS.contains(&name) || matches!(name, "path" | "new_path" | "to_file");
    let mut paths = Vec::new();
    for (name, value) in values {
        match value {
            Value::String(path) if is_path(&snake_case(name)) => {
                // A glob such as `*.py` says nothing about the workspace.
                let is_plain = !Glob::is_pattern(path) || Path::new(path).is_absolute();
                paths.extend((is_plain && !path.is_empty()).then(|| path.clone()));
            }
            _ if lists.contains(&name.as_str()) => paths.extend(paths_in_items(value)),
            _ => {}
        }
    }
    paths
}

/// A list, and each object in it, may have been sent as JSON text.
fn paths_in_items(list: &Value) -> Vec<String> {
    match list {
        Value::String(text) => paths_in_items(&serde_json::from_str(text).unwrap_or_default()),
        Value::Array(items) => items.iter().flat_map(paths_in_items).collect(),
        Value::Object(values) => paths_in(values, &[]),
        _ => Vec::new(),
    }
}

/// Whether an edit must not go ahead without an argument that it does not know.
pub fn may_change_meaning(name: &str, value: &Value) -> bool {
    let name = snake_case(name);
    let is_weighty = || WEIGHTY_WORDS.split(' ').any(|word| name.split('_').any(|it| it == word));
    match value {
        Value::Null => false,
        // This switch forbids something when it is off.
        _ if name == "overwrite" => true,
        Value::Bool(is_on) => *is_on,
        Value::Number(_) => true,
        Value::String(text) if text.trim().parse::<f64>().is_ok() => true,
        Value::String(text) => switch(value).unwrap_or_else(|| !text.is_empty() && is_weighty()),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.iter().any(|(name, it)| may_change_meaning(name, it)),
    }
}

pub fn asks_for_preview(name: &str, value: &Value) -> bool {
    snake_case(name) == "dry_run" && switch(value) == Some(true)
}

/// The parts of `path:line`, `path:line:column` or `path:start-end`.
pub fn location(text: &str) -> Option<(&str, u32, Option<u32>)> {
    let (path, lines) = text.strip_suffix(':').unwrap_or(text).rsplit_once(':')?;
    if let Some((first, last)) = lines.split_once('-') {
        return Some((path, first.parse().ok()?, Some(last.parse().ok()?)));
    }
    let number = lines.parse().ok()?;
    let with_column = path.rsplit_once(':').and_then(|(path, it)| Some((path, it.parse().ok()?)));
    let (path, line) = with_column.unwrap_or((path, number));
    Some((path, line, None))
}

/// `dry_run` for `dryRun` and `dry-run`.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (before, character) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_ascii_lowercase() && character.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(if character == '-' { '_' } else { character.to_ascii_lowercase() });
    }
    snake
}
