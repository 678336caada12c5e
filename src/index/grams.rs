//! A Bloom filter of each file's case-folded 4-grams, which lets grep skip most files unread.

use std::borrow::Cow;

const GRAM_LEN: usize = 4;
const MOST_WORDS: usize = 1 << 16;
/// A filter is halved as long as no more than this share of its bits would be set.
const FULLEST: f64 = 0.36;

/// What a text must hold for a pattern to match in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// A gram's hash.
    Gram(u32),
    /// Met by any text when empty.
    All(Vec<Requirement>),
    Any(Vec<Requirement>),
}

impl Requirement {
    pub const NONE: Self = Self::All(Vec::new());

    /// Met by every text that holds `literal`, in any ASCII case.
    pub fn literal(literal: &str) -> Self {
        Self::All(hashes(&fold(literal)).map(Self::Gram).collect())
    }

    pub fn is_met_by(&self, filter: &[u64]) -> bool {
        let mut only = vec![(0, filter)];
        self.sift(&mut only);
        !only.is_empty()
    }

    /// Keeps the filters that meet it. Each comes with a number, and the numbers ascend.
    pub fn sift(&self, filters: &mut Vec<(u32, &[u64])>) {
        match self {
            Self::Gram(hash) => {
                let has_gram = |(_, filter): &(u32, &[u64])| {
                    let word = filter.get((*hash as usize / 64) & filter.len().wrapping_sub(1));
                    word.is_some_and(|word| word >> (hash % 64) & 1 == 1)
                };
                // Each test misses the processor's cache. With no branch between them, they overlap.
                let mut passed = filters.iter().map(has_gram).collect::<Vec<_>>().into_iter();
                filters.retain(|_| passed.next() == Some(true));
            }
            Self::All(parts) => parts.iter().for_each(|part| part.sift(filters)),
            Self::Any(parts) => {
                let mut untaken = std::mem::take(filters);
                for part in parts {
                    let mut passed = untaken.clone();
                    part.sift(&mut passed);
                    untaken.retain(|(id, _)| passed.binary_search_by_key(id, |it| it.0).is_err());
                    filters.append(&mut passed);
                }
                filters.sort_unstable_by_key(|(id, _)| *id);
            }
        }
    }
}

/// The filter of a text. Its length is a power of two.
pub fn filter(text: &str) -> Vec<u64> {
    let mut words = vec![0_u64; (text.len() / 16).next_power_of_two().min(MOST_WORDS)];
    let mask = words.len() - 1;
    for hash in hashes(&fold(text)) {
        words[(hash as usize / 64) & mask] |= 1 << (hash % 64);
    }
    while words.len() > 1 {
        let (low, high) = words.split_at(words.len() / 2);
        let halved: Vec<u64> = low.iter().zip(high).map(|(a, b)| a | b).collect();
        let set: u32 = halved.iter().map(|word| word.count_ones()).sum();
        if f64::from(set) > FULLEST * 64.0 * halved.len() as f64 {
            break;
        }
        words = halved;
    }
    words
}

/// Folds the only two characters beyond ASCII that match an ASCII letter when case is ignored.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !(text.contains('\u{212a}') || text.contains('\u{17f}')) {
        return text.into();
    }
    text.replace('\u{212a}', "k").replace('\u{17f}', "s").into()
}

fn hashes(text: &str) -> impl Iterator<Item = u32> {
    text.as_bytes().array_windows::<GRAM_LEN>().map(|gram| {
        // Setting this bit lowers letters. That it also merges some signs only lets more through.
        let folded = u32::from_le_bytes(*gram) | 0x2020_2020;
        (u64::from(folded).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as u32
    })
}
