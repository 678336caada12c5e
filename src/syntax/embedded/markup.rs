//! Reads the tags of HTML, Vue and Svelte.

use std::ops::Range;

/// Elements that have no end tag.
const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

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

/// The bytes that `part`, a slice of `text`, has in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
