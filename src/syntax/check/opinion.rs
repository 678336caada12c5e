//! What a language's grammar thinks of a text. It is asked only about what already looks wrong.

use std::cell::OnceCell;
use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::Language;
use crate::syntax::budget::Budget;
use crate::syntax::parse::{Parsed, parse};

pub(super) struct Opinion<'a> {
    language: Language,
    text: &'a str,
    /// Where each error starts and ends, in order.
    edges: OnceCell<Vec<usize>>,
}

impl<'a> Opinion<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        Self { language, text, edges: OnceCell::new() }
    }

    pub fn finds_error(&self) -> bool {
        !self.edges().is_empty()
    }

    /// Whether an error starts or ends on the lines of `bytes`. One that only spans them says
    /// nothing about them.
    pub fn finds_error_near(&self, bytes: &Range<usize>) -> bool {
        let edges = self.edges();
        let next = edges.partition_point(|edge| *edge < bytes.start);
        let is_on_one_line = |from: usize, to: usize| {
            let between = self.text.as_bytes().get(from..to).unwrap_or_default();
            memchr::memchr(b'\n', between).is_none()
        };
        edges.get(next).is_some_and(|edge| is_on_one_line(bytes.end, *edge))
            || edges[..next].last().is_some_and(|edge| is_on_one_line(*edge, bytes.start))
    }

    fn edges(&self) -> &[usize] {
        self.edges.get_or_init(|| {
            // The end of a parse that was cut short looks like an error, and is none.
            let parsed = parse(self.language, self.text, &Budget::for_text(self.text));
            let Some(Parsed { tree, is_cut: false }) = parsed else { return Vec::new() };
            let (mut edges, mut cursor) = (Vec::new(), tree.walk());
            let mut pending = Vec::from_iter(Some(tree.root_node()).filter(Node::has_error));
            while let Some(node) = pending.pop() {
                let before = pending.len();
                pending.extend(node.children(&mut cursor).filter(Node::has_error));
                if node.is_error() || pending.len() == before {
                    edges.extend(
                        [node.start_byte(), node.end_byte()].map(|at| at.min(self.text.len())),
                    );
                }
            }
            edges.sort_unstable();
            edges
        })
    }
}
