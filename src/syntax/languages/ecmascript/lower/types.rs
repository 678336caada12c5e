//! TypeScript's types, and the declarations of them.

use tree_sitter::Node;

use super::{awaited, declarations, indexed};
use crate::syntax::program::{
    BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeId, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "type_identifier" => cx.named_type(node),
        "nested_type_identifier" => {
            let name = cx.access(node.field("module"), node.field("name"), Space::Type);
            cx.instance(name, Vec::new())
        }
        "predefined_type" if matches!(cx.text(node), "any" | "unknown" | "object") => {
            ExprId::UNKNOWN
        }
        "predefined_type" if matches!(cx.text(node), "void" | "never") => ExprId::NOTHING,
        "predefined_type" => ExprId::PRIMITIVE,
        "template_literal_type" | "index_type_query" | "type_predicate" => {
            cx.children(node);
            ExprId::PRIMITIVE
        }
        "type_annotation"
        | "opting_type_annotation"
        | "omitting_type_annotation"
        | "adding_type_annotation"
        | "parenthesized_type"
        | "readonly_type"
        | "optional_type"
        | "flow_maybe_type"
        | "literal_type"
        | "type_query"
        | "constraint" => cx.last(node),
        "this_type" => {
            let class = cx.enclosing(|it| it.kind == ScopeKind::Type)?;
            cx.push(Expr::This(class))
        }
        "generic_type" => generic(cx, node),
        "array_type" => {
            let item = cx.last(node);
            cx.builtin("Array", &[item])
        }
        "tuple_type" => {
            let items = cx.each(node.parts().into_iter().map(|it| it.field("type").unwrap_or(it)));
            cx.tuple(items)
        }
        "union_type" => {
            let alternatives = cx.each(node.parts());
            cx.either(alternatives)
        }
        "intersection_type" => {
            let parts = cx.each(node.parts());
            cx.all(parts)
        }
        "conditional_type" => cx.in_block(node, |cx| {
            cx.others(node, &["consequence", "alternative"]);
            let results = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(results)
        }),
        "infer_type" => {
            let block = cx.enclosing(|it| it.kind == ScopeKind::Block)?;
            let (name, bound) =
                node.parts().split_first().map(|(name, bound)| (*name, bound.to_vec()))?;
            let bound = cx.each(bound).pop().unwrap_or_default();
            cx.inside(block, |cx| cx.bind(BindingKind::Generic, name, bound));
            ExprId::UNKNOWN
        }
        "lookup_type" => {
            let [of, index] = node.parts()[..] else { return None };
            let of = cx.lower(of);
            cx.lower(index);
            indexed(cx, of, index)
        }
        "function_type" | "constructor_type" => {
            let scope = cx.within(ScopeKind::Function, node, |cx| declarations::function(cx, node));
            cx.push(Expr::Function(scope))
        }
        "object_type" => {
            let members = |cx: &mut Lowering| {
                node.parts().into_iter().for_each(|it| declarations::member(cx, it))
            };
            let scope = cx.within(ScopeKind::Object, node, members);
            cx.push(Expr::Object(scope))
        }
        _ => return declaration(cx, node).map(|()| ExprId::UNKNOWN),
    })
}

pub(super) fn generics(cx: &mut Lowering, node: Node) {
    for parameter in node.parts_of("type_parameters") {
        let bound = cx.optional(parameter, "constraint");
        cx.field(parameter, "value");
        parameter
            .field("name")
            .into_iter()
            .for_each(|name| _ = cx.generic(name, bound.into_iter().collect()));
    }
}

/// A call signature or an index signature.
pub(super) fn signature(cx: &mut Lowering, node: Node) {
    match node.kind() {
        "call_signature" | "construct_signature" => {
            let binding = declarations::define_function(cx, node, node);
            cx[binding].name = "()".into();
        }
        "index_signature" => {
            let value = cx.in_block(node, |cx| {
                cx.field(node, "index_type");
                if let Some(clause) = node.find("mapped_type_clause") {
                    cx.others(clause, &["name"]);
                    clause
                        .field("name")
                        .into_iter()
                        .for_each(|name| _ = cx.generic(name, Vec::new()));
                    // `{ [K in keyof T]: … }` has the members of `T`.
                    let keys = clause.field("type").filter(|it| it.kind() == "index_type_query");
                    let source =
                        keys.and_then(NodeExt::first).filter(|it| it.kind() == "type_identifier");
                    if let Some((source, object)) = source.zip(cx.current().parent) {
                        let name = cx.implied_name(cx.text(source), source, Space::Type);
                        let base = cx.instance(name, Vec::new());
                        cx[object].bases.push(base);
                    }
                }
                cx.field(node, "type")
            });
            let binding = cx.bind_as(BindingKind::Value, "__index", node, value);
            cx.mark(binding, Traits::TYPED, true);
        }
        _ => _ = cx.lower(node),
    }
}

fn generic(cx: &mut Lowering, node: Node) -> ExprId {
    let (plain, arguments) = (cx.field(node, "name"), cx.each(node.parts_of("type_arguments")));
    match (cx.text_of(node, "name"), &arguments[..]) {
        ("ReturnType", [function]) => {
            cx.push(Expr::Call { callee: *function, arguments: [].into(), generics: [].into() })
        }
        ("InstanceType", [class]) => cx.instance(*class, Vec::new()),
        ("Awaited", [value]) => awaited(cx, *value),
        _ => cx.applied(plain, arguments),
    }
}

fn declaration(cx: &mut Lowering, node: Node) -> Option<()> {
    match node.kind() {
        "interface_declaration" => {
            let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
                cx.body_starts(node.field("body"));
                generics(cx, node);
                let bases =
                    node.find("extends_type_clause").map(NodeExt::parts).unwrap_or_default();
                bases.into_iter().for_each(|it| _ = cx.base(it));
                node.parts_of("body").into_iter().for_each(|it| declarations::member(cx, it));
            });
            // The prelude's interfaces stand for their constructors too.
            cx.mark(binding, Traits::INTERFACE, true);
            cx.mark(binding, Traits::NO_VALUE, cx[ScopeId::FILE].traits.contains(Traits::CLOSED));
        }
        "type_alias_declaration" => {
            let binding = cx.alias(node.field("name")?, node, |cx| {
                generics(cx, node);
                cx.field(node, "value")
            });
            cx.mark(binding, Traits::NO_VALUE, cx[ScopeId::FILE].traits.contains(Traits::CLOSED));
        }
        "enum_declaration" => {
            cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
                for member in node.parts_of("body") {
                    cx.field(member, "value");
                    cx.variable(
                        member.field("name").unwrap_or(member),
                        Some(ExprId::PRIMITIVE),
                        ExprId::UNKNOWN,
                    );
                }
            });
        }
        _ => return None,
    }
    Some(())
}
