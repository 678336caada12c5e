//! The signal from runs of the query's words that a file holds verbatim, such as an error message.

use super::{Candidate, OfChunk, OfFile};
use crate::index::grams::Requirement;
use crate::text::Lines;

/// Only files that pass the gram filter are read, and no more than this many.
const MOST_READ: usize = 12;

pub fn measure(candidates: &mut [Candidate], phrases: &[String]) {
    let requirements: Vec<Requirement> =
        phrases.iter().map(|phrase| Requirement::literal(phrase)).collect();
    let mut unread = MOST_READ;
    for candidate in candidates {
        let may_hold = |it: &(&String, &Requirement)| {
            candidate.file.facts().is_some_and(|facts| facts.may_meet(it.1))
        };
        let possible: Vec<&String> =
            phrases.iter().zip(&requirements).filter(may_hold).map(|it| it.0).collect();
        if possible.is_empty() || unread == 0 {
            continue;
        }
        unread -= 1;
        let Some(source) = candidate.file.read() else { continue };
        let text = source.readable().to_ascii_lowercase();
        let found: Vec<usize> = possible
            .iter()
            .filter_map(|it| memchr::memmem::find(text.as_bytes(), it.as_bytes()))
            .collect();
        if !found.is_empty() {
            let (lines, strength) = (Lines::new(&text), (found.len().min(4) as f32).sqrt() / 2.0);
            candidate.signals[OfFile::Phrase] = strength;
            for offset in found {
                candidate
                    .chunk_at_line(lines.number_at(offset))
                    .into_iter()
                    .for_each(|it| it.signals[OfChunk::Phrase] = strength);
            }
        }
    }
}
