//! What programmers write for the words that people say. Both lists are model-written.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use crate::text::words;

type Entries = HashMap<String, Vec<&'static str>>;

static RELATED: LazyLock<Entries> = LazyLock::new(|| {
    let mut entries = Entries::default();
    for (head, others) in lines(include_str!("related.txt")) {
        entries.entry(key(head)).or_default().extend(others.split(' '));
    }
    entries
});

static ABBREVIATIONS: LazyLock<Entries> = LazyLock::new(|| {
    let mut entries = Entries::default();
    for (full, shorts) in lines(include_str!("abbreviations.txt")) {
        entries.entry(key(full)).or_default().extend(shorts.split(' '));
        for short in shorts.split(' ').filter(|_| !full.contains(' ')) {
            entries.entry(key(short)).or_default().push(full);
        }
    }
    entries
});

const STOP_WORDS: &str = "a about above after again against all also am an and any anyone anything are as at be \
    because been before being between both but by can cannot could did didn do does doesn doing don done during each \
    either else even ever every few for from had has have having he her here him his how i if in into is isn it its \
    itself just ll may me might more most much must my no nor not of off on once one only onto or other our out over \
    own per please re really same shall she should so some someone something still such than thanks that the their \
    them then there these they this those through thus to too under until up upon us ve versus very via vs was we \
    were what whatever when where whether which while who whom whose why will with within without would you your";

/// Words about code in general, which say little about which code.
const VAGUE_WORDS: &str = "code codebase function method class file implement implemented implementation implements \
    logic work works handled handling defined definition located find show used using uses use support system way";

pub fn is_stop_word(lower: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(lower)
}

pub fn is_vague(lower: &str) -> bool {
    VAGUE_WORDS.split(' ').any(|word| word == lower)
}

/// Other words for a word or a two-word phrase, best first.
pub fn related(phrase: &str) -> &'static [&'static str] {
    RELATED.get(&key(phrase)).map_or(&[], Vec::as_slice)
}

/// Its short forms, or the words that it is short for.
pub fn abbreviations(phrase: &str) -> &'static [&'static str] {
    ABBREVIATIONS.get(&key(phrase)).map_or(&[], Vec::as_slice)
}

fn key(phrase: &str) -> String {
    phrase.split([' ', '-']).map(words::stem).collect::<Vec<_>>().join(" ")
}

fn lines(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list.lines().filter_map(|line| line.split_once(": "))
}
