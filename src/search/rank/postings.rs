//! Where a query's terms occur, and what each is worth.

use super::Filter;
use super::query::{Form, Query, Term};
use crate::index::segment::format::Posting;
use crate::index::{Role, Snapshot, Totals};
use crate::work::parallel;

/// A stand-in for a word is dropped if more chunks than this hold it: it would cost much and say little.
const COMMONEST_STAND_IN: usize = 15_000;

pub struct Postings {
    pub terms: Vec<Weighed>,
    /// For each term, its postings with their file's id. One file's postings are neighbours.
    pub occurrences: Vec<Vec<(u32, Posting)>>,
    /// For each file, a rough score that says whether it is worth a closer look.
    pub promise: Vec<f32>,
    /// The worth of all the concepts that the index holds, and of those at the query's start.
    pub total: f32,
    pub lead_total: f32,
    /// The share of the query's worth that no file holds.
    pub unknown_share: f32,
}

/// A term that the index holds, with its worth. The terms of one concept are neighbours.
pub struct Weighed {
    pub concept: usize,
    pub text: String,
    pub is_related: bool,
    pub form: Form,
    pub trust: f32,
    pub lead: f32,
    /// The concept's weight, times the term's trust and its rarity among chunks.
    pub worth: f32,
    /// The same by its rarity among files.
    pub file_worth: f32,
    /// The most times that one source file has it.
    pub peak: u32,
}

/// One term in one chunk of a candidate file.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub term: u32,
    pub posting: Posting,
    /// The term's share of what tells this file's chunks apart.
    pub local: f32,
}

/// Where one term occurs.
struct Spread {
    /// The postings that the filter admits, each with its file's id.
    admitted: Vec<(u32, Posting)>,
    chunks: usize,
    files: usize,
    peak: u32,
}

impl Postings {
    pub fn gather(snapshot: &Snapshot, query: &Query, filter: &Filter) -> Self {
        let totals = snapshot.totals();
        let mut all = Self {
            terms: Vec::new(),
            occurrences: Vec::new(),
            promise: vec![0.0; snapshot.files().len()],
            total: 0.0,
            lead_total: 0.0,
            unknown_share: 0.0,
        };
        let (mut unknown, mut credited) = (0.0, vec![(usize::MAX, 0.0_f32); all.promise.len()]);
        let wanted: Vec<(usize, &Term)> =
            query.concepts.iter().flat_map(|it| it.terms.iter().enumerate()).collect();
        let mut spreads = parallel::map(&wanted, |(rank, term)| {
            let most = if *rank == 0 { usize::MAX } else { COMMONEST_STAND_IN };
            Spread::read(snapshot, &term.text, filter, most)
        })
        .into_iter();
        for (index, concept) in query.concepts.iter().enumerate() {
            let (mut own, mut best): (Option<(f32, f32)>, f32) = (None, 0.0);
            for (rank, term) in concept.terms.iter().enumerate() {
                let Some(spread) = spreads.next().flatten() else { continue };
                let rarities = spread.rarities(totals);
                own = own.or((rank == 0).then_some(rarities));
                // A rare stand-in for a common word is no better evidence than the word.
                let (most, most_by_file) = own.unwrap_or(rarities);
                let worth = concept.weight * term.trust * rarities.0.min(most);
                best = best.max(worth);
                for (file, posting) in &spread.admitted {
                    let in_names = posting.fields & (Posting::NAME | Posting::PATH);
                    let value = worth * (1.0 + in_names.count_ones() as f32);
                    let (last_concept, so_far) = &mut credited[*file as usize];
                    if std::mem::replace(last_concept, index) != index {
                        *so_far = 0.0;
                    }
                    all.promise[*file as usize] += (value - *so_far).max(0.0);
                    *so_far = so_far.max(value);
                }
                all.terms.push(Weighed {
                    concept: index,
                    text: term.text.clone(),
                    is_related: term.is_related,
                    form: concept.form,
                    trust: term.trust,
                    lead: concept.lead,
                    worth,
                    file_worth: concept.weight * term.trust * rarities.1.min(most_by_file),
                    peak: spread.peak,
                });
                all.occurrences.push(spread.admitted);
            }
            if concept.form != Form::Pair {
                all.total += best;
                all.lead_total += best * concept.lead;
                if own.is_none() {
                    unknown += (concept.weight * rarity(1, totals.chunks) - best).max(0.0);
                }
            }
        }
        for (promise, role) in all.promise.iter_mut().zip(snapshot.roles()) {
            if *role != Role::Source && !query.asked_roles.contains(role) {
                *promise *= 0.6;
            }
        }
        all.unknown_share = unknown / (all.total + unknown).max(f32::EPSILON);
        (all.total, all.lead_total) = (all.total.max(0.01), all.lead_total.max(0.01));
        all
    }
}

impl Spread {
    /// `None` if no chunk holds the term, or more than `most` do.
    fn read(snapshot: &Snapshot, term: &str, filter: &Filter, most: usize) -> Option<Self> {
        let mut spread = Self { admitted: Vec::new(), chunks: 0, files: 0, peak: 1 };
        let (roles, mut current, mut in_file) = (snapshot.roles(), u32::MAX, 0);
        snapshot.hits(term).try_for_each(|hit| {
            spread.chunks += 1;
            if std::mem::replace(&mut current, hit.file) != hit.file {
                (spread.files, in_file) = (spread.files + 1, 0);
            }
            let role = roles[hit.file as usize];
            if role == Role::Source {
                in_file += u32::from(hit.posting.in_code) + u32::from(hit.posting.in_prose);
                spread.peak = spread.peak.max(in_file);
            }
            if filter.admits(role, hit.chunk) {
                spread.admitted.push((hit.file, hit.posting));
            }
            (spread.chunks <= most).then_some(())
        })?;
        (spread.chunks > 0).then_some(spread)
    }

    /// The term's rarity among chunks and among files. Both rise if it recurs in the files that have
    /// it: such a word names a topic, while one that is merely rare may be incidental.
    fn rarities(&self, totals: Totals) -> (f32, f32) {
        let recurrence = (self.chunks as f32 / self.files as f32).powf(0.3);
        (
            rarity(self.chunks, totals.chunks) * recurrence,
            rarity(self.files, totals.files) * recurrence,
        )
    }
}

/// BM25's inverse document frequency, flattened a little.
fn rarity(holders: usize, all: u64) -> f32 {
    ((all as f32 + 1.0) / (holders as f32 + 0.5)).ln().max(0.01).powf(0.75)
}
