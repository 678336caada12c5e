//! Python reduced to what other files can see: imports, the heads of classes and functions, and the
//! names that are assigned. A value that is left out is written as `...`.

use super::skeleton::{Line, starts_definition};
use crate::syntax::names::is_word;
use crate::syntax::rewritten::Rewritten;

/// The decorators that change what a function is. Others are left out.
const TELLING: [&str; 7] =
    ["property", "setter", "deleter", "staticmethod", "classmethod", "overload", "override"];

/// A statement or the head of a block, without its comment.
#[derive(Clone, Copy)]
struct Statement<'a> {
    start: usize,
    indent: &'a str,
    code: &'a str,
}

#[derive(Default)]
struct Writer<'a> {
    out: Rewritten,
    /// The head of the function being read.
    function: Option<Statement<'a>>,
    /// That head is not written yet, and need not be unless its body adds to the outline.
    is_postponed: bool,
    is_decorated: bool,
    /// The indentation of a class inside that function.
    local_class: Option<usize>,
}

/// `None` if brackets or quotes do not pair. The grammar accepts the empty blocks that this leaves.
pub(super) fn signatures(text: &str) -> Option<Rewritten> {
    let (mut writer, mut at) = (Writer::default(), 0);
    loop {
        let mut comment = None;
        let note_comment = &mut |bytes: std::ops::Range<usize>, stand_in: &str| {
            comment = (stand_in == "#").then_some(bytes.start);
        };
        let Some(line) = Line::after(text, at, note_comment)? else { return Some(writer.out) };
        at = line.end();
        let start = line.start + line.indent;
        let code = text[start..comment.unwrap_or(at)].trim_ascii_end();
        if code.is_empty() {
            continue;
        }
        let statement = Statement { start, indent: &text[line.start..start], code };
        writer.function = writer.function.filter(|head| line.indent > head.indent.len());
        writer.local_class = writer.local_class.filter(|indent| line.indent > *indent);
        match writer.function {
            Some(head) => writer.in_function(head, statement),
            None => writer.outside_functions(statement, line.is_function()),
        }
    }
}

impl<'a> Writer<'a> {
    fn outside_functions(&mut self, statement: Statement<'a>, is_function: bool) {
        let (code, is_decorated) = (statement.code, std::mem::take(&mut self.is_decorated));
        if is_function && code.ends_with(':') {
            // No other file calls a test, so its head is left out. `outline::adopt` still binds it.
            let is_test = code.starts_with("def test") && code.ends_with("(self):");
            (self.function, self.is_postponed) = (Some(statement), is_test && !is_decorated);
            if !self.is_postponed {
                self.write([statement.indent, ""], statement, code.len(), "");
            }
            return;
        }
        let (kept, rest) = match assignment_head(code) {
            _ if code.starts_with('@') => {
                let is_telling = TELLING.iter().any(|it| code.ends_with(it));
                self.is_decorated = is_decorated || is_telling;
                (if is_telling { code.len() } else { 0 }, "")
            }
            _ if is_kept_whole(code) => (code.len(), ""),
            Some(end) if !is_plain_value(&code[end..]) => (end, "..."),
            None if !is_annotation(code) => (0, ""),
            _ => (code.len(), ""),
        };
        self.write([statement.indent, ""], statement, kept, rest);
    }

    fn in_function(&mut self, head: Statement, statement: Statement) {
        let code = statement.code;
        let (kept, rest) = if code.starts_with("class ") {
            self.local_class = self.local_class.or(Some(statement.indent.len()));
            return;
        } else if is_import(code) {
            (code.len(), "")
        } else if self.local_class.is_some() || !sets_attribute(code) {
            return;
        } else {
            assignment_head(code)
                .map_or((if code.contains(':') { code.len() } else { 0 }, ""), |end| (end, "..."))
        };
        if kept > 0 && std::mem::take(&mut self.is_postponed) {
            self.write([head.indent, ""], head, head.code.len(), "");
        }
        self.write([head.indent, " "], statement, kept, rest);
    }

    /// Writes the first `kept` bytes of a statement and then `rest`, as one line.
    fn write(&mut self, indent: [&str; 2], statement: Statement, kept: usize, rest: &str) {
        if kept > 0 {
            indent.iter().flat_map(|it| it.chars()).for_each(|it| self.out.pad(it));
            self.out.push(&statement.code[..kept], statement.start..statement.start + kept);
            rest.chars().chain(['\n']).for_each(|it| self.out.pad(it));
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
