//! Signals from how files refer to each other.

use foldhash::{HashMap, HashSet};

use super::{Candidate, OfFile, stems};
use crate::index::{Role, Snapshot};
use crate::text::{head, matching, words};

const FOLLOWED_HITS: usize = 4;
const MOST_NAMES: usize = 60;
const MOST_DEFINERS: usize = 4;
/// How far into a file its imports are looked for.
const HEAD_BYTES: usize = 12_000;

/// Credits the files that define what the best hits use, and those that the best tests are named
/// for. `candidates` come best first.
pub fn follow_hits(candidates: &mut [Candidate], snapshot: &Snapshot) {
    let best = candidates.iter().map(Candidate::rough_score).fold(f32::EPSILON, f32::max);
    let (mut used, mut tested) =
        (HashMap::<u32, f32>::default(), HashMap::<String, f32>::default());
    let mut named = vec![0.0; candidates.len()];
    for hit in candidates.iter().filter(|it| it.file.language().is_some()).take(FOLLOWED_HITS) {
        let Some(source) = hit.file.read() else { continue };
        let strength = (hit.rough_score() / best).powi(2) / 2.0;
        for (id, share) in used_files(hit, &source.readable(), snapshot) {
            *used.entry(id).or_default() += share.min(1.0) * strength;
        }
        let start = head(&source.text, HEAD_BYTES);
        for (other, named) in
            candidates.iter().zip(&mut named).filter(|(it, _)| it.file.id != hit.file.id)
        {
            *named += f32::from(
                matching::whole_words(start, stems::stem(other.file.path())).next().is_some(),
            ) * strength;
        }
    }
    for test in candidates.iter().filter(|it| it.file.role() == Role::Test) {
        tested.entry(subject(test.file.path())).or_insert((test.rough_score() / best).powi(3));
    }
    for (Candidate { file, signals, .. }, named) in candidates.iter_mut().zip(named) {
        signals[OfFile::NamedByHits] = named;
        signals[OfFile::UsedByHits] = used.get(&file.id).copied().unwrap_or(0.0);
        if file.role() == Role::Source && !tested.is_empty() {
            signals[OfFile::Tested] = tested.get(&subject(file.path())).copied().unwrap_or(0.0);
        }
    }
}

/// The other files that define the names in a hit's best chunk.
fn used_files(hit: &Candidate, text: &str, snapshot: &Snapshot) -> HashMap<u32, f32> {
    let mut used = HashMap::default();
    let best = hit.chunks.iter().max_by(|a, b| a.joint().total_cmp(&b.joint()));
    let Some(best) = best else { return used };
    let (text, mut seen) =
        (text.get(best.chunk.bytes.range()).unwrap_or_default(), HashSet::default());
    words::for_each_word(text, |word| {
        let is_called =
            text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..].starts_with('(');
        if (is_called || words::parts(word).nth(1).is_some())
            && seen.len() < MOST_NAMES
            && seen.insert(word)
        {
            let definers = snapshot.definers(word);
            for file in definers
                .iter()
                .filter(|file| definers.len() <= MOST_DEFINERS && file.id != hit.file.id)
            {
                *used.entry(file.id).or_default() += 0.5 / definers.len() as f32;
            }
        }
    });
    used
}

/// What `test_cart.py`, `CartTests.cs` and `cart.py` have in common.
fn subject(path: &str) -> String {
    let parts = words::parts(stems::stem(path)).map(words::stem);
    parts.filter(|part| !matches!(part.as_str(), "test" | "spec" | "unittest")).collect()
}
