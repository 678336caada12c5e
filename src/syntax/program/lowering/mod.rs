//! The builder with which each language turns its syntax tree into a [`Program`].
//!
//! This file has the walk. `declarations` has scopes and bindings, `receivers` extension functions
//! and implied members, and `expressions` the rest.

mod declarations;
mod expressions;
mod nodes;
mod receivers;

use std::ops::Range;

use tree_sitter::Node;

pub(in crate::syntax) use nodes::NodeExt;

use super::{ExprId, OutlineFrom, Program, Role, ScopeId, Semantics};
use crate::syntax::Language;
use crate::syntax::budget::Budget;
use crate::syntax::parse::parse;

/// Code nested deeper counts as broken. Generated chains of `else if` reach a few hundred.
const MAX_DEPTH: u32 = 1500;

pub(in crate::syntax) struct Lowering<'a> {
    state: &'a mut State,
    text: &'a str,
    /// From an offset in `text` to the file's.
    place: &'a dyn Fn(usize) -> usize,
    budget: &'a Budget,
}

/// A program in the making, which may take several trees.
pub(super) struct State {
    pub program: Program,
    language: Language,
    semantics: &'static Semantics,
    is_outline: bool,
    scope: ScopeId,
    role: Role,
    branch_end: u32,
    /// What each open function returns, innermost last.
    results: Vec<Vec<ExprId>>,
    narrowings: Vec<Narrowing>,
    /// Names that a function assigns to without making them its own.
    outer_names: Vec<(ScopeId, String)>,
    depth: u32,
}

/// Within `bytes`, the variable or member written as `text` has the type `to`.
struct Narrowing {
    text: String,
    to: ExprId,
    bytes: Range<u32>,
}

impl State {
    pub fn new(language: Language, semantics: &'static Semantics, is_outline: bool) -> Self {
        Self {
            program: Program::default(),
            language,
            semantics,
            is_outline,
            scope: ScopeId::FILE,
            role: Role::Other,
            branch_end: 0,
            results: Vec::new(),
            narrowings: Vec::new(),
            outer_names: Vec::new(),
            depth: 0,
        }
    }

    /// Adds the tree of `text` to the file's scope.
    pub fn add(&mut self, root: Node, text: &str, place: &dyn Fn(usize) -> usize, budget: &Budget) {
        Lowering { state: self, text, place, budget }.lower(root);
    }
}

impl<'a> Lowering<'a> {
    pub fn lower(&mut self, node: Node) -> ExprId {
        if node.is_error() || self.state.depth == MAX_DEPTH {
            self.doubt(node);
        } else if node.has_error() && node.last_child().is_some_and(is_missing_bracket) {
            // What follows an unclosed bracket is in scopes that its writer did not mean.
            self.doubt(node);
        }
        if self.state.depth == MAX_DEPTH || node.is_missing() {
            return ExprId::UNKNOWN;
        }
        self.state.depth += 1;
        let value = self
            .nested(|cx| (cx.state.semantics.lower)(cx, node).unwrap_or_else(|| cx.children(node)));
        self.state.depth -= 1;
        self.narrowed(node, value)
    }

    /// Runs `lower` with room on the stack, for recursion that does not pass through `lower`.
    pub fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        stacker::maybe_grow(128 << 10, 1 << 20, || lower(self))
    }

    /// Lowers the child in a field, if there is one.
    pub fn field(&mut self, node: Node, field: &str) -> ExprId {
        self.optional(node, field).unwrap_or_default()
    }

    pub fn optional(&mut self, node: Node, field: &str) -> Option<ExprId> {
        node.field(field).map(|child| self.lower(child))
    }

    pub fn each<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<ExprId> {
        nodes.into_iter().map(|node| self.lower(node)).collect()
    }

    /// Lowers every child, for a node whose own value is unknown.
    pub fn children(&mut self, node: Node) -> ExprId {
        self.last(node);
        ExprId::UNKNOWN
    }

    /// Lowers every child, for a node that has the value of its last one.
    pub fn last(&mut self, node: Node) -> ExprId {
        node.parts().into_iter().fold(ExprId::UNKNOWN, |_, child| self.lower(child))
    }

    /// Lowers the children that are in none of `fields`.
    pub fn others(&mut self, node: Node, fields: &[&str]) {
        let taken: Vec<Node> = fields.iter().flat_map(|field| node.fields(field)).collect();
        self.each(node.parts().into_iter().filter(|child| !taken.contains(child)));
    }

    /// Lowers the body of a function, unless an outline has no need of it.
    pub fn body(&mut self, node: Node) -> ExprId {
        let is_needed = match self.state.semantics.outline {
            _ if !self.state.is_outline => true,
            OutlineFrom::Tree(words) => words.iter().any(|word| self.text(node).contains(word)),
            OutlineFrom::Signatures(_) => true,
            OutlineFrom::Demand { .. } => false,
        };
        if is_needed { self.lower(node) } else { ExprId::DEFERRED }
    }

    /// Parses `bytes` of the text by themselves, between `before` and `after`, and hands the tree's
    /// root to `lower`. That is for code in a string or a macro. `None` if it does not parse.
    pub fn fragment<T>(
        &mut self,
        (before, after): (&str, &str),
        bytes: Range<usize>,
        lower: impl FnOnce(&mut Lowering, Node) -> T,
    ) -> Option<T> {
        let text = [before, self.text.get(bytes.clone())?, after].concat();
        let parsed = parse(self.state.language, &text, self.budget)?;
        let (root, outer) = (parsed.tree.root_node(), self.place);
        let place =
            |at: usize| outer((bytes.start + at).saturating_sub(before.len()).min(bytes.end));
        let (state, budget) = (&mut *self.state, self.budget);
        (!root.has_error() && !parsed.is_cut)
            .then(|| lower(&mut Lowering { state, text: &text, place: &place, budget }, root))
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The inside of the block comment just before `node`, if there is one.
    pub fn comment_before(&self, node: Node) -> Option<&'a str> {
        let before = self.text.get(..node.start_byte())?.trim_end().strip_suffix("*/")?;
        // An excerpt may have left out the definition that the comment is about.
        let gap = (self.place)(node.start_byte()).checked_sub((self.place)(before.len()))?;
        let inside = before.rsplit_once("/*")?.1;
        (gap == node.start_byte() - before.len()).then_some(inside)
    }

    /// Empty without such a field.
    pub fn text_of(&self, node: Node, field: &str) -> &'a str {
        node.field(field).map_or("", |child| self.text(child))
    }

    pub fn start(&self, node: Node) -> u32 {
        (self.place)(node.start_byte()) as u32
    }

    pub fn end(&self, node: Node) -> u32 {
        (self.place)(node.end_byte().saturating_sub(1)) as u32 + 1
    }

    pub fn is_outline(&self) -> bool {
        self.state.is_outline
    }

    /// Whether a bare name can mean a member, for a lowering that serves two languages.
    pub fn has_bare_members(&self) -> bool {
        self.state.semantics.bare_members == super::BareMembers::Everywhere
    }

    /// Makes every use in `node` unsure.
    pub fn doubt(&mut self, node: Node) {
        let bytes = self.start(node)..self.end(node);
        self.state.program.broken.push(bytes);
    }

    /// Gives `role` to the names that `lower` meets.
    pub fn with_role<T>(&mut self, role: Role, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.role, role);
        let result = lower(self);
        self.state.role = outer;
        result
    }

    /// Lowers code that may not run, so that its assignments do not hide earlier ones afterwards.
    pub fn branch<T>(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> T) -> T {
        let end = self.end(node);
        let outer = std::mem::replace(&mut self.state.branch_end, end);
        let result = lower(self);
        self.state.branch_end = outer;
        result
    }

    /// Within `bytes` of the file, what is written as `subject` has the type `to`.
    pub fn narrow(&mut self, subject: Node, to: ExprId, bytes: Range<u32>) {
        const MOST: usize = 32;
        let at = self.start(subject);
        self.state.narrowings.retain(|it| it.bytes.end > at);
        if self.state.narrowings.len() < MOST {
            let text = self.text(subject).to_owned();
            self.state.narrowings.push(Narrowing { text, to, bytes });
        }
    }

    /// Ends what tests have shown about a variable or member that gets a new value.
    pub fn forget(&mut self, subject: Node) {
        let text = self.text(subject);
        self.state.narrowings.retain(|it| it.text != text);
    }

    /// Says that assignments to `name` in the current scope go to a variable outside it.
    pub fn declare_outer(&mut self, name: Node) {
        self.state.outer_names.push((self.state.scope, self.text(name).to_owned()));
    }

    pub fn is_outer(&self, name: Node) -> bool {
        let mut own = self.state.outer_names.iter().rev().take_while(|it| it.0 >= self.state.scope);
        own.any(|(scope, other)| *scope == self.state.scope && other == self.text(name))
    }

    fn narrowed(&mut self, node: Node, value: ExprId) -> ExprId {
        if self.state.narrowings.is_empty() || value == ExprId::UNKNOWN {
            return value;
        }
        let (text, at) = (self.text(node), self.start(node));
        let mut latest = self.state.narrowings.iter().rev();
        match latest.find(|it| it.text == text && it.bytes.contains(&at)).map(|it| it.to) {
            Some(to) => self.push(super::Expr::Narrowed { value, to }),
            None => value,
        }
    }
}

/// `cx[id]` is the scope, binding or expression.
impl<Id> std::ops::Index<Id> for Lowering<'_>
where
    Program: std::ops::Index<Id>,
{
    type Output = <Program as std::ops::Index<Id>>::Output;

    fn index(&self, id: Id) -> &Self::Output {
        &self.state.program[id]
    }
}

impl<Id> std::ops::IndexMut<Id> for Lowering<'_>
where
    Program: std::ops::IndexMut<Id>,
{
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.state.program[id]
    }
}

fn is_missing_bracket(node: Node) -> bool {
    node.is_missing() && matches!(node.kind(), "}" | "end")
}
