//! Solidity's imports, contracts, functions and variables.

use tree_sitter::Node;

use crate::syntax::program::{
    BindingKind, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => match cx.text(node) {
            "this" => cx.this(),
            "super" => cx.superclass(),
            _ => cx.name(node, Space::Any),
        },
        "member_expression" => cx.access(node.field("object"), node.field("property"), Space::Any),
        "user_defined_type" => {
            let names = node.parts();
            let first = cx.name(*names.first()?, Space::Type);
            let of = names[1..]
                .iter()
                .fold(first, |of, name| cx.member_after(of, node, *name, Space::Type));
            cx.instance(of, Vec::new())
        }
        // `using ... for` may give members to a value of any type, so nothing is known of the rest.
        "type_name" if node.child_count() == 1 => cx.last(node),
        "expression" | "parenthesized_expression" | "call_argument" => cx.last(node),
        "new_expression" => {
            let built = cx.field(node, "name");
            cx.type_of(built)
        }
        "call_expression" | "emit_statement" => {
            let callee = cx.lower(node.first()?);
            let mut arguments = node.parts().split_off(1);
            if let [named] = arguments[..]
                && named.has("call_struct_argument")
            {
                arguments = named.parts();
            }
            cx.call_with(callee, arguments)
        }
        "call_struct_argument" | "struct_field_assignment" => {
            cx.member(ExprId::UNKNOWN, node.field("name")?, Space::Any);
            cx.field(node, "value")
        }
        "block_statement" | "for_statement" | "try_statement" | "catch_clause"
        | "assembly_statement" => cx.block(node),
        _ => {
            declaration(cx, node)?;
            ExprId::UNKNOWN
        }
    })
}

fn declaration(cx: &mut Lowering, node: Node) -> Option<()> {
    let name = node.field("name");
    match node.kind() {
        "import_directive" => cx.with_role(Role::Import, |cx| import(cx, node))?,
        "contract_declaration"
        | "interface_declaration"
        | "library_declaration"
        | "struct_declaration"
        | "enum_declaration"
        | "user_defined_type_definition" => {
            let binding = cx.define(BindingKind::Type, name?, node, |cx| {
                cx.body_starts(node.field("body"));
                for base in
                    node.parts().into_iter().filter(|it| it.kind() == "inheritance_specifier")
                {
                    base.field("ancestor").into_iter().for_each(|it| _ = cx.base(it));
                    cx.others(base, &["ancestor"]);
                }
                cx.field(node, "body");
            });
            cx.mark(binding, Traits::INTERFACE, node.kind() == "interface_declaration");
        }
        "function_definition"
        | "modifier_definition"
        | "event_definition"
        | "error_declaration" => {
            let binding = cx.define(BindingKind::Function, name?, node, |cx| function(cx, node));
            cx.mark(
                binding,
                Traits::BODILESS,
                node.kind() == "function_definition" && node.field("body").is_none(),
            );
            cx.mark(binding, Traits::OVERRIDE, node.has("override_specifier"));
        }
        "constructor_definition" | "fallback_receive_definition" => {
            cx.within(ScopeKind::Function, node, |cx| function(cx, node));
        }
        "state_variable_declaration"
        | "constant_variable_declaration"
        | "struct_member"
        | "variable_declaration"
        | "parameter" => {
            let (declared, value) = (cx.optional(node, "type"), cx.field(node, "value"));
            if let Some(name) = name {
                let binding = cx.variable(name, declared, value);
                cx.visible_from(binding, cx.start(name));
            }
        }
        "yul_variable_declaration" => {
            cx.others(node, &["left"]);
            node.fields("left")
                .into_iter()
                .for_each(|name| _ = cx.variable(name, None, ExprId::UNKNOWN));
        }
        "enum_value" => _ = cx.variable(node, None, ExprId::UNKNOWN),
        _ => return None,
    }
    Some(())
}

fn import(cx: &mut Lowering, node: Node) -> Option<()> {
    let source = node.field("source")?;
    let module = cx.module(cx.text(source).trim_matches(['"', '\'']), source);
    let aliases = node.fields("alias");
    let names: Vec<Node> = node.parts().into_iter().filter(|it| *it != source).collect();
    match names[..] {
        [] => _ = cx.glob(node, module),
        [alias] if !aliases.is_empty() => _ = cx.import(alias, module),
        _ => {
            for (index, name) in names.iter().enumerate().filter(|(_, it)| !aliases.contains(it)) {
                cx.takes(module, cx.text(*name));
                let target = cx.member(module, *name, Space::Any);
                cx.import(
                    *names.get(index + 1).filter(|it| aliases.contains(it)).unwrap_or(name),
                    target,
                );
            }
        }
    }
    Some(())
}

fn function(cx: &mut Lowering, node: Node) {
    for part in node.parts().into_iter().filter(|it| Some(*it) != node.field("name")) {
        match part.kind() {
            "parameter" | "event_parameter" | "error_parameter" => {
                let declared = cx.optional(part, "type");
                cx.parameter(part.field("name"), part, declared);
            }
            "return_type_definition" => {
                let results = part.parts();
                for result in &results {
                    let declared = cx.optional(*result, "type");
                    result
                        .field("name")
                        .into_iter()
                        .for_each(|name| _ = cx.variable(name, declared, ExprId::UNKNOWN));
                    cx.returns(if results.len() == 1 { declared } else { Some(ExprId::UNKNOWN) });
                }
            }
            "function_body" => _ = cx.body(part),
            _ => _ = cx.lower(part),
        }
    }
}
