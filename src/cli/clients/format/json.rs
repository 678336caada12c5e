//! JSON, edited through a syntax tree that keeps its comments and layout.

use anyhow::Result;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::{Table, splice};

/// What a client accepts beyond JSON. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JsonDialect {
    Strict,
    Comments,
    TrailingCommas,
}

pub fn parse(text: &str, dialect: JsonDialect) -> Result<Value> {
    let options = ParseOptions {
        allow_comments: dialect >= JsonDialect::Comments,
        allow_trailing_commas: dialect >= JsonDialect::TrailingCommas,
        ..OPTIONS
    };
    Ok(jsonc_parser::parse_to_serde_value(text, &options)?)
}

pub fn patch(text: &str, old: &Table, new: &Table) -> Result<String> {
    let root = CstRootNode::parse(text, &OPTIONS)?;
    patch_object(&root.object_value_or_set(), old, new);
    Ok(root.to_string())
}

/// The parser's defaults accept slips, such as a missing comma, that no client does.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

fn patch_object(object: &CstObject, old: &Table, new: &Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        if let Some(property) = object.get(key) {
            property.remove();
        }
    }
    for (key, value) in new {
        let (Some(before), Some(property)) = (old.get(key), object.get(key)) else {
            object.append(key, input(value));
            continue;
        };
        match (before, value) {
            _ if before == value => {}
            (Value::Object(old), Value::Object(new)) => {
                patch_object(&property.object_value_or_set(), old, new)
            }
            (Value::Array(old), Value::Array(new)) => {
                patch_array(&property.array_value_or_set(), old, new)
            }
            _ => property.set_value(input(value)),
        }
    }
}

fn patch_array(array: &CstArray, old: &[Value], new: &[Value]) {
    let (removed, added) = splice(old, new);
    let elements = array.elements().into_iter();
    let mut removed_nodes = elements.skip(removed.start).take(removed.len());
    for (at, value) in (removed.start..).zip(added) {
        // Replacing a string in place keeps the comment beside it.
        let node = removed_nodes.next();
        if let Some(string) = node.as_ref().and_then(|node| node.as_string_lit()) {
            string.replace_with(input(value));
        } else {
            node.into_iter().for_each(|node| node.remove());
            array.insert(at, input(value));
        }
    }
    removed_nodes.for_each(|node| node.remove());
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(table) => CstInputValue::Object(
            table.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
