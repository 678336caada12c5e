//! Signals from the query's words in a file: BM25 and coverage, by chunk and by whole file.

use super::{Candidate, ChunkSignals, Evidence, FileSignals, OfChunk, OfFile};
use crate::index::segment::format::{Posting, StoredChunk};
use crate::index::{Facts, File, Role, Totals};
use crate::search::rank::postings::{Occurrence, Postings, Weighed};
use crate::search::rank::query::Form;

const IN_CHUNK: Bm25 = Bm25 { saturation: 1.5, length_effect: 0.6 };
const IN_FILE: Bm25 = Bm25 { saturation: 4.0, length_effect: 0.7 };

struct Bm25 {
    saturation: f32,
    length_effect: f32,
}

/// How one term occurs in a whole file.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u32,
    in_code: u32,
    fields: u8,
}

/// A term's share of the query's worth, for each way of counting.
struct Shares {
    any: f32,
    /// Zero for a related word.
    exact: f32,
    /// Its share of a report's title, or of a question's first words.
    lead: f32,
    pair: f32,
}

/// `occurrences` are the file's, in the order of their terms.
pub fn measure<'a>(
    file: File<'a>,
    occurrences: &mut [Occurrence],
    postings: &Postings,
    totals: Totals,
) -> Candidate<'a> {
    let mut candidate =
        Candidate { file, role: file.role(), signals: FileSignals::default(), chunks: Vec::new() };
    let Some(facts) = file.facts() else { return candidate };
    candidate.signals = of_whole_file(facts, occurrences, postings, totals);
    weigh_locally(occurrences, facts.chunks().len(), postings);
    // A stable sort keeps each chunk's terms in order, and is fast on the sorted run of each term.
    occurrences.sort_by_key(|it| it.posting.chunk);
    let chunks = facts.chunks();
    for own in occurrences.chunk_by(|a, b| a.posting.chunk == b.posting.chunk) {
        let index = own[0].posting.chunk;
        if let Some(chunk) = chunks.get(index as usize) {
            candidate.chunks.push(Evidence::new(
                index,
                chunk,
                of_chunk(chunk, own, postings, totals),
            ));
        }
    }
    summarize(&mut candidate);
    candidate
}

/// A word that names the file, or runs all through it, says which file is meant but not which part.
fn weigh_locally(occurrences: &mut [Occurrence], chunks: usize, postings: &Postings) {
    let mut locals = Vec::new();
    for own in occurrences.chunk_by_mut(|a, b| a.term == b.term) {
        let term = &postings.terms[own[0].term as usize];
        let in_path = own[0].posting.fields & Posting::PATH != 0;
        let rarity = ((chunks as f32 + 1.0) / (own.len() as f32 + 0.5)).ln();
        let local = term.worth * rarity * if in_path { 0.3 } else { 1.0 };
        own.iter_mut().for_each(|it| it.local = local);
        locals.push((term, local));
    }
    let [total] = sum_concepts(locals.into_iter(), |_, local| [local]);
    occurrences.iter_mut().for_each(|it| it.local /= total.max(f32::EPSILON));
}

/// The longer a report, the smaller the share of it that any file holds. Dividing by the best
/// source file's share makes reports of all lengths comparable. A test or a manual that holds more
/// is divided by its own share, or its words would outweigh its role.
pub fn rescale_for_report(candidates: &mut [Candidate], report_share: f32) {
    let source = candidates.iter().filter(|it| it.role == Role::Source);
    let best = source.map(|it| it.signals[OfFile::Joint]).fold(0.05, f32::max);
    for candidate in candidates.iter_mut().filter(|_| report_share > 0.0) {
        let factor = best.max(candidate.signals[OfFile::Joint]).powf(-report_share);
        let scale = |values: &mut [f32]| values.iter_mut().for_each(|value| *value *= factor);
        scale(&mut candidate.signals.0[..=OfFile::Stem as usize]);
        for chunk in &mut candidate.chunks {
            scale(&mut chunk.signals.0[..=OfChunk::Scope as usize]);
        }
    }
}

impl Bm25 {
    /// From 0 towards 1 as `count` grows.
    fn of(&self, count: u32, relative_length: f32) -> f32 {
        let length = 1.0 - self.length_effect + self.length_effect * relative_length;
        count as f32 / (count as f32 + self.saturation * length)
    }
}

impl Shares {
    fn new(term: &Weighed, worth: f32, postings: &Postings) -> Self {
        let (share, none) =
            (worth / postings.total, Self { any: 0.0, exact: 0.0, lead: 0.0, pair: 0.0 });
        match (term.form, term.is_related) {
            (Form::Pair, _) => Self { pair: share, ..none },
            (_, true) => Self { any: share, ..none },
            (_, false) => Self {
                any: share,
                exact: share,
                lead: worth * term.lead / postings.lead_total,
                ..none
            },
        }
    }
}

/// Adds up concepts, each by the best of its terms.
fn sum_concepts<'a, T, const N: usize>(
    items: impl Iterator<Item = (&'a Weighed, T)>,
    values: impl Fn(&Weighed, T) -> [f32; N],
) -> [f32; N] {
    let (mut sum, mut best, mut concept) = ([0.0; N], [0.0_f32; N], usize::MAX);
    for (term, item) in items {
        if std::mem::replace(&mut concept, term.concept) != term.concept {
            best = [0.0; N];
        }
        for (at, value) in values(term, item).into_iter().enumerate() {
            sum[at] += (value - best[at]).max(0.0);
            best[at] = best[at].max(value);
        }
    }
    sum
}

fn of_chunk(
    chunk: &StoredChunk,
    occurrences: &[Occurrence],
    postings: &Postings,
    totals: Totals,
) -> ChunkSignals {
    use OfChunk::*;
    let length = f32::from(chunk.term_count) * totals.chunks as f32 / totals.terms.max(1) as f32;
    let terms = occurrences.iter().map(|it| (&postings.terms[it.term as usize], *it));
    let mut signals =
        ChunkSignals(sum_concepts(terms, |term, Occurrence { posting, local, .. }| {
            let (shares, mut own) =
                (Shares::new(term, term.worth, postings), ChunkSignals::default());
            let count = u32::from(posting.in_code) + u32::from(posting.in_prose);
            let has = |field: u8| f32::from(posting.fields & field != 0);
            let (text, in_name) = (IN_CHUNK.of(count, length), has(Posting::NAME));
            let is_there = f32::from(count > 0).max(has(Posting::SCOPE));
            let is_part = f32::from(term.form == Form::Word && !term.is_related);
            own[Text] = shares.any * text;
            own[Lead] = shares.lead * text;
            own[Cover] = shares.any * is_there;
            own[CoverExact] = shares.exact * is_there;
            own[Prose] = shares.any * IN_CHUNK.of(posting.in_prose.into(), length);
            own[Name] = shares.any * in_name;
            own[NameLead] = shares.lead * in_name;
            own[Scope] = shares.exact * has(Posting::SCOPE);
            own[Spelled] = is_part * in_name * term.trust / f32::from(chunk.name_parts.max(1));
            own[Code] = shares.exact * IN_CHUNK.of(posting.in_code.into(), length);
            own[Local] = local * text;
            own[LocalName] = local * in_name;
            own[Pair] = shares.pair * text;
            own.0
        }));
    signals.0.iter_mut().for_each(|sum| *sum = sum.min(1.0));
    signals
}

fn of_whole_file(
    facts: Facts,
    occurrences: &[Occurrence],
    postings: &Postings,
    totals: Totals,
) -> FileSignals {
    use OfFile::*;
    let length = facts.doc.term_count as f32 * totals.files as f32 / totals.terms.max(1) as f32;
    let tallies = occurrences.chunk_by(|a, b| a.term == b.term).map(|own| {
        let mut tally = Tally::default();
        for Occurrence { posting, .. } in own {
            tally.count += u32::from(posting.in_code) + u32::from(posting.in_prose);
            tally.in_code += u32::from(posting.in_code);
            tally.fields |= posting.fields;
        }
        (&postings.terms[own[0].term as usize], tally)
    });
    let mut signals =
        FileSignals(sum_concepts(tallies, |term, Tally { count, in_code, fields }| {
            let (shares, by_file) = (
                Shares::new(term, term.worth, postings),
                Shares::new(term, term.file_worth, postings),
            );
            let (text, mut own) = (IN_FILE.of(count, length), FileSignals::default());
            own[Whole] = by_file.any * text;
            own[WholeLead] = by_file.lead * text;
            own[Cover] = shares.any * f32::from(count > 0);
            own[Topic] = shares.exact * (count as f32 / term.peak as f32).min(1.0).sqrt();
            own[Outline] = shares.any * f32::from(fields & Posting::OUTLINE != 0);
            own[WholeCode] = by_file.exact * IN_FILE.of(in_code, length);
            own[CompoundLead] = (shares.lead * f32::from(term.form == Form::Compound)
                + shares.pair)
                * IN_FILE.of(in_code, 1.0);
            // This counts the whole path. `stems::measure` takes off the share of the file's name.
            own[Folder] = shares.exact * f32::from(fields & Posting::PATH != 0);
            own.0
        }));
    signals.0.iter_mut().for_each(|sum| *sum = sum.min(1.5));
    signals
}

/// Credits the file with what its best chunks have.
fn summarize(Candidate { signals, chunks, .. }: &mut Candidate) {
    use {OfChunk as C, OfFile as F};
    let mut top = [0.0_f32; 3];
    let is_all_tests = chunks.iter().all(|it| it.chunk.is_test());
    for evidence in chunks.iter().filter(|it| is_all_tests || !it.chunk.is_test()) {
        let own = &evidence.signals;
        signals.raise(F::ChunkLead, own[C::Lead]);
        signals.raise(F::ChunkCover, own[C::Cover]);
        signals.raise(F::ChunkProse, own[C::Prose]);
        signals.raise(F::NameSpelled, own[C::Spelled] * own[C::Name]);
        signals.raise(F::ChunkCode, own[C::Code]);
        signals.raise(F::Joint, evidence.joint());
        if evidence.chunk.kind().is_some_and(|kind| kind.is_type()) {
            signals.raise(F::TypeChunk, own[C::Text]);
        }
        if own[C::Text] > top[2] {
            top[2] = own[C::Text];
            top.sort_unstable_by(|a, b| b.total_cmp(a));
        }
    }
    signals[F::Chunk] = top[0];
    signals[F::NextChunks] = top[1].midpoint(top[2]);
}
