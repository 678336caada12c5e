//! Python reaches tree-sitter without what cannot define anything: the bodies of most functions,
//! and the insides of brackets, strings and comments. That is nine tenths of the parsing time.

use std::ops::Range;

use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::extract::{self, Extracted, Input, recover};
use crate::syntax::names::is_word;
use crate::syntax::rewritten::Rewritten;

pub(super) fn find(code: &Code, budget: &Budget) -> Extracted {
    skeleton(code.text())
        .map(|skeleton| extract::find(code, Input::Rewritten(&skeleton), budget))
        .filter(|extracted| extracted.broken_tree.is_none())
        .unwrap_or_else(|| recover::find(code, budget))
}

/// A statement, the head of a block or a comment, with the lines that continue it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub start: usize,
    pub indent: usize,
    pub code: &'a str,
}

/// `None` if brackets or quotes do not pair.
fn skeleton(text: &str) -> Option<Rewritten> {
    let mut skeleton = Rewritten::default();
    let (mut copied, mut at) = (0, 0);
    let mut replace = |bytes: Range<usize>, stand_in: &str| {
        skeleton.push(&text[copied..bytes.start], copied..bytes.start);
        skeleton.push(stand_in, bytes.clone());
        copied = bytes.end;
    };
    while let Some(line) = Line::after(text, at, &mut replace)? {
        at = line.end();
        if line.is_function()
            && let Some((mut body, targets)) = plain_body(text, line)
        {
            at = body.end;
            for (target, end) in targets {
                replace(body.start..target.start, "");
                replace(target.end..end, "=_");
                replace(end..end, ";");
                body.start = end;
            }
            replace(body, "pass");
        }
    }
    replace(text.len()..text.len(), "");
    Some(skeleton)
}

/// The left side of an assignment to `self`, and where that statement ends.
type Target = (Range<usize>, usize);

/// The lines indented below `head`, if they define nothing but attributes of `self`.
fn plain_body(text: &str, head: Line) -> Option<(Range<usize>, Vec<Target>)> {
    let mut targets = Vec::new();
    let (mut at, mut start, mut end) = (head.end(), None, 0);
    while let Some(line) = Line::after(text, at, &mut |_, _| ())? {
        let (is_inside, is_comment) = (line.indent > head.indent, line.code.starts_with('#'));
        if !is_inside && !is_comment {
            break;
        }
        if line.may_define() {
            return None;
        }
        if !is_comment {
            start.get_or_insert(line.start + line.indent);
            targets.extend(line.target());
        }
        // A comment that is not indented ends the body, unless more code follows.
        if !is_comment || (is_inside && end == at) {
            end = line.end();
        }
        at = line.end();
    }
    Some((start?..end, targets))
}

impl<'a> Line<'a> {
    /// The first line at or after `from`, if the text goes on. Its outermost brackets, strings and
    /// comment go to `replace`, each with a shorter one.
    pub fn after(
        text: &'a str,
        from: usize,
        replace: &mut impl FnMut(Range<usize>, &str),
    ) -> Option<Option<Self>> {
        let bytes = text.as_bytes();
        let first = text.len() - text[from..].trim_ascii_start().len();
        if first == text.len() {
            return Some(None);
        }
        let start = memchr::memrchr(b'\n', &bytes[..first]).map_or(0, |at| at + 1);
        let (mut at, mut depth, mut group) = (first, 0_usize, 0);
        while let Some(&byte) = bytes.get(at) {
            let (token, next) = (at, at + 1);
            at = match byte {
                b'#' => {
                    memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(text.len(), |end| at + end)
                }
                b'"' | b'\'' => string_end(bytes, at)?,
                b'\\' if bytes[next..].starts_with(b"\r\n") => at + 3,
                b'\\' if bytes[next..].starts_with(b"\n") => at + 2,
                b'\n' | b'\r' if depth == 0 => break,
                b'\n' if starts_definition(text[next..].trim_start_matches([' ', '\t'])) => {
                    return None;
                }
                _ => next,
            };
            match (byte, depth) {
                (b'(' | b'[' | b'{', 0) => (depth, group) = (1, at),
                (b'(' | b'[' | b'{', _) => depth += 1,
                (b')' | b']' | b'}', 0) => return None,
                (b')' | b']' | b'}', 1) => {
                    depth = 0;
                    if token > group + 1 {
                        replace(group..token, "_");
                    }
                }
                (b')' | b']' | b'}', _) => depth -= 1,
                (b'"' | b'\'', 0) => replace(token..at, "'_'"),
                (b'#', 0) => replace(token..at, "#"),
                _ => {}
            }
        }
        (depth == 0).then_some(Some(Self { start, indent: first - start, code: &text[first..at] }))
    }

    pub fn end(self) -> usize {
        self.start + self.indent + self.code.len()
    }

    pub fn is_function(self) -> bool {
        self.code.starts_with("def ") || self.code.starts_with("async def ")
    }

    /// `self.a` in `self.a: int = 0`, or `self.a, self.b` before an `=`.
    fn target(self) -> Option<Target> {
        let length = self.code.strip_prefix("self.").and(self.code.find(['=', ':']))?;
        let is_plain =
            |part: &str| part.trim().split('.').all(|it| !it.is_empty() && it.chars().all(is_word));
        let start = self.start + self.indent;
        (self.code[..length].split(',').all(is_plain) && !self.code[length..].starts_with("=="))
            .then(|| (start..start + length, self.end()))
    }

    /// Inside a function, only functions and types count.
    fn may_define(self) -> bool {
        let name = self.code.trim_start_matches(is_word);
        let value = name.trim_ascii_start().strip_prefix('=').map(str::trim_ascii_start);
        starts_definition(self.code)
            || self.code.starts_with("type ")
            || value.is_some_and(|value| {
                value.starts_with("lambda") || self.code.starts_with(char::is_uppercase)
            })
    }
}

pub(super) fn starts_definition(code: &str) -> bool {
    ["def ", "async def ", "class "].iter().any(|keyword| code.starts_with(keyword))
}

/// Not the scanner's: the skeleton decides chunks, so it keeps reading strings as stored vectors did.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let length = if bytes[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = start + length;
    loop {
        at += memchr::memchr3(quote, b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if length == 1 => return None,
            _ if bytes[at..].starts_with(&[quote; 3][..length]) => return Some(at + length),
            _ => at += 1,
        }
    }
}
