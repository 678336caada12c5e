//! The parts of a review: one for each changed definition, and one for what else is new about a file.

use crate::search::changes::{DefinitionChange, DiffLine, FileChange, Nature};
use crate::text::{clip_around, count, pattern};
use crate::tools::render;

const LINE_BYTES: usize = 200;
/// Room for the line that says how much of a diff is cut.
const CUT_BYTES: usize = 28;

pub struct Entry<'a> {
    /// The definition that it is about, and its file.
    pub change: Option<(&'a str, &'a DefinitionChange)>,
    pub header: String,
    diff: Vec<String>,
    /// Lines about its callers and tests.
    pub context: Vec<String>,
}

pub fn of(files: &[FileChange]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for file in files {
        let known = entries.len();
        let event = file_event(file);
        let outside = file.definitions.first().filter(|change| change.definition.is_none());
        let header = match (event, outside) {
            (Some(event), _) => Some(format!("{}: {event}", file.path)),
            (None, Some(change)) => {
                let line =
                    change.diff.iter().find(|line| line.sign != ' ').map_or(1, |it| it.number);
                let place = if file.definitions.len() > 1 { " outside definitions" } else { "" };
                Some(format!("{}:{line} changed{place}", file.path))
            }
            (None, None) if file.definitions.is_empty() => Some(format!(
                "{}: only blank lines, or where its definitions are, changed",
                file.path
            )),
            (None, None) => None,
        };
        entries.extend(header.map(|header| Entry::new(header, outside)));
        // Beside other changes, a lock file's diff only takes up room.
        if files.len() > 1 && pattern!(r"[.-]lock(\.json|\.yaml)?$|go\.sum$").is_match(&file.path) {
            entries[known..].iter_mut().for_each(|entry| {
                entry.diff = vec!["… a lock file; give it as file_pattern for its diff".into()]
            });
        }
        for change in &file.definitions {
            let Some(definition) = &change.definition else { continue };
            let what = match &change.nature {
                Nature::Added => "added".to_owned(),
                Nature::Removed => "removed from these lines".to_owned(),
                Nature::Changed => "changed".to_owned(),
                Nature::NewSignature => "new signature".to_owned(),
                Nature::Moved { path, name } if *path == file.path => {
                    format!("renamed from {name}")
                }
                Nature::Moved { path, .. } => format!("moved from {path}"),
            };
            let header = format!("{}: {what}", render::located(&file.path, definition));
            entries.push(Entry {
                change: Some((&file.path, change)),
                ..Entry::new(header, Some(change))
            });
        }
    }
    entries
}

/// "a.py: added, 3 definitions (+40 -0)"
pub fn file_summary(file: &FileChange) -> String {
    let definitions = match file.definitions.iter().filter(|it| it.definition.is_some()).count() {
        0 => String::new(),
        number => format!(", {}", count(number, "definition")),
    };
    format!(
        "{}: {}{definitions}{}",
        file.path,
        file_event(file).unwrap_or("changed".into()),
        size(file.size())
    )
}

/// What happened to the file itself.
fn file_event(file: &FileChange) -> Option<String> {
    let event = match (&file.moved_from, &file.before, &file.after) {
        (Some(from), ..) => Some(format!("moved from {from}")),
        (_, None, _) => Some("new file".to_owned()),
        (_, _, None) => Some("file deleted".to_owned()),
        _ if !file.is_compared => Some("changed".to_owned()),
        _ => None,
    };
    match (event, &file.remark) {
        (Some(event), Some(remark)) => Some(format!("{event}; {remark}")),
        (event, remark) => event.or(remark.clone()),
    }
}

fn size(lines: (usize, usize)) -> String {
    match lines {
        (0, 0) => String::new(),
        (added, removed) => format!(" (+{added} -{removed})"),
    }
}

impl Entry<'_> {
    fn new(header: String, change: Option<&DefinitionChange>) -> Self {
        let header = header + &size(change.map(DefinitionChange::size).unwrap_or_default());
        Self {
            change: None,
            header,
            diff: change.map(diff_lines).unwrap_or_default(),
            context: Vec::new(),
        }
    }

    /// Its size with all of its diff cut.
    pub fn least_bytes(&self) -> usize {
        let cut = if self.diff.is_empty() { 0 } else { CUT_BYTES };
        self.header.len() + 2 + cut + self.context.iter().map(|line| line.len() + 1).sum::<usize>()
    }

    pub fn diff_bytes(&self) -> usize {
        self.diff.iter().map(|line| line.len() + 1).sum()
    }

    /// With at most `room` bytes of its diff.
    pub fn text(&self, mut room: usize) -> String {
        let fits =
            |line: &&String| room.checked_sub(line.len() + 1).map(|rest| room = rest).is_some();
        let mut lines: Vec<&str> = self.diff.iter().take_while(fits).map(String::as_str).collect();
        let cut = format!("… {}", count(self.diff.len() - lines.len(), "more line"));
        lines.extend((lines.len() < self.diff.len()).then_some(cut.as_str()));
        let lines = ["", &self.header]
            .into_iter()
            .chain(lines)
            .chain(self.context.iter().map(String::as_str));
        lines.collect::<Vec<_>>().join("\n")
    }
}

/// `@@ 12` gives the number of the next line, wherever that does not follow from the one before.
fn diff_lines(change: &DefinitionChange) -> Vec<String> {
    let is_whole = matches!(change.nature, Nature::Added | Nature::Removed);
    let (mut lines, mut next) = (Vec::new(), 0);
    for (at, DiffLine { sign, number, text }) in change.diff.iter().enumerate() {
        if *number != next && !is_whole {
            lines.push(format!("@@ {number}"));
        }
        next = number + u32::from(*sign != '-');
        // A long line is shown where it differs from the one that it replaces.
        let neighbours =
            [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| change.diff.get(at?));
        let counterpart = neighbours.into_iter().find(|it| it.sign != *sign && it.sign != ' ');
        let focus =
            counterpart.and_then(|it| it.text.bytes().zip(text.bytes()).position(|(a, b)| a != b));
        lines.push(format!("{sign}{}", clip_around(text, focus.unwrap_or(0), LINE_BYTES)));
    }
    lines
}
