//! Rust's expressions and patterns. References are left out, since method calls see through them.

mod items;
mod macros;
mod paths;

use tree_sitter::Node;

use crate::syntax::program::{
    Base, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "scoped_identifier" => paths::path(cx, node, Space::Value),
        "self" => cx.implied_name("self", node, Space::Value),
        "metavariable" => paths::segment(cx, None, node, Space::Any),
        "binary_expression" => {
            let (left, _) = (cx.field(node, "left"), cx.field(node, "right"));
            let is_test = matches!(
                cx.text_of(node, "operator"),
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||"
            );
            if is_test { ExprId::PRIMITIVE } else { left }
        }
        "field_expression" => cx.access(node.field("value"), node.field("field"), Space::Field),
        "call_expression" => call(cx, node)?,
        "generic_function" => {
            cx.field(node, "type_arguments");
            cx.field(node, "function")
        }
        "macro_invocation" => macros::invocation(cx, node)?,
        "string_literal" | "raw_string_literal" | "integer_literal" | "float_literal"
        | "char_literal" | "boolean_literal" | "unit_expression" | "lifetime" | "label" => {
            ExprId::PRIMITIVE
        }
        "parenthesized_expression"
        | "reference_expression"
        | "unsafe_block"
        | "else_clause"
        | "type_cast_expression"
        | "unary_expression"
        | "expression_statement"
        | "async_block" => cx.last(node),
        "return_expression" | "break_expression" | "continue_expression" => {
            let value = cx.last(node);
            if node.kind() == "return_expression" { cx.result(value) } else { ExprId::NOTHING }
        }
        "range_expression" => {
            cx.children(node);
            cx.builtin("Iterator", &[ExprId::PRIMITIVE])
        }
        "try_expression" => {
            let value = cx.last(node);
            cx.implied_calls(value, &["unwrap"])
        }
        "await_expression" => {
            let future = cx.last(node);
            let value = cx.implied_calls(future, &["__value"]);
            cx.or(value, future)
        }
        "index_expression" => {
            let [of, index] = node.parts()[..] else { return None };
            let (of, _) = (cx.lower(of), cx.lower(index));
            if index.kind() == "range_expression" { of } else { cx.implied_calls(of, &["index"]) }
        }
        "tuple_expression" => {
            let items = cx.each(node.parts());
            cx.tuple(items)
        }
        "array_expression" => array(cx, node),
        "struct_expression" => literal(cx, node),
        "closure_expression" => closure(cx, node),
        "block" | "while_expression" => cx.block(node),
        "if_expression" => {
            let taken = cx.in_block(node, |cx| {
                cx.field(node, "condition");
                cx.field(node, "consequence")
            });
            let other = cx.field(node, "alternative");
            cx.or(taken, other)
        }
        "match_expression" => {
            let subject = cx.field(node, "value");
            let arms = node.parts_of("body").into_iter();
            let values: Vec<ExprId> =
                arms.map(|it| cx.in_block(it, |cx| arm(cx, it, subject))).collect();
            // Every arm has the same type, so the first that is known will do.
            let values = values.into_iter().filter(|it| *it != ExprId::NOTHING).take(4);
            values
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .fold(ExprId::UNKNOWN, |rest, it| cx.or(it, rest))
        }
        "for_expression" => cx.in_block(node, |cx| {
            let items = cx.field(node, "value");
            let iterator = cx.implied_calls(items, &["into_iter"]);
            let item = cx.implied_calls(iterator, &["next", "unwrap"]);
            pattern(
                cx,
                node.field("pattern"),
                item,
                node.field("value").map_or(0, |it| cx.end(it)),
            );
            cx.field(node, "body")
        }),
        "let_declaration" | "let_condition" => {
            let (declared, value) = (cx.optional(node, "type"), cx.field(node, "value"));
            cx.field(node, "alternative");
            let value = match declared {
                Some(_) if cx.text_of(node, "type") == "Vec<_>" => collected(cx, value),
                Some(declared) => {
                    cx.expect(value, |_| declared);
                    cx.or(declared, value)
                }
                None => value,
            };
            pattern(cx, node.field("pattern"), value, cx.end(node));
            ExprId::NOTHING
        }
        _ => return paths::lower_type(cx, node).or_else(|| items::lower(cx, node)),
    })
}

fn array(cx: &mut Lowering, node: Node) -> ExprId {
    let first = cx.each(node.parts()).first().copied().unwrap_or_default();
    cx.builtin("Vec", &[first])
}

/// The `Vec<_>` that `iterator.collect()` gives.
fn collected(cx: &mut Lowering, call: ExprId) -> ExprId {
    let Expr::Call { callee, .. } = cx[call] else { return call };
    match cx[callee].as_use().filter(|it| it.name == "collect").map(|it| it.base) {
        Some(Base::Member(iterator)) => {
            let item = cx.implied_calls(iterator, &["next", "unwrap"]);
            cx.builtin("Vec", &[item])
        }
        _ => call,
    }
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let written = node.field("function")?;
    let function = written
        .field("function")
        .filter(|_| written.kind() == "generic_function")
        .unwrap_or(written);
    let callee = match function.kind() {
        "field_expression" => {
            cx.access(function.field("value"), function.field("field"), Space::Method)
        }
        _ => cx.lower(function),
    };
    let generics = if function == written { Vec::new() } else { paths::arguments(cx, written) };
    let values =
        cx.each(node.parts_of("arguments").into_iter().filter(|it| it.kind() != "attribute_item"));
    let result = cx.generic_call(callee, generics, values.iter().map(|it| (*it).into()).collect());
    Some(match (cx.text(function), &values[..]) {
        ("Some", [value]) => cx.builtin("Option", &[*value]),
        ("Ok", [value]) => cx.builtin("Result", &[*value, ExprId::UNKNOWN]),
        ("Arc::clone" | "Rc::clone", [value]) => *value,
        _ if function != written && cx.text_of(written, "type_arguments") == "<Vec<_>>" => {
            collected(cx, result)
        }
        _ => result,
    })
}

fn literal(cx: &mut Lowering, node: Node) -> ExprId {
    let ty = cx.field(node, "name");
    cx.set_role(ty, Role::Call);
    for field in node.parts_of("body") {
        match (field.kind(), field.field("field"), field.find("identifier")) {
            ("field_initializer", Some(name), _) => {
                let (expected, value) =
                    (cx.member(ty, name, Space::Field), cx.field(field, "value"));
                cx.expect(value, |_| expected);
            }
            ("shorthand_field_initializer", _, Some(name)) => {
                cx.member(ty, name, Space::Field);
                cx.lower(name);
            }
            _ => _ = cx.lower(field),
        }
    }
    ty
}

fn closure(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Function, node, |cx| {
        let list =
            node.field("parameters").map(|it| it.children(&mut it.walk()).collect::<Vec<_>>());
        let parameters =
            list.unwrap_or_default().into_iter().filter(|it| it.is_named() || it.kind() == "_");
        parameters.for_each(|it| parameter(cx, it));
        let declared = cx.optional(node, "return_type");
        cx.returns(declared);
        let value = cx.field(node, "body");
        cx.result(value);
    });
    cx.push(Expr::Function(scope))
}

fn parameter(cx: &mut Lowering, node: Node) {
    let is_typed = node.kind() == "parameter";
    let (target, declared) = match is_typed {
        true => (node.field("pattern"), cx.optional(node, "type")),
        false => (Some(node), None),
    };
    let name = target.filter(|it| it.kind() == "identifier");
    let binding = cx.parameter(name, node, declared);
    if name.is_none() {
        pattern(cx, target, cx[binding].value, 0);
    }
}

fn arm(cx: &mut Lowering, node: Node, subject: ExprId) -> ExprId {
    let Some(head) = node.field("pattern") else { return cx.children(node) };
    let condition = head.field("condition");
    pattern(cx, head.first().filter(|it| Some(*it) != condition), subject, 0);
    cx.field(head, "condition");
    cx.field(node, "value")
}

/// Binds the names in a pattern that matches `value`. They are seen from the offset `from` on.
fn pattern(cx: &mut Lowering, node: Option<Node>, value: ExprId, from: u32) {
    let Some(node) = node else { return };
    let inner = |cx: &mut Lowering, node: Node, value| {
        cx.nested(|cx| pattern(cx, Some(node), value, from));
    };
    // `_` has no node of its own, and after `..` positions are unknown.
    let positions = || {
        let (mut index, mut all) = (Some(0), Vec::new());
        for part in node.children(&mut node.walk()).filter(|it| Some(*it) != node.field("type")) {
            match part.kind() {
                "," => index = index.map(|it| it + 1),
                "remaining_field_pattern" => index = None,
                _ => all.extend((part.is_named() && !part.is_extra()).then_some((index, part))),
            }
        }
        all
    };
    let matched = |cx: &mut Lowering| {
        let path = node.field("type").map(|it| paths::path(cx, it, Space::Any)).unwrap_or_default();
        let to = cx.instance(path, Vec::new());
        cx.push(Expr::Narrowed { value, to })
    };
    match node.kind() {
        // The compiler warns of a variable with a capital, so this is a constant or a variant.
        "identifier" if cx.text(node).starts_with(char::is_uppercase) => _ = cx.lower(node),
        "identifier" | "shorthand_field_identifier" => {
            let binding = cx.bind(BindingKind::Value, node, value);
            cx.visible_from(binding, from);
        }
        "tuple_pattern" => {
            for (index, part) in positions() {
                let item = index.map(|index| cx.nth(value, index)).unwrap_or_default();
                inner(cx, part, item);
            }
        }
        "tuple_struct_pattern" => {
            let whole = matched(cx);
            for (index, part) in positions() {
                let field = match (cx.text_of(node, "type"), index) {
                    ("Some" | "Ok", _) => cx.implied_calls(value, &["unwrap"]),
                    ("Err", _) => cx.implied_calls(value, &["unwrap_err"]),
                    (_, Some(index)) => cx.implied_member(whole, &index.to_string()),
                    _ => ExprId::UNKNOWN,
                };
                inner(cx, part, field);
            }
        }
        "struct_pattern" => {
            let whole = matched(cx);
            for field in node.parts().into_iter().filter(|it| it.kind() == "field_pattern") {
                let Some(name) = field.field("name") else { continue };
                let value = cx.member_after(whole, field, name, Space::Field);
                if field.field("pattern").is_some() || name.kind() == "shorthand_field_identifier" {
                    inner(cx, field.field("pattern").unwrap_or(name), value);
                }
            }
        }
        "slice_pattern" => {
            let item = cx.implied_calls(value, &["index"]);
            for part in node.parts() {
                inner(cx, part, if part.kind() == "captured_pattern" { value } else { item });
            }
        }
        "ref_pattern" | "mut_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern" => {
            node.parts().into_iter().for_each(|it| inner(cx, it, value));
        }
        _ => _ = cx.lower(node),
    }
}
