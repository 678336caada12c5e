//! Narrowing a workspace to the files worth scoring, and measuring every signal of those.

use super::postings::{Occurrence, Postings};
use super::query::Query;
use super::signals::{
    Candidate, OfChunk, OfFile, OfQuery, QuerySignals, names, paths, phrases, quotes, standing,
    stems, tested, text, vectors,
};
use super::{Filter, roles};
use crate::index::Role;
use crate::search::Scope;
use crate::vectors::Similarities;
use crate::work::parallel;

/// How many files have their words scored, and how many of those all their signals.
const LONG_LIST: usize = 300;
const SHORT_LIST: usize = 60;
/// This many files are listed for their vectors, even if they have no word of the query.
const NEAREST: usize = 25;
/// Every file that defines a name in the query is listed, unless there are more than this.
const MOST_DEFINERS: usize = 12;

pub struct Shortlist<'a> {
    pub candidates: Vec<Candidate<'a>>,
    pub signals: QuerySignals,
    pub postings: Postings,
}

pub fn shortlist<'a>(
    scope: &Scope<'a>,
    query: &Query,
    filter: &Filter,
    vectors: Option<&Similarities>,
    wanted: usize,
) -> Shortlist<'a> {
    let snapshot = scope.snapshot;
    let postings = Postings::gather(snapshot, query, filter);
    let (definers, pointed) =
        (names::definers(snapshot, &query.mentions), paths::pointed_at(snapshot, &query.places));
    let mut invited: Vec<u32> = pointed.iter().map(|it| it.file).collect();
    for it in definers.iter().filter(|it| it.is_certain() && it.files.len() <= MOST_DEFINERS) {
        invited.extend(it.files.iter().map(|file| file.id));
    }
    if let Some(vectors) = vectors {
        invited.extend(best_files(scope, NEAREST, |id| vectors.file(id).map_or(0.0, |it| it.best)));
    }
    invited.retain(|&id| scope.includes(&snapshot.file(id)));
    invited.sort_unstable();
    let mut listed =
        best_files(scope, LONG_LIST.max(2 * wanted), |id| postings.promise[id as usize]);
    listed.extend(&invited);

    let mut candidates = measure_words(scope, listed, &postings);
    roles::refine(&mut candidates, snapshot);
    candidates.sort_by(|a, b| b.rough_score().total_cmp(&a.rough_score()));
    // Source files and other files have separate quotas, so that neither crowds out the other.
    let mut places = [SHORT_LIST.max(wanted), (SHORT_LIST / 3).max(wanted)];
    candidates.retain(|it| {
        let left = &mut places[usize::from(it.role != Role::Source)];
        std::mem::replace(left, left.saturating_sub(1)) > 0
            || invited.binary_search(&it.file.id).is_ok()
    });
    stems::measure(&mut candidates, query, &postings);
    for candidate in &mut candidates {
        paths::measure(candidate, &pointed);
        names::measure(candidate, &definers);
    }
    candidates.sort_by(|a, b| b.rough_score().total_cmp(&a.rough_score()));
    tested::measure(&mut candidates);
    phrases::measure(&mut candidates, &query.phrases);
    if let Some(vectors) = vectors {
        vectors::measure(&mut candidates, vectors);
    }
    candidates.retain_mut(|candidate| apply_filter(candidate, filter));
    candidates.iter_mut().for_each(|candidate| standing::measure(candidate, snapshot));
    standing::measure_roles(&mut candidates, query);
    let signals = query_signals(query, &postings, &candidates);
    text::rescale_for_report(&mut candidates, query.report_share);
    quotes::measure(&mut candidates, &query.quotes);
    Shortlist { signals, candidates, postings }
}

/// The `most` files in scope with the highest values above 0.
fn best_files(scope: &Scope, most: usize, value: impl Fn(u32) -> f32) -> Vec<u32> {
    let valued = scope.snapshot.files().map(|file| (value(file.id), file));
    let mut valued: Vec<(f32, u32)> = valued
        .filter(|(value, file)| *value > 0.0 && scope.includes(file))
        .map(|(value, file)| (value, file.id))
        .collect();
    if valued.len() > most {
        valued.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        valued.truncate(most);
    }
    valued.into_iter().map(|(_, id)| id).collect()
}

fn measure_words<'a>(
    scope: &Scope<'a>,
    mut ids: Vec<u32>,
    postings: &Postings,
) -> Vec<Candidate<'a>> {
    ids.sort_unstable();
    ids.dedup();
    let mut slots = vec![u32::MAX; postings.promise.len()];
    (0..).zip(&ids).for_each(|(slot, &id)| slots[id as usize] = slot);
    let mut by_file: Vec<Vec<Occurrence>> = vec![Vec::new(); ids.len()];
    for (term, occurrences) in (0..).zip(&postings.occurrences) {
        for &(file, posting) in occurrences {
            if let Some(own) = by_file.get_mut(slots[file as usize] as usize) {
                own.push(Occurrence { term, posting, local: 0.0 });
            }
        }
    }
    let files: Vec<(u32, Vec<Occurrence>)> = ids.into_iter().zip(by_file).collect();
    parallel::map(&files, |(id, own)| {
        text::measure(scope.snapshot.file(*id), &mut own.clone(), postings, scope.snapshot.totals())
    })
}

/// Drops the chunks that the filter refuses, and says if any is left.
fn apply_filter(candidate: &mut Candidate, filter: &Filter) -> bool {
    if candidate.chunks.is_empty() {
        candidate.chunk(0);
    }
    let role = candidate.file.role();
    candidate.chunks.retain(|it| filter.admits(role, it.chunk));
    !candidate.chunks.is_empty()
}

fn query_signals(query: &Query, postings: &Postings, candidates: &[Candidate]) -> QuerySignals {
    let mut signals = QuerySignals::default();
    signals[OfQuery::Bias] = 1.0;
    signals[OfQuery::Length] = (query.word_count as f32).ln_1p() - 2.0;
    signals[OfQuery::StopWords] = query.stop_word_share;
    signals[OfQuery::Unknown] = postings.unknown_share;
    for candidate in candidates.iter().filter(|it| it.role == Role::Source) {
        let own = &candidate.signals;
        signals.raise(OfQuery::Defines, own[OfFile::DefinesType].max(own[OfFile::DefinesFunction]));
        signals.raise(OfQuery::StemAll, own[OfFile::StemAll].min(1.0));
        signals.raise(OfQuery::NameSpelled, own[OfFile::NameSpelled]);
        signals.raise(OfQuery::CoverExact, candidate.best(OfChunk::CoverExact));
    }
    signals
}
