//! Choosing tests by what git says has changed, and saying which were chosen.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::fs::is_within;
use crate::runner::{Batch, Framework, Target, Tree};
use crate::search::Scope;
use crate::search::changes::FileChange;
use crate::syntax::Language;
use crate::text::{count, first_few};
use crate::tools::{Answer, Call, FilePattern, runs};

/// Past this, choosing takes long and saves little.
const MOST_CHANGED: usize = 500;
const MOST_CAUSES: usize = 10;
const MOST_NAMED: usize = 5;

pub fn batches(
    call: &Call,
    answer: &mut Answer,
    target: &Target,
    wanted: Option<Framework>,
) -> Result<Vec<Batch>> {
    ensure!(
        target.name.is_none(),
        "with changed, test_path must be an existing file or folder. Leave one of the two out."
    );
    let (repository, mut changes) = runs::uncommitted(call, "test_path")?;
    changes.gaps.into_iter().for_each(|gap| answer.note(gap));
    let folder = target.path.as_deref().unwrap_or_default();
    changes.files.retain(|change| is_within(&change.path, folder));
    let sources = changes.files.iter().filter(|it| Language::from_path(&it.path).is_some()).count();
    ensure!(
        sources <= MOST_CHANGED,
        "{sources} source files have changed, over the limit of {MOST_CHANGED}. Leave changed out, or narrow it with test_path."
    );
    let changed = call.workspace.compare(&repository, &changes.files)?;
    call.wait_for_index();
    let (batches, notes) = call.search(&FilePattern::default(), |scope| {
        let files: Vec<&str> = scope.files().map(|file| file.path()).collect();
        let (root, mut notes) = (call.workspace.run_root(), Vec::new());
        let batches =
            choose(&mut notes, scope, Tree { root: &root, files: &files }, &changed, wanted)?;
        Ok((batches, notes))
    })?;
    notes.into_iter().for_each(|note| answer.note(note));
    if batches.is_empty() {
        let place = if folder.is_empty() { String::new() } else { format!(" in {folder}") };
        let reason = match changed.len() {
            0 => format!("git shows no changed file{place}"),
            files => format!(
                "no {}test goes with the {}{place}",
                wanted.map_or(String::new(), |framework| format!("{framework} ")),
                count(files, "changed file")
            ),
        };
        answer.push(format!("Nothing was run: {reason}. Leave changed out to run all tests."));
    }
    Ok(batches)
}

fn choose<'a>(
    notes: &mut Vec<String>,
    scope: &Scope<'a>,
    tree: Tree<'a>,
    changed: &'a [FileChange],
    wanted: Option<Framework>,
) -> Result<Vec<Batch>> {
    if !scope.snapshot.is_ready() {
        notes.push(
            "The index is still being built, so tests that reach the change may be missing.".into(),
        );
    }
    let related = tree.related_tests(scope, changed);
    let batches = tree.batches(&related.tests.keys().copied().collect::<Vec<_>>(), wanted)?;

    let mut by_cause: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let chosen = batches.iter().flat_map(|batch| &batch.targets);
    for test in chosen.filter_map(|target| target.path.as_deref()) {
        let name = if test.is_empty() { "the root package" } else { test };
        let cause = related.tests[test];
        by_cause.entry(if cause == test { "" } else { cause }).or_default().push(name);
    }
    for (cause, tests) in by_cause.iter().take(MOST_CAUSES) {
        notes.push(match *cause {
            "" => format!("Changed tests: {}", some_of(tests)),
            _ => format!("Chosen for {cause}: {}", some_of(tests)),
        });
    }
    if by_cause.len() > MOST_CAUSES {
        let more = count(by_cause.len() - MOST_CAUSES, "more changed file");
        notes.push(format!("Tests were also chosen for {more}."));
    }
    if !related.untested.is_empty() {
        notes.push(format!("No test was found for {}", some_of(&related.untested)));
    }
    Ok(batches)
}

fn some_of(paths: &[&str]) -> String {
    first_few(paths.iter(), MOST_NAMED)
}
