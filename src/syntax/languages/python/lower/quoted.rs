//! The strings that Python itself reads as names.

use tree_sitter::Node;

use crate::syntax::program::{Base, Expr, Lowering, NodeExt, Role, ScopeId, ScopeKind, Space};
use crate::text::pattern;

/// The first argument of these must repeat the name that their result is given.
const SELF_NAMING: [&str; 6] =
    ["NamedTuple", "NewType", "ParamSpec", "TypeVar", "TypeVarTuple", "TypedDict"];

/// `callee` is the last name of the function that `value` calls, if it is a call.
pub(super) fn in_assignment(cx: &mut Lowering, target: Node, callee: &str, value: Node) {
    let is_in_class = cx.current().kind == ScopeKind::Type;
    let strings = match cx.text(target) {
        _ if cx.is_outline() => return,
        "__all__" => value.parts(),
        "__slots__" | "__match_args__" if is_in_class => [value.parts(), vec![value]].concat(),
        _ if SELF_NAMING.contains(&callee) && cx.scope() == ScopeId::FILE => {
            value.parts_of("arguments").into_iter().take(1).collect()
        }
        _ => return,
    };
    // As members, the names may be defined further down.
    let owner = if is_in_class { cx.this() } else { cx.push(Expr::Object(ScopeId::FILE)) };
    for content in strings.into_iter().filter_map(|it| it.find("string_content")) {
        cx.with_role(Role::Quoted, |cx| cx.member(owner, content, Space::Any));
    }
}

/// The fields of `"{name}".format(**globals())` are variables.
pub(super) fn in_format(cx: &mut Lowering, method: Node, arguments: &[Node]) {
    let (Some(template), [table]) = (method.field("object"), arguments) else { return };
    let is_format = matches!(cx.text_of(method, "attribute"), "format" | "format_map")
        && matches!(template.kind(), "string" | "concatenated_string" | "parenthesized_expression");
    let base = match cx.text(*table).trim_start_matches('*') {
        _ if cx.is_outline() || !is_format => return,
        "globals()" => Base::Scope(ScopeId::FILE),
        "locals()" | "vars()" => Base::Scope(cx.scope()),
        _ => return,
    };
    let fields = pattern!(r"\{\{|\{([^\W\d]\w*)[}.:!\[]").captures_iter(cx.text(template));
    for name in fields.filter_map(|it| it.get(1)) {
        let at = template.start_byte() + name.start();
        cx.with_role(Role::Quoted, |cx| cx.written_at(base, name.as_str(), at, Space::Any));
    }
}
