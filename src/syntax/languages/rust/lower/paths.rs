//! Paths, `use` trees and types.

use tree_sitter::Node;

use crate::syntax::program::{
    Base, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space, Traits,
};

/// What a path names. `space` is that of its last part.
pub(super) fn path(cx: &mut Lowering, node: Node, space: Space) -> ExprId {
    let text = cx.text(node);
    if cx.is_outline() && (text.starts_with("crate::") || text.starts_with("super::")) {
        import(cx, text, node);
    }
    segments(cx, node, space)
}

fn segments(cx: &mut Lowering, node: Node, space: Space) -> ExprId {
    match (node.kind(), node.field("path"), node.field("name")) {
        ("scoped_identifier" | "scoped_type_identifier", Some(owner), Some(name)) => {
            let of = cx.nested(|cx| segments(cx, owner, Space::Type));
            segment(cx, Some((of, owner)), name, space)
        }
        ("scoped_identifier" | "scoped_type_identifier", None, Some(name)) => {
            segment(cx, None, name, Space::Type)
        }
        ("identifier" | "type_identifier" | "self" | "super" | "crate" | "metavariable", ..) => {
            segment(cx, None, node, space)
        }
        _ => {
            let value = cx.lower(node);
            cx.type_of(value)
        }
    }
}

/// One part of a path, after the value and the text of those before it.
pub(super) fn segment(
    cx: &mut Lowering,
    before: Option<(ExprId, Node)>,
    node: Node,
    space: Space,
) -> ExprId {
    let module = |cx: &mut Lowering, scope: Option<ScopeId>| {
        cx.push(Expr::Object(scope.unwrap_or_default()))
    };
    match (cx.text(node), before) {
        ("Self", None) => {
            let owner =
                cx.enclosing(|it| it.kind == ScopeKind::Extension || it.kind == ScopeKind::Type);
            // Inside a variant, it is the enum.
            let owner = owner
                .map(|it| cx[it].parent.filter(|it| cx[*it].kind == ScopeKind::Type).unwrap_or(it));
            let this = owner.map(|it| cx.push(Expr::This(it))).unwrap_or_default();
            cx.type_of(this)
        }
        ("self", None) => module(cx, cx.enclosing(|it| it.kind == ScopeKind::Module)),
        ("self", Some((of, _))) => of,
        (name @ ("super" | "crate" | "$crate"), _) => {
            let inline =
                cx.enclosing(|it| it.kind == ScopeKind::Module).filter(|_| name == "super");
            let of = before.map_or_else(|| module(cx, inline), |(of, _)| of);
            cx.implied_member(of, name.trim_start_matches('$'))
        }
        (_, Some((of, owner))) => cx.member_after(of, owner, node, space),
        ("None", None) => cx.builtin("Option", &[ExprId::NOTHING]),
        (name, None) => match name.strip_prefix("r#") {
            Some(raw) => cx.written_at(Base::Scope(cx.scope()), raw, node.start_byte() + 2, space),
            None => cx.name(node, space),
        },
    }
}

/// Records which file a path leads to, as seen from the top of this one.
fn import(cx: &mut Lowering, written: &str, node: Node) {
    let modules = std::iter::successors(Some(cx.scope()), |it| cx[*it].parent);
    let nesting = modules.filter(|it| cx[*it].kind == ScopeKind::Module).count();
    let path = (0..nesting).fold(written, |it, _| it.strip_prefix("super::").unwrap_or(it));
    let is_own = nesting > 0
        && (path.len() < written.len() || path == "super")
        && !path.starts_with("super::");
    if !is_own && path.len() < 200 {
        cx.module(path.split('<').next().unwrap_or(path), node);
    }
}

/// Binds what one branch of a `use` names. `before` is the path that leads to it, and its text.
pub(super) fn use_tree(
    cx: &mut Lowering,
    node: Node,
    before: Option<(ExprId, Node)>,
    prefix: &str,
) {
    let written = match node.kind() {
        "scoped_use_list" | "use_as_clause" => node.field("path"),
        "use_wildcard" => node.first(),
        "use_list" => None,
        _ => Some(node),
    };
    let mut parts = Vec::new();
    let mut next = written;
    while let Some(path) = next {
        parts.push(path.field("name").unwrap_or(path));
        next = path.field("path");
    }
    let is_last = !matches!(node.kind(), "scoped_use_list" | "use_list" | "use_wildcard");
    let (mut reached, mut text) = (before, prefix.to_owned());
    for (left, part) in parts.iter().enumerate().rev() {
        let is_item = left == 0 && is_last && reached.is_some();
        let value = segment(cx, reached, *part, if is_item { Space::Any } else { Space::Type });
        if cx.text(*part) != "self" || reached.is_none() {
            text = [&*text, if text.is_empty() { "" } else { "::" }, cx.text(*part)].concat();
            reached = Some((value, *part));
        }
    }
    if matches!(node.kind(), "scoped_use_list" | "use_list") {
        for branch in node.field("list").unwrap_or(node).parts() {
            cx.nested(|cx| use_tree(cx, branch, reached, &text));
        }
        return;
    }
    let Some((value, name)) = reached else { return };
    import(cx, &text, node);
    match (node.kind(), node.field("alias")) {
        ("use_wildcard", _) => {
            let glob = cx.glob(node.last_child().unwrap_or(node), value);
            // A path from the crate's root may lead to a module around this one.
            let mut around = std::iter::successors(Some(node), |it| it.parent()).take(16);
            let is_own = text.starts_with("crate::")
                && !around
                    .any(|it| it.kind() == "use_declaration" && it.has("visibility_modifier"));
            let is_above = text.split("::").all(|it| matches!(it, "super" | "crate"));
            cx.mark(glob, Traits::FROM_ABOVE, is_own || is_above);
        }
        (_, Some(alias)) => _ = cx.import(alias, value),
        _ => {
            _ = cx.bind_as(
                BindingKind::Import,
                cx.text(name),
                parts.first().copied().unwrap_or(name),
                value,
            )
        }
    }
}

/// The type arguments of a node. `Item = T` counts as one, and a lifetime as none.
pub(super) fn arguments(cx: &mut Lowering, node: Node) -> Vec<ExprId> {
    let written = node.parts_of("type_arguments").into_iter().filter(|it| it.kind() != "lifetime");
    cx.each(
        written.map(|it| it.field("type").filter(|_| it.kind() == "type_binding").unwrap_or(it)),
    )
}

pub(super) fn bounds(cx: &mut Lowering, node: Option<Node>) -> Vec<ExprId> {
    let written = node.map(NodeExt::parts).unwrap_or_default().into_iter();
    cx.each(
        written
            .filter(|it| !matches!(it.kind(), "lifetime" | "removed_trait_bound" | "use_bounds")),
    )
}

pub(super) fn lower_type(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "type_identifier" if cx.text(node) == "_" => ExprId::UNKNOWN,
        "primitive_type" => cx.builtin(cx.text(node), &[]),
        "unit_type" => ExprId::PRIMITIVE,
        "never_type" => ExprId::NOTHING,
        "type_identifier" | "scoped_type_identifier" => {
            let name = path(cx, node, Space::Type);
            cx.instance(name, Vec::new())
        }
        "generic_type" | "generic_type_with_turbofish" => {
            let name = path(cx, node.field("type")?, Space::Type);
            let arguments = arguments(cx, node);
            cx.instance(name, arguments)
        }
        "reference_type"
        | "pointer_type"
        | "dynamic_type"
        | "abstract_type"
        | "bracketed_type"
        | "higher_ranked_trait_bound" => cx.last(node),
        "qualified_type" => {
            let (ty, interface) = (cx.field(node, "type"), cx.field(node, "alias"));
            cx.or(ty, interface)
        }
        "bounded_type" => {
            let bounds = bounds(cx, Some(node));
            cx.all(bounds)
        }
        "array_type" => {
            let (item, _) = (cx.field(node, "element"), cx.field(node, "length"));
            cx.builtin("Vec", &[item])
        }
        "tuple_type" => {
            let items = cx.each(node.parts());
            cx.tuple(items)
        }
        "function_type" => {
            let scope = cx.within(ScopeKind::Function, node, |cx| {
                cx.with_role(Role::Other, |cx| cx.field(node, "trait"));
                for parameter in node.parts_of("parameters") {
                    let ty = cx.lower(
                        parameter
                            .field("type")
                            .filter(|_| parameter.kind() == "parameter")
                            .unwrap_or(parameter),
                    );
                    cx.parameter(None, parameter, Some(ty));
                }
                let result = cx.optional(node, "return_type");
                cx.returns(result.or(Some(ExprId::PRIMITIVE)));
            });
            cx.push(Expr::Function(scope))
        }
        _ => return None,
    })
}
