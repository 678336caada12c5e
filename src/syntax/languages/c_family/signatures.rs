//! C and C++ as the resolver has them parsed: without the macros that stand for attributes, and for
//! an outline also without bodies.

use super::conditionals::Flattened;
use super::source::is_shouted;
use crate::syntax::rewritten::Rewritten;
use crate::syntax::{Definition, Kind};

/// Words after which a type is still to come.
const SPECIFIERS: [&str; 18] = [
    "static",
    "extern",
    "inline",
    "const",
    "constexpr",
    "volatile",
    "virtual",
    "explicit",
    "friend",
    "typedef",
    "mutable",
    "register",
    "struct",
    "class",
    "union",
    "enum",
    "unsigned",
    "signed",
];
/// Words after which an expression comes.
const STATEMENTS: [&str; 16] = [
    "if", "while", "for", "switch", "return", "case", "else", "do", "goto", "new", "delete",
    "throw", "sizeof", "typename", "using", "operator",
];

pub(super) fn signatures(text: &str, definitions: &[Definition]) -> Rewritten {
    let (mut out, mut copied) = (Rewritten::default(), 0);
    for definition in definitions {
        let (name, end) = (definition.name_bytes.end, definition.bytes.end);
        let Some(rest) = text.get(name..end).filter(|_| definition.bytes.start >= copied) else {
            continue;
        };
        let cut = match definition.kind {
            Kind::Macro => Some((definition.bytes.start, "")),
            Kind::Function | Kind::Method if rest.trim_end_matches(';').ends_with('}') => {
                first_outside_brackets(rest, b"{:").map(|at| (name + at, "{}"))
            }
            Kind::Variable | Kind::Constant if rest.ends_with("};") => {
                first_outside_brackets(rest, b"=").map(|at| (name + at, ";"))
            }
            _ => None,
        };
        if let Some((start, stand_in)) = cut {
            out.push(&text[copied..start], copied..start);
            out.push(stand_in, start..end);
            copied = end;
        }
    }
    out.push(&text[copied..], copied..text.len());
    out
}

fn first_outside_brackets(text: &str, wanted: &[u8]) -> Option<usize> {
    let (bytes, mut depth) = (text.as_bytes(), 0_usize);
    (0..bytes.len()).find(|&at| {
        match bytes[at] {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_scope = bytes[at..].starts_with(b"::") || bytes[..=at].ends_with(b"::");
        depth == 0 && wanted.contains(&bytes[at]) && !is_scope
    })
}

/// Blanks out `EXPORT` in `class EXPORT Name`, `GUARDED_BY(lock)` after a field, and the like.
pub(super) fn without_attribute_macros(text: &str) -> String {
    let Flattened { tokens: all, mut hidden } = Flattened::of(text);
    let tokens = Tokens { text, all };
    // The tokens that are kept, and the one before each open bracket among them.
    let (mut kept, mut callees): (Vec<&str>, Vec<&str>) = (Vec::new(), Vec::new());
    let (mut at, mut closed) = (0, "");
    while let Some((start, word)) = tokens.all.get(at).copied() {
        let back = |count: usize| kept.len().checked_sub(count).map_or(";", |at| kept[at]);
        let is_macro =
            is_name(word) && (word.len() > 1 && is_shouted(word) || word.starts_with("__"));
        if is_macro && let Some(next) = tokens.attribute_end(at, [back(2), back(1)], closed) {
            let (last, text) = tokens.all[next - 1];
            hidden.push(start..last + text.len());
            at = next;
            continue;
        }
        match word {
            "(" => callees.push(back(1)),
            ")" => closed = callees.pop().unwrap_or_default(),
            _ => {}
        }
        kept.push(word);
        at += 1;
    }
    let mut out = text.as_bytes().to_vec();
    for bytes in hidden {
        out[bytes].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
    }
    String::from_utf8(out).unwrap_or_else(|_| text.to_owned())
}

/// The tokens outside comments and directives, each with its offset.
struct Tokens<'a> {
    text: &'a str,
    all: Vec<(usize, &'a str)>,
}

impl<'a> Tokens<'a> {
    fn word(&self, at: usize) -> &'a str {
        self.all.get(at).map_or("", |(_, word)| word)
    }

    /// The token after the macro at `at`, if it stands where only an attribute can. `closed` is the
    /// token before the last pair of parentheses.
    fn attribute_end(&self, at: usize, [second, before]: [&str; 2], closed: &str) -> Option<usize> {
        let is_plain = |word: &str| {
            is_name(word) && !SPECIFIERS.contains(&word) && !STATEMENTS.contains(&word)
        };
        let end =
            if self.word(at + 1) == "(" { self.after_group(at + 1, "(", ")")? } else { at + 1 };
        let (next, has_arguments) = (self.word(end), end > at + 1);
        let is_attribute = if matches!(before, "class" | "struct" | "union" | "enum") {
            is_name(next)
                && next != "final"
                && matches!(self.word(end + 1), "{" | ":" | "final" | "<")
                || before == "class" && is_name(next) && self.word(end + 1) == ";"
        } else if matches!(before, ";" | "{" | "}" | ":" | ">") && second != ":"
            || SPECIFIERS.contains(&before)
        {
            let is_alone = self
                .all
                .get(end)
                .is_some_and(|(start, _)| self.text[self.all[at].0..*start].contains('\n'));
            !has_arguments
                && is_name(next)
                && next != "const"
                && (is_alone && !SPECIFIERS.contains(&before) || self.starts_declaration(end))
                || !has_arguments
                    && next == "const"
                    && is_name(self.word(end + 1))
                    && self.starts_declaration(end + 1)
        } else {
            let is_last = matches!(next, ";" | "{" | "=" | "," | "override" | "const")
                || is_shouted(next)
                || next.starts_with("__");
            let follows_parameters = before == ")" && (is_plain(closed) || closed == "=")
                || second == ")" && matches!(before, "const" | "override" | "noexcept");
            let follows_name = before == "]"
                || is_plain(before) && (is_plain(second) || matches!(second, "*" | "&" | ">"));
            let follows_type = is_plain(before) && (is_name(next) || next == "*") && !has_arguments;
            is_last && (follows_parameters || follows_name && !(has_arguments && next == "{"))
                || follows_type
        };
        is_attribute.then_some(end)
    }

    /// Whether a type and then a declarator start at `at`.
    fn starts_declaration(&self, mut at: usize) -> bool {
        while self.word(at + 1) == ":" && self.word(at + 2) == ":" {
            at += 3;
        }
        let next = if self.word(at + 1) == "<" {
            self.after_group(at + 1, "<", ">")
        } else {
            Some(at + 1)
        };
        next.map(|it| self.word(it)).is_some_and(|next| is_name(next) || matches!(next, "*" | "&"))
    }

    fn after_group(&self, open: usize, opener: &str, closer: &str) -> Option<usize> {
        const MOST_TOKENS: usize = 64;
        let mut depth = 0;
        let close = (open..open + MOST_TOKENS).find(|at| {
            depth += i32::from(self.word(*at) == opener) - i32::from(self.word(*at) == closer);
            depth == 0
        });
        close.map(|at| at + 1)
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| it.is_alphabetic() || it == '_') && !word.ends_with(['"', '\''])
}
