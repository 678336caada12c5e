mod preview;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Answer, Call, Content, DryRun, Effect, FilePattern, Text, Tool, arguments, render};
use crate::index::File;
use crate::refactor::{Plan, Verb};
use crate::search::Scope;
use crate::search::replace::{Subject, Substitution};
use crate::text::{self, count, echo};
use crate::work::parallel;
use preview::{Listing, Survey};

pub struct ReplaceInFiles;

arguments! {
    pub struct Arguments {
        /// Text to replace
        old_str: Text,
        /// Its replacement
        new_str: Content,
        file_pattern: FilePattern,
        /// Not inside longer words. Default false
        whole_word: bool,
        /// old_str is a regex, and new_str may use $1. Default false
        regex: bool,
        /// Applies only with this many matches. Default: preview
        expected_count: Option<usize>,
        dry_run: DryRun,
    }
}

const PREVIEW_LINES: usize = 80;
const APPLIED_LINES: usize = 10;

impl Tool for ReplaceInFiles {
    const NAME: &str = "replace_in_files";
    const DESCRIPTION: &str = "Replace text in all files that git does not ignore. Case-sensitive; all files change or none.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let substitution =
            Substitution::new(&args.old_str, &args.new_str, args.regex, args.whole_word)?;
        let (mut answer, files, listing): (_, Vec<Survey>, _) =
            call.search(&args.file_pattern, |scope| {
                let mut answer = call.answer();
                let found = search(call, &mut answer, scope, &substitution)?;
                if found.is_empty() {
                    let searched = render::searched(call, scope);
                    answer.push(format!("No match for {} {searched}.", echo(&args.old_str, 200)));
                }
                render::note_passed_over(&mut answer, call, scope, |_| true);
                let (files, surveys): (Vec<File>, Vec<Survey>) = found.into_iter().unzip();
                let is_applied = args.expected_count == Some(total(&surveys)) && !args.dry_run.0;
                let most = if is_applied { APPLIED_LINES } else { PREVIEW_LINES };
                let listing = Listing::new(&surveys, most, |at, rows| {
                    let text = files[at].read().map(|it| it.text).unwrap_or_default();
                    preview::show(&substitution, &subject(call, files[at].path(), &text), rows)
                });
                Ok((answer, surveys, listing))
            })?;
        let total = total(&files);
        let found = format!("{} in {}", count(total, "match"), count(files.len(), "file"));
        note_longer_words(&mut answer, &files);
        match args.expected_count {
            None | Some(0) if total == 0 => {}
            None => {
                answer.push(format!(
                    "Preview of {found}, as the lines would read. To apply, repeat with expected_count={total}."
                ));
                note_read_only(&mut answer, call, &files);
            }
            Some(expected) if expected != total => {
                listing.write(&mut answer);
                bail!(
                    "found {found}, not {expected}. Nothing was changed. Narrow the search, or correct expected_count.\n{}",
                    answer.finish()
                );
            }
            Some(_) => {
                let plan = apply(call, &substitution, &files, &found, args.dry_run)?;
                render::outcome(&mut answer, &plan, args.dry_run);
            }
        }
        listing.write(&mut answer);
        Ok(answer)
    }
}

fn search<'s>(
    call: &Call,
    answer: &mut Answer,
    scope: &Scope<'s>,
    substitution: &Substitution,
) -> Result<Vec<(File<'s>, Survey)>> {
    let (must_stop, has_met_notebook) = (|| scope.must_stop(), AtomicBool::new(false));
    let examine = |&file: &File<'s>| {
        let text = file.read()?.text;
        let subject = subject(call, file.path(), &text);
        has_met_notebook.fetch_or(subject.is_notebook(), Ordering::Relaxed);
        match Survey::new(substitution, &subject, &must_stop) {
            Ok(survey) => (survey.matches > 0).then_some(Ok((file, survey))),
            Err(error) => Some(Err(cannot_replace(file.path(), error))),
        }
    };
    let candidates = scope.candidates(&substitution.requirement);
    let (files, searched) = parallel::filter_map_until(&candidates, must_stop, examine);
    ensure!(
        searched == candidates.len(),
        "the search was stopped before its end. Nothing was changed. Narrow it with file_pattern."
    );
    if has_met_notebook.into_inner() {
        answer.note("In a notebook only the cells' text counts. string_replace can edit its JSON.");
    }
    files.into_iter().collect()
}

fn apply(
    call: &Call,
    substitution: &Substitution,
    files: &[Survey],
    found: &str,
    dry_run: DryRun,
) -> Result<Plan> {
    call.make_edit(dry_run, |planner| {
        for survey in files {
            let path = &survey.path;
            let unchanged = || format!("no file was changed, because of {path}");
            let file = planner.open(path).with_context(unchanged)?;
            let subject = subject(call, path, file.document.text());
            let (splices, matches) = substitution
                .splices(&subject, &|| call.control.is_cancelled())
                .map_err(|error| cannot_replace(path, error))?;
            ensure!(
                matches == survey.matches,
                "{path} was edited meanwhile. Nothing was changed. Ask for a new preview."
            );
            planner.splice(&file, &splices).with_context(unchanged)?;
        }
        planner.describe(Verb::Replace, found);
        planner
            .explain_no_change(format!("Nothing was changed: new_str is the same as the {found}."));
        Ok(())
    })
}

fn subject<'a>(call: &Call, path: &'a str, text: &'a str) -> Subject<'a> {
    let room = usize::try_from(call.workspace.max_file_size()).unwrap_or(usize::MAX);
    Subject::new(path, text, room)
}

fn total(files: &[Survey]) -> usize {
    files.iter().map(|file| file.matches).sum()
}

fn cannot_replace(path: &str, error: anyhow::Error) -> anyhow::Error {
    anyhow!(
        "cannot replace in {path}: {error}. Nothing was changed. Narrow old_str or file_pattern."
    )
}

fn note_longer_words(answer: &mut Answer, files: &[Survey]) {
    if let Some(word) = files.iter().find_map(|file| file.longer_word.as_ref()) {
        answer.note(format!(
            "That includes {} inside longer words, such as {}. whole_word=true leaves those out.",
            count(files.iter().map(|file| file.in_longer_words).sum(), "match"),
            text::clip(word, 80)
        ));
    }
}

fn note_read_only(answer: &mut Answer, call: &Call, files: &[Survey]) {
    let mut read_only =
        files.iter().map(|file| &file.path).filter(|path| call.workspace.is_write_protected(path));
    if let Some(path) = read_only.next() {
        let number = count(read_only.count() + 1, "read-only file");
        answer.note(format!("It cannot be applied with {number} among them, such as {path}."));
    }
}
