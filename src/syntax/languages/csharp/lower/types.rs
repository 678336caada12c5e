//! C#'s types, attributes and patterns.

use tree_sitter::Node;

use super::declarations::local;
use crate::syntax::program::{Base, Expr, ExprId, Lowering, NodeExt, Space};

/// The type in a node's `type` field. `None` for `var`.
pub(super) fn declared(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    node.field("type").filter(|it| cx.text(*it) != "var").map(|it| ty(cx, it))
}

pub(super) fn ty(cx: &mut Lowering, node: Node) -> ExprId {
    cx.nested(|cx| written_type(cx, node)).unwrap_or_default()
}

fn written_type(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match (node.kind(), cx.text(node)) {
        (_, "dynamic" | "var") => ExprId::UNKNOWN,
        ("predefined_type", "string") => cx.builtin("String", &[]),
        ("predefined_type", "object") => cx.builtin("Object", &[]),
        ("predefined_type", _) => ExprId::PRIMITIVE,
        ("nullable_type" | "pointer_type" | "ref_type" | "scoped_type" | "tuple_element", _) => {
            declared(cx, node)?
        }
        ("array_type", _) => {
            let item = declared(cx, node)?;
            cx.field(node, "rank");
            cx.builtin("Array", &[item])
        }
        ("tuple_type", _) => {
            let items = node.parts().into_iter().map(|it| ty(cx, it)).collect();
            cx.tuple(items)
        }
        ("identifier" | "generic_name" | "qualified_name" | "alias_qualified_name", _) => {
            let (base, last) = qualifier(cx, node)?;
            let (name, mut generics) = split(cx, last);
            let of = cx.written(base, cx.text(name), name, Space::Generic(generics.len() as u8));
            match (cx.text(name), generics.is_empty()) {
                ("Func", false) => {
                    let result = generics.pop()?;
                    cx.function_type(node, None, generics, result)
                }
                ("Action" | "Predicate", false) => {
                    cx.function_type(node, None, generics, ExprId::PRIMITIVE)
                }
                // A lambda stands for its expression tree.
                ("Expression", false) if cx.text(node).contains("Func<") => generics.pop()?,
                _ => cx.instance(of, generics),
            }
        }
        _ => cx.children(node),
    })
}

/// Where the last part of a name is looked up, and that part.
fn qualifier<'t>(cx: &mut Lowering, node: Node<'t>) -> Option<(Base, Node<'t>)> {
    let of = match (node.field("qualifier"), node.field("alias")) {
        (Some(qualifier), _) => {
            let value = ty(cx, qualifier);
            cx.type_of(value)
        }
        (_, Some(alias)) if cx.text(alias) == "global" => cx.push(Expr::Namespace("".into())),
        (_, Some(alias)) => cx.name(alias, Space::Type),
        _ => return Some((Base::Scope(cx.scope()), node)),
    };
    Some((Base::Member(of), node.field("name")?))
}

/// The identifier of a name, and its type arguments.
pub(super) fn split<'t>(cx: &mut Lowering, name: Node<'t>) -> (Node<'t>, Vec<ExprId>) {
    let Some(list) = name.find("type_argument_list") else { return (name, Vec::new()) };
    let mut generics: Vec<ExprId> = list.parts().into_iter().map(|it| ty(cx, it)).collect();
    if generics.is_empty() {
        // `typeof(Pair<,>)` leaves them out.
        generics = vec![ExprId::UNKNOWN; cx.text(list).matches(',').count() + 1];
    }
    (name.first().unwrap_or(name), generics)
}

pub(super) fn attribute(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (base, last) = qualifier(cx, node.field("name")?)?;
    let (name, _) = split(cx, last);
    let whole = format!("{}Attribute", cx.text(name).trim_end_matches("Attribute"));
    let class = cx.written(base, &whole, name, Space::Type);
    for argument in node.find("attribute_argument_list").map(NodeExt::parts).unwrap_or_default() {
        let value = cx.lower(argument.last_child()?);
        match argument.field("name") {
            Some(name) if argument.has("=") => _ = cx.member(class, name, Space::Field),
            Some(label) => _ = cx.labelled(class, label, value),
            None => {}
        }
    }
    Some(ExprId::UNKNOWN)
}

pub(super) fn pattern(cx: &mut Lowering, node: Node, subject: ExprId) {
    let matched = declared(cx, node).unwrap_or(subject);
    designation(cx, node, matched);
    let taken = [node.field("type"), node.field("name")];
    for part in node.parts().into_iter().filter(|it| !taken.contains(&Some(*it))) {
        cx.nested(|cx| match part.kind() {
            "property_pattern_clause" | "positional_pattern_clause" => {
                for (index, inner) in part.parts().into_iter().enumerate() {
                    let value = match inner.first().filter(|_| inner.has(":")) {
                        Some(path) => property(cx, path, matched),
                        None => cx.component(matched, index),
                    };
                    inner.last_child().into_iter().for_each(|it| pattern(cx, it, value));
                }
            }
            "parenthesized_variable_designation" => {}
            kind if kind.ends_with("pattern") => {
                let value = if node.kind() == "list_pattern" { cx.item(matched) } else { matched };
                pattern(cx, part, value);
            }
            _ => _ = cx.lower(part),
        });
    }
}

/// The `A.B` in `{ A.B: 1 }`.
fn property(cx: &mut Lowering, path: Node, of: ExprId) -> ExprId {
    let of = path.field("expression").map_or(of, |it| cx.nested(|cx| property(cx, it, of)));
    cx.member(of, path.field("name").unwrap_or(path), Space::Field)
}

/// Binds the name that `node` gives to a value, or the names that it gives to its parts.
pub(super) fn designation(cx: &mut Lowering, node: Node, value: ExprId) {
    if let Some(name) = node.field("name").filter(|it| it.kind() == "identifier") {
        local(cx, name, None, value);
    }
    let Some(list) = node.find("parenthesized_variable_designation") else { return };
    let mut pending = vec![(list, value)];
    while let Some((list, value)) = pending.pop() {
        for (index, part) in list.parts().into_iter().enumerate() {
            let (nth, component) = (cx.nth(value, index), cx.component(value, index));
            let value = cx.or(nth, component);
            match part.kind() {
                "identifier" => _ = local(cx, part, None, value),
                _ => pending.push((part, value)),
            }
        }
    }
}
