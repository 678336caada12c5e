//! Short diffs of edits.

use std::ops::Range;
use std::time::Duration;

use similar::{ChangeTag, DiffTag, TextDiff};

use super::clip_around;

const LINE_BYTES: usize = 200;
/// Comparing more would take hundreds of megabytes.
const MOST_LINES: usize = 400_000;
pub(super) const PATIENCE: Duration = Duration::from_millis(300);

/// Unified-diff lines with `context` lines around each change. `@@ 12` gives a hunk's first new line.
pub fn lines(before: &str, after: &str, context: usize) -> Vec<String> {
    let (Some(old), Some(new)) = (split(before), split(after)) else {
        return vec![format!("No diff is made of a file of over {MOST_LINES} lines.")];
    };
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(context) {
        lines.push(format!("@@ {}", hunk[0].new_range().start + 1));
        for step in &hunk {
            let first_lines = old.get(step.old_range().start).zip(new.get(step.new_range().start));
            let focus = first_lines.map_or(0, |(old, new)| {
                old.bytes().zip(new.bytes()).position(|(a, b)| a != b).unwrap_or(0)
            });
            for change in diff.iter_changes(step) {
                let sign = match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                };
                let line = change.value().trim_end_matches(['\r', '\n']);
                lines.push(format!("{sign}{}", clip_around(line, focus, LINE_BYTES)));
            }
        }
    }
    lines
}

/// Where the lines that an edit leaves as they are stand afterwards.
pub struct KeptLines(Vec<(Range<usize>, usize)>);

impl KeptLines {
    pub fn new(before: &str, after: &str) -> Self {
        let (old, new) = split(before).zip(split(after)).unwrap_or_default();
        let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
        let kept = diff.ops().iter().filter(|it| it.tag() == DiffTag::Equal);
        Self(kept.map(|it| (it.old_range(), it.new_range().start)).collect())
    }

    /// Lines count from 1. `None` for a line that is changed or removed.
    pub fn after(&self, line: u32) -> Option<u32> {
        let index = (line as usize).checked_sub(1)?;
        let (old, new_start) = self.0.get(self.0.partition_point(|it| it.0.end <= index))?;
        Some((new_start + index.checked_sub(old.start)? + 1) as u32)
    }
}

/// The library would also break lines at a lone CR.
fn split(text: &str) -> Option<Vec<&str>> {
    let lines: Vec<&str> = text.split_inclusive('\n').take(MOST_LINES + 1).collect();
    (lines.len() <= MOST_LINES).then_some(lines)
}
