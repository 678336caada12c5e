//! Swift's conditions and patterns, which the grammar leaves as flat runs of tokens.

use tree_sitter::Node;

use super::expect;
use crate::syntax::program::{Expr, ExprId, Lowering, NodeExt, Space};

/// The clauses of an `if`, `guard` or `while`, from after the keyword on.
pub(super) fn conditions(cx: &mut Lowering, tokens: &[Node]) {
    let end =
        tokens.iter().position(|it| matches!(it.kind(), "{" | "else")).unwrap_or(tokens.len());
    for clause in split_at_commas(&tokens[..end]) {
        let (target, source) =
            clause.split_at(clause.iter().position(|it| it.kind() == "=").unwrap_or(clause.len()));
        let value = cx.each(source.iter().copied().filter(Node::is_named)).first().copied();
        let from = clause.last().map_or(0, |it| cx.end(*it));
        match target {
            [keyword, rest @ ..] if keyword.kind() == "case" => {
                pattern(cx, rest, value.unwrap_or_default(), false, from)
            }
            // `let self` changes nothing that matters here.
            [keyword, name]
                if keyword.kind() == "value_binding_pattern" && cx.text(*name) == "self" => {}
            [keyword, name, rest @ ..]
                if keyword.kind() == "value_binding_pattern"
                    && name.kind() == "simple_identifier" =>
            {
                let declared = rest.first().map(|it| cx.lower(*it));
                let value = value.unwrap_or_else(|| cx.lower(*name));
                let binding = cx.variable(*name, declared, value);
                cx.visible_from(binding, from);
            }
            [keyword, ..] if keyword.kind() == "value_binding_pattern" => {
                pattern(cx, target, value.unwrap_or_default(), true, from)
            }
            _ => _ = cx.each(target.iter().copied().filter(Node::is_named)),
        }
    }
}

/// Matches `subject`. If it `binds`, a bare name is a new variable, in sight from an offset on.
pub(super) fn pattern(cx: &mut Lowering, tokens: &[Node], subject: ExprId, binds: bool, from: u32) {
    let inner = |cx: &mut Lowering, tokens: &[Node], subject, binds| {
        cx.nested(|cx| pattern(cx, tokens, subject, binds, from))
    };
    let position = |kind| tokens.iter().position(|it| it.kind() == kind);
    match tokens {
        [] => {}
        [keyword, rest @ ..] if keyword.kind() == "value_binding_pattern" => {
            inner(cx, rest, subject, true)
        }
        [rest @ .., mark] if mark.kind() == "?" => inner(cx, rest, subject, binds),
        [only] if only.kind() == "pattern" => inner(cx, &only.tokens(), subject, binds),
        [name] if name.kind() == "simple_identifier" && binds => {
            let binding = cx.variable(*name, None, subject);
            cx.visible_from(binding, from);
        }
        [rest @ .., keyword, to] if keyword.kind() == "as" => {
            let to = cx.lower(*to);
            inner(cx, rest, to, binds);
        }
        _ if position("(").or(position(".")).is_some() => {
            let (head, list) = tokens.split_at(position("(").unwrap_or(tokens.len()));
            let case = head.split_last().map(|(name, owner)| {
                let of = owner.iter().find(|it| it.is_named()).map_or(subject, |it| cx.lower(*it));
                let of = cx.push(Expr::TypeOf(of));
                cx.extended_member(of, *name, *name, Space::Value)
            });
            let items = list.get(1..list.len().saturating_sub(1)).unwrap_or_default();
            for (index, item) in split_at_commas(items).into_iter().enumerate() {
                let value = match case {
                    Some(of) => cx.push(Expr::ParameterOf { of, index: index as u32 }),
                    None => cx.nth(subject, index),
                };
                let after_label =
                    item.iter().position(|it| it.kind() == ":").map_or(0, |at| at + 1);
                inner(cx, &item[after_label..], value, binds);
            }
        }
        _ => {
            for value in cx.each(tokens.iter().copied().filter(Node::is_named)) {
                expect(cx, value, subject);
            }
        }
    }
}

/// Splits at the commas outside brackets.
pub(super) fn split_at_commas<'a, 't>(tokens: &'a [Node<'t>]) -> Vec<&'a [Node<'t>]> {
    let mut depth = 0;
    let is_between = |token: &Node| {
        depth += i32::from(token.kind() == "(") - i32::from(token.kind() == ")");
        depth == 0 && token.kind() == ","
    };
    tokens.split(is_between).filter(|it| !it.is_empty()).collect()
}
