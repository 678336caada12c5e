//! Splitting text into words, and words into the terms that ranked search matches.

use rust_stemmers::{Algorithm, Stemmer};

/// Longer runs are hashes or encoded data.
const LONGEST_WORD: usize = 80;

/// Calls `each` with every identifier or word. Scripts written without spaces give each character
/// and each pair of neighbours.
pub fn for_each_word<'a>(text: &'a str, mut each: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if !IN_WORD[usize::from(bytes[at])] {
            at += 1;
            continue;
        }
        let (start, mut high_bits) = (at, 0);
        while at < bytes.len() && IN_WORD[usize::from(bytes[at])] {
            high_bits |= bytes[at];
            at += 1;
        }
        if !high_bits.is_ascii() {
            for_each_unicode_word(&text[start..at], &mut each);
        } else if (2..=LONGEST_WORD).contains(&(at - start)) && !is_noise_number(&bytes[start..at])
        {
            each(&text[start..at]);
        }
    }
}

/// Whether it can be part of an identifier.
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The identifiers and numbers of `text`, as they are written.
pub fn split(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// The parts of an identifier: `parseHTTP2Frame_v4` gives `parse`, `HTTP2`, `Frame` and `v4`.
pub fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let part;
            (part, rest) = rest.split_at(first_part_len(rest));
            (!part.is_empty()).then_some(part)
        })
    })
}

/// Calls `each` with every part of a word, then with the whole if it has several.
pub fn for_each_unstemmed_term(word: &str, mut each: impl FnMut(&str)) {
    let (mut whole, mut count) = (String::with_capacity(word.len()), 0);
    for part in parts(word) {
        if part.len() > 1 {
            each(part);
        }
        whole.push_str(part);
        count += 1;
    }
    if count > 1 {
        each(&whole);
    }
}

pub fn stem(part: &str) -> String {
    let lower = part.to_lowercase();
    if lower.len() <= 3 || !lower.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return lower;
    }
    let stem = Stemmer::create(Algorithm::English).stem(&lower).into_owned();
    // `parser` should match `parse`, but Snowball keeps the `er` of a short word.
    match stem.strip_suffix("er") {
        Some(deed) if deed.len() >= 4 => without_doubled_end(deed).to_owned(),
        _ => stem,
    }
}

/// Undoes the doubling in `logger` and `wrapper`, which `caller` and `passer` do not have.
fn without_doubled_end(deed: &str) -> &str {
    match deed.as_bytes() {
        [.., a, b] if a == b && b"bdgmnprt".contains(a) => &deed[..deed.len() - 1],
        _ => deed,
    }
}

const IN_WORD: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// Only numbers the size of a status code or a standard's name are searched for.
fn is_noise_number(word: &[u8]) -> bool {
    word[0].is_ascii_digit()
        && !(matches!(word.len(), 3 | 4) && word.iter().all(u8::is_ascii_digit))
}

fn first_part_len(word: &str) -> usize {
    let mut previous: Option<char> = None;
    for (at, current) in word.char_indices() {
        if let Some(previous) = previous
            && current.is_uppercase()
        {
            // `URLs` and `IPv4` are one part; `URLParser` is two.
            let lowercase_after = word[at..].chars().skip(1).take_while(|c| c.is_lowercase());
            if !previous.is_uppercase() || lowercase_after.count() > 1 {
                return at;
            }
        }
        previous = Some(current);
    }
    word.len()
}

fn for_each_unicode_word<'a>(run: &'a str, each: &mut impl FnMut(&'a str)) {
    let spaced = run.split(|c: char| is_unspaced(c) || !is_word(c));
    spaced.filter(|word| (2..=LONGEST_WORD).contains(&word.len())).for_each(&mut *each);
    for phrase in run.split(|c| !is_unspaced(c)) {
        let mut previous = None;
        for (at, character) in phrase.char_indices() {
            let end = at + character.len_utf8();
            each(&phrase[at..end]);
            if let Some(start) = previous.replace(at) {
                each(&phrase[start..end]);
            }
        }
    }
}

/// Han, kana and Hangul, where spaces do not mark off the words worth matching.
fn is_unspaced(character: char) -> bool {
    character.is_alphanumeric()
        && matches!(character, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_at_case_and_underscores() {
        let split = |word| parts(word).collect::<Vec<_>>();
        assert_eq!(split("parseHTTP2Frame_v4"), ["parse", "HTTP2", "Frame", "v4"]);
        assert_eq!(split("URLParser"), ["URL", "Parser"]);
        assert_eq!(split("__allURLs"), ["all", "URLs"]);
    }

    #[test]
    fn spellings_of_one_idea_share_a_term() {
        let terms = |word| {
            let mut terms = Vec::new();
            for_each_unstemmed_term(word, |part| terms.push(stem(part)));
            terms
        };
        assert_eq!(terms("web_socket"), terms("WebSockets"));
        for (doer, deed) in [("parser", "parsing"), ("Logger", "logs"), ("router", "routes")] {
            assert_eq!(stem(doer), stem(deed));
        }
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        let mut words = Vec::new();
        for_each_word("id=0x1f 404 校验token", |word| words.push(word));
        assert_eq!(words, ["id", "404", "token", "校", "验", "校验"]);
    }
}
