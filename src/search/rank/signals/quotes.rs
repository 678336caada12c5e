//! The signal from code and messages that a report quotes.

use foldhash::HashMap;

use super::{Candidate, OfFile};
use crate::index::{File, Role};
use crate::search::rank::query::{Quotes, Triple};
use crate::work::parallel;

/// This many of the best source files are read.
const MOST_READ: usize = 12;

/// Each triple is shared among the files that hold it, so an idiom of the project counts for little.
pub fn measure(candidates: &mut [Candidate], quotes: &Quotes) {
    if quotes.is_empty() {
        return;
    }
    let mut best: Vec<&mut Candidate> =
        candidates.iter_mut().filter(|it| it.role == Role::Source).collect();
    best.sort_by(|a, b| b.rough_score().total_cmp(&a.rough_score()));
    let files: Vec<File> = best.iter().take(MOST_READ).map(|it| it.file).collect();
    let found = parallel::map(&files, |file| {
        file.read().map(|source| quotes.found_in(&source.readable())).unwrap_or_default()
    });
    let mut holders: HashMap<Triple, u16> = HashMap::default();
    found.iter().flatten().for_each(|triple| *holders.entry(*triple).or_default() += 1);
    for (candidate, own) in best.into_iter().zip(&found) {
        // A set has no fixed order, and a sum in double precision keeps that from breaking ties.
        let shares: f64 = own.iter().map(|triple| 1.0 / f64::from(holders[triple])).sum();
        candidate.signals[OfFile::Quoted] = shares.ln_1p() as f32 / 3.0;
    }
}
