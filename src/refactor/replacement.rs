//! Replacing literal text in one file.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::IgnoredAny;

use super::{OpenFile, Planner};
use crate::syntax::Notebook;
use crate::text::matching::{self, Fitter};
use crate::text::{Lines, Splice, clip, count};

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
        let in_cells = |text: &str, line_at: &dyn Fn(usize) -> u32| {
            self.splices(planner, file, text, Fitter::for_cells(text), line_at)
        };
        let lines = Lines::new(text);
        let in_file =
            self.splices(planner, file, text, Fitter::new(text), &|offset| lines.number_at(offset));
        let splices = match Notebook::of(path, text) {
            Some(notebook) => self.in_notebook(notebook, text, in_file, in_cells)?,
            None => in_file?,
        };
        planner.splice(file, &splices)?;
        Ok(splices.len())
    }

    /// Takes the match in the JSON if that leaves it valid, and else the one in the cells' text.
    fn in_notebook(
        &self,
        notebook: Notebook,
        json: &str,
        in_json: Result<Vec<Splice>>,
        in_text: impl Fn(&str, &dyn Fn(usize) -> u32) -> Result<Vec<Splice>>,
    ) -> Result<Vec<Splice>> {
        let meets_output = in_json.iter().flatten().any(|splice| notebook.is_result(&splice.range));
        let is_valid = in_json.as_ref().is_ok_and(|splices| {
            Splice::apply(json, splices)
                .is_some_and(|after| serde_json::from_str::<IgnoredAny>(&after).is_ok())
        });
        let cells = notebook.into_cells();
        let is_in_cells = !matching::find(cells.text(), self.old).is_empty();
        if is_valid && !(meets_output && is_in_cells) {
            return in_json;
        }
        if !is_in_cells && json.contains(self.old) {
            in_json?;
            bail!(
                "that would leave the notebook's JSON invalid. Nothing was changed. Give old_str and new_str as view_code shows the cell."
            );
        }
        let lines = Lines::new(json);
        let in_cells =
            in_text(cells.text(), &|offset| lines.number_at(cells.to_file(offset..offset).start))?;
        let in_file = in_cells.iter().map(|splice| cells.splice(splice)).collect::<Option<_>>();
        in_file.context("old_str spans two cells. Nothing was changed. Edit one cell at a time.")
    }

    /// The changes of `text`, whose offsets `line_at` turns into the file's lines.
    fn splices(
        &self,
        planner: &Planner,
        file: &OpenFile,
        text: &str,
        mut fitter: Fitter,
        line_at: &dyn Fn(usize) -> u32,
    ) -> Result<Vec<Splice>> {
        // A caller who copied the first line may have the mark, which the text leaves out.
        let (old, new) = match self.old.strip_prefix('\u{feff}') {
            Some(rest) if !text.contains(self.old) => {
                (rest, self.new.trim_start_matches('\u{feff}'))
            }
            _ => (self.old, self.new),
        };
        let matches = choose(&file.place.relative, text, old, self.occurrence, line_at)?;
        planner.check_size(&file.place, matches.len().saturating_mul(new.len()))?;
        // Arguments that differ only in line endings ask for just that change.
        let is_about_endings = old != new && old.replace("\r\n", "\n") == new.replace("\r\n", "\n");
        let splice = |range: &Range<usize>| match is_about_endings {
            true => Splice { range: range.clone(), text: new.into() },
            false => fitter.splice(range.clone(), new),
        };
        Ok(matches.iter().map(splice).collect())
    }
}

fn choose(
    path: &str,
    text: &str,
    old: &str,
    occurrence: Option<usize>,
    line_at: &dyn Fn(usize) -> u32,
) -> Result<Vec<Range<usize>>> {
    matching::check_match_count(text, old)?;
    let matches = match occurrence {
        Some(_) => matching::find(text, old),
        None => matching::find_overlapping(text, old),
    };
    ensure!(!matches.is_empty(), miss(path, text, old, line_at));
    let places = || {
        let numbers =
            matches.iter().take(LISTED_LINES).map(|found| line_at(found.start).to_string());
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

fn miss(path: &str, text: &str, old: &str, line_at: &dyn Fn(usize) -> u32) -> String {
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
    let [first, last] = [first, last].map(|number| line_at(lines.range(number, number).start));
    format!(
        "{start} The nearest text {hint}; copy it exactly.\n{path}:{first}-{last}\n{}",
        shown.join("\n").replace('\0', "\n")
    )
}
