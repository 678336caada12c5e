//! Rust's items.

use tree_sitter::Node;

use super::{macros, parameter, paths};
use crate::syntax::program::{
    BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let is_item = node.kind().ends_with("_item") || node.kind() == "use_declaration";
    // The items of a foreign block, and those that a macro holds, say themselves who sees them.
    let is_restricted =
        is_item && node.kind() != "foreign_mod_item" && !node.has("visibility_modifier");
    cx.marking(if is_restricted { Traits::RESTRICTED } else { Traits::empty() }, |cx| {
        item(cx, node)
    })
}

fn item(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let name = node.field("name");
    match node.kind() {
        "attribute_item" | "inner_attribute_item" => macros::attribute(cx, node.first()?),
        "visibility_modifier" => {}
        "use_declaration" => {
            let tree = node.field("argument")?;
            cx.with_role(Role::Import, |cx| paths::use_tree(cx, tree, None, ""));
        }
        "extern_crate_declaration" => {
            let library = cx.module(cx.text(name?), name?);
            cx.import(node.field("alias").or(name)?, library);
        }
        "mod_item" => module(cx, node, name?),
        "function_item" | "function_signature_item" => {
            let binding = cx.define(BindingKind::Function, name?, node, |cx| function(cx, node));
            cx.mark(binding, Traits::BODILESS, node.field("body").is_none());
        }
        "struct_item" | "union_item" | "enum_item" | "enum_variant" => data_type(cx, node, name?),
        "trait_item" => {
            let binding = cx.define(BindingKind::Type, name?, node, |cx| {
                generics(cx, node);
                let bases = paths::bounds(cx, node.field("bounds"));
                bases.iter().for_each(|it| cx.set_role(*it, Role::Inherits));
                cx.current().bases = bases;
                cx.field(node, "body");
            });
            cx.mark(binding, Traits::INTERFACE | Traits::NO_VALUE, true);
        }
        "impl_item" => _ = cx.within(ScopeKind::Extension, node, |cx| implementation(cx, node)),
        "type_item" => {
            let binding = cx.alias(name?, node, |cx| {
                generics(cx, node);
                cx.field(node, "type")
            });
            cx.mark(binding, Traits::NO_VALUE, true);
        }
        "associated_type" => {
            let bounds = paths::bounds(cx, node.field("bounds"));
            let bounds = cx.all(bounds);
            let binding = cx.bind(BindingKind::Generic, name?, bounds);
            cx.mark(binding, Traits::TYPED | Traits::UNSEEN, true);
        }
        "const_item" | "static_item" => {
            let declared = cx.optional(node, "type");
            let value = node.field("value").map(|it| cx.body(it)).unwrap_or_default();
            cx.variable(name?, declared, value);
        }
        "macro_definition" => {
            let binding = cx.bind(BindingKind::Macro, name?, ExprId::UNKNOWN);
            cx.mark(binding, Traits::NO_VALUE, true);
            node.parts()
                .into_iter()
                .filter(|it| it.kind() == "macro_rule")
                .for_each(|it| macros::rule(cx, it));
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

fn module(cx: &mut Lowering, node: Node, name: Node) {
    let outer = cx.enclosing(|it| it.kind == ScopeKind::Module).unwrap_or_default();
    // The folders of the inline modules around it.
    let path = [&*cx[outer].name, cx.text(name).trim_start_matches("r#")].concat();
    let binding = match node.field("body") {
        Some(body) => cx.define(BindingKind::Module, name, node, |cx| {
            cx.current().traits |= Traits::CLOSED;
            cx.current().name = format!("{path}/").into();
            let parent = cx.push(Expr::Object(outer));
            let binding = cx.bind_as(BindingKind::Import, "super", body, parent);
            cx.mark(binding, Traits::UNSEEN, true);
            cx.lower(body);
        }),
        None => {
            let attributes =
                std::iter::successors(node.prev_named_sibling(), |it| it.prev_named_sibling());
            let mut attributes = attributes
                .take_while(|it| it.kind() == "attribute_item")
                .filter_map(NodeExt::first);
            let file = attributes
                .find(|it| cx.text(*it).starts_with("path"))
                .and_then(|it| it.field("value")?.first());
            let module = match file {
                Some(file) => cx.module(&format!("path {}{}", cx[outer].name, cx.text(file)), file),
                None => cx.module(&format!("mod {path}"), name),
            };
            cx.bind(BindingKind::Module, name, module)
        }
    };
    cx.mark(binding, Traits::NO_VALUE | Traits::TYPED, true);
}

fn generics(cx: &mut Lowering, node: Node) {
    for parameter in node.parts_of("type_parameters") {
        if let Some(name) =
            parameter.field("name").filter(|_| parameter.kind() != "lifetime_parameter")
        {
            let bounds = paths::bounds(cx, parameter.field("bounds"));
            cx.others(parameter, &["name", "bounds"]);
            cx.generic(name, bounds);
        }
    }
    for predicate in node.find("where_clause").map(NodeExt::parts).unwrap_or_default() {
        cx.field(predicate, "left");
        let mut bounds = paths::bounds(cx, predicate.field("bounds"));
        let scopes = [Some(cx.scope()), cx.current().parent];
        let generics = scopes.into_iter().flatten().flat_map(|it| cx[it].generics.clone());
        let bound = generics.into_iter().find_map(|it| match cx[it] {
            Expr::Generic(binding) if cx[binding].name == cx.text_of(predicate, "left") => {
                Some(binding)
            }
            _ => None,
        });
        if let Some(binding) = bound {
            bounds.extend(Some(cx[binding].value).filter(|it| *it != ExprId::UNKNOWN));
            cx[binding].value = cx.all(bounds);
        }
    }
}

fn function(cx: &mut Lowering, node: Node) {
    generics(cx, node);
    for part in node.parts_of("parameters") {
        match (part.kind(), cx.text_of(part, "pattern")) {
            ("self_parameter", _) | (_, "self" | "mut self") => {
                let this = cx.optional(part, "type").unwrap_or_else(|| cx.this());
                cx.bind_as(BindingKind::Parameter, "self", part.find("self").unwrap_or(part), this);
            }
            ("parameter", _) => parameter(cx, part),
            _ => _ = cx.lower(part),
        }
    }
    let result = cx.optional(node, "return_type");
    cx.returns(result.or(Some(ExprId::PRIMITIVE)));
    if let Some(body) = node.field("body") {
        let value = cx.body(body);
        cx.result(value);
    }
}

/// A struct, an enum, or a variant, which is a type whose base is its enum.
fn data_type(cx: &mut Lowering, node: Node, name: Node) {
    let (body, outer) = (node.field("body"), cx.scope());
    let binding = cx.define(BindingKind::Type, name, node, |cx| {
        generics(cx, node);
        if node.kind() == "enum_variant" {
            let base = cx.push(Expr::Object(outer));
            cx.current().bases.push(base);
            cx.field(node, "value");
        }
        let is_ordered = body.is_some_and(|it| it.kind() == "ordered_field_declaration_list");
        let parts = body.map(|it| if is_ordered { it.fields("type") } else { it.parts() });
        for (index, part) in parts.unwrap_or_default().into_iter().enumerate() {
            let field = match (is_ordered, part.kind(), part.field("name")) {
                (true, ..) => {
                    let ty = cx.lower(part);
                    cx.bind_as(BindingKind::Value, &index.to_string(), body.unwrap_or(part), ty)
                }
                (_, "field_declaration", Some(name)) => {
                    let ty = cx.field(part, "type");
                    cx.bind(BindingKind::Value, name, ty)
                }
                _ => {
                    cx.lower(part);
                    continue;
                }
            };
            cx.mark(field, Traits::TYPED | Traits::NO_VALUE, true);
        }
    });
    cx.mark(
        binding,
        Traits::NO_VALUE,
        body.is_some_and(|it| it.kind() != "ordered_field_declaration_list"),
    );
}

fn implementation(cx: &mut Lowering, node: Node) {
    generics(cx, node);
    cx.current().value = cx.field(node, "type");
    let interface = node.field("trait").map(|it| cx.base(it));
    cx.field(node, "body");
    // The prelude has an iterator's `Item` as a type argument.
    let has_item = node.parts_of("body").iter().any(|it| cx.text_of(*it, "name") == "Item");
    if let Some(interface) =
        interface.filter(|_| has_item && cx.text_of(node, "trait").ends_with("Iterator"))
    {
        let scope = cx.scope();
        let item = cx.bindings().find(|it| cx[*it].scope == scope && cx[*it].name == "Item");
        let item = item
            .map(|it| cx[it].value)
            .unwrap_or_else(|| cx.implied_name("Item", node, Space::Type));
        cx.current().bases = vec![cx.applied(interface, vec![item])];
    }
}
