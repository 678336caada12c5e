//! Elixir's modules, which are namespaces, and its functions, aliases and patterns.

use tree_sitter::Node;

use crate::syntax::program::{
    Base, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let operator = cx.text_of(node, "operator");
    Some(match node.kind() {
        "identifier" if cx.text(node) == "__MODULE__" => {
            let module = cx.enclosing(|it| it.kind == ScopeKind::Namespace)?;
            let path =
                std::iter::successors(Some(module), |id| cx[*id].parent).map(|id| &*cx[id].name);
            let mut path: Vec<&str> = path.filter(|name| !name.is_empty()).collect();
            path.reverse();
            let path = path.join(".");
            cx.push(Expr::Namespace(path.into()))
        }
        "identifier" => cx.name(node, Space::Field),
        "alias" => alias(cx, node, None),
        "dot" => {
            let (left, right) = (node.field("left")?, node.field("right"));
            let of = cx.lower(left);
            match right {
                Some(name) if name.kind() == "identifier" => {
                    cx.member_after(of, left, name, Space::Any)
                }
                Some(name) if name.kind() == "alias" => alias(cx, name, Some(of)),
                _ => cx.each(right).pop().unwrap_or(of),
            }
        }
        "call" => call(cx, node)?,
        "unary_operator" if operator == "@" => attribute(cx, node.field("operand")?),
        "binary_operator" if matches!(operator, "=" | "<-") => {
            cx.field(node, "right");
            pattern(cx, node.field("left")?, cx.end(node))
        }
        // In `rows |> sum` and `&sum/1` a bare name is a function.
        "binary_operator" if operator == "|>" => {
            cx.field(node, "left");
            let callee = function_name(cx, node.field("right")?);
            cx.set_role(callee, Role::Call);
            ExprId::UNKNOWN
        }
        "unary_operator" if operator == "&" => {
            let operand = node.field("operand").filter(|it| cx.text_of(*it, "operator") == "/")?;
            cx.field(operand, "right");
            function_name(cx, operand.field("left")?)
        }
        "stab_clause" => cx.in_block(node, |cx| {
            node.field("left").into_iter().for_each(|left| _ = pattern(cx, left, 0));
            cx.field(node, "right")
        }),
        "do_block" | "else_block" => cx.block(node),
        _ => return None,
    })
}

fn function_name(cx: &mut Lowering, node: Node) -> ExprId {
    if node.kind() == "identifier" { cx.name(node, Space::Method) } else { cx.lower(node) }
}

/// A use of each part of `Shop.Cart`, which is one token.
fn alias(cx: &mut Lowering, node: Node, mut of: Option<ExprId>) -> ExprId {
    let mut at = node.start_byte();
    for part in cx.text(node).split('.') {
        of = Some(cx.written_at(
            of.map_or(Base::Scope(cx.scope()), Base::Member),
            part,
            at,
            Space::Type,
        ));
        at += part.len() + 1;
    }
    of.unwrap_or_default()
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let target = node.field("target")?;
    let arguments = node.find("arguments").map(NodeExt::parts).unwrap_or_default();
    let rest = || arguments.iter().copied().skip(1).chain(node.find("do_block"));
    match (cx.text(target), arguments.first()) {
        ("defmodule" | "defprotocol", Some(name)) if name.kind() == "alias" => {
            module(cx, node, *name)
        }
        ("defimpl", _) => {
            cx.within(ScopeKind::Module, node, |cx| {
                cx.each(arguments.iter().copied());
                node.find("do_block").into_iter().for_each(|body| _ = cx.children(body));
            });
        }
        (
            keyword @ ("def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp"
            | "defdelegate" | "defn" | "defnp"),
            Some(head),
        ) => {
            let guard = head.field("right").filter(|_| cx.text_of(*head, "operator") == "when");
            let head = guard.and(head.field("left")).unwrap_or(*head);
            let name = Some(head.field("target").unwrap_or(head))
                .filter(|it| it.kind() == "identifier")?;
            let binding = cx.define(BindingKind::Function, name, node, |cx| {
                head.find("arguments").into_iter().for_each(|list| _ = pattern(cx, list, 0));
                guard.into_iter().chain(rest()).for_each(|part| _ = cx.body(part));
            });
            cx.mark(binding, Traits::PRIVATE, keyword.ends_with('p'));
        }
        ("alias", Some(named)) => {
            cx.with_role(Role::Import, |cx| aliases(cx, *named, arguments.get(1).copied()))
        }
        ("import" | "use", Some(named)) => {
            let module = cx.with_role(Role::Import, |cx| imported(cx, *named));
            // What `use` brings in is decided by a macro.
            let binding =
                cx.glob(node, if cx.text(target) == "use" { ExprId::UNKNOWN } else { module });
            cx.mark(binding, Traits::PRIVATE, true);
            let lists = rest().flat_map(NodeExt::parts).filter_map(|option| option.field("value"));
            let pairs: Vec<Node> =
                lists.flat_map(NodeExt::parts).flat_map(NodeExt::parts).collect();
            for key in pairs.into_iter().filter_map(|pair| pair.field("key")) {
                let name = cx.text(key).trim_end_matches([':', ' ']);
                cx.with_role(Role::Import, |cx| {
                    cx.written(Base::Member(module), name, key, Space::Method)
                });
            }
            cx.each(rest());
        }
        // The clauses of `cond` have conditions where others have patterns.
        ("cond", _) => {
            cx.each(node.find("do_block")?.parts().into_iter().flat_map(NodeExt::parts));
        }
        ("test" | "setup" | "setup_all", _) if node.has("do_block") => {
            cx.in_block(node, |cx| {
                arguments.iter().for_each(|context| _ = pattern(cx, *context, 0));
                node.find("do_block").map(|body| cx.body(body)).unwrap_or_default()
            });
        }
        _ => {
            let callee = function_name(cx, target);
            let all = arguments.iter().copied().chain(node.find("do_block")).collect();
            return Some(match cx.text(target) {
                "for" | "with" => cx.in_block(node, |cx| cx.call_with(callee, all)),
                _ => cx.call_with(callee, all),
            });
        }
    }
    Some(ExprId::UNKNOWN)
}

/// `defmodule Shop.Cart` binds `Cart` in `Shop`. Its body does not see the names of `Shop`, so the
/// body is a namespace beside that one.
fn module(cx: &mut Lowering, node: Node, name: Node) {
    let path = cx.text(name);
    let (owner, last) = path.rsplit_once('.').unwrap_or(("", path));
    let body = cx.namespace(path, node, |cx| {
        node.find("do_block").into_iter().for_each(|body| _ = cx.children(body));
    });
    let at = cx.end(name) - last.len() as u32;
    let bind = |cx: &mut Lowering| {
        let binding = cx.bind_as(BindingKind::Module, last, name, ExprId::UNKNOWN);
        (cx[binding].at, cx[binding].inner, cx[body].owner) = (at, Some(body), Some(binding));
    };
    if owner.is_empty() { bind(cx) } else { _ = cx.namespace(owner, name, bind) }
}

/// Lowers the name of a module, and records that this file depends on it.
fn imported(cx: &mut Lowering, name: Node) -> ExprId {
    let (owner, last) = cx.text(name).rsplit_once('.').unwrap_or(("", cx.text(name)));
    let namespace = cx.module(owner, name);
    cx.takes(namespace, last);
    cx.lower(name)
}

/// `alias Shop.Cart`, `alias Shop.Cart, as: Basket` or `alias Shop.{Cart, Item}`.
fn aliases(cx: &mut Lowering, named: Node, options: Option<Node>) {
    let bind = |cx: &mut Lowering, name: Node, target: ExprId| {
        let last = cx.text(name).rsplit('.').next().unwrap_or_default();
        let binding = cx.bind_as(BindingKind::Import, last, name, target);
        cx[binding].at = cx.end(name) - last.len() as u32;
        cx.mark(binding, Traits::PRIVATE, true);
    };
    if let Some(group) = named.field("right").filter(|it| it.kind() == "tuple") {
        let (owner, namespace) =
            (cx.field(named, "left"), cx.module(cx.text_of(named, "left"), named));
        for name in group.parts() {
            cx.takes(namespace, cx.text(name));
            let target = alias(cx, name, Some(owner));
            bind(cx, name, target);
        }
        return;
    }
    let target = imported(cx, named);
    let mut pairs = options.into_iter().flat_map(NodeExt::parts);
    let renamed =
        pairs.find(|pair| cx.text(*pair).starts_with("as:")).and_then(|pair| pair.field("value"));
    bind(cx, renamed.unwrap_or(named), target);
}

/// Attributes have names of their own, and are kept apart as macros are.
fn attribute(cx: &mut Lowering, operand: Node) -> ExprId {
    let Some(name) = operand.field("target") else { return cx.name(operand, Space::Macro) };
    let value = operand.find("arguments").and_then(NodeExt::first);
    let head = std::iter::successors(value, |it| it.field("left")).last();
    let defined = head
        .map(|head| head.field("target").unwrap_or(head))
        .filter(|it| it.kind() == "identifier");
    let kind = match cx.text(name) {
        "type" | "typep" | "opaque" => BindingKind::Alias,
        "callback" | "macrocallback" => BindingKind::Function,
        _ => {
            let value = cx.each(value).pop().unwrap_or_default();
            cx.bind(BindingKind::Macro, name, value);
            return ExprId::UNKNOWN;
        }
    };
    if let Some(defined) = defined {
        let binding = cx.define(kind, defined, operand, |_| {});
        cx.mark(binding, Traits::BODILESS, kind == BindingKind::Function);
    }
    cx.each(head.and_then(|head| head.find("arguments")));
    let outwards = std::iter::successors(value, |it| it.field("left"));
    cx.each(outwards.filter_map(|it| it.field("right")));
    ExprId::UNKNOWN
}

/// Binds the variables of a pattern from an offset on, and lowers the rest of it.
fn pattern(cx: &mut Lowering, node: Node, from: u32) -> ExprId {
    let mut pending = vec![node];
    while let Some(part) = pending.pop() {
        match (part.kind(), cx.text_of(part, "operator")) {
            ("identifier", _) if !cx.text(part).starts_with("__") => {
                let binding = cx.variable(part, None, ExprId::UNKNOWN);
                cx.visible_from(binding, from);
                cx.mark(binding, Traits::PRIVATE, true);
            }
            ("binary_operator", "when" | "\\\\" | "::" | "in") => {
                pending.extend(part.field("left"));
                cx.field(part, "right");
            }
            (
                "binary_operator" | "arguments" | "tuple" | "list" | "map" | "map_content"
                | "keywords" | "pair" | "bitstring" | "block",
                _,
            ) => {
                pending.extend(part.parts().into_iter().rev());
            }
            _ => _ = cx.lower(part),
        }
    }
    ExprId::UNKNOWN
}
