//! Matching what a caller sent with what a tool takes.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::{Argument, Form, Param, familiar};
use crate::text::{clip, echo};
use crate::tools::{Effect, Spec};

/// What reading one call's arguments needs to know, and what it has to remark.
pub struct Reading<'a> {
    pub(super) tool: Spec,
    /// Whether the workspace has something at a path.
    pub(super) exists: &'a dyn Fn(&str) -> bool,
    notes: Vec<String>,
}

/// A caller's values, under the tool's own names. The required ones are there.
pub struct Given {
    params: Vec<Param>,
    values: Map<String, Value>,
}

impl<'a> Reading<'a> {
    pub fn new(tool: Spec, exists: &'a dyn Fn(&str) -> bool) -> Self {
        Self { tool, exists, notes: Vec::new() }
    }

    /// One line for each set of arguments that was ignored.
    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }
}

impl Given {
    pub(super) fn new(
        params: Vec<Param>,
        mut sent: Map<String, Value>,
        reading: &mut Reading,
    ) -> Result<Self> {
        let mut given = Self { params, values: Map::new() };
        for name in given.names() {
            given.offer(name, &sent.remove(name).unwrap_or_default());
        }
        sent.retain(|_, value| !value.is_null());
        let mut unknown: Vec<(String, Value)> = sent.into_iter().collect();
        unknown.sort_by(|a, b| a.0.cmp(&b.0));
        familiar::adopt(&mut given, &mut unknown);
        familiar::split_location(&mut given, reading)?;

        let is_missing = |it: &&Param| it.is_required && given.get(it.name).is_none();
        let missing: Vec<&str> = given.params.iter().filter(is_missing).map(|it| it.name).collect();
        ensure!(
            missing.is_empty(),
            "{} {} missing or empty. {} takes: {}.",
            missing.join(" and "),
            if missing.len() == 1 { "is" } else { "are" },
            reading.tool.name,
            given.names().join(", ")
        );
        given.dismiss(&unknown, reading)?;
        Ok(given)
    }

    pub fn take<T: Argument>(&mut self, name: &str, reading: &mut Reading) -> Result<T> {
        match self.values.remove(name).zip(self.param(name)) {
            Some((value, param)) => T::read(value, param, reading),
            None => T::absent().with_context(|| format!("{name} is missing.")),
        }
    }

    pub(super) fn takes(&self, name: &str) -> bool {
        self.param(name).is_some()
    }

    pub(super) fn names(&self) -> Vec<&'static str> {
        self.params.iter().map(|param| param.name).collect()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    pub(super) fn replace(&mut self, name: &str, value: Value) {
        self.values.insert(name.to_owned(), value);
    }

    /// False if the tool has no such argument, or it already has another value.
    pub(super) fn offer(&mut self, name: &str, value: &Value) -> bool {
        match self.param(name) {
            None => false,
            Some(param) if is_absent(param, value) => true,
            Some(_) => self.values.entry(name).or_insert_with(|| value.clone()) == value,
        }
    }

    fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    /// Notes the arguments that are ignored, or refuses one that may matter.
    fn dismiss(&self, unknown: &[(String, Value)], reading: &mut Reading) -> Result<()> {
        let known = match self.names() {
            names if names.is_empty() => "no arguments".into(),
            names => names.join(", "),
        };
        let matters = |(name, value): &&(String, Value)| match reading.tool.effect {
            Effect::ReadOnly => false,
            Effect::Edits => familiar::may_change_meaning(name, value),
            Effect::Additive | Effect::Destructive => familiar::asks_for_preview(name, value),
        };
        if let Some((name, _)) = unknown.iter().find(matters) {
            bail!(
                "{} cannot follow {}, which may change what is meant. Nothing was changed. It takes: {known}.",
                reading.tool.name,
                echo(name, 100)
            );
        }
        let names: Vec<&str> = unknown.iter().map(|(name, _)| name.as_str()).collect();
        let note = format!(
            "Ignored unknown argument {}. This tool takes {known}.",
            clip(&names.join(", "), 100)
        );
        if !names.is_empty() && !reading.notes.contains(&note) {
            reading.notes.push(note);
        }
        Ok(())
    }
}

fn is_absent(param: &Param, value: &Value) -> bool {
    match (value, &param.form) {
        (Value::Null, _) => true,
        (Value::String(text), Form::Content) => text.is_empty() && !param.is_required,
        (Value::String(text), Form::Text) => text.is_empty(),
        (Value::String(text), _) => text.is_empty() || text == "null",
        (Value::Array(items), Form::List(_)) => items.is_empty(),
        _ => false,
    }
}
