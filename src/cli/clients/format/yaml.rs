//! YAML. One library edits the text and another reads it, so the reader checks the editor's work.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use yaml_edit::{Mapping, MappingBuilder, Sequence, SequenceBuilder, YamlFile, YamlNode};
use yaml_rust2::{Yaml, YamlLoader};

use super::{Table, splice};

pub fn parse(text: &str) -> Result<Value> {
    let documents = YamlLoader::load_from_str(text)?;
    ensure!(documents.len() <= 1, "it holds more than one document");
    Ok(documents.first().map_or(Value::Null, read))
}

pub fn patch(text: &str, old: &Table, new: &Table) -> Result<String> {
    // The editor's own message may quote a line that holds a key.
    let file = text.parse::<YamlFile>().ok().context("its layout cannot be edited safely")?;
    let Some(top) = file.document().and_then(|document| document.as_mapping()) else {
        return Ok(format!("{text}{}\n", mapping(new).to_string().trim_end()));
    };
    patch_mapping(&top, old, new);
    Ok(file.to_string())
}

fn patch_mapping(target: &Mapping, old: &Table, new: &Table) {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match (old.get(key), value, target.get(key.as_str())) {
            (Some(Value::Object(old)), Value::Object(new), Some(YamlNode::Mapping(inner)))
                if !new.is_empty() =>
            {
                patch_mapping(&inner, old, new)
            }
            (Some(Value::Array(old)), Value::Array(new), Some(YamlNode::Sequence(inner)))
                if !new.is_empty() =>
            {
                patch_sequence(&inner, old, new)
            }
            _ => target.set(key.as_str(), node(value)),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        target.remove(key.as_str());
    }
}

fn patch_sequence(target: &Sequence, old: &[Value], new: &[Value]) {
    let (removed, added) = splice(old, new);
    for (at, value) in (removed.end..).zip(added) {
        target.insert(at, node(value));
    }
    for at in removed.rev() {
        target.remove(at);
    }
}

fn mapping(table: &Table) -> yaml_edit::Document {
    let add =
        |builder: MappingBuilder, (key, value): (&String, &Value)| builder.pair(key, node(value));
    table.iter().fold(MappingBuilder::new(), add).build_document()
}

fn node(value: &Value) -> YamlNode {
    let document = match value {
        Value::Object(table) if !table.is_empty() => mapping(table),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(node)
            .fold(SequenceBuilder::new(), SequenceBuilder::item)
            .build_document(),
        // Every version of YAML reads JSON alike.
        _ => value.to_string().parse().expect("JSON is YAML"),
    };
    let collection = document
        .as_mapping()
        .map(YamlNode::Mapping)
        .or(document.as_sequence().map(YamlNode::Sequence));
    collection.or(document.as_scalar().map(YamlNode::Scalar)).expect("a document holds a node")
}

fn read(node: &Yaml) -> Value {
    match node {
        Yaml::String(text) | Yaml::Real(text) => text.as_str().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::Boolean(flag) => (*flag).into(),
        Yaml::Array(items) => items.iter().map(read).collect(),
        Yaml::Hash(entries) => {
            let name =
                |key: &Yaml| key.as_str().map_or_else(|| read(key).to_string(), str::to_owned);
            entries.iter().map(|(key, value)| (name(key), read(value))).collect()
        }
        Yaml::Alias(_) | Yaml::Null | Yaml::BadValue => Value::Null,
    }
}
