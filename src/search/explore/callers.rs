//! Finding a few likely callers or tests of a definition, without a search for all its references.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::links::Linker;
use super::{Graph, Link};
use crate::fs::parent;
use crate::index::segment::format::{Posting, StoredChunk};
use crate::index::{File, Role};
use crate::resolve::Excerpt;
use crate::syntax::{Definition, program};
use crate::text::{Lines, matching, words};

const MOST_CALLERS: usize = 3;
const MOST_TESTS: usize = 2;
/// Of the chunks that may call a definition, this many are read for each caller that is wanted.
const READ_PER_CALLER: usize = 3;
/// In one chunk, this many uses of the name are resolved.
const MOST_USES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Source,
    Tests,
}

impl<'a> Linker<'a> {
    pub fn callers(&mut self, graph: &mut Graph<'a>, callee: usize, among: Among) -> Vec<Link> {
        let most = if among == Among::Tests { MOST_TESTS } else { MOST_CALLERS };
        let mut links: Vec<Link> = Vec::new();
        for (file, chunk) in self.holders(graph, callee, among).take(READ_PER_CALLER * most) {
            if links.len() == most || self.scope.must_stop() {
                break;
            }
            let mut around: Vec<_> = file.facts().iter().flat_map(|it| it.test_blocks()).collect();
            around.extend(chunk.definition().and_then(|at| graph.outline(file).get(at).cloned()));
            around.retain(|it| {
                it.kind.is_callable() && (among == Among::Source || it.is_test(file.path()))
            });
            let link =
                self.first_use(graph, file, chunk.start_line..=chunk.end_line, &around, callee);
            links.extend(link.filter(|new| links.iter().all(|it| it.caller != new.caller)));
        }
        links
    }

    /// The first use of `callee` in some lines of a file, from one of the functions `around` them.
    pub fn first_use(
        &mut self,
        graph: &mut Graph<'a>,
        file: File<'a>,
        span: RangeInclusive<u32>,
        around: &[Definition<&'a str>],
        callee: usize,
    ) -> Option<Link> {
        let (source, home) = (self.source(file)?, graph.nodes[callee].file);
        let (wanted, lines) = (graph.nodes[callee].definition.clone()?, Lines::new(&source.text));
        let bytes = lines.range(*span.start(), *span.end());
        let caller_at = |at: usize| {
            around.iter().find(|it| it.bytes.contains(&at) && it.name_bytes.start != at)
        };
        let uses = matching::whole_words(source.text.get(bytes.clone())?, wanted.name);
        let uses = uses.map(|at| bytes.start + at).filter(|&at| caller_at(at).is_some());
        let offsets: Vec<u32> = uses.take(MOST_USES).map(|at| at as u32).collect();
        if offsets.is_empty() {
            return None;
        }
        let excerpt = Excerpt::of(&source, &source.definitions(), &offsets)?;
        let may_guess = self.sole_definer(wanted.name).is_some();
        let (at, is_sure) = offsets.iter().find_map(|&at| {
            let word = self.calls.resolver.occurrence(&excerpt, at)?;
            let is_call = word.role == program::Role::Call;
            // A function that is passed on, or a property that is read, runs too.
            let runs = is_call || (word.role == program::Role::Other && wanted.kind.is_callable());
            word.meanings.iter().filter(|_| runs).find_map(|meaning| {
                let mut bodies = meaning.symbols.iter().filter_map(|it| self.calls.body_of(it));
                let is_meant = bodies.any(|it| {
                    it.file.id == home.id && it.definition.name_bytes == wanted.name_bytes
                });
                let is_unknown = meaning.is_open && meaning.symbols.is_empty();
                (is_meant || (is_unknown && is_call && may_guess))
                    .then_some((at as usize, is_meant && !meaning.is_ambiguous))
            })
        })?;
        let caller = graph.add_definition(file, caller_at(at)?.clone());
        (caller != callee).then_some(Link { caller, callee, line: lines.number_at(at), is_sure })
    }

    /// The chunks that have a node's name in their code: those that the ranker likes first, then
    /// those whose paths are nearest.
    fn holders(
        &self,
        graph: &Graph<'a>,
        callee: usize,
        among: Among,
    ) -> impl Iterator<Item = (File<'a>, &'a StoredChunk)> + use<'a> {
        let (scope, node) = (self.scope, &graph.nodes[callee]);
        let odds: HashMap<(u32, u32), f32> =
            graph.nodes.iter().map(|it| ((it.file.id, it.first_line()), it.odds)).collect();
        let term = words::stem(&words::parts(node.name()).collect::<String>());
        let mut holders = Vec::new();
        for hit in scope.snapshot.hits(&term).filter(|hit| hit.posting.in_code > 0) {
            let file = scope.snapshot.file(hit.file);
            // The ranker may have found that the node's folder holds no tests, despite its name.
            let shares_role = file.role() == node.file.role()
                && node.role != file.role()
                && parent(file.path()) == parent(node.file.path());
            let role = if shares_role { node.role } else { file.role() };
            let is_wanted = if role == Role::Test || hit.chunk.is_test() {
                among == Among::Tests
            } else {
                // A chunk that defines the name and holds it only once does not call it.
                let is_used = hit.posting.in_code > 1 || hit.posting.fields & Posting::OUTLINE == 0;
                among == Among::Source
                    && is_used
                    && (role == Role::Source || role == node.role)
                    && hit.chunk.kind().is_some_and(|it| it.is_callable())
            };
            if is_wanted {
                let liking = odds.get(&(file.id, hit.chunk.start_line)).copied().unwrap_or(0.0);
                let nearness = 0.05 / (1.0 + file.id.abs_diff(node.file.id) as f32);
                holders.push((liking + nearness, file, hit.chunk));
            }
        }
        holders.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        holders
            .into_iter()
            .map(|(_, file, chunk)| (file, chunk))
            .filter(move |it| scope.includes(&it.0))
    }
}
