//! Choosing the few lines that show the most of a replacement.
//!
//! The one wrong match among hundreds differs from the rest in what stands beside it. So each match
//! gets a context at several widths, and every context of one width is shown before the next width's.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use anyhow::Result;
use foldhash::HashSet;

use crate::search::replace::{Subject, Substitution};
use crate::text::words::is_word;
use crate::text::{Splice, clip, clip_around, count, head, one_line};
use crate::tools::Answer;

const LINE_BYTES: usize = 160;
/// How far a neighbouring word is followed.
const REACH: usize = 40;
/// The signs beside a match, then its neighbouring words, its line, its file, and the match itself.
const WIDTHS: usize = 6;
/// The widths that say how a match is used, and not only where it is.
const TELLING_WIDTHS: usize = 2;
/// More of one width than this, from one file, could never be shown.
const MOST_SAMPLES: usize = 100;
/// After this many matches in a file, one gets its contexts only if its nearest bytes are new.
const CLOSELY_READ: usize = 10_000;

/// The matches in one file.
pub struct Survey {
    pub path: String,
    pub matches: usize,
    pub in_longer_words: usize,
    /// The first of the longer words that matches lie in.
    pub longer_word: Option<String>,
    samples: Vec<Sample>,
}

/// The first row of a file that has some context.
struct Sample {
    width: u8,
    row: u32,
    context: u64,
}

/// The matches that one line of an answer shows: those of a line, or of a piece of a long one.
struct Row<'a> {
    number: u32,
    line: usize,
    /// The text around the matches, as far as their line goes and no other row's match lies.
    span: Range<usize>,
    matches: &'a [Splice],
}

pub struct Listing {
    entries: Vec<String>,
    files: usize,
    hidden_contexts: usize,
}

impl Survey {
    pub fn new(
        substitution: &Substitution,
        subject: &Subject,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let (path, text) = (subject.path, &*subject.text);
        let mut survey = Self {
            path: path.into(),
            matches: 0,
            in_longer_words: 0,
            longer_word: None,
            samples: Vec::new(),
        };
        let mut seen: [HashSet<u64>; WIDTHS] = Default::default();
        let mut glimpses = HashSet::default();
        for_each_row(substitution, subject, must_stop, |row| {
            let line = LazyCell::new(|| shape(around(text, &row.span, &row.matches[0].range)));
            for Splice { range, .. } in row.matches {
                survey.matches += 1;
                if is_in_longer_word(text, range) {
                    survey.in_longer_words += 1;
                    survey.longer_word.get_or_insert_with(|| whole_word(text, range).into());
                }
                if survey.matches > CLOSELY_READ
                    && (glimpses.len() >= CLOSELY_READ || !glimpses.insert(glimpse(text, range)))
                {
                    continue;
                }
                let [signs, left, both] = neighbours(subject, range);
                let contexts = [signs, left, both, *line, digest(path), digest((path, row.number))];
                for (width, (context, seen)) in contexts.into_iter().zip(&mut seen).enumerate() {
                    if seen.len() < MOST_SAMPLES && seen.insert(context) {
                        survey.samples.push(Sample {
                            width: width as u8,
                            row: row.number,
                            context,
                        });
                    }
                }
            }
        })?;
        Ok(survey)
    }
}

impl Listing {
    /// At most `most` lines. `show` renders some rows of a file, and counts their matches.
    pub fn new(
        files: &[Survey],
        most: usize,
        show: impl Fn(usize, &BTreeSet<u32>) -> (Vec<String>, usize),
    ) -> Self {
        let (mut chosen, mut hidden_contexts) = (BTreeSet::new(), 0);
        for width in 0..WIDTHS {
            let samples = || {
                let all = files.iter().enumerate();
                let all = all.flat_map(|(at, file)| file.samples.iter().map(move |it| (at, it)));
                all.filter(|(_, sample)| usize::from(sample.width) == width)
            };
            let shown = samples().filter(|(at, sample)| chosen.contains(&(*at, sample.row)));
            let mut seen: HashSet<u64> = shown.map(|(_, sample)| sample.context).collect();
            for (at, sample) in samples().filter(|(_, sample)| seen.insert(sample.context)) {
                if chosen.len() < most {
                    chosen.insert((at, sample.row));
                } else if width + 1 == TELLING_WIDTHS {
                    hidden_contexts += usize::from(!chosen.contains(&(at, sample.row)));
                } else {
                    break;
                }
            }
        }
        let mut rows: BTreeMap<usize, BTreeSet<u32>> = BTreeMap::new();
        for (at, row) in chosen {
            rows.entry(at).or_default().insert(row);
        }
        let entry = |(&at, rows)| {
            let (mut lines, matches) = show(at, rows);
            let more = files[at].matches.saturating_sub(matches);
            lines.extend((more > 0).then(|| format!("  and {more} more in this file")));
            lines
        };
        let entries = rows.iter().map(entry).map(|lines: Vec<String>| lines.join("\n")).collect();
        Self { entries, files: files.len(), hidden_contexts }
    }

    pub fn write(&self, answer: &mut Answer) {
        let is_whole = |entry: &&String| entry.lines().all(|line| answer.push(line));
        let listed = self.entries.iter().take_while(is_whole).count();
        if self.hidden_contexts > 0 {
            answer.note(format!(
                "Not shown: {} in which it stands beside other words. grep lists every match.",
                count(self.hidden_contexts, "more context")
            ));
        }
        if listed < self.files {
            let rest = count(self.files - listed, "more file");
            answer.cut(format!("Counted but not listed: {rest}. grep with files_only names them."));
        }
    }
}

/// The `wanted` rows as they will read, and how many matches they hold.
pub fn show(
    substitution: &Substitution,
    subject: &Subject,
    wanted: &BTreeSet<u32>,
) -> (Vec<String>, usize) {
    let (mut lines, mut matches) = (Vec::new(), 0);
    let is_done = std::cell::Cell::new(false);
    // The survey has met any error already, and this search is stopped on purpose.
    let _ = for_each_row(substitution, subject, &|| is_done.get(), |row| {
        if wanted.contains(&row.number) {
            lines.push(format!("{}:{}: {}", subject.path, row.line, row.edited(&subject.text)));
            matches += row.matches.len();
            is_done.set(lines.len() == wanted.len());
        }
    });
    (lines, matches)
}

impl Row<'_> {
    /// The line as it will read; or, for a match that is not within one line, the old and new text.
    fn edited(&self, text: &str) -> String {
        let first = &self.matches[0];
        if !is_inline(text, first) {
            let old = clip(&text[first.range.clone()], LINE_BYTES);
            return format!("{old:?} becomes {:?}", clip(&first.text, LINE_BYTES));
        }
        let starts_line = self.span.start == 0 || text[..self.span.start].ends_with('\n');
        let ends_line = self.span.end == text.len() || text[self.span.end..].starts_with('\n');
        let mut line = String::from(if starts_line { "" } else { "…" });
        line += text[self.span.start..first.range.start].trim_start();
        let (focus, mut kept) = (line.len(), first.range.start);
        for found in self.matches {
            line.extend([&text[kept..found.range.start], &found.text]);
            kept = found.range.end;
        }
        line.extend([text[kept..self.span.end].trim_end(), if ends_line { "" } else { "…" }]);
        one_line(clip_around(&line, focus, LINE_BYTES).trim()).into_owned()
    }
}

/// Takes time in proportion to the text, however long its lines are, and holds one row at a time.
fn for_each_row(
    substitution: &Substitution,
    subject: &Subject,
    must_stop: &dyn Fn() -> bool,
    mut each: impl FnMut(&Row),
) -> Result<()> {
    let text = &*subject.text;
    let (mut number, mut line, mut counted, mut free_from) = (0, 1, 0, 0);
    let mut emit = |matches: &[Splice], next: usize| {
        let (Some(first), Some(last)) = (matches.first(), matches.last()) else { return };
        let (start, end) = (first.range.start, last.range.end);
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count();
        let from = text[free_from..start].rfind('\n').map_or(free_from, |at| free_from + at + 1);
        let to = text[end..next].find('\n').map_or(next, |at| end + at);
        let line = subject.line_in_notebook(start).map_or(line, |it| it as usize);
        each(&Row { number, line, span: from..to, matches });
        (number, counted, free_from) = (number + 1, start, end);
    };
    let mut row: Vec<Splice> = Vec::new();
    substitution.for_each(subject, must_stop, |found| {
        let joins = row.first().zip(row.last()).is_some_and(|(first, last)| {
            found.range.start - first.range.start < LINE_BYTES
                && !text[last.range.end..found.range.start].contains('\n')
                && is_inline(text, last)
                && is_inline(text, &found)
        });
        if !joins {
            emit(&row, found.range.start);
            row.clear();
        }
        row.push(found);
    })?;
    emit(&row, text.len());
    Ok(())
}

fn is_inline(text: &str, found: &Splice) -> bool {
    !found.text.contains('\n') && !text[found.range.clone()].contains(['\n', '\r'])
}

/// A match's three narrowest contexts: the signs beside it, then also the word before, then the
/// word after.
fn neighbours(subject: &Subject, found: &Range<usize>) -> [u64; 3] {
    let text = &*subject.text;
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(REACH))..found.start];
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let after = head(&text[found.end..], REACH).split(['\r', '\n']).next().unwrap_or_default();
    let sign = |side: Option<char>| side.map(|c| if is_word(c) { 'a' } else { c });
    let signs = (sign(before.chars().next_back()), sign(after.chars().next()));
    let before_signs = before.trim_end_matches(|c| !is_word(c));
    let left = &before[before_signs.trim_end_matches(is_word).len()..];
    let after_word = after.trim_start_matches(|c| !is_word(c)).trim_start_matches(is_word);
    let right = &after[..after.len() - after_word.len()];
    let suffix = subject.path.rsplit_once('.').map(|(_, suffix)| suffix);
    let own = shape(head(&text[found.clone()], LINE_BYTES));
    let narrow = digest((signs, suffix));
    let middle =
        digest((narrow, own, shape(left), shape(head(whole_word(text, found), LINE_BYTES))));
    [narrow, middle, digest((middle, shape(right)))]
}

/// A cheap digest of the bytes beside a match, without digits and blanks.
fn glimpse(text: &str, found: &Range<usize>) -> u64 {
    const SIDE: usize = 6;
    let (before, after) = (&text.as_bytes()[..found.start], &text.as_bytes()[found.end..]);
    fold(&before[before.len().saturating_sub(SIDE)..]).rotate_left(32)
        ^ fold(&after[..after.len().min(SIDE)])
}

/// The part of `span` near `found`.
fn around<'a>(text: &'a str, span: &Range<usize>, found: &Range<usize>) -> &'a str {
    let start = text.ceil_char_boundary(span.start.max(found.start.saturating_sub(LINE_BYTES)));
    head(&text[start..span.end], 3 * LINE_BYTES)
}

/// The same for texts that differ only in blanks and digits.
fn shape(text: &str) -> u64 {
    fold(text.as_bytes())
}

fn fold(bytes: &[u8]) -> u64 {
    let kept = bytes.iter().filter(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace());
    kept.fold(0, |sum: u64, byte| sum.wrapping_mul(0x100_0000_01b3) ^ u64::from(*byte))
}

fn digest(value: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(value)
}

fn is_in_longer_word(text: &str, range: &Range<usize>) -> bool {
    (text[..range.start].ends_with(is_word) || text[range.end..].starts_with(is_word))
        && !range.is_empty()
        && text[range.clone()].chars().all(is_word)
}

/// `range` with the letters that run into it.
fn whole_word<'a>(text: &'a str, range: &Range<usize>) -> &'a str {
    let before = text[..range.start].chars().rev().take(REACH).take_while(|c| is_word(*c));
    let after = text[range.end..].chars().take(REACH).take_while(|c| is_word(*c));
    let start = range.start - before.map(char::len_utf8).sum::<usize>();
    &text[start..range.end + after.map(char::len_utf8).sum::<usize>()]
}
