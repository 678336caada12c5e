//! C#'s statements and expressions.

mod declarations;
mod types;

use tree_sitter::Node;

use crate::syntax::program::{Argument, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};
use declarations::local;
use types::{attribute, declared, pattern, ty};

pub(super) const CONSTRUCTOR: &str = "<init>";
const INDEXER: &str = "this";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier"
        | "member_access_expression"
        | "member_binding_expression"
        | "generic_name"
        | "invocation_expression"
        | "element_access_expression"
        | "element_binding_expression"
        | "conditional_access_expression" => postfix(cx, node, ExprId::UNKNOWN)?,
        "qualified_name" | "alias_qualified_name" | "predefined_type" => {
            let value = ty(cx, node);
            cx.type_of(value)
        }
        "this" => cx.this(),
        "base" => cx.superclass(),
        "null_literal" => ExprId::NOTHING,
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "interpolated_string_expression" => {
            cx.children(node);
            cx.builtin("String", &[])
        }
        "integer_literal" | "real_literal" | "boolean_literal" | "character_literal" => {
            ExprId::PRIMITIVE
        }
        "parenthesized_expression"
        | "postfix_unary_expression"
        | "ref_expression"
        | "checked_expression"
        | "arrow_expression_clause"
        | "expression_element"
        | "collection_element" => last(cx, node),
        "throw_expression" => {
            cx.children(node);
            ExprId::NOTHING
        }
        "await_expression" => {
            let task = last(cx, node);
            cx.unwrapped(task, "__awaited")
        }
        "binary_expression" => {
            let operands = vec![cx.field(node, "left"), cx.field(node, "right")];
            match cx.text_of(node, "operator") {
                "??" => cx.either(operands),
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => ExprId::PRIMITIVE,
                _ => ExprId::UNKNOWN,
            }
        }
        "conditional_expression" => {
            cx.field(node, "condition");
            let values = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(values)
        }
        "assignment_expression" => {
            let (left, value) = (node.field("left")?, cx.field(node, "right"));
            let target = target(cx, left, value);
            cx.expect(value, |_| target);
            target
        }
        "declaration_expression" => target(cx, node, ExprId::UNKNOWN),
        "as_expression" | "is_expression" => {
            let (_, to) = (cx.field(node, "left"), ty(cx, node.field("right")?));
            if node.kind() == "as_expression" { to } else { ExprId::PRIMITIVE }
        }
        "cast_expression" | "default_expression" | "array_creation_expression" => {
            let to = declared(cx, node).unwrap_or_default();
            cx.others(node, &["type"]);
            to
        }
        "is_pattern_expression" => {
            let subject = cx.field(node, "expression");
            pattern(cx, node.field("pattern")?, subject);
            ExprId::PRIMITIVE
        }
        "switch_expression" | "switch_statement" => cx.in_block(node, |cx| switch(cx, node)),
        "object_creation_expression" => {
            let built = declared(cx, node)?;
            let class = cx.type_of(built);
            call(cx, class, Vec::new(), node.field("arguments"));
            initializer(cx, node.field("initializer"), built);
            built
        }
        "implicit_object_creation_expression" => {
            let scope = cx.within(ScopeKind::Object, node, |_| {});
            let expected = cx.push(Expr::Expected(scope));
            cx[scope].bases.push(expected);
            let class = cx.type_of(expected);
            call(cx, class, Vec::new(), node.find("argument_list"));
            initializer(cx, node.find("initializer_expression"), expected);
            cx.push(Expr::Object(scope))
        }
        "anonymous_object_creation_expression" => anonymous_object(cx, node),
        "implicit_array_creation_expression" | "collection_expression" => {
            let items = cx.each(node.find("initializer_expression").unwrap_or(node).parts());
            cx.collection("Array", items)
        }
        "with_expression" => {
            let record = cx.lower(node.first()?);
            for change in node.parts().into_iter().filter(|it| it.kind() == "with_initializer") {
                cx.member(record, change.first()?, Space::Field);
                cx.lower(change.last_child()?);
            }
            record
        }
        "tuple_expression" => {
            let items = cx.each(node.parts().into_iter().filter_map(NodeExt::last_child));
            cx.tuple(items)
        }
        "lambda_expression" | "anonymous_method_expression" => cx.lambda(node, |cx| {
            declarations::parameters(cx, node.field("parameters"));
            let result = declared(cx, node);
            cx.returns(result);
            declarations::body(cx, node.field("body").or(node.find("block")));
        }),
        "query_expression" => cx.in_block(node, |cx| query(cx, node)),
        "block" => cx.in_block(node, |cx| {
            declarations::with_branches(cx, node, None);
            ExprId::NOTHING
        }),
        "for_statement" | "using_statement" | "fixed_statement" | "catch_clause"
        | "while_statement" => {
            cx.block(node);
            ExprId::NOTHING
        }
        "foreach_statement" => {
            let (written, items) = (declared(cx, node), cx.field(node, "right"));
            let (left, item) = (node.field("left")?, item(cx, items));
            cx.in_block(node, |cx| {
                match left.kind() {
                    "identifier" => _ = local(cx, left, written, item),
                    _ => _ = target(cx, left, item),
                }
                cx.field(node, "body")
            })
        }
        "catch_declaration" => {
            let caught = declared(cx, node);
            node.field("name")
                .into_iter()
                .for_each(|name| _ = local(cx, name, caught, ExprId::UNKNOWN));
            ExprId::UNKNOWN
        }
        "return_statement" => {
            let value = last(cx, node);
            cx.result(value)
        }
        "attribute" => attribute(cx, node)?,
        "labeled_statement" => cx.lower(node.last_child()?),
        "goto_statement" if !node.has("case") => ExprId::UNKNOWN,
        "typeof_expression" | "sizeof_expression" | "stackalloc_expression" => {
            declared(cx, node);
            cx.others(node, &["type"]);
            ExprId::UNKNOWN
        }
        _ => return declarations::lower(cx, node),
    })
}

/// Lowers the children, and gives the value of the last. The grammar leaves `this` unnamed.
fn last(cx: &mut Lowering, node: Node) -> ExprId {
    if node.has("this") { cx.this() } else { cx.last(node) }
}

fn item(cx: &mut Lowering, items: ExprId) -> ExprId {
    let (item, enumerator) = (cx.item(items), cx.implied_calls(items, &["GetEnumerator"]));
    let current = cx.implied_member(enumerator, "Current");
    cx.or(item, current)
}

/// A chain of members, calls and indexes. After `?`, it starts at `subject`.
fn postfix(cx: &mut Lowering, node: Node, subject: ExprId) -> Option<ExprId> {
    Some(match node.kind() {
        "invocation_expression" => {
            let (callee, generics) = named(cx, node.field("function")?, subject, true)?;
            call(cx, callee, generics, node.field("arguments"))
        }
        "element_access_expression" | "element_binding_expression" => {
            let of = node.field("expression").map_or(subject, |it| link(cx, it, subject));
            let indexer = cx.implied_member(of, INDEXER);
            call(cx, indexer, Vec::new(), node.field("subscript").or(Some(node)))
        }
        "conditional_access_expression" => {
            let subject = link(cx, node.field("condition")?, subject);
            link(cx, node.last_child()?, subject)
        }
        _ => match named(cx, node, subject, false)? {
            (name, generics) if generics.is_empty() => name,
            (name, generics) => {
                let applied = cx.instance(name, generics);
                cx.type_of(applied)
            }
        },
    })
}

fn link(cx: &mut Lowering, node: Node, subject: ExprId) -> ExprId {
    let is_link = matches!(
        node.kind(),
        "member_access_expression"
            | "member_binding_expression"
            | "invocation_expression"
            | "element_access_expression"
            | "element_binding_expression"
            | "conditional_access_expression"
    );
    match is_link && subject != ExprId::UNKNOWN {
        true => cx.nested(|cx| postfix(cx, node, subject)).unwrap_or_default(),
        false => cx.lower(node),
    }
}

/// A name or a member, with its type arguments.
fn named(
    cx: &mut Lowering,
    node: Node,
    subject: ExprId,
    is_called: bool,
) -> Option<(ExprId, Vec<ExprId>)> {
    let (of, name) = match node.kind() {
        "identifier" | "generic_name" => (None, node),
        "member_binding_expression" => (Some(subject), node.field("name")?),
        "member_access_expression" => {
            (Some(link(cx, node.field("expression")?, subject)), node.field("name")?)
        }
        _ => return Some((link(cx, node, subject), Vec::new())),
    };
    let (name, generics) = types::split(cx, name);
    let space = if generics.is_empty() || is_called {
        Space::Any
    } else {
        Space::Generic(generics.len() as u8)
    };
    let name = match of {
        Some(of) => cx.extended_member(of, node, name, space),
        None => cx.extended_name(name, space),
    };
    Some((name, generics))
}

fn call(cx: &mut Lowering, callee: ExprId, generics: Vec<ExprId>, list: Option<Node>) -> ExprId {
    let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
    for argument in list.map(NodeExt::parts).unwrap_or_default() {
        let Some(written) = argument.last_child() else { continue };
        let value = match written.field("name") {
            Some(name)
                if written.kind() == "declaration_expression"
                    && cx.text_of(written, "type") == "var" =>
            {
                outputs.push((arguments.len() as u32, name));
                ExprId::UNKNOWN
            }
            _ => cx.lower(written),
        };
        arguments.push(match argument.field("name") {
            Some(label) => cx.labelled(callee, label, value),
            None => Argument::from(value),
        });
    }
    let call = cx.extended_call(callee, generics, arguments);
    for (index, name) in outputs {
        let value = cx.push(Expr::ArgumentOf { call, index });
        local(cx, name, None, value);
    }
    call
}

/// The left of an assignment, which may declare variables and take a tuple apart.
fn target(cx: &mut Lowering, node: Node, value: ExprId) -> ExprId {
    match node.kind() {
        "declaration_expression" => {
            let written = declared(cx, node);
            types::designation(cx, node, written.unwrap_or(value));
            written.unwrap_or(value)
        }
        "tuple_expression" => {
            for (index, part) in
                node.parts().into_iter().filter_map(NodeExt::last_child).enumerate()
            {
                let value = cx.nth(value, index);
                cx.nested(|cx| target(cx, part, value));
            }
            ExprId::UNKNOWN
        }
        _ => cx.lower(node),
    }
}

fn initializer(cx: &mut Lowering, list: Option<Node>, of: ExprId) {
    for item in list.map(NodeExt::parts).unwrap_or_default() {
        let name = item
            .field("left")
            .filter(|it| it.kind() == "identifier" && item.kind() == "assignment_expression");
        let (Some(name), Some(right)) = (name, item.field("right")) else {
            let value = cx.lower(item);
            cx.expect(value, |cx| cx.item(of));
            continue;
        };
        let member = cx.member(of, name, Space::Field);
        if right.kind() == "initializer_expression" {
            cx.nested(|cx| initializer(cx, Some(right), member));
        } else {
            let value = cx.lower(right);
            cx.expect(value, |_| member);
        }
    }
}

fn anonymous_object(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Object, node, |_| {});
    let tokens = node.tokens();
    for member in tokens.split(|it| matches!(it.kind(), "," | "{" | "}")) {
        match member {
            [name, _, value] => {
                let value = cx.lower(*value);
                cx.inside(scope, |cx| cx.variable(*name, None, value));
            }
            _ => _ = cx.each(member.iter().copied().filter(Node::is_named)),
        }
    }
    cx.push(Expr::Object(scope))
}

fn switch(cx: &mut Lowering, node: Node) -> ExprId {
    let subject = node.field("value").or(node.child(0)).map(|it| cx.lower(it)).unwrap_or_default();
    let arms = node.field("body").unwrap_or(node).parts().into_iter();
    let mut values = Vec::new();
    for arm in arms.filter(|it| matches!(it.kind(), "switch_section" | "switch_expression_arm")) {
        let mut value = ExprId::UNKNOWN;
        for part in arm.parts() {
            match part.kind().ends_with("pattern") {
                true => pattern(cx, part, subject),
                false => value = cx.lower(part),
            }
        }
        values.push(value);
    }
    cx.either(values)
}

fn query(cx: &mut Lowering, node: Node) -> ExprId {
    for clause in node.parts() {
        let Some(name) = clause.field("name") else {
            match clause.kind() {
                "identifier" => _ = local(cx, clause, None, ExprId::UNKNOWN),
                _ => _ = cx.lower(clause),
            }
            continue;
        };
        let written = declared(cx, clause);
        let mut rest = clause.parts().into_iter().filter(|it| it.start_byte() > name.start_byte());
        let source = rest.next().map(|it| cx.lower(it)).unwrap_or_default();
        let value = if clause.kind() == "let_clause" { source } else { item(cx, source) };
        local(cx, name, written, value);
        for part in rest {
            match part.field("name").filter(|_| part.kind() == "join_into_clause") {
                Some(group) => _ = local(cx, group, None, ExprId::UNKNOWN),
                None => _ = cx.lower(part),
            }
        }
    }
    ExprId::UNKNOWN
}
