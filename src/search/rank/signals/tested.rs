//! The signal from tests that match the query, for the files that they are named for.

use foldhash::HashMap;

use super::{Candidate, OfFile, stems};
use crate::index::Role;
use crate::syntax::tested_name;
use crate::text::words;

/// `candidates` come best first.
pub fn measure(candidates: &mut [Candidate]) {
    let best = candidates.iter().map(Candidate::rough_score).fold(f32::EPSILON, f32::max);
    let key = |name: &str| words::parts(name).map(words::stem).collect::<String>();
    let mut tested = HashMap::default();
    for test in candidates.iter().filter(|it| it.role == Role::Test) {
        let strength = (test.rough_score() / best).powi(3);
        tested.entry(key(tested_name(test.file.path()))).or_insert(strength);
    }
    for it in candidates.iter_mut().filter(|it| it.role == Role::Source && !tested.is_empty()) {
        let strength = tested.get(&key(stems::stem(it.file.path())));
        it.signals[OfFile::Tested] = strength.copied().unwrap_or(0.0);
    }
}
