//! Making a segment from files' text, or from the live parts of other segments.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use super::format::{self, Doc, Header, Name, Posting, Section, Span, StoredChunk};
use super::vocabulary::Vocabulary;
use super::{Bytes, Segment};
use crate::fs::Stamp;
use crate::fs::walk::Listed;
use crate::index::{grams, role};
use crate::syntax::chunks::{ProseDetector, chunks};
use crate::syntax::{self, Code, Definition, FileFacts, Kind, Language};
use crate::text::{Lines, words};

/// Larger files get only a gram filter.
pub const LARGEST_PARSED: usize = 1 << 20;

#[derive(Default)]
pub struct Builder {
    docs: Vec<Doc>,
    chunks: Vec<StoredChunk>,
    grams: Vec<u64>,
    blobs: Vec<u8>,
    names: Vec<Name>,
    vocabulary: Vocabulary,
}

pub fn text_hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

impl Builder {
    pub fn is_empty(&self) -> bool {
        self.docs.is_empty()
    }

    /// Adds a file that has no text to index, and returns its doc's number.
    pub fn add_opaque(&mut self, file: &Listed, is_readable: bool) -> u32 {
        let doc = match is_readable {
            true => self.new_doc(file),
            // The cause may pass without the file changing, so the next start tries again.
            false => {
                Doc { stamp: Stamp::UNSETTLED.0, flags: Doc::UNREADABLE, ..self.new_doc(file) }
            }
        };
        self.push(doc)
    }

    pub fn add_text(&mut self, file: &Listed, text: &str) -> u32 {
        let code = Code::of(&file.path, text);
        let language = code.as_ref().map(|code| code.language);
        let readable = syntax::readable(&file.path, text);
        // Searches read a notebook's cells, and edits its JSON.
        let grams = match &readable {
            Cow::Borrowed(_) => grams::filter(text),
            Cow::Owned(cells) => grams::filter(&[text, cells].concat()),
        };
        let mut doc = Doc {
            text_hash: text_hash(text),
            grams: Span::append(&grams, &mut self.grams),
            language: language.map_or(0, |language| language as u16 + 1),
            flags: Doc::TEXT,
            ..self.new_doc(file)
        };
        if readable.len() > LARGEST_PARSED {
            doc.flags |= Doc::UNPARSED;
            return self.push(doc);
        }
        // A fault in a parser costs this file its definitions, and not the whole batch its index.
        let parse = |code| {
            std::panic::catch_unwind(|| FileFacts::of(&code))
                .unwrap_or_else(|_| FileFacts::unread())
        };
        let facts = code.map(parse).unwrap_or_default();
        [doc.definitions, doc.test_blocks] = [&facts.definitions, &facts.test_blocks].map(|all| {
            let start = self.blobs.len();
            format::write_definitions(all, &mut self.blobs);
            Span::new(start..self.blobs.len())
        });
        if language.is_some() {
            doc.outline = Span::append(&facts.outline.to_bytes(), &mut self.blobs);
        }
        if facts.is_cut {
            doc.flags |= Doc::CUT;
        }
        let number = self.docs.len() as u32;
        let names = facts.definitions.iter().map(|definition| format::name_hash(&definition.name));
        self.names.extend(names.map(|hash| Name { hash, doc: number }));
        self.add_chunks(&mut doc, &file.path, &readable, language, &facts);
        if role::looks_generated(&readable, doc.line_count) {
            doc.flags |= Doc::GENERATED;
        }
        self.push(doc)
    }

    /// Copies the docs numbered in `kept`, which ascend, with new stamps.
    pub fn absorb(&mut self, segment: &Segment, kept: &[(u32, Stamp)]) {
        let mut new_docs = vec![None; segment.docs().len()];
        let mut new_chunks = vec![None; segment.chunks().len()];
        let blobs = segment.section(Section::Blobs);
        for &(old_number, stamp) in kept {
            let (old, number) = (&segment.docs()[old_number as usize], self.docs.len() as u32);
            new_docs[old_number as usize] = Some(number);
            let start = self.chunks.len();
            for (chunk, old_index) in old.chunks.of(segment.chunks()).iter().zip(old.chunks.range())
            {
                new_chunks[old_index] = Some(self.chunks.len() as u32);
                self.chunks.push(*chunk);
            }
            self.docs.push(Doc {
                stamp: stamp.0,
                path: Span::append(old.path.of(blobs), &mut self.blobs),
                definitions: Span::append(old.definitions.of(blobs), &mut self.blobs),
                outline: Span::append(old.outline.of(blobs), &mut self.blobs),
                test_blocks: Span::append(old.test_blocks.of(blobs), &mut self.blobs),
                titles: Span::append(old.titles.of(blobs), &mut self.blobs),
                grams: Span::append(segment.grams_of(old), &mut self.grams),
                chunks: Span::new(start..self.chunks.len()),
                ..*old
            });
        }
        let names = segment.section::<Name>(Section::Names).iter();
        self.names.extend(
            names.filter_map(|name| {
                Some(Name { doc: (*new_docs.get(name.doc as usize)?)?, ..*name })
            }),
        );
        let mut terms = segment.terms().read_all();
        while let Some((term, postings)) = terms.advance() {
            let moved = postings.filter_map(|posting| {
                Some(Posting { chunk: (*new_chunks.get(posting.chunk as usize)?)?, ..posting })
            });
            self.vocabulary.extend(term, moved);
        }
    }

    pub fn finish(mut self) -> Segment {
        self.names.sort_unstable();
        self.names.dedup();
        let terms = self.vocabulary.encode();
        let terms = terms.written();
        let sections: [&[u8]; format::SECTIONS] = [
            bytemuck::cast_slice(&self.docs),
            bytemuck::cast_slice(&self.chunks),
            bytemuck::cast_slice(&self.grams),
            &self.blobs,
            bytemuck::cast_slice(&self.names),
            bytemuck::cast_slice(terms.blocks),
            terms.text,
            terms.postings,
        ];
        let mut end = size_of::<Header>();
        let spans = sections.map(|section| {
            let start = end;
            end = (start + section.len()).next_multiple_of(8);
            Span::new(start..start + section.len())
        });
        let mut words = vec![0_u64; end / 8];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        for (section, span) in sections.iter().zip(spans) {
            bytes[span.range()].copy_from_slice(section);
        }
        let mut header =
            Header { magic: format::MAGIC, checksum: 0, version: format::VERSION, sections: spans };
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        header.checksum = xxh3_64(&bytes[format::CHECKED_FROM..]);
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        Segment { bytes: Bytes::Heap(words), header }
    }

    fn new_doc(&mut self, file: &Listed) -> Doc {
        let path = Span::append(file.path.as_bytes(), &mut self.blobs);
        Doc { stamp: file.stamp.0, size: file.size, path, ..Doc::default() }
    }

    fn push(&mut self, doc: Doc) -> u32 {
        self.docs.push(doc);
        self.docs.len() as u32 - 1
    }

    fn add_chunks(
        &mut self,
        doc: &mut Doc,
        path: &str,
        text: &str,
        language: Option<Language>,
        facts: &FileFacts,
    ) {
        let (definitions, titles) = (&facts.definitions, self.blobs.len());
        // The flag tells tests from the source around them, which a test file has none of.
        let holds_source = !syntax::is_test_file(path);
        let (lines, first) = (Lines::new(text), self.chunks.len());
        let mut prose = ProseDetector::new(language);
        let mut outline = definitions.iter().peekable();
        let (vocabulary, mut next_line) = (&mut self.vocabulary, 1);
        let field = |field: u8| move |posting: &mut Posting| posting.fields |= field;
        for chunk in chunks(&lines, facts) {
            let (id, mut term_count) = (self.chunks.len() as u32, 0);
            // Lines between chunks have no words, but may open or close a comment.
            for number in std::mem::replace(&mut next_line, chunk.end_line + 1)..=chunk.end_line {
                let line = lines.get(number);
                term_count += match prose.is_prose(line) {
                    _ if number < chunk.start_line => 0,
                    true => vocabulary.add(line, id, |p| p.in_prose = p.in_prose.saturating_add(1)),
                    false => vocabulary.add(line, id, |p| p.in_code = p.in_code.saturating_add(1)),
                };
            }
            while let Some(named) = outline.next_if(|next| next.name_line <= chunk.end_line) {
                doc.outline_term_count += vocabulary.add(&named.name, id, field(Posting::OUTLINE));
            }
            if self.chunks.len() == first {
                vocabulary.add(path, id, field(Posting::PATH));
            }
            let owner = chunk.definition.map(|index| &definitions[index as usize]);
            if let Some(owner) = owner {
                vocabulary.add(&owner.name, id, field(Posting::NAME));
                vocabulary.add(owner.owner(), id, field(Posting::SCOPE));
            }
            let is_test = holds_source && owner.is_some_and(Definition::is_test_code);
            if let Some((scope, name)) = &chunk.title {
                format::write_title(id - first as u32, scope, name, &mut self.blobs);
            }
            doc.term_count += term_count;
            self.chunks.push(StoredChunk {
                start_line: chunk.start_line,
                end_line: chunk.end_line,
                bytes: Span::new(lines.range(chunk.start_line, chunk.end_line)),
                definition: chunk.definition.unwrap_or(format::NO_DEFINITION),
                term_count: term_count.try_into().unwrap_or(u16::MAX),
                name_parts: owner
                    .map_or(0, |owner| words::parts(&owner.name).take(255).count() as u8),
                tag: owner.map_or(StoredChunk::KIND_BITS, |owner| owner.kind as u8)
                    | if is_test { StoredChunk::TEST } else { 0 },
            });
        }
        doc.chunks = Span::new(first..self.chunks.len());
        doc.titles = Span::new(titles..self.blobs.len());
        doc.line_count = lines.count();
    }
}

const _: () = assert!(Kind::ALL.len() < StoredChunk::KIND_BITS as usize);
