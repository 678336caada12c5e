//! Scala's expressions, patterns and types.
//!
//! Terms and types have separate names, so a term is looked up as a value.

mod declarations;

use tree_sitter::Node;

use crate::syntax::program::{Argument, Expr, ExprId, Lowering, NodeExt, Scope, ScopeKind, Space};

/// As in Java, whose classes Scala builds.
pub(super) const CONSTRUCTOR: &str = "<init>";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "operator_identifier" => match cx.text(node) {
            "this" => cx.this(),
            "super" => cx.superclass(),
            "???" => ExprId::NOTHING,
            _ => cx.name(node, Space::Value),
        },
        "field_expression" | "stable_identifier" | "postfix_expression" => {
            let (of, name) = (cx.lower(node.first()?), node.last_child()?);
            match cx.text(name) {
                "this" => {
                    let owner = cx.text(node.first()?);
                    let is_named = |it: &Scope| {
                        it.kind == ScopeKind::Type
                            && it.owner.is_some_and(|it| cx[it].name == owner)
                    };
                    cx.enclosing(is_named).map(|it| cx.push(Expr::This(it))).unwrap_or_default()
                }
                "_1" | "_2" | "_3" => cx.nth(of, cx.text(name)[1..].parse::<usize>().ok()? - 1),
                _ => cx.extended_member(of, node, name, Space::Value),
            }
        }
        "infix_expression" => {
            let (mut left, mut right) = (node.field("left")?, node.field("right")?);
            let operator = node.field("operator")?;
            if cx.text(operator).ends_with(':') {
                std::mem::swap(&mut left, &mut right);
            }
            let of = cx.lower(left);
            let callee = cx.extended_member(of, node, operator, Space::Value);
            call(cx, callee, Vec::new(), right)
        }
        "call_expression" => {
            let function = node.field("function")?;
            let (callee, generics) = match function
                .field("function")
                .filter(|_| function.kind() == "generic_function")
            {
                Some(plain) => (cx.lower(plain), cx.each(function.parts_of("type_arguments"))),
                None if cx.text(function) == "this" => {
                    let this = cx.this();
                    (cx.implied_member(this, CONSTRUCTOR), Vec::new())
                }
                None => (cx.lower(function), Vec::new()),
            };
            call(cx, callee, generics, node.field("arguments")?)
        }
        "generic_function" => {
            let (function, generics) =
                (node.field("function")?, cx.each(node.parts_of("type_arguments")));
            let (value, name) =
                (cx.lower(function), cx.text(function.field("field").unwrap_or(function)));
            match name {
                "asInstanceOf" | "implicitly" | "summon" => *generics.first()?,
                // `Codec[A]` calls the companion's `apply`.
                _ if name.starts_with(char::is_uppercase) => {
                    cx.generic_call(value, generics, Vec::new())
                }
                _ => value,
            }
        }
        "instance_expression" => instance(cx, node),
        "assignment_expression" => {
            let (target, value) = (cx.field(node, "left"), cx.field(node, "right"));
            cx.expect(value, |_| target);
            ExprId::PRIMITIVE
        }
        "lambda_expression" => cx.lambda(node, |cx| {
            declarations::generics(cx, node.field("type_parameters"));
            let written = node.fields("parameters");
            lambda_parameters(cx, &written);
            let rest = node
                .parts()
                .into_iter()
                .filter(|it| !written.contains(it) && it.kind() != "type_parameters");
            let value = cx.in_block(node, |cx| cx.each(rest).pop().unwrap_or_default());
            cx.result(value);
        }),
        "colon_argument" if node.field("lambda_start").is_some() => cx.lambda(node, |cx| {
            lambda_parameters(cx, &node.fields("lambda_start"));
            let value = node.parts().pop().map(|it| cx.lower(it)).unwrap_or_default();
            cx.result(value);
        }),
        "case_block" | "indented_cases" => cx.lambda(node, |cx| {
            let parameter = cx.implied_parameter("", node, None);
            let value = cases(cx, node, cx[parameter].value);
            cx.result(value);
        }),
        "case_clause" => clause(cx, node, ExprId::UNKNOWN),
        "catch_clause" if node.field("pattern").is_some() => clause(cx, node, ExprId::UNKNOWN),
        "match_expression" => {
            let subject = cx.field(node, "value");
            cases(cx, node.field("body")?, subject)
        }
        "if_expression" => {
            cx.others(node, &["consequence", "alternative"]);
            let values = vec![cx.field(node, "consequence"), cx.field(node, "alternative")];
            cx.either(values)
        }
        "for_expression" => cx.in_block(node, |cx| {
            node.find("enumerators")
                .map(NodeExt::parts)
                .unwrap_or_default()
                .into_iter()
                .for_each(|it| _ = enumerator(cx, it));
            cx.field(node, "body");
            ExprId::UNKNOWN
        }),
        "block" | "indented_block" => cx.in_block(node, |cx| declarations::members(cx, node)),
        "return_expression" | "throw_expression" => {
            cx.children(node);
            ExprId::NOTHING
        }
        "parenthesized_expression"
        | "colon_argument"
        | "lazy_parameter_type"
        | "upper_bound"
        | "singleton_type" => cx.last(node),
        "ascription_expression" => {
            let to = cx.last(node);
            if node.field("type").is_some() { to } else { ExprId::UNKNOWN }
        }
        "annotated_type" => *cx.each(node.parts()).first()?,
        "tuple_expression" | "tuple_type" => {
            let mut items = cx.each(node.parts());
            if items.len() == 1 { items.pop()? } else { cx.tuple(items) }
        }
        "interpolated_string_expression" => {
            cx.others(node, &["interpolator"]);
            if matches!(cx.text_of(node, "interpolator"), "s" | "f" | "raw") {
                cx.builtin("String", &[])
            } else {
                ExprId::UNKNOWN
            }
        }
        "string" => cx.builtin("String", &[]),
        "null_literal" => ExprId::NOTHING,
        "integer_literal"
        | "floating_point_literal"
        | "boolean_literal"
        | "character_literal"
        | "unit" => ExprId::PRIMITIVE,
        "type_identifier" => cx.named_type(node),
        "stable_type_identifier" | "projected_type" => {
            let of = cx.lower(node.first()?);
            let member = cx.member_after(of, node, node.last_child()?, Space::Type);
            cx.instance(member, Vec::new())
        }
        "generic_type" => {
            let (plain, generics) =
                (cx.field(node, "type"), cx.each(node.parts_of("type_arguments")));
            cx.applied(plain, generics)
        }
        "compound_type" => {
            let all = cx.each(node.parts());
            cx.all(all)
        }
        "infix_type" => {
            let sides = vec![cx.field(node, "left"), cx.field(node, "right")];
            match cx.text_of(node, "operator") {
                "&" => cx.all(sides),
                "|" => cx.either(sides),
                _ => {
                    let name = cx.name(node.field("operator")?, Space::Type);
                    cx.instance(name, sides)
                }
            }
        }
        "repeated_parameter_type" => {
            let item = cx.field(node, "type");
            cx.builtin("Seq", &[item])
        }
        "function_type" => {
            let (parameters, result) =
                (cx.each(node.parts_of("parameter_types")), cx.field(node, "return_type"));
            cx.function_type(node, None, parameters, result)
        }
        "refinement" | "structural_type" => {
            cx.within(ScopeKind::Object, node, |cx| _ = cx.children(node));
            ExprId::UNKNOWN
        }
        "access_modifier" | "end_marker" | "comment" => ExprId::UNKNOWN,
        _ => return declarations::lower(cx, node),
    })
}

/// `list` is a list of arguments in brackets, or one argument.
fn call(cx: &mut Lowering, callee: ExprId, generics: Vec<ExprId>, list: Node) -> ExprId {
    // What `using` passes is no part of the parameters here.
    if list.has("using") {
        cx.children(list);
        return callee;
    }
    let is_list = matches!(list.kind(), "arguments" | "tuple_expression");
    let argument = |node: Node| match node.field("left").filter(|it| it.kind() == "identifier") {
        Some(label) if node.kind() == "assignment_expression" => {
            let value = cx.field(node, "right");
            cx.labelled(callee, label, value)
        }
        _ => Argument { is_spread: node.kind() == "vararg", ..cx.lower(node).into() },
    };
    let arguments =
        if is_list { list.parts() } else { vec![list] }.into_iter().map(argument).collect();
    cx.extended_call(callee, generics, arguments)
}

fn instance(cx: &mut Lowering, node: Node) -> ExprId {
    let body = node.find("template_body");
    let written =
        node.parts().into_iter().filter(|it| Some(*it) != body && it.kind() != "arguments");
    let bases = cx.each(
        written.flat_map(|it| if it.kind() == "compound_type" { it.parts() } else { vec![it] }),
    );
    let mut built = bases.first().map(|it| cx.type_of(*it)).unwrap_or_default();
    for list in node.fields("arguments") {
        built = call(cx, built, Vec::new(), list);
    }
    let Some(body) = body else { return cx.all(bases) };
    let scope = cx.within(ScopeKind::Type, body, |cx| {
        cx.current().bases = bases;
        declarations::members(cx, body);
    });
    cx.push(Expr::Object(scope))
}

fn lambda_parameters(cx: &mut Lowering, written: &[Node]) {
    for node in
        written.iter().flat_map(|it| if it.kind() == "bindings" { it.parts() } else { vec![*it] })
    {
        match node.kind() {
            "identifier" | "wildcard" => _ = cx.parameter(Some(node), node, None),
            "binding" => {
                let declared = cx.optional(node, "type");
                cx.parameter(node.field("name"), node, declared);
            }
            // The type of `x: T =>`.
            _ => {
                let declared = cx.lower(node);
                cx.current()
                    .parameters
                    .clone()
                    .pop()
                    .into_iter()
                    .for_each(|it| cx[it].value = declared);
            }
        }
    }
}

fn cases(cx: &mut Lowering, node: Node, subject: ExprId) -> ExprId {
    let values =
        node.parts().into_iter().map(|it| cx.nested(|cx| clause(cx, it, subject))).collect();
    cx.either(values)
}

fn clause(cx: &mut Lowering, node: Node, subject: ExprId) -> ExprId {
    let Some(matched) = node.field("pattern") else { return cx.children(node) };
    cx.in_block(node, |cx| {
        pattern(cx, matched, subject, 0);
        cx.each(node.parts().into_iter().filter(|it| *it != matched)).pop().unwrap_or_default()
    })
}

/// `x <- xs` has the type that `xs.map` hands to its function.
fn enumerator(cx: &mut Lowering, node: Node) -> Option<()> {
    let [target, source] = node.parts()[..] else {
        cx.children(node);
        return None;
    };
    let mut value = cx.lower(source);
    if !node.has("=") {
        let map = cx.implied_member(value, "map");
        let function = cx.push(Expr::ParameterOf { of: map, index: 0 });
        value = cx.push(Expr::ParameterOf { of: function, index: 0 });
    }
    pattern(cx, target, value, cx.end(node));
    Some(())
}

/// Binds the variables of a pattern from an offset on, and gives the type that it matches.
fn pattern(cx: &mut Lowering, node: Node, subject: ExprId, from: u32) -> ExprId {
    let inner = |cx: &mut Lowering, node: Option<Node>, subject| {
        node.map(|node| cx.nested(|cx| pattern(cx, node, subject, from))).unwrap_or_default()
    };
    let bind = |cx: &mut Lowering, name: Node, value| {
        let binding = cx.variable(name, None, value);
        cx.visible_from(binding, from);
        value
    };
    match node.kind() {
        "identifier" if !cx.text(node).starts_with(|c: char| c.is_uppercase() || c == '`') => {
            bind(cx, node, subject)
        }
        "typed_pattern" => {
            let to = cx.field(node, "type");
            inner(cx, node.field("pattern"), to)
        }
        "capture_pattern" => {
            let matched = inner(cx, node.field("pattern"), subject);
            node.field("name").map_or(matched, |name| bind(cx, name, matched))
        }
        "tuple_pattern" => {
            let parts = node.parts();
            for (index, part) in parts.iter().enumerate() {
                let value = if parts.len() == 1 { subject } else { cx.nth(subject, index) };
                inner(cx, Some(*part), value);
            }
            subject
        }
        "case_class_pattern" => {
            let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
            let (owner, name) = (written.first(), written.last_child().unwrap_or(written));
            let owner = owner.map(|it| cx.lower(it));
            // The name is that of the companion. The value has the class of the same name.
            let class = match owner {
                Some(of) => {
                    cx.member_after(of, written, name, Space::Value);
                    cx.implied_member(of, cx.text(name))
                }
                None => {
                    cx.name(name, Space::Value);
                    cx.implied_name(cx.text(name), name, Space::Type)
                }
            };
            if let Some(name) = cx.head(class) {
                name.space = Space::Type;
            }
            let record = cx.instance(class, Vec::new());
            for (index, part) in node.fields("pattern").into_iter().enumerate() {
                let value = match cx.text(written) {
                    "Some" | "Right" => cx.item(subject),
                    "Left" => cx.implied_member(subject, "__left"),
                    _ => cx.component(record, index),
                };
                inner(cx, Some(part), value);
            }
            if matches!(cx.text(written), "Some" | "Right" | "Left") { subject } else { record }
        }
        "infix_pattern" => {
            cx.field(node, "operator");
            let is_list = cx.text_of(node, "operator") == "::";
            let (head, tail) =
                if is_list { (cx.item(subject), subject) } else { Default::default() };
            inner(cx, node.field("left"), head);
            inner(cx, node.field("right"), tail)
        }
        kind if kind.ends_with("pattern") && kind != "given_pattern" => {
            node.parts().into_iter().for_each(|it| _ = inner(cx, Some(it), ExprId::UNKNOWN));
            ExprId::UNKNOWN
        }
        _ => cx.lower(node),
    }
}
