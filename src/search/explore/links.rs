//! Adding a definition's calls to the graph.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::callers::Among;
use super::{Graph, Link};
use crate::index::{File, Role, Source};
use crate::search::Scope;
use crate::search::calls::Calls;
use crate::search::symbols::Symbol;
use crate::syntax::Definition;
use crate::text::words;

/// A call on an unknown receiver is linked to at most this many definitions of its name.
const MOST_NAMESAKES: usize = 2;
/// The odds that such a definition needs, for each file that defines the name.
const ODDS_PER_NAMESAKE: f32 = 0.02;
/// The call of a type's constructor is linked only if the type is a hit with these odds.
const LEAST_ODDS_OF_TYPE: f32 = 0.2;
/// Of the functions of its own file that a body names without a call, this many are resolved.
const MOST_UNCALLED: usize = 4;

pub struct Linker<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) calls: Calls<'a>,
    sources: HashMap<u32, Option<Rc<Source<'a>>>>,
    with_callees: HashSet<usize>,
    with_callers: HashSet<usize>,
}

impl<'a> Linker<'a> {
    pub fn new(scope: &Scope<'a>) -> Self {
        Self {
            scope: *scope,
            calls: Calls::new(scope),
            sources: HashMap::default(),
            with_callees: HashSet::default(),
            with_callers: HashSet::default(),
        }
    }

    pub fn add_callees(&mut self, graph: &mut Graph<'a>, caller: usize) {
        let node = &graph.nodes[caller];
        let is_new = node.is_callable() && self.with_callees.insert(caller);
        let Some(definition) = node.definition.clone().filter(|_| is_new) else { return };
        let own = Symbol { file: node.file, definition: definition.clone().into_owned() };
        let mut called = HashSet::from_iter([own.definition.name.clone()]);
        for call in self.calls.callees(&own) {
            // An interface's method has no body, so its call is linked by name, like an unsure one.
            let (callees, is_sure) =
                match call.definition.filter(|it| !it.definition.is_declaration) {
                    Some(callee) => (Vec::from_iter(self.node_of(graph, &callee)), true),
                    None => (self.namesakes(graph, &call.name), false),
                };
            for callee in callees {
                graph.link(Link { caller, callee, line: call.line, is_sure });
            }
            called.insert(call.name);
        }
        self.add_uncalled(graph, own.file, definition, &called);
    }

    pub fn add_callers(&mut self, graph: &mut Graph<'a>, callee: usize) {
        if self.with_callers.insert(callee) {
            let links = self.callers(graph, callee, Among::Source);
            links.into_iter().for_each(|link| graph.link(link));
        }
    }

    /// The one source file that defines `name`. `None` for a name of one word, such as `get`, which
    /// a library may define too.
    pub(super) fn sole_definer(&self, name: &str) -> Option<File<'a>> {
        match self.definers(name)[..] {
            [file] if words::parts(name).nth(1).is_some() => Some(file),
            _ => None,
        }
    }

    /// `None` if the file has changed since it was indexed.
    pub(super) fn source(&mut self, file: File<'a>) -> Option<Rc<Source<'a>>> {
        let read = || file.read().filter(|it| it.facts().is_some()).map(Rc::new);
        self.sources.entry(file.id).or_insert_with(read).clone()
    }

    /// Links the properties that a body reads and the functions that it passes on, in its own file.
    fn add_uncalled(
        &mut self,
        graph: &mut Graph<'a>,
        file: File<'a>,
        own: Definition<&'a str>,
        called: &HashSet<String>,
    ) {
        let Some(source) = self.source(file) else { return };
        let named: HashSet<&str> =
            words::split(source.text.get(own.bytes.clone()).unwrap_or_default()).collect();
        let is_uncalled = |it: &&Definition<&str>| {
            it.kind.is_callable()
                && !it.is_declaration
                && it.scope == own.scope
                && named.contains(it.name)
                && !called.contains(it.name)
        };
        let uncalled: Vec<_> =
            graph.outline(file).iter().filter(is_uncalled).take(MOST_UNCALLED).cloned().collect();
        for definition in uncalled {
            let (callee, span) =
                (graph.add_definition(file, definition), own.start_line..=own.end_line);
            if let Some(link) =
                self.first_use(graph, file, span, std::slice::from_ref(&own), callee)
            {
                graph.link(link);
            }
        }
    }

    /// `None` out of scope, and for a type that is no hit: building one explains little.
    fn node_of(
        &self,
        graph: &mut Graph<'a>,
        Symbol { file, definition }: &Symbol<'a>,
    ) -> Option<usize> {
        let stored = graph.outline(*file).iter().find(|it| it.name_bytes == definition.name_bytes);
        let stored = stored.filter(|_| self.scope.includes(file))?.clone();
        let at = graph.add_definition(*file, stored);
        (!definition.kind.is_type() || graph.nodes[at].odds > LEAST_ODDS_OF_TYPE).then_some(at)
    }

    /// What a call of `name` on an unknown receiver may run: the best hits of that name, or else
    /// its only definition.
    fn namesakes(&self, graph: &mut Graph<'a>, name: &str) -> Vec<usize> {
        let least = ODDS_PER_NAMESAKE * self.definers(name).len() as f32;
        let is_hit = |&at: &usize| {
            let node = &graph.nodes[at];
            node.name() == name && node.is_callable() && node.odds > least
        };
        let mut hits: Vec<usize> = (0..graph.nodes.len()).filter(is_hit).collect();
        hits.sort_by(|&a, &b| graph.nodes[b].odds.total_cmp(&graph.nodes[a].odds));
        hits.truncate(MOST_NAMESAKES);
        if let Some(file) =
            self.sole_definer(name).filter(|it| hits.is_empty() && self.scope.includes(it))
        {
            let is_body = |it: &&Definition<&str>| {
                it.name == name && it.kind.is_callable() && !it.is_declaration
            };
            let bodies: Vec<_> = graph.outline(file).iter().filter(is_body).cloned().collect();
            if bodies.len() <= MOST_NAMESAKES {
                hits.extend(bodies.into_iter().map(|it| graph.add_definition(file, it)));
            }
        }
        hits
    }

    fn definers(&self, name: &str) -> Vec<File<'a>> {
        let mut files = self.scope.snapshot.definers(name);
        files.retain(|file| file.role() == Role::Source);
        files
    }
}
