//! Kotlin is parsed without the annotations that start a line. With them, the grammar often reads
//! a whole class as an annotated expression, and reports no error. It also needs a `;` after the
//! last member of a body written on one line.

use std::collections::HashMap;

use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, recover};
use crate::syntax::names::is_word;

/// Bounds the search for the end of an annotation's arguments.
const MAX_ARGUMENT_BYTES: usize = 2048;

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    let (masked, annotated) = mask(code.text());
    let mut extracted = recover::find_masked(code, &masked, budget);
    for one in &mut extracted.found {
        one.bytes.start = annotated.get(&one.bytes.start).copied().unwrap_or(one.bytes.start);
    }
    extracted
}

pub(super) fn masked(text: &str) -> String {
    mask(text).0
}

/// Also maps the start of the code after some annotations to the start of the first of them.
fn mask(text: &str) -> (String, HashMap<usize, usize>) {
    let mut masked = String::with_capacity(text.len());
    let mut annotated: HashMap<usize, usize> = HashMap::new();
    for (at, _) in text.match_indices('@') {
        let Some(before) = text.get(masked.len()..at) else {
            continue;
        };
        let above = before.trim_end_matches([' ', '\t']);
        if !above.is_empty() && !above.ends_with('\n') {
            continue;
        }
        let end = at + annotation_length(&text[at..]);
        masked.push_str(before);
        masked.extend(text[at..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        let first = annotated.remove(&at).unwrap_or(at);
        annotated.insert(text.len() - skip_remarks(&text[end..]).len(), first);
    }
    masked.push_str(&text[masked.len()..]);
    (end_members(&masked), annotated)
}

/// Turns the space before the `}` of a type's one-line body into `;`.
fn end_members(text: &str) -> String {
    let mut ended = String::with_capacity(text.len());
    // For each brace open on this line, whether it starts a type's body.
    let mut open = Vec::new();
    for piece in text.split_inclusive(['{', '}', '\n']) {
        if let Some(head) = piece.strip_suffix('{') {
            let mut words = head.split(|c| !is_word(c) && c != ':');
            open.push(words.any(|word| matches!(word, "class" | "interface" | "object")));
        } else if !piece.ends_with('}') {
            open.clear();
        } else if open.pop() == Some(true)
            && let Some(member) = piece.strip_suffix(" }")
        {
            ended.push_str(member);
            let needs_end = !ended.trim_end().ends_with(['{', ';', ',']);
            ended.push_str(if needs_end { ";}" } else { " }" });
            continue;
        }
        ended.push_str(piece);
    }
    ended
}

/// The length of the `@target:Name(arguments)` that `text` starts with.
fn annotation_length(text: &str) -> usize {
    let name = 1 + text[1..]
        .find(|c: char| !c.is_alphanumeric() && !"_.:".contains(c))
        .unwrap_or(text.len() - 1);
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    for (at, byte) in text.bytes().enumerate().skip(name).take(MAX_ARGUMENT_BYTES) {
        match byte {
            b'"' if !is_escaped && depth > 0 => in_string = !in_string,
            b'(' if !in_string => depth += 1,
            b')' if !in_string && depth == 1 => return at + 1,
            _ if depth == 0 => break,
            b')' if !in_string => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    name
}

fn skip_remarks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.strip_prefix("//").and_then(|remark| remark.split_once('\n')) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}
