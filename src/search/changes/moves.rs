//! Tells a move or a rename from a removal and an addition. Git sees none before it is staged.

use std::collections::{HashMap, HashSet};

use super::definitions::{Numbered, diff};
use super::{DefinitionChange, FileChange, Nature};
use crate::fs::file_name;

/// Past this many pairs, only files of the same name or text are compared.
const MOST_PAIRS: usize = 10_000;
/// The share of their distinct lines that two files must have in common.
const LEAST_LIKENESS: f32 = 0.6;

pub(super) fn pair_files(files: &mut Vec<FileChange>) {
    let only = |text: &Option<String>, other: &Option<String>| {
        other.is_none() && text.as_ref().is_some_and(|it| !it.is_empty())
    };
    let numbered = || files.iter().enumerate();
    let removed = numbered().filter(|(_, it)| only(&it.before, &it.after));
    let removed: Vec<_> = removed.map(|(at, it)| (at, distinct_lines(&it.before))).collect();
    let added = numbered().filter(|(_, it)| !removed.is_empty() && only(&it.after, &it.before));
    let added: Vec<_> = added.map(|(at, it)| (at, distinct_lines(&it.after))).collect();
    let is_affordable = removed.len() * added.len() <= MOST_PAIRS;
    let mut pairs = Vec::new();
    for (to, new) in &added {
        for (from, old) in &removed {
            let is_namesake = file_name(&files[*from].path) == file_name(&files[*to].path);
            if is_affordable || is_namesake || files[*from].before == files[*to].after {
                let likeness =
                    old.intersection(new).count() as f32 / old.len().max(new.len()) as f32;
                pairs.extend((likeness >= LEAST_LIKENESS).then_some((
                    likeness,
                    is_namesake,
                    *from,
                    *to,
                )));
            }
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

fn distinct_lines(text: &Option<String>) -> HashSet<&str> {
    text.iter().flat_map(|text| text.lines()).map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// A definition has moved if one file lost it and one gained it. It is renamed if its file has
/// lost one with the same text but for the name.
pub(super) fn pair_definitions(files: &mut [FileChange]) {
    let by_name = |_: &FileChange, change: &DefinitionChange| {
        let definition = change.definition.as_ref()?;
        Some(format!("{} {}", definition.kind.name(), definition.qualified_name()))
    };
    let by_text = |file: &FileChange, change: &DefinitionChange| {
        let name = &change.definition.as_ref()?.name;
        let lines = change.diff.iter().map(|line| line.text.trim().replace(name, "\0"));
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
