//! The definitions that are shown with their source, sharing one budget.

use super::header;
use crate::search::explore::{Exploration, Link, Node, trim};
use crate::text::Lines;

pub struct Sources {
    pub lines: Vec<String>,
    pub is_trimmed: bool,
}

/// `links` are the calls that the answer lists, whose lines are kept.
pub fn render(found: &Exploration, shown: &[usize], links: &[Link], budget: usize) -> Sources {
    let read = |&at: &usize| {
        let source = found.graph.nodes[at].file.read()?;
        source.facts().map(|_| (at, source.readable().into_owned()))
    };
    let sources: Vec<_> = shown.iter().filter_map(read).collect();
    let mut entries: Vec<_> = sources
        .iter()
        .map(|(at, text)| {
            let (node, lines) = (&found.graph.nodes[*at], Lines::new(text));
            let need = trim::whole_bytes(&lines, node) + header(node).len();
            (*at, node, lines, need)
        })
        .collect();
    // The short ones go first, so that the long ones share what they leave.
    let claim = |node: &Node| node.score.sqrt();
    entries.sort_by(|a, b| (a.3 as f32 / claim(a.1)).total_cmp(&(b.3 as f32 / claim(b.1))));
    let (mut left, mut claims) = (budget, entries.iter().map(|it| claim(it.1)).sum::<f32>());
    let (mut blocks, mut is_trimmed) = (Vec::new(), false);
    for (at, node, lines, _) in &entries {
        let share = (left as f32 * (claim(node) / claims).min(1.0)) as usize;
        let marked = marked_lines(found, *at, links);
        let mut block = vec![header(node)];
        let room = share.saturating_sub(block[0].len() + 2);
        for row in trim::trimmed(lines, node, &marked, &found.terms, room) {
            block.push(row.map_or(trim::GAP.into(), |number| trim::numbered(lines, number)));
            is_trimmed |= row.is_none();
        }
        block.push(String::new());
        left = left.saturating_sub(block.iter().map(|line| line.len() + 1).sum());
        claims -= claim(node);
        blocks.push((shown.iter().position(|it| it == at), block));
    }
    blocks.sort();
    Sources { lines: blocks.into_iter().flat_map(|(_, block)| block).collect(), is_trimmed }
}

/// The lines of a function's listed calls, or those that name a type's members.
fn marked_lines(found: &Exploration, at: usize, links: &[Link]) -> Vec<u32> {
    let node = &found.graph.nodes[at];
    let Some(owner) = node.definition.as_ref().filter(|it| it.kind.is_type()) else {
        return links.iter().filter(|it| it.caller == at).map(|it| it.line).collect();
    };
    let (scope, all) =
        (owner.qualified_name(), node.file.facts().into_iter().flat_map(|it| it.definitions()));
    all.filter(|it| it.scope == scope && it.kind.is_callable())
        .map(|it| it.name_line)
        .take(200)
        .collect()
}
