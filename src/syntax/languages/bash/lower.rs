//! Bash's functions, variables and commands.

use tree_sitter::Node;

use crate::syntax::program::{
    BindingKind, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "function_definition" => {
            let name = node.field("name")?;
            cx.in_namespace(|cx| {
                cx.define(BindingKind::Function, name, node, |cx| {
                    // A function takes any number of arguments.
                    let all = cx.implied_parameter("@", name, None);
                    cx.mark(all, Traits::REST, true);
                    node.field("body").into_iter().for_each(|body| _ = cx.body(body));
                })
            });
        }
        "command" => command(cx, node)?,
        "declaration_command" => {
            let is_global =
                node.has("export") || node.has("readonly") || cx.text(node).contains(" -g");
            let is_local = !is_global && cx.current().kind == ScopeKind::Function;
            for part in node.parts() {
                match part.field("name").or((part.kind() == "variable_name").then_some(part)) {
                    Some(name) if is_local && name.kind() == "variable_name" => {
                        cx.field(part, "value");
                        let binding = cx.variable(name, None, ExprId::UNKNOWN);
                        cx.visible_from(binding, cx.end(part));
                    }
                    _ => _ = cx.lower(part),
                }
            }
        }
        "variable_assignment" if cx.current().kind == ScopeKind::File => {
            let name = node.field("name").filter(|it| it.kind() == "variable_name")?;
            cx.field(node, "value");
            cx.variable(name, None, ExprId::UNKNOWN);
        }
        "variable_name" => _ = cx.name(node, Space::Field),
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

fn command(cx: &mut Lowering, node: Node) -> Option<()> {
    let name = node.field("name")?.first().filter(|it| it.kind() == "word")?;
    // `LANG=C sort` sets a variable for one command.
    cx.in_block(node, |cx| {
        cx.others(node, &["name"]);
        ExprId::UNKNOWN
    });
    if let ("source" | ".", Some(path)) = (cx.text(name), node.field("argument")) {
        let written = cx.text(path).trim_matches(['"', '\'']);
        let literal = written
            .rfind(['$', '}', ')', '"'])
            .map_or(Some(0), |at| Some(at + written[at..].find('/')?));
        literal.into_iter().for_each(|at| _ = cx.module(&written[at..], path));
        return Some(());
    }
    let callee = cx.name(name, Space::Method);
    cx.set_role(callee, Role::Call);
    Some(())
}
