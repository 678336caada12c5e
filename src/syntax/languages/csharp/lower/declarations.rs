//! C#'s namespaces, `using` directives, types and members.

use tree_sitter::Node;

use super::super::modules::GLOBAL_USINGS;
use super::types::{declared, ty};
use super::{CONSTRUCTOR, INDEXER, call};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "compilation_unit" => {
            let shared = cx.implied_module(GLOBAL_USINGS);
            let glob = cx.glob(node, shared);
            cx.mark(glob, Traits::PRIVATE, true);
            cx[glob].at = u32::MAX;
            with_branches(cx, node, None);
        }
        "declaration_list" => with_branches(cx, node, None),
        "global_statement" => _ = cx.marking(Traits::PRIVATE, |cx| cx.children(node)),
        "using_directive" => cx.with_role(Role::Import, |cx| using(cx, node))?,
        "namespace_declaration" | "file_scoped_namespace_declaration" => namespace(cx, node)?,
        "class_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "record_declaration"
        | "enum_declaration"
        | "union_declaration" => class(cx, node)?,
        "delegate_declaration" => {
            attributes(cx, node);
            cx.alias(node.field("name")?, node, |cx| {
                generics(cx, node);
                let result = declared(cx, node).unwrap_or_default();
                cx.lambda(node, |cx| {
                    parameters(cx, node.field("parameters"));
                    cx.returns(Some(result));
                })
            });
        }
        "method_declaration"
        | "local_function_statement"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration" => _ = method(cx, node, None)?,
        "property_declaration" | "event_declaration" => _ = property(cx, node)?,
        "extension_declaration" => extension(cx, node)?,
        "field_declaration" | "event_field_declaration" => {
            attributes(cx, node);
            let traits = modifiers(cx, node);
            let traits = if node.has("event") { traits | Traits::PROPERTY } else { traits };
            cx.marking(traits, |cx| node.find("variable_declaration").map(|it| cx.lower(it)));
        }
        "variable_declaration" => {
            let written = declared(cx, node);
            for declarator in
                node.parts().into_iter().filter(|it| it.kind() == "variable_declarator")
            {
                let value = match declarator.last_child().filter(|_| declarator.has("=")) {
                    Some(value) if cx.current().kind == ScopeKind::Type => {
                        cx.in_block(value, |cx| cx.body(value))
                    }
                    Some(value) => cx.lower(value),
                    None => ExprId::UNKNOWN,
                };
                local(cx, declarator.field("name")?, written, value);
            }
        }
        "enum_member_declaration" => {
            cx.others(node, &["name"]);
            let this = cx.this();
            let binding = cx.variable(node.field("name")?, Some(this), ExprId::UNKNOWN);
            cx.mark(binding, Traits::STATIC, true);
        }
        "constructor_initializer" => {
            let this = if node.has("base") { cx.superclass() } else { cx.this() };
            let callee = cx.implied_member(this, CONSTRUCTOR);
            call(cx, callee, Vec::new(), node.find("argument_list"));
        }
        "explicit_interface_specifier" => _ = ty(cx, node.first()?),
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// Lowers the children but one, and the `#else` branches among them, which the grammar leaves as
/// text. A branch that is not whole members or statements stays unread.
pub(super) fn with_branches(cx: &mut Lowering, node: Node, skipped: Option<Node>) {
    for child in node.named_children(&mut node.walk()).filter(|it| Some(*it) != skipped) {
        if child.kind() != "preproc_else" {
            cx.each(Some(child).filter(|it| !it.is_extra() || it.is_error()));
            continue;
        }
        let code =
            child.start_byte() + cx.text(child).find('\n').unwrap_or_default()..child.end_byte();
        let around = match cx.current().kind {
            ScopeKind::Type => ("class C {", "}"),
            ScopeKind::Block => ("void F() {", "}"),
            _ => ("namespace N {", "}"),
        };
        cx.fragment(around, code, |cx, root| {
            let mut wrappers = std::iter::successors(root.first(), |it| it.first());
            wrappers.find_map(|it| it.field("body")).map(|body| cx.children(body))
        });
    }
}

pub(super) fn local(
    cx: &mut Lowering,
    name: Node,
    declared: Option<ExprId>,
    value: ExprId,
) -> BindingId {
    let binding = cx.variable(name, declared, value);
    cx.visible_from(binding, cx.start(name))
}

pub(super) fn parameters(cx: &mut Lowering, list: Option<Node>) {
    let Some(list) = list else { return };
    if list.kind() == "implicit_parameter" {
        cx.parameter(Some(list), list, None);
    }
    for node in list.parts().into_iter().filter(|it| it.kind() == "parameter") {
        attributes(cx, node);
        let written = declared(cx, node);
        let default = node.after("=").map(|it| cx.lower(it));
        let binding = cx.parameter(node.field("name"), node, written);
        cx.mark(binding, Traits::OPTIONAL, default.is_some());
    }
    // The grammar puts the parts of a `params` parameter directly in the list.
    if let Some(name) = list.field("name") {
        let written = declared(cx, list);
        let binding = cx.parameter(Some(name), name, written);
        cx.mark(binding, Traits::REST, true);
    }
}

pub(super) fn body(cx: &mut Lowering, node: Option<Node>) {
    let value = node.map(|it| cx.body(it)).unwrap_or_default();
    cx.result(value);
}

/// Lowers the attributes of a declaration, and the interface that it names.
fn attributes(cx: &mut Lowering, node: Node) {
    let is_wanted =
        |it: &Node| matches!(it.kind(), "attribute_list" | "explicit_interface_specifier");
    cx.each(node.parts().into_iter().filter(is_wanted));
}

fn has_modifier(cx: &Lowering, node: Node, word: &str) -> bool {
    node.parts().iter().any(|it| it.kind() == "modifier" && cx.text(*it) == word)
}

fn modifiers(cx: &Lowering, node: Node) -> Traits {
    let traits =
        node.parts().into_iter().filter(|it| it.kind() == "modifier").map(|it| match cx.text(it) {
            "static" | "const" => Traits::STATIC,
            "private" if !has_modifier(cx, node, "protected") => Traits::PRIVATE,
            "file" => Traits::PRIVATE,
            "override" => Traits::OVERRIDE,
            "partial" => Traits::PARTIAL,
            _ => Traits::empty(),
        });
    let explicit = node.has("explicit_interface_specifier").then_some(Traits::OVERRIDE);
    traits.chain(explicit).collect()
}

/// The identifiers of a dotted name.
fn path(name: Node) -> Vec<Node> {
    let qualifiers = std::iter::successors(Some(name), |it| it.field("qualifier"));
    let mut names: Vec<Node> = qualifiers.map(|it| it.field("name").unwrap_or(it)).collect();
    names.reverse();
    names
}

fn using(cx: &mut Lowering, node: Node) -> Option<()> {
    let target = node.parts().pop()?;
    let traits = if node.has("global") { Traits::empty() } else { Traits::PRIVATE };
    let names: Vec<&str> = path(target).into_iter().map(|it| cx.text(it)).collect();
    cx.marking(traits, |cx| {
        if node.field("name").is_none() && !node.has("static") {
            cx.module(&names.join("."), target);
            let mut around = cx.namespaces();
            // Inside a namespace, the path may start at any of those around.
            loop {
                let whole: Vec<&str> =
                    around.iter().map(String::as_str).chain(names.iter().copied()).collect();
                let namespace = cx.push(Expr::Namespace(whole.join(".").into()));
                cx.glob(node, namespace);
                if around.pop().is_none() {
                    return;
                }
            }
        }
        let value = ty(cx, target);
        match (node.field("name"), cx.type_of(value)) {
            (Some(alias), named) if cx[named].as_use().is_some() => _ = cx.import(alias, named),
            (Some(alias), _) => _ = cx.alias(alias, node, |_| value),
            (None, named) => _ = cx.glob(node, named),
        }
    });
    Some(())
}

/// `namespace A.B` is `B` inside `A`, and sees the names of both.
fn namespace(cx: &mut Lowering, node: Node) -> Option<()> {
    let names = path(node.field("name")?);
    let (mut outer, mut inner) = (cx.scope(), cx.scope());
    for name in &names {
        outer = inner;
        inner = cx.inside(outer, |cx| cx.namespace(cx.text(*name), *name, |_| {}));
    }
    // Other code finds a namespace by its path, and not through this binding.
    let last = *names.last()?;
    let binding = cx.inside(outer, |cx| cx.bind(BindingKind::Module, last, ExprId::UNKNOWN));
    cx.mark(binding, Traits::PRIVATE | Traits::UNSEEN, true);
    cx[binding].inner = Some(inner);
    cx.inside(inner, |cx| with_branches(cx, node, node.field("name")));
    Some(())
}

fn generics(cx: &mut Lowering, node: Node) {
    let clauses: Vec<Node> = node
        .parts()
        .into_iter()
        .filter(|it| it.kind() == "type_parameter_constraints_clause")
        .collect();
    let listed = node.find("type_parameter_list").map(NodeExt::parts).unwrap_or_default();
    for name in listed.into_iter().filter_map(|it| it.field("name")) {
        let clause =
            clauses.iter().find(|it| it.first().is_some_and(|it| cx.text(it) == cx.text(name)));
        let constraints = clause.map(|it| it.parts()).unwrap_or_default();
        constraints.first().into_iter().for_each(|it| _ = cx.name(*it, Space::Type));
        let bounds = constraints.into_iter().filter_map(|it| declared(cx, it)).collect();
        cx.generic(name, bounds);
    }
}

fn class(cx: &mut Lowering, node: Node) -> Option<()> {
    let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
        cx.body_starts(node.field("body"));
        attributes(cx, node);
        generics(cx, node);
        let constructor =
            node.find("parameter_list").and_then(|list| primary_constructor(cx, node, list));
        for base in node.find("base_list").map(NodeExt::parts).unwrap_or_default() {
            let is_arguments = base.kind() == "argument_list";
            if !is_arguments {
                let is_called = base.kind() == "primary_constructor_base_type";
                let value = ty(cx, base.field("type").filter(|_| is_called).unwrap_or(base));
                cx.set_role(value, Role::Inherits);
                cx.current().bases.push(value);
            }
            let (this, arguments) =
                (cx.superclass(), base.find("argument_list").or(is_arguments.then_some(base)));
            if let Some(scope) =
                constructor.filter(|_| arguments.is_some()).and_then(|it| cx[it].inner)
            {
                let callee = cx.implied_member(this, CONSTRUCTOR);
                cx.inside(scope, |cx| call(cx, callee, Vec::new(), arguments));
            }
        }
        cx.field(node, "body");
    });
    cx.mark(binding, modifiers(cx, node), true);
    cx.mark(binding, Traits::INTERFACE, node.kind() == "interface_declaration");
    Some(())
}

/// Its parameters are a record's properties. In a class, only the body sees them.
fn primary_constructor(cx: &mut Lowering, class: Node, list: Node) -> Option<BindingId> {
    let constructor = cx.define_as(BindingKind::Function, CONSTRUCTOR, (list, list), |cx| {
        parameters(cx, Some(list));
        cx.returns(Some(ExprId::NOTHING));
    });
    cx.mark(constructor, Traits::STATIC, true);
    let is_record = class.kind() == "record_declaration";
    for parameter in cx[cx[constructor].inner?].parameters.clone() {
        let name = cx[parameter].name.clone();
        let member = cx.also_named(parameter, &name);
        if is_record {
            (cx[member].kind, cx[member].traits) =
                (BindingKind::Value, Traits::TYPED | Traits::PROPERTY);
        }
    }
    if is_record {
        cx.takes_apart_as(constructor);
    }
    Some(constructor)
}

/// `block` is the `extension` block around it.
fn method(cx: &mut Lowering, node: Node, block: Option<Node>) -> Option<BindingId> {
    let name =
        ["~", "operator", "this"].into_iter().find_map(|it| node.find(it)).or(node.field("name"))?;
    let mut receiver = None;
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        cx.body_starts(node.field("parameters").and_then(NodeExt::last_child));
        attributes(cx, node);
        generics(cx, node);
        receiver = block.and_then(|block| block_receiver(cx, block));
        let result = node.field("returns").or(node.field("type")).map(|it| ty(cx, it));
        cx.returns(result.or(Some(ExprId::NOTHING)));
        parameters(cx, node.field("parameters"));
        node.find("constructor_initializer").into_iter().for_each(|it| _ = cx.body(it));
        accessors(cx, node, result);
        body(cx, node.field("body").or(node.field("value")));
    });
    cx.mark(binding, modifiers(cx, node), true);
    cx.mark(
        binding,
        Traits::BODILESS,
        node.kind() == "method_declaration" && node.field("body").is_none(),
    );
    match node.kind() {
        "constructor_declaration" => {
            cx[binding].name = CONSTRUCTOR.into();
            cx.mark(binding, Traits::NAMED_BY_TYPE, true);
        }
        "indexer_declaration" => cx[binding].name = INDEXER.into(),
        _ => {}
    }
    if matches!(node.kind(), "constructor_declaration" | "destructor_declaration") {
        let (name, class) = (node.field("name")?, cx.current().generics.len());
        cx.with_role(Role::Definition, |cx| cx.name(name, Space::Generic(class as u8)));
    }
    if let Some(receiver) = receiver {
        cx.offer_as_extension(binding, node, receiver, 0);
    } else if node.parts_of("parameters").first().is_some_and(|it| has_modifier(cx, *it, "this")) {
        let first = *cx[cx[binding].inner?].parameters.first()?;
        cx.offer_as_extension(binding, node, cx[first].value, 1);
    }
    Some(binding)
}

fn property(cx: &mut Lowering, node: Node) -> Option<BindingId> {
    attributes(cx, node);
    let written = declared(cx, node);
    accessors(cx, node, written);
    if let Some(value) = node.field("value").filter(|_| !cx.is_outline()) {
        cx.lambda(value, |cx| {
            cx.returns(written);
            body(cx, Some(value));
        });
    }
    let binding = cx.variable(node.field("name")?, written, ExprId::UNKNOWN);
    Some(cx.mark(binding, modifiers(cx, node) | Traits::PROPERTY, true))
}

fn accessors(cx: &mut Lowering, node: Node, written: Option<ExprId>) {
    if cx.is_outline() {
        return;
    }
    for accessor in node.parts_of("accessors") {
        attributes(cx, accessor);
        cx.lambda(accessor, |cx| {
            cx.returns(written);
            if cx.text_of(accessor, "name") != "get" {
                cx.implied_parameter("value", accessor, written);
            }
            body(cx, accessor.field("body"));
        });
    }
}

/// Declares the type parameters and the receiver of an `extension` block in the current scope.
fn block_receiver(cx: &mut Lowering, block: Node) -> Option<ExprId> {
    generics(cx, block);
    let parameter = block.find("receiver_parameter")?;
    let written = declared(cx, parameter);
    parameter
        .field("name")
        .into_iter()
        .for_each(|name| _ = cx.variable(name, written, ExprId::UNKNOWN));
    written
}

fn extension(cx: &mut Lowering, block: Node) -> Option<()> {
    for member in block.find("extension_body")?.parts() {
        let Some(name) = member.field("name").filter(|_| member.kind() == "property_declaration")
        else {
            method(cx, member, Some(block));
            continue;
        };
        let (mut receiver, mut written) = (None, None);
        let binding = cx.define(BindingKind::Function, name, member, |cx| {
            (receiver, written) = (block_receiver(cx, block), declared(cx, member));
            cx.returns(written);
            accessors(cx, member, written);
            body(cx, member.field("value"));
        });
        cx.mark(binding, Traits::PROPERTY, true);
        cx.offer_as_extension(binding, member, receiver?, 0);
    }
    Some(())
}
