//! An immutable index of some files, laid out to be read in place.

mod builder;
pub mod format;
mod mapping;
mod terms;
mod vocabulary;

use std::path::{Path, PathBuf};

use bytemuck::Pod;
use xxhash_rust::xxh3::xxh3_64;

pub use builder::{Builder, LARGEST_PARSED, text_hash};
use format::{Doc, Header, Name, Section, StoredChunk};
use mapping::Mapping;
use terms::Terms;

use crate::syntax::Definition;

pub struct Segment {
    bytes: Bytes,
    header: Header,
}

enum Bytes {
    /// Words, for their alignment.
    Heap(Vec<u64>),
    Mapped {
        map: Mapping,
        path: PathBuf,
    },
}

impl Segment {
    /// `None` unless the bytes are a whole segment of this version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut words = vec![0_u64; bytes.len().div_ceil(8)];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Self::checked(Bytes::Heap(words))
    }

    /// An error says nothing about the file; `None` says that it is of no use.
    pub fn open(path: &Path) -> std::io::Result<Option<Self>> {
        let segment = Self::checked(Bytes::Mapped { map: Mapping::open(path)?, path: path.into() });
        // The checksum has read every page, and queries need few of them.
        if let Some(Self { bytes: Bytes::Mapped { map, .. }, .. }) = &segment {
            map.release_pages();
        }
        Ok(segment)
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    pub fn checksum(&self) -> u64 {
        self.header.checksum
    }

    /// Where it is stored, unless it lives only in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.bytes {
            Bytes::Heap(_) => None,
            Bytes::Mapped { path, .. } => Some(path),
        }
    }

    /// Whether its file is still as it was checked.
    pub fn is_intact(&self) -> bool {
        match &self.bytes {
            Bytes::Heap(_) => true,
            Bytes::Mapped { map, .. } => map.is_intact(),
        }
    }

    pub fn docs(&self) -> &[Doc] {
        self.section(Section::Docs)
    }

    pub fn chunks(&self) -> &[StoredChunk] {
        self.section(Section::Chunks)
    }

    pub fn path_of(&self, doc: &Doc) -> &str {
        std::str::from_utf8(doc.path.of(self.section(Section::Blobs))).unwrap_or_default()
    }

    pub fn grams_of(&self, doc: &Doc) -> &[u64] {
        doc.grams.of(self.section(Section::Grams))
    }

    pub fn definitions_of(&self, doc: &Doc) -> impl Iterator<Item = Definition<&str>> + use<'_> {
        format::read_definitions(doc.definitions.of(self.section(Section::Blobs)))
    }

    /// Some of a doc's encoded facts.
    pub fn blob(&self, span: format::Span) -> &[u8] {
        span.of(self.section(Section::Blobs))
    }

    /// The docs that may define `name`, in any ASCII case.
    pub fn definers(&self, name: &str) -> impl Iterator<Item = u32> + use<'_> {
        let (names, hash) = (self.section::<Name>(Section::Names), format::name_hash(name));
        let from = names.partition_point(|entry| entry.hash < hash);
        names[from..].iter().take_while(move |entry| entry.hash == hash).map(|entry| entry.doc)
    }

    pub fn terms(&self) -> Terms<'_> {
        Terms {
            blocks: self.section(Section::TermBlocks),
            text: self.section(Section::TermText),
            postings: self.section(Section::Postings),
        }
    }

    fn checked(bytes: Bytes) -> Option<Self> {
        let all = bytes.as_slice();
        let header: Header = bytemuck::pod_read_unaligned(all.get(..size_of::<Header>())?);
        let is_whole = header.magic == format::MAGIC
            && header.version == format::VERSION
            && header.checksum == xxh3_64(&all[format::CHECKED_FROM..]);
        is_whole.then_some(Self { bytes, header })
    }

    fn section<T: Pod>(&self, section: Section) -> &[T] {
        let bytes = self.header.sections[section as usize].of(self.bytes());
        bytemuck::try_cast_slice(bytes).unwrap_or_default()
    }
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice(words),
            Self::Mapped { map, .. } => map.bytes(),
        }
    }
}
