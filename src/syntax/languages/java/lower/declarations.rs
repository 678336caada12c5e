//! Java's packages, imports, types, members and variables.

use tree_sitter::Node;

use super::{CONSTRUCTOR, array};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "program" => {
            let name = node
                .find("package_declaration")
                .and_then(|it| it.parts().pop())
                .map_or("", |it| cx.text(it));
            let package = cx.namespace(name, node, |cx| _ = cx.children(node));
            cx[package].at = 0;
        }
        "package_declaration" => {}
        "import_declaration" => cx.with_role(Role::Import, |cx| import(cx, node))?,
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => class(cx, node)?,
        "method_declaration"
        | "annotation_type_element_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration" => method(cx, node)?,
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
            let declared = declared_type(cx, node);
            for declarator in node.fields("declarator") {
                let declared = declared.map(|it| array(cx, it, declarator));
                let value = declarator.field("value").map(|it| cx.body(it)).unwrap_or_default();
                let binding = local(cx, declarator.field("name")?, declared, value);
                modified(cx, binding, node);
            }
        }
        "enum_constant" => {
            let this = cx.this();
            cx.others(node, &["name", "body"]);
            node.field("body").into_iter().for_each(|body| _ = anonymous_class(cx, body, this));
            let binding = cx.variable(node.field("name")?, Some(this), ExprId::UNKNOWN);
            cx.mark(binding, Traits::STATIC, true);
        }
        "enhanced_for_statement" => {
            let (declared, items) = (declared_type(cx, node), cx.field(node, "value"));
            let (name, item) =
                (node.field("name")?, cx.implied_calls(items, &["iterator", "next"]));
            cx.in_block(node, |cx| {
                cx.variable(name, declared, item);
                cx.field(node, "body")
            });
        }
        "resource" => {
            let name = node.field("name")?;
            let (declared, value) = (declared_type(cx, node), cx.field(node, "value"));
            local(cx, name, declared, value);
        }
        "catch_formal_parameter" => {
            let types = cx.each(node.find("catch_type")?.parts());
            let ty = cx.either(types);
            local(cx, node.field("name")?, Some(ty), ExprId::UNKNOWN);
        }
        "instanceof_expression" => {
            cx.others(node, &["right", "name"]);
            let ty = cx.field(node, "right");
            node.field("name")
                .into_iter()
                .for_each(|name| _ = local(cx, name, Some(ty), ExprId::UNKNOWN));
            return Some(ExprId::PRIMITIVE);
        }
        "type_pattern" | "record_pattern_component" => {
            let [.., ty, name] = node.parts()[..] else { return None };
            let ty = cx.lower(ty);
            local(cx, name, Some(ty), ExprId::UNKNOWN);
        }
        "static_initializer" => _ = cx.body(node.first()?),
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

pub(super) fn anonymous_class(cx: &mut Lowering, body: Node, base: ExprId) -> ExprId {
    let scope = cx.within(ScopeKind::Type, body, |cx| {
        cx.current().bases.push(base);
        cx.children(body);
    });
    cx.push(Expr::Object(scope))
}

pub(super) fn parameter(cx: &mut Lowering, node: Node) -> Option<BindingId> {
    let is_rest = node.kind() == "spread_parameter";
    let (name, declared) = match node.kind() {
        "identifier" => (node, None),
        "formal_parameter" => {
            (node.field("name")?, declared_type(cx, node).map(|it| array(cx, it, node)))
        }
        _ if is_rest => {
            let declarator = node.find("variable_declarator")?;
            let written = cx.each(
                node.parts()
                    .into_iter()
                    .filter(|it| *it != declarator && !it.kind().ends_with("annotation")),
            );
            (declarator.field("name")?, Some(cx.builtin("Array", &[*written.last()?])))
        }
        _ => return None,
    };
    let binding = cx.parameter(Some(name), node, declared);
    Some(cx.mark(binding, Traits::REST, is_rest))
}

/// Also lowers the annotations. `None` for `var`.
fn declared_type(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    node.find("modifiers").into_iter().for_each(|it| _ = cx.children(it));
    cx.optional(node, "type").filter(|_| cx.text_of(node, "type") != "var")
}

fn local(cx: &mut Lowering, name: Node, declared: Option<ExprId>, value: ExprId) -> BindingId {
    let binding = cx.variable(name, declared, value);
    cx.visible_from(binding, cx.start(name))
}

fn modified(cx: &mut Lowering, binding: BindingId, node: Node) {
    let Some(modifiers) = node.find("modifiers") else { return };
    let is_member = cx.current().kind == ScopeKind::Type;
    cx.mark(binding, Traits::STATIC, modifiers.has("static"));
    cx.mark(binding, Traits::PRIVATE, is_member && modifiers.has("private"));
    cx.mark(
        binding,
        Traits::OVERRIDE,
        modifiers.parts().iter().any(|it| cx.text(*it) == "@Override"),
    );
}

fn import(cx: &mut Lowering, node: Node) -> Option<()> {
    let path = node.first()?;
    let mut names: Vec<Node> = std::iter::successors(Some(path), |it| it.field("scope"))
        .map(|it| it.field("name").unwrap_or(it))
        .collect();
    names.reverse();
    let texts: Vec<&str> = names.iter().map(|it| cx.text(*it)).collect();
    // Only the index of imports goes by capitals. What the name means does not.
    let package = texts.iter().take_while(|it| !it.starts_with(char::is_uppercase)).count();
    let module = cx.module(&texts[..package].join("."), path);
    texts.get(package).into_iter().for_each(|class| cx.takes(module, class));
    let root = cx.push(Expr::Namespace("".into()));
    let target = names.iter().fold(root, |of, name| cx.member(of, *name, Space::Any));
    let binding = match node.find("asterisk") {
        Some(star) => cx.glob(star, target),
        None => cx.import(*names.last()?, target),
    };
    cx.mark(binding, Traits::PRIVATE, true);
    Some(())
}

fn generics(cx: &mut Lowering, node: Node) {
    for parameter in node.parts_of("type_parameters") {
        let bounds = cx.each(parameter.find("type_bound").map(NodeExt::parts).unwrap_or_default());
        parameter
            .find("type_identifier")
            .into_iter()
            .for_each(|name| _ = cx.generic(name, bounds.clone()));
    }
}

fn class(cx: &mut Lowering, node: Node) -> Option<()> {
    declared_type(cx, node);
    let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
        cx.body_starts(node.field("body"));
        generics(cx, node);
        let lists =
            [node.field("interfaces"), node.find("extends_interfaces")].into_iter().flatten();
        let interfaces = lists.filter_map(NodeExt::first).flat_map(NodeExt::parts);
        node.parts_of("superclass").into_iter().chain(interfaces).for_each(|it| _ = cx.base(it));
        if node.kind() == "enum_declaration" {
            let this = cx.push(Expr::Object(cx.scope()));
            let base = cx.builtin("Enum", &[this]);
            cx.current().bases.push(base);
        }
        // The components of a record can name the types inside it.
        if node.field("parameters").is_some() {
            cx.body_starts(node.field("parameters"));
        }
        cx.field(node, "permits");
        for component in node.parts_of("parameters") {
            let (Some(name), ty) = (component.field("name"), declared_type(cx, component)) else {
                continue;
            };
            cx.variable(name, ty, ExprId::UNKNOWN);
            cx.define(BindingKind::Function, name, component, |cx| cx.returns(ty));
        }
        cx.field(node, "body");
    });
    modified(cx, binding, node);
    cx.mark(binding, Traits::INTERFACE, node.kind() == "interface_declaration");
    Some(())
}

fn method(cx: &mut Lowering, node: Node) -> Option<()> {
    let (name, is_constructor) = (node.field("name")?, node.kind().contains("constructor"));
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        cx.body_starts(node.field("body"));
        generics(cx, node);
        let declared = declared_type(cx, node).map(|it| array(cx, it, node));
        cx.returns(declared.or(Some(ExprId::NOTHING)));
        node.parts_of("parameters").into_iter().for_each(|it| _ = parameter(cx, it));
        cx.each([node.find("throws"), node.field("value")].into_iter().flatten());
        node.field("body").into_iter().for_each(|body| _ = cx.body(body));
    });
    modified(cx, binding, node);
    cx.mark(binding, Traits::BODILESS, node.field("body").is_none());
    if is_constructor {
        cx[binding].name = CONSTRUCTOR.into();
        cx.mark(binding, Traits::NAMED_BY_TYPE, true);
        cx.with_role(Role::Definition, |cx| cx.name(name, Space::Type));
    }
    Some(())
}
