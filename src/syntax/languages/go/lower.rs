//! Go's declarations, statements and expressions. Pointers are left out, since Go follows them.

use tree_sitter::Node;

use super::modules::usual_name;
use crate::syntax::program::{
    Argument, Binding, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

const PRIMITIVES: [&str; 20] = [
    "bool",
    "string",
    "byte",
    "rune",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintptr",
    "float32",
    "float64",
    "complex64",
    "complex128",
    "len",
];

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" | "package_identifier" => cx.name(node, Space::Any),
        "selector_expression" => cx.access(node.field("operand"), node.field("field"), Space::Any),
        "call_expression" => call(cx, node),
        "nil" => ExprId::NOTHING,
        "interpreted_string_literal"
        | "raw_string_literal"
        | "int_literal"
        | "float_literal"
        | "rune_literal"
        | "true"
        | "false"
        | "iota" => ExprId::PRIMITIVE,
        "parenthesized_expression"
        | "parenthesized_type"
        | "pointer_type"
        | "literal_element"
        | "type_constraint"
        | "negated_type"
        | "variadic_argument" => cx.last(node),
        "unary_expression" => {
            let value = cx.field(node, "operand");
            if cx.text_of(node, "operator") == "<-" { cx.item(value) } else { value }
        }
        "binary_expression" => {
            let (left, right) = (cx.field(node, "left"), cx.field(node, "right"));
            if left == ExprId::PRIMITIVE { right } else { left }
        }
        "index_expression" => {
            let (of, _) = (cx.field(node, "operand"), cx.field(node, "index"));
            let item = cx.item(of);
            cx.or(item, of)
        }
        "slice_expression" => {
            cx.others(node, &["operand"]);
            cx.field(node, "operand")
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            cx.field(node, "operand");
            cx.field(node, "type")
        }
        "composite_literal" => {
            let ty = cx.field(node, "type");
            literal(cx, node.field("body")?, ty);
            ty
        }
        "func_literal" | "function_type" => {
            let scope = cx.within(ScopeKind::Function, node, |cx| function(cx, node));
            cx.push(Expr::Function(scope))
        }
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "communication_case"
        | "default_case" => cx.block(node),
        "type_switch_statement" => cx.in_block(node, |cx| type_switch(cx, node)),
        "short_var_declaration" | "receive_statement" if node.has(":=") => {
            variables(cx, node, node.parts_of("left"), node.field("right"));
            ExprId::UNKNOWN
        }
        "range_clause" if node.has(":=") => {
            let items = cx.field(node, "right");
            for (name, member) in node.parts_of("left").into_iter().zip(["__key", "__item"]) {
                let value = cx.implied_member(items, member);
                let binding = cx.variable(name, None, value);
                cx.visible_from(binding, cx.end(node));
            }
            ExprId::UNKNOWN
        }
        _ => return type_of(cx, node).or_else(|| declaration(cx, node).map(|()| ExprId::UNKNOWN)),
    })
}

fn type_of(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "type_identifier" if PRIMITIVES.contains(&cx.text(node)) => ExprId::PRIMITIVE,
        "type_identifier" => cx.named_type(node),
        "qualified_type" => {
            let name = cx.access(node.field("package"), node.field("name"), Space::Type);
            cx.instance(name, Vec::new())
        }
        "generic_type" => {
            let (plain, arguments) =
                (cx.field(node, "type"), cx.each(node.parts_of("type_arguments")));
            cx.applied(plain, arguments)
        }
        "type_elem" => {
            let alternatives = cx.each(node.parts());
            cx.either(alternatives)
        }
        "slice_type" | "array_type" | "implicit_length_array_type" => {
            cx.field(node, "length");
            let item = cx.field(node, "element");
            cx.builtin("slice", &[item])
        }
        "map_type" => {
            let generics = [cx.field(node, "key"), cx.field(node, "value")];
            cx.builtin("table", &generics)
        }
        "channel_type" => {
            let item = cx.field(node, "value");
            cx.builtin("channel", &[item])
        }
        "struct_type" | "interface_type" => {
            let scope = cx.within(ScopeKind::Object, node, |cx| members(cx, node));
            cx.push(Expr::Object(scope))
        }
        _ => return None,
    })
}

fn declaration(cx: &mut Lowering, node: Node) -> Option<()> {
    match node.kind() {
        "source_file" => {
            let name =
                node.find("package_clause").and_then(NodeExt::first).map_or("", |it| cx.text(it));
            let package = cx.namespace(name, node, |cx| _ = cx.children(node));
            cx[package].at = 0;
        }
        "package_clause" => {}
        "import_spec" => import(cx, node)?,
        "var_spec" | "const_spec" => variables(cx, node, node.fields("name"), node.field("value")),
        "function_declaration" => {
            cx.define(BindingKind::Function, node.field("name")?, node, |cx| function(cx, node));
        }
        "method_declaration" => method(cx, node)?,
        "type_alias" => {
            cx.alias(node.field("name")?, node, |cx| {
                generics(cx, node);
                cx.field(node, "type")
            });
        }
        "type_spec" => {
            let ty = node.field("type")?;
            let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
                generics(cx, node);
                if matches!(ty.kind(), "struct_type" | "interface_type") {
                    return members(cx, ty);
                }
                let underlying = cx.lower(ty);
                cx.current().bases.push(underlying);
            });
            cx.mark(binding, Traits::INTERFACE, ty.kind() == "interface_type");
        }
        _ => return None,
    }
    Some(())
}

fn import(cx: &mut Lowering, node: Node) -> Option<()> {
    let path = node.field("path")?.first()?;
    let module = cx.module(cx.text(path), path);
    let binding = match node.field("name") {
        Some(dot) if dot.kind() == "dot" => cx.glob(dot, module),
        Some(name) => cx.import(name, module),
        None => cx.bind_as(BindingKind::Import, usual_name(cx.text(path)), node, module),
    };
    cx.mark(binding, Traits::PRIVATE, true);
    Some(())
}

fn members(cx: &mut Lowering, ty: Node) {
    for member in ty.find("field_declaration_list").unwrap_or(ty).parts() {
        match (member.kind(), &member.fields("name")[..], member.field("type")) {
            ("method_elem", [name], _) => {
                let binding =
                    cx.define(BindingKind::Function, *name, member, |cx| function(cx, member));
                cx.mark(binding, Traits::BODILESS, true);
            }
            ("field_declaration", [], Some(embedded)) => {
                let base = cx.base(embedded);
                let plain = embedded.field("type").unwrap_or(embedded);
                let binding =
                    cx.variable(plain.field("name").unwrap_or(plain), Some(base), ExprId::UNKNOWN);
                cx.mark(binding, Traits::NAMED_BY_TYPE, true);
            }
            ("field_declaration", names, Some(ty)) => {
                let ty = cx.lower(ty);
                names.iter().for_each(|name| _ = cx.variable(*name, Some(ty), ExprId::UNKNOWN));
            }
            _ => _ = cx.base(member),
        }
    }
}

fn generics(cx: &mut Lowering, node: Node) {
    for parameter in node.parts_of("type_parameters") {
        let bound = cx.field(parameter, "type");
        parameter.fields("name").into_iter().for_each(|name| _ = cx.generic(name, vec![bound]));
    }
}

fn method(cx: &mut Lowering, node: Node) -> Option<()> {
    let (name, receiver) = (node.field("name")?, node.field("receiver")?.first()?);
    let ty = receiver.field("type")?;
    cx.within(ScopeKind::Extension, node, |cx| {
        let plain = if ty.kind() == "pointer_type" { ty.first().unwrap_or(ty) } else { ty };
        plain.parts_of("type_arguments").into_iter().for_each(|it| _ = cx.generic(it, Vec::new()));
        let owner = cx.lower(ty);
        cx.current().value = owner;
        cx.define(BindingKind::Function, name, node, |cx| {
            receiver
                .field("name")
                .into_iter()
                .for_each(|it| _ = cx.bind(BindingKind::Parameter, it, owner));
            function(cx, node);
        });
    });
    Some(())
}

fn function(cx: &mut Lowering, node: Node) {
    cx.body_starts(node.field("body"));
    generics(cx, node);
    for (name, parameter, ty) in declared(cx, node.parts_of("parameters")) {
        let is_rest = parameter.kind() == "variadic_parameter_declaration";
        let ty = if is_rest { cx.builtin("slice", &[ty]) } else { ty };
        let binding = cx.parameter(name, parameter, Some(ty));
        cx.mark(binding, Traits::REST, is_rest);
    }
    let mut results = Vec::new();
    match node.field("result") {
        Some(list) if list.kind() == "parameter_list" => {
            for (name, _, ty) in declared(cx, list.parts()) {
                name.into_iter().for_each(|name| _ = cx.variable(name, Some(ty), ExprId::UNKNOWN));
                results.push(ty);
            }
        }
        result => results.extend(result.map(|it| cx.lower(it))),
    }
    let result = if results.len() > 1 {
        cx.tuple(results)
    } else {
        results.pop().unwrap_or(ExprId::NOTHING)
    };
    cx.returns(Some(result));
    node.field("body").into_iter().for_each(|body| _ = cx.body(body));
}

/// Each parameter of a list: its name if it has one, its declaration and its type.
fn declared<'t>(
    cx: &mut Lowering,
    list: Vec<Node<'t>>,
) -> Vec<(Option<Node<'t>>, Node<'t>, ExprId)> {
    let mut all = Vec::new();
    for parameter in list {
        let (ty, names) = (cx.field(parameter, "type"), parameter.fields("name"));
        all.extend(names.is_empty().then_some((None, parameter, ty)));
        all.extend(names.into_iter().map(|name| (Some(name), parameter, ty)));
    }
    all
}

fn variables(cx: &mut Lowering, node: Node, names: Vec<Node>, right: Option<Node>) {
    let declared = cx.optional(node, "type");
    let nodes = right
        .map(|it| if it.kind() == "expression_list" { it.parts() } else { vec![it] })
        .unwrap_or_default();
    let values = cx.each(nodes.iter().copied());
    // A constant with no value repeats the one before it, and has its type.
    let before =
        cx.bindings().next().filter(|_| node.kind() == "const_spec").map(|it| cx[it].value);
    for (index, name) in names.iter().enumerate() {
        let value = match values[..] {
            [] => before.unwrap_or_default(),
            [all] if names.len() > 1 && nodes[0].kind() == "call_expression" => cx.nth(all, index),
            _ => values.get(index).copied().unwrap_or(ExprId::PRIMITIVE),
        };
        if names.len() > 1 && is_declared_here(cx, *name) {
            cx.lower(*name);
            continue;
        }
        let binding = cx.variable(*name, declared, value);
        cx.visible_from(binding, cx.end(node));
    }
}

/// `:=` only assigns to a name that its block has already. A function's body has the parameters.
fn is_declared_here(cx: &Lowering, name: Node) -> bool {
    const NEAREST: usize = 500;
    let block = cx.scope();
    let function = cx[block].parent.filter(|it| cx[*it].kind == ScopeKind::Function);
    let is_here = |it: &Binding| it.scope == block || Some(it.scope) == function;
    cx[block].kind.is_local()
        && cx.bindings().take(NEAREST).any(|it| is_here(&cx[it]) && cx[it].name == cx.text(name))
}

fn type_switch(cx: &mut Lowering, node: Node) -> ExprId {
    cx.field(node, "initializer");
    let (value, alias) = (cx.field(node, "value"), node.field("alias").and_then(NodeExt::first));
    if let Some(alias) = alias {
        let binding = cx.variable(alias, None, value);
        cx.visible_from(binding, node.field("value").map_or(0, |it| cx.end(it)));
    }
    for case in node.parts().into_iter().filter(|it| it.kind().ends_with("_case")) {
        if let (Some(alias), [only]) = (alias, &cx.each(case.fields("type"))[..]) {
            cx.narrow(alias, *only, cx.start(case)..cx.end(case));
        }
        cx.within(ScopeKind::Block, case, |cx| cx.others(case, &["type"]));
    }
    ExprId::UNKNOWN
}

fn call(cx: &mut Lowering, node: Node) -> ExprId {
    let (callee, nodes) = (cx.field(node, "function"), node.parts_of("arguments"));
    let generics = cx.each(node.parts_of("type_arguments"));
    let argument = |it: &Node| Argument {
        is_spread: it.kind() == "variadic_argument",
        ..cx.lower(*it).into()
    };
    let arguments: Vec<Argument> = nodes.iter().map(argument).collect();
    let first = arguments.first().map(|it| it.value).unwrap_or_default();
    let result = cx.generic_call(callee, generics, arguments);
    match cx.text_of(node, "function") {
        "new" | "make" => first,
        name if PRIMITIVES.contains(&name) => ExprId::PRIMITIVE,
        // `(*T)(value)` converts, and `T` is no call.
        name if name.starts_with('(') => {
            cx.set_role(callee, Role::Other);
            result
        }
        _ => result,
    }
}

/// The braces of a literal of the type `ty`. Inner ones may leave their type out.
fn literal(cx: &mut Lowering, body: Node, ty: ExprId) {
    let inner =
        |cx: &mut Lowering, node: Option<Node>, member: &str| match node.and_then(NodeExt::first) {
            Some(braces) if braces.kind() == "literal_value" => {
                let ty = cx.implied_member(ty, member);
                cx.nested(|cx| literal(cx, braces, ty));
            }
            Some(name) if name.kind() == "identifier" && member == "__key" => _ = cx.key(ty, name),
            value => value.into_iter().for_each(|it| _ = cx.lower(it)),
        };
    for element in body.parts() {
        inner(cx, element.field("key"), "__key");
        inner(cx, Some(element.field("value").unwrap_or(element)), "__item");
    }
}
