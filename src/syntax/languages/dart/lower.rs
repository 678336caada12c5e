//! Dart's libraries, types, members and expressions.

use tree_sitter::Node;

use crate::syntax::program::{
    Argument, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

pub(super) const CONSTRUCTOR: &str = "new";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "identifier_dollar_escaped" => cx.name(node, Space::Any),
        "this" => cx.this(),
        "super" => cx.superclass(),
        "null_literal" => ExprId::NOTHING,
        "type_identifier" => cx.named_type(node),
        "type" => written_type(cx, node),
        "member_expression" | "null_aware_member_expression" | "assignable_expression"
            if node.field("property").is_some() =>
        {
            cx.access(node.field("object"), node.field("property"), Space::Any)
        }
        "constant_pattern" | "qualified" => path(cx, &node.parts()),
        "parenthesized_expression"
        | "null_assertion_expression"
        | "type_cast_expression"
        | "type_cast" => cx.last(node),
        "instantiation_expression" => {
            cx.others(node, &["function"]);
            cx.field(node, "function")
        }
        "call_expression" => {
            let callee = cx.field(node, "function");
            call(cx, callee, node)
        }
        "new_expression" | "const_object_expression" => {
            let callee = path(cx, &node.parts_of("type"));
            call(cx, callee, node)
        }
        "cascade" => cascade(cx, node)?,
        // A label names a parameter, a field of a record or a getter in a pattern.
        "label" => cx.member(ExprId::UNKNOWN, node.first()?, Space::Any),
        "function_expression" => {
            let scope =
                cx.within(ScopeKind::Function, node, |cx| function(cx, node, node.field("body")));
            cx.push(Expr::Function(scope))
        }
        "return_statement" => {
            let value = cx.last(node);
            cx.result(value)
        }
        "block"
        | "if_statement"
        | "if_element"
        | "try_statement"
        | "switch_statement_case"
        | "switch_expression_case" => cx.block(node),
        "for_statement" | "for_element" => cx.in_block(node, |cx| {
            let declared = node.find("type").map(|it| cx.lower(it));
            node.field("name")
                .into_iter()
                .for_each(|name| _ = cx.variable(name, declared, ExprId::UNKNOWN));
            cx.each(
                node.parts()
                    .into_iter()
                    .filter(|it| it.kind() != "type" && Some(*it) != node.field("name")),
            );
            ExprId::UNKNOWN
        }),
        "break_statement" | "continue_statement" | "library_name" => ExprId::UNKNOWN,
        _ => {
            declaration(cx, node)?;
            ExprId::UNKNOWN
        }
    })
}

fn declaration(cx: &mut Lowering, node: Node) -> Option<()> {
    match node.kind() {
        "import_specification" | "library_export" | "part_directive" | "part_of_directive" => {
            cx.with_role(Role::Import, |cx| import(cx, node));
        }
        "class_declaration"
        | "mixin_declaration"
        | "enum_declaration"
        | "extension_type_declaration" => {
            let name = node.field("name")?;
            cx.define(BindingKind::Type, name.first().unwrap_or(name), node, |cx| class(cx, node));
        }
        "extension_declaration" => {
            cx.within(ScopeKind::Extension, node, |cx| {
                cx.body_starts(node.field("body"));
                cx.field(node, "type_parameters");
                cx.current().value = cx.field(node, "class");
                cx.field(node, "body");
            });
        }
        "type_alias" => {
            let name = node.find("type_identifier")?;
            cx.alias(name, node, |cx| {
                let written = cx.each(node.parts().into_iter().filter(|it| *it != name));
                written.last().copied().unwrap_or_default()
            });
        }
        "type_parameter" => {
            let name = node.field("name")?;
            let bounds = cx.each(node.parts().into_iter().filter(|it| *it != name));
            cx.generic(name, bounds);
        }
        "enum_entry" => {
            cx.others(node, &["name"]);
            let this = cx.this();
            cx.variable(node.field("name")?, Some(this), ExprId::UNKNOWN);
        }
        "variable_pattern" | "catch_clause" => {
            let declared = node.find("type").map(|it| cx.lower(it));
            for name in node.parts().into_iter().filter(|it| it.kind() == "identifier") {
                cx.variable(name, declared, ExprId::UNKNOWN);
            }
        }
        "field_initializer" => {
            let this = cx.this();
            cx.member(this, node.field("name")?, Space::Any);
            cx.field(node, "value");
        }
        "function_declaration"
        | "getter_declaration"
        | "setter_declaration"
        | "external_function_declaration"
        | "local_function_declaration"
        | "method_declaration"
        | "declaration"
        | "top_level_variable_declaration"
        | "initialized_variable_declaration" => {
            let head = node.find("method_signature").unwrap_or(node);
            match head.parts().into_iter().find(|it| it.kind().ends_with("_signature")) {
                Some(signature) => named_function(cx, node, head, signature),
                None => variables(cx, node),
            }
        }
        _ => return None,
    }
    Some(())
}

fn import(cx: &mut Lowering, node: Node) {
    let uri = node.field("uri").or(node.find("uri")).map(|uri| uri.find("uri").unwrap_or(uri));
    let module =
        uri.map(|uri| cx.module(cx.text(uri).trim_matches(['\'', '"']), uri)).unwrap_or_default();
    let combinators = node.parts().into_iter().filter(|it| it.kind() == "combinator");
    for name in combinators.flat_map(NodeExt::parts) {
        cx.member(module, name, Space::Any);
    }
    let binding = match node.field("alias") {
        Some(alias) => cx.import(alias, module),
        None => cx.glob(node, module),
    };
    cx.mark(
        binding,
        Traits::PRIVATE,
        matches!(node.kind(), "import_specification" | "part_of_directive"),
    );
    if node.kind() == "part_of_directive" {
        // A part also sees its library's imports, which are not followed.
        let imports = cx.glob(node, ExprId::UNKNOWN);
        cx.mark(imports, Traits::PRIVATE, true);
    }
}

fn class(cx: &mut Lowering, node: Node) {
    cx.body_starts(node.field("body"));
    let mut pending = node.parts();
    pending.reverse();
    while let Some(part) = pending.pop() {
        match part.kind() {
            "superclass" | "interfaces" | "mixins" => {
                pending.extend(part.parts().into_iter().rev())
            }
            "type" => _ = cx.base(part),
            "extension_type_representation" => variables(cx, part),
            _ if Some(part) == node.field("name") => {}
            _ => _ = cx.lower(part),
        }
    }
}

/// Binds each name that a declaration lists, with the type that they share.
fn variables(cx: &mut Lowering, node: Node) {
    let declared = node.find("type").map(|it| cx.lower(it));
    let lists =
        node.parts().into_iter().filter(|it| it.kind().ends_with("_list")).flat_map(NodeExt::parts);
    let more = node.parts().into_iter().filter(|it| it.kind() == "initialized_identifier");
    for one in std::iter::once(node).chain(lists).chain(more) {
        if let Some(name) = one.field("name") {
            let value = one.field("value").map(|it| cx.body(it)).unwrap_or_default();
            cx.variable(name, declared, value);
        }
    }
}

fn named_function(cx: &mut Lowering, node: Node, head: Node, signature: Node) {
    let (names, body) = (signature.fields("name"), node.find("function_body"));
    let is_constructor = signature.kind().contains("constructor");
    let Some(name) = names.last().copied().or(signature.field("operator")) else { return };
    cx.each(node.parts().into_iter().filter(|it| it.kind() == "annotation"));
    if is_constructor {
        cx.with_role(Role::Definition, |cx| cx.name(names[0], Space::Type));
    }
    let built = is_constructor.then(|| cx.this());
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        cx.field(signature, "type_parameters");
        let declared = cx.optional(signature, "return_type");
        cx.returns(declared.or(built));
        function(cx, signature, body);
        let initializers = head
            .parts()
            .into_iter()
            .filter(|it| matches!(it.kind(), "initializers" | "redirection"));
        cx.each(initializers.chain(signature.field("target")));
    });
    cx.mark(
        binding,
        Traits::PROPERTY,
        matches!(signature.kind(), "getter_signature" | "setter_signature"),
    );
    cx.mark(binding, Traits::BODILESS, body.is_none() && !is_constructor);
    cx.mark(binding, Traits::STATIC, is_constructor || head.has("static"));
    if is_constructor {
        cx.mark(binding, Traits::UNSEEN, true);
        if names.len() == 1 {
            cx[binding].name = CONSTRUCTOR.into();
            cx.mark(binding, Traits::NAMED_BY_TYPE, true);
        }
    }
}

fn function(cx: &mut Lowering, signature: Node, body: Option<Node>) {
    let listed = signature.parts_of("parameters").into_iter();
    for one in
        listed.flat_map(|it| if it.kind() == "formal_parameter" { vec![it] } else { it.parts() })
    {
        if one.kind() != "formal_parameter" {
            cx.lower(one);
        } else if let Some(field) =
            one.find("field_formal_parameter").or(one.find("super_formal_parameter"))
        {
            // `this.heat` is a use of the field.
            let this = cx.this();
            field.field("name").into_iter().for_each(|name| _ = cx.member(this, name, Space::Any));
            cx.parameter(None, one, None);
        } else {
            let declared = one.find("type").map(|it| cx.lower(it));
            cx.parameter(one.field("name").or(one.find("identifier")), one, declared);
        }
    }
    for part in body.map(NodeExt::parts).unwrap_or_default() {
        let value = cx.body(part);
        if part.kind() != "block" {
            cx.result(value);
        }
    }
}

fn written_type(cx: &mut Lowering, node: Node) -> ExprId {
    let (names, others): (Vec<Node>, Vec<Node>) =
        node.parts().into_iter().partition(|it| it.kind() == "type_identifier");
    if names.is_empty() {
        return cx.children(node);
    }
    let of = path(cx, &names);
    let generics = cx.each(others.into_iter().flat_map(NodeExt::parts));
    cx.instance(of, generics)
}

/// `prefix.Type.member`, which the grammar leaves flat.
fn path(cx: &mut Lowering, parts: &[Node]) -> ExprId {
    let mut value = None;
    for part in parts {
        match (part.kind().ends_with("identifier"), value) {
            (true, None) => value = Some(cx.name(*part, Space::Any)),
            (true, Some(of)) => value = Some(cx.member_after(of, parts[0], *part, Space::Any)),
            (false, _) => _ = cx.lower(*part),
        }
    }
    value.unwrap_or_default()
}

fn call(cx: &mut Lowering, callee: ExprId, node: Node) -> ExprId {
    let mut arguments = Vec::new();
    for argument in node.parts_of("arguments") {
        arguments.push(match (argument.kind(), &argument.parts()[..]) {
            ("named_argument", [label, value]) => {
                let value = cx.lower(*value);
                // The parameter may be a field's, which the label does not lead to.
                cx.lower(*label);
                Argument {
                    label: Some(cx.text(*label).trim_end_matches(':').into()),
                    ..value.into()
                }
            }
            _ => cx.lower(argument).into(),
        });
    }
    cx.call(callee, arguments)
}

fn cascade(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let target = cx.lower(node.first()?);
    for section in node.parts().into_iter().skip(1) {
        let mut of = target;
        for part in section.parts() {
            let name = part
                .field("property")
                .or(part.find("identifier").filter(|_| part.kind().ends_with("selector")));
            of = match name.filter(|_| part.field("object").is_none()) {
                Some(name) if part.field("arguments").is_some() => {
                    let callee = cx.member(of, name, Space::Any);
                    call(cx, callee, part)
                }
                Some(name) => cx.member(of, name, Space::Any),
                None => {
                    // The grammar nests the rest of a chain in ways that hide its receiver.
                    if part.kind().starts_with("cascade") {
                        cx.doubt(part);
                    }
                    cx.lower(part)
                }
            };
        }
    }
    Some(target)
}
