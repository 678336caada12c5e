//! PHP's namespaces, imports, classes and functions.

use tree_sitter::Node;

use super::names::{Docblock, class_name};
use crate::syntax::program::{
    BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "program" => program(cx, node),
        "namespace_use_declaration" => {
            cx.in_namespace(|cx| cx.with_role(Role::Import, |cx| import(cx, node)))
        }
        "class_declaration"
        | "interface_declaration"
        | "trait_declaration"
        | "enum_declaration" => {
            cx.field(node, "attributes");
            let name = node.field("name")?;
            let binding = cx.in_namespace(|cx| {
                cx.define(BindingKind::Type, name, node, |cx| class_body(cx, node))
            });
            cx.mark(binding, Traits::INTERFACE, node.kind() == "interface_declaration");
        }
        "function_definition" => {
            let name = node.field("name")?;
            cx.in_namespace(|cx| {
                cx.define(BindingKind::Function, name, node, |cx| function(cx, node))
            });
        }
        "method_declaration" => {
            let binding = cx
                .define(BindingKind::Function, node.field("name")?, node, |cx| function(cx, node));
            cx.mark(binding, modifiers(cx, node), true);
            cx.mark(binding, Traits::BODILESS, node.field("body").is_none());
        }
        "property_declaration" => {
            cx.field(node, "attributes");
            let written = cx.optional(node, "type").filter(|it| *it != ExprId::UNKNOWN);
            for element in node.parts().into_iter().filter(|it| it.kind() == "property_element") {
                let name = element.field("name")?;
                let declared =
                    written.or_else(|| Docblock::before(cx, node).variable(cx, cx.text(name)));
                cx.field(element, "default_value");
                let binding = cx.variable(name.first()?, declared, ExprId::UNKNOWN);
                cx.mark(binding, modifiers(cx, node) | Traits::NO_VALUE, true);
            }
            for hook in node.find("property_hook_list").map(NodeExt::parts).unwrap_or_default() {
                cx.lambda(hook, |cx| function(cx, hook));
            }
        }
        "const_element" => {
            let (name, value) = (node.first()?, cx.lower(node.last_child()?));
            match cx.current().kind {
                ScopeKind::Type => cx.variable(name, None, value),
                _ => cx.in_namespace(|cx| cx.variable(name, None, value)),
            };
        }
        "enum_case" => {
            cx.others(node, &["name"]);
            let this = cx.this();
            cx.variable(node.field("name")?, Some(this), ExprId::UNKNOWN);
        }
        "use_declaration" => {}
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// Binds the constant of `define('NAME', …)`, which is in no namespace.
pub(super) fn defined_constant(cx: &mut Lowering, call: Node) -> Option<()> {
    let string = call.parts_of("arguments").first()?.first()?;
    let name = cx.text(string.find("string_content")?);
    cx.inside(ScopeId::FILE, |cx| cx.bind_as(BindingKind::Value, name, string, ExprId::UNKNOWN));
    Some(())
}

/// Statements are in a block, so that functions and other files do not see their variables.
fn program(cx: &mut Lowering, node: Node) {
    let mut block = cx.within(ScopeKind::Block, node, |_| {});
    for part in node.parts() {
        if part.kind() != "namespace_definition" {
            cx.inside(block, |cx| cx.lower(part));
            continue;
        }
        let name = part.field("name");
        let path = name.map_or("", |it| cx.text(it)).replace('\\', ".");
        let namespace =
            cx.namespace(&path, part, |cx| block = cx.within(ScopeKind::Block, part, |_| {}));
        // Other code finds a namespace by its path, and not through this binding.
        if let Some(last) = name.and_then(NodeExt::last_child) {
            let binding = cx.bind(BindingKind::Module, last, ExprId::UNKNOWN);
            cx.mark(binding, Traits::PRIVATE | Traits::UNSEEN, true);
            cx[binding].inner = Some(namespace);
        }
        cx.inside(block, |cx| cx.field(part, "body"));
    }
}

fn import(cx: &mut Lowering, node: Node) {
    let prefix = node.find("namespace_name").map_or("", |it| cx.text(it));
    for clause in node.field("body").unwrap_or(node).parts() {
        let Some(written) = clause.first().filter(|_| clause.kind() == "namespace_use_clause")
        else {
            continue;
        };
        let mut parts: Vec<&str> = prefix
            .split('\\')
            .chain(cx.text(written).split('\\'))
            .filter(|it| !it.is_empty())
            .collect();
        parts.pop();
        let (path, name) = (
            parts.join("."),
            written.last_child().filter(|_| written.kind() != "name").unwrap_or(written),
        );
        let module = cx.module(&path, written);
        cx.takes(module, cx.text(name));
        let space = match [cx.text_of(clause, "type"), cx.text_of(node, "type")].concat().as_str() {
            "function" => Space::Method,
            "const" => Space::Field,
            _ => Space::Type,
        };
        let namespace = cx.push(Expr::Namespace(path.into()));
        let target = cx.member(namespace, name, space);
        let binding = cx.import(clause.field("alias").unwrap_or(name), target);
        cx.mark(binding, Traits::PRIVATE, true);
    }
}

fn modifiers(cx: &Lowering, node: Node) -> Traits {
    let is_private = node.find("visibility_modifier").is_some_and(|it| cx.text(it) == "private");
    if is_private { Traits::PRIVATE } else { Traits::empty() }
}

pub(super) fn class_body(cx: &mut Lowering, node: Node) {
    cx.body_starts(node.field("body"));
    // A trait's member comes before an inherited one.
    let uses: Vec<Node> =
        node.parts_of("body").into_iter().filter(|it| it.kind() == "use_declaration").collect();
    let clauses = uses
        .iter()
        .copied()
        .chain(node.find("base_clause"))
        .chain(node.find("class_interface_clause"));
    for written in clauses.flat_map(NodeExt::parts) {
        if written.kind() == "use_list" {
            written.parts().into_iter().for_each(|rule| _ = trait_rule(cx, rule));
            continue;
        }
        let class = class_name(cx, written);
        let base = cx.instance(class, Vec::new());
        cx.set_role(base, Role::Inherits);
        cx.current().bases.push(base);
    }
    cx.field(node, "body");
}

/// `A::f insteadof B` or `f as g`.
fn trait_rule(cx: &mut Lowering, rule: Node) -> Option<()> {
    let (source, last) = (rule.first()?, rule.last_child()?);
    let (of, name) = match source.kind() {
        "name" => (cx.superclass(), source),
        _ => (class_name(cx, source.first()?), source.last_child()?),
    };
    let method = cx.member(of, name, Space::Method);
    if rule.has("insteadof") {
        class_name(cx, last);
        cx.import(name, method);
    } else if last.kind() == "name" {
        cx.import(last, method);
    }
    Some(())
}

pub(super) fn function(cx: &mut Lowering, node: Node) {
    let docblock = Docblock::before(cx, node);
    cx.field(node, "attributes");
    for written in node.parts_of("parameters") {
        let Some(variable) = written.field("name").map(|it| it.find("variable_name").unwrap_or(it))
        else {
            continue;
        };
        cx.others(written, &["name", "type"]);
        let declared = cx.optional(written, "type").filter(|it| *it != ExprId::UNKNOWN);
        let declared = declared.or_else(|| docblock.parameter(cx, cx.text(variable)));
        let is_rest = written.kind() == "variadic_parameter";
        let declared = declared.map(|it| if is_rest { cx.tuple(vec![it]) } else { it });
        let parameter = cx.parameter(variable.first(), written, declared);
        cx.mark(parameter, Traits::OPTIONAL, written.field("default_value").is_some());
        cx.mark(parameter, Traits::REST, is_rest);
        let class =
            cx.current().parent.filter(|_| written.kind() == "property_promotion_parameter");
        if let Some((class, name)) = class.zip(variable.first()) {
            let property = cx.inside(class, |cx| cx.variable(name, declared, ExprId::UNKNOWN));
            cx.mark(property, modifiers(cx, written) | Traits::NO_VALUE, true);
        }
        // The body may assign a value of any type to it.
        if node.field("body").is_some_and(|it| {
            !cx.is_outline() && cx.text(it).contains(&format!("{} =", cx.text(variable)))
        }) {
            cx[parameter].traits.remove(Traits::TYPED);
        }
    }
    cx.each(node.find("anonymous_function_use_clause"));
    let declared = cx.optional(node, "return_type");
    let documented = declared.filter(|it| *it != ExprId::UNKNOWN).or_else(|| docblock.result(cx));
    cx.returns(documented.or(declared));
    let body = node.field("body");
    let value = body.map(|it| cx.body(it)).unwrap_or_default();
    if body.is_none_or(|it| it.kind() != "compound_statement") {
        cx.result(value);
    }
}
