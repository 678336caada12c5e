//! Short ways to a node's children.

use tree_sitter::Node;

pub(in crate::syntax) trait NodeExt<'t>: Copy {
    fn field(self, name: &str) -> Option<Node<'t>>;
    /// The named children in a field.
    fn fields(self, name: &str) -> Vec<Node<'t>>;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    /// The parts of the child in a field.
    fn parts_of(self, name: &str) -> Vec<Node<'t>> {
        self.field(name).map(NodeExt::parts).unwrap_or_default()
    }
    /// The first child of a kind, which may be a keyword.
    fn find(self, kind: &str) -> Option<Node<'t>>;
    fn has(self, kind: &str) -> bool {
        self.find(kind).is_some()
    }
    /// All children, named or not, without comments.
    fn tokens(self) -> Vec<Node<'t>>;
    /// The first part after the child of a kind.
    fn after(self, kind: &str) -> Option<Node<'t>> {
        self.tokens().into_iter().skip_while(|it| it.kind() != kind).skip(1).find(is_part)
    }
    fn first(self) -> Option<Node<'t>>;
    fn last_child(self) -> Option<Node<'t>>;
}

impl<'t> NodeExt<'t> for Node<'t> {
    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        self.children_by_field_name(name, &mut self.walk()).filter(is_part).collect()
    }

    fn parts(self) -> Vec<Node<'t>> {
        if self.named_child_count() == 0 {
            return Vec::new();
        }
        self.children(&mut self.walk()).filter(is_part).collect()
    }

    fn find(self, kind: &str) -> Option<Node<'t>> {
        self.children(&mut self.walk()).find(|child| child.kind() == kind)
    }

    fn tokens(self) -> Vec<Node<'t>> {
        self.children(&mut self.walk()).filter(|it| !it.is_extra() || it.is_error()).collect()
    }

    fn first(self) -> Option<Node<'t>> {
        self.children(&mut self.walk()).find(is_part)
    }

    fn last_child(self) -> Option<Node<'t>> {
        self.children(&mut self.walk()).last()
    }
}

/// Errors are extras too, and the code in them is kept.
fn is_part(node: &Node) -> bool {
    node.is_named() && (!node.is_extra() || node.is_error())
}
