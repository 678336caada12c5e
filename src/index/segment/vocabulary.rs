//! The terms of a segment being built, and where they occur.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::format::{Posting, Span};
use super::terms::TermWriter;
use crate::text::words;

#[derive(Default)]
pub struct Vocabulary {
    ids: HashMap<Box<[u8]>, u32>,
    /// Each word's terms, as a span of `word_terms`. Splitting and stemming are too slow to repeat.
    words: HashMap<Word, Span>,
    word_terms: Vec<u32>,
    /// The term that each part of a word stems to.
    parts: HashMap<Word, u32>,
    /// For each term: the chunk that it last occurred in, and that posting's index.
    latest: Vec<(u32, u32)>,
    postings: Vec<(u32, Posting)>,
}

impl Vocabulary {
    /// Lets `mark` note every term of `text` in the posting for `chunk`, which never decreases.
    /// Returns how many terms there were.
    pub fn add(&mut self, text: &str, chunk: u32, mark: impl Fn(&mut Posting)) -> u32 {
        let mut count = 0;
        words::for_each_word(text, |word| {
            let terms = match self.words.get(word.as_bytes()) {
                Some(known) => *known,
                None => self.learn(word),
            };
            for at in terms.range() {
                let term = self.word_terms[at];
                let latest = &mut self.latest[term as usize];
                if latest.0 != chunk {
                    *latest = (chunk, self.postings.len() as u32);
                    self.postings.push((term, Posting { chunk, ..Posting::default() }));
                }
                mark(&mut self.postings[latest.1 as usize].1);
            }
            count += terms.len;
        });
        count
    }

    /// Takes over postings, as far as their chunks ascend from after all that `term` has. Only in a
    /// damaged segment do they not.
    pub fn extend(&mut self, term: &[u8], postings: impl Iterator<Item = Posting>) {
        let mut postings = postings.peekable();
        if postings.peek().is_some() {
            let id = self.id(term);
            let latest = &mut self.latest[id as usize];
            for posting in postings {
                if posting.chunk >= latest.0.wrapping_add(1) {
                    *latest = (posting.chunk, self.postings.len() as u32);
                    self.postings.push((id, posting));
                }
            }
        }
    }

    pub fn encode(self) -> TermWriter {
        let Self { ids, postings, .. } = self;
        // A counting sort by term, which keeps each term's chunks in order.
        let mut ends = vec![0_u32; ids.len() + 1];
        postings.iter().for_each(|(term, _)| ends[*term as usize + 1] += 1);
        (1..ends.len()).for_each(|term| ends[term] += ends[term - 1]);
        let starts = ends.clone();
        let mut grouped = vec![Posting::default(); postings.len()];
        for (term, posting) in postings {
            grouped[ends[term as usize] as usize] = posting;
            ends[term as usize] += 1;
        }
        let mut sorted: Vec<(u64, &[u8], usize)> =
            ids.iter().map(|(text, id)| (sort_prefix(text), &**text, *id as usize)).collect();
        sorted.sort_unstable();
        let mut out = TermWriter::default();
        for (_, text, id) in sorted {
            out.push(text, &grouped[starts[id] as usize..ends[id] as usize]);
        }
        out
    }

    fn learn(&mut self, word: &str) -> Span {
        let start = self.word_terms.len();
        words::for_each_unstemmed_term(word, |part| {
            let id = self.parts.get(part.as_bytes()).copied().unwrap_or_else(|| {
                let id = self.id(words::stem(part).as_bytes());
                self.parts.insert(Word::new(part), id);
                id
            });
            self.word_terms.push(id);
        });
        let terms = Span::new(start..self.word_terms.len());
        self.words.insert(Word::new(word), terms);
        terms
    }

    fn id(&mut self, term: &[u8]) -> u32 {
        *self.ids.entry(term.into()).or_insert_with(|| {
            self.latest.push((u32::MAX, 0));
            self.latest.len() as u32 - 1
        })
    }
}

/// Orders most terms without following their pointers.
fn sort_prefix(text: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)))
}

/// A key that holds a short word in place, which saves a cache miss on each look-up.
#[derive(PartialEq, Eq)]
enum Word {
    Short(u8, [u8; 22]),
    Long(Box<[u8]>),
}

impl Word {
    fn new(word: &str) -> Self {
        let mut short = [0; 22];
        match short.get_mut(..word.len()) {
            Some(room) => {
                room.copy_from_slice(word.as_bytes());
                Self::Short(word.len() as u8, short)
            }
            None => Self::Long(word.as_bytes().into()),
        }
    }
}

impl Borrow<[u8]> for Word {
    fn borrow(&self) -> &[u8] {
        match self {
            Self::Short(len, bytes) => &bytes[..usize::from(*len)],
            Self::Long(bytes) => bytes,
        }
    }
}

impl Hash for Word {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Borrow::<[u8]>::borrow(self).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_out_of_order_are_dropped() {
        let mut vocabulary = Vocabulary::default();
        for chunks in [[0, 5, 2], [5, 1, 7]] {
            let postings = chunks.map(|chunk| Posting { chunk, ..Posting::default() });
            vocabulary.extend(b"term", postings.into_iter());
        }
        let encoded = vocabulary.encode();
        let chunks = encoded.written().postings_of(b"term").map(|posting| posting.chunk);
        assert_eq!(chunks.collect::<Vec<_>>(), [0, 5, 7]);
    }
}
