//! Signals from a file's name.

use foldhash::HashMap;

use super::{Candidate, FileSignals, OfFile};
use crate::fs;
use crate::search::rank::postings::Postings;
use crate::search::rank::query::{Form, Query};
use crate::text::words;

/// The file's name without its suffix. A file such as `mod.rs` or `index.js` takes its folder's name.
pub fn stem(path: &str) -> &str {
    match fs::module_stem(path) {
        None if path.contains('/') => fs::file_name(fs::parent(path)),
        _ => fs::stem(path),
    }
}

pub fn measure(candidates: &mut [Candidate], query: &Query, postings: &Postings) {
    let parts = |it: &Candidate| words::parts(stem(it.file.path())).map(words::stem).collect();
    let names: Vec<Vec<String>> = candidates.iter().map(parts).collect();
    let mut bearers: HashMap<&str, f32> = HashMap::default();
    names.iter().flatten().for_each(|part| *bearers.entry(part).or_default() += 1.0);
    for (Candidate { file, signals, .. }, parts) in candidates.iter_mut().zip(&names) {
        let letters = words::parts(stem(file.path())).collect::<String>().to_lowercase();
        of_terms(signals, parts, &words::stem(&letters), postings);
        of_rare_parts(signals, parts, &bearers, postings);
        signals[OfFile::StemLetters] = covered_share(&letters, query).powi(2);
    }
}

fn of_terms(signals: &mut FileSignals, parts: &[String], whole: &str, postings: &Postings) {
    use OfFile::*;
    let mut is_spelled = vec![false; parts.len()];
    for terms in postings.terms.chunk_by(|a, b| a.concept == b.concept) {
        let (mut exact, mut any) = (0.0_f32, 0.0_f32);
        for term in terms.iter().filter(|term| term.text == whole || parts.contains(&term.text)) {
            any = any.max(term.worth);
            if term.is_related {
                continue;
            }
            exact = exact.max(term.worth);
            for (part, is_spelled) in parts.iter().zip(&mut is_spelled) {
                *is_spelled |= term.text == *part || term.text == whole;
            }
            if term.form != Form::Word && term.text == whole {
                signals.raise(StemWhole, term.lead.max(0.3));
            }
        }
        if terms[0].form != Form::Pair {
            signals[Stem] += any / postings.total;
            signals[StemLead] += exact * terms[0].lead / postings.lead_total;
            signals[Folder] = (signals[Folder] - exact / postings.total).max(0.0);
        }
    }
    signals[StemAll] = f32::from(!is_spelled.contains(&false)) * signals[StemLead].sqrt();
}

/// Among files all called `…Handler`, only the other part tells one from the rest.
fn of_rare_parts(
    signals: &mut FileSignals,
    parts: &[String],
    bearers: &HashMap<&str, f32>,
    postings: &Postings,
) {
    let (mut all, mut matched) = (f32::EPSILON, 0.0);
    for part in parts {
        let rarity = bearers[part.as_str()].powf(-0.7);
        all += rarity;
        if let Some(term) =
            postings.terms.iter().find(|term| term.text == *part && !term.is_related)
        {
            matched += term.trust * rarity;
            signals.raise(OfFile::StemOwn, term.trust * rarity * term.lead.sqrt());
        }
    }
    signals[OfFile::StemRare] = matched / all;
}

/// The share of a name's letters that the starts of the query's words cover, as "network
/// configuration" covers `netconf`.
fn covered_share(letters: &str, query: &Query) -> f32 {
    let mut covered = vec![false; letters.len()];
    for concept in query.concepts.iter().filter(|it| it.form == Form::Word && it.lead > 0.0) {
        for at in 0..letters.len() {
            let pairs = letters.as_bytes()[at..].iter().zip(concept.word.as_bytes());
            let common = pairs.take_while(|(a, b)| a == b).count();
            let is_at_edge = at == 0 || at + common == letters.len();
            if common >= concept.word.len().clamp(3, 4) || (common == 3 && is_at_edge) {
                covered[at..at + common].fill(true);
            }
        }
    }
    covered.iter().filter(|it| **it).count() as f32 / letters.len().max(1) as f32
}
