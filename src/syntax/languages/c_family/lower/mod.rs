//! The statements and expressions of C and C++. A pointer is a type of the prelude's, so that `.`
//! and `->` stay apart.

mod declarations;
mod types;

use tree_sitter::Node;

use crate::syntax::program::{
    Base, BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space,
};

pub(super) const CONSTRUCTOR: &str = "<init>";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "qualified_identifier" | "template_function" => {
            types::name(cx, node, Space::Value)
        }
        "field_expression" => field(cx, node)?,
        "call_expression" => call(cx, node)?,
        "this" => {
            let this = cx.this();
            pointer(cx, this)
        }
        "null" => ExprId::NOTHING,
        "string_literal" | "raw_string_literal" | "number_literal" | "char_literal" | "true"
        | "false" => ExprId::PRIMITIVE,
        "parenthesized_expression"
        | "comma_expression"
        | "update_expression"
        | "condition_clause" => cx.last(node),
        "pointer_expression" => {
            let value = cx.field(node, "argument");
            if cx.text_of(node, "operator") == "&" {
                pointer(cx, value)
            } else {
                through(cx, value, "operator*")
            }
        }
        "subscript_expression" => {
            cx.others(node, &["argument"]);
            let of = cx.field(node, "argument");
            through(cx, of, "operator[]")
        }
        "binary_expression" | "assignment_expression" => {
            let left = cx.field(node, "left");
            initial_value(cx, node.field("right"), left);
            if matches!(cx.text_of(node, "operator"), "+" | "-" | "=") {
                left
            } else {
                ExprId::UNKNOWN
            }
        }
        "conditional_expression" => {
            cx.field(node, "condition");
            let values = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(values)
        }
        "cast_expression" | "compound_literal_expression" => {
            let ty = types::written(cx, node.field("type"));
            initial_value(cx, node.field("value"), ty);
            ty
        }
        "new_expression" => {
            cx.others(node, &["type", "arguments"]);
            let ty = types::written(cx, node.field("type"));
            let class = cx.type_of(ty);
            cx.call_with(class, node.parts_of("arguments"));
            pointer(cx, ty)
        }
        "offsetof_expression" => {
            let ty = cx.field(node, "type");
            cx.member(ty, node.field("member")?, Space::Any);
            ExprId::PRIMITIVE
        }
        "initializer_list" => initial_value(cx, Some(node), ExprId::UNKNOWN),
        "lambda_expression" => {
            cx.field(node, "captures");
            let scope = cx.within(ScopeKind::Function, node, |cx| {
                declarations::parameters(cx, node.field("declarator"));
                cx.field(node, "body");
            });
            cx.push(Expr::Function(scope))
        }
        "lambda_capture_initializer" => {
            let value = cx.field(node, "right");
            let binding = cx.variable(node.field("left")?, None, value);
            cx.visible_from(binding, cx.end(node));
            value
        }
        "compound_statement" | "for_statement" | "if_statement" | "while_statement"
        | "switch_statement" => cx.block(node),
        "catch_clause" => cx.in_block(node, |cx| {
            declarations::parameters(cx, Some(node));
            cx.field(node, "body")
        }),
        "for_range_loop" => cx.in_block(node, |cx| {
            cx.field(node, "initializer");
            let items = cx.field(node, "right");
            let first = cx.implied_calls(items, &["begin"]);
            let item = through(cx, first, "operator*");
            declarations::loop_variable(cx, node, item);
            cx.field(node, "body")
        }),
        "return_statement" => {
            let function = cx.enclosing(|it| it.kind == ScopeKind::Function);
            let declared = function.map(|it| cx[it].value).unwrap_or_default();
            let value = initial_value(cx, node.first(), declared);
            cx.result(value)
        }
        "preproc_def" | "preproc_function_def" => macro_body(cx, node),
        "preproc_call" if cx.text_of(node, "directive") == "#undef" => {
            let name = node.field("argument")?;
            cx.written(Base::Scope(cx.scope()), cx.text(name).trim_end(), name, Space::Any)
        }
        "preproc_include" | "preproc_call" | "attribute_specifier" | "attribute_declaration" => {
            ExprId::UNKNOWN
        }
        _ => return types::lower(cx, node).or_else(|| declarations::lower(cx, node, None)),
    })
}

fn pointer(cx: &mut Lowering, to: ExprId) -> ExprId {
    cx.builtin("__pointer", &[to])
}

/// What a pointer or a container holds, or else what its operator returns.
fn through(cx: &mut Lowering, value: ExprId, operator: &str) -> ExprId {
    let (item, result) = (cx.item(value), cx.implied_member(value, operator));
    let result = cx.push(Expr::Call { callee: result, arguments: [].into(), generics: [].into() });
    cx.or(item, result)
}

fn field(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (receiver, mut name) = (node.field("argument")?, node.field("field")?);
    let mut of = cx.lower(receiver);
    if cx.text_of(node, "operator") == "->" {
        let (item, inner) = (cx.item(of), cx.implied_calls(of, &["operator->"]));
        let inner = cx.item(inner);
        of = cx.or(item, inner);
    }
    if name.kind() == "dependent_name" {
        name = name.first()?;
    }
    Some(match name.kind() {
        "qualified_identifier" => cx.lower(name),
        "destructor_name" => types::name(cx, name.first()?, Space::Type),
        _ => {
            cx.field(name, "arguments");
            cx.member_after(of, receiver, name.field("name").unwrap_or(name), Space::Any)
        }
    })
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (function, nodes) = (node.field("function")?, node.parts_of("arguments"));
    let last = std::iter::successors(Some(function), |it| {
        it.field("name").filter(|_| it.kind() == "qualified_identifier")
    });
    let template = last.last().filter(|it| it.kind() == "template_function");
    let name = template.map_or(cx.text(function), |it| cx.text_of(it, "name"));
    let callee = cx.lower(function);
    let generics = match &cx[callee] {
        Expr::Or(_, applied) if template.is_some() => types::arguments_of(cx, *applied),
        _ => Vec::new(),
    };
    if let ([ty], "static_cast" | "dynamic_cast" | "reinterpret_cast" | "const_cast") =
        (&generics[..], name)
    {
        cx.each(nodes);
        return Some(*ty);
    }
    // The macros that find a struct from one of its fields take a type and a field's name.
    if let ("container_of" | "list_entry" | "list_first_entry", [value, ty, member]) =
        (name, &nodes[..])
    {
        cx.lower(*value);
        let class = cx.lower(*ty);
        let instance = cx.instance(class, Vec::new());
        cx.member(instance, *member, Space::Any);
        return Some(pointer(cx, instance));
    }
    let arguments = cx.each(nodes).into_iter().map(Into::into).collect();
    Some(cx.generic_call(callee, generics, arguments))
}

/// Lowers a value that initialises something of the type `ty`, whose members its designators name.
fn initial_value(cx: &mut Lowering, node: Option<Node>, ty: ExprId) -> ExprId {
    let Some(node) = node else { return ExprId::NOTHING };
    if node.kind() != "initializer_list" {
        return cx.lower(node);
    }
    for part in node.parts() {
        let designators = part.fields("designator");
        let first = if designators.is_empty() && part.kind() == "initializer_list" {
            cx.item(ty)
        } else {
            ty
        };
        let inner = designators.into_iter().fold(first, |of, it| match (it.kind(), it.first()) {
            ("field_designator", Some(name)) => cx.member(of, name, Space::Any),
            _ => {
                cx.children(it);
                cx.item(of)
            }
        });
        let value =
            if part.kind() == "initializer_pair" { part.field("value") } else { Some(part) };
        cx.nested(|cx| initial_value(cx, value, inner));
    }
    ty
}

/// A macro's body is read as statements, if it parses so.
fn macro_body(cx: &mut Lowering, node: Node) -> ExprId {
    let Some(body) = node.field("value").filter(|_| !cx.is_outline()) else {
        return ExprId::UNKNOWN;
    };
    cx.within(ScopeKind::Function, node, |cx| {
        for name in node.parts_of("parameters") {
            cx.bind(BindingKind::Parameter, name, ExprId::UNKNOWN);
        }
        cx.fragment(("void f(){", "\n;}"), body.byte_range(), |cx, root| {
            root.first().into_iter().for_each(|it| _ = cx.field(it, "body"));
        });
    });
    ExprId::UNKNOWN
}
