mod context;
mod entries;

use anyhow::{Context as _, Result};

use super::{Answer, Call, Effect, FilePattern, Tool, arguments};
use crate::git::Comparison;
use crate::search::changes::{FileChange, Nature};
use crate::syntax::{Language, is_test_file};
use crate::text::{count, echo};
use context::Context;
use entries::Entry;

pub struct ReviewChanges;

arguments! {
    pub struct Arguments {
        /// A git revision; main... is the merge base with main. Default HEAD
        since: Option<String>,
        /// A git revision. Default the disk
        until: Option<String>,
        file_pattern: FilePattern,
        /// No diffs, callers or tests. Default false
        outline_only: bool,
    }
}

impl Tool for ReviewChanges {
    const NAME: &str = "review_changes";
    const DESCRIPTION: &str = "Review uncommitted work or a branch: each definition added, removed or changed, with its diff, its callers and the tests that reach it.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let mut answer = call.answer();
        let repository = call.workspace.repository("", call.control)?;
        let repository = repository
            .context("this is no git repository, so there is nothing to compare with.")?;
        let comparison = repository.comparison(args.since.as_deref(), args.until.as_deref())?;
        let mut changes = repository.changes(&comparison)?;
        let all = changes.files.len();
        if let Some(glob) = args.file_pattern.get().map(|it| call.workspace.glob(it)).transpose()? {
            changes.files.retain(|change| glob.matches(&change.path));
        }
        changes.gaps.into_iter().for_each(|gap| answer.note(gap));
        let mut files = call.workspace.compare(&repository, &changes.files)?;
        // Source comes before its tests, and those before all else.
        files.sort_by_cached_key(|it| {
            (Language::from_path(&it.path).is_none(), is_test_file(&it.path))
        });
        let span = span(&args, &comparison);
        if files.is_empty() {
            answer.push(match args.file_pattern.get() {
                Some(pattern) if all > 0 => format!("No file matching {} differs {span}. Without file_pattern, git shows {}.", echo(pattern, 200), count(all, "changed file")),
                _ if args.since.is_none() && args.until.is_none() => {
                    format!("Nothing differs {span}. To review commits, give since, such as HEAD~1 or main...")
                }
                _ => format!("Nothing differs {span}."),
            });
            return Ok(answer);
        }
        answer.push(format!("{} {span}: {}", count(files.len(), "changed file"), totals(&files)));
        let mut entries = entries::of(&files);
        if entries.iter().map(|entry| entry.header.len() + 1).sum::<usize>() >= answer.room() {
            by_file(&mut answer, &files);
        } else if args.outline_only {
            answer.extend(entries.iter().map(|entry| &entry.header));
        } else {
            add_context(call, &mut answer, &mut entries)?;
            if comparison.until.is_some() {
                answer.note("Callers and tests are those on the disk now.");
            }
            in_full(&mut answer, &mut entries);
        }
        Ok(answer)
    }
}

/// Gives each definition its callers and tests.
fn add_context(call: &Call, answer: &mut Answer, entries: &mut [Entry]) -> Result<()> {
    if entries.iter().all(|entry| entry.change.is_none()) {
        return Ok(());
    }
    call.wait_for_index();
    let (lines, skipped, is_partial) = call.search(&FilePattern::default(), |scope| {
        let mut context = Context::new(scope);
        let lines =
            entries.iter().map(|it| it.change.map(|(path, change)| context.lines(path, change)));
        let lines: Vec<_> = lines.map(Option::unwrap_or_default).collect();
        Ok((lines, context.skipped, context.is_partial() || !scope.snapshot.is_ready()))
    })?;
    entries.iter_mut().zip(lines).for_each(|(entry, lines)| entry.context = lines);
    if skipped > 0 {
        let skipped = count(skipped, "definition");
        answer.note(format!(
            "No time for the callers and tests of the last {skipped}. Narrow it with file_pattern."
        ));
    }
    if is_partial {
        answer.note("Not every use could be examined, so callers and tests may be missing. See find_references.");
    }
    if call.workspace.is_sparse() {
        answer.note(
            "This is a sparse checkout: callers and tests that are not on the disk are missing.",
        );
    }
    Ok(())
}

/// "from main... (1f2e3d) to the disk"
fn span(args: &Arguments, comparison: &Comparison) -> String {
    let given = args.since.as_deref().unwrap_or("HEAD");
    let since = match (&comparison.since, given.split_once("..")) {
        (None, _) => "an empty repository".to_owned(),
        (Some(commit), Some((_, rest))) if rest.starts_with('.') => {
            format!("the merge base ({commit})")
        }
        (Some(commit), range) => format!("{} ({commit})", echo(range.map_or(given, |it| it.0), 60)),
    };
    let until = comparison.until.as_ref().map_or("the disk".to_owned(), ToString::to_string);
    format!("from {since} to {until}")
}

/// "+12 -3 lines; definitions: 1 added, 2 changed"
fn totals(files: &[FileChange]) -> String {
    let (added, removed) =
        files.iter().map(FileChange::size).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    let mut numbers = [
        (0, "added"),
        (0, "removed"),
        (0, "changed"),
        (0, "with a new signature"),
        (0, "moved or renamed"),
    ];
    for change in
        files.iter().flat_map(|file| &file.definitions).filter(|it| it.definition.is_some())
    {
        let at = match change.nature {
            Nature::Added => 0,
            Nature::Removed => 1,
            Nature::Changed => 2,
            Nature::NewSignature => 3,
            Nature::Moved { .. } => 4,
        };
        numbers[at].0 += 1;
    }
    let numbers: Vec<_> =
        numbers.iter().filter(|it| it.0 > 0).map(|(n, what)| format!("{n} {what}")).collect();
    let definitions = if numbers.is_empty() { "" } else { "; definitions: " };
    format!("+{added} -{removed} lines{definitions}{}", numbers.join(", "))
}

/// For more definitions than the answer can list.
fn by_file(answer: &mut Answer, files: &[FileChange]) {
    let shown = answer.extend(files.iter().map(entries::file_summary));
    if let left_out @ 1.. = files.iter().filter(|file| !file.is_compared).count() {
        let left_out = count(left_out, "file");
        answer.note(format!("The totals leave out {left_out}: not text, or past a limit."));
    }
    let rest = match files.len() - shown {
        0 => String::new(),
        more => format!(", or for {}", count(more, "more file")),
    };
    answer.cut(format!(
        "No room for the definitions{rest}. Review a folder or file at a time with file_pattern."
    ));
}

/// Every header, and as much of each diff as fits. Short diffs are whole before a long one grows.
fn in_full(answer: &mut Answer, entries: &mut [Entry]) {
    // Callers and tests may take up to two thirds of what the headers leave.
    let headers: usize = entries.iter().map(|entry| entry.header.len()).sum();
    let mut allowance = answer.room().saturating_sub(headers) * 2 / 3;
    let mut bare = 0;
    for entry in entries.iter_mut().filter(|entry| !entry.context.is_empty()) {
        allowance = allowance.saturating_sub(entry.context.iter().map(String::len).sum());
        if allowance == 0 {
            entry.context.clear();
            bare += 1;
        }
    }
    if bare > 0 {
        let bare = count(bare, "definition");
        answer.note(format!(
            "No room for the callers and tests of {bare}. Narrow it with file_pattern."
        ));
    }
    let fixed: usize = entries.iter().map(Entry::least_bytes).sum();
    let mut sizes: Vec<usize> = entries.iter().map(Entry::diff_bytes).collect();
    sizes.sort_unstable();
    let (mut room, mut share) = (answer.room().saturating_sub(fixed + 1), usize::MAX);
    for (at, size) in sizes.iter().enumerate() {
        if *size > room / (sizes.len() - at) {
            share = room / (sizes.len() - at);
            break;
        }
        room -= size;
    }
    if fixed >= answer.room() {
        answer.extend(entries.iter().map(|entry| &entry.header));
        return answer.cut("No room for diffs, callers or tests. Review a folder or file at a time with file_pattern.");
    }
    answer.extend(entries.iter().map(|entry| entry.text(share)));
    if share < usize::MAX {
        answer.cut("Long diffs are cut at …. Give file_pattern for more of one file's, or read new code with view_code.");
    }
}
