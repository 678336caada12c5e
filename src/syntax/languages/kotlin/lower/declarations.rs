//! Kotlin's packages, imports, classes, functions and properties.

use tree_sitter::Node;

use super::{CONSTRUCTOR, invoke};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "source_file" => {
            let name =
                node.find("package_header").and_then(NodeExt::first).map_or("", |it| cx.text(it));
            let package = cx.namespace(name, node, |cx| _ = cx.children(node));
            cx[package].at = 0;
        }
        "package_header" | "label" => {}
        "import" => cx.with_role(Role::Import, |cx| import(cx, node))?,
        "class_declaration" | "object_declaration" | "companion_object" => {
            let traits = modifiers(cx, node);
            let name = node.field("name");
            let text = name.map_or("Companion", |it| cx.text(it).trim_matches('`'));
            let binding =
                cx.define_as(BindingKind::Type, text, (name.unwrap_or(node), node), |cx| {
                    class(cx, node)
                });
            cx.mark(binding, traits, true);
            cx.mark(binding, Traits::INTERFACE, node.has("interface"));
            if node.kind() == "companion_object" {
                let companion = cx.push(Expr::Object(cx[binding].inner?));
                cx.current().value = companion;
            }
        }
        "object_literal" => {
            let scope = cx.within(ScopeKind::Type, node, |cx| class(cx, node));
            return Some(cx.push(Expr::Object(scope)));
        }
        "enum_entry" => {
            let (this, traits) = (cx.this(), modifiers(cx, node));
            let constructor = cx.implied_member(this, CONSTRUCTOR);
            invoke(cx, constructor, node);
            if let Some(body) = node.find("class_body") {
                cx.within(ScopeKind::Type, body, |cx| {
                    cx.current().bases.push(this);
                    cx.children(body);
                });
            }
            let binding = cx.variable(node.find("identifier")?, Some(this), ExprId::UNKNOWN);
            cx.mark(binding, traits | Traits::STATIC, true);
        }
        "type_alias" => {
            let traits = modifiers(cx, node);
            let binding = cx.alias(node.field("type")?, node, |cx| {
                generics(cx, node);
                node.after("=").map(|it| cx.lower(it)).unwrap_or_default()
            });
            cx.mark(binding, traits, true);
        }
        "function_declaration" => {
            let traits = modifiers(cx, node) - Traits::PARTIAL;
            let binding = cx
                .define(BindingKind::Function, node.field("name")?, node, |cx| function(cx, node));
            cx.mark(binding, traits, true);
            cx.mark(binding, Traits::BODILESS, !node.has("function_body"));
            // Each platform has its own copy of a top-level function.
            cx.mark(binding, Traits::PARTIAL, is_per_platform(cx, node));
        }
        "secondary_constructor" => {
            let (traits, name) = (modifiers(cx, node), node.find("constructor")?);
            let binding = cx.define_as(BindingKind::Function, CONSTRUCTOR, (name, node), |cx| {
                function(cx, node)
            });
            cx.mark(binding, traits | Traits::STATIC, true);
        }
        "anonymous_function" => return Some(cx.lambda(node, |cx| function(cx, node))),
        "constructor_delegation_call" => {
            let this = if node.has("super") { cx.superclass() } else { cx.this() };
            let constructor = cx.implied_member(this, CONSTRUCTOR);
            invoke(cx, constructor, node);
        }
        "anonymous_initializer" => _ = initializing(cx, |cx| node.first().map(|it| cx.body(it))),
        "property_declaration" => property(cx, node)?,
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// Binds a variable, or the parts into which `node` takes a value, from an offset on.
pub(super) fn declare(
    cx: &mut Lowering,
    node: Node,
    value: ExprId,
    from: u32,
) -> Option<BindingId> {
    if node.kind() == "multi_variable_declaration" {
        for (index, part) in node.parts().into_iter().enumerate() {
            let component = cx.component(value, index);
            declare(cx, part, component, from);
        }
        return None;
    }
    let declared = node.after(":").map(|it| cx.lower(it));
    let binding = cx.variable(node.find("identifier")?, declared, value);
    Some(cx.visible_from(binding, from))
}

fn has_modifier(cx: &Lowering, node: Node, word: &str) -> bool {
    node.find("modifiers").is_some_and(|all| all.parts().iter().any(|it| cx.text(*it) == word))
}

fn is_per_platform(cx: &Lowering, node: Node) -> bool {
    has_modifier(cx, node, "expect") || has_modifier(cx, node, "actual")
}

/// Also lowers the annotations.
fn modifiers(cx: &mut Lowering, node: Node) -> Traits {
    let all = node.find("modifiers").map(NodeExt::parts).unwrap_or_default();
    cx.each(all.iter().copied().filter(|it| it.kind() == "annotation"));
    let traits = all.into_iter().map(|it| match cx.text(it) {
        "private" => Traits::PRIVATE,
        "override" => Traits::OVERRIDE,
        // An `expect` declaration and its `actual` ones are one thing.
        "expect" | "actual" => Traits::PARTIAL,
        _ => Traits::empty(),
    });
    traits.collect()
}

fn import(cx: &mut Lowering, node: Node) -> Option<()> {
    let path = node.find("qualified_identifier")?;
    let names = path.parts();
    let texts: Vec<&str> = names.iter().map(|it| cx.text(*it)).collect();
    // Only the index of imports goes by capitals. What the name means does not.
    let most = texts.len().saturating_sub(usize::from(!node.has("*")));
    let package =
        texts.iter().take(most).take_while(|it| !it.starts_with(char::is_uppercase)).count();
    let module = cx.module(&texts[..package].join("."), path);
    texts.get(package).into_iter().for_each(|name| cx.takes(module, name));
    let mut target = cx.push(Expr::Namespace("".into()));
    for (index, name) in names.iter().enumerate() {
        target = cx.member(target, *name, if index < most { Space::Type } else { Space::Any });
    }
    let binding = match node.find("*") {
        Some(star) => cx.glob(star, target),
        None => cx.import(node.after("as").or(names.last().copied())?, target),
    };
    cx.mark(binding, Traits::PRIVATE, true);
    Some(())
}

fn generics(cx: &mut Lowering, node: Node) {
    let parts = |kind| node.find(kind).map(NodeExt::parts).unwrap_or_default();
    for parameter in parts("type_parameters") {
        let Some(name) = parameter.find("identifier") else { continue };
        let mut bounding = parts("type_constraints");
        bounding.retain(|it| it.first().is_some_and(|it| cx.text(it) == cx.text(name)));
        let bounds =
            cx.each(bounding.into_iter().chain([parameter]).filter_map(|it| it.after(":")));
        cx.generic(name, bounds);
    }
}

/// Runs `lower` where the parameters of the primary constructor are in sight.
fn initializing<T>(cx: &mut Lowering, lower: impl FnOnce(&mut Lowering) -> T) -> T {
    let current = cx.scope();
    let first = cx[current].parameters.first().filter(|_| cx[current].kind == ScopeKind::Type);
    let scope = first.map_or(current, |it| cx[*it].scope);
    cx.inside(scope, lower)
}

fn class(cx: &mut Lowering, node: Node) {
    let body = node.find("class_body").or(node.find("enum_class_body"));
    cx.body_starts(body);
    generics(cx, node);
    if let Some(constructor) = node.find("primary_constructor") {
        primary_constructor(cx, constructor, has_modifier(cx, node, "data"));
    }
    for specifier in node.find("delegation_specifiers").map(NodeExt::parts).unwrap_or_default() {
        let Some(written) = specifier.parts().pop() else { continue };
        let has_more = matches!(written.kind(), "constructor_invocation" | "explicit_delegation");
        let base = cx.base(written.first().filter(|_| has_more).unwrap_or(written));
        initializing(cx, |cx| match written.after("by") {
            Some(delegate) => _ = cx.lower(delegate),
            None if has_more => {
                let constructor = cx.implied_member(base, CONSTRUCTOR);
                invoke(cx, constructor, written);
            }
            None => {}
        });
    }
    if has_modifier(cx, node, "enum") {
        let this = cx.push(Expr::Object(cx.scope()));
        let base = cx.builtin("Enum", &[this]);
        cx.current().bases.push(base);
    }
    body.into_iter().for_each(|body| _ = cx.children(body));
}

fn primary_constructor(cx: &mut Lowering, node: Node, is_data: bool) -> Option<()> {
    let (list, class) = (node.find("class_parameters")?, cx.scope());
    let constructor = cx.define_as(BindingKind::Function, CONSTRUCTOR, (list, list), |cx| {
        let built = cx.push(Expr::Object(class));
        cx.returns(Some(built));
        for written in list.parts() {
            let (traits, is_rest) = (modifiers(cx, written), has_modifier(cx, written, "vararg"));
            let binding = parameter(cx, written, is_rest, written.after("="));
            cx[class].parameters.push(binding);
            if let Some(name) =
                written.find("identifier").filter(|_| written.has("val") || written.has("var"))
            {
                let declared = cx[binding].value;
                let property =
                    cx.inside(class, |cx| cx.variable(name, Some(declared), ExprId::UNKNOWN));
                cx.mark(property, traits, true);
            }
        }
    });
    cx.mark(constructor, Traits::STATIC, true);
    if is_data {
        let copy = cx.also_named(constructor, "copy");
        cx.mark(copy, Traits::OPTIONAL, true);
        cx.takes_apart_as(constructor);
    }
    Some(())
}

fn parameter(cx: &mut Lowering, node: Node, is_rest: bool, default: Option<Node>) -> BindingId {
    let declared = node.after(":").map(|it| cx.lower(it));
    let declared = declared.map(|it| if is_rest { cx.builtin("Array", &[it]) } else { it });
    if let Some(default) = default {
        let value = cx.body(default);
        cx.expect(value, |_| declared.unwrap_or_default());
    }
    let binding = cx.parameter(node.find("identifier"), node, declared);
    cx.mark(binding, Traits::OPTIONAL, default.is_some());
    cx.mark(binding, Traits::REST, is_rest)
}

/// The type before the name of an extension, which starts at `end` or later.
fn receiver<'t>(node: Node<'t>, end: Node) -> Option<Node<'t>> {
    let mut before = node.parts().into_iter().take_while(|it| it.start_byte() < end.start_byte());
    before.find(|it| it.kind().ends_with("_type"))
}

fn function(cx: &mut Lowering, node: Node) {
    let Some(list) = node.find("function_value_parameters") else { return };
    cx.body_starts(Some(list));
    generics(cx, node);
    let extended = receiver(node, list).map(|it| cx.lower(it));
    cx.current().bases.extend(extended);
    let tokens = list.tokens();
    for written in tokens.split(|it| it.kind() == ",") {
        let marks = written.iter().find(|it| it.kind() == "parameter_modifiers");
        marks.into_iter().for_each(|it| _ = cx.children(*it));
        let is_rest = marks.is_some_and(|it| cx.text(*it).contains("vararg"));
        let default = written.iter().skip_while(|it| it.kind() != "=").nth(1).copied();
        if let Some(own) = written.iter().find(|it| it.kind() == "parameter") {
            parameter(cx, *own, is_rest, default);
        }
    }
    let body = node.find("function_body").or(node.find("block"));
    let declared = node.after(":").map(|it| cx.lower(it)).filter(|_| !node.has("constructor"));
    cx.returns(declared.or((!body.is_some_and(|it| it.has("="))).then_some(ExprId::NOTHING)));
    if let Some(body) = body {
        let value = function_body(cx, body);
        cx.result(value);
    }
}

fn function_body(cx: &mut Lowering, body: Node) -> ExprId {
    let value = cx.body(body.first().filter(|_| body.kind() == "function_body").unwrap_or(body));
    if body.has("=") { value } else { ExprId::NOTHING }
}

fn property(cx: &mut Lowering, node: Node) -> Option<()> {
    let traits = modifiers(cx, node);
    let target = node.find("variable_declaration").or(node.find("multi_variable_declaration"))?;
    let is_local = cx.current().kind.is_local();
    let mut value = initializing(cx, |cx| {
        let lower = |cx: &mut Lowering, it| if is_local { cx.lower(it) } else { cx.body(it) };
        let delegate =
            node.find("property_delegate").and_then(NodeExt::first).map(|it| lower(cx, it));
        let delegated = delegate.map(|it| {
            if it == ExprId::DEFERRED { it } else { cx.implied_member(it, "__delegated") }
        });
        node.after("=").map(|it| lower(cx, it)).or(delegated)
    });
    let extended = receiver(node, target);
    if is_local || (extended.is_none() && !node.has("getter") && !node.has("setter")) {
        let binding = declare(cx, target, value.unwrap_or_default(), cx.end(node))?;
        cx.mark(binding, traits, true);
        return Some(());
    }
    let mut declared = None;
    let inner = cx.within(ScopeKind::Function, node, |cx| {
        cx.body_starts(Some(target));
        generics(cx, node);
        let extended = extended.map(|it| cx.lower(it));
        cx.current().bases.extend(extended);
        declared = target.after(":").map(|it| cx.lower(it));
        let own = declared.or(value).unwrap_or_default();
        cx.returns(Some(declared.unwrap_or_default()));
        for accessor in [node.find("getter"), node.find("setter")].into_iter().flatten() {
            let Some(body) = accessor.find("function_body") else { continue };
            let result = cx.in_block(accessor, |cx| {
                cx.bind_as(BindingKind::Parameter, "field", accessor, own);
                accessor
                    .find("identifier")
                    .into_iter()
                    .for_each(|name| _ = cx.bind(BindingKind::Parameter, name, own));
                function_body(cx, body)
            });
            value = value.or((accessor.kind() == "getter").then_some(result));
        }
    });
    let binding = cx.variable(target.find("identifier")?, declared, value.unwrap_or_default());
    cx.mark(binding, traits, true);
    if extended.is_some() {
        (cx[binding].inner, cx[inner].owner) = (Some(inner), Some(binding));
    }
    Some(())
}
