//! Ruby's classes, modules and methods.
//!
//! A class keeps its constants in a namespace of the same path, which all its declarations share
//! and which is its first supertype.

use tree_sitter::Node;

use super::{assign, context, own_class};
use crate::syntax::program::{
    Base, BindingId, BindingKind, Expr, ExprId, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space,
    Traits,
};

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    match node.kind() {
        "class" | "module" => {
            let base = node.field("superclass").and_then(NodeExt::first).map(|it| cx.lower(it));
            class(cx, node.field("name")?, node, |cx| {
                base.into_iter().for_each(|it| inherit(cx, it, false));
                node.field("body")
            });
        }
        "singleton_class" => {
            let is_own = cx.text_of(node, "value") == "self" && own_class(cx).is_some();
            cx.field(node, "value");
            cx.in_block(node, |cx| {
                cx.current().traits |= if is_own { Traits::STATIC } else { Traits::UNSEEN };
                cx.field(node, "body")
            });
        }
        "method" | "singleton_method" => method(cx, node)?,
        "alias" => alias(cx, node.field("name")?, node.field("alias")?),
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// A call that declares something. `None` for any other.
pub(super) fn macro_call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (name, arguments) = (cx.text_of(node, "method"), node.parts_of("arguments"));
    let is_in_method = cx.enclosing(|it| it.kind == ScopeKind::Function).is_some();
    let class = own_class(cx).filter(|_| !is_in_method);
    let symbols = arguments.iter().copied().filter(|it| it.kind() == "simple_symbol");
    match (name, class, &arguments[..]) {
        _ if node.field("receiver").is_some() => return None,
        ("require" | "require_relative", _, [path]) if path.parts().len() == 1 => {
            let written = path.find("string_content")?;
            let is_bare = name == "require_relative" && !cx.text(written).starts_with('.');
            cx.module(&[if is_bare { "./" } else { "" }, cx.text(written)].concat(), written);
        }
        ("include" | "prepend" | "extend", Some(class), _) => {
            let is_on_class = name == "extend" || is_singleton(cx);
            for argument in arguments.iter().rev() {
                // A name in the body is looked up in the supertypes, which this is one of.
                let module = match cx.text(*argument) {
                    "self" => cx.lower(*argument),
                    _ => cx.in_namespace(|cx| cx.lower(*argument)),
                };
                cx.inside(class, |cx| inherit(cx, module, is_on_class));
            }
        }
        ("module_function", Some(class), _) => {
            let module = cx.push(Expr::Object(class));
            let module = cx.type_of(module);
            cx.inside(class, |cx| inherit(cx, module, true));
            cx.each(arguments.iter().copied());
        }
        ("attr" | "attr_reader" | "attr_writer" | "attr_accessor", ..) => {
            symbols.for_each(|symbol| attribute(cx, symbol, name));
        }
        ("alias_method", _, [new, old]) if symbols.clone().count() == 2 => alias(cx, *new, *old),
        ("define_method" | "define_singleton_method", Some(_), [symbol])
            if symbol.kind() == "simple_symbol" =>
        {
            let block = node.field("block")?;
            define(cx, *symbol, node, name != "define_method", |cx| body(cx, block));
        }
        ("private" | "protected" | "public" | "private_class_method", Some(_), _) => {
            symbols.for_each(|symbol| _ = own_method(cx, symbol, name == "private_class_method"));
            cx.each(arguments.iter().copied().filter(|it| it.kind() != "simple_symbol"));
        }
        _ => return None,
    }
    Some(ExprId::UNKNOWN)
}

/// `Name = Struct.new(…)` and its like. `None` for any other assignment.
pub(super) fn built_class(cx: &mut Lowering, name: Node, call: Node) -> Option<ExprId> {
    let factory = (cx.text_of(call, "receiver"), cx.text_of(call, "method"));
    let is_class = matches!(factory, ("Class" | "Struct", "new") | ("Data", "define"));
    if !is_class || !matches!(name.kind(), "constant" | "scope_resolution") {
        return None;
    }
    let arguments = call.parts_of("arguments");
    let base = arguments.first().filter(|_| factory.0 == "Class").map(|it| cx.lower(*it));
    class(cx, name, call, |cx| {
        base.into_iter().for_each(|it| inherit(cx, it, false));
        for symbol in arguments.into_iter().filter(|it| it.kind() == "simple_symbol") {
            attribute(cx, symbol, "attr_accessor");
        }
        call.field("block")?.field("body")
    });
    Some(ExprId::UNKNOWN)
}

/// Runs `lower` on the last part of a constant's `path`, in the namespace that holds it.
pub(super) fn in_holder<'t, T>(
    cx: &mut Lowering,
    path: Node<'t>,
    lower: impl FnOnce(&mut Lowering, Node<'t>) -> T,
) -> T {
    let name = path.field("name").unwrap_or(path);
    cx.field(path, "scope");
    let holder = holder(cx, path);
    cx.inside(holder, |cx| lower(cx, name))
}

pub(super) fn parameters(cx: &mut Lowering, node: Node) {
    for written in node.parts_of("parameters") {
        match written.kind() {
            "destructured_parameter" => assign(cx, written, ExprId::UNKNOWN, cx.end(written)),
            "block_parameter" => written
                .field("name")
                .into_iter()
                .for_each(|it| _ = cx.variable(it, None, ExprId::UNKNOWN)),
            kind => {
                let default = cx.optional(written, "value");
                let name = written.field("name").or((kind == "identifier").then_some(written));
                let parameter = cx.parameter(name, written, None);
                cx.mark(
                    parameter,
                    Traits::OPTIONAL,
                    default.is_some() || kind == "keyword_parameter",
                );
                cx.mark(
                    parameter,
                    Traits::REST,
                    kind.contains("splat") || kind == "forward_parameter",
                );
            }
        }
    }
}

/// The dotted path of what stands before the last `::`, and whether it starts at the top level.
fn qualifier(cx: &Lowering, path: Node) -> (String, bool) {
    let written = cx.text_of(path, "scope");
    let is_absolute = cx.text(path).starts_with("::");
    (written.trim_start_matches("::").replace("::", "."), is_absolute)
}

fn holder(cx: &mut Lowering, path: Node) -> ScopeId {
    let (qualifier, is_absolute) = qualifier(cx, path);
    let around = if is_absolute { ScopeId::FILE } else { cx.in_namespace(|cx| cx.scope()) };
    match path.field("scope").filter(|_| !qualifier.is_empty() && qualifier != "self") {
        Some(_) => {
            let last = path.find("::").unwrap_or(path);
            cx.inside(around, |cx| cx.namespace(&qualifier, last, |_| {}))
        }
        None => around,
    }
}

/// `head` declares what the class has before its body, and gives that body.
fn class<'t>(
    cx: &mut Lowering,
    path: Node<'t>,
    node: Node,
    head: impl FnOnce(&mut Lowering) -> Option<Node<'t>>,
) {
    let (name, (qualifier, is_absolute)) =
        (path.field("name").unwrap_or(path), qualifier(cx, path));
    let binding = in_holder(cx, path, |cx, name| cx.bind(BindingKind::Type, name, ExprId::UNKNOWN));
    cx.mark(binding, Traits::PARTIAL, true);
    let own = [qualifier.as_str(), cx.text(name)].join(".");
    let around = if is_absolute { ScopeId::FILE } else { cx.in_namespace(|cx| cx.scope()) };
    let namespace = cx.inside(around, |cx| {
        cx.namespace(own.trim_start_matches('.'), node.last_child().unwrap_or(node), |_| {})
    });
    cx.inside(namespace, |cx| {
        cx.within(ScopeKind::Type, node, |cx| {
            let constants = cx.push(Expr::Namespace(cx.namespaces().join(".").into()));
            (cx[binding].inner, cx.current().owner) = (Some(cx.scope()), Some(binding));
            cx.current().bases.push(constants);
            head(cx).into_iter().for_each(|body| _ = cx.block(body));
        })
    });
}

/// Puts `module` before the supertypes that the current class has. If `is_on_class`, its methods
/// go to the class, and not to the instances.
fn inherit(cx: &mut Lowering, module: ExprId, is_on_class: bool) {
    cx.set_role(module, Role::Inherits);
    let base = if is_on_class { module } else { cx.instance(module, Vec::new()) };
    cx.current().bases.insert(1, base);
}

/// Whether this is directly in `class << self`.
fn is_singleton(cx: &Lowering) -> bool {
    let nearest =
        cx.enclosing(|it| it.kind != ScopeKind::Block || it.traits.contains(Traits::STATIC));
    nearest.is_some_and(|it| cx[it].kind == ScopeKind::Block)
}

/// Binds a method of the class around, or of the top level.
fn define(
    cx: &mut Lowering,
    name: Node,
    node: Node,
    is_static: bool,
    lower: impl FnOnce(&mut Lowering),
) -> BindingId {
    let (is_static, text) = (is_static || is_singleton(cx), cx.text(name).trim_start_matches(':'));
    // A block with another `self` keeps its methods to itself.
    let home = context(cx).unwrap_or(ScopeId::FILE);
    cx.inside(home, |cx| {
        cx.define_as(BindingKind::Function, text, (name, node), |cx| {
            cx.current()
                .owner
                .into_iter()
                .for_each(|it| _ = cx.mark(it, Traits::STATIC, is_static));
            lower(cx);
        })
    })
}

fn body(cx: &mut Lowering, node: Node) {
    parameters(cx, node);
    let value = node.field("body").map(|it| cx.body(it)).unwrap_or_default();
    cx.result(value);
}

fn method(cx: &mut Lowering, node: Node) -> Option<()> {
    let (name, object) = (node.field("name")?, node.field("object"));
    let class = own_class(cx).and_then(|it| cx[it].owner);
    let is_own = |it: &Node| {
        class.is_some_and(|class| cx.text(*it) == "self" || cx[class].name == cx.text(*it))
    };
    let is_foreign = object.is_some_and(|it| !is_own(&it));
    cx.each(object);
    if is_foreign {
        cx.in_block(node, |cx| {
            cx.current().traits |= Traits::UNSEEN;
            define(cx, name, node, false, |cx| body(cx, node));
            ExprId::UNKNOWN
        });
    } else {
        define(cx, name, node, object.is_some(), |cx| body(cx, node));
    }
    Some(())
}

fn attribute(cx: &mut Lowering, symbol: Node, definer: &str) {
    let name = cx.text(symbol).trim_start_matches(':');
    let variable = format!("{}@{name}", if is_singleton(cx) { "self." } else { "" });
    // The instance variable is the same thing. A writer can give it any value.
    if let Some(class) = own_class(cx) {
        let value = if matches!(definer, "attr" | "attr_reader") {
            ExprId::NOTHING
        } else {
            ExprId::UNKNOWN
        };
        let binding =
            cx.inside(class, |cx| cx.bind_as(BindingKind::Value, &variable, symbol, value));
        cx.mark(binding, Traits::ASSIGNED, true);
    }
    let method = define(cx, symbol, symbol, false, |cx| {
        let this = cx.this();
        let value = cx.implied_member(this, &variable);
        cx.returns(Some(value));
    });
    if matches!(definer, "attr_writer" | "attr_accessor") {
        cx[method].name = format!("{name}=").into();
    }
    if definer == "attr_accessor" {
        cx.inside(cx[method].scope, |cx| cx.also_named(method, name));
    }
}

/// A use of the class's own method that a symbol or a bare name spells.
fn own_method(cx: &mut Lowering, name: Node, is_static: bool) -> ExprId {
    let this = own_class(cx).map(|it| cx.push(Expr::This(it))).unwrap_or_default();
    let of = if is_static || is_singleton(cx) { cx.type_of(this) } else { this };
    let text = cx.text(name).trim_start_matches(':');
    cx.written_at(Base::Member(of), text, name.end_byte() - text.len(), Space::Message)
}

fn alias(cx: &mut Lowering, new: Node, old: Node) {
    let original = own_method(cx, old, false);
    define(cx, new, new, false, |cx| {
        let called =
            cx.push(Expr::Call { callee: original, arguments: [].into(), generics: [].into() });
        cx.returns(Some(called));
    });
}
