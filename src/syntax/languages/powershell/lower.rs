//! PowerShell's functions, variables, classes and dot-sourcing. Commands are global.

use tree_sitter::Node;

use super::names::bare;
use crate::syntax::program::{
    Base, BindingId, BindingKind, ExprId, Lowering, NodeExt, ScopeId, ScopeKind, Space,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "variable" if cx.text(node) == "$this" => cx.this(),
        "variable" => {
            let (written, name) = (cx.text(node), bare(cx.text(node)));
            let scope = if written.contains(':') { ScopeId::FILE } else { cx.scope() };
            cx.written_at(Base::Scope(scope), name, node.end_byte() - name.len(), Space::Field)
        }
        "type_identifier" => cx.name(node, Space::Type),
        "member_access" | "invokation_expression" => {
            let (receiver, name) = (node.first()?, node.find("member_name")?.find("simple_name")?);
            let member = match cx.text(name) {
                "new" => cx.lower(receiver),
                _ => cx.access(Some(receiver), Some(name), Space::Any),
            };
            node.find("argument_list").map_or(member, |list| cx.call_with(member, vec![list]))
        }
        "command" => command(cx, node)?,
        "assignment_expression" => {
            let value = cx.field(node, "value");
            let target = innermost(node.first()?);
            let is_new =
                target.kind() == "variable" && cx.text(node.find("assignement_operator")?) == "=";
            // `$script:count = 1` in a function assigns to the script's variable.
            if is_new && (cx.scope() == ScopeId::FILE || !cx.text(target).contains(':')) {
                let binding = variable(cx, target, None, value);
                cx.assigned(binding, cx.end(node));
            } else {
                cx.lower(target);
            }
            value
        }
        "foreach_statement" => {
            let name = node.find("variable")?;
            let binding = variable(cx, name, None, ExprId::UNKNOWN);
            cx.assigned(binding, cx.start(node));
            cx.each(node.parts().into_iter().filter(|it| *it != name));
            ExprId::UNKNOWN
        }
        "statement_block" => cx.branch(node, |cx| cx.children(node)),
        "script_block_expression" => cx.block(node),
        "script_parameter" | "class_method_parameter" | "class_property_definition" => {
            let name = node.find("variable")?;
            let class = node.find("type_literal").map(|it| cx.lower(it));
            cx.each(
                node.parts().into_iter().filter(|it| *it != name && it.kind() != "type_literal"),
            );
            let declared = class.map(|class| cx.instance(class, Vec::new()));
            variable(cx, name, declared, ExprId::UNKNOWN);
            ExprId::UNKNOWN
        }
        "enum_member" => {
            cx.variable(node.first()?, None, ExprId::PRIMITIVE);
            ExprId::UNKNOWN
        }
        "class_statement" | "enum_statement" | "function_statement" | "class_method_definition" => {
            definition(cx, node)?
        }
        // Every expression lies at the end of a chain with one node for each level of precedence.
        _ if node.named_child_count() == 1 && node.child_count() == 1
            || node.kind() == "type_literal" =>
        {
            cx.last(node)
        }
        _ => return None,
    })
}

fn innermost(node: Node) -> Node {
    let only_child = |it: &Node<'_>| it.child_count() == 1;
    let mut node = node;
    while let Some(inner) = Some(node).filter(only_child).and_then(NodeExt::first) {
        node = inner;
    }
    node
}

fn variable(cx: &mut Lowering, name: Node, declared: Option<ExprId>, value: ExprId) -> BindingId {
    let binding = cx.variable(name, declared, value);
    without_prefix(cx, binding, name)
}

fn without_prefix(cx: &mut Lowering, binding: BindingId, name: Node) -> BindingId {
    let own = bare(cx.text(name));
    (cx[binding].name, cx[binding].at) = (own.into(), cx.end(name) - own.len() as u32);
    binding
}

fn definition(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let name = node.find("function_name").or(node.find("simple_name"))?;
    let is_type = matches!(node.kind(), "class_statement" | "enum_statement");
    let binding = cx.define(
        if is_type { BindingKind::Type } else { BindingKind::Function },
        name,
        node,
        |cx| {
            for part in node.parts().into_iter().filter(|it| *it != name) {
                match part.kind() {
                    "simple_name" => {
                        let base = cx.named_type(part);
                        cx.current().bases.push(base);
                    }
                    "script_block" => _ = cx.body(part),
                    _ => _ = cx.lower(part),
                }
            }
            // Whatever any statement gives is part of a function's result.
            if cx.current().kind == ScopeKind::Function {
                cx.result(ExprId::UNKNOWN);
            }
        },
    );
    without_prefix(cx, binding, name);
    Some(ExprId::UNKNOWN)
}

fn command(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let name = node.field("command_name")?;
    let last = node.parts_of("command_elements").pop();
    let file = match cx.text(name).to_ascii_lowercase().as_str() {
        _ if cx.text(node).starts_with(". ") => Some(name),
        "import-module" | "using" => last,
        _ => None,
    };
    if let Some(file) = file {
        let written = cx.text(file).trim_matches(['"', '\'']).replace('\\', "/");
        cx.module(written.trim_start_matches(['$', '_']).trim_start_matches("PSScriptRoot/"), file);
    }
    let callee =
        if name.kind() == "command_name" { cx.name(name, Space::Method) } else { cx.lower(name) };
    Some(cx.call_with(callee, node.parts_of("command_elements")))
}
