//! The named signals from which scores are summed. `weights.txt` has what each is worth.

pub mod names;
pub mod paths;
pub mod phrases;
pub mod quotes;
pub mod standing;
pub mod stems;
pub mod tested;
pub mod text;
pub mod vectors;

use std::ops::{Index, IndexMut};

use crate::index::segment::format::StoredChunk;
use crate::index::{File, Role};

/// Declares a kind of signal, with the names that the table of weights uses.
macro_rules! signals {
    ($(#[$doc:meta])* $kind:ident, $values:ident { $($(#[$each:meta])* $name:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($(#[$each])* $name,)* }

        impl $kind {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        }

        #[derive(Clone, Copy, Debug)]
        pub struct $values(pub [f32; $kind::NAMES.len()]);

        impl Default for $values {
            fn default() -> Self {
                Self([0.0; $kind::NAMES.len()])
            }
        }

        impl $values {
            pub fn raise(&mut self, signal: $kind, value: f32) {
                self[signal] = self[signal].max(value);
            }
        }

        impl Index<$kind> for $values {
            type Output = f32;

            fn index(&self, signal: $kind) -> &f32 {
                &self.0[signal as usize]
            }
        }

        impl IndexMut<$kind> for $values {
            fn index_mut(&mut self, signal: $kind) -> &mut f32 {
                &mut self.0[signal as usize]
            }
        }
    };
}

signals! {
    /// Evidence for a file. Those up to `Stem` are shares of the query's worth.
    OfFile, FileSignals {
        /// BM25 of the best chunk.
        Chunk,
        /// The same for the title, or the first words.
        ChunkLead,
        /// BM25 of the second and third best chunks.
        NextChunks,
        /// How much of the query one chunk holds.
        ChunkCover,
        /// BM25 of one chunk's comments.
        ChunkProse,
        /// BM25 of the best chunk that is a type's.
        TypeChunk,
        /// How much of the query one definition's name holds, times how much of the name that is.
        NameSpelled,
        /// The best [`Evidence::joint`].
        Joint,
        /// BM25 of the whole file.
        Whole,
        WholeLead,
        Cover,
        /// The file has a word about as often as any source file does.
        Topic,
        /// How much of the query the names of all its definitions hold.
        Outline,
        /// BM25 of the best chunk and of the whole file, without comments or related words.
        ChunkCode,
        WholeCode,
        /// Its code has the title's identifiers, or neighbouring words of the query joined.
        CompoundLead,
        /// How much of the query the file's name holds.
        Stem,
        StemLead,
        /// The query has every part of the file's name.
        StemAll,
        /// The share of the name's letters that the query's words or their starts cover.
        StemLetters,
        /// The name is an identifier of the query, or two of its words joined.
        StemWhole,
        /// The share of the name's parts that the query has, by their rarity among names.
        StemRare,
        /// The query starts with a part that few other names have.
        StemOwn,
        Folder,
        /// It defines a name that the query writes as code.
        DefinesType,
        DefinesFunction,
        DefinesOther,
        DefinesLead,
        DefinesLarge,
        /// It defines an ordinary word of the query, or a name in another case.
        DefinesWord,
        /// The query names both a member and its owner.
        DefinesMember,
        /// The query gives its path or module.
        PathNamed,
        /// It is at or near the end of a traceback.
        LastFrame,
        Phrase,
        /// It holds runs of a report's words that the other good files lack.
        Quoted,
        /// A test named for it is a good hit.
        Tested,
        /// The share of its lines that lie in functions. Headers and type stubs have few.
        Bodies,
        Size,
        Chunks,
        Depth,
        /// It lies in a folder such as `v2` that has a `v3` beside it.
        Older,
        Test,
        Docs,
        Example,
        /// Configuration, generated or vendored.
        Other,
        /// The query asks for a file of its role.
        Asked,
        /// The cosine of its nearest chunk, of its three nearest, and of their mean.
        Nearest,
        NearFew,
        NearWhole,
        /// The best sum of cosine and [`Evidence::joint`].
        NearJoint,
    }
}

signals! {
    /// Evidence for one chunk among those of its file. Those up to `Scope` are shares of the query's worth.
    OfChunk, ChunkSignals {
        Text,
        Lead,
        Cover,
        CoverExact,
        Prose,
        Name,
        NameLead,
        Code,
        /// In the name of what the definition belongs to.
        Scope,
        /// The share of the name's parts that the query has.
        Spelled,
        /// BM25 and the name's share, by how rare each word is within the file.
        Local,
        LocalName,
        Pair,
        Mentioned,
        MentionedLead,
        OwnerMentioned,
        /// It holds a line that a traceback gives.
        AtLine,
        Phrase,
        Type,
        Callable,
        Size,
        Test,
        Near,
    }
}

signals! {
    /// Evidence that a short query describes code in plain words, and does not use its names.
    OfQuery, QuerySignals {
        Bias,
        Length,
        StopWords,
        /// How much of it no file holds.
        Unknown,
        /// From here on, the best that any source file has.
        Defines,
        StemAll,
        NameSpelled,
        CoverExact,
    }
}

/// A file that is worth a close look.
pub struct Candidate<'a> {
    pub file: File<'a>,
    /// The file's own role, unless other files show it to have another.
    pub role: Role,
    pub signals: FileSignals,
    /// The chunks with any evidence, in order.
    pub chunks: Vec<Evidence<'a>>,
}

pub struct Evidence<'a> {
    pub index: u32,
    pub chunk: &'a StoredChunk,
    pub signals: ChunkSignals,
    /// The index of a definition in it that the query names, and that has no chunk of its own.
    pub named: Option<usize>,
}

impl<'a> Candidate<'a> {
    /// One of the file's chunks, which is listed from now on.
    pub fn chunk(&mut self, index: usize) -> Option<&mut Evidence<'a>> {
        let chunk = self.file.facts()?.chunks().get(index)?;
        let at = self.chunks.partition_point(|it| (it.index as usize) < index);
        if self.chunks.get(at).is_none_or(|it| it.index as usize != index) {
            self.chunks.insert(at, Evidence::new(index as u32, chunk, ChunkSignals::default()));
        }
        Some(&mut self.chunks[at])
    }

    pub fn chunk_at_line(&mut self, line: u32) -> Option<&mut Evidence<'a>> {
        self.chunk(self.file.facts()?.chunks().partition_point(|chunk| chunk.end_line < line))
    }

    pub fn best(&self, signal: OfChunk) -> f32 {
        self.chunks.iter().map(|it| it.signals[signal]).fold(0.0, f32::max)
    }

    /// Orders files by the signals measured so far, to choose those that get the dearer ones.
    pub fn rough_score(&self) -> f32 {
        use OfFile::*;
        [Joint, Whole, Outline, Folder, ChunkLead, StemLead, StemAll, DefinesLead]
            .iter()
            .map(|&signal| self.signals[signal])
            .sum()
    }
}

impl<'a> Evidence<'a> {
    fn new(index: u32, chunk: &'a StoredChunk, signals: ChunkSignals) -> Self {
        Self { index, chunk, signals, named: None }
    }

    /// The index of the definition that a hit here shows.
    pub fn definition(&self) -> Option<usize> {
        self.named.or(self.chunk.definition())
    }

    /// The words' evidence in one number.
    pub fn joint(&self) -> f32 {
        use OfChunk::*;
        let it = &self.signals;
        it[Text] + 0.5 * it[Cover] + 0.5 * it[Name] + 0.25 * it[Scope]
    }
}
