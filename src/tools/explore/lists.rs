//! The lists that follow the source: a tree of calls, then callers, tests and other hits.

use std::fmt::Write;

use super::header;
use crate::search::explore::{Exploration, Link, Node};
use crate::text::clip;

/// A larger tree would bury the calls that matter.
const MOST_MEMBERS: usize = 18;
/// For each place in the tree, this many of the best nodes are considered.
const MOST_OFFERS: usize = 60;
const MOST_TESTS: usize = 3;
const MOST_CALLERS: usize = 3;
const MOST_OTHERS: usize = 4;
/// What a node's score counts for if no call links it to the tree.
const UNLINKED_SHARE: f32 = 0.5;
/// What a row takes beyond its header.
const ROW_BYTES: usize = 8;

pub struct Lists {
    pub text: String,
    /// The nodes with source, callers before their callees.
    pub order: Vec<usize>,
    /// The calls in the tree.
    pub links: Vec<Link>,
    /// Whether anything is listed, which a reader could take for all there is.
    pub is_partial: bool,
}

struct Tree<'a> {
    found: &'a Exploration<'a>,
    shown: &'a [usize],
    /// The calls among the tree's members, in the order of their lines.
    links: Vec<Link>,
    visited: Vec<usize>,
    /// Calls by members that have no source shown, no caller, and no callee of their own.
    mere_callers: Vec<Link>,
    text: String,
}

impl Lists {
    /// `shown` are the nodes with source, best first.
    pub fn new(found: &Exploration, shown: &[usize], budget: usize) -> Self {
        let nodes = &found.graph.nodes;
        let tests = found.tests.iter().take(MOST_TESTS).map(|link| call_row(nodes, link));
        let tests = section("Tests:", tests, budget / 5);
        let (members, others) = choose(found, shown, budget * 6 / 7 - tests.len());

        let is_inside = |it: &&Link| members.contains(&it.caller) && members.contains(&it.callee);
        let mut links: Vec<Link> = found.graph.links.iter().filter(is_inside).copied().collect();
        links.sort_by_key(|it| it.line);
        let mut tree = Tree {
            found,
            shown,
            links,
            visited: Vec::new(),
            mere_callers: Vec::new(),
            text: String::new(),
        };
        for &member in &members {
            tree.add_from_top(member);
        }

        let is_caller = |it: &&Link| shown.contains(&it.callee) && !members.contains(&it.caller);
        let outer = found.graph.links.iter().filter(is_caller).take(MOST_CALLERS);
        let is_test = |link: &Link| found.tests.iter().any(|it| it.caller == link.caller);
        let callers = tree.mere_callers.iter().chain(outer).filter(|it| !is_test(it));
        let calls = section(
            "Calls, each under its caller (? if unsure):",
            tree.text.lines().map(str::to_owned),
            budget,
        );
        let left = |used: usize| budget.saturating_sub(calls.len() + tests.len() + used);
        let callers = section("Other callers:", callers.map(|link| call_row(nodes, link)), left(0));
        let others = section(
            "Other matches:",
            others.iter().map(|&it| header(&nodes[it])),
            left(callers.len()),
        );
        let is_partial = !(calls.is_empty() && callers.is_empty() && tests.is_empty());
        // The best definition stays first, for a reader who stops there.
        let mut order: Vec<usize> =
            tree.visited.into_iter().filter(|it| shown.contains(it)).collect();
        order.sort_by_key(|it| *it != shown[0]);
        Self {
            text: [calls, callers, tests, others].concat(),
            order,
            links: tree.links,
            is_partial,
        }
    }
}

/// The tree's members, which are the shown nodes and the best that are linked to them, and then the
/// best that are not.
fn choose(found: &Exploration, shown: &[usize], budget: usize) -> (Vec<usize>, Vec<usize>) {
    let (nodes, mut members, mut others) = (&found.graph.nodes, shown.to_vec(), Vec::new());
    let mut left =
        budget.saturating_sub(shown.iter().map(|&it| name(&nodes[it]).len() + 2 * ROW_BYTES).sum());
    let is_linked = |members: &[usize], at: usize| {
        let joins = |from, to| from == at && members.contains(&to);
        found
            .graph
            .links
            .iter()
            .any(|it| joins(it.caller, it.callee) || joins(it.callee, it.caller))
    };
    while members.len() < MOST_MEMBERS {
        let is_new = |at: &&usize| !members.contains(at) && !others.contains(*at);
        let offer = |&at: &usize| {
            let joins = is_linked(&members, at);
            let is_other = others.len() < MOST_OTHERS
                && !members.iter().any(|&it| nodes[at].holds(&nodes[it]));
            let score = nodes[at].score * if joins { 1.0 } else { UNLINKED_SHARE };
            (joins || is_other).then_some((score, at, joins))
        };
        let offers = found.ranked.iter().filter(is_new).take(MOST_OFFERS).filter_map(offer);
        let Some((_, at, joins)) = offers.min_by(|a, b| b.0.total_cmp(&a.0)) else { break };
        let Some(rest) = left.checked_sub(header(&nodes[at]).len() + ROW_BYTES) else { break };
        left = rest;
        if joins {
            members.push(at)
        } else {
            others.push(at)
        }
        while let Some(place) = others.iter().position(|&it| is_linked(&members, it)) {
            members.push(others.remove(place));
        }
    }
    (members, others)
}

impl Tree<'_> {
    /// Adds the tree that holds `member`, from its topmost caller down.
    fn add_from_top(&mut self, member: usize) {
        if self.visited.contains(&member) {
            return;
        }
        let mut upwards = vec![member];
        let is_new = |it: &Link, upwards: &[usize]| {
            !upwards.contains(&it.caller) && !self.visited.contains(&it.caller)
        };
        let score = |it: &&Link| (it.is_sure, self.found.graph.nodes[it.caller].score.to_bits());
        while let Some(link) = self
            .links
            .iter()
            .filter(|it| upwards.last() == Some(&it.callee) && is_new(it, &upwards))
            .max_by_key(score)
        {
            upwards.push(link.caller);
        }
        let top = upwards[upwards.len() - 1];
        let calls: Vec<Link> = self.links.iter().filter(|it| it.caller == top).copied().collect();
        let is_mere_caller =
            !self.shown.contains(&top) && calls.iter().all(|it| self.visited.contains(&it.callee));
        if calls.is_empty() || is_mere_caller {
            self.visited.push(top);
            self.mere_callers
                .extend(calls.into_iter().max_by_key(|it| self.shown.contains(&it.callee)));
        } else {
            self.add(top, None, 0);
        }
    }

    fn add(&mut self, at: usize, call: Option<Link>, depth: usize) {
        let (node, is_new) = (&self.found.graph.nodes[at], !self.visited.contains(&at));
        self.text += &"  ".repeat(depth);
        if is_new && !self.shown.contains(&at) {
            let _ = write!(
                self.text,
                "{}:{}-{} ",
                node.file.path(),
                node.lines.start(),
                node.lines.end()
            );
        }
        self.text += &name(node);
        if let Some(call) = call {
            let _ = write!(self.text, " at {}{}", call.line, if call.is_sure { "" } else { " ?" });
        }
        self.text.push('\n');
        if is_new {
            self.visited.push(at);
            let mut calls: Vec<Link> =
                self.links.iter().filter(|it| it.caller == at).copied().collect();
            // A helper that many call is named once, unless a caller would be left with nothing.
            let is_telling =
                |it: &Link| !self.visited.contains(&it.callee) || self.shown.contains(&it.callee);
            if call.is_some() || calls.iter().any(is_telling) {
                calls.retain(is_telling);
            }
            calls.into_iter().for_each(|it| self.add(it.callee, Some(it), depth + 1));
        }
    }
}

fn name(node: &Node) -> String {
    node.definition
        .as_ref()
        .map_or_else(|| "(top level)".into(), |it| clip(&it.qualified_name(), 200).into_owned())
}

/// `path:line Caller.name calls callee`
fn call_row(nodes: &[Node], link: &Link) -> String {
    let (caller, doubt) = (&nodes[link.caller], if link.is_sure { "" } else { " ?" });
    format!(
        "{}:{} {} calls {}{doubt}",
        caller.file.path(),
        link.line,
        name(caller),
        clip(nodes[link.callee].name(), 200)
    )
}

/// The heading and the first rows that fit, or nothing.
fn section(heading: &str, rows: impl Iterator<Item = String>, budget: usize) -> String {
    let mut text = format!("{heading}\n");
    for row in rows {
        if text.len() + row.len() >= budget {
            break;
        }
        text += &(row + "\n");
    }
    if text.len() > heading.len() + 1 { text } else { String::new() }
}
