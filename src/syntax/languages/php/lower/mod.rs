//! PHP's statements and expressions.
//!
//! An array is written as a tuple of one item, which stands for all of them.

mod declarations;
mod names;

use tree_sitter::Node;

use crate::syntax::program::{Argument, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};
use names::{Docblock, class_name, qualified};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "variable_name" => match node.first().map(|name| (name, cx.text(name)))? {
            (_, "this") => cx.this(),
            (name, text) if cx.has_local(text) => cx.name(name, Space::Field),
            _ => ExprId::UNKNOWN,
        },
        "name" | "qualified_name" | "relative_name" => qualified(cx, node, Space::Field)?,
        "member_access_expression"
        | "nullsafe_member_access_expression"
        | "member_call_expression"
        | "nullsafe_member_call_expression" => {
            let of = cx.field(node, "object");
            member(cx, of, node, node.field("name").filter(|it| it.kind() == "name"))
        }
        "scoped_call_expression" => {
            let of = class_name(cx, node.field("scope")?);
            member(cx, of, node, node.field("name").filter(|it| it.kind() == "name"))
        }
        "scoped_property_access_expression" => {
            let of = class_name(cx, node.field("scope")?);
            member(cx, of, node, node.field("name").and_then(|it| it.find("name")))
        }
        "class_constant_access_expression" => {
            let (of, name) = (class_name(cx, node.first()?), node.last_child()?);
            if cx.text(name) == "class" {
                of
            } else {
                cx.member_after(of, node, name, Space::Field)
            }
        }
        "function_call_expression" => {
            let written = node.field("function")?;
            let callee = qualified(cx, written, Space::Method).unwrap_or_else(|| cx.lower(written));
            if cx.text(written) == "define" {
                declarations::defined_constant(cx, node);
            }
            call(cx, callee, node.field("arguments"))
        }
        "object_creation_expression" => match node.first()? {
            class if class.kind() == "anonymous_class" => {
                cx.each(class.find("arguments"));
                let scope = cx.in_namespace(|cx| {
                    cx.within(ScopeKind::Type, class, |cx| declarations::class_body(cx, class))
                });
                cx.push(Expr::Object(scope))
            }
            written => {
                let class = class_name(cx, written);
                call(cx, class, node.find("arguments"));
                cx.instance(class, Vec::new())
            }
        },
        "attribute" => {
            let class = class_name(cx, node.first()?);
            call(cx, class, node.field("parameters"))
        }
        "argument" => cx.lower(node.last_child()?),
        "assignment_expression" | "reference_assignment_expression" => {
            let value = cx.field(node, "right");
            let left = node.field("left")?;
            let documented = Docblock::before(cx, node).variable(cx, cx.text(left));
            assign(cx, left, documented.unwrap_or(value), cx.end(node));
            value
        }
        "augmented_assignment_expression" if node.has("??=") => {
            let values = vec![cx.field(node, "left"), cx.field(node, "right")];
            let (value, left) = (cx.either(values), node.field("left")?);
            if left.kind() == "variable_name" {
                assign(cx, left, value, cx.end(node));
            }
            value
        }
        "binary_expression" => binary(cx, node)?,
        "conditional_expression" => {
            let (condition, then) = (node.field("condition")?, node.field("body"));
            let first = cx.lower(condition);
            then.into_iter().for_each(|it| narrow(cx, condition, true, cx.start(it)..cx.end(it)));
            let values = cx.branch(node, |cx| {
                vec![cx.optional(node, "body").unwrap_or(first), cx.field(node, "alternative")]
            });
            cx.either(values)
        }
        "parenthesized_expression"
        | "clone_expression"
        | "error_suppression_expression"
        | "optional_type" => cx.last(node),
        "subscript_expression" => {
            let array = *cx.each(node.parts()).first()?;
            cx.nth(array, 0)
        }
        "null" | "bottom_type" => ExprId::NOTHING,
        "throw_expression" => {
            cx.children(node);
            ExprId::NOTHING
        }
        "integer" | "float" | "boolean" | "string" => ExprId::PRIMITIVE,
        "primitive_type" => match cx.text(node) {
            "null" | "void" | "false" => ExprId::NOTHING,
            "mixed" | "object" | "callable" | "array" | "iterable" => ExprId::UNKNOWN,
            _ => ExprId::PRIMITIVE,
        },
        "named_type" => {
            let class = class_name(cx, node.first()?);
            cx.instance(class, Vec::new())
        }
        "union_type" | "disjunctive_normal_form_type" | "type_list" => {
            let all = cx.each(node.parts());
            cx.either(all)
        }
        "intersection_type" => {
            let all = cx.each(node.parts());
            cx.all(all)
        }
        "anonymous_function" | "arrow_function" => {
            cx.lambda(node, |cx| declarations::function(cx, node))
        }
        "return_statement" => {
            let value = node.first().map_or(ExprId::NOTHING, |it| cx.lower(it));
            cx.result(value)
        }
        "yield_expression" => {
            cx.children(node);
            cx.result(ExprId::UNKNOWN);
            ExprId::UNKNOWN
        }
        "if_statement" | "else_if_clause" | "while_statement" => {
            let (condition, body) = (node.field("condition")?, node.field("body")?);
            cx.lower(condition);
            narrow(cx, condition, true, cx.start(body)..cx.end(body));
            cx.branch(body, |cx| cx.lower(body));
            node.fields("alternative")
                .into_iter()
                .for_each(|it| _ = cx.branch(it, |cx| cx.lower(it)));
            let last = body.parts().pop().map_or("", |it| cx.text(it));
            if ["return", "throw", "continue"].iter().any(|it| last.starts_with(it))
                && node.kind() == "if_statement"
            {
                narrow(cx, condition, false, cx.end(node)..cx.end(node.parent()?));
            }
            ExprId::UNKNOWN
        }
        "for_statement"
        | "case_statement"
        | "default_statement"
        | "match_conditional_expression" => cx.branch(node, |cx| cx.children(node)),
        "try_statement" => {
            node.parts().into_iter().for_each(|it| _ = cx.branch(it, |cx| cx.lower(it)));
            ExprId::UNKNOWN
        }
        "catch_clause" => {
            let caught = cx.field(node, "type");
            node.field("name").into_iter().for_each(|name| assign(cx, name, caught, cx.end(name)));
            cx.field(node, "body")
        }
        "foreach_statement" => {
            let (source, target) = (node.first()?, node.after("as")?);
            let items = cx.lower(source);
            cx.branch(node, |cx| {
                let parts = if target.kind() == "pair" { target.parts() } else { vec![target] };
                for (index, part) in parts.iter().enumerate() {
                    let item =
                        if index + 1 == parts.len() { cx.nth(items, 0) } else { ExprId::UNKNOWN };
                    let documented = Docblock::before(cx, node).variable(cx, cx.text(*part));
                    assign(cx, *part, documented.unwrap_or(item), cx.end(target));
                }
                cx.each(node.parts().into_iter().filter(|it| it.start_byte() >= target.end_byte()));
            });
            ExprId::UNKNOWN
        }
        "global_declaration" | "static_variable_declaration" => {
            let value = cx.field(node, "value");
            let names = node.parts().into_iter().filter(|it| Some(*it) != node.field("value"));
            let value = if value == ExprId::NOTHING { ExprId::UNKNOWN } else { value };
            names.for_each(|name| assign(cx, name, value, cx.end(name)));
            ExprId::UNKNOWN
        }
        "goto_statement" | "named_label_statement" => ExprId::UNKNOWN,
        _ => return declarations::lower(cx, node),
    })
}

/// A property of `of`, or a call of its method. Without a `name`, that is computed.
fn member(cx: &mut Lowering, of: ExprId, node: Node, name: Option<Node>) -> ExprId {
    let list = node.field("arguments");
    let member = match name {
        Some(name) => cx.member_after(
            of,
            node,
            name,
            if list.is_some() { Space::Method } else { Space::Field },
        ),
        None => {
            cx.field(node, "name");
            ExprId::UNKNOWN
        }
    };
    if list.is_some() { call(cx, member, list) } else { member }
}

fn call(cx: &mut Lowering, callee: ExprId, list: Option<Node>) -> ExprId {
    // `f(...)` is the function itself.
    if list.is_some_and(|it| it.has("variadic_placeholder")) {
        return callee;
    }
    let argument = |node: Node| {
        let value = cx.lower(node);
        match node.field("name") {
            Some(label) => cx.labelled(callee, label, value),
            None => Argument { is_spread: node.has("variadic_unpacking"), ..value.into() },
        }
    };
    let arguments =
        list.map(NodeExt::parts).unwrap_or_default().into_iter().map(argument).collect();
    cx.call(callee, arguments)
}

/// Gives `target` a value from an offset on.
fn assign(cx: &mut Lowering, target: Node, value: ExprId, from: u32) {
    cx.forget(target);
    match (target.kind(), target.first()) {
        ("variable_name", Some(name)) => {
            let binding = cx.variable(name, None, value);
            cx.assigned(binding, from);
        }
        ("by_ref", Some(inner)) => cx.nested(|cx| assign(cx, inner, value, from)),
        ("list_literal", _) => {
            target
                .parts()
                .into_iter()
                .for_each(|it| cx.nested(|cx| assign(cx, it, ExprId::UNKNOWN, from)));
        }
        _ => _ = cx.lower(target),
    }
}

fn binary(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (left, right, operator) =
        (node.field("left")?, node.field("right")?, cx.text_of(node, "operator"));
    let first = cx.lower(left);
    if operator == "instanceof" {
        class_name(cx, right);
        return Some(ExprId::PRIMITIVE);
    }
    if matches!(operator, "&&" | "||") {
        narrow(cx, left, operator == "&&", cx.start(right)..cx.end(right));
    }
    let second = cx.branch(right, |cx| cx.lower(right));
    Some(if operator == "??" { cx.either(vec![first, second]) } else { ExprId::UNKNOWN })
}

/// Narrows, within `bytes`, what `instanceof` shows if `condition` comes out as `outcome`.
fn narrow(cx: &mut Lowering, condition: Node, outcome: bool, bytes: std::ops::Range<u32>) {
    const MOST_TESTS: usize = 16;
    let mut pending = vec![(condition, outcome)];
    for _ in 0..MOST_TESTS {
        let Some((node, outcome)) = pending.pop() else { return };
        match (node.kind(), node.field("left"), node.field("right")) {
            ("parenthesized_expression", ..) => {
                pending.extend(node.first().map(|it| (it, outcome)))
            }
            ("unary_op_expression", ..) if node.has("!") => {
                pending.extend(node.field("argument").map(|it| (it, !outcome)))
            }
            (_, Some(left), Some(right)) if node.has(if outcome { "&&" } else { "||" }) => {
                pending.extend([(left, outcome), (right, outcome)]);
            }
            (_, Some(subject), Some(class)) if node.has("instanceof") && outcome => {
                let class = class_name(cx, class);
                let to = cx.instance(class, Vec::new());
                cx.narrow(subject, to, bytes.clone());
            }
            _ => {}
        }
    }
}
