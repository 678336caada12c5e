//! The declarations of C and C++.

use tree_sitter::Node;

use super::types::{self, Declarator};
use super::{CONSTRUCTOR, initial_value};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Traits,
};

/// GoogleTest's macros whose body is a method of the class that they name first.
const FIXTURE_MACROS: [&str; 4] = ["TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];

/// `template` is the list of template parameters above the declaration.
pub(super) fn lower(cx: &mut Lowering, node: Node, template: Option<Node>) -> Option<ExprId> {
    match node.kind() {
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
            return Some(class(cx, node, template));
        }
        "template_declaration" => {
            let inner = node.parts().pop()?;
            lower(cx, inner, template.or(node.field("parameters")))
                .unwrap_or_else(|| cx.lower(inner));
        }
        "function_definition" | "declaration" | "field_declaration" => {
            declaration(cx, node, template)
        }
        "type_definition" => {
            let base = types::written(cx, node.field("type"));
            for declarator in node.fields("declarator") {
                let declarator = Declarator::of(Some(declarator));
                cx.alias(declarator.name?, declarator.name?, |cx| declarator.type_from(cx, base));
            }
        }
        "alias_declaration" => {
            cx.alias(node.field("name")?, node, |cx| {
                generics(cx, template);
                cx.field(node, "type")
            });
        }
        "namespace_definition" => {
            let names = node
                .field("name")
                .map(|it| if it.named_child_count() > 0 { it.parts() } else { vec![it] });
            match (&names.unwrap_or_default()[..], node.has("inline")) {
                ([], _) => _ = cx.marking(Traits::PRIVATE, |cx| cx.field(node, "body")),
                (_, true) => _ = cx.field(node, "body"),
                (names, false) => namespace(cx, names, node),
            }
        }
        "namespace_alias_definition" => {
            let path = node.parts().pop()?;
            let names = if path.named_child_count() > 0 { path.parts() } else { vec![path] };
            let first = cx.name(*names.first()?, Space::Type);
            let target = names[1..].iter().fold(first, |of, it| cx.member(of, *it, Space::Type));
            cx.import(node.field("name")?, target);
        }
        "using_declaration" => {
            let (path, is_glob) = (node.parts().pop()?, node.has("namespace") || node.has("enum"));
            let space = if is_glob { Space::Type } else { Space::Any };
            let target = cx.with_role(Role::Import, |cx| types::name(cx, path, space));
            let last = std::iter::successors(Some(path), |it| it.field("name")).last()?;
            _ = if is_glob { cx.glob(node, target) } else { cx.import(last, target) };
        }
        "friend_declaration" => {
            let friend = node.parts().pop()?;
            match friend.kind() {
                "declaration" | "function_definition" => {
                    let outer = cx.enclosing(|it| !it.kind.has_members())?;
                    cx.inside(outer, |cx| declaration(cx, friend, template));
                }
                _ => _ = types::written(cx, Some(friend)),
            }
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// The parameters of a function declarator, a lambda or a `catch`.
pub(super) fn parameters(cx: &mut Lowering, function: Option<Node>) {
    let Some(list) = function.and_then(|it| it.field("parameters")) else { return };
    for node in list.parts() {
        let declarator = Declarator::of(node.field("declarator"));
        if cx.text(node) == "void" {
            continue;
        }
        let base = types::written(cx, node.field("type"));
        let ty = declarator.type_from(cx, base);
        let has_default = cx.optional(node, "default_value").is_some();
        let is_auto = cx.text_of(node, "type") == "auto";
        let binding = cx.parameter(declarator.name, node, Some(ty).filter(|_| !is_auto));
        cx.mark(binding, Traits::OPTIONAL, has_default);
        cx.mark(binding, Traits::REST, node.kind().starts_with("variadic"));
    }
    if let Some(dots) = list.find("...") {
        let binding = cx.parameter(None, dots, Some(ExprId::UNKNOWN));
        cx.mark(binding, Traits::REST, true);
    }
}

pub(super) fn loop_variable(cx: &mut Lowering, node: Node, item: ExprId) {
    let base = types::written(cx, node.field("type"));
    variable(cx, node, &Declarator::of(node.field("declarator")), base, Some(item));
}

fn namespace(cx: &mut Lowering, names: &[Node], node: Node) {
    let Some((name, rest)) = names.split_first().filter(|_| names.len() < 32) else {
        cx.field(node, "body");
        return;
    };
    let binding = cx.bind(BindingKind::Module, *name, ExprId::UNKNOWN);
    cx[binding].inner = Some(cx.namespace(cx.text(*name), *name, |cx| namespace(cx, rest, node)));
}

fn generics(cx: &mut Lowering, template: Option<Node>) {
    for parameter in template.map(NodeExt::parts).unwrap_or_default() {
        cx.others(parameter, &["name", "declarator"]);
        let declared = Declarator::of(parameter.field("declarator")).name;
        let name = declared.or(parameter.field("name")).or(parameter.find("type_identifier"));
        cx.generic(name.unwrap_or(parameter), Vec::new());
    }
}

fn class(cx: &mut Lowering, node: Node, template: Option<Node>) -> ExprId {
    let (written, is_enum) = (node.field("name"), node.kind() == "enum_specifier");
    let Some(body) = node.field("body") else {
        let is_alone = node.next_sibling().is_some_and(|it| it.kind() == ";");
        // A class that is declared inside another has its body in an extension of that one.
        if let Some(name) = written.filter(|_| is_alone && cx.current().kind == ScopeKind::Type) {
            let binding = cx.bind(BindingKind::Type, name, ExprId::UNKNOWN);
            cx.mark(binding, Traits::BODILESS, true);
            return ExprId::UNKNOWN;
        }
        let role = if is_alone { Role::Definition } else { Role::Other };
        let named = written.map(|it| cx.with_role(role, |cx| types::name(cx, it, Space::Tag)));
        return cx.instance(named.unwrap_or_default(), Vec::new());
    };
    let mut constants = Vec::new();
    let mut inside = |cx: &mut Lowering| {
        cx.body_starts(Some(body));
        generics(cx, template);
        for base in node.find("base_class_clause").map(NodeExt::parts).unwrap_or_default() {
            if base.kind() != "access_specifier" {
                let base = types::written(cx, Some(base));
                cx.set_role(base, Role::Inherits);
                cx.current().bases.push(base);
            }
        }
        if is_enum { enumerators(cx, body, &mut constants) } else { _ = cx.children(body) }
    };
    let scope = match written.map(|it| types::qualifier(cx, it)) {
        None => cx.within(ScopeKind::Object, node, inside),
        Some((owner, name)) => {
            cx.field(name, "arguments");
            let word = name.field("name").unwrap_or(name);
            let mut define =
                |cx: &mut Lowering| cx.define(BindingKind::Type, word, node, &mut inside);
            // In C, a struct inside another is as visible as the outer one.
            let is_c = !cx.has_bare_members();
            let home = cx.enclosing(|it| !is_c || !it.kind.has_members()).unwrap_or_default();
            let binding = match owner {
                Some(owner) => extension(cx, node, owner, word, None, define),
                None => cx.inside(home, &mut define),
            };
            cx.mark(binding, Traits::NO_VALUE, is_c);
            cx[binding].inner.unwrap_or_default()
        }
    };
    let instance = cx.push(Expr::Object(scope));
    if !node.has("class") && !node.has("struct") {
        let is_c = !cx.has_bare_members();
        let home = cx.enclosing(|it| !is_c || !it.kind.has_members()).unwrap_or_default();
        for name in constants {
            let constant = cx.implied_member(instance, cx.text(name));
            cx.inside(home, |cx| cx.import(name, constant));
        }
    }
    instance
}

fn enumerators<'t>(cx: &mut Lowering, list: Node<'t>, names: &mut Vec<Node<'t>>) {
    let mut pending = vec![list];
    while let Some(node) = pending.pop() {
        match (node.kind(), node.field("name")) {
            ("enumerator", Some(name)) => {
                cx.field(node, "value");
                cx.variable(name, Some(ExprId::PRIMITIVE), ExprId::UNKNOWN);
                names.push(name);
            }
            _ => pending.extend(node.parts().into_iter().rev()),
        }
    }
}

/// Runs `define` for something that is written outside its class, as `owner::name`.
fn extension(
    cx: &mut Lowering,
    node: Node,
    owner: ExprId,
    name: Node,
    template: Option<Node>,
    define: impl FnOnce(&mut Lowering) -> BindingId,
) -> BindingId {
    let mut binding = BindingId::default();
    cx.within(ScopeKind::Extension, node, |cx| {
        cx.body_starts(Some(name));
        generics(cx, template);
        cx.current().value = cx.instance(owner, Vec::new());
        binding = define(cx);
    });
    binding
}

fn declaration(cx: &mut Lowering, node: Node, template: Option<Node>) {
    let declarators: Vec<Declarator> =
        node.fields("declarator").into_iter().map(|it| Declarator::of(Some(it))).collect();
    let is_local = cx.current().kind.is_local();
    let is_function = |it: &Declarator| it.function.is_some() && !it.is_indirect;
    match &declarators[..] {
        // A macro that loops, such as `for_each(item, list) { … }`.
        [only] if is_local && node.kind() == "function_definition" => {
            cx.field(node, "type");
            cx.each(only.name);
            only.function.into_iter().for_each(|it| arguments(cx, it));
            cx.field(node, "body");
            return;
        }
        [only] if is_function(only) && !(is_local && cx.has_bare_members()) => {
            return function(cx, node, only, template);
        }
        _ => {}
    }
    let written = node.field("type");
    let base = match written {
        Some(class) if class.kind().ends_with("_specifier") && class.field("body").is_some() => {
            self::class(cx, class, template)
        }
        _ => types::written(cx, written),
    };
    if declarators.is_empty()
        && written.is_some_and(|it| it.field("body").is_some() && it.field("name").is_none())
    {
        // The members of an unnamed struct or union belong to the type around it.
        cx.current().bases.push(base);
    }
    for declarator in &declarators {
        let value = node
            .field("default_value")
            .or(node.field("value"))
            .map(|it| initial_value(cx, Some(it), base));
        variable(cx, node, declarator, base, value);
    }
}

/// In a function, `Type name(a, b)` builds a variable, although it parses as a prototype.
fn arguments(cx: &mut Lowering, function: Node) {
    let mut pending = function.parts_of("parameters");
    while let Some(node) = pending.pop() {
        match node.kind() {
            "type_identifier" | "identifier" | "qualified_identifier" | "template_type" => {
                let name = types::name(cx, node, Space::Any);
                let next = node.next_named_sibling().map_or("", |it| it.kind());
                if next.contains("function_declarator") || next.contains("parenthesized") {
                    cx.set_role(name, Role::Call);
                }
            }
            _ => pending.extend(node.parts()),
        }
    }
}

fn variable(
    cx: &mut Lowering,
    node: Node,
    declarator: &Declarator,
    base: ExprId,
    given: Option<ExprId>,
) {
    let Some(written) = declarator.name else { return };
    let ty = match declarator
        .function
        .filter(|_| !declarator.is_indirect && cx.current().kind.is_local())
    {
        Some(function) => {
            arguments(cx, function);
            declarator.result(cx, base)
        }
        None => declarator.type_from(cx, base),
    };
    let value = given.unwrap_or_else(|| initial_value(cx, declarator.value, ty));
    if written.kind() == "structured_binding_declarator" {
        for (name, member) in written
            .parts()
            .into_iter()
            .zip(["first", "second"].into_iter().chain(std::iter::repeat("")))
        {
            let value = cx.implied_member(value, member);
            cx.variable(name, None, value);
        }
        return;
    }
    let declared = Some(ty)
        .filter(|_| node.field("type").is_none_or(|it| it.kind() != "placeholder_type_specifier"));
    let binding = match types::qualifier(cx, written) {
        (Some(owner), name) => {
            extension(cx, node, owner, name, None, |cx| cx.variable(name, declared, value))
        }
        (None, name) => cx.variable(name, declared, value),
    };
    cx.visible_from(binding, cx.start(written));
    storage(cx, binding, node);
}

fn storage(cx: &mut Lowering, binding: BindingId, node: Node) {
    let has = |word: &str| {
        node.parts().iter().any(|it| it.kind() == "storage_class_specifier" && cx.text(*it) == word)
    };
    let (is_static, is_extern) = (has("static"), has("extern"));
    let is_member = cx[cx[binding].scope].kind.has_members();
    cx.mark(binding, if is_member { Traits::STATIC } else { Traits::PRIVATE }, is_static);
    cx.mark(binding, Traits::BODILESS, is_extern && cx[binding].kind == BindingKind::Value);
}

fn function(cx: &mut Lowering, node: Node, declarator: &Declarator, template: Option<Node>) {
    let Some((written, head)) = declarator.name.zip(declarator.function) else { return };
    if FIXTURE_MACROS.contains(&cx.text(written))
        && let Some(fixture) = head.parts_of("parameters").first().and_then(|it| it.field("type"))
    {
        let (owner, name) = (
            types::name(cx, fixture, Space::Type),
            head.parts_of("parameters").pop().unwrap_or(head),
        );
        let body =
            |cx: &mut Lowering| node.field("body").into_iter().for_each(|it| _ = cx.body(it));
        extension(cx, node, owner, name, None, |cx| {
            cx.define(BindingKind::Function, name, node, body)
        });
        return;
    }
    let (owner, last) = types::qualifier(cx, written);
    let name = last.field("name").unwrap_or(last);
    let define = |cx: &mut Lowering, template| {
        cx.define(BindingKind::Function, name, node, |cx| {
            generics(cx, template);
            let base = types::written(cx, node.field("type").or(name.field("type")));
            let trailing = head.find("trailing_return_type").map(|it| cx.lower(it));
            let result = trailing.unwrap_or_else(|| declarator.result(cx, base));
            cx.returns(
                Some(result).filter(|_| trailing.is_some() || cx.text_of(node, "type") != "auto"),
            );
            parameters(cx, Some(head));
            node.find("field_initializer_list").into_iter().for_each(|it| initializers(cx, it));
            node.field("body")
                .or(node.find("try_statement"))
                .into_iter()
                .for_each(|it| _ = cx.body(it));
        })
    };
    let binding = match owner {
        Some(owner) => extension(cx, node, owner, name, template, |cx| define(cx, None)),
        None => define(cx, template),
    };
    storage(cx, binding, node);
    cx.mark(binding, Traits::BODILESS, node.field("body").is_none());
    cx.mark(binding, Traits::OVERRIDE, head.has("virtual_specifier"));
    let home = cx[binding].scope;
    if name.kind() == "operator_name" {
        cx[binding].name = cx.text(name).replace(' ', "").into();
    } else if node.field("type").is_none()
        && cx[home].kind.has_members()
        && is_class_name(cx, written, name)
    {
        let word = name.first().unwrap_or(name);
        cx[binding].name = if word == name { CONSTRUCTOR } else { "<drop>" }.into();
        cx.mark(binding, Traits::NAMED_BY_TYPE, true);
        cx.with_role(Role::Definition, |cx| cx.inside(home, |cx| cx.name(word, Space::Tag)));
    }
}

/// Whether a function without a type is named as its class is, and so is no macro.
fn is_class_name(cx: &Lowering, written: Node, name: Node) -> bool {
    let word = cx.text(name).trim_start_matches('~');
    let owner = cx[cx.scope()].owner.map(|it| &cx[it].name);
    written != name && cx.text(written).matches(word).count() > 1
        || owner.is_some_and(|it| it == word)
}

/// `: field(value), Base(value)`, where a parameter does not hide the field of its name.
fn initializers(cx: &mut Lowering, list: Node) {
    for initializer in list.parts() {
        let this = cx.this();
        for part in initializer.parts() {
            _ = match part.kind() {
                "field_identifier" => cx.key(this, part),
                "template_method" | "qualified_identifier" => types::name(cx, part, Space::Type),
                _ => cx.lower(part),
            };
        }
    }
}
