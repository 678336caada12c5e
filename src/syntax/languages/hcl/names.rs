//! Gives definitions the prefixes by which Terraform's expressions name them.

use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, recover};
use crate::syntax::{Code, Kind};

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    let mut extracted = recover::find(code, budget);
    for one in &mut extracted.found {
        let head = code.text().get(one.bytes.start..one.name.offset).unwrap_or_default();
        one.name.owner = match (one.kind, head.split([' ', '\t', '"']).next()) {
            (Kind::Constant, Some("variable")) => "var".to_owned(),
            (Kind::Constant, _) => "local".to_owned(),
            (Kind::Object, Some("data")) => format!("data.{}", one.name.owner),
            (Kind::Module, _) => "module".to_owned(),
            _ => continue,
        };
    }
    extracted
}
