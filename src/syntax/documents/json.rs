//! JSON, and the files that may hold comments and trailing commas.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::de::IgnoredAny;

use super::outline::{Builder, DEEPEST};
use crate::syntax::Language;
use crate::syntax::check::{Fault, with_room_for};
use crate::syntax::lexis::{Context, Scan};
use crate::text::Lines;

const WITH_COMMENTS: ParseOptions = ParseOptions {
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

/// `name` is the file's, in lower case.
pub(super) fn fault(name: &str, text: &str) -> Option<Fault> {
    let strict = strict_fault(text)?;
    let options = match name {
        _ if name.ends_with(".json5") => {
            ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
        }
        "package.json" | "package-lock.json" | "composer.json" => return Some(strict),
        _ if name.ends_with(".ipynb") => return Some(strict),
        _ if takes_comments(name) || has_comment(text) => WITH_COMMENTS,
        _ => return Some(strict),
    };
    let error =
        with_room_for(text, || parse_to_ast(text, &CollectOptions::default(), &options).err())??;
    let is_limit = matches!(error.kind(), ParseErrorKind::NestingDepthExceeded);
    (!is_limit).then(|| Fault::at(error.range().start, error.kind()))
}

/// A file may also hold one value on each line.
fn strict_fault(text: &str) -> Option<Fault> {
    let is_value = |line: &str| serde_json::from_str::<IgnoredAny>(line).is_ok();
    let mut lines = text.split_inclusive('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let (error, line) = if lines.next().is_some_and(|(first, _)| is_value(first)) {
        lines.find_map(|(line, number)| {
            Some((serde_json::from_str::<IgnoredAny>(line).err()?, number))
        })?
    } else {
        let error = serde_json::from_str::<IgnoredAny>(text).err()?;
        let line = error.line() as u32;
        (error, line)
    };
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    Some(Fault::at(Lines::new(text).range(line, line).start, message))
}

/// The files whose readers are known to take comments and trailing commas.
fn takes_comments(name: &str) -> bool {
    const PARTS: [&str; 20] = [
        ".jsonc",
        ".code-workspace",
        "tsconfig",
        "jsconfig",
        "devcontainer",
        "eslintrc",
        "babelrc",
        "settings",
        "launch.json",
        "tasks.json",
        "extensions.json",
        "keybindings",
        "keymap",
        "mcp.json",
        "deno.json",
        "turbo.json",
        "biome.json",
        "typedoc",
        "cspell",
        "language-configuration",
    ];
    PARTS.iter().any(|part| name.contains(part))
}

/// Whoever wrote a comment knows that the file's reader takes them.
fn has_comment(text: &str) -> bool {
    let scan = Scan::new(Language::JavaScript, text);
    scan.passages().iter().any(|passage| passage.context == Context::Comment)
}

pub(super) fn read(text: &str, outline: &mut Builder) {
    // The parser refuses more than 512 levels, which any thread's stack holds.
    match parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()) {
        Ok(parsed) => parsed.value.iter().for_each(|value| add_parts(value, None, outline)),
        Err(error) => outline.broken_at = Some(outline.lines.number_at(error.range().start)),
    }
}

fn add_parts(value: &Value, parent: Option<usize>, outline: &mut Builder) {
    match value {
        _ if outline.depth_inside(parent) == DEEPEST => {}
        Value::Object(object) => {
            for member in &object.properties {
                let index = outline.add(member.name.as_str(), parent, member.start()..member.end());
                add_parts(&member.value, Some(index), outline);
            }
        }
        Value::Array(array) => {
            for (place, item) in array.elements.iter().enumerate() {
                if matches!(item, Value::Object(_) | Value::Array(_)) {
                    let index =
                        outline.add(&format!("[{place}]"), parent, item.start()..item.end());
                    add_parts(item, Some(index), outline);
                }
            }
        }
        _ => {}
    }
}
