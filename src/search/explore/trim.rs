//! Trimming a definition to the lines that matter.

use std::ops::RangeInclusive;

use super::Node;
use crate::search::rank::{Weighed, excerpt};
use crate::syntax::chunks::ProseDetector;
use crate::text::{Lines, clip, head};

/// Stands for lines that are left out.
pub const GAP: &str = "…";
/// A longer line is clipped.
const LINE_BYTES: usize = 200;
/// A lone line of up to this many bytes is shown, because a gap would be no shorter.
const SHORTEST_GAP: usize = 4;
/// A statement's brackets are followed for this many lines.
const STATEMENT_LINES: u32 = 6;
/// Of a longer body, only the start and the marked lines are considered.
const MOST_LINES: usize = 2000;
const SUMMARY_LINES: usize = 3;

/// What each kind of line is worth.
const SIGNATURE: f32 = 100.0;
const MARKED: f32 = 10.0;
const SUMMARY: f32 = 8.0;
const MATCHING: f32 = 1.0;
const CODE: f32 = 0.5;
const COMMENT: f32 = 0.1;

/// Lines that are shown together or not at all.
struct Statement {
    lines: RangeInclusive<u32>,
    indent: usize,
    bytes: usize,
    worth: f32,
    /// The statement that opens its block.
    opener: Option<usize>,
}

/// What a node's lines would take if none were left out.
pub fn whole_bytes(lines: &Lines, node: &Node) -> usize {
    span(node).take(MOST_LINES).map(|number| cost(lines, number)).sum()
}

/// The lines to show in `budget` bytes: the signature, then the `marked` lines and those with the
/// query's words, each with the lines that open its blocks, then other code. `None` is a gap.
pub fn trimmed(
    lines: &Lines,
    node: &Node,
    marked: &[u32],
    terms: &[Weighed],
    budget: usize,
) -> Vec<Option<u32>> {
    let all = statements(lines, node, marked, terms);
    let mut allowed = budget;
    loop {
        let rows = with_gaps(lines, span(node), chosen(&all, allowed));
        let bytes: usize =
            rows.iter().map(|row| row.map_or(GAP.len() + 1, |it| cost(lines, it))).sum();
        if bytes <= budget || allowed == 0 {
            return rows;
        }
        allowed = allowed.saturating_sub((bytes - budget).max(budget / 20));
    }
}

/// The best statements within `budget`, and the very best in any case.
fn chosen(all: &[Statement], budget: usize) -> impl Iterator<Item = u32> {
    let mut order: Vec<usize> = (0..all.len()).collect();
    order.sort_by(|&a, &b| all[b].worth.total_cmp(&all[a].worth));
    let (mut left, mut is_chosen) = (budget, vec![false; all.len()]);
    for (place, at) in order.into_iter().enumerate() {
        let outwards = std::iter::successors(Some(at), |&it| all[it].opener);
        let mut wanted: Vec<usize> = outwards.take_while(|&it| !is_chosen[it]).collect();
        let bytes = |wanted: &[usize]| wanted.iter().map(|&it| all[it].bytes).sum::<usize>();
        if bytes(&wanted) > left && all[at].worth >= MARKED {
            wanted.truncate(1);
        }
        if bytes(&wanted) <= left || place == 0 {
            left = left.saturating_sub(bytes(&wanted));
            wanted.into_iter().for_each(|it| is_chosen[it] = true);
        } else if all[at].worth < MATCHING {
            // The other lines are taken in order until one does not fit. Scattered ones would say little.
            break;
        }
    }
    all.iter().zip(is_chosen).filter(|it| it.1).flat_map(|it| it.0.lines.clone())
}

/// Marks each gap, or fills it if it holds no more than a closing bracket. Empty lines are dropped.
fn with_gaps(
    lines: &Lines,
    span: RangeInclusive<u32>,
    chosen: impl Iterator<Item = u32>,
) -> Vec<Option<u32>> {
    let (mut rows, mut next) = (Vec::new(), *span.start());
    for number in chosen.chain([span.end() + 1]) {
        let mut skipped = (next..number).filter(|&it| cost(lines, it) > 0);
        match (skipped.next(), skipped.next()) {
            (None, _) => {}
            (Some(only), None) if lines.get(only).trim().len() <= SHORTEST_GAP => {
                rows.push(Some(only))
            }
            _ => rows.push(None),
        }
        rows.extend(span.contains(&number).then_some(Some(number)));
        next = number + 1;
    }
    rows
}

/// A line as it is shown.
pub fn numbered(lines: &Lines, number: u32) -> String {
    format!("{number}\t{}", clip(lines.get(number).trim_end(), LINE_BYTES))
}

/// A definition's lines with the comment above it.
fn span(node: &Node) -> RangeInclusive<u32> {
    node.first_line()..=*node.lines.end()
}

fn statements(lines: &Lines, node: &Node, marked: &[u32], terms: &[Weighed]) -> Vec<Statement> {
    let (mut prose, mut all) = (ProseDetector::new(node.file.language()), Vec::<Statement>::new());
    let name_line = node.definition.as_ref().map_or(0, |it| it.name_line);
    let best_term = terms.iter().map(|it| it.worth).fold(f32::EPSILON, f32::max);
    let (mut depth, mut summary_left, mut blocks) = (0, SUMMARY_LINES, Vec::<usize>::new());
    for (at, number) in span(node).enumerate() {
        if at >= MOST_LINES && !marked.contains(&number) {
            continue;
        }
        let line = head(lines.get(number), LINE_BYTES);
        let is_prose = prose.is_prose(line) && node.file.language().is_some();
        if line.trim().is_empty() {
            continue;
        }
        let is_worded = line.contains(char::is_alphabetic);
        let hits =
            excerpt::terms_in(line, terms).iter().map(|it| it.worth).sum::<f32>() / best_term;
        // The comment above, or the one right below the signature, starts with a summary.
        let may_sum_up = all.last().is_none_or(|it| *it.lines.start() <= name_line + 3);
        let worth = if number == name_line {
            SIGNATURE
        } else if marked.contains(&number) {
            MARKED + hits
        } else if is_prose && may_sum_up && summary_left > 0 {
            summary_left -=
                if line.trim_end().ends_with('.') { summary_left } else { is_worded.into() };
            SUMMARY
        } else if is_prose {
            COMMENT
        } else if hits >= 0.5 {
            MATCHING + hits.min(3.0)
        } else {
            CODE
        };
        let is_continued = |it: &&mut Statement| {
            depth > 0
                && *it.lines.end() + 1 == number
                && number - it.lines.start() < STATEMENT_LINES
        };
        if let Some(open) = all.last_mut().filter(is_continued) {
            open.lines = *open.lines.start()..=number;
            (open.bytes, open.worth) = (open.bytes + cost(lines, number), open.worth.max(worth));
        } else {
            let indent = line.len() - line.trim_start().len();
            if !is_prose {
                blocks.retain(|&it| all[it].indent < indent);
            }
            let opener = blocks.last().copied().filter(|_| !is_prose);
            blocks.extend((!is_prose && is_worded).then_some(all.len()));
            let (lines, bytes) = (number..=number, cost(lines, number));
            all.push(Statement { lines, indent, bytes, worth, opener });
            depth = 0;
        }
        if !is_prose {
            depth +=
                line.matches(['(', '[']).count() as i32 - line.matches([')', ']']).count() as i32;
        }
        // A callback's body is a block of statements, although it stands inside a call.
        if line.trim_end().ends_with('{') {
            depth = 0;
        }
    }
    all
}

fn cost(lines: &Lines, number: u32) -> usize {
    match lines.get(number).trim_end().len() {
        0 => 0,
        length => length.min(LINE_BYTES + GAP.len()) + number.ilog10() as usize + "1\t\n".len(),
    }
}
