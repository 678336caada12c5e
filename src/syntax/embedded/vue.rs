//! The scripts and template expressions of a Vue component.

use std::ops::Range;

use super::Embedded;
use super::markup::{Attribute, Braces, Item, Reader, Tag, range_in};
use super::script::Script;
use crate::text::words;

pub fn read(text: &str) -> Option<Embedded> {
    let (mut reader, mut script) = (Reader::new(text, Braces::Double), Script::new(text));
    script.template.is_apart_from_script = true;
    while let Some(item) = reader.next() {
        match item {
            Item::Start(tag) if script.depth() == 0 && tag.is(text, "script") => {
                script.template.is_apart_from_script &= tag.attribute(text, "setup").is_none();
                script.element(&tag, reader.raw_text(&tag));
            }
            Item::Start(tag) => {
                let is_html = || matches!(tag.attribute(text, "lang"), None | Some("html"));
                let is_other_block =
                    script.depth() == 0 && !(tag.is(text, "template") && is_html());
                if is_other_block || tag.attribute(text, "v-pre").is_some() {
                    script.enter(&text[tag.name.clone()], String::new());
                    reader.raw_text(&tag);
                } else {
                    if script.depth() == 0 {
                        script.template.instance = tag.name.start..text.len();
                    }
                    element(&mut script, &tag);
                }
                if tag.is_closed {
                    script.leave(&text[tag.name.clone()], tag.name.end);
                }
            }
            Item::End(name) => {
                script.leave(&text[name.clone()], name.end);
                if script.depth() == 0 && &text[name.clone()] == "template" {
                    script.template.instance.end = name.end;
                }
                script.component(name);
            }
            Item::Expression(expression) if script.depth() > 0 => script.evaluate(expression),
            Item::Expression(_) => {}
        }
    }
    script.finish(true)
}

/// The variables of `v-for` reach the other attributes, and those of a slot only the children.
fn element(script: &mut Script, tag: &Tag) {
    let text = script.text;
    script.component(tag.name.clone());
    let mut attributes = tag.attributes.clone();
    attributes.sort_by_key(|it| match &text[it.name.clone()] {
        "v-for" => 0,
        name if is_slot(name) => 2,
        _ => 1,
    });
    let mut closer = String::new();
    for Attribute { name, value } in attributes {
        let written = &text[name.clone()];
        if let Some((dynamic, _)) =
            written.split_once('[').and_then(|(_, rest)| rest.split_once(']'))
            && is_directive(written)
        {
            script.evaluate(range_in(text, dynamic));
        }
        match value.filter(|value| !text[value.clone()].trim_ascii().is_empty()) {
            Some(value) if written == "v-for" => closer.insert_str(0, open_loop(script, value)),
            Some(value) if is_slot(written) => {
                script.write("((§) => {", &[value]);
                closer.insert_str(0, "});");
            }
            // A handler is a run of statements, unless it is one function.
            Some(value) if is_handler(written) && !is_function(&text[value.clone()]) => {
                script.write("(($event) => {§\n});", &[value]);
            }
            Some(value) if is_directive(written) => script.evaluate(value),
            Some(value) if written == "ref" => script.mention(value),
            None if written.starts_with(':') => script.mention(name.start + 1..name.end),
            _ => {}
        }
    }
    script.enter(&text[tag.name.clone()], closer);
}

/// The name of any other attribute is text, even with brackets in it, as in `w-[10px]`.
fn is_directive(attribute: &str) -> bool {
    attribute.starts_with([':', '.', '@', '#']) || attribute.starts_with("v-")
}

fn is_handler(attribute: &str) -> bool {
    attribute.starts_with('@') || attribute.starts_with("v-on:")
}

fn is_function(code: &str) -> bool {
    words::split(code).find(|word| *word != "async") == Some("function")
}

fn is_slot(attribute: &str) -> bool {
    attribute.starts_with('#') || attribute.starts_with("v-slot") || attribute == "slot-scope"
}

/// Writes `row in rows` or `(row, index) of rows` as a loop, and returns what closes it.
fn open_loop(script: &mut Script, value: Range<usize>) -> &'static str {
    let (text, written) = (script.text, &script.text[value]);
    let words = written.split_ascii_whitespace();
    let Some(keyword) = words.skip(1).find(|word| matches!(*word, "in" | "of")) else { return "" };
    let keyword = range_in(written, keyword);
    let (names, rows) =
        (written[..keyword.start].trim_ascii(), range_in(text, &written[keyword.end..]));
    let names = names.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(names);
    let pattern_end = names.rfind(['}', ']']).unwrap_or(0);
    match names[pattern_end..].find(',').map(|comma| names.split_at(pattern_end + comma)) {
        Some((row, indexes)) => {
            let parts = [range_in(text, row), rows, range_in(text, &indexes[1..])];
            script.write("for (const § of (§)) { let §;", &parts);
        }
        None => script.write("for (const § of (§)) {", &[range_in(text, names), rows]),
    }
    "}"
}
