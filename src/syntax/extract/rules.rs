//! A language's query file, compiled on first use. `docs/languages.md` lists the capture names.

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use tree_sitter::{CaptureQuantifier, Node, Query};

use super::layers::Layer;
use crate::syntax::{Kind, Language};

pub struct Rules {
    pub query: Query,
    /// By capture index.
    pub captures: Vec<Capture>,
    /// By node kind.
    roles: Vec<Roles>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    Definition(Kind),
    Name,
    Owner,
    /// The definition has no body.
    Declaration,
    /// A namespace that runs on to the next one or the end of the file.
    Unbraced,
    /// Bracketed text that the grammar leaves unparsed and that may hold definitions.
    Items,
    /// Only there for a predicate. Its name starts with `_`.
    Tested,
    /// The pattern finds something other than a `Layer::Base` definition.
    Layer(Layer),
    /// A function in which `this` has a meaning of its own.
    Receiver,
    Local,
    Wrapper,
    Attribute,
}

/// What the walk knows of a node from its kind alone, without running the query.
#[derive(Clone, Copy, Default)]
pub struct Roles {
    /// A pattern starts here.
    pub matches: bool,
    /// One of those patterns finds something that counts inside a function too.
    pub matches_locally: bool,
    /// A pattern of a later layer starts here.
    pub amends: bool,
    pub amends_locally: bool,
    pub receiver: bool,
    /// Variables in here are local.
    pub local: bool,
    /// Belongs to the one definition in it, as `export` does.
    pub wrapper: bool,
    /// Belongs to the definition after it.
    pub attribute: bool,
}

impl Rules {
    pub fn of(language: Language) -> &'static Self {
        static RULES: [OnceLock<Rules>; Language::ALL.len()] =
            [const { OnceLock::new() }; Language::ALL.len()];
        RULES[language as usize]
            .get_or_init(|| Self::compile(language).expect("a test compiles every query file"))
    }

    pub fn roles(&self, node: Node) -> Roles {
        // The kind of an error node lies outside the table.
        self.roles.get(usize::from(node.kind_id())).copied().unwrap_or_default()
    }

    pub fn compile(language: Language) -> Result<Self> {
        let grammar = language.grammar().context("queries need a grammar")?;
        let source = language.spec().queries.concat();
        let mut query = Query::new(&grammar, &source)?;
        let captures = query
            .capture_names()
            .iter()
            .map(|name| {
                Capture::from_name(name).with_context(|| format!("unknown capture @{name}"))
            })
            .collect::<Result<Vec<_>>>()?;
        let mut roles = vec![Roles::default(); grammar.node_kind_count()];
        for index in 0..query.pattern_count() {
            let pattern =
                &source[query.start_byte_for_pattern(index)..query.end_byte_for_pattern(index)];
            let used: Vec<Capture> = (captures.iter().zip(query.capture_quantifiers(index)))
                .filter(|(_, count)| **count != CaptureQuantifier::Zero)
                .map(|(capture, _)| *capture)
                .collect();
            for kind in root_kinds(pattern) {
                let id = grammar.id_for_node_kind(kind, true);
                ensure!(id != 0, "a pattern must start at a named kind: {pattern}");
                roles[usize::from(id)].learn(&used);
            }
            if matches!(
                used[..],
                [Capture::Local | Capture::Receiver | Capture::Wrapper | Capture::Attribute]
            ) {
                query.disable_pattern(index);
            }
        }
        Ok(Self { query, captures, roles })
    }
}

/// Whether a definition of this kind is worth reporting from inside a function.
pub(super) fn counts_locally(kind: Kind) -> bool {
    !matches!(kind, Kind::Constant | Kind::Variable | Kind::Field)
}

pub(super) fn layer_counts_locally(layer: Layer) -> bool {
    matches!(layer, Layer::Member | Layer::TestCase | Layer::TestSuite)
}

impl Capture {
    pub fn layer(&self) -> Option<Layer> {
        match self {
            Self::Layer(layer) => Some(*layer),
            _ => None,
        }
    }

    fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "name" => Self::Name,
            "owner" => Self::Owner,
            "declaration" => Self::Declaration,
            "unbraced" => Self::Unbraced,
            "items" => Self::Items,
            "added" => Self::Layer(Layer::Added),
            "recast" => Self::Layer(Layer::Recast),
            "member" => Self::Layer(Layer::Member),
            "test" => Self::Layer(Layer::TestCase),
            "suite" => Self::Layer(Layer::TestSuite),
            "receiver" => Self::Receiver,
            "local" => Self::Local,
            "wrapper" => Self::Wrapper,
            "attribute" => Self::Attribute,
            _ if name.starts_with('_') => Self::Tested,
            _ => Self::Definition(Kind::from_name(name)?),
        })
    }
}

impl Roles {
    fn learn(&mut self, captures: &[Capture]) {
        if let Some(layer) = captures.iter().find_map(Capture::layer) {
            self.amends = true;
            self.amends_locally |= layer_counts_locally(layer);
            return;
        }
        for capture in captures {
            match capture {
                Capture::Receiver => self.receiver = true,
                Capture::Local => self.local = true,
                Capture::Wrapper => self.wrapper = true,
                Capture::Attribute => self.attribute = true,
                Capture::Items => self.matches = true,
                Capture::Definition(kind) => {
                    self.matches = true;
                    self.matches_locally |= counts_locally(*kind);
                }
                _ => {}
            }
        }
    }
}

/// The node kinds at which a pattern starts: `a` and `c` for `([(a (b)) (c)] @x (#eq? @x "y"))`.
fn root_kinds(pattern: &str) -> Vec<&str> {
    let mut kinds = Vec::new();
    // How many brackets are open, counting from the one of the current root.
    let mut depth = 0_usize;
    for line in pattern.lines().filter(|line| !line.trim_start().starts_with(';')) {
        // Every second piece is the inside of a string.
        for code in line.split('"').step_by(2) {
            for (at, bracket) in code.match_indices(['(', ')']) {
                let rest = &code[at + 1..];
                let word = &rest[..rest.find([' ', '(', ')', '[']).unwrap_or(rest.len())];
                if bracket == ")" {
                    depth = depth.saturating_sub(1);
                } else if depth > 0 || word.starts_with('#') {
                    depth += 1;
                } else if !word.is_empty() {
                    kinds.push(word);
                    depth = 1;
                }
            }
        }
    }
    kinds
}
