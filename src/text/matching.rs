//! Finding literal text whatever its line endings, and fitting new text to those around it.

use std::ops::{Range, RangeInclusive};

use anyhow::{Result, ensure};
use memchr::memmem;
use similar::TextDiff;

use super::words::is_word;
use super::{LineEndings, Lines, Splice, diff};

const MOST_MATCHES: usize = 1_000_000;

/// Every place where `needle` stands, without overlaps. LF and CRLF match each other.
pub fn find(text: &str, needle: &str) -> Vec<Range<usize>> {
    Unified::new(text).find(needle, false)
}

/// Like [`find`], but stops at the first two matches that overlap, having listed both.
pub fn find_overlapping(text: &str, needle: &str) -> Vec<Range<usize>> {
    Unified::new(text).find(needle, true)
}

/// Refuses a needle with so many matches that a list of them would take gigabytes.
pub fn check_match_count(text: &str, needle: &str) -> Result<()> {
    let unified = |text: &str| text.replace("\r\n", "\n");
    ensure!(
        text.len() <= MOST_MATCHES
            || unified(text).matches(&unified(needle)).nth(MOST_MATCHES).is_none(),
        "the text has more than {MOST_MATCHES} matches in one file. Nothing was changed. Give a longer one."
    );
    Ok(())
}

/// Replaces `range` of `text`. New lines end as their neighbours do, and a start or an end that
/// `replacement` merely repeats keeps its bytes.
pub fn splice(text: &str, range: Range<usize>, replacement: &str) -> Splice {
    Fitter::new(text).splice(range, replacement)
}

/// Makes each [`splice`] of ascending ranges, in time linear in the text however long its lines are.
pub struct Fitter<'a> {
    text: &'a str,
    has_breaks: bool,
    /// The ending of the line last looked at, and where the next line starts.
    ending: &'static str,
    next_line: usize,
    may_only_insert: bool,
}

impl<'a> Fitter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            has_breaks: text.contains('\n'),
            ending: "\n",
            next_line: 0,
            may_only_insert: true,
        }
    }

    /// For the text of a notebook's cells, where an edit finds its cell by the text that it replaces.
    /// A replacement that only adds to its match then replaces all of the match.
    pub fn for_cells(text: &'a str) -> Self {
        Self { may_only_insert: false, ..Self::new(text) }
    }

    pub fn splice(&mut self, range: Range<usize>, replacement: &str) -> Splice {
        let (text, new) = (self.text, replacement.replace("\r\n", "\n"));
        let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        };
        let old = Unified::new(&text[range.clone()]);
        let head = same(&mut old.text.chars().zip(new.chars()));
        let tail = same(&mut old.text[head..].chars().rev().zip(new[head..].chars().rev()));
        let is_trimmed = self.may_only_insert || head + tail < old.text.len();
        let (head, tail) = if is_trimmed { (head, tail) } else { (0, 0) };
        let start = range.start + old.original_offset(head);
        let end = range.start + old.original_offset(old.text.len() - tail);
        let changed = &new[head..new.len() - tail];
        if !changed.contains('\n') {
            return Splice { range: start..end, text: changed.into() };
        }
        if !self.has_breaks {
            // A text without a line break has no endings of its own to follow.
            self.ending = line_ending_at(replacement, 0);
        } else if start >= self.next_line {
            self.ending = line_ending_at(text, start);
            self.next_line = text[start..].find('\n').map_or(usize::MAX, |at| start + at + 1);
        }
        Splice { range: start..end, text: with_endings(changed, &text[start..end], self.ending) }
    }
}

/// `new` with the line endings of the `old` lines that it keeps or rewrites, and `usual` for the rest.
fn with_endings(new: &str, old: &str, usual: &str) -> String {
    if LineEndings::of(old) != Some(LineEndings::Mixed) {
        return new.replace('\n', usual);
    }
    let raw: Vec<&str> = old.split_inclusive('\n').collect();
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.split('\n').collect());
    let mut endings = vec![usual; new.len()];
    for step in TextDiff::configure().timeout(diff::PATIENCE).diff_slices(&old, &new).ops() {
        for (from, to) in step.old_range().zip(step.new_range()) {
            endings[to] =
                Some(&raw[from][old[from].len()..]).filter(|it| !it.is_empty()).unwrap_or(usual);
        }
    }
    endings[new.len() - 1] = "";
    new.into_iter().zip(endings).flat_map(|(line, ending)| [line, ending]).collect()
}

/// The ending of the line that holds `offset`, or else of the line before.
fn line_ending_at(text: &str, offset: usize) -> &'static str {
    let bytes = text.as_bytes();
    let after = memchr::memchr(b'\n', &bytes[offset..]).map(|at| offset + at);
    match after.or_else(|| memchr::memrchr(b'\n', &bytes[..offset])) {
        Some(at) if bytes[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

/// Whether no letter, digit or `_` runs into `range` from either side.
fn is_whole_word(text: &str, range: Range<usize>) -> bool {
    !text[..range.start].ends_with(is_word) && !text[range.end..].starts_with(is_word)
}

/// The offsets at which `word` stands as a whole word.
pub fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(text.as_bytes(), word)
        .filter(move |&at| !word.is_empty() && is_whole_word(text, at..at + word.len()))
}

/// The lines most like `needle`, if any are alike enough to be what was meant.
pub fn nearest(lines: &Lines, needle: &str) -> Option<RangeInclusive<u32>> {
    const ANCHORS: usize = 3;
    const MOST_LINES: usize = 50_000;
    let wanted: Vec<Vec<u16>> =
        needle.trim_matches(['\r', '\n']).lines().take(MOST_LINES).map(pairs).collect();
    let found: Vec<Vec<u16>> =
        (1..=lines.count()).take(MOST_LINES).map(|number| pairs(lines.get(number))).collect();
    // Scoring only the longest lines keeps this linear in the file.
    let mut anchors: Vec<usize> = (0..wanted.len()).collect();
    anchors.sort_by_key(|&at| std::cmp::Reverse(wanted[at].len()));
    anchors.truncate(ANCHORS);
    let score = |start: usize| -> f64 {
        let likeness = |&at: &usize| found.get(start + at).map_or(0.0, |f| share(&wanted[at], f));
        anchors.iter().map(likeness).sum::<f64>() / anchors.len().max(1) as f64
    };
    let (start, best) =
        (0..found.len()).rev().map(|at| (at, score(at))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let last = (start + wanted.len()).min(found.len());
    (best >= 0.45).then_some(start as u32 + 1..=last as u32)
}

/// The sorted pairs of neighbouring bytes of a line, blanks and case aside.
fn pairs(line: &str) -> Vec<u16> {
    let visible = line.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(400);
    let bytes: Vec<u8> = visible.map(|byte| byte.to_ascii_lowercase()).collect();
    let mut pairs: Vec<u16> = bytes.windows(2).map(|p| u16::from_le_bytes([p[0], p[1]])).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Mostly how much of `wanted` is in `found`, since it may be only part of a line.
fn share(wanted: &[u16], found: &[u16]) -> f64 {
    let common = wanted.iter().filter(|pair| found.binary_search(pair).is_ok()).count();
    common as f64 / (0.8 * wanted.len() as f64 + 0.2 * found.len() as f64).max(1.0)
}

/// A text with every CRLF written as LF.
pub struct Unified<'a> {
    original: &'a str,
    pub text: String,
    /// The offsets in `text` of the LFs that lost their CR.
    shortened: Vec<usize>,
}

impl<'a> Unified<'a> {
    pub fn new(original: &'a str) -> Self {
        let breaks = original.match_indices("\r\n").enumerate();
        let shortened = breaks.map(|(earlier, (at, _))| at - earlier).collect();
        Self { original, text: original.replace("\r\n", "\n"), shortened }
    }

    pub fn original_offset(&self, offset: usize) -> usize {
        offset + self.shortened.partition_point(|&at| at < offset)
    }

    fn find(&self, needle: &str, overlapping: bool) -> Vec<Range<usize>> {
        // A needle that ends inside a CRLF has no place in the unified text.
        if needle.ends_with('\r') {
            return occurrences(self.original, needle, overlapping);
        }
        occurrences(&self.text, &needle.replace("\r\n", "\n"), overlapping)
            .into_iter()
            .map(|found| self.original_offset(found.start)..self.original_offset(found.end))
            .collect()
    }
}

fn occurrences(text: &str, needle: &str, overlapping: bool) -> Vec<Range<usize>> {
    let finder = memmem::Finder::new(needle);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut from = 0;
    while !needle.is_empty()
        && let Some(at) = finder.find(&text.as_bytes()[from..])
    {
        let start = from + at;
        let overlaps = found.last().is_some_and(|last| start < last.end);
        found.push(start..start + needle.len());
        if overlaps {
            break;
        }
        from = start + if overlapping { 1 } else { needle.len() };
    }
    found
}
