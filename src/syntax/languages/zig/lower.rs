//! Zig's containers, functions and `@import`. Types are values, so a type is what an expression names.

use tree_sitter::Node;

use crate::syntax::program::{
    BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => cx.name(node, Space::Any),
        "field_expression" => cx.access(node.field("object"), node.field("member"), Space::Any),
        "call_expression" => {
            let function = node.field("function")?;
            let callee = cx.lower(function);
            cx.call_with(callee, node.parts().into_iter().filter(|it| *it != function).collect())
        }
        "builtin_function" => builtin(cx, node)?,
        "try_expression"
        | "parenthesized_expression"
        | "null_coercion_expression"
        | "dereference_expression"
        | "unary_expression"
        | "pointer_type"
        | "nullable_type"
        | "error_union_type" => cx.last(node),
        "builtin_type" if !matches!(cx.text(node), "anytype" | "type" | "anyopaque") => {
            ExprId::PRIMITIVE
        }
        "block_label" | "break_label" => ExprId::UNKNOWN,
        "error_type" => cx.member(ExprId::UNKNOWN, node.first()?, Space::Any),
        "struct_initializer" => {
            let value = typed(cx, node.first()?);
            for field in node.find("initializer_list")?.parts() {
                let name = field.field("left").and_then(|it| it.field("member"));
                name.into_iter().for_each(|name| _ = cx.member(value, name, Space::Any));
                cx.lower(name.and(field.field("right")).unwrap_or(field));
            }
            value
        }
        "return_expression" => {
            let value = cx.last(node);
            cx.result(value)
        }
        "variable_declaration" if node.has("const") || node.has("var") => declaration(cx, node)?,
        "container_field" => {
            let declared = node.field("type").map(|it| typed(cx, it));
            cx.others(node, &["name", "type"]);
            let binding = cx.variable(node.field("name")?, declared, ExprId::UNKNOWN);
            cx.mark(binding, Traits::UNSEEN, true);
            ExprId::UNKNOWN
        }
        "function_declaration" => {
            cx.define(BindingKind::Function, node.field("name")?, node, |cx| function(cx, node));
            ExprId::UNKNOWN
        }
        "test_declaration" => {
            cx.each(node.find("identifier"));
            cx.body(node.find("block")?)
        }
        "payload" => {
            node.parts().into_iter().for_each(|name| _ = cx.variable(name, None, ExprId::UNKNOWN));
            ExprId::UNKNOWN
        }
        _ if is_container(node) => {
            let scope = cx.within(ScopeKind::Type, node, |cx| members(cx, node));
            let instance = cx.push(Expr::Object(scope));
            cx.type_of(instance)
        }
        _ if node.kind() == "block" || node.has("payload") => {
            cx.block(node);
            ExprId::UNKNOWN
        }
        _ => return None,
    })
}

fn is_container(node: Node) -> bool {
    matches!(
        node.kind(),
        "struct_declaration"
            | "enum_declaration"
            | "union_declaration"
            | "opaque_declaration"
            | "error_set_declaration"
    )
}

fn members(cx: &mut Lowering, node: Node) {
    match node.kind() {
        "error_set_declaration" => {
            node.parts().into_iter().for_each(|name| _ = cx.variable(name, None, ExprId::UNKNOWN))
        }
        _ => _ = cx.children(node),
    }
}

/// A value of the type that `node` names.
fn typed(cx: &mut Lowering, node: Node) -> ExprId {
    match cx.lower(node) {
        fixed @ (ExprId::UNKNOWN | ExprId::PRIMITIVE) => fixed,
        named => cx.instance(named, Vec::new()),
    }
}

fn builtin(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match cx.text(node.first()?) {
        "@import" => {
            let specifier = node.find("arguments")?.first()?.first()?;
            Some(cx.module(cx.text(specifier), specifier))
        }
        "@This" => Some(match cx.this() {
            ExprId::UNKNOWN => cx.push(Expr::Object(ScopeId::FILE)),
            this => cx.type_of(this),
        }),
        _ => None,
    }
}

fn declaration(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let mut parts = node.parts();
    let value = parts.pop_if(|_| node.has("="));
    parts.retain(|it| Some(*it) != node.field("type"));
    let (names, others): (Vec<Node>, Vec<Node>) =
        parts.into_iter().partition(|it| it.kind() == "identifier");
    cx.each(others);
    let declared = node.field("type").map(|it| typed(cx, it));
    match (&names[..], value) {
        ([name], Some(value)) if is_container(value) => {
            cx.define(BindingKind::Type, *name, node, |cx| members(cx, value));
        }
        ([name], Some(value))
            if cx.text(value).starts_with("@import") && value.kind() != "call_expression" =>
        {
            let target = cx.with_role(Role::Import, |cx| cx.lower(value));
            cx.import(*name, target);
        }
        _ => {
            let value = cx.each(value).pop().filter(|_| names.len() == 1).unwrap_or_default();
            names.iter().for_each(|name| _ = cx.variable(*name, declared, value));
        }
    }
    Some(ExprId::UNKNOWN)
}

fn function(cx: &mut Lowering, node: Node) {
    for parameter in node.find("parameters").map(NodeExt::parts).unwrap_or_default() {
        let declared = parameter.field("type").map(|it| typed(cx, it));
        cx.parameter(parameter.field("name"), parameter, declared);
    }
    // A function that returns `type` is known by the container that it returns.
    let declared = node.field("type").filter(|it| cx.text(*it) != "type").map(|it| typed(cx, it));
    cx.returns(declared);
    node.field("body").into_iter().for_each(|body| _ = cx.body(body));
}
