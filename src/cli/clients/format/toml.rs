//! TOML, edited through a document that keeps its comments and layout.

use anyhow::{Result, anyhow};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, TableLike, TomlError};

use super::{Table, splice};

pub fn parse(text: &str) -> Result<Value> {
    // The parser's own message quotes the line, which may hold a key.
    let document: DocumentMut = text.parse().map_err(|error: TomlError| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        anyhow!("{} on line {line}", error.message().trim_end())
    })?;
    Ok(read_item(document.as_item()))
}

pub fn patch(text: &str, old: &Table, new: &Table) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let mut end = FileEnd {
        comments: document.trailing().as_str().unwrap_or_default().to_owned(),
        gap: if text.is_empty() { "" } else { "\n" },
    };
    patch_table(document.as_table_mut(), Some(&mut end), old, new);
    document.set_trailing(end.comments);
    Ok(document.to_string())
}

/// Where new tables go: below the last comments, which may be keys that were switched off.
struct FileEnd {
    comments: String,
    gap: &'static str,
}

/// Inside an inline table there is no `end`, since it cannot be continued under a header.
fn patch_table(table: &mut dyn TableLike, mut end: Option<&mut FileEnd>, old: &Table, new: &Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match (old.get(key), value, table.get_mut(key)) {
            (Some(Value::Object(old)), Value::Object(new), Some(Item::Table(inner))) => {
                patch_table(inner, end.as_deref_mut(), old, new);
            }
            (
                Some(Value::Object(old)),
                Value::Object(new),
                Some(Item::Value(toml_edit::Value::InlineTable(inner))),
            ) => {
                patch_table(inner, None, old, new);
            }
            (
                Some(Value::Array(old)),
                Value::Array(new),
                Some(Item::Value(toml_edit::Value::Array(array))),
            ) => {
                patch_array(array, old, new);
            }
            (_, _, Some(Item::Value(slot))) => {
                let decor = slot.decor().clone();
                *slot = write_value(value);
                *slot.decor_mut() = decor;
            }
            _ => {
                let item = match (value, end.as_deref_mut()) {
                    (Value::Object(inner), Some(end)) => write_table(inner, end),
                    _ => Item::Value(write_value(value)),
                };
                table.insert(key, item);
            }
        }
    }
}

fn patch_array(array: &mut Array, old: &[Value], new: &[Value]) {
    let (removed, added) = splice(old, new);
    for _ in added.len()..removed.len() {
        array.remove(removed.start + added.len());
    }
    for (at, value) in (removed.start..).zip(added) {
        if at < removed.end {
            array.replace(at, write_value(value));
        } else {
            array.insert(at, write_value(value));
        }
    }
}

fn write_table(values: &Table, end: &mut FileEnd) -> Item {
    let mut table = toml_edit::Table::new();
    table.set_position(Some(isize::MAX));
    table.set_implicit(!values.is_empty() && values.values().all(Value::is_object));
    if !table.is_implicit() {
        let gap = std::mem::replace(&mut end.gap, "\n");
        table.decor_mut().set_prefix(std::mem::take(&mut end.comments) + gap);
    }
    patch_table(&mut table, Some(end), &Table::new(), values);
    Item::Table(table)
}

fn write_value(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Array(items) => items.iter().map(write_value).collect(),
        Value::Object(table) => {
            table.iter().map(|(key, value)| (key, write_value(value))).collect()
        }
        Value::String(_) | Value::Null => value.as_str().unwrap_or_default().into(),
    }
}

fn read_item(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => read_value(value),
        Item::Table(table) => read_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| read_table(table)).collect(),
    }
}

fn read_table(table: &dyn TableLike) -> Value {
    table.iter().map(|(key, item)| (key, read_item(item))).collect()
}

fn read_value(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(items) => items.iter().map(read_value).collect(),
        toml_edit::Value::InlineTable(table) => read_table(table),
    }
}
