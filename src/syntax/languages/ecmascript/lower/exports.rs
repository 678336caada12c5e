//! Imports and exports, of ES modules and of CommonJS.

use tree_sitter::Node;

use super::{declarations, unquoted};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space,
    Traits,
};

/// The export that `module.exports = value` makes.
const WHOLE: &str = "export=";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "program" => {
            let is_statement =
                |it: &Node| matches!(it.kind(), "import_statement" | "export_statement");
            let text = cx.text(node);
            // A script shares its top-level names with every other script.
            if node.parts().iter().any(is_statement)
                || text.contains("require(")
                || text.contains("exports")
            {
                cx.current().traits |= Traits::CLOSED;
                statements(cx, node);
            } else {
                cx.children(node);
            }
        }
        "import_statement" => cx.with_role(Role::Import, |cx| import(cx, node))?,
        "export_statement" => export(cx, node),
        "internal_module" | "module" => {
            let name = node.field("name")?;
            let body = |cx: &mut Lowering| {
                node.field("body").into_iter().for_each(|it| _ = cx.children(it))
            };
            match name.kind() {
                "identifier" => _ = cx.define(BindingKind::Module, name, node, body),
                _ => _ = cx.within(ScopeKind::Block, node, body),
            }
        }
        "ambient_declaration" if node.has("global") => {
            let body = node.find("statement_block")?;
            cx.namespace("", node, |cx| _ = cx.children(body));
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

fn statements(cx: &mut Lowering, program: Node) {
    for statement in program.parts() {
        match statement.kind() {
            "export_statement" => _ = cx.lower(statement),
            _ => _ = cx.marking(Traits::PRIVATE, |cx| cx.lower(statement)),
        }
    }
    for binding in cx.bindings() {
        if cx[binding].scope == ScopeId::FILE && cx[binding].has(Traits::UNSEEN) {
            cx[binding].traits.remove(Traits::PRIVATE);
        }
    }
}

fn module(cx: &mut Lowering, source: Node) -> ExprId {
    cx.module(unquoted(cx, source), source.first().unwrap_or(source))
}

/// What `require` gives, and a default import of a CommonJS module.
fn whole(cx: &mut Lowering, module: ExprId) -> ExprId {
    let assigned = cx.implied_member(module, WHOLE);
    cx.or(assigned, module)
}

fn import(cx: &mut Lowering, node: Node) -> Option<()> {
    if let Some(clause) = node.find("import_require_clause") {
        let module = module(cx, clause.field("source")?);
        let whole = whole(cx, module);
        cx.import(clause.first()?, whole);
        return Some(());
    }
    let module = module(cx, node.field("source")?);
    for part in node.find("import_clause").map(NodeExt::parts).unwrap_or_default() {
        match part.kind() {
            "identifier" => {
                let (default, whole) = (cx.implied_member(module, "default"), whole(cx, module));
                let value = cx.or(default, whole);
                cx.import(part, value);
            }
            "namespace_import" => _ = cx.import(part.first()?, module),
            _ => {
                for specifier in part.parts() {
                    let Some(name) = specifier.field("name") else { continue };
                    cx.takes(module, cx.text(name));
                    let member = cx.member(module, name, Space::Any);
                    cx.import(specifier.field("alias").unwrap_or(name), member);
                }
            }
        }
    }
    Some(())
}

/// Binds an export that is no name inside the file.
fn export_as(
    cx: &mut Lowering,
    kind: BindingKind,
    name: &str,
    at: Node,
    value: ExprId,
) -> BindingId {
    let home = cx.enclosing(|it| matches!(it.kind, ScopeKind::File | ScopeKind::Module));
    let binding = cx.inside(home.unwrap_or_default(), |cx| cx.bind_as(kind, name, at, value));
    cx.mark(binding, Traits::UNSEEN, true)
}

/// Exports the value at `node`. A plain name keeps its meaning under the new one.
fn export_value(cx: &mut Lowering, name: &str, at: Node, node: Node) -> ExprId {
    if declarations::is_function(node) {
        let home = cx.scope();
        let binding = declarations::define_function(cx, node.field("name").unwrap_or(at), node);
        if node.field("name").is_some() {
            cx.mark(binding, Traits::PRIVATE, true);
            return export_named(cx, name, at, node);
        }
        cx[binding].name = name.into();
        cx.mark(binding, Traits::UNSEEN, home == ScopeId::FILE);
        return ExprId::UNKNOWN;
    }
    let is_name = node.kind() == "identifier" || is_import(cx, node);
    let value =
        cx.with_role(if is_name { Role::Import } else { Role::Other }, |cx| match node.kind() {
            "identifier" => cx.name(node, Space::Any),
            _ => cx.lower(node),
        });
    export_as(cx, if is_name { BindingKind::Import } else { BindingKind::Value }, name, at, value);
    value
}

/// Exports a declaration that has a name of its own under another.
fn export_named(cx: &mut Lowering, name: &str, at: Node, declaration: Node) -> ExprId {
    let Some(own) = declaration.field("name") else { return ExprId::UNKNOWN };
    let value = cx.with_role(Role::Definition, |cx| cx.name(own, Space::Any));
    export_as(cx, BindingKind::Import, name, at, value);
    value
}

fn export(cx: &mut Lowering, node: Node) {
    cx.each(node.fields("decorator"));
    let (default, source) = (node.find("default"), node.field("source").map(|it| module(cx, it)));
    match (node.field("declaration"), default, source) {
        (Some(declaration), Some(default), _) => {
            cx.marking(Traits::PRIVATE, |cx| cx.lower(declaration));
            export_named(cx, "default", default, declaration);
        }
        (Some(declaration), None, _) => _ = cx.lower(declaration),
        (None, Some(default), _) => {
            node.field("value")
                .into_iter()
                .for_each(|it| _ = export_value(cx, "default", default, it));
        }
        (None, None, Some(module)) if !node.has("export_clause") => {
            let name = node.find("namespace_export").and_then(NodeExt::first);
            export_as(
                cx,
                BindingKind::Import,
                name.map_or("*", |it| cx.text(it)),
                name.unwrap_or(node),
                module,
            );
        }
        _ => {
            if let Some((sign, value)) = node.find("=").zip(node.first()) {
                export_whole(cx, sign, value);
            }
        }
    }
    for specifier in node.find("export_clause").map(NodeExt::parts).unwrap_or_default() {
        let Some(name) = specifier.field("name") else { continue };
        let target = cx.with_role(Role::Import, |cx| match source {
            Some(module) => cx.member(module, name, Space::Any),
            None => cx.name(name, Space::Any),
        });
        source.into_iter().for_each(|module| cx.takes(module, cx.text(name)));
        let alias = specifier.field("alias").unwrap_or(name);
        export_as(cx, BindingKind::Import, cx.text(alias), alias, target);
    }
}

fn export_whole(cx: &mut Lowering, at: Node, node: Node) -> ExprId {
    if node.kind() != "object" {
        let value = export_value(cx, WHOLE, at, node);
        export_as(cx, BindingKind::Import, "*", node, value);
        return value;
    }
    // Each key of the literal is an export, and the module stands for the object.
    for part in node.parts() {
        match (part.kind(), part.field("key").or(part.field("name")), part.field("value")) {
            ("shorthand_property_identifier", ..) => {
                let value = cx.with_role(Role::Import, |cx| cx.name(part, Space::Any));
                export_as(cx, BindingKind::Import, cx.text(part), part, value);
            }
            ("pair", Some(key), Some(value)) => _ = export_value(cx, unquoted(cx, key), key, value),
            ("method_definition", Some(name), _) => {
                let binding = declarations::define_function(cx, name, part);
                cx.mark(binding, Traits::UNSEEN, true);
            }
            _ => {
                let value = cx.last(part);
                export_as(cx, BindingKind::Import, "*", part, value);
            }
        }
    }
    cx.push(Expr::Object(ScopeId::FILE))
}

fn is_exports(cx: &Lowering, node: Node) -> bool {
    matches!(cx.text(node), "exports" | "module.exports")
}

/// `module.exports = value` and `exports.name = value`.
pub(super) fn assignment(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (left, right) = (node.field("left")?, node.field("right")?);
    if cx.text(left) == "module.exports" {
        return Some(export_whole(cx, left, right));
    }
    let name = left
        .field("property")
        .filter(|_| left.field("object").is_some_and(|it| is_exports(cx, it)))?;
    Some(export_value(cx, cx.text(name), name, right))
}

/// A use of `exports.name`.
pub(super) fn own_export(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (object, name) =
        (node.field("object").filter(|it| is_exports(cx, *it))?, node.field("property")?);
    let module = cx.push(Expr::Object(ScopeId::FILE));
    Some(cx.member_after(module, object, name, Space::Any))
}

fn specifier_of<'t>(cx: &Lowering, call: Node<'t>) -> Option<Node<'t>> {
    let is_import = matches!(cx.text_of(call, "function"), "require" | "import");
    is_import.then(|| call.field("arguments")?.first().filter(|it| it.kind() == "string"))?
}

/// The value of `require("…")` or `import("…")`.
pub(super) fn required(cx: &mut Lowering, call: Node) -> Option<ExprId> {
    let module = module(cx, specifier_of(cx, call)?);
    Some(match cx.text_of(call, "function") {
        "require" => whole(cx, module),
        _ => cx.builtin("Promise", &[module]),
    })
}

/// Whether a value is a module or one of its members, so that a variable only names it.
pub(super) fn is_import(cx: &Lowering, node: Node) -> bool {
    let inner = match node.kind() {
        "await_expression" => node.first(),
        "member_expression" => node.field("object"),
        _ => Some(node).filter(|it| cx.text_of(*it, "function") == "require"),
    };
    inner.is_some_and(|it| specifier_of(cx, it).is_some())
}
