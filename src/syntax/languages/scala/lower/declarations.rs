//! Scala's packages, imports, classes, objects and their members.

use foldhash::HashMap;
use tree_sitter::Node;

use super::{CONSTRUCTOR, call, pattern};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeKind, Space, Text, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "compilation_unit" => _ = members(cx, node),
        "package_clause" | "package_object" => {
            let name = node.field("name")?;
            let inner = cx.namespace(cx.text(name), node, |cx| {
                // Its own code sees what a package object inherits.
                for base in node.field("extend").map(|it| it.fields("type")).unwrap_or_default() {
                    let value = cx.lower(base);
                    cx.set_role(value, Role::Inherits);
                    cx.glob(base, value);
                }
                node.field("body").into_iter().for_each(|body| _ = members(cx, body));
            });
            // Other code finds a package by its path, and not through this binding.
            let binding =
                cx.bind(BindingKind::Module, name.parts().pop().unwrap_or(name), ExprId::UNKNOWN);
            cx.mark(binding, Traits::PRIVATE | Traits::UNSEEN, true);
            cx[binding].inner = Some(inner);
        }
        "import_declaration" | "export_declaration" => {
            let (tokens, traits) =
                (node.tokens(), if node.has("export") { Traits::empty() } else { Traits::PRIVATE });
            for clause in tokens.get(1..)?.split(|it| it.kind() == ",") {
                cx.marking(traits, |cx| cx.with_role(Role::Import, |cx| import(cx, clause)));
            }
        }
        "class_definition" | "trait_definition" | "enum_definition" | "full_enum_case" => {
            class(cx, node)?
        }
        "object_definition" | "simple_enum_case" => {
            let traits = modifiers(cx, node);
            let binding = cx
                .define(BindingKind::Type, node.field("name")?, node, |cx| _ = template(cx, node));
            let value = cx.push(Expr::Object(cx[binding].inner?));
            (cx[binding].kind, cx[binding].value) = (BindingKind::Value, value);
            cx.mark(binding, traits | Traits::TYPED | Traits::COMPANION, true);
        }
        "type_definition" => {
            let traits = modifiers(cx, node);
            let binding = cx.alias(node.field("name")?, node, |cx| {
                generics(cx, node.field("type_parameters"));
                let bounds = cx.each(node.fields("bound")).pop();
                cx.optional(node, "type").or(bounds).unwrap_or_default()
            });
            cx.mark(binding, traits | Traits::NO_VALUE, true);
        }
        "function_definition" | "function_declaration" => _ = function(cx, node, None)?,
        "extension_definition" => {
            let body = node.fields("body").into_iter();
            for member in
                body.flat_map(|it| if it.field("name").is_some() { vec![it] } else { it.parts() })
            {
                function(cx, member, Some(node));
            }
        }
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
            let (traits, declared) = (modifiers(cx, node), cx.optional(node, "type"));
            let is_local = cx.current().kind.is_local();
            let value = node
                .field("value")
                .map(|it| if is_local { cx.lower(it) } else { cx.body(it) })
                .unwrap_or_default();
            let targets = node.fields("pattern").into_iter().chain(node.fields("name"));
            for target in targets
                .flat_map(|it| if it.kind() == "identifiers" { it.parts() } else { vec![it] })
            {
                cx.marking(traits | Traits::PROPERTY, |cx| {
                    match target.kind().ends_with("identifier") {
                        true => _ = cx.variable(target, declared, value),
                        false => _ = pattern(cx, target, declared.unwrap_or(value), 0),
                    }
                });
            }
        }
        "given_definition" => given(cx, node),
        "self_type" => {
            let (parts, this) = (node.parts(), cx.this());
            let alias = cx.variable(*parts.first()?, Some(this), ExprId::UNKNOWN);
            cx.mark(alias, Traits::PRIVATE, true);
            // The body can use the members of the types that it requires.
            for required in cx.each(parts[1..].to_vec()) {
                cx.glob(node, required);
            }
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// Lowers a run of definitions, and gives the value of the last. A `package` clause holds the rest.
pub(super) fn members(cx: &mut Lowering, node: Node) -> ExprId {
    let (mut scope, mut value) = (cx.scope(), ExprId::UNKNOWN);
    for part in node.parts() {
        match part
            .field("name")
            .filter(|_| part.kind() == "package_clause" && part.field("body").is_none())
        {
            Some(name) => {
                let is_first = scope == cx.scope();
                scope = cx.inside(scope, |cx| cx.namespace(cx.text(name), part, |_| {}));
                cx[scope].at = if is_first { 0 } else { cx[scope].at };
            }
            None => value = cx.inside(scope, |cx| cx.lower(part)),
        }
    }
    if node.has("object_definition") {
        cx.inside(scope, |cx| pair_companions(cx, node));
    }
    value
}

/// As a term, the name of a class means its companion, which can build a case class.
fn pair_companions(cx: &mut Lowering, node: Node) {
    let all = cx.bound_since(node);
    let objects = all.iter().filter(|it| cx[**it].has(Traits::COMPANION));
    let objects: HashMap<Text, BindingId> = objects.map(|it| (cx[*it].name.clone(), *it)).collect();
    let mut constructors = HashMap::default();
    let start = cx.start(node);
    for binding in
        cx.bindings().take_while(|it| cx[*it].at >= start).filter(|it| cx[*it].name == "copy")
    {
        if cx[binding].has(Traits::STATIC) {
            constructors.insert(cx[binding].scope, binding);
        }
    }
    for class in all {
        let Some(object) =
            objects.get(&cx[class].name).filter(|_| cx[class].kind == BindingKind::Type)
        else {
            continue;
        };
        cx.mark(class, Traits::NO_VALUE, true);
        let (Some(inner), Some(companion)) = (cx[class].inner, cx[*object].inner) else { continue };
        if let Some(constructor) = constructors.get(&inner) {
            cx.inside(companion, |cx| cx.also_named(*constructor, "apply"));
        }
        // The cases of an enum are members of its companion.
        if cx[inner].name == "enum" {
            let cases = cx.push(Expr::Object(inner));
            cx[companion].bases.push(cases);
        }
    }
}

/// Also lowers the annotations.
fn modifiers(cx: &mut Lowering, node: Node) -> Traits {
    cx.each(node.parts().into_iter().filter(|it| it.kind() == "annotation"));
    let Some(all) = node.find("modifiers") else { return Traits::empty() };
    let is_private = cx.current().kind == ScopeKind::Type
        && all.parts().iter().any(|it| cx.text(*it) == "private");
    let marks = [(is_private, Traits::PRIVATE), (all.has("override"), Traits::OVERRIDE)];
    marks.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

fn import(cx: &mut Lowering, tokens: &[Node]) -> Option<()> {
    let parts: Vec<Node> = tokens.iter().copied().filter(Node::is_named).collect();
    let (last, path) = parts.split_last()?;
    let texts: Vec<&str> =
        path.iter().map(|it| cx.text(*it)).filter(|it| *it != "_root_").collect();
    let package = texts.iter().take_while(|it| !it.starts_with(char::is_uppercase)).count();
    let module = cx.module(&texts[..package].join("."), *parts.first()?);
    texts.get(package).into_iter().for_each(|name| cx.takes(module, name));
    // A longer path that starts as a package's does is taken to start at the root.
    let is_absolute = path.is_empty()
        || cx.text(path[0]) == "_root_"
        || (package > 0 && texts.len() > 1 && !cx.has_local(texts[0]));
    let mut of = is_absolute.then(|| cx.push(Expr::Namespace("".into())));
    for name in path {
        of = match of {
            _ if cx.text(*name) == "_root_" => of,
            Some(of) => Some(cx.member(of, *name, Space::Value)),
            None => Some(cx.lower(*name)),
        };
    }
    for selector in if last.kind() == "namespace_selectors" { last.parts() } else { vec![*last] } {
        let (name, alias) = (
            selector.field("name").unwrap_or(selector),
            selector.field("alias").unwrap_or(selector),
        );
        if selector.kind() == "namespace_wildcard" {
            cx.glob(selector, of?);
        } else if name.kind().ends_with("identifier") {
            if package == texts.len() {
                cx.takes(module, cx.text(name));
            }
            let target = cx.member(of?, name, Space::Any);
            cx.import(alias, target);
        }
    }
    Some(())
}

pub(super) fn generics(cx: &mut Lowering, list: Option<Node>) {
    let mut last = None;
    for part in list.map(NodeExt::parts).unwrap_or_default() {
        let flat =
            if part.kind().ends_with("variant_type_parameter") { part.parts() } else { vec![part] };
        for part in flat {
            match (part.kind(), last) {
                ("identifier" | "wildcard", _) => last = Some(cx.generic(part, Vec::new())),
                ("upper_bound", Some(generic)) => cx[generic].value = cx.lower(part),
                ("type_parameters", _) => {}
                _ => _ = cx.lower(part),
            }
        }
    }
}

fn class(cx: &mut Lowering, node: Node) -> Option<()> {
    let (traits, outer) = (modifiers(cx, node), cx.scope());
    let is_implicit = node.find("modifiers").is_some_and(|it| it.has("implicit"));
    let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
        generics(cx, node.field("type_parameters"));
        let wrapped =
            template(cx, node).and_then(|it| cx[cx[it].inner?].parameters.first().copied());
        // The methods of an implicit class extend the type of its parameter.
        let (Some(wrapped), Some(body), true) = (wrapped, node.field("body"), is_implicit) else {
            return;
        };
        for method in cx.bound_since(body) {
            if cx[method].kind == BindingKind::Function && !cx[method].has(Traits::PRIVATE) {
                cx.inside(outer, |cx| cx.offer_as_extension(method, node, cx[wrapped].value, 0));
            }
        }
    });
    cx.mark(binding, traits, true);
    cx.mark(binding, Traits::INTERFACE, node.kind() == "trait_definition");
    Some(())
}

/// The constructor, supertypes and body of the current class or object.
fn template(cx: &mut Lowering, node: Node) -> Option<BindingId> {
    let (class, body) = (cx.scope(), node.fields("body").pop());
    let is_case = node.has("case") || node.kind() == "full_enum_case";
    cx.body_starts(body);
    if node.kind() == "enum_definition" {
        cx.current().name = "enum".into();
    }
    let lists = node.fields("class_parameters");
    let constructor = lists.first().map(|first| {
        cx.define_as(BindingKind::Function, CONSTRUCTOR, (*first, *first), |cx| {
            let built = cx.push(Expr::Object(class));
            for (written, parameter) in signature(cx, &lists, |_| Some(built)) {
                let (traits, name) = (modifiers(cx, written), cx[parameter].name.clone());
                let member = cx.inside(class, |cx| cx.also_named(parameter, &name));
                if is_case || written.has("val") || written.has("var") {
                    (cx[member].kind, cx[member].traits) =
                        (BindingKind::Value, traits | Traits::TYPED | Traits::PROPERTY);
                }
            }
        })
    });
    if let Some(constructor) =
        constructor.map(|it| cx.mark(it, Traits::STATIC, true)).filter(|_| is_case)
    {
        let copy = cx.also_named(constructor, "copy");
        cx.mark(copy, Traits::OPTIONAL, true);
        cx.takes_apart_as(constructor);
    }
    let extends = node.field("extend");
    let written = extends.map(|it| it.fields("type")).unwrap_or_default().into_iter();
    written
        .flat_map(|it| if it.kind() == "compound_type" { it.parts() } else { vec![it] })
        .for_each(|it| _ = cx.base(it));
    if let Some(outer) =
        cx[class].parent.filter(|_| extends.is_none() && node.kind().ends_with("enum_case"))
    {
        let base = cx.push(Expr::Object(outer));
        cx.current().bases.push(base);
    }
    let inner = constructor.and_then(|it| cx[it].inner).unwrap_or(class);
    for list in extends.map(|it| it.fields("arguments")).unwrap_or_default() {
        let base = cx.current().bases.first().copied().unwrap_or_default();
        let callee = cx.implied_member(base, CONSTRUCTOR);
        cx.inside(inner, |cx| call(cx, callee, Vec::new(), list));
    }
    cx.field(node, "derive");
    body.into_iter().for_each(|body| _ = members(cx, body));
    constructor
}

/// Declares the parameters and the result of the current function. It takes the first of its
/// `lists`, and returns a function for each further one that is not implicit.
fn signature<'t>(
    cx: &mut Lowering,
    lists: &[Node<'t>],
    result: impl FnOnce(&mut Lowering) -> Option<ExprId>,
) -> Vec<(Node<'t>, BindingId)> {
    let (mut all, mut taken) = (Vec::new(), Vec::new());
    for list in lists {
        if list.kind() == "type_parameters" {
            generics(cx, Some(*list));
            continue;
        }
        for written in list.parts() {
            if !written.kind().ends_with("parameter") {
                cx.lower(written);
                continue;
            }
            let (declared, default) = (
                cx.optional(written, "type"),
                written.field("default_value").map(|it| cx.body(it)),
            );
            let parameter = cx.parameter(written.field("name"), written, declared);
            cx.mark(parameter, Traits::OPTIONAL, default.is_some());
            cx.mark(parameter, Traits::REST, written.has("repeated_parameter_type"));
            all.push((written, parameter));
        }
        let parameters = std::mem::take(&mut cx.current().parameters);
        if !list.has("implicit") && !list.has("using") {
            taken.push((*list, parameters));
        }
    }
    let mut result = result(cx);
    for (list, parameters) in taken.drain(taken.len().min(1)..).rev() {
        result = Some(cx.lambda(list, |cx| {
            cx.current().parameters = parameters;
            cx.returns(result.or(Some(ExprId::UNKNOWN)));
        }));
    }
    cx.current().parameters = taken.pop().map(|it| it.1).unwrap_or_default();
    cx.returns(result);
    all
}

/// `extension` is the `extension` clause around it.
fn function(cx: &mut Lowering, node: Node, extension: Option<Node>) -> Option<BindingId> {
    let (name, lists, traits) =
        (node.field("name")?, node.fields("parameters"), modifiers(cx, node));
    let mut receiver = None;
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        if let Some(extension) = extension {
            generics(cx, extension.field("type_parameters"));
            receiver = signature(cx, &extension.fields("parameters"), |_| None)
                .first()
                .map(|it| cx[it.1].value);
        }
        let mut declared = None;
        signature(cx, &lists, |cx| {
            declared = cx.optional(node, "return_type");
            declared
        });
        let value = node.field("body").map(|it| cx.body(it)).unwrap_or_default();
        declared.into_iter().for_each(|declared| cx.expect(value, |_| declared));
        cx.result(value);
    });
    let has_list =
        lists.iter().any(|it| it.kind() == "parameters" && !it.has("implicit") && !it.has("using"));
    cx.mark(binding, traits, true);
    cx.mark(binding, Traits::PROPERTY, !has_list && cx.text(name) != "apply");
    cx.mark(binding, Traits::BODILESS, node.kind() == "function_declaration");
    if cx.text(name) == "this" {
        cx[binding].name = CONSTRUCTOR.into();
        cx.mark(binding, Traits::STATIC, true);
    }
    receiver.into_iter().for_each(|receiver| cx.offer_as_extension(binding, node, receiver, 0));
    Some(binding)
}

fn given(cx: &mut Lowering, node: Node) {
    let mut declared = ExprId::UNKNOWN;
    cx.lambda(node, |cx| {
        generics(cx, node.field("type_parameters"));
        signature(cx, &node.fields("parameters"), |_| None);
        let bases = cx.each(node.fields("return_type"));
        declared = cx.all(bases.clone());
        cx.returns(Some(declared));
        match node.field("body") {
            Some(body) if body.kind().ends_with("template_body") => {
                cx.within(ScopeKind::Type, body, |cx| {
                    cx.current().bases = bases;
                    members(cx, body);
                });
            }
            Some(body) => {
                let value = cx.body(body);
                cx.result(value);
            }
            None => {}
        }
    });
    node.field("name")
        .into_iter()
        .for_each(|name| _ = cx.variable(name, Some(declared), ExprId::UNKNOWN));
}
