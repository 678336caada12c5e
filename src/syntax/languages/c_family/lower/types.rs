//! Qualified names, types, and the declarators that derive one type from another.

use tree_sitter::Node;

use super::{declarations, pointer};
use crate::syntax::program::{Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};

/// A declarator taken apart.
#[derive(Default)]
pub(super) struct Declarator<'t> {
    pub name: Option<Node<'t>>,
    /// How many pointers and arrays wrap the base type, or a function's result.
    pub pointers: usize,
    pub function: Option<Node<'t>>,
    /// It declares a pointer to that function, and not the function.
    pub is_indirect: bool,
    pub value: Option<Node<'t>>,
    /// The lengths of its arrays.
    sizes: Vec<Node<'t>>,
}

impl<'t> Declarator<'t> {
    pub fn of(outermost: Option<Node<'t>>) -> Self {
        let (mut all, mut next) = (Self::default(), outermost);
        while let Some(node) = next {
            let kind = node.kind().trim_start_matches("abstract_");
            next = node.field("declarator");
            match kind {
                "init_declarator" => all.value = node.field("value"),
                "function_declarator" => all.function = all.function.or(Some(node)),
                "pointer_declarator" | "array_declarator" | "pointer_type_declarator" => {
                    all.sizes.extend(node.field("size"));
                    all.is_indirect = all.function.is_some();
                    all.pointers += usize::from(all.function.is_none());
                }
                "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => {
                    next = node.parts().pop()
                }
                "operator_cast" => (all.name, all.function, next) = (Some(node), next, None),
                "attributed_declarator" => next = node.first(),
                _ => (all.name, next) = (Some(node), None),
            }
        }
        all
    }

    /// `base` inside the pointers.
    pub fn result(&self, cx: &mut Lowering, base: ExprId) -> ExprId {
        cx.each(self.sizes.iter().copied());
        (0..self.pointers.min(4)).fold(base, |to, _| pointer(cx, to))
    }

    pub fn type_from(&self, cx: &mut Lowering, base: ExprId) -> ExprId {
        let result = self.result(cx, base);
        let Some(function) = self.function else { return result };
        let scope = cx.within(ScopeKind::Function, function, |cx| {
            declarations::parameters(cx, Some(function));
            cx.returns(Some(result));
        });
        cx.push(Expr::Function(scope))
    }
}

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "primitive_type" | "sized_type_specifier" => ExprId::PRIMITIVE,
        "type_identifier" | "template_type" => written(cx, Some(node)),
        "type_descriptor" => {
            let base = written(cx, node.field("type"));
            Declarator::of(node.field("declarator")).type_from(cx, base)
        }
        "decltype" | "trailing_return_type" => cx.last(node),
        "dependent_type" => written(cx, node.first()),
        _ => return None,
    })
}

/// A value of the type written at `node`.
pub(super) fn written(cx: &mut Lowering, node: Option<Node>) -> ExprId {
    match node {
        Some(node)
            if matches!(
                node.kind(),
                "type_identifier" | "qualified_identifier" | "template_type" | "identifier"
            ) =>
        {
            let named = name(cx, node, Space::Type);
            match cx[named] {
                Expr::Or(_, applied) => cx.instance(applied, Vec::new()),
                _ => cx.instance(named, Vec::new()),
            }
        }
        _ => node.map(|it| cx.lower(it)).unwrap_or_default(),
    }
}

/// What a possibly qualified name means. With template arguments, it is `Or` of the plain name and
/// the type that they make of it.
pub(super) fn name(cx: &mut Lowering, node: Node, space: Space) -> ExprId {
    let (of, last) = qualifier(cx, node);
    part(cx, of.map(|of| (of, node)), last, space)
}

/// The scope before the last `::` of a name, and what follows it.
pub(super) fn qualifier<'t>(cx: &mut Lowering, whole: Node<'t>) -> (Option<ExprId>, Node<'t>) {
    let (mut of, mut node) = (None, whole);
    while let Some(rest) =
        node.fields("name").pop().filter(|_| node.kind() == "qualified_identifier")
    {
        let scope = match node.field("scope") {
            Some(scope) => part(cx, of.map(|of| (of, whole)), scope, Space::Type),
            None => cx.push(Expr::Namespace("".into())),
        };
        of = Some(if let Expr::Or(_, applied) = cx[scope] { applied } else { scope });
        node = rest;
    }
    (of, node)
}

/// The template arguments in what `name` gave.
pub(super) fn arguments_of(cx: &Lowering, applied: ExprId) -> Vec<ExprId> {
    match &cx[applied] {
        Expr::TypeOf(inner) => arguments_of(cx, *inner),
        Expr::Instance { generics, .. } => generics.to_vec(),
        _ => Vec::new(),
    }
}

fn part(cx: &mut Lowering, before: Option<(ExprId, Node)>, node: Node, space: Space) -> ExprId {
    let node = if node.kind() == "dependent_name" { node.first().unwrap_or(node) } else { node };
    if node.kind() == "decltype" {
        let value = cx.last(node);
        return cx.type_of(value);
    }
    let word = node.field("name").unwrap_or(node);
    let plain = match before {
        Some((of, whole)) => cx.member_after(of, whole, word, space),
        None => cx.name(word, space),
    };
    let Some(list) = node.field("arguments") else { return plain };
    // The grammar cannot tell a constant from a type here.
    let argument = |cx: &mut Lowering, it: Node| match it
        .field("type")
        .filter(|_| it.named_child_count() == 1)
    {
        Some(word) if matches!(word.kind(), "type_identifier" | "qualified_identifier") => {
            let named = name(cx, word, Space::Any);
            let named = if let Expr::Or(_, applied) = cx[named] { applied } else { named };
            cx.instance(named, Vec::new())
        }
        _ => cx.lower(it),
    };
    let arguments = cx.nested(|cx| list.parts().into_iter().map(|it| argument(cx, it)).collect());
    let applied = cx.instance(plain, arguments);
    let applied = cx.push(Expr::TypeOf(applied));
    cx.or(plain, applied)
}
