//! Ranked search: a weighted sum of named signals picks the files, and another the chunks in each.

pub mod excerpt;
mod filter;
mod postings;
mod query;
mod roles;
mod shortlist;
pub mod signals;
mod weights;

pub use filter::{Category, ChunkKind, Filter};
pub use postings::Weighed;
pub use query::Query;
pub use shortlist::{Shortlist, shortlist};

use super::Scope;
use crate::index::segment::format::StoredChunk;
use crate::index::{File, Role};
use crate::vectors::Similarities;
use signals::{Candidate, Evidence, OfFile};
use weights::Weights;

/// The first hits are all from different files.
const DISTINCT_HITS: usize = 5;
/// What each further hit from one file loses in score, for a question and for a report. A report
/// loses less, because its reader needs the right definition as well as the right file.
const REPEAT_COST: (f32, f32) = (5.0, 0.4);
/// Below this share of the query in the best hit, the answer calls it weak.
const WEAK_COVER: f32 = 0.35;
/// A best hit whose vector is at least this near to the query's is never called weak.
const NEAR_COSINE: f32 = 0.45;

pub struct Ranking<'a> {
    pub hits: Vec<Hit<'a>>,
    pub terms: Vec<Weighed>,
    pub is_weak: bool,
}

pub struct Hit<'a> {
    pub file: File<'a>,
    pub chunk: &'a StoredChunk,
    /// An index into the file's definitions.
    pub definition: Option<usize>,
}

/// The files that fit a query, best first, before any hits are chosen from them.
pub struct Scores<'a> {
    files: Vec<(f32, Candidate<'a>)>,
    weights: Weights,
    pub terms: Vec<Weighed>,
    pub is_weak: bool,
}

/// A hit's score in its parts, each a logarithm of odds.
pub struct ScoredHit<'a> {
    pub hit: Hit<'a>,
    pub role: Role,
    pub of_file: f32,
    pub of_chunk: f32,
    /// The score of the best chunk in its file.
    pub of_best_chunk: f32,
}

pub fn rank<'a>(
    scope: &Scope<'a>,
    query: &Query,
    filter: &Filter,
    vectors: Option<&Similarities>,
    most: usize,
) -> Ranking<'a> {
    let scores = Scores::new(scope, query, filter, vectors, most);
    let repeat_cost = REPEAT_COST.0 + (REPEAT_COST.1 - REPEAT_COST.0) * query.report_share;
    let mut hits = Vec::new();
    for (place, own) in scores.by_file().enumerate() {
        for (repeat, it) in own.into_iter().take(most).enumerate() {
            let is_reserved = repeat == 0 && place < DISTINCT_HITS;
            let score =
                if is_reserved { f32::INFINITY } else { it.of_file - repeat as f32 * repeat_cost };
            hits.push((score, it.hit));
        }
    }
    hits.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ranking {
        hits: hits.into_iter().take(most).map(|(_, hit)| hit).collect(),
        terms: scores.terms,
        is_weak: scores.is_weak,
    }
}

impl<'a> Scores<'a> {
    /// Scores the shortlist, and keeps the best `most` files.
    pub fn new(
        scope: &Scope<'a>,
        query: &Query,
        filter: &Filter,
        vectors: Option<&Similarities>,
        most: usize,
    ) -> Self {
        let Shortlist { candidates, signals, postings } =
            shortlist(scope, query, filter, vectors, most);
        let weights = Weights::blended(query, &signals, vectors.is_some());
        let mut files: Vec<(f32, Candidate)> =
            candidates.into_iter().map(|it| (weights.of_file(&it.signals), it)).collect();
        files.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.file.id.cmp(&b.1.file.id)));
        files.truncate(most);
        let is_weak =
            files.first().is_some_and(|(_, best)| is_weak(best, postings.unknown_share, vectors));
        Self { files, weights, terms: postings.terms, is_weak }
    }

    /// Each file's hits, best first and one for each definition.
    pub fn by_file(&self) -> impl Iterator<Item = Vec<ScoredHit<'a>>> {
        self.files.iter().map(|(of_file, Candidate { file, role, chunks, .. })| {
            let mut chunks: Vec<(f32, &Evidence)> =
                chunks.iter().map(|it| (self.weights.of_chunk(&it.signals), it)).collect();
            chunks.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut seen = foldhash::HashSet::default();
            chunks.retain(|(_, it)| it.definition().is_none_or(|own| seen.insert(own)));
            let scored = |&(of_chunk, it): &(f32, &Evidence<'a>)| ScoredHit {
                hit: Hit { file: *file, chunk: it.chunk, definition: it.definition() },
                role: *role,
                of_file: *of_file,
                of_chunk,
                of_best_chunk: chunks[0].0,
            };
            chunks.iter().map(scored).collect()
        })
    }
}

fn is_weak(best: &Candidate, unknown_share: f32, vectors: Option<&Similarities>) -> bool {
    use OfFile::*;
    let is_named = [DefinesType, DefinesFunction, PathNamed, Phrase]
        .iter()
        .any(|&signal| best.signals[signal] >= 0.5);
    let is_near =
        vectors.and_then(|it| it.file(best.file.id)).is_some_and(|it| it.best >= NEAR_COSINE);
    let cover = best.signals[ChunkCover] + best.signals[Stem] / 2.0;
    cover * (1.0 - unknown_share) < WEAK_COVER && !is_named && !is_near
}
