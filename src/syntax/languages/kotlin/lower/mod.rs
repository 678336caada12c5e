//! Kotlin's statements, expressions and types.

mod declarations;

use tree_sitter::Node;

use crate::syntax::names::is_word;
use crate::syntax::program::{Argument, Base, Expr, ExprId, Lowering, NodeExt, ScopeKind, Space};
use declarations::declare;

/// As in Java, whose classes Kotlin builds.
pub(super) const CONSTRUCTOR: &str = "<init>";

pub(super) fn lower(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "identifier" => match cx.text(node) {
            "null" | "break" | "continue" => ExprId::NOTHING,
            "true" | "false" => ExprId::PRIMITIVE,
            _ => cx.extended_name(node, Space::Field),
        },
        "navigation_expression" => {
            let of = cx.lower(node.first()?);
            match node.last_child()? {
                name if cx.text(name) == "class" => ExprId::UNKNOWN,
                name if node.has("::") => reference(cx, Some((of, node)), name),
                name => cx.extended_member(of, node, name, Space::Field),
            }
        }
        "callable_reference" => {
            let [owner @ .., name] = &node.parts()[..] else { return None };
            let of = owner.first().map(|it| cx.lower(*it));
            if node.has("class") {
                cx.lower(*name)
            } else {
                reference(cx, of.zip(Some(node)), *name)
            }
        }
        "call_expression" => call(cx, node)?,
        "infix_expression" => {
            let [left, name, right] = node.parts()[..] else { return None };
            let of = cx.lower(left);
            let (callee, argument) =
                (cx.extended_member(of, left, name, Space::Method), cx.lower(right));
            cx.extended_call(callee, Vec::new(), vec![argument.into()])
        }
        "index_expression" => {
            let parts = node.parts();
            let of = cx.lower(*parts.first()?);
            let getter = cx.implied_member(of, "get");
            cx.call_with(getter, parts[1..].to_vec())
        }
        "this_expression" => this(cx, node.first().map(|it| cx.text(it))),
        "super_expression" => {
            node.find("user_type").map(|it| cx.lower(it)).unwrap_or_else(|| cx.superclass())
        }
        "string_literal" | "multiline_string_literal" => string(cx, node),
        "number_literal" | "float_literal" | "character_literal" => ExprId::PRIMITIVE,
        // The grammar reads `!a.b` as `(!a).b`, so an operator must keep its operand's type.
        "unary_expression"
        | "parenthesized_expression"
        | "annotated_expression"
        | "labeled_expression"
        | "spread_expression"
        | "nullable_type"
        | "parenthesized_type"
        | "type_projection"
        | "parameter_modifiers" => cx.last(node),
        "non_nullable_type" => cx.each(node.parts()).first().copied()?,
        "as_expression" => {
            let (subject, to) = (node.field("left")?, cx.last(node));
            if node.has("as") {
                cx.narrow(subject, to, cx.end(node)..block_end(cx, node));
            }
            to
        }
        "binary_expression" => binary(cx, node)?,
        "assignment" => {
            let (value, target) = (cx.field(node, "right"), cx.field(node, "left"));
            cx.forget(node.field("left")?);
            cx.expect(value, |_| target);
            ExprId::PRIMITIVE
        }
        "if_expression" => conditional(cx, node)?,
        "when_expression" => cx.in_block(node, |cx| when(cx, node)),
        "try_expression" => {
            let mut values = cx.each(node.parts());
            values.truncate(values.len() - usize::from(node.has("finally_block")));
            cx.either(values)
        }
        "catch_block" => cx.in_block(node, |cx| {
            let caught = node.after(":").map(|it| cx.lower(it));
            node.find("identifier")
                .into_iter()
                .for_each(|name| _ = cx.variable(name, caught, ExprId::UNKNOWN));
            node.find("block").map(|it| cx.lower(it)).unwrap_or_default()
        }),
        "block" => cx.block(node),
        // The condition sees the variables of the body.
        "do_while_statement" => cx.in_block(node, |cx| {
            let parts = node
                .parts()
                .into_iter()
                .flat_map(|it| if it.kind() == "block" { it.parts() } else { vec![it] });
            cx.each(parts);
            ExprId::UNKNOWN
        }),
        "for_statement" => {
            let (target, source) = (
                node.find("variable_declaration").or(node.find("multi_variable_declaration"))?,
                node.after("in")?,
            );
            let items = cx.lower(source);
            let item = cx.implied_calls(items, &["iterator", "next"]);
            cx.in_block(node, |cx| {
                declare(cx, target, item, 0);
                cx.each(node.parts().into_iter().filter(|it| it.start_byte() >= source.end_byte()));
                ExprId::UNKNOWN
            })
        }
        "return_expression" => {
            let value = node
                .parts()
                .pop()
                .filter(|it| Some(*it) != node.field("label"))
                .map(|it| cx.lower(it));
            // Without a label it leaves the function around a lambda, whose type is written.
            let is_in_named = cx
                .enclosing(|it| it.kind == ScopeKind::Function)
                .is_some_and(|it| cx[it].owner.is_some());
            if is_in_named || node.field("label").is_some() {
                cx.result(value.unwrap_or(ExprId::NOTHING))
            } else {
                ExprId::NOTHING
            }
        }
        "throw_expression" => {
            cx.children(node);
            ExprId::NOTHING
        }
        "lambda_literal" => lambda(cx, node, None),
        "user_type" => user_type(cx, node)?,
        "function_type" => {
            let parts: Vec<Node> =
                node.parts().into_iter().filter(|it| it.kind() != "type_modifiers").collect();
            let [receiver @ .., list, result] = &parts[..] else { return None };
            let receiver = receiver.first().map(|it| cx.lower(*it));
            let parameters = cx.each(list.parts().into_iter().map(|it| {
                if it.kind() == "parameter" { it.last_child().unwrap_or(it) } else { it }
            }));
            let result = cx.lower(*result);
            cx.function_type(node, receiver, parameters, result)
        }
        "constructor_invocation" => {
            let built = cx.lower(node.first()?);
            let class = cx.type_of(built);
            invoke(cx, class, node);
            built
        }
        _ => return declarations::lower(cx, node),
    })
}

/// `::name`, which can be a function or a property, and is not the value of either.
fn reference(cx: &mut Lowering, of: Option<(ExprId, Node)>, name: Node) -> ExprId {
    match of {
        Some((of, receiver)) => cx.extended_member(of, receiver, name, Space::Value),
        None => cx.extended_name(name, Space::Value),
    };
    ExprId::UNKNOWN
}

fn user_type(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let mut value = None;
    for part in node.parts() {
        value = match (part.kind(), value) {
            ("identifier", Some(outer)) => {
                let of = cx.type_of(outer);
                let member = cx.member_after(of, node, part, Space::Type);
                Some(cx.instance(member, Vec::new()))
            }
            ("identifier", None) => {
                // A primary constructor stands before the body, and still sees the types in it.
                let class = cx.enclosing(|it| it.kind == ScopeKind::Type);
                let base = match class
                    .filter(|it| *it != cx.scope() && cx.start(part) < cx[*it].body_at)
                {
                    Some(class) => Base::Key(cx.push(Expr::Object(class)), cx.scope()),
                    None => Base::Scope(cx.scope()),
                };
                let name = cx.written(base, cx.text(part), part, Space::Type);
                Some(cx.instance(name, Vec::new()))
            }
            ("type_arguments", Some(plain)) => {
                let generics = cx.each(part.parts());
                Some(cx.applied(plain, generics))
            }
            _ => {
                cx.lower(part);
                value
            }
        };
    }
    value.or(Some(ExprId::UNKNOWN))
}

/// The grammar leaves the `name` of `"$name"` in the text of a one-line string.
fn string(cx: &mut Lowering, node: Node) -> ExprId {
    let parts = node.parts();
    for (before, part) in parts.iter().zip(parts.iter().skip(1)) {
        let name = cx.text(*part).split(|c| !is_word(c)).next().unwrap_or_default();
        if cx.text(*before) == "$" && part.kind() == "string_content" && !name.is_empty() {
            let base = Base::Extended { of: None, scope: cx.scope(), within: ExprId::UNKNOWN };
            cx.written(base, name, *part, Space::Field);
        }
    }
    cx.each(parts);
    cx.builtin("String", &[])
}

/// The nearest receiver, or that of the class or function with this name.
fn this(cx: &mut Lowering, label: Option<&str>) -> ExprId {
    let around: Vec<_> = std::iter::successors(Some(cx.scope()), |it| cx[*it].parent).collect();
    let mut possible = Vec::new();
    for scope in around {
        if label.is_some_and(|label| cx[scope].owner.is_none_or(|it| cx[it].name != label)) {
            continue;
        }
        possible.push(match (cx[scope].kind, cx[scope].bases.first()) {
            (ScopeKind::Type, _) => cx.push(Expr::This(scope)),
            (ScopeKind::Function, Some(receiver)) => *receiver,
            _ => continue,
        });
        // Only a lambda's expected type tells whether it has a receiver.
        if !possible.last().is_some_and(|it| matches!(cx[*it], Expr::ReceiverOf(_))) {
            break;
        }
    }
    possible.into_iter().rev().reduce(|outer, inner| cx.or(inner, outer)).unwrap_or_default()
}

fn call(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let block = node.find("annotated_lambda").and_then(|it| it.find("lambda_literal"));
    // The grammar reads `f(a) { }` as a call of `f(a)`.
    let is_split = |it: &Node| {
        it.kind() == "call_expression"
            && !it.has("annotated_lambda")
            && block.is_some()
            && !node.has("value_arguments")
    };
    let head = node.first().filter(is_split).unwrap_or(node);
    let (of, name, callee) = callee(cx, head.first()?)?;
    let generics = cx.each(head.find("type_arguments").map(NodeExt::parts).unwrap_or_default());
    let mut arguments = arguments(cx, callee, head);
    if let Some(block) = block {
        // These give the block a receiver even if nothing is known of its type.
        let receiver = match (name, of, &arguments[..]) {
            ("apply" | "run", Some(of), []) => Some(of),
            ("apply" | "run", None, []) => Some(this(cx, None)).filter(|it| *it != ExprId::UNKNOWN),
            ("with", None, [first]) => Some(first.value),
            _ => None,
        };
        let value = cx.nested(|cx| lambda(cx, block, receiver));
        arguments.push(Argument {
            label: Some(Argument::TRAILING.into()),
            value,
            is_spread: false,
        });
    }
    let call = cx.extended_call(callee, generics, arguments);
    Some(cx.construction(call))
}

/// The receiver, the name and the value of what is called.
fn callee<'a>(cx: &mut Lowering<'a>, written: Node) -> Option<(Option<ExprId>, &'a str, ExprId)> {
    Some(match written.kind() {
        "identifier" => (None, cx.text(written), cx.extended_name(written, Space::Any)),
        "navigation_expression" => {
            let (of, name) = (cx.lower(written.first()?), written.last_child()?);
            (Some(of), cx.text(name), cx.extended_member(of, written, name, Space::Any))
        }
        _ => (None, "", cx.lower(written)),
    })
}

/// Calls `callee` with the arguments in `node`.
fn invoke(cx: &mut Lowering, callee: ExprId, node: Node) -> ExprId {
    let arguments = arguments(cx, callee, node);
    cx.call(callee, arguments)
}

fn arguments(cx: &mut Lowering, callee: ExprId, node: Node) -> Vec<Argument> {
    let list = node.find("value_arguments").map(NodeExt::parts).unwrap_or_default();
    let argument = |node: Node| {
        let written = node.last_child()?;
        let value = cx.lower(written);
        let argument = match node.first().filter(|_| node.has("=")) {
            Some(label) => cx.labelled(callee, label, value),
            None => value.into(),
        };
        Some(Argument { is_spread: written.kind() == "spread_expression", ..argument })
    };
    list.into_iter().filter_map(argument).collect()
}

fn lambda(cx: &mut Lowering, node: Node, receiver: Option<ExprId>) -> ExprId {
    cx.lambda(node, |cx| {
        let expected = cx.push(Expr::Expected(cx.scope()));
        let own = receiver.unwrap_or_else(|| cx.push(Expr::ReceiverOf(expected)));
        cx.current().bases.push(own);
        let list = node.find("lambda_parameters");
        if list.is_none() && receiver.is_none() {
            cx.implied_parameter("it", node.child(0).unwrap_or(node), None);
        }
        for written in list.map(NodeExt::parts).unwrap_or_default() {
            let parameter = cx.implied_parameter("", written, None);
            declare(cx, written, cx[parameter].value, 0);
        }
        let values = cx.each(node.parts().into_iter().filter(|it| Some(*it) != list));
        cx.result(values.last().copied().unwrap_or(ExprId::PRIMITIVE));
    })
}

fn binary(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (written, operator) = (node.field("left")?, cx.text_of(node, "operator"));
    // The grammar reads `f<T>(a)` as two comparisons.
    if operator == ">" && written.has("<") && cx.text_of(node, "right").starts_with('(') {
        let (.., callee) = callee(cx, written.field("left")?)?;
        let (class, argument) = (cx.field(written, "right"), cx.field(node, "right"));
        let generic = cx.instance(class, Vec::new());
        let call = cx.extended_call(callee, vec![generic], vec![argument.into()]);
        return Some(if node.has("parenthesized_expression") { call } else { ExprId::UNKNOWN });
    }
    let left = cx.lower(written);
    if matches!(operator, "&&" | "||") {
        smart_casts(cx, written, operator == "&&", cx.end(written)..cx.end(node));
    }
    let right = cx.field(node, "right");
    let method = match operator {
        "?:" => return Some(cx.either(vec![left, right])),
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        _ => return Some(ExprId::PRIMITIVE),
    };
    let callee = cx.implied_member(left, method);
    Some(cx.call(callee, vec![right.into()]))
}

/// Narrows, within `bytes`, what the `is` tests in `condition` show if it comes out as `outcome`.
fn smart_casts(cx: &mut Lowering, condition: Node, outcome: bool, bytes: std::ops::Range<u32>) {
    const MOST_TESTS: usize = 16;
    let mut pending = vec![condition];
    for _ in 0..MOST_TESTS {
        let Some(node) = pending.pop() else { return };
        match (node.kind(), node.field("left"), node.field("right")) {
            ("parenthesized_expression", ..) => pending.extend(node.first()),
            ("binary_expression", Some(left), Some(right))
                if node.has(if outcome { "&&" } else { "||" }) =>
            {
                pending.extend([left, right]);
            }
            ("is_expression", Some(subject), Some(to)) if node.has("is") == outcome => {
                let to = cx.lower(to);
                cx.narrow(subject, to, bytes.clone());
            }
            _ => {}
        }
    }
}

/// Where the statements that follow `node` end.
fn block_end(cx: &Lowering, node: Node) -> u32 {
    let around = std::iter::successors(node.parent(), Node::parent).take(4);
    let mut around = around.take_while(|it| !matches!(it.kind(), "if_expression" | "when_entry"));
    cx.end(around.find(|it| matches!(it.kind(), "block" | "lambda_literal")).unwrap_or(node))
}

fn conditional(cx: &mut Lowering, node: Node) -> Option<ExprId> {
    let (condition, otherwise) = (node.field("condition")?, node.after("else"));
    cx.lower(condition);
    let mut values = Vec::new();
    for branch in node.parts().into_iter().filter(|it| *it != condition) {
        smart_casts(cx, condition, Some(branch) != otherwise, cx.start(branch)..cx.end(branch));
        values.push(cx.lower(branch));
    }
    if values[..] == [ExprId::NOTHING] && otherwise.is_none() && cx.text(condition).contains("!is")
    {
        smart_casts(cx, condition, false, cx.end(node)..block_end(cx, node));
    }
    values.extend(otherwise.is_none().then_some(ExprId::PRIMITIVE));
    Some(cx.either(values))
}

fn when(cx: &mut Lowering, node: Node) -> ExprId {
    let head = node.find("when_subject");
    let mut subject = head.and_then(|it| it.parts().pop());
    let value = subject.map(|it| cx.lower(it)).unwrap_or_default();
    if let Some(variable) = head.and_then(|it| it.find("variable_declaration")) {
        declare(cx, variable, value, cx.end(head.unwrap_or(variable)));
        subject = variable.find("identifier");
    }
    let mut values = Vec::new();
    for entry in node.parts().into_iter().filter(|it| Some(*it) != head) {
        let (conditions, bytes) = (entry.fields("condition"), cx.start(entry)..cx.end(entry));
        for condition in &conditions {
            let tested = if condition.kind() == "type_test" {
                cx.last(*condition)
            } else {
                cx.lower(*condition)
            };
            match subject {
                _ if conditions.len() > 1 => {}
                Some(subject) if condition.kind() == "type_test" && condition.has("is") => {
                    cx.narrow(subject, tested, bytes.clone())
                }
                Some(_) => {}
                None => smart_casts(cx, *condition, true, cx.end(*condition)..bytes.end),
            }
        }
        values
            .extend(cx.each(entry.parts().into_iter().filter(|it| !conditions.contains(it))).pop());
    }
    cx.either(values)
}
