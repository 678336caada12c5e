//! Reads the tags of HTML, Vue and Svelte, and writes the code in them as one script.

use std::ops::Range;

use super::{Embedded, Template};
use crate::syntax::Language;
use crate::syntax::rewritten::Rewritten;

/// Elements that have no end tag.
const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// Bounds the search for the element that an end tag closes.
const MAX_UNCLOSED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    /// Braces are text.
    None,
    /// `{{ expression }}` between tags.
    Double,
    /// `{ expression }` between tags and inside them.
    Single,
}

pub enum Item {
    Start(Tag),
    /// The name in an end tag.
    End(Range<usize>),
    /// What stands between braces.
    Expression(Range<usize>),
}

pub struct Tag {
    pub name: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// No end tag follows.
    pub is_closed: bool,
}

#[derive(Clone)]
pub struct Attribute {
    /// Empty for Svelte's `{name}` and `{...spread}`.
    pub name: Range<usize>,
    /// Without its quotes.
    pub value: Option<Range<usize>>,
}

pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    pub braces: Braces,
}

impl Tag {
    pub fn is(&self, text: &str, name: &str) -> bool {
        text[self.name.clone()].eq_ignore_ascii_case(name)
    }

    /// Empty for an attribute without a value.
    pub fn attribute<'a>(&self, text: &'a str, name: &str) -> Option<&'a str> {
        let found =
            self.attributes.iter().find(|it| text[it.name.clone()].eq_ignore_ascii_case(name))?;
        Some(found.value.clone().map_or("", |value| &text[value]))
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, braces: Braces) -> Self {
        Self { text, at: 0, braces }
    }

    /// The contents of the element that `tag` just opened, taken as text up to its end tag.
    pub fn raw_text(&mut self, tag: &Tag) -> Range<usize> {
        let (start, name) = (self.at, &self.text.as_bytes()[tag.name.clone()]);
        if !tag.is_closed {
            let is_end = |at: &usize| {
                let after = self.text.as_bytes().get(at + 2..at + 2 + name.len());
                after.is_some_and(|after| after.eq_ignore_ascii_case(name))
            };
            let mut ends = self.text[start..].match_indices("</").map(|(at, _)| start + at);
            self.at = ends.find(is_end).unwrap_or(self.text.len());
        }
        start..self.at
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past the next `mark`, and returns what came before it.
    fn through(&mut self, mark: &str) -> Range<usize> {
        let start = self.at;
        let end = self.rest().find(mark).map_or(self.text.len(), |length| start + length);
        self.at = self.text.len().min(end + mark.len());
        start..end
    }

    /// Moves up to a byte that `ends` accepts, over Svelte's expressions.
    fn until(&mut self, ends: impl Fn(&[u8]) -> bool) -> Range<usize> {
        let start = self.at;
        while let rest @ [first, ..] = &self.text.as_bytes()[self.at..] {
            match first {
                _ if ends(rest) => break,
                b'{' if self.braces == Braces::Single => {
                    self.at = self.text.len().min(closing_brace(self.text, self.at) + 1);
                }
                _ => self.at += 1,
            }
        }
        start..self.at
    }

    fn tag(&mut self) -> Tag {
        let ends_word = |rest: &[u8]| {
            rest[0].is_ascii_whitespace() || rest[0] == b'>' || rest.starts_with(b"/>")
        };
        let name = self.until(ends_word);
        let mut attributes = Vec::new();
        loop {
            self.until(|rest| !rest[0].is_ascii_whitespace());
            if self.rest().is_empty() || ends_word(self.rest().as_bytes()) {
                let is_closed =
                    self.rest().starts_with('/') || VOID.contains(&&self.text[name.clone()]);
                self.through(">");
                return Tag { name, attributes, is_closed };
            }
            if self.braces == Braces::Single && self.rest().starts_with('{') {
                attributes
                    .push(Attribute { name: self.at..self.at, value: Some(self.until(ends_word)) });
                continue;
            }
            let name = self.until(|rest| rest[0] == b'=' || ends_word(rest));
            self.until(|rest| !rest[0].is_ascii_whitespace());
            let value = self.rest().starts_with('=').then(|| {
                self.at += 1;
                self.until(|rest| !rest[0].is_ascii_whitespace());
                let Some(&quote @ (b'"' | b'\'')) = self.rest().as_bytes().first() else {
                    return self.until(ends_word);
                };
                self.at += 1;
                let value = self.until(|rest| rest[0] == quote);
                self.at = self.text.len().min(self.at + 1);
                value
            });
            attributes.push(Attribute { name, value });
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        loop {
            self.at += self.rest().find(['<', '{'])?;
            let start = self.at;
            self.at += 1;
            match self.text.as_bytes()[start..] {
                [b'<', b'!', b'-', b'-', ..] => drop(self.through("-->")),
                [b'<', b'/', ..] => {
                    let inside = self.through(">");
                    let name = self.text[start + 2..inside.end].trim_ascii_end();
                    return Some(Item::End(start + 2..start + 2 + name.len()));
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() => {
                    return Some(Item::Start(self.tag()));
                }
                [b'{', b'{', ..] if self.braces == Braces::Double => {
                    self.at += 1;
                    return Some(Item::Expression(self.through("}}")));
                }
                [b'{', ..] if self.braces == Braces::Single => {
                    let end = closing_brace(self.text, start);
                    self.at = self.text.len().min(end + 1);
                    return Some(Item::Expression(start + 1..end));
                }
                _ => {}
            }
        }
    }
}

/// The `}` that ends the script which starts at the `{` at `open`, or the end of the text.
pub fn closing_brace(text: &str, open: usize) -> usize {
    /// A quote that stays open for longer is part of a regular expression or a comment.
    const MAX_STRING_BYTES: usize = 2000;
    let bytes = text.as_bytes();
    // Each open `{`, and each open backtick.
    let mut stack = vec![b'{'];
    let mut at = open + 1;
    while let (Some(&byte), Some(&inside)) = (bytes.get(at), stack.last()) {
        match (inside, byte) {
            (_, b'\\') => at += 1,
            (b'`', b'`') | (b'{', b'}') => {
                stack.pop();
                if stack.is_empty() {
                    return at;
                }
            }
            (b'`', b'{') if bytes[at - 1] == b'$' => stack.push(byte),
            (b'{', b'{' | b'`') => stack.push(byte),
            (b'{', b'"' | b'\'') => {
                let mut line = (at + 1..bytes.len())
                    .take(MAX_STRING_BYTES)
                    .take_while(|end| bytes[*end] != b'\n');
                let is_escaped = |end: usize| bytes[end - 1] == b'\\' && bytes[end - 2] != b'\\';
                at = line.find(|end| bytes[*end] == byte && !is_escaped(*end)).unwrap_or(at);
            }
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The script that stands for a file of markup.
pub struct Script<'a> {
    pub text: &'a str,
    pub template: Template,
    out: Rewritten,
    /// The suffix that a script's `lang` names.
    suffix: &'static str,
    /// Each open element or block, with what closes the scopes that it began.
    open: Vec<(&'a str, String)>,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            template: Template::default(),
            out: Rewritten::default(),
            suffix: "js",
            open: Vec::new(),
        }
    }

    /// Takes a `<script>`, unless it holds data or another language.
    pub fn element(&mut self, tag: &Tag, contents: Range<usize>) {
        let kind = tag
            .attribute(self.text, "lang")
            .or(tag.attribute(self.text, "type"))
            .unwrap_or_default();
        match &*kind.rsplit('/').next().unwrap_or(kind).to_ascii_lowercase() {
            "ts" | "typescript" if self.suffix == "js" => self.suffix = "ts",
            "tsx" => self.suffix = "tsx",
            "" | "js" | "jsx" | "ts" | "typescript" | "module" | "javascript" | "ecmascript"
            | "babel" => {}
            _ => return,
        }
        if !self.text[contents.clone()].trim_ascii().is_empty() {
            self.out.push(&self.text[contents.clone()], contents);
            // What follows must not continue the last statement. A lone `;` would become part of it.
            self.add("\n\ndebugger;\n");
        }
    }

    /// Writes `form`, with the next of the file's `parts` in place of each `§`.
    pub fn write(&mut self, form: &str, parts: &[Range<usize>]) {
        let mut parts = parts.iter();
        for own in form.split('§') {
            self.add(own);
            if let Some(part) = parts.next() {
                self.copy(part.clone());
            }
        }
        self.add("\n");
    }

    pub fn stand_for(&mut self, text: &str, original: Range<usize>) {
        self.out.push(text, original);
    }

    /// Writes a use of an expression. The line break ends any comment in it.
    pub fn evaluate(&mut self, expression: Range<usize>) {
        if !self.text[expression.clone()].trim_ascii().is_empty() {
            self.write("(§\n);", &[expression]);
        }
    }

    /// Writes a use that no rename may take for sure, since the name is also an attribute's.
    pub fn mention(&mut self, name: Range<usize>) {
        if is_path(&self.text[name.clone()]) {
            self.write("§;", std::slice::from_ref(&name));
            self.template.shorthands.push(name);
        }
    }

    /// Writes a use of the component that a tag names, if it names one.
    pub fn component(&mut self, name: Range<usize>) {
        let written = &self.text[name.clone()];
        if is_path(written) && (written.starts_with(char::is_uppercase) || written.contains('.')) {
            self.write("§;", &[name]);
        }
    }

    /// Notes an open element or block, whose end will write `closer`.
    pub fn enter(&mut self, name: &'a str, closer: String) {
        self.open.push((name, closer));
    }

    /// Closes the innermost element or block of this name, and whatever is still open inside it.
    pub fn leave(&mut self, name: &str, at: usize) {
        let inside = self.open.iter().rev().take(MAX_UNCLOSED).position(|(open, _)| *open == name);
        if let Some(inside) = inside {
            self.close_down_to(self.open.len() - inside - 1, at);
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn finish(mut self, is_checkable: bool) -> Option<Embedded> {
        self.close_down_to(0, self.text.len());
        let language =
            Language::from_suffix(self.suffix).filter(|_| !self.out.text().is_empty())?;
        Some(Embedded { language, code: self.out, is_checkable, template: self.template })
    }

    fn close_down_to(&mut self, depth: usize, at: usize) {
        for (_, closer) in self.open.split_off(depth).iter().rev().filter(|(_, it)| !it.is_empty())
        {
            self.out.push(closer, at..at);
            self.add("\n");
        }
    }

    /// Adds text that the file does not have.
    fn add(&mut self, text: &str) {
        let at = self.out.original_end();
        self.out.push(text, at..at);
    }

    /// Copies part of a tag or of the text, where entities may stand for operators and quotes.
    fn copy(&mut self, Range { mut start, end }: Range<usize>) {
        const ENTITIES: [(&str, &str); 5] =
            [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'")];
        let (first, text) = (start, self.text);
        for at in text[first..end].match_indices('&').map(|(at, _)| first + at) {
            if let Some((entity, meant)) =
                ENTITIES.iter().find(|(it, _)| text[at..end].starts_with(it))
            {
                self.out.push(&text[start..at], start..at);
                start = at + entity.len();
                self.out.push(meant, at..start);
            }
        }
        self.out.push(&text[start..end], start..end);
    }
}

/// `Row` or `Table.Row`.
pub fn is_path(text: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|c: char| !c.is_numeric())
            && part.chars().all(crate::syntax::names::is_word)
    };
    text.split('.').all(is_name)
}

/// The bytes that `part`, a slice of `text`, has in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
