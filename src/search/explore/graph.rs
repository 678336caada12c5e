//! Definitions, the calls between them, and how a score spreads along those.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use crate::index::segment::format::StoredChunk;
use crate::index::{File, Role};
use crate::search::rank::{Weighed, excerpt};
use crate::syntax::Definition;

/// The share of a score that goes on to callees, and to callers.
const PASSED_ON: [f32; 2] = [1.0, 0.6];
/// A score spreads over this many links, and keeps this share at each after the first.
const STEPS: usize = 3;
const DECAY: f32 = 0.6;
/// Added to the appeal of a node's neighbours before its score is shared among them, so that a sole
/// callee that fits the query badly does not get all of it.
const LEAK: f32 = 0.3;
/// The appeal of a function that has no word of the query.
const LEAST_APPEAL: f32 = 0.15;
const APPEAL_WITHOUT_BODY: f32 = 0.25;
const LINES_FOR_HALF_APPEAL: f32 = 6.0;
/// What a link counts for if it leaves its file, and if it is unsure.
const ACROSS_FILES: f32 = 0.6;
const UNSURE: f32 = 0.5;
/// A node with less than this share of the best score is not worth a mention.
const LEAST_SHARE: f32 = 0.01;

#[derive(Default)]
pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    /// At most one for each pair of nodes.
    pub links: Vec<Link>,
    linked: HashSet<(usize, usize)>,
    /// Each node's index, by its file's id, its first byte and whether it is a definition.
    places: HashMap<(u32, usize, bool), usize>,
    outlines: HashMap<u32, Vec<Definition<&'a str>>>,
}

/// A definition, or lines that belong to none.
pub struct Node<'a> {
    pub file: File<'a>,
    pub role: Role,
    pub definition: Option<Definition<&'a str>>,
    pub lines: RangeInclusive<u32>,
    /// How likely the ranker finds it, where its best hit has 1.
    pub odds: f32,
    /// Its odds, and what it gets from its callers and callees.
    pub score: f32,
}

/// The first call of one node in another.
#[derive(Clone, Copy)]
pub struct Link {
    pub caller: usize,
    pub callee: usize,
    pub line: u32,
    pub is_sure: bool,
}

impl<'a> Graph<'a> {
    /// The node of the file's definition with this index, or else of the chunk.
    pub fn add(
        &mut self,
        file: File<'a>,
        chunk: &StoredChunk,
        definition: Option<usize>,
    ) -> Option<usize> {
        let Some(index) = definition else {
            let start = chunk.bytes.range().start;
            return Some(self.insert(file, None, start, chunk.start_line..=chunk.end_line));
        };
        let definition = self.outline(file).get(index)?.clone();
        Some(self.add_definition(file, definition))
    }

    pub fn add_definition(&mut self, file: File<'a>, definition: Definition<&'a str>) -> usize {
        let (start, lines) = (definition.bytes.start, definition.start_line..=definition.end_line);
        self.insert(file, Some(definition), start, lines)
    }

    pub fn outline(&mut self, file: File<'a>) -> &[Definition<&'a str>] {
        let read = || file.facts().into_iter().flat_map(|facts| facts.definitions()).collect();
        self.outlines.entry(file.id).or_insert_with(read)
    }

    pub fn link(&mut self, link: Link) {
        if link.caller != link.callee && self.linked.insert((link.caller, link.callee)) {
            self.links.push(link);
        }
    }

    /// Spreads the scores, and gives the nodes that are worth a mention, best first.
    pub fn ranked(&mut self, terms: &[Weighed]) -> Vec<usize> {
        // Scores flow both ways along a link: side 0 is to the callee, and side 1 to the caller.
        let (mut ways, mut sums) = (Vec::new(), vec![[LEAK; 2]; self.nodes.len()]);
        for link in &self.links {
            let is_near = self.nodes[link.caller].file.id == self.nodes[link.callee].file.id;
            let trust =
                if is_near { 1.0 } else { ACROSS_FILES } * if link.is_sure { 1.0 } else { UNSURE };
            for (side, from, to) in [(0, link.caller, link.callee), (1, link.callee, link.caller)] {
                let weight = trust * self.nodes[to].appeal(terms);
                sums[from][side] += weight;
                ways.push((side, from, to, weight));
            }
        }
        self.nodes.iter_mut().for_each(|it| it.score = it.odds);
        let mut flow: Vec<f32> = self.nodes.iter().map(|it| it.odds).collect();
        for _ in 0..STEPS {
            let mut gains = vec![0.0; flow.len()];
            for &(side, from, to, weight) in &ways {
                gains[to] += flow[from] * PASSED_ON[side] * weight / sums[from][side];
            }
            self.nodes.iter_mut().zip(&gains).for_each(|(node, gain)| node.score += gain);
            flow = gains.into_iter().map(|gain| gain * DECAY).collect();
        }
        let least = LEAST_SHARE * self.nodes.iter().map(|it| it.score).fold(0.0, f32::max);
        let mut ranked: Vec<usize> =
            (0..self.nodes.len()).filter(|&at| self.nodes[at].score > least).collect();
        ranked.sort_by(|&a, &b| self.nodes[b].score.total_cmp(&self.nodes[a].score));
        ranked
    }

    fn insert(
        &mut self,
        file: File<'a>,
        definition: Option<Definition<&'a str>>,
        start: usize,
        lines: RangeInclusive<u32>,
    ) -> usize {
        *self.places.entry((file.id, start, definition.is_some())).or_insert_with(|| {
            self.nodes.push(Node {
                file,
                role: file.role(),
                definition,
                lines,
                odds: 0.0,
                score: 0.0,
            });
            self.nodes.len() - 1
        })
    }
}

impl<'a> Node<'a> {
    /// Empty for lines outside any definition.
    pub fn name(&self) -> &'a str {
        self.definition.as_ref().map_or("", |it| it.name)
    }

    /// The first line of the comment above it, which is where its chunk starts.
    pub fn first_line(&self) -> u32 {
        self.definition.as_ref().map_or(*self.lines.start(), |it| it.comment_line)
    }

    pub fn is_callable(&self) -> bool {
        self.definition.as_ref().is_some_and(|it| it.kind.is_callable() && !it.is_declaration)
    }

    pub fn holds(&self, other: &Node) -> bool {
        self.file.id == other.file.id
            && self.lines.contains(other.lines.start())
            && self.lines.contains(other.lines.end())
    }

    /// The share of the query's worth that its own name holds.
    fn named_share(&self, terms: &[Weighed]) -> f32 {
        let concepts = terms.chunk_by(|a, b| a.concept == b.concept);
        let total = concepts.map(|it| it[0].worth).sum::<f32>().max(f32::EPSILON);
        let named: f32 = excerpt::terms_in(self.name(), terms).iter().map(|it| it.worth).sum();
        named / total
    }

    /// From 0 towards 1 with its length, since a getter or a one-line wrapper explains little.
    pub fn substance(&self, lines_for_half: f32) -> f32 {
        let height = (self.lines.end() - self.lines.start() + 1) as f32;
        height / (height + lines_for_half)
    }

    /// How much of a neighbour's score it draws.
    fn appeal(&self, terms: &[Weighed]) -> f32 {
        (LEAST_APPEAL + self.odds.sqrt() + self.named_share(terms))
            * self.substance(LINES_FOR_HALF_APPEAL)
            * if self.is_callable() { 1.0 } else { APPEAL_WITHOUT_BODY }
            * if self.role == Role::Source { 1.0 } else { self.odds }
    }
}
