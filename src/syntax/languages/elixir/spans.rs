//! What a query cannot say: `Shop.Cart` is `Cart` in `Shop`, and `@doc` and `@spec` belong to the
//! definition after them.

use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, recover};
use crate::syntax::{Code, Kind};

/// Attributes that speak of the next definition.
const DECORATORS: [&str; 6] = ["doc", "typedoc", "spec", "impl", "deprecated", "tag"];
/// Attributes that the compiler or ExUnit reads, and that name nothing.
const DIRECTIVES: [&str; 12] = [
    "moduledoc",
    "behaviour",
    "compile",
    "derive",
    "dialyzer",
    "enforce_keys",
    "before_compile",
    "after_compile",
    "optional_callbacks",
    "external_resource",
    "moduletag",
    "describetag",
];

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    let mut extracted = recover::find(code, budget);
    extracted.found.sort_by_key(|one| one.bytes.start);
    let mut decorators = 0..0;
    extracted.found.retain_mut(|one| {
        let between =
            code.text().get(decorators.end..one.bytes.start).filter(|_| !decorators.is_empty());
        let is_blank =
            |line: &str| line.trim_ascii().is_empty() || line.trim_ascii().starts_with('#');
        if between.is_some_and(|between| between.lines().all(is_blank)) {
            one.bytes.start = decorators.start;
        }
        let name = &mut one.name;
        let is_attribute =
            |names: &[&str]| one.kind == Kind::Constant && names.contains(&&*name.text);
        decorators = if is_attribute(&DECORATORS) { one.bytes.clone() } else { 0..0 };
        let is_kept = decorators.is_empty() && !is_attribute(&DIRECTIVES);
        if one.kind == Kind::Field {
            name.text = name.text.trim_matches([':', ' ']).to_owned();
        } else if let Some((owner, last)) =
            name.text.rsplit_once('.').filter(|_| !one.kind.is_callable())
        {
            name.offset += owner.len() + 1;
            (name.owner, name.text) = (owner.to_owned(), last.to_owned());
        }
        is_kept && !name.text.is_empty()
    });
    extracted
}
