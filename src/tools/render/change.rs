//! What an edit did: one sentence, the faults that it brought in, and a short diff.

use crate::refactor::{Content, FileChange, Plan, Verb};
use crate::syntax;
use crate::text::{count, diff};
use crate::tools::{Answer, DryRun};
use crate::work::parallel;

const DIFF_LINES: usize = 40;
const ERRORS_IN_A_FILE: usize = 3;
const ERRORS: usize = 10;
const FINDINGS: usize = 30;

/// All but the diff.
pub fn outcome(answer: &mut Answer, plan: &Plan, dry_run: DryRun) {
    headline(answer, plan, dry_run);
    let errors = parallel::map(&plan.changes, |it| new_syntax_errors(plan, it)).concat();
    if answer.extend(errors.iter().take(ERRORS)) < errors.len() {
        answer.note("There are more new syntax errors than these.");
    }
    let shown = answer.extend(plan.findings.iter().take(FINDINGS));
    if shown < plan.findings.len() {
        let rest = count(plan.findings.len() - shown, "more line");
        answer.note(format!("The list has {rest}. find_references or grep shows them all."));
    }
}

pub fn headline(answer: &mut Answer, plan: &Plan, dry_run: DryRun) {
    answer.push(match (plan.is_empty(), dry_run.0) {
        (true, _) => plan.why_unchanged.clone().unwrap_or_else(|| "Nothing was changed.".into()),
        (false, false) => plan.title(),
        (false, true) => {
            format!(
                "Dry run, so nothing was changed. Would {} {}.",
                plan.verb.forms().1,
                plan.object
            )
        }
    });
    plan.remarks.iter().for_each(|remark| answer.note(remark));
}

/// The hunks of one file start with `@@ line`, and those of several with `path:line`.
pub fn diff(answer: &mut Answer, plan: &Plan, dry_run: DryRun) {
    let is_shown = |it: &&FileChange| match (&it.before, &it.after) {
        (Content::Text(_), Content::Text(_)) => true,
        // The diff of a new file would only repeat what the caller has just sent.
        (Content::Absent, Content::Text(_)) => !matches!(plan.verb, Verb::Create | Verb::Undo),
        _ => false,
    };
    let changes: Vec<&FileChange> = plan.changes.iter().filter(is_shown).collect();
    let is_one_file = plan.paths().count() == 1;
    // A preview is asked for to be read, so it may fill the answer.
    let mut room = if dry_run.0 { usize::MAX } else { DIFF_LINES };
    for (done, change) in changes.iter().enumerate() {
        let context = usize::from(changes.len() <= 3);
        let mut lines = diff::lines(change.before.text(), change.after.text(), context);
        for line in lines.iter_mut().filter(|_| !is_one_file) {
            if let Some(number) = line.strip_prefix("@@ ") {
                *line = format!("{}:{number}", plan.destination(&change.place.relative));
            }
        }
        let shown = answer.extend(lines.iter().take(room));
        room -= shown;
        if shown < lines.len() {
            let rest = match (shown, changes.len() - done - 1) {
                (_, 0) => count(lines.len() - shown, "more line"),
                (0, files) => count(files + 1, "more file"),
                (_, files) => format!("more lines, and {}", count(files, "more file")),
            };
            return answer.cut(match dry_run.0 {
                true => format!("The diff has {rest}. Preview less at a time to see them."),
                false => {
                    format!(
                        "The edit is complete; its diff has {rest}. view_code shows the result."
                    )
                }
            });
        }
    }
}

/// One line for each of the first few errors that the file did not have before.
fn new_syntax_errors(plan: &Plan, change: &FileChange) -> Vec<String> {
    let Content::Text(after) = &change.after else { return Vec::new() };
    let path = plan.destination(&change.place.relative);
    let errors = syntax::new_errors(&path, change.before.text(), after.text());
    let errors = errors.iter().take(ERRORS_IN_A_FILE);
    errors.map(|it| format!("{path}:{}: new syntax error: {}", it.line, it.message)).collect()
}
