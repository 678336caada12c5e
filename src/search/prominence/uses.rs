//! Which files of a sample use each identifier and import each file. Nothing is parsed.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::index::{File, Snapshot, Source};
use crate::resolve::Resolver;
use crate::syntax::Code;
use crate::syntax::lexis::{Scan, TokenKind};
use crate::work::parallel;

/// The ways in which one file uses a word, as bits. With none, it only defines it.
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
    /// The indexes of a file's importers. The key is its path without the suffix, so that a source
    /// file counts the importers of its header.
    importers: HashMap<&'a str, Vec<u16>>,
}

impl<'a> Uses<'a> {
    pub fn new(snapshot: &'a Snapshot, sample: Vec<File<'a>>) -> Self {
        let words = |file: &File| words(&file.read()?);
        let mut users: HashMap<u64, Vec<(u16, Ways)>> = HashMap::default();
        for (words, index) in parallel::map(&sample, words).into_iter().zip(0..=u16::MAX) {
            for (word, ways) in words.into_iter().flatten() {
                users.entry(word).or_default().push((index, ways));
            }
        }
        let (mut resolver, mut importers) =
            (Resolver::new(snapshot), HashMap::<_, Vec<u16>>::default());
        // The imports of a file that is not indexed yet would cost a parse.
        for (&file, index) in sample.iter().zip(0..=u16::MAX).filter(|it| it.0.facts().is_some()) {
            for imported in resolver.imports(file).into_iter().flat_map(|it| it.files) {
                importers.entry(without_suffix(imported.path())).or_default().push(index);
            }
        }
        Self { sample, users, importers }
    }

    pub fn importers(&self, file: File) -> &[u16] {
        self.importers.get(without_suffix(file.path())).map_or(&[], Vec::as_slice)
    }

    pub fn of(&self, word: &str) -> &[(u16, Ways)] {
        self.users.get(&xxh3_64(word.as_bytes())).map_or(&[], Vec::as_slice)
    }
}

fn without_suffix(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(base, _)| base)
}

fn words(source: &Source) -> Option<HashMap<u64, Ways>> {
    let code = Code::of(source.file.path(), &source.text)?;
    let (text, scan) = (code.text(), Scan::new(code.language, code.text()));
    let mut found: HashMap<u64, Ways> = HashMap::default();
    let mut previous = "";
    for token in scan.tokens() {
        let (before, own) = (&text[..token.bytes.start], &text[token.bytes.clone()]);
        if token.kind == TokenKind::Word {
            let ways = ways(before, previous, &text[token.bytes.end..]);
            *found.entry(xxh3_64(own.as_bytes())).or_default() |= ways;
        }
        previous = own;
    }
    Some(found)
}

/// `previous` is the token before the word.
fn ways(before: &str, previous: &str, after: &str) -> Ways {
    let is_called = after.starts_with('(') || previous == "@";
    let is_member = previous == "." || before.ends_with("->") || before.ends_with("::");
    let is_pointed_to =
        after.starts_with(" *") && !after.starts_with(" * ") && !after.starts_with(" *=");
    match (is_called, is_member) {
        _ if ["def", "fn", "func", "fun", "function", "class"].contains(&previous) => 0,
        (true, true) => CODE | CALLED_AS_MEMBER,
        (true, false) => CODE | CALLED,
        _ if is_pointed_to || ["struct", "enum", "union"].contains(&previous) => CODE | TAGGED,
        _ => CODE,
    }
}
