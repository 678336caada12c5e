//! Python reduced to what other files can see: imports, the heads of classes and functions, and the
//! names that are assigned. A value that is left out is written as `...`.

use super::skeleton::{Line, starts_definition};
use crate::syntax::names::is_word;
use crate::syntax::rewritten::Rewritten;

/// `None` if brackets or quotes do not pair.
pub(super) fn signatures(text: &str) -> Option<Rewritten> {
    let mut out = Rewritten::default();
    // The head of the function being read, and the indentation of a class inside it.
    let (mut function, mut local_class): (Option<Line>, Option<usize>) = (None, None);
    let mut at = 0;
    loop {
        let mut comment = None;
        let note_comment = &mut |bytes: std::ops::Range<usize>, stand_in: &str| {
            comment = (stand_in == "#").then_some(bytes.start);
        };
        let Some(line) = Line::after(text, at, note_comment)? else { return Some(out) };
        at = line.end();
        let start = line.start + line.indent;
        let code = text[start..comment.unwrap_or(at)].trim_ascii_end();
        if code.is_empty() {
            continue;
        }
        function = function.filter(|head| line.indent > head.indent);
        local_class = local_class.filter(|indent| line.indent > *indent);
        let mut write = |head: Line, extra: &str, kept: usize, rest: &str| {
            out.push(&text[head.start..head.start + head.indent], start..start);
            extra.chars().for_each(|it| out.pad(it));
            out.push(&code[..kept], start..start + kept);
            rest.chars().chain(['\n']).for_each(|it| out.pad(it));
        };
        match function {
            Some(_) if code.starts_with("class ") => {
                local_class = local_class.or(Some(line.indent))
            }
            Some(head) if is_import(code) => write(head, " ", code.len(), ""),
            Some(head) => {
                let is_own = local_class.is_none() && sets_attribute(code);
                match assignment_head(code) {
                    Some(end) if is_own => write(head, " ", end, "..."),
                    None if is_own && code.contains(':') => write(head, " ", code.len(), ""),
                    _ => {}
                }
            }
            None if line.is_function() && code.ends_with(':') => {
                write(line, "", code.len(), "");
                write(line, " ", 0, "pass");
                function = Some(line);
            }
            None if code.starts_with('@') => {
                write(line, "", code.find('(').unwrap_or(code.len()), "")
            }
            None if is_kept_whole(code) => write(line, "", code.len(), ""),
            None => match assignment_head(code) {
                Some(end) if !is_plain_value(&code[end..]) => write(line, "", end, "..."),
                None if !is_annotation(code) => write(line, "", 0, "pass"),
                _ => write(line, "", code.len(), ""),
            },
        }
    }
}

fn is_import(code: &str) -> bool {
    code.starts_with("import ") || code.starts_with("from ")
}

fn is_kept_whole(code: &str) -> bool {
    const HEADS: [&str; 13] = [
        "if", "elif", "else", "try", "except", "finally", "for", "while", "with", "async", "match",
        "case", "type",
    ];
    let first = &code[..code.find(|it| !is_word(it)).unwrap_or(code.len())];
    is_import(code) || starts_definition(code) || HEADS.contains(&first)
}

fn is_annotation(code: &str) -> bool {
    code.starts_with(is_word) && code.trim_start_matches(is_word).trim_start().starts_with(':')
}

/// Whether a statement starts as `self.name = `, `self.name: ` or `self.name, ` do.
fn sets_attribute(code: &str) -> bool {
    let Some(name) = code.trim_start_matches(is_word).strip_prefix('.') else { return false };
    name.trim_start_matches(is_word).trim_start().starts_with(['=', ':', ','])
}

/// A dotted name, or a type variable.
fn is_plain_value(value: &str) -> bool {
    let rest = value.trim_start().trim_start_matches(|it| is_word(it) || it == '.');
    rest.is_empty() || value[..value.len() - rest.len()].ends_with("TypeVar")
}

/// Where the last `=` before an assignment's value ends.
fn assignment_head(code: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let (mut depth, mut end, mut quote) = (0_usize, None, None);
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|it| it != byte),
            b'(' | b'[' | b'{' | b'"' | b'\'' | b':' if end.is_some() => break,
            b'l' if end.is_some() && code[at..].starts_with("lambda ") => break,
            b'"' | b'\'' if at == 0 || !code[..at].contains(':') => break,
            b'"' | b'\'' => quote = Some(*byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'=' if depth == 0 && at > 0 => {
                if b"=!<>+-*/%&|^@:".contains(&bytes[at - 1]) || bytes.get(at + 1) == Some(&b'=') {
                    break;
                }
                end = Some(at + 1);
            }
            _ => {}
        }
    }
    end
}
