//! Reads on inside a class or namespace that is too long for one parse.

use std::ops::Range;

use foldhash::HashSet;

use super::{Extracted, Input, MAX_DEFINITIONS};
use crate::syntax::Code;
use crate::syntax::budget::Budget;
use crate::syntax::rewritten::Rewritten;

/// Parses the rest of `text` from its last member found, under the heads of the blocks around it.
pub(super) fn nested(code: &Code, text: &str, mut read: Extracted, budget: &Budget) -> Extracted {
    let first = read.found.clone();
    let mut reached = 0;
    while read.is_cut && !budget.is_spent() && read.found.len() < MAX_DEFINITIONS {
        let starts = read.found.iter().filter_map(|one| {
            let before = text.get(..one.bytes.start)?.trim_end_matches([' ', '\t']);
            before.ends_with('\n').then_some(before.len())
        });
        let Some(start) = starts.max().filter(|start| *start > reached) else { break };
        reached = start;
        let mut rest = Rewritten::default();
        rest.push(code.language.spec().recovery.opening, 0..0);
        for bytes in heads_above(text, start).into_iter().rev().chain(Some(start..text.len())) {
            rest.push(&text[bytes.clone()], bytes);
        }
        let rest = super::find(code, Input::Rewritten(&rest), budget);
        let again: HashSet<usize> = rest.found.iter().map(|one| one.name.offset).collect();
        read.found.retain(|one| !again.contains(&one.name.offset));
        read.found.extend(rest.found);
        read.is_cut = rest.is_cut;
    }
    read.superseding(first)
}

/// The lines that open the blocks around the line at `start`, by indentation and innermost first.
fn heads_above(text: &str, start: usize) -> Vec<Range<usize>> {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let (mut heads, mut end) = (Vec::new(), start);
    let mut below = indent_of(&text[start..]);
    for line in text[..start].split_inclusive('\n').rev() {
        let (indent, code) = (indent_of(line), line.trim_ascii());
        if indent < below && code.starts_with(|c: char| c.is_alphabetic() || c == '{') {
            heads.push(end - line.len()..end);
            // A brace on its own line is as deep as the head that it follows.
            below = indent + usize::from(code == "{");
        }
        end -= line.len();
    }
    heads
}
