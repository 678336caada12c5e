//! Java's statements, expressions and types.

mod declarations;

use tree_sitter::Node;

use crate::syntax::program::{Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space};

pub(super) const CONSTRUCTOR: &str = "<init>";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => cx.name(node, Space::Field),
        "field_access" => {
            let (object, field) = (node.field("object")?, node.field("field")?);
            match field.kind() {
                "this" => {
                    let class = cx.lower(object);
                    cx.instance(class, Vec::new())
                }
                _ => cx.access(Some(object), Some(field), Space::Field),
            }
        }
        "scoped_identifier" => cx.access(node.field("scope"), node.field("name"), Space::Any),
        "method_invocation" => invocation(cx, node)?,
        "object_creation_expression" => creation(cx, node),
        "explicit_constructor_invocation" => {
            cx.others(node, &["constructor", "arguments"]);
            let this = cx.field(node, "constructor");
            let callee = cx.implied_member(this, CONSTRUCTOR);
            cx.call_with(callee, node.parts_of("arguments"))
        }
        "method_reference" => {
            let (owner, name) = (node.first()?, node.last_child()?);
            match name.kind() {
                "identifier" => cx.access(Some(owner), Some(name), Space::Method),
                _ => cx.lower(owner),
            }
        }
        "this" => cx.this(),
        "super" => cx.superclass(),
        "null_literal" => ExprId::NOTHING,
        "string_literal" => cx.builtin("String", &[]),
        "integral_type"
        | "floating_point_type"
        | "boolean_type"
        | "void_type"
        | "true"
        | "false"
        | "character_literal"
        | "decimal_integer_literal"
        | "hex_integer_literal"
        | "decimal_floating_point_literal" => ExprId::PRIMITIVE,
        "binary_expression" | "unary_expression" | "update_expression" => {
            let operands = cx.each(node.parts());
            let is_text = operands
                .iter()
                .any(|it| matches!(&cx[*it], Expr::Builtin { name, .. } if name == "String"));
            match cx.text_of(node, "operator") {
                "+" if is_text => cx.builtin("String", &[]),
                "+" => operands.first().copied().unwrap_or_default(),
                _ => ExprId::PRIMITIVE,
            }
        }
        "parenthesized_expression" | "annotated_type" | "wildcard" | "catch_type" => cx.last(node),
        "assignment_expression" => {
            let (target, value) = (cx.field(node, "left"), cx.field(node, "right"));
            cx.expect(value, |_| target);
            target
        }
        "cast_expression" => {
            let (types, value) = (cx.each(node.fields("type")), cx.field(node, "value"));
            let ty = cx.all(types);
            cx.expect(value, |_| ty);
            ty
        }
        "ternary_expression" => {
            cx.field(node, "condition");
            let values = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(values)
        }
        "array_access" => {
            let (array, _) = (cx.field(node, "array"), cx.field(node, "index"));
            cx.item(array)
        }
        "class_literal" => {
            let ty = cx.last(node);
            cx.builtin("Class", &[ty])
        }
        "array_type" | "array_creation_expression" => {
            cx.others(node, &["element", "type"]);
            let item = cx.lower(node.field("element").or(node.field("type"))?);
            array(cx, item, node)
        }
        "type_identifier" if cx.text(node) == "var" => ExprId::UNKNOWN,
        "type_identifier" => cx.named_type(node),
        "scoped_type_identifier" => {
            let (owner, name) = (node.first()?, node.last_child()?);
            let of = cx.lower(owner);
            let of = cx.type_of(of);
            let member = cx.member_after(of, owner, name, Space::Type);
            cx.instance(member, Vec::new())
        }
        "generic_type" => {
            let (plain, arguments) = (cx.lower(node.first()?), cx.each(node.last_child()?.parts()));
            cx.applied(plain, arguments)
        }
        "annotation" | "marker_annotation" => annotation(cx, node)?,
        "lambda_expression" => lambda(cx, node),
        "block"
        | "constructor_body"
        | "for_statement"
        | "catch_clause"
        | "try_with_resources_statement" => {
            cx.block(node);
            ExprId::NOTHING
        }
        "switch_expression" => cx.in_block(node, |cx| switch(cx, node)),
        "return_statement" => {
            let value = cx.last(node);
            cx.result(value)
        }
        "labeled_statement" => cx.lower(node.last_child()?),
        "break_statement" | "continue_statement" | "module_declaration" => ExprId::UNKNOWN,
        _ => return declarations::lower(cx, node),
    })
}

/// `item` in as many arrays as `node` has pairs of brackets.
fn array(cx: &mut Lowering, item: ExprId, node: Node) -> ExprId {
    let count =
        |it: &Node| if it.kind() == "dimensions" { cx.text(*it).matches('[').count() } else { 1 };
    let depth: usize = node.fields("dimensions").iter().map(count).sum();
    (0..depth.min(8)).fold(item, |item, _| cx.builtin("Array", &[item]))
}

fn invocation(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let callee = match (node.field("object"), node.field("name")?) {
        (None, name) => cx.name(name, Space::Method),
        (object, name) => cx.access(object, Some(name), Space::Method),
    };
    let generics = cx.each(node.parts_of("type_arguments"));
    let arguments = cx.each(node.parts_of("arguments")).into_iter().map(Into::into).collect();
    Some(cx.generic_call(callee, generics, arguments))
}

fn creation(cx: &mut Lowering, node: Node) -> ExprId {
    let outer =
        node.first().filter(|it| it.end_byte() < node.find("new").map_or(0, |it| it.start_byte()));
    let ty = match (outer, node.field("type")) {
        (Some(outer), Some(name)) if name.kind() == "type_identifier" => {
            let class = cx.access(Some(outer), Some(name), Space::Type);
            cx.instance(class, Vec::new())
        }
        _ => cx.field(node, "type"),
    };
    let class = cx.type_of(ty);
    let built = cx.call_with(class, node.parts_of("arguments"));
    match node.find("class_body") {
        Some(body) => declarations::anonymous_class(cx, body, ty),
        None if cx.text_of(node, "type").ends_with("<>") => cx.or(built, ty),
        None => ty,
    }
}

fn annotation(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let name = node.field("name")?;
    let class =
        if name.kind() == "identifier" { cx.name(name, Space::Type) } else { cx.lower(name) };
    for argument in node.parts_of("arguments") {
        argument.field("key").into_iter().for_each(|key| _ = cx.member(class, key, Space::Method));
        cx.lower(
            argument
                .field("value")
                .filter(|_| argument.kind() == "element_value_pair")
                .unwrap_or(argument),
        );
    }
    Some(ExprId::UNKNOWN)
}

fn lambda(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Function, node, |cx| {
        let list = node.field("parameters").into_iter();
        for parameter in
            list.flat_map(|it| if it.kind() == "identifier" { vec![it] } else { it.parts() })
        {
            declarations::parameter(cx, parameter);
        }
        let value = node.field("body").map(|it| cx.body(it)).unwrap_or_default();
        cx.result(value);
    });
    cx.push(Expr::Function(scope))
}

fn switch(cx: &mut Lowering, node: Node) -> ExprId {
    let subject = cx.field(node, "condition");
    for part in node.parts_of("body").into_iter().flat_map(NodeExt::parts) {
        if part.kind() != "switch_label" {
            cx.lower(part);
            continue;
        }
        for label in part.parts() {
            // The constants of an enum stand without its name.
            _ = if label.kind() == "identifier" {
                cx.key(subject, label)
            } else {
                cx.with_role(Role::Other, |cx| cx.lower(label))
            };
        }
    }
    ExprId::UNKNOWN
}
