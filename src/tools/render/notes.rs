//! Saying what a search covered, and what it could not.

use crate::fs::{Glob, is_within};
use crate::index::File;
use crate::search::Scope;
use crate::search::references::{Query, Target};
use crate::text::{self, clip, count};
use crate::tools::{Answer, Call};

/// "in 12 files matching *.py"
pub fn searched(call: &Call, scope: &Scope) -> String {
    match (scope.glob.map(Glob::given), scope.files().count()) {
        (Some(pattern), 0) => {
            let advice = call.workspace.explain_empty_glob(pattern);
            format!(
                "because no file matches {}. {}",
                clip(pattern, 200),
                advice.trim_end_matches('.')
            )
        }
        (Some(pattern), files) => {
            format!("in {} matching {}", count(files, "file"), clip(pattern, 200))
        }
        (None, files) => format!("in {}", count(files, "file")),
    }
}

const NAMED: usize = 2;

/// "a.c, b.c and 3 more"
pub fn paths(files: &[File]) -> String {
    text::first_few(files.iter().map(|file| file.path()), NAMED)
}

/// For answers that only source files, components and notebooks could change.
pub fn note_code_passed_over(answer: &mut Answer, call: &Call, scope: &Scope) {
    note_passed_over(answer, call, scope, |file| file.may_hold_code());
}

pub fn note_passed_over(
    answer: &mut Answer,
    call: &Call,
    scope: &Scope,
    could_matter: impl Fn(&File) -> bool,
) {
    let files: Vec<File> =
        scope.snapshot.passed_over().filter(|it| could_matter(it) && scope.includes(it)).collect();
    if !files.is_empty() {
        let (number, limit) =
            (count(files.len(), "file"), text::size(call.workspace.max_file_size()));
        answer.note(format!("Skipped {number} over {limit} or unreadable: {}", paths(&files)));
    }
    if call.workspace.is_sparse() {
        answer.note(
            "This is a sparse checkout: the files that git keeps off the disk were not searched.",
        );
    }
    note_unreadable(answer, &scope.snapshot.unreadable_folders, scope.glob.and_then(Glob::named));
}

/// Names those of `folders` that could hide something at or below `place`.
pub fn note_unreadable(answer: &mut Answer, folders: &[String], place: Option<&str>) {
    let matters =
        |folder: &&String| place.is_none_or(|it| is_within(folder, it) || is_within(it, folder));
    let folders: Vec<&str> = folders
        .iter()
        .filter(matters)
        .map(|it| if it.is_empty() { "." } else { it.as_str() })
        .collect();
    if !folders.is_empty() {
        let (number, names) =
            (count(folders.len(), "folder"), text::first_few(folders.into_iter(), NAMED));
        answer.note(format!("Skipped {number} that cannot be read: {names}"));
    }
}

pub fn note_timeout(answer: &mut Answer, call: &Call) {
    let seconds = call.workspace.settings().search_timeout.as_secs_f64();
    answer.cut(format!(
        "Partial: the search stopped after {seconds} s. Narrow it with file_pattern."
    ));
}

/// For answers that draw only on indexed files.
pub fn note_index(answer: &mut Answer, scope: &Scope) {
    let waiting = scope.snapshot.unindexed().filter(|file| scope.includes(file)).count();
    if waiting > 0 {
        answer.note(format!(
            "Partial: the index is {}% built, and lacks {}. Ask again soon; grep and find_function see everything now.",
            scope.snapshot.percent_indexed(),
            count(waiting, "file")
        ));
    }
}

/// Says so if the query did not pick out one definition.
pub fn note_target(answer: &mut Answer, given: &str, query: &Query, target: &Target) {
    if target.is_widened {
        let place = query.file.map_or(String::new(), |path| format!(" in {path}"));
        let given = crate::text::clip(given, 200);
        answer.note(format!(
            "No {given} is defined{place}, so every definition of that name is meant."
        ));
    } else if target.distinct > 1 {
        answer.note(format!(
            "{} definitions share this name. Qualify it or set file_path to tell their uses apart.",
            target.distinct
        ));
    } else if query.line.is_some() && target.overloads() > 1 {
        answer.note(format!(
            "{} overloads take as many arguments, and their uses are not told apart.",
            target.overloads()
        ));
    }
}
