//! A segment's terms in order, and where each occurs.
//!
//! A term is stored as what it adds to the one before. Every few terms a block starts afresh, so
//! that a look-up can bisect the blocks and then read one.

use bytemuck::{Pod, Zeroable};

use super::format::{read_bytes, read_varint, write_bytes, write_varint};

const TERMS_PER_BLOCK: usize = 32;

/// Where a block's first term and that term's postings start.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    text: u32,
    postings: u32,
}

/// The sections that hold terms.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub blocks: &'a [Block],
    pub text: &'a [u8],
    pub postings: &'a [u8],
}

/// Takes terms in order.
#[derive(Default)]
pub struct TermWriter {
    blocks: Vec<Block>,
    text: Vec<u8>,
    postings: Vec<u8>,
    previous: Vec<u8>,
    count: usize,
}

/// Reads terms in order. It lends each term, so it is no iterator.
pub struct TermReader<'a> {
    text: &'a [u8],
    postings: &'a [u8],
    term: Vec<u8>,
}

/// One term's postings, in the order of their chunks.
#[derive(Clone, Default)]
pub struct Postings<'a> {
    encoded: &'a [u8],
    chunk: u32,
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
}

/// The commonest pairs of `in_code` and of `in_prose` above `fields`. A posting names its pair by
/// number in the low bits of its distance from the one before, and any other pair follows in full.
const COMMON: [[u8; 2]; 7] = [
    [1, 0],
    [2, 0],
    [3, 0],
    [4, 0],
    [0, 1 << 4],
    [1, Posting::OUTLINE],
    [1, Posting::OUTLINE | Posting::NAME],
];
const COMMON_BITS: u32 = 3;

impl<'a> Terms<'a> {
    pub fn postings_of(self, term: &[u8]) -> Postings<'a> {
        let starts_by_term = |block: &Block| {
            let mut text = self.text.get(block.text as usize..).unwrap_or_default();
            read_varint(&mut text).and_then(|_| read_bytes(&mut text)) <= Some(term)
        };
        let block = self.blocks[..self.blocks.partition_point(starts_by_term)].last();
        let mut reader = self.read_from(block.copied().unwrap_or_default());
        while let Some((next, postings)) = reader.advance().filter(|(next, _)| *next <= term) {
            if next == term {
                return postings;
            }
        }
        Postings::default()
    }

    pub fn read_all(self) -> TermReader<'a> {
        self.read_from(Block::default())
    }

    fn read_from(self, block: Block) -> TermReader<'a> {
        TermReader {
            text: self.text.get(block.text as usize..).unwrap_or_default(),
            postings: self.postings.get(block.postings as usize..).unwrap_or_default(),
            term: Vec::new(),
        }
    }
}

impl TermWriter {
    /// The postings' chunks ascend.
    pub fn push(&mut self, term: &[u8], postings: &[Posting]) {
        let (start, mut previous_chunk) = (self.postings.len(), 0);
        if self.count.is_multiple_of(TERMS_PER_BLOCK) {
            self.blocks.push(Block { text: self.text.len() as u32, postings: start as u32 });
            self.previous.clear();
        }
        for posting in postings {
            let distance = posting.chunk - std::mem::replace(&mut previous_chunk, posting.chunk);
            let pair = [posting.in_code, posting.in_prose.min(15) << 4 | posting.fields];
            let common = COMMON.iter().position(|it| *it == pair);
            let number = common.unwrap_or(COMMON.len()) as u32;
            write_varint(distance << COMMON_BITS | number, &mut self.postings);
            if common.is_none() {
                self.postings.extend(pair);
            }
        }
        let shared = term.iter().zip(&self.previous).take_while(|(a, b)| a == b).count();
        write_varint(shared as u32, &mut self.text);
        write_bytes(&term[shared..], &mut self.text);
        write_varint((self.postings.len() - start) as u32, &mut self.text);
        term.clone_into(&mut self.previous);
        self.count += 1;
    }

    pub fn written(&self) -> Terms<'_> {
        Terms { blocks: &self.blocks, text: &self.text, postings: &self.postings }
    }
}

impl<'a> TermReader<'a> {
    pub fn advance(&mut self) -> Option<(&[u8], Postings<'a>)> {
        self.term.truncate(read_varint(&mut self.text)? as usize);
        self.term.extend_from_slice(read_bytes(&mut self.text)?);
        let encoded = self.postings.split_off(..read_varint(&mut self.text)? as usize)?;
        Some((&self.term, Postings { encoded, chunk: 0 }))
    }
}

impl Iterator for Postings<'_> {
    type Item = Posting;

    #[inline]
    fn next(&mut self) -> Option<Posting> {
        let head = read_varint(&mut self.encoded)?;
        self.chunk = self.chunk.checked_add(head >> COMMON_BITS)?;
        let [in_code, packed] = match COMMON.get(head as usize % (1 << COMMON_BITS)) {
            Some(pair) => *pair,
            None => *self.encoded.split_off(..2)?.first_chunk()?,
        };
        Some(Posting { chunk: self.chunk, in_code, in_prose: packed >> 4, fields: packed & 15 })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_term_gives_back_its_postings_and_no_other_term_gives_any() {
        let mut random = fastrand::Rng::with_seed(7);
        let word = |random: &mut fastrand::Rng| -> Vec<u8> {
            (0..random.usize(1..7)).map(|_| random.u8(b'a'..=b'c')).collect()
        };
        let mut all = BTreeMap::new();
        for _ in 0..400 {
            let (term, count, mut chunk) = (word(&mut random), random.usize(1..20), 0);
            let posting = |_| {
                let farthest = 1 << random.u32(1..20);
                chunk += random.u32(1..farthest);
                let (in_code, in_prose) = (random.u8(..6), random.u8(..2));
                Posting { chunk, in_code, in_prose, fields: random.u8(..6) }
            };
            all.insert(term, (0..count).map(posting).collect::<Vec<_>>());
        }
        let mut writer = TermWriter::default();
        all.iter().for_each(|(term, postings)| writer.push(term, postings));

        let absent = [Vec::new(), b"z".to_vec()].into_iter();
        for term in absent.chain((0..2000).map(|_| word(&mut random))) {
            let found: Vec<_> = writer.written().postings_of(&term).collect();
            assert_eq!(found, all.get(&term).cloned().unwrap_or_default());
        }
        let (mut reader, mut read) = (writer.written().read_all(), BTreeMap::new());
        while let Some((term, postings)) = reader.advance() {
            read.insert(term.to_vec(), postings.collect::<Vec<_>>());
        }
        assert_eq!(read, all);
    }
}
