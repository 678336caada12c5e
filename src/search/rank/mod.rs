//! Ranked search: a weighted sum of named signals picks the files, and another the chunks in each.

pub mod excerpt;
mod filter;
mod postings;
mod query;
mod shortlist;
pub mod signals;
mod weights;

pub use filter::{Category, Filter, Shape};
pub use postings::Weighed;
pub use query::Query;
pub use shortlist::{Shortlist, shortlist};

use super::Scope;
use crate::index::File;
use crate::index::segment::format::StoredChunk;
use crate::vectors::Similarities;
use signals::{Candidate, Evidence, OfFile};
use weights::Weights;

/// The first hits are all from different files.
const DISTINCT_HITS: usize = 5;
/// What each further hit from one file loses in score, for a question and for a report, whose
/// reader must still find the right definition.
const REPEAT_COST: (f32, f32) = (5.0, 0.4);
/// Below this share of the query in the best hit, the answer calls it weak.
const WEAK_COVER: f32 = 0.35;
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

pub fn rank<'a>(
    scope: &Scope<'a>,
    query: &Query,
    filter: &Filter,
    vectors: Option<&Similarities>,
    most: usize,
) -> Ranking<'a> {
    let Shortlist { candidates, signals, postings } =
        shortlist(scope, query, filter, vectors, most);
    let weights = Weights::blended(query, &signals, vectors.is_some());
    let mut files: Vec<(f32, Candidate)> =
        candidates.into_iter().map(|it| (weights.of_file(&it.signals), it)).collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.file.id.cmp(&b.1.file.id)));
    files.truncate(most);

    let repeat_cost = REPEAT_COST.0 + (REPEAT_COST.1 - REPEAT_COST.0) * query.report_share;
    let mut hits = Vec::new();
    for (place, (score, candidate)) in files.iter().enumerate() {
        for (repeat, evidence) in
            best_chunks(candidate, &weights).into_iter().take(most).enumerate()
        {
            let is_reserved = repeat == 0 && place < DISTINCT_HITS;
            let score =
                if is_reserved { f32::INFINITY } else { score - repeat as f32 * repeat_cost };
            hits.push((
                score,
                Hit {
                    file: candidate.file,
                    chunk: evidence.chunk,
                    definition: evidence.definition(),
                },
            ));
        }
    }
    hits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_weak =
        files.first().is_some_and(|(_, best)| is_weak(best, postings.unknown_share, vectors));
    Ranking {
        hits: hits.into_iter().take(most).map(|(_, hit)| hit).collect(),
        terms: postings.terms,
        is_weak,
    }
}

/// Best first, and one for each definition.
fn best_chunks<'a, 'b>(candidate: &'b Candidate<'a>, weights: &Weights) -> Vec<&'b Evidence<'a>> {
    let mut chunks: Vec<(f32, &Evidence)> =
        candidate.chunks.iter().map(|it| (weights.of_chunk(&it.signals), it)).collect();
    chunks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = foldhash::HashSet::default();
    let chunks = chunks.into_iter().map(|(_, evidence)| evidence);
    chunks.filter(|it| it.definition().is_none_or(|definition| seen.insert(definition))).collect()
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
