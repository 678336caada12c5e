//! Type annotations, and the forms of `typing` that are no classes.

use tree_sitter::Node;

use super::last_name;
use crate::syntax::program::{Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};

/// A value of the type that an annotation names.
pub(super) fn annotation(cx: &mut Lowering, node: Node) -> ExprId {
    let parts = node.parts();
    match (node.kind(), &parts[..]) {
        ("type" | "parenthesized_expression" | "expression_statement" | "module", [inner]) => {
            deeper(cx, *inner)
        }
        ("none", _) => ExprId::NOTHING,
        ("union_type" | "binary_operator", _) => {
            let alternatives = parts.iter().map(|it| deeper(cx, *it)).collect();
            cx.either(alternatives)
        }
        ("string", [_, content, _]) => {
            cx.fragment(("(", ")"), content.byte_range(), annotation).unwrap_or_default()
        }
        ("member_type", [owner, name]) => {
            let of = deeper(cx, *owner);
            let of = cx.type_of(of);
            let member = cx.member(of, *name, Space::Any);
            cx.instance(member, Vec::new())
        }
        ("generic_type", [name, arguments]) => applied(cx, *name, &arguments.parts()),
        ("subscript", [name, arguments @ ..]) => applied(cx, *name, arguments),
        _ => {
            let named = cx.lower(node);
            match last_name(cx, node) {
                "Any" | "object" => ExprId::UNKNOWN,
                "Self" => cx.this(),
                "NoReturn" | "Never" => ExprId::NOTHING,
                _ => cx.instance(named, Vec::new()),
            }
        }
    }
}

/// The type that `name[arguments]` is, if `name` is one of the special forms.
pub(super) fn special(cx: &mut Lowering, name: Node, arguments: &[Node]) -> Option<ExprId> {
    const FORMS: [&str; 16] = [
        "Optional",
        "Union",
        "Annotated",
        "Final",
        "ClassVar",
        "Required",
        "NotRequired",
        "InitVar",
        "Literal",
        "type",
        "Type",
        "tuple",
        "Tuple",
        "Callable",
        "Coroutine",
        "TypeGuard",
    ];
    let is_name = matches!(name.kind(), "identifier" | "attribute");
    (is_name && FORMS.contains(&last_name(cx, name))).then(|| {
        let value = applied(cx, name, arguments);
        cx.type_of(value)
    })
}

fn deeper(cx: &mut Lowering, node: Node) -> ExprId {
    cx.nested(|cx| annotation(cx, node))
}

fn applied(cx: &mut Lowering, name: Node, arguments: &[Node]) -> ExprId {
    let named = cx.lower(name);
    let all = |cx: &mut Lowering| arguments.iter().map(|it| deeper(cx, *it)).collect::<Vec<_>>();
    match (last_name(cx, name), arguments) {
        (
            "Optional" | "Union" | "Final" | "ClassVar" | "Required" | "NotRequired" | "InitVar",
            _,
        ) => {
            let alternatives = all(cx);
            cx.either(alternatives)
        }
        ("Annotated", [ty, notes @ ..]) => {
            cx.each(notes.iter().copied());
            deeper(cx, *ty)
        }
        ("Literal", _) => {
            let values = cx.each(arguments.iter().map(|it| unwrapped(*it)));
            cx.either(values)
        }
        ("type" | "Type", [ty]) => {
            let instance = deeper(cx, *ty);
            cx.type_of(instance)
        }
        ("tuple" | "Tuple", [item, more]) if cx.text(*more) == "..." => {
            let item = deeper(cx, *item);
            cx.builtin("list", &[item])
        }
        ("tuple" | "Tuple", _) => {
            let items = all(cx);
            cx.tuple(items)
        }
        ("Coroutine", _) => {
            let result = all(cx).pop().unwrap_or_default();
            cx.builtin("Awaitable", &[result])
        }
        ("Callable", [parameters, result]) => {
            let scope = cx.within(ScopeKind::Function, *parameters, |cx| {
                cx.body_starts(None);
                let list = unwrapped(*parameters);
                for parameter in if list.kind() == "list" { list.parts() } else { vec![list] } {
                    let ty = deeper(cx, parameter);
                    cx.parameter(None, parameter, Some(ty));
                }
                let result = deeper(cx, *result);
                cx.returns(Some(result));
            });
            cx.push(Expr::Function(scope))
        }
        _ => {
            let generics = all(cx);
            cx.instance(named, generics)
        }
    }
}

fn unwrapped(node: Node) -> Node {
    if node.kind() == "type" { node.first().unwrap_or(node) } else { node }
}
