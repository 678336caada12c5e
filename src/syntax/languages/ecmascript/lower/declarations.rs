//! Variables, patterns, functions and classes.

use tree_sitter::Node;

use super::{awaited, exports, returned, types};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space,
    Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "arrow_function" | "function_expression" | "generator_function" => {
            return Some(function_value(cx, node));
        }
        "class" => {
            return Some(cx.in_block(node, |cx| {
                let scope = match node.field("name") {
                    Some(name) => {
                        let binding =
                            cx.define(BindingKind::Type, name, node, |cx| class(cx, node));
                        cx[binding].inner.unwrap_or_default()
                    }
                    None => cx.within(ScopeKind::Type, node, |cx| class(cx, node)),
                };
                let instance = cx.push(Expr::Object(scope));
                cx.type_of(instance)
            }));
        }
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            define_function(cx, node.field("name")?, node);
        }
        "class_declaration" | "abstract_class_declaration" => {
            cx.define(BindingKind::Type, node.field("name")?, node, |cx| class(cx, node));
        }
        "lexical_declaration" | "variable_declaration" => {
            node.parts()
                .into_iter()
                .for_each(|it| declarator(cx, it, node.kind() == "variable_declaration"));
        }
        "for_in_statement" => {
            let items = cx.field(node, "right");
            let item = cx.item(items);
            let value = if cx.text_of(node, "operator") == "of" {
                awaited(cx, item)
            } else {
                ExprId::PRIMITIVE
            };
            cx.in_block(node, |cx| {
                match (node.field("kind"), node.field("left")) {
                    (Some(_), Some(left)) => pattern(cx, left, value, BindingKind::Value),
                    _ => _ = cx.field(node, "left"),
                }
                cx.field(node, "body")
            });
        }
        "catch_clause" => {
            cx.in_block(node, |cx| {
                let caught = node.field("parameter");
                caught
                    .into_iter()
                    .for_each(|it| pattern(cx, it, ExprId::UNKNOWN, BindingKind::Value));
                cx.field(node, "body")
            });
        }
        _ => return exports::lower(cx, node),
    }
    Some(ExprId::UNKNOWN)
}

pub(super) fn function_value(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Function, node, |cx| {
        // A function expression's own name is seen only inside it.
        if let Some(name) = node.field("name").filter(|_| node.kind() != "method_definition") {
            let itself = cx.push(Expr::Function(cx.scope()));
            cx.bind(BindingKind::Value, name, itself);
        }
        function(cx, node);
    });
    promise_if_async(cx, node, scope);
    cx.push(Expr::Function(scope))
}

pub(super) fn define_function(cx: &mut Lowering, name: Node, node: Node) -> BindingId {
    let binding = cx.define(BindingKind::Function, name, node, |cx| function(cx, node));
    promise_if_async(cx, node, cx[binding].inner.unwrap_or_default());
    cx.mark(binding, Traits::BODILESS, node.field("body").is_none())
}

pub(super) fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// The signature and body of any kind of function, in its scope.
pub(super) fn function(cx: &mut Lowering, node: Node) {
    types::generics(cx, node);
    let parameters =
        node.field("parameter").map_or_else(|| node.parts_of("parameters"), |it| vec![it]);
    let declares_this = parameters.first().is_some_and(|it| cx.text_of(*it, "pattern") == "this");
    if node.kind() != "arrow_function" && !declares_this && node.field("body").is_some() {
        let home = cx.current().parent.filter(|it| cx[*it].kind.has_members());
        let this = home.map(|home| cx.push(Expr::This(home))).unwrap_or_default();
        cx.bind_as(BindingKind::Parameter, "this", node.field("body").unwrap_or(node), this);
    }
    parameters.into_iter().for_each(|it| parameter(cx, it));
    let declared = cx.optional(node, "return_type").or_else(|| cx.optional(node, "type"));
    cx.returns(declared);
    match node.field("body") {
        Some(body) if body.kind() == "statement_block" => {
            if cx.body(body) == ExprId::DEFERRED {
                cx.result(ExprId::DEFERRED);
            }
        }
        Some(body) => {
            let value = cx.body(body);
            returned(cx, value);
        }
        None => _ = cx.result(ExprId::UNKNOWN),
    }
}

fn promise_if_async(cx: &mut Lowering, node: Node, scope: ScopeId) {
    if cx[scope].traits.contains(Traits::TYPED) {
        return;
    }
    if node.has("*") {
        cx[scope].value = ExprId::UNKNOWN;
    } else if node.has("async") {
        let value = awaited(cx, cx[scope].value);
        cx[scope].value = cx.builtin("Promise", &[value]);
    }
}

fn parameter(cx: &mut Lowering, node: Node) {
    let whole = node.field("pattern").or(node.field("name")).or(node.field("left")).unwrap_or(node);
    let is_rest = whole.kind() == "rest_pattern";
    let target = if is_rest { whole.first().unwrap_or(whole) } else { whole };
    cx.each(node.fields("decorator"));
    let declared = cx.optional(node, "type");
    let default = cx.optional(node, "value").or_else(|| cx.optional(node, "right"));
    if target.kind() == "this" {
        cx.bind(BindingKind::Parameter, target, declared.unwrap_or_default());
        return;
    }
    // `...all: [A, B]` is two parameters.
    if let Some(tuple) = declared.filter(|_| is_rest)
        && let Expr::Tuple(items) = cx[tuple].clone()
        && !cx.text_of(node, "type").contains("...")
    {
        items.iter().for_each(|item| _ = cx.parameter(None, node, Some(*item)));
        return pattern(cx, target, tuple, BindingKind::Value);
    }
    let name = Some(target).filter(|it| it.kind() == "identifier");
    let binding = cx.parameter(name, node, declared);
    cx.mark(binding, Traits::OPTIONAL, default.is_some() || node.kind() == "optional_parameter");
    cx.mark(binding, Traits::REST, is_rest);
    match (declared, default) {
        (Some(declared), Some(default)) => cx.expect(default, |_| declared),
        (None, Some(default)) => cx[binding].value = cx.or(cx[binding].value, default),
        (None, None) if is_rest => cx[binding].value = ExprId::UNKNOWN,
        _ => {}
    }
    match (name, cx.current().parent) {
        (None, _) => pattern(cx, target, cx[binding].value, BindingKind::Value),
        // A constructor's parameter with a modifier is a field too.
        (Some(name), Some(class)) if node.has("accessibility_modifier") || node.has("readonly") => {
            cx.inside(class, |cx| cx.variable(name, declared, default.unwrap_or_default()));
        }
        _ => {}
    }
}

fn declarator(cx: &mut Lowering, node: Node, is_hoisted: bool) {
    let Some(name) = node.field("name") else {
        cx.children(node);
        return;
    };
    let (declared, written) = (cx.optional(node, "type"), node.field("value"));
    if let (Some(function), None, "identifier") = (written, declared, name.kind())
        && is_function(function)
        && function.field("name").is_none()
        && !is_hoisted
    {
        define_function(cx, name, function);
        return;
    }
    let value = cx.optional(node, "value").unwrap_or(ExprId::NOTHING);
    declared.into_iter().for_each(|declared| cx.expect(value, |_| declared));
    let kind =
        match written.filter(|_| declared.is_none()).is_some_and(|it| exports::is_import(cx, it)) {
            true => BindingKind::Import,
            false => BindingKind::Value,
        };
    let home = cx.enclosing(|it| !is_hoisted || it.kind != ScopeKind::Block).unwrap_or_default();
    cx.inside(home, |cx| match (name.kind(), kind) {
        ("identifier", BindingKind::Value) => _ = cx.variable(name, declared, value),
        _ => pattern(cx, name, declared.unwrap_or(value), kind),
    });
}

fn pattern(cx: &mut Lowering, node: Node, value: ExprId, kind: BindingKind) {
    let inner = |cx: &mut Lowering, node: Option<Node>, value| {
        node.into_iter().for_each(|it| cx.nested(|cx| pattern(cx, it, value, kind)));
    };
    let role = if kind == BindingKind::Import { Role::Import } else { Role::Other };
    let member =
        |cx: &mut Lowering, key: Node| cx.with_role(role, |cx| cx.member(value, key, Space::Any));
    match node.kind() {
        "identifier" => _ = cx.bind(kind, node, value),
        "shorthand_property_identifier_pattern" => {
            let value = member(cx, node);
            cx.bind(kind, node, value);
        }
        "pair_pattern" => {
            let key = node.field("key").filter(|it| it.kind() == "property_identifier");
            let value = key.map(|key| member(cx, key)).unwrap_or_else(|| cx.field(node, "key"));
            inner(cx, node.field("value"), value);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            cx.field(node, "right");
            inner(cx, node.field("left"), value);
        }
        "rest_pattern" => inner(cx, node.first(), value),
        "object_pattern" => node.parts().into_iter().for_each(|it| inner(cx, Some(it), value)),
        "array_pattern" => {
            let mut index = 0;
            for part in node.children(&mut node.walk()).collect::<Vec<_>>() {
                index += usize::from(part.kind() == ",");
                if part.kind() == "rest_pattern" {
                    inner(cx, Some(part), value);
                } else if part.is_named() {
                    let (nth, item) = (cx.nth(value, index), cx.item(value));
                    let value = cx.or(nth, item);
                    inner(cx, Some(part), value);
                }
            }
        }
        _ => _ = cx.lower(node),
    }
}

fn class(cx: &mut Lowering, node: Node) {
    cx.body_starts(node.field("body"));
    cx.each(node.fields("decorator"));
    types::generics(cx, node);
    for clause in node.find("class_heritage").map(NodeExt::parts).unwrap_or_default() {
        if clause.kind() == "implements_clause" {
            clause.parts().into_iter().for_each(|it| _ = cx.base(it));
            continue;
        }
        let class = cx.lower(clause.field("value").unwrap_or(clause));
        cx.set_role(class, Role::Inherits);
        let generics = cx.each(clause.parts_of("type_arguments"));
        let base = cx.instance(class, generics);
        cx.current().bases.push(base);
    }
    node.parts_of("body").into_iter().for_each(|it| member(cx, it));
}

/// A member of a class, an interface or an object type.
pub(super) fn member(cx: &mut Lowering, node: Node) {
    let written = node.field("name").or(node.field("property"));
    let name = written.and_then(|it| if it.kind() == "string" { it.first() } else { Some(it) });
    written
        .into_iter()
        .filter(|it| it.kind() == "computed_property_name")
        .for_each(|it| _ = cx.children(it));
    let binding = match (node.kind(), name) {
        ("method_definition" | "method_signature" | "abstract_method_signature", Some(name)) => {
            let binding = define_function(cx, name, node);
            cx.mark(binding, Traits::PROPERTY, node.has("get") || node.has("set"))
        }
        ("public_field_definition" | "field_definition" | "property_signature", Some(name)) => {
            cx.each(node.fields("decorator"));
            let declared = cx.optional(node, "type");
            let value =
                node.field("value").map(|value| with_this(cx, value)).unwrap_or(ExprId::NOTHING);
            cx.variable(name, declared, value)
        }
        ("class_static_block", _) => {
            with_this(cx, node.field("body").unwrap_or(node));
            return;
        }
        _ => return types::signature(cx, node),
    };
    let is_private = cx[binding].name.starts_with('#');
    cx.mark(binding, Traits::PRIVATE, is_private);
    cx.mark(binding, Traits::STATIC, node.has("static"));
    cx.mark(binding, Traits::OVERRIDE, node.has("override_modifier"));
}

/// Lowers code that stands in a class outside its methods.
fn with_this(cx: &mut Lowering, node: Node) -> ExprId {
    let this = cx.this();
    cx.in_block(node, |cx| {
        cx.bind_as(BindingKind::Parameter, "this", node, this);
        cx.lower(node)
    })
}

/// `this.name = value` in a class, and `Type.prototype.name = value`.
pub(super) fn assigned_member(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (left, right) = (node.field("left")?, node.field("right")?);
    let (object, name) = (left.field("object")?, left.field("property")?);
    let home = match object.kind() {
        "this" => {
            let mut functions = std::iter::successors(Some(cx.scope()), |it| cx[*it].parent);
            let method = functions.find(|it| cx[*it].kind == ScopeKind::Function)?;
            cx[method].parent.filter(|it| cx[*it].kind == ScopeKind::Type)?
        }
        _ if cx.text_of(object, "property") == "prototype" => {
            prototype(cx, object.field("object")?)?
        }
        _ => return None,
    };
    let (binding, value) = match object.kind() != "this" && is_function(right) {
        true => (cx.inside(home, |cx| define_function(cx, name, right)), ExprId::UNKNOWN),
        false => {
            let value = cx.lower(right);
            (cx.inside(home, |cx| cx.variable(name, None, value)), value)
        }
    };
    cx.mark(binding, Traits::ASSIGNED, true);
    Some(value)
}

/// The scope for the members of a class or a constructor function that is defined just before.
/// Giving a function a prototype makes it a type.
fn prototype(cx: &mut Lowering, name: Node) -> Option<ScopeId> {
    const NEAREST: usize = 5000;
    let is_named = |it: &BindingId| cx[*it].name == cx.text(name) && cx[*it].inner.is_some();
    let binding = cx
        .bindings()
        .take(NEAREST)
        .filter(is_named)
        .find(|it| !cx[cx[*it].scope].kind.has_members());
    let class = cx.lower(name);
    // An excerpt may have left the definition out, and the outline then has its members.
    let Some(binding) = binding else {
        return Some(cx.within(ScopeKind::Extension, name, |cx| {
            cx.current().value = cx.instance(class, Vec::new())
        }));
    };
    if cx[binding].kind == BindingKind::Function {
        let home = cx[binding].scope;
        let members = cx.inside(home, |cx| cx.within(ScopeKind::Type, name, |_| {}));
        let (at, function) = (cx[binding].at, cx[binding].inner);
        (cx[members].owner, cx[members].at) = (Some(binding), at);
        cx[members].bases.push(ExprId::UNKNOWN);
        (cx[binding].kind, cx[binding].inner) = (BindingKind::Type, Some(members));
        let this =
            cx.bindings().find(|it| Some(cx[*it].scope) == function && cx[*it].name == "this");
        this.into_iter().for_each(|this| cx[this].value = cx.push(Expr::This(members)));
    }
    cx[binding].inner
}
