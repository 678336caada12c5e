//! Circles of imports that a definition's move would close.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::{Result, bail};

use super::needs::Ends;
use crate::fs::{is_within, module_stem, parent};
use crate::index::Snapshot;
use crate::refactor::Planner;
use crate::syntax::moving::{Form, ImportList};
use crate::syntax::program::Located;
use crate::syntax::{self, Code};
use crate::text::{Lines, clip, first_few};

/// The files that a file imports as it loads, each with the names that it takes from there.
type Edges = BTreeMap<String, Vec<String>>;

/// Every import that the move adds starts or ends at the destination, so a new circle passes it.
pub(super) fn check(planner: &mut Planner, snapshot: &Snapshot, ends: &Ends) -> Result<()> {
    let Some(circle) = new_circle(planner, snapshot, ends) else { return Ok(()) };
    let (to, there) = (ends.to, planner.open(ends.to)?);
    let text = there.document.text();
    let (now, would) = match &circle[..] {
        [other] => (
            format!("{other} and {to} now import each other"),
            format!("{other} and {to} would import each other"),
        ),
        others => {
            let way = first_few(others.iter(), 4);
            (
                format!("{to} now imports itself through {way}"),
                format!("{to} would import itself through {way}"),
            )
        }
    };
    let (lines, definitions) = (Lines::new(text), syntax::definitions(ends.language, text));
    let mut top_level = definitions.iter().filter(|it| it.parent.is_none());
    if top_level.all(|it| ends.exists_before_loading(it, lines.get(it.name_line))) {
        planner.remark(now + ".");
        return Ok(());
    }
    let needed = edges(ends, to, text).remove(&circle[0]).unwrap_or_default();
    bail!(
        "{would}, since {to} needs {}. Nothing was changed. Move those first, or choose another to_file.",
        clip(&first_few(needed.iter(), 8), 200)
    )
}

/// The other files on the shortest circle through the destination that has a new import.
fn new_circle(planner: &Planner, snapshot: &Snapshot, ends: &Ends) -> Option<Vec<String>> {
    let mut ahead = VecDeque::from([(vec![ends.to.to_owned()], false)]);
    let mut seen = BTreeSet::new();
    while let Some((way, is_new)) = ahead.pop_front() {
        let path = way.last()?;
        let stored = snapshot.find(path).and_then(|it| it.read());
        let before = stored.map(|it| edges(ends, path, &it.text)).unwrap_or_default();
        let after = planner.planned_text(path).map(|text| edges(ends, path, text));
        for next in after.as_ref().unwrap_or(&before).keys() {
            let is_new = is_new || !before.contains_key(next);
            if next == ends.to && is_new && way.len() > 1 {
                return Some(way[1..].to_vec());
            }
            if next != ends.to && seen.insert((next.clone(), is_new)) {
                ahead.push_back(([&way[..], std::slice::from_ref(next)].concat(), is_new));
            }
        }
    }
    None
}

fn edges(ends: &Ends, path: &str, text: &str) -> Edges {
    let (code, mut edges) = (Code::of(path, text), Edges::new());
    let list = code.as_ref().and_then(|it| ImportList::of(it.language, it.text()));
    for taken in list.iter().flat_map(|it| &it.taken).filter(|it| !it.is_type && !it.is_nested) {
        let (Located::File(module) | Located::Folder(module)) = ends.locate(path, &taken.specifier)
        else {
            continue;
        };
        let child = ends.language.semantics().submodule.filter(|_| taken.form == Form::Named);
        let target = match child.map(|find| find(ends.project, &module, &taken.name)) {
            Some(Located::File(child)) => child,
            _ => module,
        };
        // A module's own package has begun to load before it, so naming that waits for nothing.
        let is_own_package = module_stem(&target).is_none() && is_within(path, parent(&target));
        if !(is_own_package && taken.form == Form::Whole) {
            edges.entry(target).or_default().push(taken.local.clone());
        }
    }
    edges
}
