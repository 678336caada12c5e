//! Puts what was found in order, and gives each definition its parent, scope and lines.

use std::cmp::Reverse;
use std::ops::Range;

use super::RawDefinition;
use super::layers::Layer;
use crate::syntax::names::Name;
use crate::syntax::{Code, Definition, Kind, Language, Testing};
use crate::text::Lines;

/// A longer scope loses its outermost parts, or deep nesting would take quadratic memory.
const MAX_SCOPE_BYTES: usize = 512;

/// The definitions have the bytes and lines of the file.
pub fn arrange(code: &Code, mut found: Vec<RawDefinition>) -> Vec<Definition> {
    if found.is_empty() {
        return Vec::new();
    }
    let (language, text) = (code.language, code.text());
    found.sort_by_key(|one| (one.bytes.start, Reverse(one.bytes.end)));
    extend_unbraced(&mut found, text.len());
    found.retain(|one| {
        one.bytes.contains(&one.name.offset) && text.get(one.bytes.clone()).is_some()
    });
    let lines = Lines::new(text);
    let mut definitions: Vec<Definition> = Vec::with_capacity(found.len());
    let mut open: Vec<usize> = Vec::new();
    for one in found {
        let bytes = tidy(language, text, &lines, &one);
        while open.pop_if(|index| definitions[*index].bytes.end < bytes.end).is_some() {}
        let parent = open.last().copied();
        if let Some(outer) = parent.map(|index| &mut definitions[index])
            && is_named_twice(outer, &one, &lines)
        {
            if !outer.kind.is_callable() {
                outer.kind = one.kind;
            }
            continue;
        }
        let mut outer = parent.map(|index| &definitions[index]);
        while let Some(alias) = outer.filter(|outer| is_alias(outer, &one, text)) {
            outer = alias.parent.map(|index| &definitions[index as usize]);
        }
        let start_line = lines.number_at(bytes.start);
        let floor = definitions.last().map_or(0, |previous| previous.start_line);
        let mut definition = Definition {
            scope: scope(outer, &one),
            kind: refine(language, outer, &one),
            parent: parent.map(|index| index as u32),
            comment_line: comment_above(language, &lines, bytes.start, start_line, floor),
            start_line,
            name_line: line_at_or_after(&lines, start_line, one.name.offset),
            end_line: line_at_or_after(&lines, start_line, bytes.end.saturating_sub(1)),
            name_bytes: name_bytes(text, &one.name),
            bytes,
            is_declaration: one.is_declaration,
            testing: Testing::No,
            name: one.name.text,
        };
        definition.testing = match one.layer {
            Layer::TestCase => Testing::Case,
            Layer::TestSuite => Testing::Support,
            _ => Testing::of(language, text, &definition, parent.map(|index| &definitions[index])),
        };
        open.push(definitions.len());
        definitions.push(definition);
    }
    if code.is_embedded() {
        move_to_file(code, &lines, &mut definitions);
    }
    definitions
}

fn move_to_file(code: &Code, code_lines: &Lines, definitions: &mut [Definition]) {
    let lines = Lines::new(code.file_text());
    for it in definitions {
        let comment = match it.comment_line < it.start_line {
            true => code_lines.range(it.comment_line, it.comment_line).start,
            false => it.bytes.start,
        };
        let bytes = code.to_file(it.bytes.clone());
        let name = code.to_file(it.name_bytes.clone());
        it.name_bytes = name.start..name.end.max(name.start);
        // The parts of a tag may have been put in another order.
        it.bytes = bytes.start.min(name.start)..bytes.end.max(it.name_bytes.end);
        it.comment_line = lines.number_at(code.to_file(comment..comment).start.min(it.bytes.start));
        it.start_line = lines.number_at(it.bytes.start);
        it.name_line = lines.number_at(it.name_bytes.start);
        it.end_line = lines.number_at(it.bytes.end.saturating_sub(1)).max(it.name_line);
    }
}

/// Where a name is spelled: maybe after a quote or a sigil, and maybe with blanks between its tokens.
fn name_bytes(text: &str, name: &Name) -> Range<usize> {
    let spelled_from = |start: usize| {
        let mut written = text.get(start..)?.char_indices().filter(|(_, c)| !c.is_whitespace());
        let mut wanted = name.text.chars().filter(|c| !c.is_whitespace());
        wanted.try_fold(start..start, |_, wanted| {
            let (at, c) = written.next().filter(|(_, c)| *c == wanted)?;
            Some(start..start + at + c.len_utf8())
        })
    };
    let start = name.offset;
    match text.get(start..).is_some_and(|rest| rest.starts_with(&name.text)) {
        true => start..start + name.text.len(),
        false => spelled_from(start).or_else(|| spelled_from(start + 1)).unwrap_or(start..start),
    }
}

fn extend_unbraced(found: &mut [RawDefinition], mut end: usize) {
    for namespace in found.iter_mut().rev().filter(|one| one.is_unbraced) {
        namespace.bytes.end = end;
        end = namespace.bytes.start;
    }
}

/// Drops trailing blanks and the next definition's comment, which Scala's grammar takes in, and
/// adds a `;` that the grammar leaves outside the node.
fn tidy(language: Language, text: &str, lines: &Lines, one: &RawDefinition) -> Range<usize> {
    let bytes = one.bytes.clone();
    let trimmed = |end: usize| bytes.start + text[bytes.start..end].trim_ascii_end().len();
    let mut end = trimmed(bytes.end);
    while one.kind != Kind::Macro
        && let Some(comment) = closing_comment(language, text, lines, one.name.offset, end)
    {
        end = trimmed(comment);
    }
    let has_semicolon = text[end..].starts_with(';') && !text[..end].ends_with(';');
    bytes.start..end + usize::from(has_semicolon)
}

/// `typedef struct a {} a;` and `const f = function f() {}` each define one thing.
fn is_named_twice(outer: &Definition, inner: &RawDefinition, lines: &Lines) -> bool {
    outer.name == inner.name.text
        && (outer.kind == inner.kind
            || (is_value_or_alias(outer.kind) && inner.kind.is_type())
            || (outer.kind.is_callable() && inner.kind.is_callable()))
        && inner.kind != Kind::Module
        && lines.number_at(inner.bytes.start) <= outer.name_line
}

/// In `x.a = x.b = () => {}`, `a` is another name for `b`, and not its owner.
fn is_alias(outer: &Definition, inner: &RawDefinition, text: &str) -> bool {
    let between = |start: usize, end: usize| text.get(start..end).unwrap_or_default();
    let head = between(outer.bytes.start, inner.bytes.start);
    outer.kind.is_callable()
        && head.trim_end().ends_with('=')
        && !head.contains(['(', '{', '>', ':'])
        && between(inner.bytes.start, inner.name.offset).ends_with('.')
}

fn is_value_or_alias(kind: Kind) -> bool {
    matches!(kind, Kind::Type | Kind::Constant | Kind::Variable | Kind::Field)
}

fn scope(outer: Option<&Definition>, one: &RawDefinition) -> String {
    if one.layer == Layer::Member {
        return one.name.owner.clone();
    }
    let mut parts = ["", "", one.name.owner.as_str()];
    if let Some(outer) = outer {
        parts[0] = &outer.scope;
        // In `struct a {} b;` and `b = a = 1`, `a` does not belong to `b`.
        let is_beside = is_value_or_alias(outer.kind)
            && (one.kind.is_type() || matches!(one.kind, Kind::Constant | Kind::Variable));
        if !is_beside && one.kind != Kind::Macro && outer.name != one.name.owner {
            parts[1] = &outer.name;
        }
    }
    let mut scope = String::new();
    for part in parts.into_iter().filter(|part| !part.is_empty()) {
        if !scope.is_empty() {
            scope.push('.');
        }
        scope.push_str(part);
    }
    if scope.len() > MAX_SCOPE_BYTES {
        let tail = &scope[scope.ceil_char_boundary(scope.len() - MAX_SCOPE_BYTES)..];
        return tail.split_once('.').map_or("", |(_, rest)| rest).to_owned();
    }
    scope
}

/// Grammars mostly have one node for a function and a method, and one for all variables.
fn refine(language: Language, outer: Option<&Definition>, one: &RawDefinition) -> Kind {
    let is_member = !one.name.owner.is_empty()
        || outer.is_some_and(|outer| outer.kind.is_type() || outer.kind == Kind::Impl);
    let name = &one.name.text;
    let is_shouted = || {
        name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
    };
    match one.kind {
        Kind::Function
            if is_member || (language.conventions().modules_hold_methods && outer.is_some()) =>
        {
            Kind::Method
        }
        Kind::Variable if is_shouted() => Kind::Constant,
        Kind::Variable if is_member => Kind::Field,
        kind => kind,
    }
}

/// Most definitions fit on one line, which spares the search.
fn line_at_or_after(lines: &Lines, line: u32, offset: usize) -> u32 {
    if lines.range(line, line).end <= offset { lines.number_at(offset) } else { line }
}

/// The start of a comment on lines of its own that ends at `end`, if it is indented no further
/// than the line of `name`.
fn closing_comment(
    language: Language,
    text: &str,
    lines: &Lines,
    name: usize,
    end: usize,
) -> Option<usize> {
    const MAX_LINES: usize = 200;
    let code = &text[..end];
    // A string or a block may end on a line that starts like a comment.
    if code.ends_with(['"', '\'', '`', ')', '}', ';']) {
        return None;
    }
    let block = language.spec().comments.block.filter(|(_, closer)| code.ends_with(closer));
    let (first, last) = (lines.number_at(name), lines.number_at(end.saturating_sub(1)));
    let start_of = |line: u32| lines.range(line, line).start;
    let indent = |start: usize| code.len() - start - code[start..].trim_ascii_start().len();
    let starts = (first + 1..=last).rev().map(start_of);
    let (opener, most) =
        block.map_or((language.line_comment(), 1), |(opener, _)| (opener, MAX_LINES));
    let comment =
        starts.take(most).find(|start| code[start + indent(*start)..].starts_with(opener))?;
    let is_one_comment = block.is_none_or(|(_, closer)| {
        code[comment..].find(closer) == Some(end - comment - closer.len())
    });
    (is_one_comment && indent(comment) <= indent(start_of(first))).then_some(comment)
}

/// The first line of the comments that touch `line` from above, staying below line `floor`.
/// Chunks and their stored vectors follow from this, so it keeps its rule and does not ask the scanner.
fn comment_above(language: Language, lines: &Lines, start: usize, line: u32, floor: u32) -> u32 {
    let before = &lines.raw(line).as_bytes()[..start - lines.range(line, line).start];
    if line <= floor || !before.iter().all(u8::is_ascii_whitespace) {
        return line;
    }
    let comments = &language.spec().comments;
    let trimmed = |line: u32| lines.raw(line).trim_ascii();
    let mut first = line;
    while first - 1 > floor {
        let above = trimmed(first - 1);
        // PowerShell's `#>` looks like a line comment.
        let is_closer = comments.block.is_some_and(|(_, closer)| above == closer);
        if above.starts_with(comments.line) && !is_closer {
            // A shebang speaks of the whole file.
            if above.starts_with("#!") || comments.of_file.is_some_and(|it| above.starts_with(it)) {
                break;
            }
            first -= 1;
        } else if let Some((opener, _)) = comments.block.filter(|(_, it)| above.ends_with(it)) {
            match (floor + 1..first).rev().find(|line| trimmed(*line).contains(opener)) {
                Some(opening) if trimmed(opening).starts_with(opener) => first = opening,
                _ => break,
            }
        } else {
            break;
        }
    }
    first
}
