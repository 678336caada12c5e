//! The types that an argument can have. Each is read generously, since clients send numbers as text.

use std::ops::Deref;

use anyhow::{Error, Result, anyhow};
use serde_json::Value;

use super::{Arguments, Form, Param, Reading};
use crate::text::{clip, one_line};

const MOST_ITEMS: usize = 1000;

/// A type that a field of [`super::arguments!`] can have.
pub trait Argument: Sized {
    /// For a field without a doc comment.
    const DESCRIPTION: &str = "";

    fn form() -> Form;

    /// The value when the caller gives none. `None` makes the argument required.
    fn absent() -> Option<Self> {
        None
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self>;
}

/// An enum whose variants have names. See [`super::choices!`].
pub trait Choice: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn form() -> Form {
        Form::Choice(Self::ALL.iter().map(|choice| choice.name()).collect())
    }

    fn choose(value: Value, param: &Param) -> Result<Self> {
        let given = as_text(value).unwrap_or_default();
        let plain = |name: &str| name.trim().replace([' ', '-'], "_").to_ascii_lowercase();
        Self::ALL.iter().copied().find(|it| plain(it.name()) == plain(&given)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|choice| choice.name()).collect();
            must_be(param, &format!("one of {}, not {:?}", names.join(", "), clip(&given, 40)))
        })
    }
}

/// Text exactly as it was given, and not empty. Answers quote it through [`crate::text::echo`].
pub struct Text(String);

/// Like [`Text`], but it may be empty where it is required.
pub struct Content(String);

pub struct FilePath(String);

/// Which files a search covers. Absent, it is all of them.
#[derive(Default)]
pub struct FilePattern(Option<String>);

/// How many results to give. Absent, it is the configured number.
#[derive(Clone, Copy)]
pub struct MaxResults(pub usize);

#[derive(Clone, Copy)]
pub struct DryRun(pub bool);

/// A name or the like. It is one line, so that no answer which repeats it gains a line.
impl Argument for String {
    fn form() -> Form {
        Form::Text
    }

    fn read(value: Value, param: &Param, _: &mut Reading) -> Result<Self> {
        Ok(one_line(text(value, param)?.trim_matches(['\r', '\n'])).into_owned())
    }
}

impl Argument for Text {
    fn form() -> Form {
        Form::Text
    }

    fn read(value: Value, param: &Param, _: &mut Reading) -> Result<Self> {
        text(value, param).map(Self)
    }
}

impl Argument for Content {
    fn form() -> Form {
        Form::Content
    }

    fn read(value: Value, param: &Param, _: &mut Reading) -> Result<Self> {
        text(value, param).map(Self)
    }
}

impl Argument for FilePath {
    const DESCRIPTION: &str = "Path in the workspace";

    fn form() -> Form {
        Form::Text
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        <String as Argument>::read(value, param, reading).map(Self)
    }
}

impl Argument for FilePattern {
    const DESCRIPTION: &str = "Only this path or glob: *.py, src/**/*.{ts,tsx}, !tests";

    fn form() -> Form {
        Form::Text
    }

    fn absent() -> Option<Self> {
        Some(Self(None))
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        Argument::read(value, param, reading).map(Self)
    }
}

impl Argument for i64 {
    fn form() -> Form {
        Form::Integer
    }

    fn read(value: Value, param: &Param, _: &mut Reading) -> Result<Self> {
        let least = param.least.unwrap_or(0);
        whole_number(&value)
            .filter(|number| *number >= least)
            .ok_or_else(|| must_be(param, &format!("a whole number, {} or more", least.max(0))))
    }
}

/// Capped where no real count or line reaches, so that sums of a few cannot overflow.
impl Argument for u32 {
    fn form() -> Form {
        Form::Integer
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        Ok(<i64 as Argument>::read(value, param, reading)?.clamp(0, i32::MAX.into()) as u32)
    }
}

impl Argument for usize {
    fn form() -> Form {
        Form::Integer
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        Ok(<u32 as Argument>::read(value, param, reading)? as usize)
    }
}

impl Argument for MaxResults {
    const DESCRIPTION: &str = "Default {max_results}";

    fn form() -> Form {
        Form::Integer
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        Argument::read(value, &param.clone().least(1), reading).map(Self)
    }
}

/// Absent, it is false. `Option<bool>` tells the two apart.
impl Argument for bool {
    fn form() -> Form {
        Form::Flag
    }

    fn absent() -> Option<Self> {
        Some(false)
    }

    fn read(value: Value, param: &Param, _: &mut Reading) -> Result<Self> {
        switch(&value).ok_or_else(|| must_be(param, "true or false"))
    }
}

impl Argument for DryRun {
    const DESCRIPTION: &str = "Only preview. Default false";

    fn form() -> Form {
        Form::Flag
    }

    fn absent() -> Option<Self> {
        Some(Self(false))
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        Argument::read(value, param, reading).map(Self)
    }
}

impl<T: Argument> Argument for Option<T> {
    const DESCRIPTION: &str = T::DESCRIPTION;

    fn form() -> Form {
        T::form()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        T::read(value, param, reading).map(Some)
    }
}

/// A list of objects is required. Any other list is empty when it is absent.
impl<T: Argument> Argument for Vec<T> {
    fn form() -> Form {
        Form::List(T::form().into())
    }

    fn absent() -> Option<Self> {
        (!matches!(T::form(), Form::Object(_))).then(Vec::new)
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        let items = match value {
            Value::Array(items) => items,
            Value::String(text) => {
                serde_json::from_str(&text).unwrap_or_else(|_| vec![text.into()])
            }
            other => vec![other],
        };
        if items.len() > MOST_ITEMS {
            return Err(must_be(param, &format!("an array of at most {MOST_ITEMS} items")));
        }
        let items = items.into_iter().enumerate().filter(|(_, item)| !item.is_null());
        let read = |(at, item)| {
            T::read(item, param, reading)
                .map_err(|error| anyhow!("in item {} of {}, {error}", at + 1, param.name))
        };
        items.map(read).collect()
    }
}

/// An item of a list of objects is read by the same rules as a call's own arguments.
impl<T: Arguments> Argument for T {
    fn form() -> Form {
        Form::Object(T::params())
    }

    fn read(value: Value, param: &Param, reading: &mut Reading) -> Result<Self> {
        let values = match value {
            Value::Object(values) => Some(values),
            Value::String(text) => serde_json::from_str(&text).ok(),
            _ => None,
        };
        Arguments::read(values.ok_or_else(|| must_be(param, "an array of objects"))?, reading)
    }
}

macro_rules! deref_to_str {
    ($($name:ident),*) => {$(
        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }
    )*};
}

deref_to_str!(Text, Content, FilePath);

impl FilePattern {
    pub fn get(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

pub(super) fn whole_number(value: &Value) -> Option<i64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number.fract() == 0.0).then_some(number as i64)
}

pub(super) fn switch(value: &Value) -> Option<bool> {
    match as_text(value.clone())?.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

/// The value is not quoted back: it might be a key.
fn must_be(param: &Param, what: &str) -> Error {
    anyhow!("{} must be {what}.", param.name)
}

fn text(value: Value, param: &Param) -> Result<String> {
    let what = if matches!(param.form, Form::List(_)) { "an array of strings" } else { "a string" };
    as_text(value).ok_or_else(|| must_be(param, what))
}

/// Only values with one spelling: an object or `1.50` would not come back as it was written.
fn as_text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Bool(_) => Some(value.to_string()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}
