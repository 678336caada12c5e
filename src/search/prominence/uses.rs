//! Which files of a sample use each identifier, and how. A rough scan that is far quicker than parsing.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::index::File;
use crate::syntax::Language;
use crate::syntax::lexis::{Scan, Token, TokenKind};
use crate::work::parallel;

/// The ways in which one file uses a word, as bits. With none, it only names it in an import's path.
pub type Ways = u8;
/// Anywhere in code.
pub const CODE: Ways = 1;
/// Called or used as a decorator, but not on an object.
pub const CALLED: Ways = 2;
/// Called on an object or through a module.
pub const CALLED_AS_MEMBER: Ways = 4;
/// After `struct`, `enum` or `union`, or as the type of a pointer.
pub const TAGGED: Ways = 8;

pub struct Uses<'a> {
    pub sample: Vec<File<'a>>,
    /// By a word's hash: indexes into `sample`, ascending.
    users: HashMap<u64, Vec<(u16, Ways)>>,
}

impl<'a> Uses<'a> {
    pub fn new(sample: Vec<File<'a>>) -> Self {
        let words = |file: &File| Some(words(&file.read()?.text, file.language()?));
        let mut users: HashMap<u64, Vec<(u16, Ways)>> = HashMap::default();
        for (words, index) in parallel::map(&sample, words).into_iter().zip(0..=u16::MAX) {
            for (word, ways) in words.into_iter().flatten() {
                users.entry(word).or_default().push((index, ways));
            }
        }
        Self { sample, users }
    }

    pub fn of(&self, word: &str) -> &[(u16, Ways)] {
        self.users.get(&xxh3_64(word.as_bytes())).map_or(&[], Vec::as_slice)
    }
}

fn words(text: &str, language: Language) -> HashMap<u64, Ways> {
    let (bytes, scan) = (text.as_bytes(), Scan::new(language, text));
    let mut found: HashMap<u64, Ways> = HashMap::default();
    let mut previous = &b""[..];
    for Token { kind, bytes: range } in scan.tokens() {
        let token = &text[range.clone()];
        match kind {
            TokenKind::Word => {
                let ways = ways(&bytes[..range.start], previous, &bytes[range.end..]);
                *found.entry(xxh3_64(token.as_bytes())).or_default() |= ways;
                previous = token.as_bytes();
            }
            // A string without blanks may be an import's path.
            TokenKind::String if !token.contains(' ') => {
                for word in token.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
                    found.entry(xxh3_64(word.as_bytes())).or_default();
                }
            }
            _ => {}
        }
    }
    found
}

fn ways(before: &[u8], previous_word: &[u8], after: &[u8]) -> Ways {
    let follows = |words: &[&str]| {
        before.ends_with(b" ")
            && words.iter().any(|word| word.as_bytes() == previous_word)
            && before[..before.len() - 1].ends_with(previous_word)
    };
    if follows(&["def", "fn", "func", "fun", "function", "class"]) {
        return 0;
    }
    let is_called = after.starts_with(b"(") || before.ends_with(b"@");
    let is_member = before.ends_with(b".") || before.ends_with(b"->") || before.ends_with(b"::");
    let is_pointed_to =
        after.starts_with(b" *") && !after.starts_with(b" * ") && !after.starts_with(b" *=");
    match (is_called, is_member) {
        (true, true) => CODE | CALLED_AS_MEMBER,
        (true, false) => CODE | CALLED,
        _ if is_pointed_to || follows(&["struct", "enum", "union"]) => CODE | TAGGED,
        _ => CODE,
    }
}
