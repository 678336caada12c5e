//! Choosing the few lines of a hit that best show why it matches the query.

use std::ops::RangeInclusive;

use super::Weighed;
use crate::text::{Lines, head, words};

/// Only the start of a longer line is read, since only that can be shown.
const READ_BYTES: usize = 400;

/// At most `most` of the lines in `range`, in order, after `head`, which is always shown. Each
/// next line is the one with the most of the query that the others lack.
pub fn telling_lines(
    lines: &Lines,
    range: RangeInclusive<u32>,
    head: Option<u32>,
    terms: &[Weighed],
    most: usize,
) -> Vec<u32> {
    let mut rest: Vec<(u32, Vec<&Weighed>)> = range
        .filter(|&number| Some(number) != head)
        .map(|number| (number, terms_in(lines.get(number), terms)))
        .collect();
    let mut chosen: Vec<u32> = head.into_iter().collect();
    let mut shown = head.map(|head| terms_in(lines.get(head), terms)).unwrap_or_default();
    while chosen.len() < most {
        let is_shown = |term: &Weighed| shown.iter().any(|it| it.concept == term.concept);
        let gain = |own: &[&Weighed]| {
            own.iter().map(|it| if is_shown(it) { it.worth / 4.0 } else { it.worth }).sum::<f32>()
        };
        let best =
            rest.iter().enumerate().rev().max_by(|a, b| gain(&a.1.1).total_cmp(&gain(&b.1.1)));
        let Some((at, _)) = best.filter(|(_, (_, own))| !own.is_empty() || chosen.is_empty())
        else {
            break;
        };
        let (number, own) = rest.remove(at);
        chosen.push(number);
        shown.extend(own);
    }
    chosen.sort_unstable();
    chosen
}

/// The query's terms that a line holds, one for each concept.
pub fn terms_in<'a>(line: &str, terms: &'a [Weighed]) -> Vec<&'a Weighed> {
    let mut found: Vec<&Weighed> = Vec::new();
    words::for_each_word(head(line, READ_BYTES), |word| {
        words::for_each_unstemmed_term(word, |part| {
            // Stemming is dear, and never changes a word's first two letters.
            let starts_alike = |term: &Weighed| {
                term.text
                    .bytes()
                    .zip(part.bytes())
                    .take(2)
                    .all(|(a, b)| a == b.to_ascii_lowercase())
            };
            if !part.is_ascii() || terms.iter().any(starts_alike) {
                let stem = words::stem(part);
                let term = terms.iter().find(|term| {
                    term.text == stem && found.iter().all(|it| it.concept != term.concept)
                });
                found.extend(term);
            }
        });
    });
    found
}
