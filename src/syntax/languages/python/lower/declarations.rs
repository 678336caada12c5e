//! What binds a name in Python: definitions, imports, assignments and patterns.

use tree_sitter::Node;

use super::annotations::annotation;
use super::{element, last_name, quoted};
use crate::syntax::program::{
    BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space, Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "assignment" => return Some(assignment(cx, node)),
        "function_definition" => function(cx, node, &[])?,
        "class_definition" => class(cx, node)?,
        "decorated_definition" => {
            cx.others(node, &["definition"]);
            let decorators = node.parts().into_iter().filter(|it| it.kind() == "decorator");
            let names: Vec<&str> =
                decorators.map(|it| last_name(cx, it).trim_start_matches('@')).collect();
            match node.field("definition")? {
                definition if definition.kind() == "class_definition" => class(cx, definition)?,
                definition => function(cx, definition, &names)?,
            }
        }
        "type_alias_statement" => {
            let left = node.field("left")?.first()?;
            let name = if left.kind() == "generic_type" { left.first()? } else { left };
            cx.alias(name, node, |cx| {
                generics(cx, left.find("type_parameter"));
                node.field("right").map(|it| annotation(cx, it)).unwrap_or_default()
            });
        }
        "import_statement" => cx.with_role(Role::Import, |cx| import(cx, node)),
        "import_from_statement" => cx.with_role(Role::Import, |cx| import_from(cx, node))?,
        "future_import_statement" => {}
        "global_statement" | "nonlocal_statement" => {
            node.parts().into_iter().for_each(|name| cx.declare_outer(name));
            return None;
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

pub(super) fn lambda(cx: &mut Lowering, node: Node) -> ExprId {
    let scope = cx.within(ScopeKind::Function, node, |cx| {
        cx.body_starts(node.field("body"));
        node.parts_of("parameters").into_iter().for_each(|it| parameter(cx, it));
        let value = cx.field(node, "body");
        cx.result(value);
    });
    cx.push(Expr::Function(scope))
}

/// Binds the names in `target`, from the end of `after` on.
pub(super) fn assign(
    cx: &mut Lowering,
    target: Option<Node>,
    declared: Option<ExprId>,
    value: ExprId,
    after: Node,
) {
    let Some(target) = target else { return };
    match target.kind() {
        "identifier" if !cx.is_outer(target) => {
            let binding = cx.variable(target, declared, value);
            let is_in_comprehension = cx.current().kind == ScopeKind::Block;
            cx.assigned(binding, if is_in_comprehension { 0 } else { cx.end(after) });
            cx.mark(binding, Traits::PRIVATE, is_in_comprehension);
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            let (item, mut is_counted) = (element(cx, value), true);
            for (index, part) in target.parts().into_iter().enumerate() {
                let is_rest = part.kind().contains("splat");
                is_counted &= !is_rest;
                let nth = if is_counted { cx.nth(value, index) } else { ExprId::UNKNOWN };
                let value = if is_rest { cx.builtin("list", &[item]) } else { cx.or(nth, item) };
                let part = if is_rest { part.first() } else { Some(part) };
                cx.nested(|cx| assign(cx, part, None, value, after));
            }
        }
        _ => {
            cx.forget(target);
            match own_attribute(cx, target) {
                Some((class, name)) => {
                    cx.field(target, "object");
                    let binding = cx.inside(class, |cx| cx.variable(name, declared, value));
                    cx.mark(binding, Traits::ASSIGNED | Traits::UNSEEN, true);
                }
                None => drop(cx.lower(target)),
            }
        }
    }
}

pub(super) fn case_pattern(cx: &mut Lowering, node: Node) -> ExprId {
    pattern(cx, node, ExprId::UNKNOWN)
}

/// Binds a pattern's captures, and gives the type that it matches.
fn pattern(cx: &mut Lowering, node: Node, value: ExprId) -> ExprId {
    let parts = node.parts();
    let inner = |cx: &mut Lowering, node, value| cx.nested(|cx| pattern(cx, node, value));
    match (node.kind(), &parts[..]) {
        ("identifier", _) => assign(cx, Some(node), None, value, node),
        ("dotted_name" | "case_pattern", [only]) => return inner(cx, *only, value),
        ("dotted_name", _) => return dotted(cx, &parts),
        ("as_pattern", [matched, name]) => {
            let ty = inner(cx, *matched, value);
            assign(cx, Some(*name), None, ty, node);
        }
        ("class_pattern", [name, arguments @ ..]) => {
            let class = dotted(cx, &name.parts());
            let instance = cx.instance(class, Vec::new());
            for argument in arguments.iter().filter_map(|it| it.first()) {
                match (argument.kind(), &argument.parts()[..]) {
                    ("keyword_pattern", [name, rest @ ..]) => {
                        let member = cx.member(instance, *name, Space::Any);
                        rest.iter().for_each(|it| _ = inner(cx, *it, member));
                    }
                    _ => _ = inner(cx, argument, ExprId::UNKNOWN),
                }
            }
            return instance;
        }
        _ => parts.iter().for_each(|it| _ = inner(cx, *it, ExprId::UNKNOWN)),
    }
    ExprId::UNKNOWN
}

fn dotted(cx: &mut Lowering, names: &[Node]) -> ExprId {
    let Some((first, rest)) = names.split_first() else { return ExprId::UNKNOWN };
    let head = cx.name(*first, Space::Any);
    rest.iter().fold(head, |of, name| cx.member_after(of, *first, *name, Space::Any))
}

/// For `self.name` in a method: the class, and the name. While a method is lowered, its scope's name is
/// that of its receiver.
fn own_attribute<'t>(cx: &Lowering, target: Node<'t>) -> Option<(ScopeId, Node<'t>)> {
    let receiver = cx.text(target.field("object")?);
    let method = cx.enclosing(|it| it.kind == ScopeKind::Function && it.name == receiver)?;
    Some((cx[method].parent?, target.field("attribute")?))
}

fn assignment(cx: &mut Lowering, node: Node) -> ExprId {
    let (left, right, written) = (node.field("left"), node.field("right"), node.field("type"));
    let callee = right.and_then(|it| it.field("function")).map_or("", |it| last_name(cx, it));
    if let Some((target, value)) = left.zip(right) {
        quoted::in_assignment(cx, target, callee, value);
    }
    if let (Some(name), Some(call), "TypeVar") = (left, right, callee) {
        cx.field(call, "function");
        let arguments = call.parts_of("arguments").into_iter();
        let bound = arguments.into_iter().find(|it| cx.text_of(*it, "name") == "bound");
        let bound = bound.and_then(|it| it.field("value")).map(|it| annotation(cx, it));
        let binding = cx.bind(BindingKind::Generic, name, bound.unwrap_or_default());
        cx.mark(binding, Traits::TYPED, true);
        return ExprId::UNKNOWN;
    }
    let qualifier = written.map_or("", |it| last_name(cx, it));
    let declared = written.map(|it| annotation(cx, it));
    let declared = declared.filter(|_| !matches!(qualifier, "TypeAlias" | "Final" | "ClassVar"));
    let mut value = match right {
        Some(right) if qualifier == "TypeAlias" && right.kind() != "ellipsis" => {
            let ty = annotation(cx, right);
            cx.type_of(ty)
        }
        _ => cx.field(node, "right"),
    };
    if cx.current().kind == ScopeKind::Type && cx.current().name == "Enum" && right.is_some() {
        value = cx.this();
    }
    assign(cx, left, declared, value, node);
    value
}

fn import(cx: &mut Lowering, node: Node) {
    for item in node.fields("name") {
        let path = item.field("name").unwrap_or(item);
        let module = cx.module(cx.text(path), path);
        match (item.field("alias"), path.first()) {
            (Some(alias), _) => bind_import(cx, alias, module, node),
            (None, Some(first)) if first.byte_range() == path.byte_range() => {
                bind_import(cx, first, module, node)
            }
            (None, Some(first)) => {
                let package = cx.module(cx.text(first), first);
                bind_import(cx, first, package, node);
            }
            (None, None) => {}
        }
    }
}

fn import_from(cx: &mut Lowering, node: Node) -> Option<()> {
    let path = node.field("module_name")?;
    let module = cx.module(cx.text(path), path);
    if let Some(star) = node.find("wildcard_import") {
        cx.glob(star, module);
    }
    for item in node.fields("name") {
        let name = item.field("name").unwrap_or(item);
        cx.takes(module, cx.text(name));
        let member = cx.member(module, name, Space::Any);
        bind_import(cx, item.field("alias").unwrap_or(name), member, node);
    }
    Some(())
}

fn bind_import(cx: &mut Lowering, name: Node, target: ExprId, statement: Node) {
    let binding = cx.import(name, target);
    cx.assigned(binding, cx.end(statement));
}

fn class(cx: &mut Lowering, node: Node) -> Option<()> {
    let binding = cx.define(BindingKind::Type, node.field("name")?, node, |cx| {
        cx.body_starts(node.field("body"));
        generics(cx, node.field("type_parameters"));
        node.parts_of("superclasses").into_iter().for_each(|it| base(cx, it));
        node.field("body").into_iter().for_each(|body| _ = cx.children(body));
        cx.current().name = "".into();
    });
    if cx.current().kind != ScopeKind::File {
        cx.assigned(binding, cx.start(node.field("body")?));
    }
    Some(())
}

fn base(cx: &mut Lowering, node: Node) {
    if node.kind() == "keyword_argument" {
        cx.field(node, "value");
        return;
    }
    let base = annotation(cx, node);
    cx.set_role(base, Role::Inherits);
    let name = last_name(cx, node.field("value").unwrap_or(node));
    // The type variables in a class's bases are its parameters, in the order that `Generic` gives.
    let is_list = matches!(name, "Generic" | "Protocol");
    if let Expr::Instance { generics, .. } = &cx[base] {
        let (generics, at) =
            (generics.to_vec(), if is_list { 0 } else { cx.current().generics.len() });
        cx.current().generics.splice(at..at, generics);
    }
    // While an enum's body is lowered, its scope's name says that its values are its instances.
    if name.ends_with("Enum") || name.ends_with("Flag") {
        cx.current().name = "Enum".into();
    }
    if !is_list && !matches!(name, "object" | "ABC") {
        cx.current().bases.push(base);
    }
}

fn generics(cx: &mut Lowering, list: Option<Node>) {
    for parameter in
        list.map(NodeExt::parts).unwrap_or_default().into_iter().filter_map(NodeExt::first)
    {
        match &parameter.parts()[..] {
            [name, bound] => {
                let bound = annotation(cx, *bound);
                cx.generic(*name, vec![bound]);
            }
            _ => _ = cx.generic(parameter, Vec::new()),
        }
    }
}

fn function(cx: &mut Lowering, node: Node, decorators: &[&str]) -> Option<()> {
    let (name, body) = (node.field("name")?, node.field("body"));
    let has = |names: &[&str]| decorators.iter().any(|it| names.contains(it));
    let is_method = cx.current().kind == ScopeKind::Type;
    let binding = cx.define(BindingKind::Function, name, node, |cx| {
        cx.body_starts(body);
        generics(cx, node.field("type_parameters"));
        let mut parameters = node.parts_of("parameters").into_iter().peekable();
        let is_receiver =
            |it: &Node| is_method && !has(&["staticmethod"]) && !cx.text(*it).starts_with('*');
        if let Some(receiver) = parameters.next_if(is_receiver) {
            let is_class = has(&["classmethod"])
                || matches!(cx.text(name), "__new__" | "__init_subclass__" | "__class_getitem__");
            receiver.field("type").into_iter().for_each(|it| _ = annotation(cx, it));
            let (name, this) = (receiver.first().unwrap_or(receiver), cx.this());
            let value = if is_class { cx.type_of(this) } else { this };
            cx.bind(BindingKind::Parameter, name, value);
            cx.current().name = cx.text(name).into();
        }
        let mut traits = Traits::empty();
        for node in parameters {
            cx.marking(traits, |cx| parameter(cx, node));
            traits
                .set(Traits::NAMED_ONLY, !traits.is_empty() || node.kind() == "keyword_separator");
        }
        let declared = node.field("return_type").map(|it| annotation(cx, it));
        cx.returns(declared);
        body.into_iter().for_each(|body| _ = cx.children(body));
        cx.current().name = "".into();
    });
    let is_property =
        decorators.iter().any(|it| it.ends_with("property") || matches!(*it, "setter" | "deleter"));
    cx.mark(binding, Traits::PROPERTY, is_property);
    cx.mark(binding, Traits::BODILESS, has(&["overload"]));
    cx.mark(binding, Traits::OVERRIDE, has(&["override"]));
    if is_method {
        cx.assigned(binding, cx.end(node));
    }
    Some(())
}

fn parameter(cx: &mut Lowering, node: Node) {
    let inner = node
        .field("name")
        .or(node.first().filter(|_| node.kind() == "typed_parameter"))
        .unwrap_or(node);
    let (is_list, is_map) =
        (inner.kind() == "list_splat_pattern", inner.kind() == "dictionary_splat_pattern");
    let Some(name) = (if is_list || is_map { inner.first() } else { Some(inner) }) else { return };
    if name.kind() != "identifier" {
        return;
    }
    let declared =
        node.field("type").map(|it| annotation(cx, it)).map(|it| match (is_list, is_map) {
            (true, _) => cx.builtin("list", &[it]),
            (_, true) => cx.builtin("dict", &[ExprId::PRIMITIVE, it]),
            _ => it,
        });
    let default = cx.optional(node, "value");
    let binding = cx.parameter(Some(name), node, declared);
    cx.mark(binding, Traits::OPTIONAL, default.is_some());
    cx.mark(binding, Traits::REST, is_list || is_map);
}
