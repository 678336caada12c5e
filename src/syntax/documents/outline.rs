//! The parts of a document, and finding one by its name or by a line.

use std::ops::Range;

use super::{Format, json, markdown, toml, without_mark, yaml};
use crate::text::{Lines, clip};

/// Larger documents have no outline.
const LARGEST: usize = 4 << 20;
/// Parts nested deeper are left to the one that holds them.
pub(super) const DEEPEST: usize = 16;
const LONGEST_NAME: usize = 200;

pub struct Outline {
    /// In the document's order, so each comes before those inside it.
    pub sections: Vec<Section>,
    /// The line at which the document stops parsing. Parts from there on are missing.
    pub broken_at: Option<u32>,
    is_prose: bool,
}

/// What stands under a heading, a key, or a place in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// A heading, a key, a TOML table's whole header, or an index such as `[2]`.
    pub name: String,
    pub parent: Option<usize>,
    pub depth: usize,
    pub start_line: u32,
    pub end_line: u32,
}

/// Collects the sections that a format's reader finds.
pub(super) struct Builder<'a> {
    pub lines: Lines<'a>,
    pub sections: Vec<Section>,
    pub broken_at: Option<u32>,
}

impl Builder<'_> {
    /// Returns the section's index.
    pub fn add(&mut self, name: &str, parent: Option<usize>, bytes: Range<usize>) -> usize {
        let last = bytes.end.saturating_sub(1).max(bytes.start);
        self.sections.push(Section {
            name: clip(name, LONGEST_NAME).replace(char::is_control, " "),
            parent,
            depth: self.depth_inside(parent),
            start_line: self.lines.number_at(bytes.start),
            end_line: self.lines.number_at(last),
        });
        self.sections.len() - 1
    }

    pub fn depth_inside(&self, parent: Option<usize>) -> usize {
        parent.map_or(0, |parent| self.sections[parent].depth + 1)
    }

    /// Ends a section at line `last`, or above it as far as lines are `is_filler`.
    pub fn end(&mut self, index: usize, last: u32, is_filler: impl Fn(&str) -> bool) {
        let first = self.sections[index].start_line;
        let mut lines = first..=last.min(self.lines.count());
        self.sections[index].end_line =
            lines.rfind(|it| !is_filler(self.lines.get(*it))).unwrap_or(first);
    }
}

impl Outline {
    /// `None` for a file that is no document, or is too large.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        let format = Format::of(path).filter(|_| text.len() <= LARGEST)?;
        let read = match format {
            Format::Markdown => markdown::read,
            Format::Yaml => yaml::read,
            Format::Json => json::read,
            Format::Toml => toml::read,
            Format::JsonWithoutOutline | Format::Xml => return None,
        };
        let text = without_mark(text);
        let mut builder =
            Builder { lines: Lines::new(text), sections: Vec::new(), broken_at: None };
        read(text, &mut builder);
        let Builder { sections, broken_at, .. } = builder;
        Some(Self { sections, broken_at, is_prose: format == Format::Markdown })
    }

    /// What its sections are called: `heading` or `key`.
    pub fn kind(&self) -> &'static str {
        if self.is_prose { "heading" } else { "key" }
    }

    /// As in `jobs.test.steps[2]` or `Guide > Install`.
    pub fn path(&self, index: usize) -> String {
        let mut path = String::new();
        for section in self.ancestry(index).collect::<Vec<_>>().into_iter().rev() {
            let Section { name, parent, .. } = &self.sections[section];
            match parent {
                Some(_) if self.is_prose => path.push_str(" > "),
                Some(_) if !name.starts_with('[') => path.push('.'),
                _ => {}
            }
            path.push_str(name);
        }
        path
    }

    /// The innermost section around `line`. A key on one line shows itself, so it does not count.
    pub fn enclosing(&self, line: u32) -> Option<usize> {
        let last = self.sections.partition_point(|it| it.start_line <= line).checked_sub(1)?;
        self.ancestry(last).find(|index| {
            let Section { start_line, end_line, .. } = self.sections[*index];
            line <= end_line && (self.is_prose || start_line < end_line)
        })
    }

    /// The sections that `id` names: by their whole path or else its end, as written or else in
    /// any case. `id@12` keeps the one around line 12.
    pub fn select(&self, id: &str) -> Vec<usize> {
        let at_line = id.rsplit_once('@').and_then(|(id, line)| Some((id, line.parse().ok()?)));
        let mut found = self.select_anywhere(id);
        if let Some((id, line)) = at_line.filter(|_| found.is_empty()) {
            found = self.select_anywhere(id);
            found.retain(|it| {
                (self.sections[*it].start_line..=self.sections[*it].end_line).contains(&line)
            });
        }
        found
    }

    fn select_anywhere(&self, id: &str) -> Vec<usize> {
        for is_exact in [true, false] {
            let wanted = self.spelled(id, is_exact);
            if wanted == "." {
                continue;
            }
            let (mut whole, mut trailing) = (Vec::new(), Vec::new());
            for index in 0..self.sections.len() {
                let path = self.spelled(&self.path(index), is_exact);
                // TOML's `[tool.ruff.lint]` is part of `tool.ruff`, though not written inside it.
                let is_table = !self.is_prose && self.sections[index].parent.is_none();
                if path == wanted || (is_table && path.starts_with(&wanted)) {
                    whole.push(index);
                } else if path.ends_with(&wanted) || (is_table && path.contains(&wanted)) {
                    trailing.push(index);
                }
            }
            if let Some(found) = [whole, trailing].into_iter().find(|found| !found.is_empty()) {
                return found;
            }
        }
        Vec::new()
    }

    /// A path with a dot before and after each part, however its parts were set apart. Loosely
    /// spelled, a heading equals its anchor: `Getting started` is `#getting-started`.
    fn spelled(&self, path: &str, is_exact: bool) -> String {
        let separators: &[char] = if self.is_prose { &['.', '>'] } else { &['.', '[', ']'] };
        let mut spelled = String::from(".");
        for part in path.split(separators) {
            let part = part.trim_matches([' ', '"', '\'', '#']);
            let before = spelled.len();
            match is_exact {
                true => spelled.push_str(part),
                false => spelled.extend(
                    part.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase),
                ),
            }
            spelled.extend((spelled.len() > before).then_some('.'));
        }
        spelled
    }

    /// A section, then those around it.
    fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.sections[*index].parent)
    }
}
