//! The bytes of a segment: a header, then sections aligned to eight bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::syntax::{self, Definition, Kind, Testing};

/// Raise it when the layout changes, or what is derived from a file's text.
const FORMAT_VERSION: u32 = 2;
/// A segment from any other version is rebuilt.
pub const VERSION: [u32; 2] = [FORMAT_VERSION, syntax::EXTRACTOR_VERSION];
pub const MAGIC: [u8; 8] = *b"moatseg\n";
pub const NO_DEFINITION: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Section {
    /// `[Doc]`
    Docs,
    /// `[StoredChunk]`
    Chunks,
    /// `[u64]`, the gram filters
    Grams,
    /// Paths and encoded definitions
    Blobs,
    /// `[Name]`, sorted
    Names,
    /// `[Term]`, sorted by text
    Terms,
    TermText,
    Postings,
}

pub const SECTIONS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    /// Of everything after this field.
    pub checksum: u64,
    pub version: [u32; 2],
    pub sections: [Span; SECTIONS],
}

pub const CHECKED_FROM: usize = 16;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

/// What is known of one file.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Doc {
    pub stamp: u64,
    pub text_hash: u64,
    pub size: u64,
    pub path: Span,
    pub definitions: Span,
    pub test_blocks: Span,
    /// A `Program`, for a file with code.
    pub outline: Span,
    /// The chunks whose embedded text is not headed by their definition's name.
    pub titles: Span,
    pub grams: Span,
    pub chunks: Span,
    pub term_count: u32,
    pub outline_term_count: u32,
    pub line_count: u32,
    /// One more than the language's discriminant; 0 for none.
    pub language: u16,
    pub flags: u16,
}

impl Doc {
    pub const TEXT: u16 = 1;
    pub const UNREADABLE: u16 = 2;
    pub const GENERATED: u16 = 4;
    /// Too large to parse, so it has only a gram filter.
    pub const UNPARSED: u16 = 8;
    /// A limit ended its parse early, so it may define more than is stored.
    pub const CUT: u16 = 0x100;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct StoredChunk {
    pub doc: u32,
    pub start_line: u32,
    pub end_line: u32,
    pub bytes: Span,
    pub definition: u32,
    pub term_count: u16,
    /// How many parts the definition's name has.
    pub name_parts: u8,
    /// The definition's kind in the low bits, and flags above.
    pub tag: u8,
}

impl StoredChunk {
    pub const KIND_BITS: u8 = 0x1f;
    /// Part of a test inside a source file.
    pub const TEST: u8 = 0x20;

    pub fn definition(&self) -> Option<usize> {
        (self.definition != NO_DEFINITION).then_some(self.definition as usize)
    }

    pub fn kind(&self) -> Option<Kind> {
        Kind::ALL.get(usize::from(self.tag & Self::KIND_BITS)).copied()
    }

    pub fn is_test(&self) -> bool {
        self.tag & Self::TEST != 0
    }
}

/// Says that a doc defines a name with this hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Name {
    pub hash: u32,
    pub doc: u32,
}

/// Where a term's text and postings end. They start where those of the one before end.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Term {
    pub text_end: u32,
    pub postings_end: u32,
}

/// How one term occurs in one chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Posting {
    pub chunk: u32,
    pub in_code: u8,
    pub in_prose: u8,
    pub fields: u8,
}

impl Posting {
    /// In the name of the chunk's definition.
    pub const NAME: u8 = 1;
    /// In the name of what that definition belongs to.
    pub const SCOPE: u8 = 2;
    /// In the name of any definition that starts in the chunk.
    pub const OUTLINE: u8 = 4;
    /// In the file's path; set on its first chunk.
    pub const PATH: u8 = 8;

    pub fn write(self, previous_chunk: u32, out: &mut Vec<u8>) {
        write_varint(self.chunk - previous_chunk, out);
        out.extend([self.in_code, self.in_prose.min(15) << 4 | self.fields]);
    }

    pub fn read(previous_chunk: u32, input: &mut &[u8]) -> Option<Self> {
        let chunk = previous_chunk.checked_add(read_varint(input)?)?;
        let &[in_code, packed] = input.split_off(..2)? else { return None };
        Some(Self { chunk, in_code, in_prose: packed >> 4, fields: packed & 15 })
    }
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, len: range.len() as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// Empty if the span lies outside `items`.
    pub fn of<T>(self, items: &[T]) -> &[T] {
        items.get(self.range()).unwrap_or_default()
    }

    pub fn append<T: Copy>(items: &[T], to: &mut Vec<T>) -> Self {
        to.extend_from_slice(items);
        Self::new(to.len() - items.len()..to.len())
    }
}

/// Ignores ASCII case.
pub fn name_hash(name: &str) -> u32 {
    name.bytes().fold(0x811C_9DC5, |hash, byte| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    })
}

const DECLARATION: u8 = 0x80;
const SAME_SCOPE: u8 = 0x40;

pub fn write_definitions(definitions: &[Definition], out: &mut Vec<u8>) {
    let mut scope = "";
    for definition in definitions {
        let is_same_scope = std::mem::replace(&mut scope, &definition.scope) == definition.scope;
        let flag = |flag: u8, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(DECLARATION, definition.is_declaration) | flag(SAME_SCOPE, is_same_scope);
        out.push(definition.kind as u8 | flags);
        for text in [&definition.scope, &definition.name].into_iter().skip(is_same_scope.into()) {
            write_text(text, out);
        }
        let numbers = [
            definition.parent.map_or(0, |parent| parent + 1),
            definition.bytes.start as u32,
            definition.bytes.len() as u32,
            definition.name_bytes.start.wrapping_sub(definition.bytes.start) as u32,
            (definition.name_bytes.len() as u32) << 2 | definition.testing as u32,
            definition.start_line,
            definition.start_line.wrapping_sub(definition.comment_line),
            definition.name_line.wrapping_sub(definition.start_line),
            definition.end_line.wrapping_sub(definition.start_line),
        ];
        numbers.into_iter().for_each(|number| write_varint(number, out));
    }
}

pub fn read_definitions(mut input: &[u8]) -> impl Iterator<Item = Definition<&str>> {
    let mut scope = "";
    std::iter::from_fn(move || {
        let tag = *input.split_off_first()?;
        if tag & SAME_SCOPE == 0 {
            scope = read_text(&mut input)?;
        }
        let name = read_text(&mut input)?;
        let mut number = || read_varint(&mut input);
        let (parent, start, len) = (number()?, number()?, number()?);
        let (name_start, packed, start_line) = (number()?, number()?, number()?);
        Some(Definition {
            name,
            scope,
            kind: *Kind::ALL.get(usize::from(tag & !(DECLARATION | SAME_SCOPE)))?,
            parent: parent.checked_sub(1),
            bytes: Span { start, len }.range(),
            name_bytes: Span { start: start.wrapping_add(name_start), len: packed >> 2 }.range(),
            testing: Testing::ALL[packed as usize & 3],
            start_line,
            comment_line: start_line.wrapping_sub(number()?),
            name_line: start_line.wrapping_add(number()?),
            end_line: start_line.wrapping_add(number()?),
            is_declaration: tag & DECLARATION != 0,
        })
    })
}

pub fn write_title(chunk: u32, scope: &str, name: &str, out: &mut Vec<u8>) {
    write_varint(chunk, out);
    write_text(scope, out);
    write_text(name, out);
}

/// The number of a chunk in its file, and the scope and name that head its embedded text.
pub fn read_titles(mut input: &[u8]) -> impl Iterator<Item = (u32, (&str, &str))> {
    std::iter::from_fn(move || {
        Some((read_varint(&mut input)?, (read_text(&mut input)?, read_text(&mut input)?)))
    })
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    write_varint(text.len() as u32, out);
    out.extend_from_slice(text.as_bytes());
}

fn read_text<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
    let len = read_varint(input)? as usize;
    std::str::from_utf8(input.split_off(..len)?).ok()
}

fn write_varint(mut number: u32, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_varint(input: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *input.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
