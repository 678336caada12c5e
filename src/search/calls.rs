//! Who calls a definition, and what it calls. Callers are references with the definition around
//! them, and callees are one body resolved, so there is no graph to go stale.

use foldhash::{HashMap, HashSet};

use super::Scope;
use super::references::{self, Bearing, Target, UseKind, definition_of};
use super::symbols::{self, Name, Symbol};
use crate::index::File;
use crate::resolve::{self, Excerpt, Resolver};
use crate::syntax::program::{BindingKind, Role, Traits};
use crate::syntax::{Definition, Kind};
use crate::text::Lines;

/// Of the hits of a caller's name, this many are resolved.
const MOST_HITS: usize = 3000;

/// A place that uses a definition.
pub struct Caller<'a> {
    pub file: File<'a>,
    pub line: u32,
    /// The definition around it. `None` at the top of a file, and in a test block.
    pub within: Option<Definition>,
    pub is_sure: bool,
    /// False where it is only passed or stored, to be called from elsewhere.
    pub is_call: bool,
}

/// A call in a definition's body.
pub struct Callee<'a> {
    pub line: u32,
    pub name: String,
    /// `None` if it is unsure, while the project defines something of that name.
    pub definition: Option<Symbol<'a>>,
}

/// One way on from a definition, towards what it calls.
pub enum Step<'a> {
    /// A call that is written in this file.
    Call(File<'a>, Callee<'a>),
    Constructor(Symbol<'a>),
    Override(Symbol<'a>),
}

impl<'a> Step<'a> {
    /// `None` for an unsure call.
    pub fn destination(&self) -> Option<&Symbol<'a>> {
        match self {
            Self::Call(_, callee) => callee.definition.as_ref(),
            Self::Constructor(definition) | Self::Override(definition) => Some(definition),
        }
    }
}

pub struct Calls<'a> {
    scope: Scope<'a>,
    pub resolver: Resolver<'a>,
    /// A limit left some callers out.
    pub is_partial: bool,
    is_defined: HashMap<String, bool>,
}

impl<'a> Calls<'a> {
    pub fn new(scope: &Scope<'a>) -> Self {
        let resolver = Resolver::new(scope.snapshot);
        Self { scope: *scope, resolver, is_partial: false, is_defined: HashMap::default() }
    }

    /// The uses of a definition and of what it overrides or is overridden by: the sure ones first,
    /// then source before tests. A constructor is called through its type, and a method that the
    /// language calls unnamed may run wherever its type is used.
    pub fn callers(&mut self, of: &Symbol<'a>) -> Vec<Caller<'a>> {
        let own = Target::of_definitions(&mut self.resolver, &of.definition.name, vec![of.clone()]);
        let is_unnamed = |it: &&resolve::Symbol| {
            (it.is_constructor() || it.is_protocol()) && !it.has(Traits::NAMED_BY_TYPE)
        };
        let unnamed = own.symbols.iter().find(is_unnamed);
        let is_implied = unnamed.is_some_and(|it| !it.is_constructor());
        let owner = unnamed.and_then(|it| self.resolver.owner_of(it));
        let built =
            owner.map(|it| Target::of_symbols(&mut self.resolver, it.name(), vec![it.clone()]));
        let mut callers = Vec::new();
        for mut target in [own].into_iter().chain(built) {
            let is_built = of.definition.kind.is_callable()
                && target.symbols.iter().any(|it| it.kind() == BindingKind::Type);
            let is_read = !of.definition.kind.is_callable()
                || target.symbols.iter().any(|it| it.has(Traits::PROPERTY));
            let found = references::find(&self.scope, &mut self.resolver, &mut target, MOST_HITS);
            self.is_partial |= found.timed_out || found.unread > 0;
            for reference in found.all {
                let (hit, is_bound) = (reference.hit, reference.bearing == Bearing::Sure);
                let is_sure = is_bound && !(is_built && is_implied);
                let is_call = reference.kind == UseKind::Call
                    || (is_read && reference.kind == UseKind::OtherCode);
                let is_passed =
                    reference.kind == UseKind::OtherCode && is_bound && (!is_built || is_implied);
                if reference.bearing <= Bearing::Unsure && (is_call || is_passed) {
                    callers.push(Caller {
                        file: hit.file,
                        line: hit.line,
                        within: hit.within,
                        is_sure,
                        is_call,
                    });
                }
            }
        }
        callers.sort_by_key(|it| {
            (!it.is_sure, it.file.role_by_path(), it.file.id, it.line, !it.is_call)
        });
        callers.dedup_by_key(|it| (it.file.id, it.line));
        callers
    }

    /// What a definition calls in the project, each once, in the order of the first call.
    pub fn callees(&mut self, of: &Symbol<'a>) -> Vec<Callee<'a>> {
        let Some(source) = of.file.read() else { return Vec::new() };
        let (definitions, lines, bytes) =
            (source.definitions(), Lines::new(&source.text), &of.definition.bytes);
        let inside = definitions.iter().filter(|it| bytes.contains(&it.name_bytes.start));
        let offsets: Vec<u32> = inside.map(|it| it.name_bytes.start as u32).collect();
        let Some(excerpt) = Excerpt::of(&source, &definitions, &offsets) else { return Vec::new() };
        let words =
            self.resolver.occurrences_in(&excerpt, bytes.start as u32..bytes.end as u32, |it| {
                it == Role::Call
            });
        let (mut callees, mut seen, mut seen_names) =
            (Vec::new(), HashSet::default(), HashSet::default());
        for word in words {
            let (line, name) = (lines.number_at(word.at as usize), word.name.to_string());
            for meaning in word.meanings {
                let is_unsure =
                    meaning.is_ambiguous || (meaning.is_open && meaning.symbols.is_empty());
                if is_unsure && self.is_defined(&name) && seen_names.insert(name.clone()) {
                    callees.push(Callee { line, name: name.clone(), definition: None });
                }
                for symbol in meaning.symbols.iter().filter(|_| !is_unsure) {
                    if seen.insert(symbol.clone())
                        && let Some(definition) = self.body_of(symbol)
                        && !callees.iter().any(|it| {
                            it.definition.as_ref().is_some_and(|it| it.key() == definition.key())
                        })
                    {
                        callees.push(Callee {
                            line,
                            name: name.clone(),
                            definition: Some(definition),
                        });
                    }
                }
            }
        }
        callees
    }

    /// A type leads to its constructors, and anything else to its callees and then its overrides.
    pub fn steps(&mut self, of: &Symbol<'a>) -> Vec<Step<'a>> {
        if of.definition.kind.is_type() {
            return self.stand_ins(of).into_iter().map(Step::Constructor).collect();
        }
        let calls = self.callees(of).into_iter().map(|it| Step::Call(of.file, it));
        calls.chain(self.stand_ins(of).into_iter().map(Step::Override)).collect()
    }

    /// The definitions that can run in place of a method: its overrides, or a type's constructors.
    fn stand_ins(&mut self, of: &Symbol<'a>) -> Vec<Symbol<'a>> {
        let mut target =
            Target::of_definitions(&mut self.resolver, &of.definition.name, vec![of.clone()]);
        if of.definition.kind.is_type() {
            let name = of.file.language().and_then(|it| it.semantics().constructor);
            let owners = target.symbols.iter().zip(name);
            let members: Vec<_> =
                owners.flat_map(|(it, name)| self.resolver.members_of(it, name)).collect();
            return members.iter().filter_map(|it| self.body_of(it)).collect();
        }
        let everywhere = Scope { glob: None, ..self.scope };
        let mut namesakes = match of.definition.kind {
            Kind::Method => {
                symbols::exact(&everywhere, &Name::bare(&of.definition.name), &Kind::is_callable)
                    .symbols
            }
            _ => Vec::new(),
        };
        namesakes.retain(|it| {
            let symbol = self.resolver.symbol_at(it.file, it.definition.name_bytes.start as u32);
            !it.definition.is_declaration
                && symbol.is_some_and(|it| target.is_overridden_by(&mut self.resolver, &it))
        });
        namesakes
    }

    /// The definition of a symbol, or of its twin that has the body.
    pub fn body_of(&mut self, symbol: &resolve::Symbol) -> Option<Symbol<'a>> {
        let twins =
            if symbol.has(Traits::BODILESS) { self.resolver.twins(symbol) } else { Vec::new() };
        let body = twins.iter().find(|it| !it.has(Traits::BODILESS)).unwrap_or(symbol);
        definition_of(self.scope.snapshot, body)
            .or_else(|| definition_of(self.scope.snapshot, symbol))
    }

    fn is_defined(&mut self, name: &str) -> bool {
        let snapshot = self.scope.snapshot;
        let defines = |file: &File| {
            file.facts().is_some_and(|facts| {
                facts.definitions().any(|it| it.name == name && it.kind.is_callable())
            })
        };
        *self
            .is_defined
            .entry(name.to_owned())
            .or_insert_with(|| snapshot.definers(name).iter().any(defines))
    }
}
