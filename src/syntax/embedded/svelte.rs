//! The scripts and template expressions of a Svelte component.

use std::ops::Range;

use super::Embedded;
use super::markup::{Attribute, Braces, Item, Reader, Tag, closing_brace, range_in};
use super::script::{Script, is_path};

pub fn read(text: &str) -> Option<Embedded> {
    let (mut reader, mut script) = (Reader::new(text, Braces::Single), Script::new(text));
    while let Some(item) = reader.next() {
        match item {
            Item::Start(tag) if tag.is(text, "script") || tag.is(text, "style") => {
                let contents = reader.raw_text(&tag);
                // A script inside an element belongs to the page, and not to the component.
                if tag.is(text, "script") && script.depth() == 0 {
                    script.element(&tag, contents);
                }
            }
            Item::Start(tag) => element(&mut script, &tag),
            Item::End(name) => {
                script.leave(&text[name.clone()], name.end);
                script.component(name);
            }
            Item::Expression(inside) => braces(&mut script, inside),
        }
    }
    script.finish(true)
}

fn element(script: &mut Script, tag: &Tag) {
    let text = script.text;
    script.component(tag.name.clone());
    let mut slot_variables = Vec::new();
    for Attribute { name, value } in &tag.attributes {
        let expressions =
            value.clone().map(|value| expressions_in(text, value)).unwrap_or_default();
        let (directive, subject) =
            text[name.clone()].split_once(':').unwrap_or(("", &text[name.clone()]));
        let subject = range_in(text, subject.split('|').next().unwrap_or(subject));
        match directive {
            "let" => {
                slot_variables.push(expressions.first().cloned().unwrap_or(subject));
                continue;
            }
            "use" | "transition" | "in" | "out" | "animate" => script.evaluate(subject),
            "bind" | "class" | "style" if value.is_none() => script.mention(subject),
            _ => {}
        }
        for expression in expressions {
            match name.is_empty() && is_path(&text[expression.clone()]) {
                true => script.mention(expression),
                false => braces(script, expression),
            }
        }
    }
    for variable in &slot_variables {
        script.write("((§) => {", std::slice::from_ref(variable));
    }
    script.enter(&text[tag.name.clone()], "});".repeat(slot_variables.len()));
    if tag.is_closed {
        script.leave(&text[tag.name.clone()], tag.name.end);
    }
}

/// What stands between braces in an attribute's value.
fn expressions_in(text: &str, Range { mut start, end }: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    while let Some(open) = text.get(start..end).and_then(|rest| rest.find('{')).map(|at| start + at)
    {
        let close = closing_brace(&text[..end], open);
        found.push(open + 1..close);
        start = close + 1;
    }
    found
}

/// Writes an expression, or a tag such as `{#if open}`, as the statement that acts like it.
fn braces(script: &mut Script, inside: Range<usize>) {
    let (text, written) = (script.text, script.text[inside.clone()].trim_ascii());
    let (keyword, rest) =
        written.split_at(written.find(char::is_whitespace).unwrap_or(written.len()));
    let rest = rest.trim_ascii_start();
    let of = |part: &str| range_in(text, part);
    let bind = |script: &mut Script, pattern: &str| {
        if !pattern.trim_ascii().is_empty() {
            script.write("const § = template.value;", &[of(pattern)]);
        }
    };
    match keyword {
        "#if" | "#key" => script.write("if (§) {", &[of(rest)]),
        "#each" => open_loop(script, rest),
        "#await" => {
            let (promise, pattern) = split_at_word(rest, &["then", "catch"]);
            script.write("if (§) {", &[of(promise)]);
            bind(script, pattern);
        }
        "#snippet" => {
            script.stand_for("function ", inside.start - 1..of(rest).start);
            script.write("§ {", &[of(rest)]);
        }
        ":else" if rest.starts_with("if") => script.write("} if (§) {", &[of(&rest[2..])]),
        ":else" | ":then" | ":catch" => {
            script.write("} if (true) {", &[]);
            bind(script, rest);
        }
        "@const" => script.write("const §;", &[of(rest)]),
        "@html" | "@render" | "@debug" | "@attach" => script.evaluate(of(rest)),
        "/if" | "/key" | "/each" | "/await" | "/snippet" => {
            script.leave(&keyword[1..], text.len().min(inside.end + 1))
        }
        _ if written.starts_with("...") => script.evaluate(of(&written[3..])),
        // An array may hold just a comment, which parentheses may not.
        _ if written.starts_with("/*") || written.starts_with("//") => {
            script.write("[§\n];", &[inside])
        }
        _ => script.evaluate(inside),
    }
    if let Some(block @ ("if" | "key" | "each" | "await" | "snippet")) = keyword.strip_prefix('#') {
        script.enter(block, "}".to_owned());
    }
}

/// `rows as row, index (key)`, where all but `rows` may be missing.
fn open_loop(script: &mut Script, head: &str) {
    let of = |part: &str| range_in(script.text, part);
    let (rows, names) = split_at_word(head, &["as"]);
    let mut depth = 0_i32;
    let mut outside = names.char_indices().filter(|(_, c)| {
        depth += i32::from(matches!(c, '{' | '[')) - i32::from(matches!(c, '}' | ']'));
        depth == 0 && matches!(c, ',' | '(')
    });
    let row_end = outside.next().map_or(names.len(), |(at, _)| at);
    let (row, rest) = names.split_at(row_end);
    let (index, key) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
    let (row, rows, index, key) = (of(row), of(rows), index.strip_prefix(',').map(of), of(key));
    match row.is_empty() {
        true => script.write("if (§) {", &[rows]),
        false => script.write("for (const § of (§)) {", &[row, rows]),
    }
    if let Some(index) = index {
        script.write("let §;", &[index]);
    }
    script.evaluate(key);
}

/// The text before and after the last of these words. Without one, all of it comes before.
fn split_at_word<'a>(text: &'a str, words: &[&str]) -> (&'a str, &'a str) {
    let word = text.split_ascii_whitespace().rfind(|word| words.contains(word));
    let word = word.map_or(text.len()..text.len(), |word| range_in(text, word));
    (&text[..word.start], &text[word.end..])
}
