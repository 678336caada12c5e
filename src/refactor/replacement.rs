//! Replacing literal text in one file.

use std::ops::Range;

use anyhow::{Result, anyhow, bail, ensure};

use super::{OpenFile, Planner};
use crate::text::{Lines, Splice, clip, count, matching};

const LISTED_LINES: usize = 20;

pub struct Replacement<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// Which match, from 1. With 0 it is all of them, and with `None` the only one.
    pub occurrence: Option<usize>,
}

impl Replacement<'_> {
    /// Gives the number of matches replaced.
    pub fn plan(&self, planner: &mut Planner, file: &OpenFile) -> Result<usize> {
        let (path, text) = (&file.place.relative, file.document.text());
        // A caller who copied the first line may have the mark, which the text leaves out.
        let (old, new) = match self.old.strip_prefix('\u{feff}') {
            Some(rest) if !text.contains(self.old) => {
                (rest, self.new.trim_start_matches('\u{feff}'))
            }
            _ => (self.old, self.new),
        };
        let matches = choose(path, text, old, self.occurrence)?;
        planner.check_size(&file.place, matches.len().saturating_mul(new.len()))?;
        // Arguments that differ only in line endings ask for just that change.
        let is_about_endings = old != new && old.replace("\r\n", "\n") == new.replace("\r\n", "\n");
        let mut fitter = matching::Fitter::new(text);
        let splice = |range: &Range<usize>| match is_about_endings {
            true => Splice { range: range.clone(), text: new.into() },
            false => fitter.splice(range.clone(), new),
        };
        planner.splice(file, &matches.iter().map(splice).collect::<Vec<_>>())?;
        Ok(matches.len())
    }
}

fn choose(
    path: &str,
    text: &str,
    old: &str,
    occurrence: Option<usize>,
) -> Result<Vec<Range<usize>>> {
    matching::check_match_count(text, old)?;
    let matches = match occurrence {
        Some(_) => matching::find(text, old),
        None => matching::find_overlapping(text, old),
    };
    ensure!(!matches.is_empty(), miss(path, text, old));
    let places = || {
        let lines = Lines::new(text);
        let numbers =
            matches.iter().take(LISTED_LINES).map(|found| lines.number_at(found.start).to_string());
        let more = if matches.len() > LISTED_LINES { ", …" } else { "" };
        let noun = if matches.len() == 1 { "line" } else { "lines" };
        format!(
            "{} in {path}, at {noun} {}{more}",
            count(matches.len(), "match"),
            numbers.collect::<Vec<_>>().join(", ")
        )
    };
    match occurrence {
        None if matches.array_windows().any(|[one, next]| next.start < one.end) => bail!(
            "old_str has {}, which overlap. Nothing was changed. Add neighbouring text to make it unique.",
            places()
        ),
        None if matches.len() > 1 => bail!(
            "old_str has {}. Nothing was changed. Add neighbouring text to make it unique, or set occurrence (0 for all).",
            places()
        ),
        None | Some(0) => Ok(matches),
        Some(number) => matches.get(number - 1).map(|found| vec![found.clone()]).ok_or_else(|| {
            anyhow!("there is no occurrence {number}: old_str has {}. Nothing was changed. Give a lower one.", places())
        }),
    }
}

fn miss(path: &str, text: &str, old: &str) -> String {
    let (lines, start) =
        (Lines::new(text), format!("old_str is not in {path}. Nothing was changed."));
    let Some(near) = matching::nearest(&lines, old) else {
        return format!("{start} Read the file again, and copy the text exactly.");
    };
    let (first, last) = near.into_inner();
    let found = &text[lines.range(first, last)];
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    let hint = if visible(found).contains(&visible(old)) {
        "differs only in whitespace"
    } else {
        "is below"
    };
    let shown: Vec<_> =
        (first..=last).take(LISTED_LINES).map(|number| clip(lines.get(number), 300)).collect();
    format!(
        "{start} The nearest text {hint}; copy it exactly.\n{path}:{first}-{last}\n{}",
        shown.join("\n")
    )
}
