//! Lua's scopes, tables and `require`. A table at the top of a file is lowered as a type, whose
//! members are its fields and whatever the file then assigns to it.

use tree_sitter::Node;

use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space,
    Traits,
};

/// Bounds the search for a name among the bindings made so far.
const MOST_SEARCHED: usize = 5000;

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => cx.name(node, Space::Any),
        "dot_index_expression" | "method_index_expression" => {
            cx.access(node.field("table"), key(node), Space::Any)
        }
        "parenthesized_expression" | "expression_list" => cx.last(node),
        "nil" => ExprId::NOTHING,
        "number" | "string" | "true" | "false" => ExprId::PRIMITIVE,
        "goto_statement" | "label_statement" | "attribute" => ExprId::UNKNOWN,
        "block" => cx.block(node),
        // The condition sees the locals of the body.
        "repeat_statement" => cx.in_block(node, |cx| {
            cx.each(node.parts_of("body"));
            cx.field(node, "condition")
        }),
        "for_statement" => {
            let clause = node.field("clause")?;
            let (list, name) = (clause.find("variable_list"), clause.field("name"));
            cx.each(clause.parts().into_iter().filter(|it| Some(*it) != list.or(name)));
            cx.in_block(node, |cx| {
                for name in list.map_or(Vec::from_iter(name), |list| list.fields("name")) {
                    cx.variable(name, None, ExprId::UNKNOWN);
                }
                cx.field(node, "body")
            })
        }
        "function_call" => call(cx, node)?,
        "function_definition" => {
            let scope = function(cx, node, None);
            cx.push(Expr::Function(scope))
        }
        "table_constructor" => {
            let scope = cx.within(ScopeKind::Object, node, |cx| fields(cx, node));
            cx.push(Expr::Object(scope))
        }
        "function_declaration" => {
            assign(cx, node.field("name")?, Some(node), node, node.has("local"))
        }
        "variable_declaration" => {
            assignment(cx, node.find("assignment_statement").unwrap_or(node), true)?
        }
        "assignment_statement" => assignment(cx, node, false)?,
        "return_statement" => {
            let value = cx.last(node);
            if cx.scope() == ScopeId::FILE {
                // `require` gives what the file returns.
                let members = cx.glob(node, value);
                cx.mark(members, Traits::UNSEEN, true);
            }
            cx.result(value)
        }
        _ => return None,
    })
}

fn key(node: Node) -> Option<Node> {
    node.field("field").filter(|_| node.kind() == "dot_index_expression").or(node.field("method"))
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (name, arguments) = (node.field("name")?, node.parts_of("arguments"));
    if let ("require", [module]) = (cx.text(name), &arguments[..])
        && let Some(specifier) = module.field("content")
    {
        return Some(cx.module(cx.text(specifier), specifier));
    }
    let callee = cx.lower(name);
    Some(match (cx.text(name), &arguments[..]) {
        // By convention a metatable is its own `__index`, so the table gets its members.
        ("setmetatable", [table, class]) if class.kind() == "identifier" => {
            let both = cx.each([*table, *class]);
            cx.all(both)
        }
        _ => cx.call_with(callee, arguments),
    })
}

fn assignment(cx: &mut Lowering, node: Node, is_local: bool) -> Option<ExprId> {
    let targets = node.find("variable_list")?.fields("name");
    let mut values =
        node.find("expression_list").map(NodeExt::parts).unwrap_or_default().into_iter();
    for target in targets {
        assign(cx, target, values.next(), node, is_local);
    }
    cx.each(values);
    Some(ExprId::UNKNOWN)
}

fn assign(
    cx: &mut Lowering,
    target: Node,
    value: Option<Node>,
    statement: Node,
    is_local: bool,
) -> ExprId {
    let (home, name) = (home_of(cx, target, is_local), key(target).unwrap_or(target));
    let receiver =
        (target.kind() == "method_index_expression").then(|| target.field("table")).flatten();
    let is_function =
        value.is_some_and(|it| matches!(it.kind(), "function_definition" | "function_declaration"));
    let Some(home) = home else {
        cx.lower(target);
        match value {
            Some(value) if is_function => _ = function(cx, value, receiver),
            _ => _ = cx.each(value),
        }
        return ExprId::UNKNOWN;
    };
    target.field("table").into_iter().for_each(|table| _ = cx.lower(table));
    let is_top = cx.scope() == ScopeId::FILE;
    let binding = match value {
        Some(value) if is_function => {
            let scope = function(cx, value, receiver);
            owning(cx, home, BindingKind::Function, name, scope)
        }
        Some(table) if is_top && table.kind() == "table_constructor" => {
            let scope = cx.within(ScopeKind::Type, table, |cx| fields(cx, table));
            owning(cx, home, BindingKind::Type, name, scope)
        }
        Some(value) if is_local && is_import(cx, value) => {
            let module = cx.with_role(Role::Import, |cx| cx.lower(value));
            cx.import(name, module)
        }
        _ => {
            let value = value.map(|value| cx.lower(value)).unwrap_or_default();
            cx.inside(home, |cx| cx.variable(name, None, value))
        }
    };
    if is_local {
        // A local function sees itself, and any other local starts after its statement.
        let is_recursive = statement.kind() == "function_declaration";
        cx.visible_from(
            binding,
            if is_recursive { cx.start(statement) } else { cx.end(statement) },
        );
        cx.mark(binding, Traits::PRIVATE, true);
    }
    ExprId::UNKNOWN
}

/// `require("a")` or `require("a").b`, and no call of either.
fn is_import(cx: &Lowering, value: Node) -> bool {
    cx.text_of(value.field("table").unwrap_or(value), "name") == "require"
}

/// The scope in which an assignment makes a new name. An excerpt may lack the first assignment to a
/// global or a member, so only the outline binds those.
fn home_of(cx: &Lowering, target: Node, is_local: bool) -> Option<ScopeId> {
    if is_local {
        return Some(cx.scope());
    }
    let home = match target.kind() {
        _ if !cx.is_outline() || cx.scope() != ScopeId::FILE => return None,
        "identifier" => ScopeId::FILE,
        _ => {
            let mut path = cx.text(target.field("table")?).split('.');
            path.try_fold(ScopeId::FILE, |scope, name| {
                cx[bound(cx, scope, name)?].inner.filter(|inner| cx[*inner].kind == ScopeKind::Type)
            })?
        }
    };
    let name = if home == ScopeId::FILE { target } else { key(target)? };
    bound(cx, home, cx.text(name)).is_none().then_some(home)
}

fn bound(cx: &Lowering, scope: ScopeId, name: &str) -> Option<BindingId> {
    cx.bindings().take(MOST_SEARCHED).find(|id| cx[*id].scope == scope && cx[*id].name == name)
}

/// Binds `name` in `home` to a function or table, whose code still sees the scopes around it.
fn owning(
    cx: &mut Lowering,
    home: ScopeId,
    kind: BindingKind,
    name: Node,
    inner: ScopeId,
) -> BindingId {
    let binding = cx.inside(home, |cx| cx.bind(kind, name, ExprId::UNKNOWN));
    (cx[binding].inner, cx[inner].owner) = (Some(inner), Some(binding));
    binding
}

/// `receiver` is the table of `function table:method()`.
fn function(cx: &mut Lowering, node: Node, receiver: Option<Node>) -> ScopeId {
    let table = receiver.map(|table| {
        let mut path = cx.text(table).split('.');
        let first = cx.implied_name(path.next().unwrap_or_default(), table, Space::Any);
        path.fold(first, |of, name| cx.implied_member(of, name))
    });
    cx.within(ScopeKind::Function, node, |cx| {
        if let (Some(table), Some(at)) = (table, node.field("parameters")) {
            cx.bind_as(BindingKind::Parameter, "self", at, table);
        }
        for name in node.parts_of("parameters").into_iter().filter(|it| it.kind() == "identifier") {
            cx.parameter(Some(name), name, None);
        }
        node.field("body").into_iter().for_each(|body| _ = cx.body(body));
    })
}

fn fields(cx: &mut Lowering, table: Node) {
    for field in table.parts() {
        match (field.field("name").filter(|_| !field.has("[")), field.field("value")) {
            (Some(name), Some(value)) if value.kind() == "function_definition" => {
                let (home, scope) = (cx.scope(), function(cx, value, None));
                owning(cx, home, BindingKind::Function, name, scope);
            }
            (Some(name), Some(value)) => {
                let value = cx.lower(value);
                cx.variable(name, None, value);
            }
            _ => _ = cx.children(field),
        }
    }
}
