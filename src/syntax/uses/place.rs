//! Reads a word's role off the nodes around it. Node kinds of all grammars share the lists below,
//! since none means two things; a query would take longer to compile than a search takes.

use std::ops::Range;

use tree_sitter::{Node, Tree, TreeCursor};

use super::UseKind;
use crate::syntax::Language;
use crate::syntax::names::is_word;

/// Nodes that stand for their last name: `a.B`, `a::B<C>`.
const PATHS: &[&str] = &[
    "attribute",
    "conditional_access_expression",
    "field_expression",
    "generic_function",
    "generic_name",
    "generic_type",
    "member_access_expression",
    "member_binding_expression",
    "member_expression",
    "navigation_expression",
    "navigation_suffix",
    "nested_type_identifier",
    "qualified_identifier",
    "qualified_name",
    "qualified_type",
    "scope_resolution",
    "scoped_identifier",
    "scoped_type_identifier",
    "selector_expression",
    "stable_type_identifier",
    "template_function",
    "template_method",
    "template_type",
    "user_type",
];

/// Nodes whose children are supertypes.
const HERITAGE: &[&str] = &[
    "base_class_clause",
    "base_clause",
    "base_list",
    "class_heritage",
    "class_interface_clause",
    "delegation_specifier",
    "extends_clause",
    "extends_interfaces",
    "extends_type_clause",
    "implements_clause",
    "inheritance_specifier",
    "super_interfaces",
    "superclass",
];

/// Nodes between one of those and a supertype, which comes first in them.
const HERITAGE_ITEMS: &[&str] = &[
    "constructor_invocation",
    "explicit_delegation",
    "primary_constructor_base_type",
    "subscript",
];

const IMPORTS: &[&str] = &[
    "export_declaration",
    "extern_crate_declaration",
    "future_import_statement",
    "import",
    "import_alias",
    "import_declaration",
    "import_from_statement",
    "import_spec",
    "import_statement",
    "namespace_use_declaration",
    "preproc_include",
    "using_directive",
];

/// Nodes whose first child is called.
const CALLS: &[&str] = &[
    "call_expression",
    "command_name",
    "constructor_expression",
    "decorator",
    "instance_expression",
    "jsx_opening_element",
    "jsx_self_closing_element",
    "macro_invocation",
    "new_expression",
    "object_creation_expression",
];

/// Nodes whose children are bound, whatever their field.
const BINDING_LISTS: &[&str] = &[
    "array_pattern",
    "as_pattern_target",
    "block_parameters",
    "closure_parameters",
    "dictionary_splat_pattern",
    "formal_parameters",
    "inferred_parameters",
    "lambda_parameters",
    "left_assignment_list",
    "list_splat_pattern",
    "method_parameters",
    "object_pattern",
    "parameters",
    "pattern_list",
    "reference_declarator",
    "tuple_pattern",
];

/// Nodes that bind the child in the field `name`, `pattern`, `declarator` or `left`, or in none.
const BINDINGS: &[&str] = &[
    "array_declarator",
    "assignment",
    "declaration",
    "enhanced_for_statement",
    "for_expression",
    "for_in_clause",
    "for_in_statement",
    "for_statement",
    "foreach_statement",
    "init_declarator",
    "let_declaration",
    "pointer_declarator",
    "val_definition",
    "var_definition",
    "var_spec",
    "variable_declaration",
    "variable_declarator",
];

const FUNCTIONS: &[&str] = &[
    "anonymous_function",
    "arrow_function",
    "closure_expression",
    "constructor_declaration",
    "do_block",
    "func_literal",
    "function_declaration",
    "function_definition",
    "function_expression",
    "function_item",
    "init_declaration",
    "lambda",
    "lambda_expression",
    "lambda_literal",
    "method",
    "method_declaration",
    "method_definition",
    "singleton_method",
];

/// Bounds each look upwards, so that deep nesting costs no more than shallow.
const MAX_LEVELS: usize = 32;
const MAX_IMPORT_BYTES: usize = 1024;

pub(super) struct Place<'a> {
    language: Language,
    text: &'a str,
    cursor: TreeCursor<'a>,
    /// The cursor rests on the last node of the path, or on one of its children.
    depth: usize,
    /// From the root to the smallest node that holds the word.
    path: Vec<Step<'a>>,
    word: Range<usize>,
}

#[derive(Clone, Copy)]
struct Step<'a> {
    node: Node<'a>,
    kind: &'a str,
    /// Empty if it has none.
    field: &'a str,
}

impl<'a> Place<'a> {
    pub fn new(language: Language, text: &'a str, tree: &'a Tree) -> Self {
        let cursor = tree.walk();
        Self { language, text, path: vec![Step::at(&cursor)], cursor, depth: 0, word: 0..0 }
    }

    /// The cursor only moves forwards, so all words together cost one walk at most.
    pub fn advance_to(&mut self, word: Range<usize>) {
        let mut depth = self.depth;
        loop {
            let node = self.cursor.node();
            if node.end_byte() <= word.start {
                self.path.truncate(depth.max(1));
                if !self.cursor.goto_next_sibling() {
                    if depth == 0 || self.path[depth - 1].node.end_byte() > word.start {
                        break;
                    }
                    self.cursor.goto_parent();
                    depth -= 1;
                }
            } else if node.start_byte() <= word.start {
                self.path.truncate(depth);
                self.path.push(Step::at(&self.cursor));
                if !self.cursor.goto_first_child() {
                    break;
                }
                depth += 1;
            } else {
                break;
            }
        }
        (self.word, self.depth) = (word, depth);
    }

    /// Never a definition: those are known already.
    pub fn kind(&self) -> UseKind {
        const STRINGS: [&str; 7] =
            ["string", "str_", "heredoc", "regex", "char", "escape", "xml_text"];
        let leaf = self.up(0);
        if self.outwards().take(3).any(|step| step.kind.ends_with("comment")) {
            UseKind::Comment
        } else if self.import().is_some() {
            UseKind::Import
        } else if leaf.node.is_named() && STRINGS.iter().any(|part| leaf.kind.contains(part)) {
            if self.has_crossed_quotes() { self.kind_by_line(leaf.node) } else { UseKind::String }
        } else if matches!(leaf.kind, "text" | "jsx_text") {
            UseKind::Text
        } else if matches!(leaf.kind, "preproc_arg" | "preproc_else") {
            self.kind_by_line(leaf.node)
        } else if self.is_supertype() {
            UseKind::Inherits
        } else if self.is_called() {
            UseKind::Call
        } else {
            UseKind::Code
        }
    }

    pub fn import(&self) -> Option<&'a str> {
        let starts = |node: Option<Node>, openings: &[&str]| {
            node.is_some_and(|node| openings.iter().any(|it| self.source(node).starts_with(it)))
        };
        let statement = self.outwards().take(12).find(|Step { node, kind, .. }| match *kind {
            "use_declaration" => self.language == Language::Rust,
            "using_declaration" => self.language == Language::Cpp,
            "export_statement" => node.child_by_field_name("source").is_some(),
            "variable_declarator" => {
                starts(node.child_by_field_name("value"), &["require(", "await import("])
            }
            "call" => {
                self.language == Language::Ruby
                    && starts(Some(*node), &["require ", "require_relative "])
            }
            "command" => starts(Some(*node), &["source ", ". "]),
            kind => node.is_named() && IMPORTS.contains(&kind),
        })?;
        let source = self.source(statement.node);
        // The module may be named last, after a long list.
        let named =
            statement.node.child_by_field_name("source").map_or(source, |it| self.source(it));
        Some(&named[..named.floor_char_boundary(MAX_IMPORT_BYTES)])
    }

    /// The key in `f(key=1)` or `{key: 1}`, which names a parameter or a field of some type.
    pub fn is_label(&self) -> bool {
        let (leaf, parent) = (self.up(0), self.up(1));
        match parent.kind {
            "keyword_argument" | "argument" => leaf.field == "name",
            "pair" => leaf.field == "key" && leaf.kind != "identifier",
            "field_initializer" | "field_pattern" => matches!(leaf.field, "field" | "name"),
            "literal_element" => parent.field == "key",
            "value_argument_label" | "jsx_attribute" => true,
            _ => false,
        }
    }

    /// If the word declares a parameter or a local variable, the bytes in which that is visible.
    pub fn binding(&self) -> Option<Range<usize>> {
        let (leaf, parent) = (self.up(0), self.up(1));
        let is_parameter = parent.kind.contains("parameter") && !parent.kind.contains("type_param");
        let is_bound = match parent.kind {
            "expression_list" => {
                parent.field == "left" && self.up(2).kind != "assignment_statement"
            }
            "variable_name" => self.language == Language::Php,
            "pattern" => leaf.field == "bound_identifier",
            "arrow_function" => leaf.field == "parameter",
            kind if BINDING_LISTS.contains(&kind) => true,
            kind if is_parameter || BINDINGS.contains(&kind) => {
                matches!(leaf.field, "name" | "pattern" | "declarator" | "left")
                    || (leaf.field.is_empty() && parent.node.named_child(0) == Some(leaf.node))
            }
            _ => false,
        };
        // Where every variable is declared, an assignment declares none.
        let only_assigns = parent.kind == "assignment"
            && !matches!(self.language, Language::Python | Language::Ruby);
        if !is_bound || only_assigns || leaf.kind.contains("type") {
            return None;
        }
        let is_class =
            |step: &Step| step.kind.starts_with("class") || step.kind == "field_declaration";
        let mut scopes = self.outwards().take_while(|step| !is_class(step));
        match scopes.find(|step| FUNCTIONS.contains(&step.kind)) {
            // In `let cost = cost()`, the call is not hidden yet.
            Some(function) if parent.node.child_by_field_name("body").is_none() => {
                Some(parent.node.end_byte()..function.node.end_byte())
            }
            Some(function) => Some(self.word.end..function.node.end_byte()),
            None => is_parameter.then(|| self.word.clone()),
        }
    }

    /// Some languages allow `$` in names.
    pub fn is_part_of_name(&self) -> bool {
        let leaf = self.up(0);
        leaf.kind.ends_with("identifier")
            && self.source(leaf.node).contains('$')
            && !self.text[self.word.clone()].contains('$')
    }

    /// In Ruby a name that is no variable is a call.
    pub fn may_be_bare_call(&self) -> bool {
        self.language == Language::Ruby && self.up(0).kind == "identifier"
    }

    fn is_supertype(&self) -> bool {
        let mut level = self.name_level();
        let (name, parent) = (self.up(level), self.up(level + 1));
        let is_first = parent.node.start_byte() == name.node.start_byte();
        if parent.kind == "type_list" || (is_first && HERITAGE_ITEMS.contains(&parent.kind)) {
            level += 1;
        }
        let (name, parent, above) = (self.up(level), self.up(level + 1), self.up(level + 2));
        let starts =
            |openings: &[&str]| openings.iter().any(|it| self.source(above.node).starts_with(it));
        match (self.language, parent.kind) {
            (_, kind) if HERITAGE.contains(&kind) => name.node.is_named(),
            (Language::Python, _) => parent.field == "superclasses",
            (Language::Rust, "impl_item") => name.field == "trait",
            (Language::Rust, "trait_bounds") => above.kind == "trait_item",
            (Language::Go, "field_declaration") => {
                parent.node.child_by_field_name("name").is_none()
            }
            (Language::Go, "type_elem") => above.kind == "interface_type",
            (Language::Php, "use_declaration") => true,
            (Language::Ruby, "argument_list") => starts(&["include ", "extend ", "prepend "]),
            // A macro before a class's name hides the class from the grammar.
            (Language::Cpp, _) if !self.after().starts_with("::") => {
                let before =
                    self.text[..self.word.start].trim_end_matches(|c| is_word(c) || c == ':');
                [" public ", " protected ", " private "].iter().any(|it| before.ends_with(it))
            }
            _ => false,
        }
    }

    fn is_called(&self) -> bool {
        let level = self.name_level();
        let (name, parent) = (self.up(level), self.up(level + 1));
        if parent.kind.ends_with("_pattern")
            || parent.kind == "function_declarator" && !self.is_in_error()
        {
            return false;
        }
        // The brackets also tell inside macros and errors, where the tree does not.
        ["(", "!(", "?.("].iter().any(|it| self.after().starts_with(it))
            || matches!(name.field, "function" | "method")
            || (parent.kind == "infix_expression" && name.field == "operator")
            || (CALLS.contains(&parent.kind) && parent.node.named_child(0) == Some(name.node))
    }

    /// After an error, the parser may take a closing quote for an opening one, lines above.
    fn has_crossed_quotes(&self) -> bool {
        let (leaf, literal) = (self.up(0).node, self.source(self.up(1).node));
        self.path[0].node.has_error()
            && !self.language.spec().recovery.has_multiline_quotes
            && leaf.start_position().row < leaf.end_position().row
            && (self.up(1).node.is_error()
                || (literal.starts_with('"') && !literal.starts_with("\"\"\"")))
    }

    /// For what a grammar leaves unparsed: the body of a `#define`, and C#'s `#else`.
    fn kind_by_line(&self, body: Node) -> UseKind {
        let start = body.start_byte().max(self.word.start.saturating_sub(MAX_IMPORT_BYTES));
        let before = &self.text[self.text.floor_char_boundary(start)..self.word.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        if (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1 {
            UseKind::String
        } else if line.contains("//") {
            UseKind::Comment
        } else if self.after().trim_start_matches(' ').starts_with('(') {
            UseKind::Call
        } else {
            UseKind::Code
        }
    }

    /// How far up the largest node lies that stands for this word.
    fn name_level(&self) -> usize {
        let stands_for = |level: &usize| {
            let (node, parent) = (self.up(*level).node, self.up(level + 1));
            let rest = self.text.get(node.end_byte()..parent.node.end_byte()).unwrap_or_default();
            PATHS.contains(&parent.kind)
                && (rest.is_empty() || rest.starts_with(['<', '[']) || rest.starts_with("::<"))
        };
        (0..self.path.len().min(MAX_LEVELS) - 1).take_while(stands_for).count()
    }

    fn is_in_error(&self) -> bool {
        self.outwards().take(4).any(|step| step.node.has_error())
    }

    /// The root stands for anything above it.
    fn up(&self, levels: usize) -> Step<'a> {
        self.path[self.path.len().saturating_sub(levels + 1)]
    }

    fn outwards(&self) -> impl Iterator<Item = Step<'a>> {
        self.path.iter().rev().take(MAX_LEVELS).copied()
    }

    fn after(&self) -> &'a str {
        &self.text[self.word.end..]
    }

    fn source(&self, node: Node) -> &'a str {
        self.text.get(node.start_byte()..node.end_byte().min(self.text.len())).unwrap_or_default()
    }
}

impl<'a> Step<'a> {
    fn at(cursor: &TreeCursor<'a>) -> Self {
        let node = cursor.node();
        Self { node, kind: node.kind(), field: cursor.field_name().unwrap_or_default() }
    }
}
