//! R's functions, assignments and `source`. A package's files share their top-level names.

use tree_sitter::Node;

use crate::syntax::program::{BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier"
            if matches!(cx.text(node), "self" | "private") && cx.this() != ExprId::UNKNOWN =>
        {
            cx.this()
        }
        "identifier" => cx.name(node, Space::Any),
        "extract_operator" => cx.access(node.field("lhs"), node.field("rhs"), Space::Any),
        // Nothing here tells whether that package is this project.
        "namespace_operator" => {
            cx.member_after(ExprId::UNKNOWN, node, node.field("rhs")?, Space::Any)
        }
        "parenthesized_expression" | "braced_expression" => cx.last(node),
        "function_definition" => {
            let scope = cx.within(ScopeKind::Function, node, |cx| function(cx, node));
            cx.push(Expr::Function(scope))
        }
        "binary_operator" if matches!(cx.text_of(node, "operator"), "<-" | "=") => {
            assignment(cx, node)?
        }
        "if_statement" | "while_statement" => {
            cx.field(node, "condition");
            for part in
                ["consequence", "alternative", "body"].into_iter().filter_map(|it| node.field(it))
            {
                cx.branch(part, |cx| cx.lower(part));
            }
            ExprId::UNKNOWN
        }
        "for_statement" => {
            cx.field(node, "sequence");
            let binding = cx.variable(node.field("variable")?, None, ExprId::UNKNOWN);
            cx.assigned(binding, cx.start(node));
            cx.branch(node, |cx| cx.field(node, "body"))
        }
        "argument" => cx.field(node, "value"),
        "call" => call(cx, node)?,
        _ => return None,
    })
}

fn arguments(call: Node) -> Vec<Node> {
    call.field("arguments").map(|list| list.fields("argument")).unwrap_or_default()
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (function, arguments) = (node.field("function")?, arguments(node));
    let file = arguments.first().and_then(|it| it.field("value")?.field("content"));
    if let ("source", Some(file)) = (cx.text(function), file) {
        return Some(cx.module(cx.text(file), file));
    }
    if cx.text_of(function, "rhs") == "new" && function.kind() == "extract_operator" {
        let class = cx.field(function, "lhs");
        return Some(cx.call_with(class, arguments));
    }
    let callee = cx.lower(function);
    // A test's code runs in an environment of its own.
    if matches!(cx.text(function), "test_that" | "it" | "describe" | "local") {
        return Some(cx.in_block(node, |cx| cx.call_with(callee, arguments)));
    }
    let mut lowered = Vec::new();
    for argument in arguments {
        let value = cx.lower(argument);
        lowered.push(
            argument.field("name").map_or(value.into(), |label| cx.labelled(callee, label, value)),
        );
    }
    Some(cx.call(callee, lowered))
}

fn assignment(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (name, value) =
        (node.field("lhs").filter(|it| it.kind() == "identifier")?, node.field("rhs")?);
    let binding = match value.kind() {
        "function_definition" => {
            cx.define(BindingKind::Function, name, node, |cx| function(cx, value))
        }
        "call" if cx.text_of(value, "function").ends_with("R6Class") => {
            cx.define(BindingKind::Type, name, node, |cx| class(cx, value))
        }
        _ => {
            let value = cx.lower(value);
            let binding = cx.variable(name, None, value);
            cx.assigned(binding, cx.end(node))
        }
    };
    Some(cx[binding].value)
}

fn class(cx: &mut Lowering, call: Node) {
    for argument in arguments(call) {
        let Some(value) = argument.field("value") else { continue };
        match cx.text_of(argument, "name") {
            "inherit" => {
                let class = cx.lower(value);
                let base = cx.instance(class, Vec::new());
                cx.current().bases.push(base);
            }
            "public" | "private" | "active" => {
                for member in arguments(value) {
                    match (member.field("name"), member.field("value")) {
                        (Some(name), Some(value)) if value.kind() == "function_definition" => {
                            cx.define(BindingKind::Function, name, member, |cx| {
                                function(cx, value)
                            });
                        }
                        (name, _) => {
                            cx.lower(member);
                            name.into_iter()
                                .for_each(|name| _ = cx.variable(name, None, ExprId::UNKNOWN));
                        }
                    }
                }
            }
            _ => _ = cx.lower(value),
        }
    }
}

fn function(cx: &mut Lowering, node: Node) {
    for parameter in
        node.field("parameters").map(|list| list.fields("parameter")).unwrap_or_default()
    {
        cx.parameter(parameter.field("name"), parameter, None);
        cx.field(parameter, "default");
    }
    let value = node.field("body").map(|body| cx.body(body)).unwrap_or_default();
    // A call of `return` is not followed, so the last value is not the only one.
    cx.result(if cx.text(node).contains("return(") { ExprId::UNKNOWN } else { value });
}
