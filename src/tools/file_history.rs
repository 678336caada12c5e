use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::{Answer, Call, Effect, FilePath, Tool, arguments, line_range, render};
use crate::fs::in_version_control;
use crate::git::{Commit, Extent, Repository};
use crate::search::changes::{definition_history, lines_before};
use crate::search::symbols::{self, Name};
use crate::syntax;
use crate::syntax::documents::Outline;
use crate::text::{self, Lines, clip, count, echo};

pub struct FileHistory;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// One definition, such as Cart.total
        span_id: Option<String>,
        /// From 1. Alone, it means that one line
        start_line: Option<u32>,
        /// Inclusive
        end_line: Option<i64> => least(-1),
        /// Commits. Default 5
        max_results: Option<usize> => least(1),
    }
}

const DEFAULT_COMMITS: usize = 5;
const MOST_COMMITS: usize = 1000;
const MESSAGE_LINES: usize = 12;
const HUNK_LINES: usize = 60;
const LINE_BYTES: usize = 200;
/// A hunk of `git log -L` is the whole range, however little of it changed.
const CONTEXT: usize = 2;

impl Tool for FileHistory {
    const NAME: &str = "file_history";
    const DESCRIPTION: &str = "Why code is as it is: the commits that changed a file, a definition or some lines, newest first, each with its message and hunk.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (place, mut answer) = (call.workspace.resolve(&args.file_path)?, call.answer());
        let path = &place.relative;
        ensure!(
            !place.absolute.is_dir() && !in_version_control(path),
            "{} is a folder or one of git's own files. Give a source file, or use review_changes.",
            echo(&args.file_path, 200)
        );
        let found = call.workspace.repository_of(path, call.control)?;
        let (repository, inner) =
            found.context("this is no git repository, so the file has no history.")?;
        if repository.head()?.is_none() {
            answer.push(format!("{path} has no history: the repository has no commit yet."));
            return Ok(answer);
        }
        // Git follows a file only from a path that `HEAD` has.
        let is_new = place.absolute.exists() && !repository.is_committed(inner)?;
        let former =
            if is_new { call.workspace.path_before_move(path, call.control)? } else { None };
        let earlier = former.as_deref().map(|it| call.workspace.repository_of(it, call.control));
        let (repository, inner) = earlier.transpose()?.flatten().unwrap_or((repository, inner));
        if let Some(former) = &former {
            answer.note(format!("Its move from {former} is not committed yet."));
        }
        let most = args.max_results.unwrap_or(DEFAULT_COMMITS).min(MOST_COMMITS);
        let (subject, commits) = match (&args.span_id, args.start_line, args.end_line) {
            (None, None, None) => {
                (path.clone(), repository.history(inner, Extent::File, most + 1)?)
            }
            _ => {
                let file = call.workspace.read(&args.file_path)?;
                let (text, limit) = (file.document.text(), call.workspace.max_file_size());
                let part = Part::wanted(path, text, &args)?;
                let lines =
                    committed_lines(call, &mut answer, &repository, inner, text, part.lines)?;
                let by_name = part
                    .name
                    .map(|it| definition_history(&repository, inner, &it, most + 1, limit));
                match (by_name.transpose()?.flatten(), lines) {
                    (Some(commits), _) => (part.title, commits),
                    (None, Some(lines)) => {
                        (part.title, repository.history(inner, Extent::Lines(lines), most + 1)?)
                    }
                    (None, None) => {
                        answer.push(format!(
                            "{} has no history: no commit has these lines yet.",
                            part.title
                        ));
                        return Ok(answer);
                    }
                }
            }
        };
        if commits.is_empty() {
            ensure!(
                place.absolute.exists(),
                "{path} does not exist, and no commit has it. find_files can locate it."
            );
            answer.push(format!("{path} has no history: no commit has this file yet."));
            return Ok(answer);
        }
        let shown = &commits[..commits.len().min(most)];
        answer.push(format!("{subject}: {}, newest first", count(shown.len(), "commit")));
        let fitted = (0..shown.len()).take_while(|&at| {
            let room = answer.room() / (shown.len() - at);
            answer.push(describe(&shown[at], room))
        });
        let fitted = fitted.count();
        if fitted < shown.len() {
            answer.cut(format!(
                "No room for {}. Ask for fewer lines.",
                count(shown.len() - fitted, "older commit")
            ));
        } else if commits.len() > most {
            answer.cut("There are older commits. Raise max_results for them.");
        } else if commits.iter().any(|commit| commit.is_cut_off) {
            answer.note("This is a shallow clone, so older commits are missing. The user can get them with `git fetch --unshallow`.");
        }
        Ok(answer)
    }
}

/// The part of a file that the caller asked about.
struct Part {
    title: String,
    /// Of the file on disk.
    lines: RangeInclusive<u32>,
    /// Qualified, if it is a definition.
    name: Option<String>,
}

impl Part {
    fn wanted(path: &str, text: &str, args: &Arguments) -> Result<Self> {
        let Some(id) = &args.span_id else {
            let end = args.end_line.or(args.start_line.map(|line| line.max(1).into()));
            let lines = line_range(args.start_line, end, Lines::new(text).count())?;
            return Ok(Self {
                title: format!("{path}:{}-{}", lines.start(), lines.end()),
                lines,
                name: None,
            });
        };
        let mut found = match Outline::of(path, text) {
            Some(outline) => Self::sections(path, &outline, id)?,
            None => Self::definitions(path, text, id)?,
        };
        if let Some(line) = args.start_line.filter(|_| found.len() > 1) {
            ensure!(
                found.iter().any(|it| it.lines.contains(&line)),
                "no {} is on line {line}. Leave start_line out to list them.",
                echo(id, 100)
            );
            found.retain(|it| it.lines.contains(&line));
        }
        ensure!(
            found.len() == 1,
            "{} is ambiguous: {}. Add the start_line of the one meant.",
            echo(id, 100),
            text::first_few(found.iter().map(|it| &it.title), 8)
        );
        Ok(found.swap_remove(0))
    }

    fn definitions(path: &str, text: &str, id: &str) -> Result<Vec<Self>> {
        let (name, definitions) = (Name::parse(id)?, syntax::definitions_of_file(path, text));
        let found = name.select(&definitions, path);
        ensure!(!found.is_empty(), symbols::explain_miss(&name, &definitions, path));
        let parts = found.into_iter().map(|it| Self {
            title: render::located(path, it),
            lines: it.comment_line..=it.end_line,
            name: Some(it.qualified_name()),
        });
        Ok(parts.collect())
    }

    fn sections(path: &str, outline: &Outline, id: &str) -> Result<Vec<Self>> {
        let found = outline.select(id);
        ensure!(!found.is_empty(), render::document::explain_miss(path, outline, id));
        let parts = found.into_iter().map(|index| Self {
            title: render::document::located(path, outline, index),
            lines: outline.sections[index].start_line..=outline.sections[index].end_line,
            name: None,
        });
        Ok(parts.collect())
    }
}

/// Where the `wanted` lines of the disk's `text` are in `HEAD`.
fn committed_lines(
    call: &Call,
    answer: &mut Answer,
    repository: &Repository,
    path: &str,
    text: &str,
    wanted: RangeInclusive<u32>,
) -> Result<Option<RangeInclusive<u32>>> {
    let committed = repository.read_committed(path, call.workspace.max_file_size())?;
    let Some(committed) = committed.and_then(text::decode_owned) else { return Ok(None) };
    let lines = lines_before(&committed, text, wanted.clone());
    if let Some(lines) = &lines {
        let (then, now) = (Lines::new(&committed), Lines::new(text));
        if !lines.clone().map(|it| then.get(it)).eq(wanted.map(|it| now.get(it))) {
            answer.note(
                "These lines also have changes that are not committed. review_changes shows them.",
            );
        }
    }
    Ok(lines)
}

/// A commit in about `room` bytes. All but its first line is indented, so that no message can pass
/// for a line of the answer.
fn describe(commit: &Commit, room: usize) -> String {
    let mut message = commit.message.lines().filter(|line| !line.trim().is_empty());
    let subject = echo(message.next().unwrap_or_default(), LINE_BYTES);
    let mut text =
        format!("\n{} {} {}: {subject}", commit.id, commit.date, echo(&commit.author, 80));
    let mut add = |lines: Vec<&str>, most: usize, room: usize, what: &str| {
        let mut shown = 0;
        for line in lines.iter().take(most) {
            let line = format!("\n  {}", clip(line.trim_end(), LINE_BYTES));
            if text.len() + line.len() + 40 > room {
                break;
            }
            text += &line;
            shown += 1;
        }
        if shown < lines.len() {
            text += &format!("\n  … {} of {what}", count(lines.len() - shown, "more line"));
        }
    };
    add(message.collect(), MESSAGE_LINES, room / 2, "the message");
    let moved = commit.moved_from.as_ref().map(|path| format!("(moved from {path})"));
    let hunks = match commit.is_cut_off {
        true => vec![
            "(the clone's history starts here, so this commit may not have touched it)".to_owned(),
        ],
        false => trimmed(&commit.hunks),
    };
    add(moved.iter().chain(&hunks).map(String::as_str).collect(), HUNK_LINES, room, "the diff");
    text
}

/// The changed lines with a few around them. `@@ 12` gives the number of the next line.
fn trimmed(hunks: &[String]) -> Vec<String> {
    let is_change = |line: &String| line.starts_with(['+', '-']);
    let (mut lines, mut number, mut is_after_gap) = (Vec::new(), 0_u64, true);
    for (at, line) in hunks.iter().enumerate().filter(|(_, line)| !line.starts_with('\\')) {
        if let Some(header) = line.strip_prefix("@@ ") {
            let start = header.split_once('+').and_then(|(_, new)| new.split([',', ' ']).next());
            (number, is_after_gap) =
                (start.and_then(|it| it.parse().ok()).unwrap_or(1).max(1), true);
            continue;
        }
        let is_near = hunks[at.saturating_sub(CONTEXT)..]
            .iter()
            .take(at.min(CONTEXT) + CONTEXT + 1)
            .any(is_change);
        if is_near {
            lines.extend(is_after_gap.then(|| format!("@@ {number}")));
            lines.push(line.clone());
        }
        is_after_gap = !is_near;
        number += u64::from(!line.starts_with('-'));
    }
    lines
}
