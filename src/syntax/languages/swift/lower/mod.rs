//! Swift's statements, expressions and types.

mod declarations;
mod patterns;

use tree_sitter::Node;

use crate::syntax::program::{
    Argument, Base, BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space, Traits,
};
use patterns::{conditions, pattern};

/// The receiver of `.name` until its place says which type is meant.
const IMPLIED: ExprId = ExprId::NOTHING;

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "simple_identifier" if cx.text(node) == "Self" => {
            let this = cx.this();
            cx.type_of(this)
        }
        "simple_identifier" => cx.extended_name(node, Space::Any),
        "self_expression" => {
            let this = cx.this();
            if cx.enclosing(|it| it.traits.contains(Traits::STATIC)).is_some() {
                cx.type_of(this)
            } else {
                this
            }
        }
        "super_expression" => cx.superclass(),
        "nil" | "nil_literal" => ExprId::NOTHING,
        "navigation_expression" => {
            let (target, name) = (node.field("target")?, node.field("suffix")?.field("suffix")?);
            let of = operand(cx, target);
            let of = if target.kind().ends_with("_type") { cx.type_of(of) } else { of };
            match (name.kind(), cx.text(name)) {
                (_, "self") => of,
                ("integer_literal", index) => cx.nth(of, index.parse().ok()?),
                _ => cx.extended_member(of, node, name, Space::Any),
            }
        }
        "prefix_expression" if node.has(".") => implied_member(cx, node.field("target")?),
        "prefix_expression" | "postfix_expression" => cx.field(node, "target"),
        "try_expression" | "await_expression" | "consume_expression" => cx.field(node, "expr"),
        "directly_assignable_expression"
        | "type_annotation"
        | "existential_type"
        | "opaque_type"
        | "tuple_type_item" => {
            let written = node.parts().into_iter().rfind(|it| it.kind() != "?")?;
            cx.lower(written)
        }
        "key_path_expression" => node.first().map(|it| cx.lower(it)).unwrap_or_default(),
        "call_expression" => {
            let written = node.first()?;
            let callee = operand(cx, written);
            call(cx, callee, node.find("call_suffix")?)
        }
        "constructor_expression" => {
            let built = cx.field(node, "constructed_type");
            let class = cx.type_of(built);
            call(cx, class, node.find("constructor_suffix")?);
            built
        }
        "macro_invocation" => {
            let callee = cx.name(node.find("simple_identifier")?, Space::Any);
            node.find("call_suffix").map(|it| call(cx, callee, it)).unwrap_or_default()
        }
        "as_expression" => {
            cx.field(node, "expr");
            cx.lower(node.after("as_operator")?)
        }
        "assignment" => {
            let (target, value) = (cx.field(node, "target"), cx.field(node, "result"));
            expect(cx, value, target);
            ExprId::PRIMITIVE
        }
        "equality_expression" | "comparison_expression" => {
            let (left, right) = (cx.field(node, "lhs"), cx.field(node, "rhs"));
            expect(cx, right, left);
            ExprId::PRIMITIVE
        }
        "nil_coalescing_expression" => {
            let (value, other) = (cx.field(node, "value"), cx.field(node, "if_nil"));
            expect(cx, other, value);
            value
        }
        "ternary_expression" => {
            cx.field(node, "condition");
            let values = vec![cx.field(node, "if_true"), cx.field(node, "if_false")];
            cx.either(values)
        }
        "tuple_expression" | "tuple_type" => {
            let mut items = cx.each(if node.kind() == "tuple_type" {
                node.parts()
            } else {
                node.fields("value")
            });
            if items.len() == 1 { items.pop()? } else { cx.tuple(items) }
        }
        "array_literal" | "array_type" => {
            let items = cx.each(node.parts());
            cx.collection("Array", items)
        }
        "dictionary_type" => {
            let generics = cx.each(node.parts());
            cx.builtin("Dictionary", &generics)
        }
        "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
            cx.children(node);
            cx.builtin("String", &[])
        }
        "integer_literal" | "real_literal" | "boolean_literal" | "hex_literal" => ExprId::PRIMITIVE,
        "lambda_literal" => closure(cx, node),
        "statements" => {
            let value = cx.block(node);
            if node.parts().len() == 1 { value } else { ExprId::NOTHING }
        }
        "control_transfer_statement" => match node.field("result") {
            Some(result) if node.has("return") => {
                let value = cx.lower(result);
                returned(cx, value)
            }
            _ => {
                cx.children(node);
                ExprId::NOTHING
            }
        },
        "if_statement" | "while_statement" => {
            let (tokens, mut values) = (node.tokens(), Vec::new());
            let (then, otherwise) = tokens
                .split_at(tokens.iter().position(|it| it.kind() == "else").unwrap_or(tokens.len()));
            values.push(cx.in_block(node, |cx| {
                conditions(cx, then.get(1..).unwrap_or_default());
                cx.each(then.iter().copied().filter(|it| it.kind() == "statements"))
                    .pop()
                    .unwrap_or(ExprId::NOTHING)
            }));
            values.extend(
                cx.each(otherwise.iter().copied().filter(|it| it.kind().contains("statement"))),
            );
            if otherwise.is_empty() { ExprId::NOTHING } else { cx.either(values) }
        }
        "guard_statement" => {
            cx.each(node.find("statements"));
            let tokens = node.tokens();
            cx.marking(Traits::PRIVATE, |cx| conditions(cx, tokens.get(1..).unwrap_or_default()));
            ExprId::NOTHING
        }
        "for_statement" => {
            let items = cx.field(node, "collection");
            let item = node
                .find("type_annotation")
                .map(|it| cx.lower(it))
                .unwrap_or_else(|| cx.item(items));
            let target = node.field("item")?;
            cx.in_block(node, |cx| {
                pattern(cx, &[target], item, !node.has("case"), 0);
                cx.each([node.find("where_clause"), node.find("statements")].into_iter().flatten());
                ExprId::NOTHING
            })
        }
        "switch_statement" => {
            let subject = cx.field(node, "expr");
            let entries = node.parts().into_iter().filter(|it| it.kind() == "switch_entry");
            let values = entries.map(|entry| matching(cx, entry, subject)).collect();
            cx.either(values)
        }
        "catch_block" => cx.in_block(node, |cx| {
            if node.field("error").is_none() {
                let error = cx.builtin("Error", &[]);
                cx.bind_as(BindingKind::Value, "error", node, error);
            }
            matching(cx, node, ExprId::UNKNOWN)
        }),
        "type_identifier" if cx.text(node) == "Self" => cx.this(),
        "type_identifier" => cx.named_type(node),
        "user_type" => user_type(cx, node)?,
        "optional_type" => cx.field(node, "wrapped"),
        "protocol_composition_type" => {
            let all = cx.each(node.parts());
            cx.all(all)
        }
        "metatype" => {
            let value = cx.last(node);
            cx.type_of(value)
        }
        "function_type" => {
            let list = node.field("params")?;
            let parameters =
                cx.each(if list.kind() == "tuple_type" { list.parts() } else { vec![list] });
            let result = cx.lower(node.parts().pop()?);
            cx.function_type(node, None, parameters, result)
        }
        "import_declaration" => {
            let path = node.find("identifier")?;
            cx.module(cx.text(path), path)
        }
        "value_argument_label" | "directive" | "availability_condition" => ExprId::UNKNOWN,
        _ => return declarations::lower(cx, node),
    })
}

/// Tells the closures in `value`, and its members that are written without a type, what is expected.
fn expect(cx: &mut Lowering, value: ExprId, expected: ExprId) {
    cx.expect(value, |_| expected);
    let mut pending = vec![(value, expected)];
    while let Some((value, expected)) = pending.pop() {
        match cx[value].clone() {
            Expr::Call { callee: inner, .. } => pending.push((inner, expected)),
            Expr::Either(all) => pending.extend(all.iter().map(|it| (*it, expected))),
            Expr::Builtin { generics, .. } if generics.len() == 1 => {
                pending.push((generics[0], cx.item(expected)))
            }
            Expr::Use(mut name) => match &mut name.base {
                Base::Extended { of: Some(of), .. } if *of == IMPLIED => {
                    *of = cx.push(Expr::TypeOf(expected));
                    cx[value] = Expr::Use(name);
                }
                Base::Extended { of: Some(of), .. } => pending.push((*of, expected)),
                _ => {}
            },
            _ => {}
        }
    }
}

/// The `name` of `.name`. The grammar may put the rest of a chain inside the prefix.
fn implied_member(cx: &mut Lowering, target: Node) -> ExprId {
    let inner = |it: &Node<'_>| {
        matches!(it.kind(), "call_expression" | "navigation_expression" | "postfix_expression")
    };
    if target.kind() == "simple_identifier" {
        return cx.extended_member(IMPLIED, target, target, Space::Any);
    }
    let first = std::iter::successors(Some(target), |it| it.first().filter(|_| inner(it))).last();
    let (at, value) = (first.map(|it| cx.start(it)), cx.lower(target));
    let mut link = value;
    loop {
        link = match &mut cx[link] {
            Expr::Call { callee: next, .. } | Expr::Or(_, next) => *next,
            Expr::Use(name) => match &mut name.base {
                Base::Extended { of: Some(of), .. } => *of,
                Base::Extended { of, .. } if Some(name.at) == at => {
                    *of = Some(IMPLIED);
                    return value;
                }
                _ => break,
            },
            _ => break,
        };
    }
    cx.doubt(target);
    ExprId::UNKNOWN
}

fn returned(cx: &mut Lowering, value: ExprId) -> ExprId {
    let function = cx.enclosing(|it| it.kind == ScopeKind::Function);
    if let Some(function) = function.filter(|it| cx[*it].traits.contains(Traits::TYPED)) {
        expect(cx, value, cx[function].value);
    }
    cx.result(value)
}

/// A callee or a receiver. The grammar reads `a + f(x)` as a call of `a + f`.
fn operand(cx: &mut Lowering, node: Node) -> ExprId {
    match (node.field("lhs").or(node.field("start")), node.field("rhs").or(node.field("end"))) {
        (left, Some(right)) => {
            cx.each(left);
            cx.nested(|cx| operand(cx, right))
        }
        _ if node.kind() == "nil_coalescing_expression" || node.kind() == "ternary_expression" => {
            cx.others(node, &["if_nil", "if_false"]);
            let last = node.field("if_nil").or(node.field("if_false"));
            last.map(|it| cx.nested(|cx| operand(cx, it))).unwrap_or_default()
        }
        _ => cx.lower(node),
    }
}

/// An argument without a label has that of its place among such, as its parameter has.
fn call(cx: &mut Lowering, callee: ExprId, suffix: Node) -> ExprId {
    let list = suffix.find("value_arguments");
    let is_subscript = list.is_some_and(|it| it.has("["));
    let callee = if is_subscript { cx.implied_member(callee, "subscript") } else { callee };
    let (mut arguments, mut unlabelled) = (Vec::new(), 0..);
    for argument in list.map(NodeExt::parts).unwrap_or_default() {
        // `f(a:b:)` names a function, and does not call it.
        let Some(value) = cx.optional(argument, "value") else { return callee };
        arguments.push(match argument.field("name") {
            _ if is_subscript => value.into(),
            Some(label) => cx.labelled(callee, label, value),
            None => Argument {
                label: unlabelled.next().map(|it| format!("_{it}").into()),
                value,
                is_spread: false,
            },
        });
    }
    let mut label = None;
    for part in suffix.parts().into_iter().filter(|it| Some(*it) != list) {
        if part.kind() != "lambda_literal" {
            label = Some(part);
            continue;
        }
        let value = cx.lower(part);
        arguments.push(match label.take() {
            Some(label) => cx.labelled(callee, label, value),
            None => Argument {
                label: suffix.field("name").is_none().then(|| Argument::TRAILING.into()),
                value,
                is_spread: false,
            },
        });
    }
    let values: Vec<ExprId> = arguments.iter().map(|it| it.value).collect();
    let call = cx.extended_call(callee, Vec::new(), arguments);
    for (index, value) in (0..).zip(values) {
        let expected = cx.push(Expr::ArgumentOf { call, index });
        expect(cx, value, expected);
    }
    cx.construction(call)
}

fn closure(cx: &mut Lowering, node: Node) -> ExprId {
    let mut captured = Vec::new();
    for item in node.parts_of("captures") {
        match (item.field("name"), cx.optional(item, "value")) {
            (Some(name), Some(value)) => captured.push((name, value)),
            (Some(name), None) if cx.text(name) != "self" => _ = cx.lower(name),
            _ => {}
        }
    }
    cx.lambda(node, |cx| {
        captured.into_iter().for_each(|(name, value)| _ = cx.variable(name, None, value));
        let head = node.field("type");
        for parameter in head
            .and_then(|it| it.find("lambda_function_type_parameters"))
            .map(NodeExt::parts)
            .unwrap_or_default()
        {
            let declared = declarations::type_after(cx, parameter, ":");
            cx.parameter(parameter.field("name"), parameter, declared);
        }
        if head.is_none() {
            ["$0", "$1", "$2"]
                .into_iter()
                .for_each(|name| _ = cx.implied_parameter(name, node, None));
        }
        let declared = head.and_then(|it| declarations::type_after(cx, it, "->"));
        cx.returns(declared);
        declarations::body(cx, Some(node));
    })
}

/// A `case` of a `switch`, or a `catch`.
fn matching(cx: &mut Lowering, node: Node, subject: ExprId) -> ExprId {
    cx.in_block(node, |cx| {
        let mut value = ExprId::NOTHING;
        for part in node.parts() {
            match part.kind() {
                "switch_pattern" | "pattern" => pattern(cx, &part.tokens(), subject, false, 0),
                _ => value = cx.lower(part),
            }
        }
        value
    })
}

fn user_type(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let mut parts = node.parts().into_iter();
    let mut value = cx.lower(parts.next()?);
    for part in parts {
        value = if part.kind() == "type_arguments" {
            let generics = cx.each(part.fields("name"));
            let is_optional = cx.text(node).starts_with("Optional<");
            if is_optional {
                generics.first().copied().unwrap_or_default()
            } else {
                cx.applied(value, generics)
            }
        } else if cx.text(part) == "Type" {
            cx.type_of(value)
        } else {
            let of = cx.type_of(value);
            let member = cx.member_after(of, node, part, Space::Type);
            cx.instance(member, Vec::new())
        };
    }
    Some(value)
}
