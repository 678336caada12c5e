//! Files of other kinds that hold code. Each gives one text in one language, since a component's
//! scripts and template, or a notebook's cells, share their names as one module does.

mod html;
mod magics;
mod markup;
mod notebook;
mod script;
mod svelte;
#[cfg(test)]
mod tests;
mod vue;

pub use notebook::{Cells, Notebook};
pub(super) use script::END_OF_SCRIPT;

use std::borrow::Cow;
use std::ops::Range;

use super::Language;
use super::rewritten::Rewritten;

pub(super) struct Embedded {
    pub language: Language,
    pub code: Rewritten,
    /// False if the text may be invalid although the file is sound, as with a server's template.
    pub is_checkable: bool,
    pub template: Template,
}

/// Where a component's markup gives a name a meaning that its script cannot say. Bytes are the file's.
#[derive(Default)]
pub(super) struct Template {
    /// Names that mean a variable and also name something else, as in `<Row {id}>`.
    pub shorthands: Vec<Range<usize>>,
    /// In here a name that nothing binds may be a property or method of the component.
    pub instance: Range<usize>,
    /// The script's own variables are out of its reach, as in Vue without `setup`.
    pub is_apart_from_script: bool,
}

pub(super) struct Container {
    pub name: &'static str,
    suffixes: &'static [&'static str],
    /// `None` for a file without code.
    code: fn(&str) -> Option<Embedded>,
}

static CONTAINERS: [Container; 4] = [
    Container { name: "Vue", suffixes: &["vue"], code: vue::read },
    Container { name: "Svelte", suffixes: &["svelte"], code: svelte::read },
    Container { name: "HTML", suffixes: &["html", "htm", "xhtml"], code: html::read },
    Container { name: "Jupyter", suffixes: &[notebook::SUFFIX], code: notebook::read },
];

impl Container {
    pub fn read(&self, text: &str) -> Option<Embedded> {
        (self.code)(text)
    }

    pub fn of(path: &str) -> Option<&'static Self> {
        CONTAINERS.iter().find(|it| it.suffixes.iter().any(|suffix| has_suffix(path, suffix)))
    }
}

/// What to call a file that may have code embedded in it: `Vue`, `Jupyter`.
pub fn container_name(path: &str) -> Option<&'static str> {
    Container::of(path).map(|container| container.name)
}

/// A file's text as views and ranking see it. It has the file's line numbers, but not its offsets.
pub fn readable<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    Notebook::of(path, text).map_or(text.into(), |notebook| notebook.readable().into())
}

/// Likewise as grep sees it.
pub fn searchable<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    Notebook::of(path, text).map_or(text.into(), |notebook| notebook.searchable().into())
}

fn has_suffix(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, suffix)| suffix.eq_ignore_ascii_case(wanted))
}
