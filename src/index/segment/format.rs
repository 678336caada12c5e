//! The bytes of a segment: a header, then sections aligned to eight bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

pub use super::terms::Posting;
use crate::syntax::{self, Definition, Kind, Testing};

/// Raise it when the layout changes, or what is derived from a file's text.
const FORMAT_VERSION: u32 = 3;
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
    /// `[Block]`
    TermBlocks,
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

/// Each number is stored as a difference that is small, and often zero. One byte tells which are not.
pub fn write_definitions(definitions: &[Definition], out: &mut Vec<u8>) {
    let mut previous = Previous::default();
    for definition in definitions {
        let Definition { name, scope, bytes, name_bytes, start_line, .. } = definition;
        let is_same_scope = previous.scope == scope;
        let flag = |flag: u8, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(DECLARATION, definition.is_declaration) | flag(SAME_SCOPE, is_same_scope);
        out.push(definition.kind as u8 | flags);
        for text in [scope, name].into_iter().skip(is_same_scope.into()) {
            write_text(text, out);
        }
        write_varint(bytes.len() as u32, out);
        let parent = definition.parent.map_or(0, |parent| parent + 1);
        let now = Previous { scope, parent, start: bytes.start as u32, start_line: *start_line };
        let numbers = [
            now.parent ^ previous.parent,
            now.start.wrapping_sub(previous.start),
            start_line.wrapping_sub(previous.start_line) ^ 1,
            name_bytes.start.wrapping_sub(bytes.start) as u32,
            ((name_bytes.len() ^ name.len()) as u32) << 2 | definition.testing as u32,
            start_line.wrapping_sub(definition.comment_line),
            definition.name_line.wrapping_sub(*start_line),
            definition.end_line.wrapping_sub(*start_line),
        ];
        out.push(numbers.iter().rfold(0, |present, it| present << 1 | u8::from(*it != 0)));
        numbers.into_iter().filter(|it| *it != 0).for_each(|it| write_varint(it, out));
        previous = now;
    }
}

pub fn read_definitions(mut input: &[u8]) -> impl Iterator<Item = Definition<&str>> {
    let mut previous = Previous::default();
    std::iter::from_fn(move || {
        let tag = *input.split_off_first()?;
        let scope = if tag & SAME_SCOPE == 0 { read_text(&mut input)? } else { previous.scope };
        let (name, len) = (read_text(&mut input)?, read_varint(&mut input)?);
        let mut present = *input.split_off_first()?;
        let mut number = || {
            let is_present = present & 1 == 1;
            present >>= 1;
            if is_present { read_varint(&mut input) } else { Some(0) }
        };
        previous = Previous {
            scope,
            parent: previous.parent ^ number()?,
            start: previous.start.wrapping_add(number()?),
            start_line: previous.start_line.wrapping_add(number()? ^ 1),
        };
        let Previous { parent, start, start_line, .. } = previous;
        let (name_start, packed) = (start.wrapping_add(number()?), number()?);
        Some(Definition {
            name,
            scope,
            kind: *Kind::ALL.get(usize::from(tag & !(DECLARATION | SAME_SCOPE)))?,
            parent: parent.checked_sub(1),
            bytes: Span { start, len }.range(),
            name_bytes: Span { start: name_start, len: (packed >> 2) ^ name.len() as u32 }.range(),
            testing: Testing::ALL[packed as usize & 3],
            start_line,
            comment_line: start_line.wrapping_sub(number()?),
            name_line: start_line.wrapping_add(number()?),
            end_line: start_line.wrapping_add(number()?),
            is_declaration: tag & DECLARATION != 0,
        })
    })
}

/// What a stored definition is told apart from.
#[derive(Clone, Copy, Default)]
struct Previous<'a> {
    scope: &'a str,
    /// One more than its parent's index; 0 for none.
    parent: u32,
    start: u32,
    start_line: u32,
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
    write_bytes(text.as_bytes(), out);
}

fn read_text<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
    std::str::from_utf8(read_bytes(input)?).ok()
}

pub(super) fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    write_varint(bytes.len() as u32, out);
    out.extend_from_slice(bytes);
}

pub(super) fn read_bytes<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = read_varint(input)? as usize;
    input.split_off(..len)
}

pub(super) fn write_varint(mut number: u32, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub(super) fn read_varint(input: &mut &[u8]) -> Option<u32> {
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
