//! Terraform's blocks and references. The files of a folder are one module, in which `var`, `local`,
//! `module`, `data` and each type of resource are namespaces. Its outputs are what it shows outside.

use tree_sitter::Node;

use crate::syntax::program::{Expr, ExprId, Lowering, NodeExt, ScopeId, Space};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "block" if cx.scope() == ScopeId::FILE => block(cx, node)?,
        "attribute" => {
            // An argument belongs to its provider, and names nothing here.
            cx.member(ExprId::PRIMITIVE, node.first()?, Space::Any);
            cx.children(node)
        }
        "variable_expr" => {
            let (bound, namespace) =
                (cx.name(node, Space::Any), cx.push(Expr::Namespace(cx.text(node).into())));
            cx.or(bound, namespace)
        }
        "object_elem"
            if node.field("key")?.first()?.kind() == "variable_expr"
                && node.field("key")?.child_count() == 1 =>
        {
            cx.member(ExprId::PRIMITIVE, node.field("key")?, Space::Any);
            cx.field(node, "val")
        }
        "for_tuple_expr" | "for_object_expr" | "template_for" => cx.block(node),
        "for_intro" | "template_for_start" => {
            for name in node.parts().into_iter().filter(|it| it.kind() == "identifier") {
                let binding = cx.variable(name, None, ExprId::UNKNOWN);
                cx.visible_from(binding, cx.end(node));
            }
            cx.children(node)
        }
        "expression" | "operation" | "binary_operation" | "unary_operation" => {
            chain(cx, node, ExprId::UNKNOWN)
        }
        _ => return None,
    })
}

/// The grammar lists `a.b[0].c` flat, and may put its `.b` after the operation that ends in `a`.
fn chain(cx: &mut Lowering, node: Node, start: ExprId) -> ExprId {
    node.parts().into_iter().fold(start, |of, part| match (part.kind(), part.first()) {
        ("get_attr", Some(name)) => cx.member_after(of, node, name, Space::Any),
        ("splat" | "full_splat" | "attr_splat", _) => chain(cx, part, of),
        ("index", _) => {
            cx.lower(part);
            of
        }
        _ => cx.lower(part),
    })
}

fn block(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let labels: Vec<Node> =
        node.parts().into_iter().filter_map(|it| it.find("template_literal")).collect();
    let attributes = node.find("body").map(NodeExt::parts).unwrap_or_default();
    let (namespace, name) = match (cx.text(node.first()?), &labels[..]) {
        ("locals", []) => {
            cx.namespace("local", node, |cx| {
                for [name, value] in
                    attributes.iter().filter_map(|it| Some([it.first()?, it.find("expression")?]))
                {
                    cx.inside(ScopeId::FILE, |cx| cx.body(value));
                    cx.variable(name, None, ExprId::PRIMITIVE);
                }
            });
            return Some(ExprId::UNKNOWN);
        }
        ("variable", [name]) => ("var".to_owned(), *name),
        ("output", [name]) => (String::new(), *name),
        ("module", [name]) => ("module".to_owned(), *name),
        ("resource", [kind, name]) => (cx.text(*kind).to_owned(), *name),
        (prefix @ ("data" | "ephemeral"), [kind, name]) => {
            (format!("{prefix}.{}", cx.text(*kind)), *name)
        }
        _ => return None,
    };
    let mut value = ExprId::PRIMITIVE;
    for attribute in attributes {
        match (attribute.first(), attribute.find("expression")) {
            (Some(key), Some(given)) if namespace == "module" => {
                if cx.text(key) == "source" {
                    value = cx.module(cx.text(given).trim_matches('"'), given);
                }
                // An argument sets a variable of the module, which may also have an output of that name.
                cx.member(ExprId::UNKNOWN, key, Space::Any);
                cx.body(given);
            }
            _ => _ = cx.body(attribute),
        }
    }
    cx.namespace(&namespace, node, |cx| _ = cx.variable(name, Some(value), ExprId::UNKNOWN));
    Some(ExprId::UNKNOWN)
}
