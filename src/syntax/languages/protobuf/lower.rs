//! Protobuf's packages, which are nested namespaces, and the types that fields and calls name.

use tree_sitter::Node;

use crate::syntax::program::{BindingKind, Expr, ExprId, Lowering, NodeExt, Space};

/// A longer package is no real one, and each part is a scope.
const MOST_PACKAGE_PARTS: usize = 32;

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "source_file" => {
            let parts = node
                .find("package")
                .and_then(NodeExt::first)
                .map(NodeExt::parts)
                .unwrap_or_default();
            in_package(cx, node, &parts[..parts.len().min(MOST_PACKAGE_PARTS)]);
        }
        "import" => {
            let path = node.field("path")?;
            cx.module(cx.text(path).trim_matches(['"', '\'']), path);
        }
        "message" | "enum" | "service" => {
            _ = cx.define(BindingKind::Type, node.first()?, node, |cx| _ = cx.children(node))
        }
        "rpc" => {
            _ = cx.define(BindingKind::Function, node.first()?, node, |cx| _ = cx.children(node))
        }
        "field" | "map_field" | "oneof_field" | "enum_field" => {
            cx.children(node);
            cx.variable(node.find("identifier")?, None, ExprId::PRIMITIVE);
        }
        "extend" => {
            type_name(cx, node.first()?);
            cx.children(node);
        }
        "message_or_enum_type" => type_name(cx, node),
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// A name is looked for in the package, and then in each one around it.
fn in_package(cx: &mut Lowering, file: Node, parts: &[Node]) {
    match parts {
        [] => _ = cx.children(file),
        [first, rest @ ..] => {
            _ = cx.namespace(cx.text(*first), *first, |cx| in_package(cx, file, rest))
        }
    }
}

fn type_name(cx: &mut Lowering, node: Node) {
    let root = cx.text(node).starts_with('.').then(|| cx.push(Expr::Namespace("".into())));
    node.parts().into_iter().fold(root, |of, name| match of {
        Some(of) => Some(cx.member_after(of, node, name, Space::Type)),
        None => Some(cx.name(name, Space::Type)),
    });
}
