//! The runs of three words in a report, by which code and messages that it quotes are found.

use foldhash::{HashMap, HashSet};

use super::lexicon::is_stop_word;
use crate::text::words;

/// Three neighbouring words, each by its number.
pub type Triple = [usize; 3];

/// Punctuation and letter case are ignored, since a message is seldom printed as it is written.
#[derive(Default)]
pub struct Quotes {
    numbers: HashMap<String, usize>,
    triples: HashSet<Triple>,
}

impl Quotes {
    /// Keeps the triples of `text` that have at most one stop word or number.
    pub fn of(text: &str) -> Self {
        let (mut quotes, lower) = (Self::default(), text.to_ascii_lowercase());
        let words: Vec<&str> = words::split(&lower).collect();
        let is_dull = |word: &str| is_stop_word(word) || word.bytes().all(|it| it.is_ascii_digit());
        for run in words.array_windows::<3>() {
            if run.iter().filter(|word| is_dull(word)).count() <= 1 {
                let triple = run.map(|word| {
                    let next = quotes.numbers.len();
                    *quotes.numbers.entry(word.to_owned()).or_insert(next)
                });
                quotes.triples.insert(triple);
            }
        }
        quotes
    }

    pub fn is_empty(&self) -> bool {
        self.triples.is_empty()
    }

    /// The triples that `text` holds too.
    pub fn found_in(&self, text: &str) -> HashSet<Triple> {
        let (mut found, mut last) = (HashSet::default(), [None; 3]);
        for word in words::split(&text.to_ascii_lowercase()) {
            last = [last[1], last[2], self.numbers.get(word).copied()];
            if let [Some(first), Some(second), Some(third)] = last {
                found.extend(self.triples.get(&[first, second, third]).copied());
            }
        }
        found
    }
}
