//! Python's expressions and statements. An annotation is an expression whose value is a type.

mod annotations;
mod declarations;
mod quoted;

use tree_sitter::Node;

use crate::syntax::program::{Argument, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};
use declarations::assign;

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => cx.name(node, Space::Any),
        "attribute" => cx.access(node.field("object"), node.field("attribute"), Space::Any),
        "call" => call(cx, node),
        "subscript" => subscript(cx, node),
        "none" => ExprId::NOTHING,
        "ellipsis" if cx.is_outline() => ExprId::DEFERRED,
        "integer" | "float" | "true" | "false" => ExprId::PRIMITIVE,
        "string" | "concatenated_string" | "comparison_operator" | "not_operator" => {
            cx.children(node);
            ExprId::PRIMITIVE
        }
        "string_content" => ExprId::UNKNOWN,
        "parenthesized_expression" => cx.last(node),
        "await" => {
            let value = cx.last(node);
            cx.unwrapped(value, "__value")
        }
        "boolean_operator" => {
            let (left, right) = (cx.field(node, "left"), cx.field(node, "right"));
            if cx.text_of(node, "operator") == "or" { cx.either(vec![left, right]) } else { right }
        }
        "binary_operator" => {
            let (left, right) = (cx.field(node, "left"), cx.field(node, "right"));
            if cx.text_of(node, "operator") == "|" {
                cx.either(vec![left, right])
            } else {
                ExprId::UNKNOWN
            }
        }
        "conditional_expression" => {
            let [yes, test, no] = node.parts()[..] else { return None };
            cx.lower(test);
            let values = cx.each([yes, no]);
            cx.either(values)
        }
        "tuple" | "expression_list" => {
            let items = cx.each(node.parts());
            cx.tuple(items)
        }
        "list" | "set" => {
            let items = cx.each(node.parts());
            cx.collection("list", items)
        }
        "list_splat" => {
            let list = cx.last(node);
            element(cx, list)
        }
        "dictionary" => dictionary(cx, node.parts()),
        "list_comprehension"
        | "set_comprehension"
        | "generator_expression"
        | "dictionary_comprehension" => cx.in_block(node, |cx| comprehension(cx, node)),
        "lambda" => declarations::lambda(cx, node),
        "named_expression" => {
            let value = cx.field(node, "value");
            let owner = cx.enclosing(|it| it.kind != ScopeKind::Block)?;
            cx.inside(owner, |cx| assign(cx, node.field("name"), None, value, node));
            value
        }
        "return_statement" => {
            let value = node.first().map_or(ExprId::NOTHING, |value| cx.lower(value));
            cx.result(value)
        }
        "yield" => {
            let mut value = cx.last(node);
            if node.has("from") {
                value = element(cx, value);
            }
            let generator = cx.builtin("Iterator", &[value]);
            cx.result(generator);
            ExprId::UNKNOWN
        }
        "block" => match node.prev_named_sibling().is_some_and(|it| it.kind() == "with_clause") {
            true => cx.children(node),
            false => cx.branch(node, |cx| cx.children(node)),
        },
        "for_statement" | "for_in_clause" => {
            let items = cx.field(node, "right");
            let item = match node.has("async") {
                true => cx.implied_calls(items, &["__aiter__", "__anext__"]),
                false => element(cx, items),
            };
            // A comprehension's value is written before its loop.
            let from = if node.kind() == "for_statement" {
                node.field("right")
            } else {
                node.field("left")
            };
            cx.branch(node, |cx| assign(cx, node.field("left"), None, item, from.unwrap_or(node)));
            cx.others(node, &["left", "right"]);
            ExprId::UNKNOWN
        }
        "with_item" | "except_clause" => bind_as(cx, node)?,
        "case_clause" => cx.branch(node, |cx| cx.children(node)),
        "case_pattern" => declarations::case_pattern(cx, node),
        _ => return declarations::lower(cx, node),
    })
}

fn element(cx: &mut Lowering, items: ExprId) -> ExprId {
    cx.implied_calls(items, &["__iter__", "__next__"])
}

fn last_name<'a>(cx: &Lowering<'a>, node: Node) -> &'a str {
    cx.text(node).rsplit('.').next().unwrap_or_default()
}

fn call(cx: &mut Lowering, node: Node) -> ExprId {
    let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
        return cx.children(node);
    };
    let callee = cx.lower(function);
    let nodes = if list.kind() == "argument_list" { list.parts() } else { vec![list] };
    let name = function.field("attribute").map_or(cx.text(function), |it| cx.text(it));
    quoted::in_format(cx, function, &nodes);
    if let ("cast", [ty, value]) = (name, &nodes[..]) {
        cx.lower(*value);
        return annotations::annotation(cx, *ty);
    }
    let argument = |cx: &mut Lowering, node: Node| match (node.kind(), node.field("name")) {
        ("keyword_argument", Some(label)) => {
            let value = cx.field(node, "value");
            cx.labelled(callee, label, value)
        }
        (kind, _) => Argument { is_spread: kind.ends_with("splat"), ..cx.lower(node).into() },
    };
    let arguments: Vec<Argument> = nodes.iter().map(|it| argument(cx, *it)).collect();
    let values: Vec<ExprId> = arguments.iter().map(|it| it.value).collect();
    let result = cx.call(callee, arguments);
    match (cx.text(function), &values[..]) {
        ("super", _) => cx.superclass(),
        ("type", [value]) => cx.type_of(*value),
        ("isinstance", [_, types]) => {
            let types = match &cx[*types] {
                Expr::Tuple(items) => cx.either(items.to_vec()),
                _ => *types,
            };
            let to = cx.instance(types, Vec::new());
            guarded(cx, node).into_iter().for_each(|bytes| cx.narrow(nodes[0], to, bytes));
            result
        }
        _ => result,
    }
}

/// The code that runs only if `test` is true.
fn guarded(cx: &Lowering, mut test: Node) -> Vec<std::ops::Range<u32>> {
    let (from, mut holds, mut ranges) = (cx.end(test), true, Vec::new());
    while let Some(parent) = test.parent() {
        let rest_of_block = || parent.parent().map(|block| cx.end(parent)..cx.end(block));
        match parent.kind() {
            "parenthesized_expression" => {}
            "not_operator" => holds = !holds,
            "boolean_operator" if (cx.text_of(parent, "operator") == "and") == holds => {
                ranges.push(from..cx.end(parent));
            }
            kind => {
                let body = parent.field("consequence").or(parent.field("body"));
                let last = body.and_then(|it| it.parts().pop()).map_or("", |it| it.kind());
                let leaves =
                    ["return", "raise", "continue", "break"].iter().any(|it| last.starts_with(it));
                ranges.extend(match (kind, holds) {
                    ("if_statement" | "elif_clause" | "while_statement", true) => {
                        body.map(|it| from..cx.end(it))
                    }
                    ("if_statement", false) if leaves => {
                        parent.parent().zip(body).map(|(block, body)| cx.end(body)..cx.end(block))
                    }
                    ("if_statement", false) => body.map(|it| cx.end(it)..cx.end(parent)),
                    ("assert_statement", true) => rest_of_block(),
                    ("conditional_expression", true) => Some(cx.start(parent)..cx.start(test)),
                    ("if_clause", true) => parent.parent().map(|it| cx.start(it)..cx.end(it)),
                    _ => None,
                });
                break;
            }
        }
        test = parent;
    }
    ranges
}

fn subscript(cx: &mut Lowering, node: Node) -> ExprId {
    let indexes = node.fields("subscript");
    if let Some(special) = node.field("value").and_then(|it| annotations::special(cx, it, &indexes))
    {
        return special;
    }
    let of = cx.field(node, "value");
    let values = cx.each(indexes.iter().copied());
    if indexes.iter().any(|it| it.kind() == "slice") {
        return of;
    }
    let getter = cx.implied_member(of, "__getitem__");
    let item = cx.call(getter, values.iter().map(|it| Argument::from(*it)).collect());
    let generics = values.into_iter().map(|it| cx.instance(it, Vec::new())).collect();
    let applied = cx.instance(of, generics);
    let applied = cx.type_of(applied);
    cx.or(applied, item)
}

fn dictionary(cx: &mut Lowering, entries: Vec<Node>) -> ExprId {
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    for entry in entries {
        let is_pair = entry.kind() == "pair";
        keys.push(if is_pair { cx.field(entry, "key") } else { cx.lower(entry) });
        values.push(cx.field(entry, "value"));
    }
    let generics = [cx.either(keys), cx.either(values)];
    cx.builtin("dict", &generics)
}

fn comprehension(cx: &mut Lowering, node: Node) -> ExprId {
    cx.others(node, &["body"]);
    match node.kind() {
        "dictionary_comprehension" => dictionary(cx, node.fields("body")),
        kind => {
            let item = cx.field(node, "body");
            cx.builtin(if kind == "generator_expression" { "Iterator" } else { "list" }, &[item])
        }
    }
}

/// `with value as name` and `except Type as name`.
fn bind_as(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let pattern = node.field("value").filter(|it| it.kind() == "as_pattern")?;
    let value = cx.lower(pattern.first()?);
    let value = match (node.kind(), &cx[value]) {
        ("with_item", _) => {
            let entered = cx.implied_calls(value, &["__enter__"]);
            let awaited = cx.implied_calls(value, &["__aenter__"]);
            cx.or(entered, awaited)
        }
        (_, Expr::Tuple(types)) => {
            let types = cx.either(types.to_vec());
            cx.instance(types, Vec::new())
        }
        _ => cx.instance(value, Vec::new()),
    };
    let target = pattern.field("alias").and_then(NodeExt::first);
    match node.kind() {
        "with_item" => assign(cx, target, None, value, pattern),
        _ => cx.branch(node, |cx| assign(cx, target, None, value, pattern)),
    }
    cx.others(node, &["value"]);
    Some(ExprId::UNKNOWN)
}
