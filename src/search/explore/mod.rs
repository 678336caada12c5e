//! The part of the code that answers a question: the ranker's hits, and the calls among them.
//!
//! Each hit starts with a score from the ranker, and passes shares of it on along calls. The best
//! definitions have their calls read, in a few rounds, so the work is bounded whatever the tree's size.

mod callers;
mod graph;
mod links;
pub mod trim;

pub use graph::{Graph, Link, Node};

use super::Scope;
use super::rank::{Filter, Query, ScoredHit, Scores, Weighed};
use crate::index::Role;
use crate::vectors::Similarities;
use callers::Among;
use links::Linker;

/// How many of the ranker's files give hits, and how many hits each gives.
const FILES: usize = 20;
const HITS_PER_FILE: usize = 40;
/// In each round, how many of the best definitions have their callees read, and their callers sought.
const ROUNDS: [(usize, usize); 3] = [(5, 3), (9, 5), (12, 6)];
/// How many of the best definitions have their tests sought.
const TESTED: usize = 3;
/// How much a hit's odds follow its file's score, its own, and its lead over its file's best hit.
/// They are flatter than the ranker's, since an answer has several steps.
const BY_FILE: f32 = 0.25;
const BY_CHUNK: f32 = 0.25;
const WITHIN_FILE: f32 = 0.25;
/// Factors on the odds of a hit without a body, and of a test. Both seldom show how something works.
const ODDS_WITHOUT_BODY: f32 = 0.3;
const ODDS_OF_TEST: f32 = 0.2;
/// A hit with this many lines keeps half of its odds.
const LINES_FOR_HALF_ODDS: f32 = 3.0;

pub struct Exploration<'a> {
    pub graph: Graph<'a>,
    /// The nodes that are worth a mention, best first.
    pub ranked: Vec<usize>,
    /// Calls of the best nodes from tests, which are no part of the graph's links.
    pub tests: Vec<Link>,
    pub terms: Vec<Weighed>,
    pub is_weak: bool,
}

pub fn explore<'a>(
    scope: &Scope<'a>,
    query: &Query,
    vectors: Option<&Similarities>,
) -> Exploration<'a> {
    let scores = Scores::new(scope, query, &Filter::default(), vectors, FILES);
    let mut graph = Graph::default();
    seed(&mut graph, &scores, query);
    raise_named(&mut graph, query);
    let (mut linker, mut ranked) = (Linker::new(scope), graph.ranked(&scores.terms));
    for (with_callees, with_callers) in ROUNDS {
        for (place, &node) in ranked.iter().enumerate().take(with_callees) {
            if scope.must_stop() {
                break;
            }
            linker.add_callees(&mut graph, node);
            if place < with_callers {
                linker.add_callers(&mut graph, node);
            }
        }
        ranked = graph.ranked(&scores.terms);
    }
    let mut tests: Vec<Link> = Vec::new();
    for &node in ranked.iter().take(TESTED) {
        for link in linker.callers(&mut graph, node, Among::Tests) {
            if tests.iter().all(|it| it.caller != link.caller) {
                tests.push(link);
            }
        }
    }
    Exploration { graph, ranked, tests, terms: scores.terms, is_weak: scores.is_weak }
}

/// Gives each hit its odds against the best one.
fn seed<'a>(graph: &mut Graph<'a>, scores: &Scores<'a>, query: &Query) {
    let hits = scores.by_file().flat_map(|own| own.into_iter().take(HITS_PER_FILE));
    let logarithm = |it: &ScoredHit| {
        BY_FILE * it.of_file
            + BY_CHUNK * it.of_chunk
            + WITHIN_FILE * (it.of_chunk - it.of_best_chunk)
    };
    let hits: Vec<ScoredHit> = hits.collect();
    let best = hits.iter().map(logarithm).fold(f32::MIN, f32::max);
    for it in &hits {
        let Some(at) = graph.add(it.hit.file, it.hit.chunk, it.hit.definition) else { continue };
        let node = &mut graph.nodes[at];
        (node.role, node.odds) = (it.role, (logarithm(it) - best).exp());
        if !query.is_name {
            node.odds *= node.substance(LINES_FOR_HALF_ODDS)
                * if node.is_callable() { 1.0 } else { ODDS_WITHOUT_BODY };
        }
        if (it.role == Role::Test || it.hit.chunk.is_test())
            && !query.asked_roles.contains(&Role::Test)
        {
            node.odds *= ODDS_OF_TEST;
        }
    }
    let best = graph.nodes.iter().map(|it| it.odds).fold(f32::MIN_POSITIVE, f32::max);
    graph.nodes.iter_mut().for_each(|it| it.odds /= best);
}

/// Gives the best definition of each name that a short query writes as code the odds of the best hit.
fn raise_named(graph: &mut Graph, query: &Query) {
    let is_short = query.report_share < 0.5;
    for mention in query.mentions.iter().filter(|it| is_short && it.certainty == 1.0) {
        let bearers = graph.nodes.iter_mut().filter(|node| {
            node.definition.as_ref().is_some_and(|it| mention.name.matches_in(it, node.file.path()))
        });
        if let Some(best) = bearers.max_by(|a, b| a.odds.total_cmp(&b.odds)) {
            best.odds = best.odds.max(1.0);
        }
    }
}
