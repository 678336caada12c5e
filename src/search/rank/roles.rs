//! Correcting a file's role by evidence from other files.

use foldhash::{HashMap, HashSet};
use ignore::Match;
use ignore::gitignore::GitignoreBuilder;

use super::signals::Candidate;
use crate::fs::{file_name, parent};
use crate::index::segment::format::StoredChunk;
use crate::index::{Role, Snapshot};
use crate::syntax::{is_test_file, is_test_folder};

/// Chunks with fewer terms are not compared, because their fingerprints match by chance.
const FEWEST_TERMS: u16 = 25;
/// A copy repeats at least this many chunks, which are at least this share of its own.
const FEWEST_REPEATS: usize = 8;
const LEAST_REPEATED_SHARE: f32 = 0.25;
/// A copy repeats at least this many files. Between just two, either could be the original.
const FEWEST_ORIGINALS: usize = 3;

const ATTRIBUTES: [(&str, Role); 3] = [
    ("linguist-generated", Role::Generated),
    ("linguist-vendored", Role::Vendored),
    ("linguist-documentation", Role::Example),
];

pub fn refine(candidates: &mut [Candidate], snapshot: &Snapshot) {
    mark_test_libraries(candidates, snapshot);
    mark_declared(candidates, snapshot);
    mark_copies(candidates);
}

/// A package's `test` or `testing` folder that holds no test is a part of the product, such as the
/// test client of a web framework.
fn mark_test_libraries(candidates: &mut [Candidate], snapshot: &Snapshot) {
    let mut verdicts = HashMap::default();
    let is_library = |folder: &str| {
        let mut beside =
            snapshot.within(parent(folder)).filter(|it| parent(it.path()) == parent(folder));
        let is_nested = |path: &str| parent(&path[folder.len()..]).split('/').any(is_test_folder);
        !parent(folder).is_empty()
            && !snapshot.within(folder).any(|it| is_test_file(it.path()) && !is_nested(it.path()))
            && beside.any(|it| it.role() == Role::Source && it.language().is_some())
    };
    for candidate in candidates.iter_mut().filter(|it| it.role == Role::Test) {
        let folder = parent(candidate.file.path());
        if matches!(file_name(folder), "test" | "testing")
            && candidate.file.language().is_some()
            && !candidate.chunks.iter().any(|it| it.chunk.is_test())
            && *verdicts.entry(folder).or_insert_with(|| is_library(folder))
        {
            candidate.role = Role::Source;
        }
    }
}

/// Marks the files that join others into one, as an amalgamated header or a bundle does. Their
/// originals hold the same words, so they are among the candidates too.
fn mark_copies(candidates: &mut [Candidate]) {
    let mut by_size: Vec<&mut Candidate> =
        candidates.iter_mut().filter(|it| it.role == Role::Source).collect();
    by_size.sort_by_key(|it| (it.file.size(), it.file.id));
    // The smallest file that holds each chunk.
    let mut holders = HashMap::default();
    for candidate in by_size {
        let (mut count, mut repeats, mut originals) = (0, 0, HashSet::default());
        let size = candidate.file.size();
        for it in candidate.chunks.iter().filter(|it| it.chunk.term_count >= FEWEST_TERMS) {
            let first = *holders.entry(fingerprint(it.chunk)).or_insert(candidate.file);
            count += 1;
            if 2 * first.size() < size {
                repeats += 1;
                originals.insert(first.id);
            }
        }
        if repeats >= FEWEST_REPEATS
            && repeats as f32 >= LEAST_REPEATED_SHARE * count as f32
            && originals.len() >= FEWEST_ORIGINALS
        {
            candidate.role = Role::Generated;
        }
    }
}

/// Sizes from the index that are equal for equal text, so that no file has to be read.
fn fingerprint(chunk: &StoredChunk) -> (u32, u32, u16, u8) {
    (chunk.bytes.len, chunk.end_line - chunk.start_line, chunk.term_count, chunk.name_parts)
}

/// Applies the `linguist-` attributes of the workspace's `.gitattributes`.
fn mark_declared(candidates: &mut [Candidate], snapshot: &Snapshot) {
    let Some(source) = snapshot.find(".gitattributes").and_then(|file| file.read()) else { return };
    for (attribute, role) in ATTRIBUTES.into_iter().filter(|it| source.text.contains(it.0)) {
        // The patterns are gitignore's, and there too the last one that matches wins.
        let mut rules = GitignoreBuilder::new("");
        for rule in source.text.lines().filter_map(|line| rule(line, attribute)) {
            let _ = rules.add_line(None, &rule);
        }
        let Ok(rules) = rules.build() else { continue };
        for candidate in candidates.iter_mut() {
            match rules.matched(candidate.file.path(), false) {
                Match::Ignore(_) if candidate.role == Role::Source => candidate.role = role,
                Match::Whitelist(_) if candidate.role == role => candidate.role = Role::Source,
                _ => {}
            }
        }
    }
}

/// The line's pattern if it sets `attribute`, and the same after `!` if it unsets it.
fn rule(line: &str, attribute: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    let pattern = words.next().filter(|it| !it.starts_with(['#', '!']))?;
    match words.find_map(|word| word.split_once(attribute))? {
        ("", "" | "=true") => Some(pattern.to_owned()),
        _ => Some(format!("!{pattern}")),
    }
}
