//! Ruby's expressions and variables.

mod declarations;

use tree_sitter::Node;

use crate::syntax::program::{
    Argument, Base, BindingKind, Expr, ExprId, Lowering, NodeExt, ScopeId, ScopeKind, Space, Traits,
};

/// Methods whose block runs with another `self`.
const REBINDING: [&str; 8] = [
    "instance_eval",
    "instance_exec",
    "class_eval",
    "class_exec",
    "module_eval",
    "define_method",
    "define_singleton_method",
    "new",
];

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "program" => cx.block(node),
        "identifier" if cx.has_local(cx.text(node)) => cx.name(node, Space::Field),
        "identifier" => {
            let callee = message(cx, None, cx.text(node), node);
            finish(cx, node, cx.text(node), None, callee, Vec::new())
        }
        "constant" => cx.name(node, Space::Field),
        "scope_resolution" => {
            let of =
                cx.optional(node, "scope").unwrap_or_else(|| cx.push(Expr::Namespace("".into())));
            cx.member_after(of, node, node.field("name")?, Space::Field)
        }
        "instance_variable" | "class_variable" => {
            let base = Base::Member(own(cx));
            cx.written(base, &variable_name(cx, node), node, Space::Field)
        }
        "self" => own(cx),
        "nil" => ExprId::NOTHING,
        "string" | "array" | "hash" | "integer" | "float" | "simple_symbol" | "regex" => {
            cx.children(node);
            // A project may reopen these classes.
            let class = match node.kind() {
                "string" => "String",
                "array" => "Array",
                "hash" => "Hash",
                "integer" => "Integer",
                "float" => "Float",
                "regex" => "Regexp",
                _ => "Symbol",
            };
            let class = cx.inside(ScopeId::FILE, |cx| cx.implied_name(class, node, Space::Type));
            cx.instance(class, Vec::new())
        }
        "call" => return declarations::macro_call(cx, node).or_else(|| call(cx, node)),
        "assignment" => {
            let (left, right) = (node.field("left")?, node.field("right")?);
            declarations::built_class(cx, left, right).unwrap_or_else(|| {
                let value = cx.lower(right);
                assign(cx, left, value, cx.end(node));
                value
            })
        }
        "operator_assignment" => {
            let left = node.field("left")?;
            let is_read = left.kind() != "instance_variable"
                && (left.kind() != "identifier" || cx.has_local(cx.text(left)));
            let (old, new) =
                (if is_read { cx.lower(left) } else { ExprId::NOTHING }, cx.field(node, "right"));
            let value = if node.has("||=") { cx.either(vec![old, new]) } else { ExprId::UNKNOWN };
            match (left.field("method"), &cx[old]) {
                (Some(name), &Expr::Call { callee, .. }) => {
                    if let Some(base) = cx[callee].as_use().map(|it| it.base) {
                        cx.written(base, &format!("{}=", cx.text(name)), name, Space::Message);
                    }
                }
                _ if matches!(left.kind(), "element_reference" | "call") => {}
                _ => assign(cx, left, value, cx.end(node)),
            }
            value
        }
        "binary" => {
            let (left, right) =
                (cx.field(node, "left"), cx.branch(node, |cx| cx.field(node, "right")));
            if node.has("||") { cx.either(vec![left, right]) } else { ExprId::UNKNOWN }
        }
        "if" | "unless" | "elsif" | "conditional" => {
            cx.field(node, "condition");
            let branches =
                [node.field("consequence"), node.field("alternative")].into_iter().flatten();
            let values = branches.map(|it| cx.branch(it, |cx| cx.lower(it))).collect();
            cx.either(values)
        }
        "if_modifier" | "unless_modifier" => {
            let value = cx.branch(node, |cx| cx.field(node, "body"));
            cx.field(node, "condition");
            value
        }
        "while" | "until" | "when" | "rescue_modifier" => cx.branch(node, |cx| cx.children(node)),
        "for" => cx.branch(node, |cx| {
            cx.field(node, "value");
            node.field("pattern")
                .into_iter()
                .for_each(|it| assign(cx, it, ExprId::UNKNOWN, cx.end(it)));
            cx.field(node, "body");
            ExprId::UNKNOWN
        }),
        "rescue" => cx.branch(node, |cx| {
            let classes = cx.each(node.parts_of("exceptions"));
            let caught: Vec<ExprId> =
                classes.into_iter().map(|it| cx.instance(it, Vec::new())).collect();
            let caught = if caught.is_empty() { ExprId::UNKNOWN } else { cx.either(caught) };
            node.parts_of("variable").into_iter().for_each(|it| assign(cx, it, caught, cx.end(it)));
            cx.field(node, "body")
        }),
        "in_clause" | "match_pattern" | "test_pattern" => cx.branch(node, |cx| {
            cx.field(node, "value");
            node.field("pattern").into_iter().for_each(|it| pattern(cx, it));
            cx.others(node, &["value", "pattern"]);
            ExprId::UNKNOWN
        }),
        "body_statement" | "begin" if node.has("rescue") || node.has("ensure") => cx.children(node),
        "body_statement"
        | "begin"
        | "then"
        | "else"
        | "block_body"
        | "parenthesized_statements" => cx.last(node),
        "return" => {
            let values = cx.each(node.first().map(NodeExt::parts).unwrap_or_default());
            let value = if values.len() > 1 {
                ExprId::UNKNOWN
            } else {
                values.first().copied().unwrap_or(ExprId::NOTHING)
            };
            cx.result(value)
        }
        "block" | "do_block" | "lambda" => block(cx, node, false),
        "pair" if node.field("value").is_none() => {
            let key = node.field("key")?;
            if cx.has_local(cx.text(key)) {
                cx.name(key, Space::Field)
            } else {
                message(cx, None, cx.text(key), key)
            }
        }
        _ => return declarations::lower(cx, node),
    })
}

/// The nearest class, or block with another `self`, which is marked as unseen.
fn context(cx: &Lowering) -> Option<ScopeId> {
    cx.enclosing(|it| it.kind == ScopeKind::Type || it.traits.contains(Traits::UNSEEN))
}

/// The class that `self` is or belongs to, if that is known.
fn own_class(cx: &Lowering) -> Option<ScopeId> {
    context(cx).filter(|it| cx[*it].kind == ScopeKind::Type)
}

/// What `self` is here.
fn own(cx: &mut Lowering) -> ExprId {
    let Some(class) = own_class(cx) else { return ExprId::UNKNOWN };
    let this = cx.push(Expr::This(class));
    if is_in_instance(cx) { this } else { cx.type_of(this) }
}

fn is_in_instance(cx: &Lowering) -> bool {
    let method = cx.enclosing(|it| it.owner.is_some()).and_then(|it| cx[it].owner);
    method.is_some_and(|it| cx[it].kind == BindingKind::Function && !cx[it].has(Traits::STATIC))
}

/// A class and its instances have separate variables of one name.
fn variable_name(cx: &Lowering, node: Node) -> String {
    let is_of_class = node.kind() == "instance_variable" && !is_in_instance(cx);
    [if is_of_class { "self." } else { "" }, cx.text(node)].concat()
}

/// A method of `receiver`, or else of `self` or the top level.
fn message(cx: &mut Lowering, receiver: Option<(ExprId, Node)>, name: &str, at: Node) -> ExprId {
    let base = match receiver {
        Some((of, _)) => Base::Member(of),
        None if context(cx).is_none() => Base::Scope(ScopeId::FILE),
        None => Base::Key(own(cx), ScopeId::FILE),
    };
    let (method, from) =
        (cx.written(base, name, at, Space::Message), cx.start(receiver.map_or(at, |it| it.1)));
    if let Some(name) = cx.head(method) {
        name.from = from;
    }
    method
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let receiver = node.field("receiver").map(|it| (cx.lower(it), it));
    let name = cx.text_of(node, "method");
    let callee = match node.field("method") {
        Some(method) if method.kind() != "super" => message(cx, receiver, name, method),
        _ => ExprId::UNKNOWN,
    };
    let mut arguments = Vec::new();
    for argument in node.parts_of("arguments") {
        let is_spread = argument.kind().ends_with("_argument") || argument.kind() == "pair";
        arguments.push(Argument { is_spread, ..cx.lower(argument).into() });
    }
    if let Some(written) = node.field("block") {
        // Outside a method, a block is most often a DSL's, which runs it as it likes.
        let is_in_method =
            cx.enclosing(|it| it.kind == ScopeKind::Function && it.owner.is_some()).is_some();
        let is_dsl = !is_in_method
            && (receiver.is_none() || name.starts_with("config") || name == "describe");
        cx.nested(|cx| block(cx, written, is_dsl || REBINDING.contains(&name)));
    }
    Some(finish(cx, node, name, receiver.map(|it| it.0), callee, arguments))
}

/// The value of a call, where `new` and `class` are known without a definition.
fn finish(
    cx: &mut Lowering,
    node: Node,
    name: &str,
    receiver: Option<ExprId>,
    callee: ExprId,
    arguments: Vec<Argument>,
) -> ExprId {
    let result = cx.call(callee, arguments.clone());
    match name {
        "new" if !matches!(cx.text_of(node, "receiver"), "Class" | "Struct" | "Module") => {
            let class = receiver.unwrap_or_else(|| own(cx));
            cx.call(class, arguments);
            cx.instance(class, Vec::new())
        }
        "class" => receiver.map(|it| cx.push(Expr::TypeOf(it))).unwrap_or_default(),
        "raise" if receiver.is_none() => ExprId::NOTHING,
        _ => result,
    }
}

/// If it `rebinds`, nothing is known of the block's `self`.
fn block(cx: &mut Lowering, node: Node, rebinds: bool) -> ExprId {
    cx.lambda(node, |cx| {
        cx.current().traits.set(Traits::UNSEEN, rebinds);
        declarations::parameters(cx, node);
        let value = cx.field(node, "body");
        cx.result(value);
    })
}

/// Gives `target` a value from an offset on.
fn assign(cx: &mut Lowering, target: Node, value: ExprId, from: u32) {
    match target.kind() {
        "identifier" | "hash_key_symbol" => {
            let binding = cx.variable(target, None, value);
            cx.assigned(binding, from);
        }
        "instance_variable" | "class_variable" => {
            let name = variable_name(cx, target);
            cx.lower(target);
            if let Some(class) = own_class(cx) {
                let binding =
                    cx.inside(class, |cx| cx.bind_as(BindingKind::Value, &name, target, value));
                cx.mark(binding, Traits::ASSIGNED, true);
            }
        }
        "global_variable" => _ = cx.inside(ScopeId::FILE, |cx| cx.variable(target, None, value)),
        "constant" | "scope_resolution" => {
            _ = declarations::in_holder(cx, target, |cx, name| cx.variable(name, None, value))
        }
        "call" => {
            let receiver = target.field("receiver").map(|it| (cx.lower(it), it));
            if let Some(name) = target.field("method") {
                let setter = message(cx, receiver, &format!("{}=", cx.text(name)), name);
                cx.call(setter, vec![value.into()]);
            }
        }
        "left_assignment_list"
        | "destructured_left_assignment"
        | "rest_assignment"
        | "destructured_parameter"
        | "splat_parameter" => {
            target
                .parts()
                .into_iter()
                .for_each(|it| cx.nested(|cx| assign(cx, it, ExprId::UNKNOWN, from)));
        }
        _ => _ = cx.lower(target),
    }
}

fn pattern(cx: &mut Lowering, node: Node) {
    match node.kind() {
        "identifier" => assign(cx, node, ExprId::UNKNOWN, cx.end(node)),
        "keyword_pattern" if node.field("value").is_none() => {
            node.field("key")
                .into_iter()
                .for_each(|it| assign(cx, it, ExprId::UNKNOWN, cx.end(it)));
        }
        kind if (kind.ends_with("pattern") && !kind.contains("reference"))
            || kind.ends_with("parameter") =>
        {
            node.parts().into_iter().for_each(|it| cx.nested(|cx| pattern(cx, it)));
        }
        _ => _ = cx.lower(node),
    }
}
