//! The code in a macro's brackets, which the grammar leaves as tokens.

use std::ops::Range;

use tree_sitter::Node;

use super::{array, paths};
use crate::syntax::names::is_word;
use crate::syntax::program::{
    Argument, Base, BindingKind, ExprId, Lowering, NodeExt, Role, ScopeKind, Space,
};

pub(super) fn invocation(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (path, tree) = (node.field("macro")?, node.find("token_tree")?);
    let name = cx.text(path).rsplit(':').next().unwrap_or_default();
    let used = paths::path(cx, path, Space::Macro);
    cx.set_role(used, Role::Call);
    let inside = inside(tree);
    let is_item = !cx.current().kind.is_local();
    if is_item && cx.fragment(("", ""), inside.clone(), items).is_some_and(|it| it) {
        return Some(ExprId::UNKNOWN);
    }
    if cx.is_outline() {
        return Some(ExprId::UNKNOWN);
    }
    let as_list = cx.fragment(("const _:_=[", "\n];"), inside.clone(), |cx, root| {
        root.first().and_then(|it| it.field("value")).map(|list| arguments(cx, list, name))
    });
    let value = as_list.flatten();
    if value.is_none() {
        statements(cx, tree);
    }
    Some(match name {
        "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => ExprId::NOTHING,
        "format" => cx.builtin("String", &[]),
        _ => value.unwrap_or_default(),
    })
}

/// One rule of a `macro_rules!`. Its body is read where it stands, and not where it is expanded.
pub(super) fn rule(cx: &mut Lowering, node: Node) {
    let Some(body) = node.field("right").filter(|_| !cx.is_outline()) else { return };
    cx.within(ScopeKind::Block, node, |cx| {
        let mut pending = node.fields("left");
        while let Some(part) = pending.pop() {
            match part.field("name") {
                Some(name) => _ = cx.bind(BindingKind::Parameter, name, ExprId::UNKNOWN),
                None => pending.extend(part.parts()),
            }
        }
        statements(cx, body);
    });
}

/// An attribute's name and keys are the compiler's or a macro's. Its values may be paths.
pub(super) fn attribute(cx: &mut Lowering, node: Node) {
    let mut pending = if cx.is_outline() { Vec::new() } else { node.parts() };
    while let Some(part) = pending.pop() {
        let is_value = part.prev_sibling().is_some_and(|it| matches!(it.kind(), "=" | "::" | "."));
        match part.kind() {
            "token_tree" if cx.text(part).contains("::") => tokens(cx, part),
            "identifier" if cx.text(part).starts_with(char::is_uppercase) => {
                let list = part.parent().and_then(|it| it.prev_sibling());
                let is_derived = list.is_some_and(|it| cx.text(it) == "derive");
                cx.name(part, if is_derived { Space::Macro } else { Space::Any });
            }
            "identifier" if !is_value => _ = cx.member(ExprId::PRIMITIVE, part, Space::Field),
            _ => pending.extend(part.parts()),
        }
    }
}

fn inside(tree: Node) -> Range<usize> {
    tree.start_byte() + 1..tree.end_byte().saturating_sub(1).max(tree.start_byte() + 1)
}

/// Lowers what is in the brackets as a block, or else as tokens.
fn statements(cx: &mut Lowering, tree: Node) {
    let block = |cx: &mut Lowering, root: Node| root.first().map(|it| cx.field(it, "value"));
    if cx.fragment(("const _:_={", "\n};"), inside(tree), block).is_none() {
        tokens(cx, tree);
    }
}

/// Lowers the text if it is items, as that of `thread_local!` is.
fn items(cx: &mut Lowering, root: Node) -> bool {
    let is_items = root.parts().iter().all(|it| it.kind() != "expression_statement");
    if is_items {
        cx.children(root);
    }
    is_items
}

fn arguments(cx: &mut Lowering, list: Node, name: &str) -> ExprId {
    if name == "vec" {
        return array(cx, list);
    }
    let template = match name {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "unreachable" | "todo" | "unimplemented" | "anyhow" | "bail" | "trace" | "debug"
        | "info" | "warn" | "error" => Some(0),
        "write" | "writeln" | "assert" | "debug_assert" | "ensure" => Some(1),
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Some(2),
        _ => None,
    };
    let parts = list.parts();
    let is_named = |it: &Node| template.is_some() && it.kind() == "assignment_expression";
    let named: Vec<&str> =
        parts.iter().filter(|it| is_named(it)).map(|it| cx.text_of(*it, "left")).collect();
    for (index, part) in parts.iter().enumerate() {
        if template == Some(index) && part.kind().ends_with("string_literal") {
            captures(cx, *part, &named);
        } else if is_named(part) {
            part.field("left")
                .into_iter()
                .for_each(|it| _ = cx.member(ExprId::PRIMITIVE, it, Space::Field));
            cx.field(*part, "right");
        } else {
            cx.lower(*part);
        }
    }
    ExprId::UNKNOWN
}

/// The variables that a format string names, as in `{count}`.
fn captures(cx: &mut Lowering, string: Node, named: &[&str]) {
    let text = cx.text(string);
    for (at, _) in text.match_indices('{') {
        let rest = &text[at + 1..];
        let name = &rest[..rest.find(|it| !is_word(it)).unwrap_or(rest.len())];
        let is_escaped =
            (at - text[..at].trim_end_matches('{').len()) % 2 == 1 || text[..at].ends_with("\\u");
        let is_name = name.starts_with(|it: char| !it.is_ascii_digit()) && !named.contains(&name);
        if is_name && !is_escaped && rest[name.len()..].starts_with(['}', ':']) {
            cx.written_at(
                Base::Scope(cx.scope()),
                name,
                string.start_byte() + at + 1,
                Space::Value,
            );
        }
    }
}

/// Reads the paths and chains of calls in tokens that are no Rust. A name by itself could be
/// anything to the macro, so it is left without a meaning.
fn tokens(cx: &mut Lowering, tree: Node) {
    if cx.is_outline() {
        return;
    }
    let all: Vec<Node> = tree.children(&mut tree.walk()).filter(|it| !it.is_extra()).collect();
    let text = |cx: &Lowering<'_>, at: usize| {
        all.get(at).map_or(' ', |it| cx.text(*it).chars().next().unwrap_or(' '))
    };
    let mut chain: Option<(ExprId, Node)> = None;
    for (at, token) in all.iter().enumerate() {
        let (before, after) =
            (all.get(at.wrapping_sub(1)).map_or("", |it| cx.text(*it)), text(cx, at + 1));
        let is_path = all.get(at + 1).is_some_and(|it| cx.text(*it) == "::");
        let is_name = matches!(token.kind(), "identifier" | "self" | "super" | "crate")
            || cx.text(*token) == "$crate";
        let start = chain.map_or(*token, |(_, start)| start);
        let space = match after {
            _ if is_path => Space::Type,
            '!' if text(cx, at + 2) != '='
                && all.get(at + 1).is_some_and(|it| cx.text(*it) == "!") =>
            {
                Space::Macro
            }
            _ => Space::Any,
        };
        chain = match (token.kind(), before) {
            ("token_tree" | "token_repetition", _) => {
                cx.within(ScopeKind::Block, *token, |cx| cx.nested(|cx| tokens(cx, *token)));
                let callee = chain.filter(|_| text(cx, at) == '(');
                callee.map(|(callee, start)| (unknown_call(cx, callee), start))
            }
            ("metavariable", _) => {
                Some((cx.lower(*token), *token)).filter(|_| !matches!(before, "." | "::"))
            }
            ("identifier", ".") => {
                let space = if after == '(' { Space::Method } else { Space::Field };
                Some((
                    cx.member_after(chain.map(|it| it.0).unwrap_or_default(), start, *token, space),
                    start,
                ))
            }
            (_, "::") if is_name => {
                let before = chain.unwrap_or((ExprId::UNKNOWN, *token));
                Some((paths::segment(cx, Some(before), *token, space), start))
            }
            (
                _,
                "fn" | "let" | "mut" | "struct" | "enum" | "mod" | "type" | "trait" | "$" | "#",
            ) => None,

            ("self", _) if !is_path => Some((cx.lower(*token), *token)),
            _ if is_name
                && (is_path || matches!(after, '(' | '.' | '!') || text(cx, at).is_uppercase()) =>
            {
                Some((paths::segment(cx, None, *token, space), *token))
            }
            _ if cx.text(*token) == "?" => {
                chain.map(|(it, start)| (cx.implied_calls(it, &["unwrap"]), start))
            }
            _ => chain.filter(|_| matches!(cx.text(*token), "." | "::")),
        };
    }
}

fn unknown_call(cx: &mut Lowering, callee: ExprId) -> ExprId {
    let any = Argument { is_spread: true, ..ExprId::UNKNOWN.into() };
    cx.call(callee, vec![any])
}
