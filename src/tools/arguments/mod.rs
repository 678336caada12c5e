//! A tool's arguments are a struct, declared with [`arguments!`]. Its schema and its checks follow.

mod familiar;
mod given;
mod values;

use anyhow::Result;
use serde_json::{Map, Value, json};

pub use familiar::{location, paths_in};
pub use given::{Given, Reading};
pub use values::{Argument, Choice, Content, DryRun, FilePath, FilePattern, MaxResults, Text};

/// Implemented by [`arguments!`].
pub trait Arguments: Sized {
    fn params() -> Vec<Param>;

    fn from_given(given: Given, reading: &mut Reading) -> Result<Self>;

    fn read(values: Map<String, Value>, reading: &mut Reading) -> Result<Self> {
        Self::from_given(Given::new(Self::params(), values, reading)?, reading)
    }
}

/// One argument, as the schema describes it.
#[derive(Clone)]
pub struct Param {
    pub name: &'static str,
    /// States the default. `{max_results}` stands for the configured one.
    description: &'static str,
    form: Form,
    is_required: bool,
    least: Option<i64>,
}

/// The JSON that an argument takes.
#[derive(Clone)]
pub enum Form {
    Text,
    /// Text that may be empty.
    Content,
    Choice(Vec<&'static str>),
    Integer,
    Flag,
    List(Box<Form>),
    Object(Vec<Param>),
}

/// Declares a tool's arguments. A field's doc comment is its description, and its type says what it
/// takes and whether it is required: see [`Argument`]. `=> least(1)` gives a number its lower bound.
/// The struct can also be the item of another's `Vec`.
macro_rules! arguments {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])* $visible:vis $field:ident: $type:ty $(=> least($least:expr))?,)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($visible $field: $type,)*
        }

        impl $crate::tools::arguments::Arguments for $name {
            fn params() -> Vec<$crate::tools::Param> {
                vec![$(
                    $crate::tools::Param::of::<$type>(stringify!($field), concat!($($doc),*))
                        $(.least($least))?
                ),*]
            }

            #[allow(unused_mut, unused_variables, reason = "a tool may take no argument")]
            fn from_given(
                mut given: $crate::tools::arguments::Given,
                reading: &mut $crate::tools::arguments::Reading,
            ) -> anyhow::Result<Self> {
                Ok(Self { $($field: given.take(stringify!($field), reading)?,)* })
            }
        }
    };
}

/// Declares an enum that an argument chooses from, with each variant's name for callers.
macro_rules! choices {
    (pub enum $name:ident { $($variant:ident = $spelled:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)+
        }

        impl $crate::tools::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelled,)+
                }
            }
        }

        $crate::tools::choice_argument!($name);
    };
}

/// Makes a [`Choice`] usable as an argument.
macro_rules! choice_argument {
    ($name:ty) => {
        impl $crate::tools::arguments::Argument for $name {
            fn form() -> $crate::tools::arguments::Form {
                <Self as $crate::tools::Choice>::form()
            }

            fn read(
                value: serde_json::Value,
                param: &$crate::tools::Param,
                _: &mut $crate::tools::arguments::Reading,
            ) -> anyhow::Result<Self> {
                <Self as $crate::tools::Choice>::choose(value, param)
            }
        }
    };
}

pub(crate) use {arguments, choice_argument, choices};

/// Flat, with one `type` a property: several clients take nothing else.
pub fn schema(params: &[Param], max_results: usize) -> Map<String, Value> {
    let property = |param: &Param| {
        let mut property = param.form.schema(max_results);
        property.insert("description".into(), param.description(max_results).into());
        // An optional one has no `enum`, which would make clients refuse null and "".
        if let (Form::Choice(choices), true) = (&param.form, param.is_required) {
            property.insert("enum".into(), json!(choices));
        }
        (param.name.to_owned(), property.into())
    };
    let required: Vec<&str> = params.iter().filter(|it| it.is_required).map(|it| it.name).collect();
    let mut schema = Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), Value::Object(params.iter().map(property).collect())),
    ]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

impl Param {
    /// Without a `description` of its own, it has its type's.
    pub fn of<T: Argument>(name: &'static str, description: &'static str) -> Self {
        Self {
            name,
            description: if description.is_empty() { T::DESCRIPTION } else { description.trim() },
            form: T::form(),
            is_required: T::absent().is_none(),
            least: None,
        }
    }

    pub fn least(self, least: i64) -> Self {
        Self { least: Some(least), ..self }
    }

    fn description(&self, max_results: usize) -> String {
        match &self.form {
            Form::Choice(choices) => {
                format!("{}. One of: {}", self.description, choices.join(", "))
            }
            _ => self.description.replace("{max_results}", &max_results.to_string()),
        }
    }
}

impl Form {
    fn schema(&self, max_results: usize) -> Map<String, Value> {
        let of_type = |name: &str| Map::from_iter([("type".into(), name.into())]);
        match self {
            Self::Text | Self::Content | Self::Choice(_) => of_type("string"),
            Self::Integer => of_type("integer"),
            Self::Flag => of_type("boolean"),
            Self::Object(params) => schema(params, max_results),
            Self::List(item) => {
                let mut list = of_type("array");
                list.insert("items".into(), item.schema(max_results).into());
                list
            }
        }
    }
}
