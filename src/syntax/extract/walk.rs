//! One walk over a syntax tree, running the query only at nodes where a pattern can start.

use std::ops::{ControlFlow, Range};

use tree_sitter::{
    Node, QueryCursor, QueryCursorOptions, QueryCursorState, QueryMatch, StreamingIterator,
};

use super::layers::Layer;
use super::rules::{Capture, Rules, counts_locally, layer_counts_locally};
use super::{MAX_DEFINITIONS, Piece, RawDefinition};
use crate::syntax::budget::Budget;
use crate::syntax::names::{self, Name};
use crate::syntax::{Kind, Language};

pub(super) struct Walk<'a> {
    rules: &'static Rules,
    text: &'a str,
    budget: &'a Budget,
    queries: QueryCursor,
    ancestors: Vec<Frame<'a>>,
    candidates: Vec<Candidate>,
    pub found: Vec<RawDefinition>,
    pub items: Vec<Range<usize>>,
}

struct Frame<'a> {
    node: Node<'a>,
    /// Whether variables among the children are local.
    is_local: bool,
    /// Where the attributes before the current child start.
    attributes_start: Option<usize>,
    /// The end of the innermost `@receiver`, which may be this node.
    receiver_end: Option<usize>,
}

struct Candidate {
    found: RawDefinition,
    pattern: usize,
    /// The node captured as the definition, which may lie below the root of the pattern.
    node_id: usize,
    /// The node captured as the name, which is the span when a statement defines several names.
    declarator: Range<usize>,
}

impl<'a> Walk<'a> {
    pub fn over(language: Language, piece: &Piece<'a>, budget: &'a Budget) -> Self {
        let mut walk = Self {
            rules: Rules::of(language),
            text: piece.text,
            budget,
            queries: QueryCursor::new(),
            ancestors: Vec::new(),
            candidates: Vec::new(),
            found: Vec::new(),
            items: Vec::new(),
        };
        walk.queries.set_max_start_depth(Some(0));
        let mut cursor = piece.tree.walk();
        let mut node = cursor.node();
        loop {
            let is_local = walk.visit(node);
            if cursor.goto_first_child() {
                let receiver_end = (walk.rules.roles(node).receiver.then(|| node.end_byte()))
                    .or_else(|| walk.ancestors.last()?.receiver_end);
                walk.ancestors.push(Frame { node, is_local, attributes_start: None, receiver_end });
            } else {
                walk.leave(node);
                while !cursor.goto_next_sibling() {
                    let Some(frame) = walk.ancestors.pop() else {
                        return walk;
                    };
                    cursor.goto_parent();
                    walk.leave(frame.node);
                }
            }
            node = cursor.node();
        }
    }

    /// Records what `node` defines, and tells whether variables inside it are local.
    fn visit(&mut self, node: Node<'a>) -> bool {
        let roles = self.rules.roles(node);
        let is_local = self.ancestors.last().is_some_and(|frame| frame.is_local);
        let may_match = match is_local {
            true => roles.matches_locally || roles.amends_locally,
            false => roles.matches || roles.amends,
        };
        match may_match.then(|| self.define(node, is_local)).flatten() {
            Some(kind) if kind.is_callable() => true,
            Some(kind) if kind.is_type() || kind == Kind::Impl => false,
            _ => is_local || roles.local,
        }
    }

    fn leave(&mut self, node: Node) {
        let Some(parent) = self.ancestors.last_mut() else {
            return;
        };
        if self.rules.roles(node).attribute {
            parent.attributes_start.get_or_insert(node.start_byte());
        } else if parent.attributes_start.is_some() && !node.is_extra() {
            parent.attributes_start = None;
        }
    }

    fn define(&mut self, node: Node<'a>, is_local: bool) -> Option<Kind> {
        let (text, budget) = (self.text.as_bytes(), self.budget);
        if budget.is_overdrawn() || self.found.len() >= MAX_DEFINITIONS {
            return None;
        }
        let mut progress = |_: &QueryCursorState| match budget.is_overdrawn() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let options = QueryCursorOptions::new().progress_callback(&mut progress);
        let text_of = |node: Node| std::iter::once(text.get(node.byte_range()).unwrap_or_default());
        let mut matches =
            self.queries.matches_with_options(&self.rules.query, node, text_of, options);
        while let Some(matched) = matches.next() {
            let items = capture(self.rules, matched, Capture::Items).next();
            if let Some(items) = items.filter(|_| !is_local) {
                self.items.push(items.start_byte() + 1..items.end_byte().saturating_sub(1));
            }
            let Some(one) = candidate(self.rules, matched, self.text) else { continue };
            if one.found.layer == Layer::Base {
                self.candidates.push(one);
            } else if !is_local || layer_counts_locally(one.found.layer) {
                let receiver_end = self.ancestors.last().and_then(|frame| frame.receiver_end);
                self.found.push(RawDefinition { receiver_end, ..one.found });
            }
        }
        drop(matches);
        // Of the patterns that match one name, the first in the file wins.
        self.candidates.sort_by_key(|one| (one.declarator.start, one.pattern));
        self.candidates.dedup_by_key(|one| one.declarator.start);
        self.candidates.retain(|one| {
            !is_local || (counts_locally(one.found.kind) && !one.found.is_declaration)
        });
        let mut own = self.candidates.iter().filter(|one| one.node_id == node.id());
        let kind = own.next().map(|one| one.found.kind);
        let whole = (kind.is_some() && own.next().is_none()).then(|| self.span(node));
        self.found.extend(self.candidates.drain(..).map(|mut one| {
            if one.node_id == node.id() {
                one.found.bytes = whole.clone().unwrap_or(one.declarator);
            }
            one.found
        }));
        kind
    }

    /// The bytes of `node` with its wrappers and attributes.
    fn span(&self, mut node: Node<'a>) -> Range<usize> {
        for frame in self.ancestors.iter().rev() {
            if !self.rules.roles(frame.node).wrapper || self.is_group(frame.node, node) {
                return frame.attributes_start.unwrap_or(node.start_byte())..node.end_byte();
            }
            node = frame.node;
        }
        node.byte_range()
    }

    /// Whether `wrapper` holds another definition beside `child`, or has brackets for more, as
    /// Go's `const ( … )` does.
    fn is_group(&self, wrapper: Node, child: Node) -> bool {
        wrapper.children(&mut wrapper.walk()).any(|other| match other.is_named() {
            true => other != child && self.rules.roles(other).matches,
            false => other.kind() == "(",
        })
    }
}

fn capture<'a, 'tree>(
    rules: &'a Rules,
    matched: &'a QueryMatch<'_, 'tree>,
    wanted: Capture,
) -> impl Iterator<Item = Node<'tree>> + 'a {
    (matched.captures().iter())
        .filter(move |capture| rules.captures[capture.index as usize] == wanted)
        .map(|capture| capture.node)
}

fn candidate(rules: &Rules, matched: &QueryMatch, text: &str) -> Option<Candidate> {
    let first = |wanted| capture(rules, matched, wanted).next();
    let mut layers = matched.captures().iter().map(|it| rules.captures[it.index as usize].layer());
    let layer = layers.find_map(|layer| layer).unwrap_or(Layer::Base);
    let (node, mut kind) = matched.captures().iter().find_map(|capture| {
        match rules.captures[capture.index as usize] {
            Capture::Definition(kind) => Some((capture.node, kind)),
            Capture::Layer(Layer::Member) => Some((capture.node, Kind::Field)),
            Capture::Layer(Layer::TestCase) => Some((capture.node, Kind::Function)),
            Capture::Layer(Layer::TestSuite) => Some((capture.node, Kind::Module)),
            _ => None,
        }
    })?;
    let mut is_declaration = first(Capture::Declaration).is_some();
    let declarator = first(Capture::Name);
    let mut name = match (declarator, capture(rules, matched, Capture::Name).skip(1).last()) {
        (Some(title), _) if matches!(layer, Layer::TestCase | Layer::TestSuite) => {
            names::title(title, text)?
        }
        (Some(first), Some(last)) => names::spelled(text, first.start_byte()..last.end_byte())?,
        (Some(declarator), None) => {
            let (inner, is_function) = names::unwrap_declarator(declarator);
            if is_function && !counts_locally(kind) {
                (kind, is_declaration) = (Kind::Function, true);
            }
            names::of_node(inner, text)?
        }
        (None, _) => {
            let setting = rules.query.property_settings(matched.pattern_index).first()?;
            Name::new(setting.value.as_deref()?, node.start_byte())?
        }
    };
    if let Some(owner) = first(Capture::Owner) {
        name.owner = names::owner(text.get(owner.byte_range())?);
    }
    let is_unbraced = first(Capture::Unbraced).is_some();
    Some(Candidate {
        found: RawDefinition {
            is_declaration,
            is_unbraced,
            layer,
            ..RawDefinition::new(name, kind, node.byte_range())
        },
        pattern: matched.pattern_index,
        node_id: node.id(),
        declarator: declarator.unwrap_or(node).byte_range(),
    })
}
