//! Swift's types, extensions, functions and properties.

use tree_sitter::Node;

use super::patterns::{pattern, split_at_commas};
use super::{expect, returned};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeKind, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "class_declaration" if node.has("extension") => {
            let traits = modifiers(cx, node);
            cx.within(ScopeKind::Extension, node, |cx| {
                cx.body_starts(node.field("body"));
                let extended = cx.field(node, "name");
                cx.current().value = extended;
                cx.marking(traits & Traits::PRIVATE, |cx| type_body(cx, node));
            });
        }
        "class_declaration" | "protocol_declaration" => {
            let traits = modifiers(cx, node);
            let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
                cx.body_starts(node.field("body"));
                // Extensions name the type parameters as members.
                for (name, generic) in generics(cx, node) {
                    let value = cx.push(Expr::Generic(generic));
                    let alias = cx.bind(BindingKind::Alias, name, value);
                    cx.mark(alias, Traits::TYPED, true);
                }
                type_body(cx, node);
            });
            cx.mark(binding, traits, true);
            cx.mark(binding, Traits::INTERFACE, node.kind() == "protocol_declaration");
        }
        "typealias_declaration" => {
            let traits = modifiers(cx, node);
            let binding = cx.alias(node.find("type_identifier")?, node, |cx| {
                generics(cx, node);
                type_after(cx, node, "=").unwrap_or_default()
            });
            cx.mark(binding, traits, true);
        }
        "associatedtype_declaration" => {
            let bounds = type_after(cx, node, ":").unwrap_or_default();
            type_after(cx, node, "=");
            let binding = cx.bind(BindingKind::Generic, node.find("type_identifier")?, bounds);
            cx.mark(binding, Traits::TYPED | Traits::UNSEEN, true);
        }
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "deinit_declaration"
        | "subscript_declaration"
        | "macro_declaration" => function(cx, node)?,
        "property_declaration" | "protocol_property_declaration" => property(cx, node),
        "enum_entry" => {
            let tokens = node.tokens();
            for case in split_at_commas(&tokens) {
                enum_case(cx, case);
            }
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// The type that follows a token, past its attributes.
pub(super) fn type_after(cx: &mut Lowering, node: Node, token: &str) -> Option<ExprId> {
    let after = node.tokens().into_iter().skip_while(|it| it.kind() != token).skip(1);
    let written =
        after.into_iter().find(|it| it.is_named() && !it.kind().ends_with("modifiers"))?;
    Some(cx.lower(written))
}

/// Lowers the statements in `node`. One expression alone is the result.
pub(super) fn body(cx: &mut Lowering, node: Option<Node>) {
    if let Some(statements) = node.and_then(|it| it.find("statements")) {
        let value = cx.body(statements);
        returned(cx, value);
    }
}

/// Also lowers the attributes.
fn modifiers(cx: &mut Lowering, node: Node) -> Traits {
    let all = node.find("modifiers").map(NodeExt::parts).unwrap_or_default();
    cx.each(all.iter().copied().filter(|it| it.kind() == "attribute"));
    let is_on_type = node.has("class") && node.kind() != "class_declaration";
    let traits = all.into_iter().map(|it| match cx.text(it) {
        "private" | "fileprivate" => Traits::PRIVATE,
        "static" | "class" => Traits::STATIC,
        "override" => Traits::OVERRIDE,
        _ => Traits::empty(),
    });
    traits.chain(is_on_type.then_some(Traits::STATIC)).collect()
}

fn type_body(cx: &mut Lowering, node: Node) {
    for specifier in node.parts().into_iter().filter(|it| it.kind() == "inheritance_specifier") {
        specifier.field("inherits_from").into_iter().for_each(|it| _ = cx.base(it));
    }
    if node.has("extension") || node.has("protocol") {
        constraints(cx, node, "");
    }
    node.field("body").into_iter().for_each(|body| _ = cx.children(body));
}

/// Lowers what a `where` clause says of `name`, or all of it for an empty name.
fn constraints(cx: &mut Lowering, node: Node, name: &str) -> Vec<ExprId> {
    let all = node.find("type_constraints").map(NodeExt::parts).unwrap_or_default();
    let own: Vec<Node> = all
        .into_iter()
        .filter_map(NodeExt::first)
        .filter(|it| {
            name.is_empty() || cx.text_of(*it, "constrained_type").split('.').next() == Some(name)
        })
        .collect();
    let bound = |constraint: Node| {
        let value = cx.lower(constraint.parts().pop()?);
        (cx.text_of(constraint, "constrained_type") == name).then_some(value)
    };
    own.into_iter().filter_map(bound).collect()
}

fn generics<'t>(cx: &mut Lowering, node: Node<'t>) -> Vec<(Node<'t>, BindingId)> {
    let listed = node.find("type_parameters").map(NodeExt::parts).unwrap_or_default();
    let generic = |parameter: Node<'t>| {
        let name = parameter.find("type_identifier")?;
        let mut bounds = constraints(cx, node, cx.text(name));
        bounds.extend(type_after(cx, parameter, ":"));
        Some((name, cx.generic(name, bounds)))
    };
    listed.into_iter().filter_map(generic).collect()
}

fn function(cx: &mut Lowering, node: Node) -> Option<()> {
    let keyword = ["init", "deinit", "subscript"].into_iter().find_map(|it| node.find(it));
    let name = keyword.or(node.field("name")).or(node.find("simple_identifier"))?;
    let traits = modifiers(cx, node);
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        cx.body_starts(node.field("body").or(node.find("computed_property")));
        cx.current().traits |= traits & Traits::STATIC;
        generics(cx, node);
        let (tokens, mut unlabelled) = (node.tokens(), 0..);
        for (index, written) in tokens.iter().enumerate().filter(|(_, it)| it.kind() == "parameter")
        {
            let declared = type_after(cx, *written, ":").unwrap_or_default();
            let default = tokens.get(index + 2).filter(|_| tokens[index + 1].kind() == "=");
            if let Some(default) = default {
                let value = cx.body(*default);
                expect(cx, value, declared);
            }
            let declared =
                if written.has("...") { cx.builtin("Array", &[declared]) } else { declared };
            let (outer, inner) = (written.field("external_name"), written.field("name"));
            let parameter = labelled(cx, outer.or(inner), *written, declared, &mut unlabelled);
            cx.mark(parameter, Traits::OPTIONAL, default.is_some());
            cx.mark(parameter, Traits::REST, written.has("..."));
            if let Some(inner) = inner.filter(|_| outer.is_some()) {
                cx.mark(parameter, Traits::UNSEEN, true);
                cx.bind(BindingKind::Parameter, inner, declared);
            }
            if node.has("subscript") {
                cx[parameter].traits.remove(Traits::LABELLED);
            }
        }
        let declared = if node.has("init") { Some(cx.this()) } else { type_after(cx, node, "->") };
        cx.returns(declared.or(Some(ExprId::NOTHING)));
        body(cx, node.field("body"));
        node.find("computed_property")
            .into_iter()
            .for_each(|it| accessors(cx, it, declared.unwrap_or_default(), traits));
    });
    cx.mark(binding, traits, true);
    cx.mark(binding, Traits::BODILESS, node.kind() == "protocol_function_declaration");
    Some(())
}

/// A parameter, named by its label or else by its place among those that have none.
fn labelled(
    cx: &mut Lowering,
    label: Option<Node>,
    node: Node,
    declared: ExprId,
    unlabelled: &mut std::ops::RangeFrom<usize>,
) -> BindingId {
    let parameter = match label.filter(|it| cx.text(*it) != "_") {
        Some(label) => cx.parameter(Some(label), node, Some(declared)),
        None => cx.implied_parameter(
            &format!("_{}", unlabelled.next().unwrap_or_default()),
            node,
            Some(declared),
        ),
    };
    cx.mark(parameter, Traits::LABELLED, true)
}

fn enum_case(cx: &mut Lowering, tokens: &[Node]) -> Option<()> {
    let name = *tokens.iter().find(|it| it.kind() == "simple_identifier")?;
    let this = cx.push(Expr::Object(cx.scope()));
    let binding = match tokens.iter().find(|it| it.kind() == "enum_type_parameters") {
        None => cx.variable(name, Some(this), ExprId::UNKNOWN),
        Some(list) => cx.define(BindingKind::Function, name, *list, |cx| {
            let (tokens, mut unlabelled) = (list.tokens(), 0..);
            for item in
                split_at_commas(tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default())
            {
                let (head, default) = item
                    .split_at(item.iter().position(|it| it.kind() == "=").unwrap_or(item.len()));
                let Some(written) = head.iter().rfind(|it| it.is_named()) else { continue };
                let (declared, label) = (
                    cx.lower(*written),
                    head.first().filter(|it| it.kind() == "simple_identifier"),
                );
                let parameter = labelled(cx, label.copied(), *written, declared, &mut unlabelled);
                cx.mark(parameter, Traits::OPTIONAL, !default.is_empty());
            }
            cx.returns(Some(this));
        }),
    };
    cx.mark(binding, Traits::STATIC, true);
    Some(())
}

fn property(cx: &mut Lowering, node: Node) {
    let (traits, is_local, tokens) =
        (modifiers(cx, node), cx.current().kind.is_local(), node.tokens());
    for declarator in split_at_commas(&tokens) {
        let find = |kind: &str| declarator.iter().copied().find(|it| it.kind() == kind);
        let Some(target) = find("pattern") else { continue };
        let declared = find("type_annotation").map(|it| cx.lower(it));
        let written = declarator.iter().skip_while(|it| it.kind() != "=").nth(1);
        let value = written
            .map(|it| if is_local { cx.lower(*it) } else { cx.body(*it) })
            .unwrap_or_default();
        declared.into_iter().for_each(|declared| expect(cx, value, declared));
        let (own, from) =
            (declared.unwrap_or(value), declarator.last().map_or(0, |it| cx.end(*it)));
        match target.find("simple_identifier") {
            Some(name) => {
                let binding = cx.variable(name, declared, value);
                cx.visible_from(binding, from);
                cx.mark(binding, traits, true);
                cx.mark(binding, Traits::PROPERTY, !is_local);
            }
            None => pattern(cx, &[target], own, true, from),
        }
        find("computed_property")
            .or(find("willset_didset_block"))
            .into_iter()
            .for_each(|it| accessors(cx, it, own, traits));
    }
}

fn accessors(cx: &mut Lowering, node: Node, own: ExprId, traits: Traits) {
    if cx.is_outline() {
        return;
    }
    for accessor in if node.has("statements") { vec![node] } else { node.parts() } {
        cx.lambda(accessor, |cx| {
            cx.current().traits |= traits & Traits::STATIC;
            cx.returns(Some(own));
            match (accessor.find("simple_identifier"), accessor.kind()) {
                (Some(name), _) => _ = cx.parameter(Some(name), name, Some(own)),
                (None, "didset_clause") => {
                    _ = cx.implied_parameter("oldValue", accessor, Some(own))
                }
                (None, "willset_clause" | "computed_setter") => {
                    _ = cx.implied_parameter("newValue", accessor, Some(own))
                }
                _ => {}
            }
            body(cx, Some(accessor));
        });
    }
}
