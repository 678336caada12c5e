use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Answer, Call, Content, Effect, FilePattern, Text, Tool, arguments, render};
use crate::index::File;
use crate::search::Scope;
use crate::search::replace::Substitution;
use crate::syntax::Language;
use crate::text::{self, Lines, Splice, clip, clip_around, count};
use crate::work::parallel;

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
    }
}

const PREVIEW_LINES: usize = 80;
const APPLIED_LINES: usize = 10;
const LINE_BYTES: usize = 160;
const SYNTAX_ERRORS: usize = 10;
/// All files are held in memory, before and after, so that they can be put back.
const MOST_BYTES: u64 = 128 << 20;

/// The matches in one file.
struct Found {
    path: String,
    size: u64,
    matches: usize,
    /// The first few changed lines, each with the number of matches that it stands for.
    shown: Vec<(String, usize)>,
    /// The longer words that some matches lie in.
    longer_words: Vec<String>,
}

impl Tool for ReplaceInFiles {
    const NAME: &str = "replace_in_files";
    const DESCRIPTION: &str = "Replace text in all files that git does not ignore, as for a rename. Case-sensitive; all files change or none.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (old, new) = (&*args.old_str, &*args.new_str);
        let substitution = Substitution::new(old, new, args.regex, args.whole_word)?;
        let (mut answer, files) = call.search(&args.file_pattern, |scope| {
            let (mut answer, files) = (call.answer(), search(call, &args, scope, &substitution)?);
            if files.is_empty() {
                answer.push(format!(
                    "No match for {} {}.",
                    text::echo(old, 200),
                    render::searched(call, scope)
                ));
            }
            render::note_passed_over(&mut answer, call, scope, |_| true);
            Ok((answer, files))
        })?;
        let total: usize = files.iter().map(|file| file.matches).sum();
        let found = format!("{} in {}", count(total, "match"), count(files.len(), "file"));
        note_longer_words(&mut answer, &files);
        match args.expected_count {
            None | Some(0) if total == 0 => {}
            None => {
                answer.push(format!(
                    "Preview of {found}, as the lines would read. To apply, repeat with expected_count={total}."
                ));
                note_read_only(&mut answer, call, &files);
                list(&mut answer, &files, PREVIEW_LINES);
            }
            Some(expected) if expected != total => {
                list(&mut answer, &files, PREVIEW_LINES);
                bail!(
                    "found {found}, not {expected}. Nothing was changed. Narrow the search, or correct expected_count.\n{}",
                    answer.finish()
                );
            }
            Some(_) => {
                let errors = apply(call, &args, &substitution, &files)?;
                answer.push(format!("Replaced {found}."));
                if answer.extend(errors.iter().take(SYNTAX_ERRORS)) < errors.len() {
                    answer.note("There are more new syntax errors than these.");
                }
                list(&mut answer, &files, APPLIED_LINES);
            }
        }
        Ok(answer)
    }
}

fn search(
    call: &Call,
    args: &Arguments,
    scope: &Scope,
    substitution: &Substitution,
) -> Result<Vec<Found>> {
    let examine = |file: &File| {
        let text = file.read()?.text;
        match matches(call, args, substitution, file.path(), &text) {
            Ok(matches) if matches.is_empty() => None,
            found => Some(found.map(|matches| Found {
                path: file.path().into(),
                size: file.size(),
                matches: matches.len(),
                shown: changed_lines(file.path(), &text, &matches),
                longer_words:
                    matches.iter().filter_map(|it| longer_word(&text, &it.range)).collect(),
            })),
        }
    };
    let candidates = scope.candidates(&substitution.requirement);
    let (files, searched) = parallel::filter_map_until(&candidates, || scope.must_stop(), examine);
    ensure!(
        searched == candidates.len(),
        "the search was stopped before its end. Nothing was changed. Narrow it with file_pattern."
    );
    files.into_iter().collect()
}

fn matches(
    call: &Call,
    args: &Arguments,
    substitution: &Substitution,
    path: &str,
    text: &str,
) -> Result<Vec<Splice>> {
    let room = usize::try_from(call.workspace.max_file_size()).unwrap_or(usize::MAX);
    let mut found = substitution.matches(text, room).map_err(|error| {
        anyhow!("cannot replace in {path}: {error}. Nothing was changed. Narrow old_str or file_pattern.")
    })?;
    if args.whole_word
        && Language::from_path(path).map(Language::family) == Some(Language::JavaScript)
    {
        found.retain(|it| !touches_dollar(text, &it.range));
    }
    Ok(found)
}

/// In JavaScript `$el` and `el$` are other names than `el`, though `${` ends a word in a template.
fn touches_dollar(text: &str, range: &Range<usize>) -> bool {
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    (before.ends_with('$') && word.starts_with(text::words::is_word))
        || (word.ends_with(text::words::is_word)
            && after.starts_with('$')
            && !after.starts_with("${"))
}

/// Gives the new syntax errors.
fn apply(
    call: &Call,
    args: &Arguments,
    substitution: &Substitution,
    files: &[Found],
) -> Result<Vec<String>> {
    ensure!(
        files.iter().map(|file| file.size).sum::<u64>() <= MOST_BYTES,
        "the files are over the limit of {} for one edit. Nothing was changed. Split it with file_pattern.",
        text::size(MOST_BYTES)
    );
    let (editor, mut changes) = (call.workspace.editor(call.control)?, Vec::new());
    for found in files {
        let unchanged = || format!("no file was changed, because of {}", found.path);
        let file = editor.open(&found.path).with_context(unchanged)?;
        let text = file.document.text();
        let matches = matches(call, args, substitution, &found.path, text)?;
        ensure!(
            matches.len() == found.matches,
            "{} was edited meanwhile. Nothing was changed. Ask for a new preview.",
            found.path
        );
        let splices: Vec<_> = matches.into_iter().map(|it| substitution.fitted(text, it)).collect();
        changes.push(editor.splice(file, &splices).with_context(unchanged)?);
    }
    ensure!(!call.control.is_cancelled(), "the call was cancelled. Nothing was changed.");
    editor.commit(&changes)?;
    Ok(parallel::map(&changes, render::new_syntax_errors).concat())
}

/// A line as it will read; or, for a match that is not within one line, the old and the new text.
fn changed_lines(path: &str, text: &str, matches: &[Splice]) -> Vec<(String, usize)> {
    let lines = Lines::new(text);
    let number = |found: &Splice| lines.number_at(found.range.start);
    let is_inline = |found: &Splice| {
        let own = number(found);
        !found.text.contains('\n')
            && found.range.end <= lines.range(own, own).start + lines.get(own).len()
    };
    let by_line = matches.chunk_by(|a, b| number(a) == number(b) && is_inline(a) && is_inline(b));
    let show = |matches: &[Splice]| {
        let (first, own) = (&matches[0], number(&matches[0]));
        if !is_inline(first) {
            let (old, new) =
                (clip(&text[first.range.clone()], LINE_BYTES), clip(&first.text, LINE_BYTES));
            return (format!("{path}:{own}: {old:?} becomes {new:?}"), 1);
        }
        let start = lines.range(own, own).start;
        let (mut line, mut kept) = (String::new(), start);
        for found in matches {
            line.extend([&text[kept..found.range.start], &found.text]);
            kept = found.range.end;
        }
        line.push_str(&text[kept..start + lines.get(own).len()]);
        let focus =
            (first.range.start - start).saturating_sub(line.len() - line.trim_start().len());
        (format!("{path}:{own}: {}", clip_around(line.trim(), focus, LINE_BYTES)), matches.len())
    };
    by_line.take(PREVIEW_LINES).map(show).collect()
}

/// Shares about `most` lines among the files, and names as many files as that at least.
fn list(answer: &mut Answer, files: &[Found], most: usize) {
    let lines_with = |each: usize| files.iter().map(|it| it.shown.len().min(each)).sum::<usize>();
    let each = (1..=most).take_while(|&each| lines_with(each) <= most).last().unwrap_or(1);
    let entries = files.iter().take(most).map(|file| {
        let shown = &file.shown[..each.min(file.shown.len())];
        let lines: Vec<&str> = shown.iter().map(|(line, _)| line.as_str()).collect();
        match file.matches - shown.iter().map(|(_, matches)| matches).sum::<usize>() {
            0 => lines.join("\n"),
            more => format!("{}\n  and {more} more in this file", lines.join("\n")),
        }
    });
    let listed = answer.extend(entries);
    if listed < files.len() {
        let rest = count(files.len() - listed, "more file");
        answer.cut(format!("Counted but not listed: {rest}. grep with files_only names them."));
    }
}

/// The word around `range`, if it goes on past either end.
fn longer_word(text: &str, range: &Range<usize>) -> Option<String> {
    const REACH: usize = 40;
    let is_word = |c: &char| text::words::is_word(*c);
    let found = &text[range.clone()];
    if found.is_empty() || !found.chars().all(|c| is_word(&c)) {
        return None;
    }
    let before = text[..range.start].chars().rev().take(REACH).take_while(is_word);
    let after = text[range.end..].chars().take(REACH).take_while(is_word);
    let start = range.start - before.map(char::len_utf8).sum::<usize>();
    let word = &text[start..range.end + after.map(char::len_utf8).sum::<usize>()];
    (word != found).then(|| word.to_owned())
}

fn note_longer_words(answer: &mut Answer, files: &[Found]) {
    let mut words = files.iter().flat_map(|file| &file.longer_words);
    if let Some(word) = words.next() {
        answer.note(format!(
            "That includes {} inside longer words, such as {}. whole_word=true leaves those out.",
            count(words.count() + 1, "match"),
            clip(word, 80)
        ));
    }
}

fn note_read_only(answer: &mut Answer, call: &Call, files: &[Found]) {
    let mut read_only =
        files.iter().map(|file| &file.path).filter(|path| call.workspace.is_write_protected(path));
    if let Some(path) = read_only.next() {
        let number = count(read_only.count() + 1, "read-only file");
        answer.note(format!("It cannot be applied with {number} among them, such as {path}."));
    }
}
