//! The expressions and statements of JavaScript and TypeScript.

mod declarations;
mod exports;
mod types;

use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::program::{
    Argument, Base, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

/// How far back an assignment looks for its variable.
const NEAREST_BINDINGS: usize = 300;

pub(super) fn lower_untyped(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let member =
        (node.kind() == "assignment_expression").then(|| declarations::assigned_member(cx, node));
    member.flatten().or_else(|| lower(cx, node))
}

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "shorthand_property_identifier" => cx.name(node, Space::Value),
        "member_expression" | "nested_identifier" => member(cx, node),
        "call_expression" => call(cx, node, "function"),
        "new_expression" => {
            let (result, callee) = (call(cx, node, "constructor"), node.field("constructor")?);
            // Calling a class from outside gives nothing known, but `new` gives an instance of it.
            let class = match (&cx[result], callee.kind()) {
                (Expr::Call { callee, generics, .. }, "identifier" | "member_expression") => {
                    cx.instance(*callee, generics.to_vec())
                }
                _ => ExprId::UNKNOWN,
            };
            cx.or(result, class)
        }
        "this" => cx.implied_name("this", node, Space::Value),
        "super" => {
            let class = cx.enclosing(|it| it.kind == ScopeKind::Type)?;
            cx.push(Expr::Super(class))
        }
        "null" | "undefined" => ExprId::NOTHING,
        "string" | "number" | "true" | "false" | "regex" => ExprId::PRIMITIVE,
        "template_string" | "unary_expression" | "update_expression" => {
            cx.children(node);
            ExprId::PRIMITIVE
        }
        "parenthesized_expression"
        | "non_null_expression"
        | "sequence_expression"
        | "jsx_expression" => cx.last(node),
        "await_expression" => {
            let value = cx.last(node);
            awaited(cx, value)
        }
        "as_expression" | "satisfies_expression" | "type_assertion" => cast(cx, node)?,
        "ternary_expression" => {
            cx.field(node, "condition");
            let values = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(values)
        }
        "binary_expression" => binary(cx, node),
        "assignment_expression" | "augmented_assignment_expression" => assignment(cx, node)?,
        "subscript_expression" => {
            let of = cx.field(node, "object");
            let index = node.field("index")?;
            cx.lower(index);
            indexed(cx, of, index)
        }
        "array" => {
            let items = cx.each(node.parts());
            cx.collection("Array", items)
        }
        "spread_element" => {
            let list = cx.last(node);
            cx.item(list)
        }
        "object" => object(cx, node),
        "statement_block" | "for_statement" | "switch_body" => {
            cx.block(node);
            ExprId::UNKNOWN
        }
        "return_statement" => {
            let value = node.first().map_or(ExprId::NOTHING, |it| cx.lower(it));
            returned(cx, value)
        }
        "jsx_opening_element" | "jsx_self_closing_element" | "jsx_closing_element" => {
            element(cx, node)?
        }
        _ => return declarations::lower(cx, node).or_else(|| types::lower(cx, node)),
    })
}

fn awaited(cx: &mut Lowering, value: ExprId) -> ExprId {
    cx.unwrapped(value, "__value")
}

fn returned(cx: &mut Lowering, value: ExprId) -> ExprId {
    if let Some(function) = cx.enclosing(|it| it.kind == ScopeKind::Function) {
        cx.expect(value, |cx| {
            let expected = match cx[function].traits.contains(Traits::TYPED) {
                true => cx[function].value,
                false => {
                    let expected = cx.push(Expr::Expected(function));
                    cx.call(expected, Vec::new())
                }
            };
            awaited(cx, expected)
        });
    }
    cx.result(value)
}

fn unquoted<'a>(cx: &Lowering<'a>, node: Node) -> &'a str {
    cx.text(node).trim_matches(['"', '\'', '`'])
}

/// `of[index]`, for a value or a type.
fn indexed(cx: &mut Lowering, of: ExprId, index: Node) -> ExprId {
    let literal =
        if index.kind() == "literal_type" { index.first().unwrap_or(index) } else { index };
    let exact = match (literal.kind(), literal.first()) {
        ("string", Some(name)) if literal.named_child_count() == 1 => {
            cx.with_role(Role::Quoted, |cx| cx.member(of, name, Space::Value))
        }
        ("number", _) => cx.text(literal).parse().map(|at| cx.nth(of, at)).unwrap_or_default(),
        _ => ExprId::UNKNOWN,
    };
    let any = cx.implied_member(of, "__index");
    cx.or(exact, any)
}

fn member(cx: &mut Lowering, node: Node) -> ExprId {
    let (Some(object), Some(name)) = (node.field("object"), node.field("property")) else {
        return cx.children(node);
    };
    if let Some(own) = exports::own_export(cx, node) {
        return own;
    }
    let of = cx.lower(object);
    let named = cx.member_after(of, object, name, Space::Value);
    let any = if cx.text(name) == "prototype" {
        cx.instance(of, Vec::new())
    } else {
        cx.implied_member(of, "__index")
    };
    cx.or(named, any)
}

fn call(cx: &mut Lowering, node: Node, field: &str) -> ExprId {
    let (function, nodes) = (node.field(field), node.parts_of("arguments"));
    if let Some(module) = exports::required(cx, node) {
        return module;
    }
    // `f.call(this, …)` calls `f`.
    let indirect =
        function.filter(|it| matches!(cx.text_of(*it, "property"), "call" | "apply" | "bind"));
    let callee = cx.field(node, field);
    let generics = cx.each(node.parts_of("type_arguments"));
    let argument =
        |it: &Node| Argument { is_spread: it.kind() == "spread_element", ..cx.lower(*it).into() };
    let arguments = nodes.iter().map(argument).collect();
    let result = cx.generic_call(callee, generics, arguments);
    match (indirect, cx.head(callee).map(|it| it.base)) {
        (Some(access), Some(Base::Member(function))) => {
            let through = match cx.text_of(access, "property") {
                "bind" => function,
                _ => cx.push(Expr::Call {
                    callee: function,
                    arguments: [].into(),
                    generics: [].into(),
                }),
            };
            cx.or(result, through)
        }
        _ => result,
    }
}

fn cast(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (value, ty) = match (node.kind(), &node.parts()[..]) {
        ("type_assertion", [ty, value]) => (cx.lower(*value), cx.last(*ty)),
        (_, [value, ty]) => (cx.lower(*value), cx.lower(*ty)),
        // `as const`
        (_, [value]) => return Some(cx.lower(*value)),
        _ => return None,
    };
    cx.expect(value, |_| ty);
    Some(if node.kind() == "satisfies_expression" { value } else { ty })
}

fn binary(cx: &mut Lowering, node: Node) -> ExprId {
    let (left, right) = (cx.field(node, "left"), cx.field(node, "right"));
    match (cx.text_of(node, "operator"), node.field("left")) {
        ("||" | "??", _) => cx.either(vec![left, right]),
        ("&&", _) => right,
        ("===" | "==", Some(test)) if cx.text_of(test, "operator") == "typeof" => {
            let is_primitive =
                !matches!(unquoted(cx, node.field("right").unwrap_or(node)), "object" | "function");
            if let Some(subject) = test.field("argument").filter(|_| is_primitive) {
                guarded(cx, node)
                    .into_iter()
                    .for_each(|it| cx.narrow(subject, ExprId::PRIMITIVE, it));
            }
            ExprId::PRIMITIVE
        }
        ("instanceof", Some(subject)) => {
            let to = cx.instance(right, Vec::new());
            guarded(cx, node).into_iter().for_each(|bytes| cx.narrow(subject, to, bytes));
            ExprId::PRIMITIVE
        }
        _ => ExprId::PRIMITIVE,
    }
}

/// The code that runs only if `test` is true.
fn guarded(cx: &Lowering, mut test: Node) -> Vec<Range<u32>> {
    let (from, mut holds, mut ranges) = (cx.end(test), true, Vec::new());
    while let Some(parent) = test.parent() {
        match (parent.kind(), cx.text_of(parent, "operator"), holds) {
            ("parenthesized_expression", ..) => {}
            ("unary_expression", "!", _) => holds = !holds,
            ("binary_expression", "&&", true) | ("binary_expression", "||", false) => {
                ranges.push(from..cx.end(parent));
            }
            (kind, ..) => {
                let Some(body) =
                    parent.field("consequence").filter(|_| parent.field("condition") == Some(test))
                else {
                    break;
                };
                let last =
                    if body.kind() == "statement_block" { body.parts().pop() } else { Some(body) };
                let leaves = last.is_some_and(|last| {
                    ["return", "throw", "continue", "break"]
                        .iter()
                        .any(|it| last.kind().starts_with(it))
                });
                let rest =
                    parent.parent().filter(|_| leaves && kind == "if_statement").unwrap_or(parent);
                ranges.push(if holds { from..cx.end(body) } else { cx.end(body)..cx.end(rest) });
                break;
            }
        }
        test = parent;
    }
    ranges
}

fn assignment(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    if let Some(exported) = exports::assignment(cx, node) {
        return Some(exported);
    }
    let (left, value) = (node.field("left")?, cx.field(node, "right"));
    cx.forget(left);
    let target = cx.lower(left);
    cx.expect(value, |_| target);
    // A variable with no declared type has each value that it is given.
    let scopes: Vec<_> = std::iter::successors(Some(cx.scope()), |it| cx[*it].parent).collect();
    let mut nearest =
        cx.bindings().take(if left.kind() == "identifier" { NEAREST_BINDINGS } else { 0 });
    let variable = nearest.find(|it| {
        cx[*it].name == cx.text(left)
            && scopes.contains(&cx[*it].scope)
            && !cx[cx[*it].scope].kind.has_members()
    });
    if let Some(variable) =
        variable.filter(|it| !cx[*it].has(Traits::TYPED) && cx[*it].kind == BindingKind::Value)
    {
        cx[variable].value = cx.either(vec![cx[variable].value, value]);
    }
    Some(value)
}

/// A key is a property of the literal, and a use of the one that its place expects.
fn object(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Object, node, |cx| {
        let expected = cx.push(Expr::Expected(cx.scope()));
        for part in node.parts() {
            let key = part.field("key").or(part.field("name")).unwrap_or(part);
            let name = match key.kind() {
                "spread_element" => {
                    let base = cx.last(part);
                    cx.current().bases.push(base);
                    continue;
                }
                "string" => key.first(),
                "computed_property_name" => {
                    cx.children(key);
                    None
                }
                _ => Some(key),
            };
            let named =
                name.map(|name| cx.member(expected, name, Space::Value)).unwrap_or_default();
            let value = match part.kind() {
                "method_definition" => declarations::function_value(cx, part),
                "pair" => cx.field(part, "value"),
                _ => cx.lower(part),
            };
            cx.expect(value, |cx| {
                let any = cx.implied_member(expected, "__index");
                cx.or(named, any)
            });
            let value = if part.has("get") { cx.call(value, Vec::new()) } else { value };
            name.into_iter().for_each(|name| _ = cx.bind(BindingKind::Value, name, value));
        }
    });
    cx.push(Expr::Object(scope))
}

/// A JSX tag calls its component, and its attributes are the keys of the first argument.
fn element(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let name = node.field("name")?;
    let is_html =
        name.kind() != "member_expression" && !cx.text(name).starts_with(char::is_uppercase);
    let component = match is_html {
        true => cx.member(ExprId::PRIMITIVE, name, Space::Value),
        false => cx.lower(name),
    };
    if node.kind() != "jsx_closing_element" {
        cx.set_role(component, Role::Call);
    }
    let props = if is_html {
        ExprId::PRIMITIVE
    } else {
        cx.push(Expr::ParameterOf { of: component, index: 0 })
    };
    for attribute in node.fields("attribute") {
        match (attribute.kind(), &attribute.parts()[..]) {
            ("jsx_attribute", [key, values @ ..]) => {
                let expected = cx.member(props, *key, Space::Value);
                for value in cx.each(values.iter().copied()) {
                    cx.expect(value, |_| expected);
                }
            }
            _ => _ = cx.lower(attribute),
        }
    }
    cx.field(node, "type_arguments");
    Some(ExprId::UNKNOWN)
}
