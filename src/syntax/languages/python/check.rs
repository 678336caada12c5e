//! Python is judged by Ruff's parser.

use ruff_python_parser::{Mode, ParseOptions, parse_unchecked};

use crate::syntax::check::{Check, Fault};

pub const CHECK: Check = Check { parser: Some(parse), ..Check::BRACKETS };

fn parse(path: &str, text: &str) -> Option<Vec<Fault>> {
    let mode = if path.ends_with(".ipynb") { Mode::Ipython } else { Mode::Module };
    let parsed = parse_unchecked(text, ParseOptions::from(mode));
    Some(
        parsed.errors().iter().map(|it| Fault::at(it.location.start().into(), &it.error)).collect(),
    )
}
