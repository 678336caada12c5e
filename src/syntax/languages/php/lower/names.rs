//! PHP's qualified names, in code and in the types of documentation comments.

use tree_sitter::Node;

use crate::syntax::program::{Base, BindingKind, Expr, ExprId, Lowering, NodeExt, Space};

/// The comment before a declaration or a statement, whose tags declare types.
pub(super) struct Docblock<'a, 't> {
    text: &'a str,
    node: Node<'t>,
}

/// A use of a name, with or without a namespace. `None` for any other node.
pub(super) fn qualified(cx: &mut Lowering, node: Node, space: Space) -> Option<ExprId> {
    let last = match node.kind() {
        "name" => node,
        "qualified_name" | "relative_name" => node.last_child()?,
        _ => return None,
    };
    let base = base_of(cx, cx.text(node));
    Some(cx.written(base, cx.text(last), last, space))
}

/// What stands before `::`, or after `new`: a class, or an expression for one.
pub(super) fn class_name(cx: &mut Lowering, node: Node) -> ExprId {
    match cx.text(node) {
        "parent" => cx.superclass(),
        "self" | "static" => {
            let this = cx.this();
            cx.type_of(this)
        }
        _ => qualified(cx, node, Space::Type).unwrap_or_else(|| cx.lower(node)),
    }
}

/// Where the last part of a name is looked up.
fn base_of(cx: &mut Lowering, name: &str) -> Base {
    /// Imports stand at the top of a file, and a generated one can have any number of bindings.
    const MOST_SEARCHED: usize = 4096;
    let Some((prefix, _)) = name.rsplit_once('\\') else {
        return Base::Scope(cx.in_namespace(|cx| cx.scope()));
    };
    let mut parts: Vec<String> = prefix.split('\\').map(str::to_owned).collect();
    let first = parts.remove(0);
    let mut recent = cx.bindings().take(MOST_SEARCHED);
    let import = recent.find(|it| cx[*it].kind == BindingKind::Import && cx[*it].name == first);
    let start = match (first.as_str(), import.and_then(|it| cx[cx[it].value].as_use())) {
        ("", _) => Vec::new(),
        ("namespace", _) => cx.namespaces(),
        (_, Some(target)) => match target.base {
            Base::Member(of) => match &cx[of] {
                Expr::Namespace(path) => vec![path.to_string(), target.name.to_string()],
                _ => return Base::Member(ExprId::UNKNOWN),
            },
            _ => return Base::Member(ExprId::UNKNOWN),
        },
        _ => [cx.namespaces(), vec![first.clone()]].concat(),
    };
    let path: Vec<String> = start.into_iter().chain(parts).filter(|it| !it.is_empty()).collect();
    Base::Member(cx.push(Expr::Namespace(path.join(".").into())))
}

impl<'a, 't> Docblock<'a, 't> {
    pub fn before(cx: &Lowering<'a>, node: Node<'t>) -> Self {
        Self { text: cx.comment_before(node).unwrap_or_default(), node }
    }

    pub fn result(&self, cx: &mut Lowering) -> Option<ExprId> {
        self.tagged(cx, "@return", |_| true)
    }

    /// `name` has its `$`.
    pub fn parameter(&self, cx: &mut Lowering, name: &str) -> Option<ExprId> {
        self.tagged(cx, "@param", |next| next.trim_start_matches(['&', '.']) == name)
    }

    pub fn variable(&self, cx: &mut Lowering, name: &str) -> Option<ExprId> {
        self.tagged(cx, "@var", |next| next == name || !next.starts_with('$'))
    }

    /// The type after the first `tag` whose next word passes `test`.
    fn tagged(&self, cx: &mut Lowering, tag: &str, test: impl Fn(&str) -> bool) -> Option<ExprId> {
        let written =
            self.text.split(tag).skip(1).filter(|it| it.starts_with([' ', '\t'])).find_map(
                |rest| {
                    let rest = rest.trim_start();
                    let written =
                        split_outside_brackets(rest, char::is_whitespace).into_iter().next()?;
                    test(rest[written.len()..].split_whitespace().next().unwrap_or_default())
                        .then_some(written)
                },
            )?;
        Some(self.ty(cx, written, 0)).filter(|it| *it != ExprId::UNKNOWN)
    }

    fn ty(&self, cx: &mut Lowering, written: &str, depth: u32) -> ExprId {
        const MAX_DEPTH: u32 = 4;
        let alternatives =
            split_outside_brackets(written.trim().trim_start_matches('?'), |c| c == '|');
        let [written] = alternatives[..] else {
            let all = alternatives.into_iter().map(|it| self.ty(cx, it, depth + 1)).collect();
            return cx.either(all);
        };
        let (name, arguments) =
            written.strip_suffix('>').and_then(|it| it.split_once('<')).unwrap_or((written, ""));
        let is_array =
            matches!(name, "array" | "list" | "iterable" | "non-empty-list" | "non-empty-array");
        let last = split_outside_brackets(arguments, |c| c == ',').pop().filter(|_| is_array);
        match (name, written.strip_suffix("[]").or(last)) {
            _ if depth > MAX_DEPTH => ExprId::UNKNOWN,
            (_, Some(item)) => {
                let item = self.ty(cx, item, depth + 1);
                cx.tuple(vec![item])
            }
            ("null" | "void" | "false", _) => ExprId::NOTHING,
            ("string" | "int" | "bool" | "float", _) => ExprId::PRIMITIVE,
            ("$this" | "self" | "static", _) => cx.this(),
            // A name such as `T` or `TValue` is a template's parameter.
            _ if !is_class_name(name) => ExprId::UNKNOWN,
            _ => {
                let last = name.rsplit('\\').next().unwrap_or(name);
                let (base, class) =
                    (base_of(cx, name), cx.implied_name(last, self.node, Space::Type));
                if let Some(class) = cx.head(class) {
                    class.base = base;
                }
                cx.instance(class, Vec::new())
            }
        }
    }
}

fn is_class_name(name: &str) -> bool {
    let mut last = name.rsplit('\\').next().unwrap_or(name).chars();
    let (first, second) = (last.next(), last.next());
    name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '\\'))
        && first.is_some_and(char::is_uppercase)
        && second.is_some_and(|second| first != Some('T') || second.is_lowercase())
}

fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let is_between = |c: char| {
        depth += i32::from("<({".contains(c)) - i32::from(">)}".contains(c));
        depth <= 0 && is_separator(c)
    };
    text.split(is_between).collect()
}
