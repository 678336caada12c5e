//! Tells a move or a rename from a removal and an addition. Git sees none before it is staged.

use std::collections::{HashMap, HashSet};

use super::definitions::{Numbered, diff};
use super::{DefinitionChange, FileChange, Nature};

/// Past this many pairs, an added file is compared only with a few removed ones on each side of it
/// in two orders: by the end of the path, and by text.
const MOST_PAIRS: usize = 10_000;
const NEIGHBOURS: usize = 4;
/// The share of their distinct lines that two files must have in common.
const LEAST_LIKENESS: f32 = 0.6;

/// A file that only one side of the comparison has.
struct Unpaired<'a> {
    index: usize,
    text: &'a str,
    /// The parts of its path, last first.
    path_from_end: Vec<&'a str>,
    distinct_lines: HashSet<&'a str>,
}

pub(super) fn pair_files(files: &mut Vec<FileChange>) {
    let removed = unpaired(files, |it| it.before.as_deref().filter(|_| it.after.is_none()));
    if removed.is_empty() {
        return;
    }
    let added = unpaired(files, |it| it.after.as_deref().filter(|_| it.before.is_none()));
    let mut pairs = Vec::new();
    for (old, new) in candidates(&removed, &added) {
        let (old_lines, new_lines) = (&old.distinct_lines, &new.distinct_lines);
        let shared = old_lines.intersection(new_lines).count();
        let likeness = shared as f32 / old_lines.len().max(new_lines.len()) as f32;
        let parts = old.path_from_end.iter().zip(&new.path_from_end);
        let shared_parts = parts.take_while(|(a, b)| a == b).count();
        if likeness >= LEAST_LIKENESS {
            pairs.push((likeness, shared_parts, old.index, new.index));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    for (_, _, from, to) in pairs {
        if files[from].before.is_some() && files[to].before.is_none() {
            files[to].before = files[from].before.take();
            files[to].moved_from = Some(files[from].path.clone());
        }
    }
    files.retain(|file| file.before.is_some() || file.after.is_some());
}

fn unpaired(files: &[FileChange], text_of: fn(&FileChange) -> Option<&str>) -> Vec<Unpaired<'_>> {
    let all = files.iter().enumerate().filter_map(|(index, file)| {
        let text = text_of(file).filter(|it| !it.is_empty())?;
        let distinct_lines = text.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
        Some(Unpaired {
            index,
            text,
            path_from_end: file.path.rsplit('/').collect(),
            distinct_lines,
        })
    });
    all.collect()
}

/// The pairs of a removed and an added file that are worth comparing.
fn candidates<'a>(
    removed: &'a [Unpaired<'a>],
    added: &'a [Unpaired<'a>],
) -> Vec<(&'a Unpaired<'a>, &'a Unpaired<'a>)> {
    if removed.len() * added.len() <= MOST_PAIRS {
        return added.iter().flat_map(|new| removed.iter().map(move |old| (old, new))).collect();
    }
    let (mut sorted, mut pairs) = (Vec::from_iter(removed), Vec::new());
    for by_text in [false, true] {
        let key = |it: &'a Unpaired<'a>| (by_text.then_some(it.text), &it.path_from_end);
        sorted.sort_by_key(|it| key(it));
        for new in added {
            let place = sorted.partition_point(|it| key(it) < key(new));
            let near = sorted[place.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
            pairs.extend(near.map(|old| (*old, new)));
        }
    }
    pairs
}

/// A definition has moved if one file lost it and one gained it. It is renamed if its file has
/// lost one with the same text but for the name.
pub(super) fn pair_definitions(files: &mut [FileChange]) {
    let by_name = |_: &FileChange, change: &DefinitionChange| {
        let definition = change.definition.as_ref()?;
        Some(format!("{} {}", definition.kind.name(), definition.qualified_name()))
    };
    let by_text = |file: &FileChange, change: &DefinitionChange| {
        let definition = change.definition.as_ref()?;
        // A rename often leaves the old name in the comment above.
        let code = change.diff.iter().skip_while(|line| line.number < definition.start_line);
        let lines = code.map(|line| line.text.trim().replace(&definition.name, "\0"));
        Some([file.path.clone()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"))
    };
    pair_by(files, by_name);
    pair_by(files, by_text);
}

fn pair_by(
    files: &mut [FileChange],
    key: impl Fn(&FileChange, &DefinitionChange) -> Option<String>,
) {
    let mut ends: HashMap<String, [Vec<(usize, usize)>; 2]> = HashMap::new();
    for (file_at, file) in files.iter().enumerate() {
        for (at, change) in file.definitions.iter().enumerate() {
            let end = [Nature::Removed, Nature::Added].iter().position(|it| *it == change.nature);
            if let Some((end, key)) = end.and_then(|end| Some((end, key(file, change)?))) {
                ends.entry(key).or_default()[end].push((file_at, at));
            }
        }
    }
    let mut gone = HashSet::new();
    for [removed, added] in ends.into_values() {
        let (&[from], &[to]) = (&removed[..], &added[..]) else { continue };
        let (old, new) = (&files[from.0].definitions[from.1], &files[to.0].definitions[to.1]);
        let diff = diff(&numbered(old), &numbered(new));
        // Two files may each have a `main` that has nothing to do with the other's.
        let differing = diff.iter().filter(|line| line.sign != ' ').count();
        if from.0 != to.0 && differing * 2 >= old.diff.len() + new.diff.len() {
            continue;
        }
        let name = old.definition.as_ref().map(|it| it.qualified_name()).unwrap_or_default();
        let nature = Nature::Moved { path: files[from.0].path.clone(), name };
        let change = &mut files[to.0].definitions[to.1];
        (change.nature, change.diff) = (nature, diff);
        gone.insert(from);
    }
    for (file_at, file) in files.iter_mut().enumerate() {
        let mut places = (0..).map(|at| (file_at, at));
        file.definitions.retain(|_| !places.next().is_some_and(|place| gone.contains(&place)));
    }
}

fn numbered(change: &DefinitionChange) -> Vec<Numbered<'_>> {
    change.diff.iter().map(|line| (line.number, line.text.as_str())).collect()
}
