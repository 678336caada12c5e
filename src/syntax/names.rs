//! From the node that names a definition to a plain name and its owner.

use std::ops::Range;

use tree_sitter::Node;

#[derive(Clone)]
pub(super) struct Name {
    pub text: String,
    /// The qualifier written in place, its parts joined by `.`.
    pub owner: String,
    pub offset: usize,
}

/// Anything longer is data, or a parse gone wrong.
const MAX_NAME_BYTES: usize = 256;
const MAX_QUALIFIED_BYTES: usize = 4096;

impl Name {
    pub fn new(text: &str, offset: usize) -> Option<Self> {
        let is_name =
            !matches!(text, "" | "_") && text.len() <= MAX_NAME_BYTES && !text.contains('\n');
        is_name.then(|| Self { text: text.to_owned(), owner: String::new(), offset })
    }
}

/// The name inside a C declarator, and whether it is a function's: true for `*f(void)`, false for
/// `(*f)(void)`.
pub(super) fn unwrap_declarator(mut node: Node) -> (Node, bool) {
    let mut is_function = false;
    while node.child_count() > 0 {
        let inner = match node.kind() {
            "function_declarator" => {
                is_function = true;
                node.named_child(0)
            }
            "pointer_declarator" | "array_declarator" | "init_declarator" => {
                is_function = false;
                node.child_by_field_name("declarator")
            }
            "reference_declarator" => {
                is_function = false;
                node.named_child(0)
            }
            "parenthesized_declarator" | "attributed_declarator" => node.named_child(0),
            "variable_declarator" => node.child_by_field_name("name"),
            "operator_cast" => return (node, true),
            _ => None,
        };
        let Some(inner) = inner else { break };
        node = inner;
    }
    (node, is_function)
}

/// `Tank<T>::rate` is `rate`, owned by `Tank`. Quotes, a Ruby symbol's colon and Rust's `r#` are
/// dropped.
pub(super) fn of_node(node: Node, text: &str) -> Option<Name> {
    let written =
        text.get(node.byte_range()).filter(|written| written.len() <= MAX_QUALIFIED_BYTES)?;
    let offset = node.start_byte();
    if written.starts_with(['"', '\'', '`']) {
        return Name::new(written.trim_matches(['"', '\'', '`']), offset);
    }
    if let Some(raw) = written.strip_prefix("r#").filter(|raw| raw.chars().all(is_word)) {
        return Name::new(raw, offset + "r#".len());
    }
    if node.kind() == "simple_symbol" {
        return Name::new(written.trim_start_matches(':'), offset);
    }
    if let Some(at) = operator_start(written) {
        let operator = &written[at..];
        // A conversion operator's node includes its parameters.
        let end = operator
            .find('(')
            .filter(|_| !operator.ends_with(')') || node.kind() != "operator_name");
        let end =
            end.filter(|end| operator[..*end].trim_end() != "operator").unwrap_or(operator.len());
        let name = spelled(text, offset + at..offset + at + end)?;
        return Some(Name { owner: owner(&written[..at]), ..name });
    }
    if node.named_child_count() == 0
        || matches!(node.kind(), "setter" | "destructor_name" | "computed_property_name")
    {
        return Name::new(written, offset);
    }
    let mut parts = path(written);
    // A type such as `(A, B)` or `[T]` has no name but its spelling.
    let Some((at, last)) = parts.pop() else {
        return Name::new(written, offset);
    };
    Some(Name { owner: join(parts), ..Name::new(last, offset + at)? })
}

/// The title of a test block: the start of its first line, without quotes.
pub(super) fn title(node: Node, text: &str) -> Option<Name> {
    let written = text.get(node.byte_range())?;
    let quote = written.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'));
    let title = quote.map_or(written, |quote| written.trim_matches(quote));
    Name::new(crate::text::head(title, MAX_NAME_BYTES).lines().next()?, node.start_byte())
}

/// A name of several tokens, with spaces only between words: `operator==`, `operator bool`.
pub(super) fn spelled(text: &str, range: Range<usize>) -> Option<Name> {
    let mut name = String::new();
    for token in text.get(range.clone())?.split_whitespace() {
        if name.ends_with(is_word) && token.starts_with(is_word) {
            name.push(' ');
        }
        name.push_str(token);
    }
    Name::new(&name, range.start)
}

/// The type that a receiver names: `Server` for `*Server[T]` and for `Server.prototype`.
pub(super) fn owner(written: &str) -> String {
    if written.len() > MAX_QUALIFIED_BYTES {
        return String::new();
    }
    join(path(written))
}

fn operator_start(written: &str) -> Option<usize> {
    let at = written.find("operator")?;
    let after = written[at + "operator".len()..].chars().next()?;
    ((at == 0 || written[..at].trim_end().ends_with("::")) && !is_word(after)).then_some(at)
}

/// The last dotted path outside brackets, each part with its offset: `a` and `B` for
/// `&'x mut a::B<C>`.
fn path(written: &str) -> Vec<(usize, &str)> {
    let mut parts = Vec::new();
    let mut depth = 0_usize;
    let mut is_continued = false;
    let mut at = 0;
    while let Some(c) = written[at..].chars().next() {
        let mut end = at + c.len_utf8();
        match c {
            '<' | '[' | '(' => depth += 1,
            '>' if written[..at].ends_with('-') => {}
            '>' | ']' | ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '.' | ':' | '\\' => is_continued = true,
            // What follows is a further bound: `dyn Error + Send`.
            '+' => break,
            _ if is_word(c) || c == '~' => {
                end += written[end..].find(|c| !is_word(c)).unwrap_or(written.len() - end);
                if !std::mem::take(&mut is_continued) {
                    parts.clear();
                }
                parts.push((at, &written[at..end]));
            }
            _ => {}
        }
        at = end;
    }
    parts
}

/// Leaves out the parts that name no type.
fn join(parts: Vec<(usize, &str)>) -> String {
    const FILLERS: [&str; 7] = ["prototype", "this", "self", "module", "exports", "crate", "super"];
    let names = parts.into_iter().map(|(_, part)| part);
    names.filter(|part| !FILLERS.contains(part)).collect::<Vec<_>>().join(".")
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}
