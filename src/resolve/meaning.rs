//! What callers ask: which definitions a word in a file means.

use std::ops::Range;
use std::rc::Rc;

use super::lookup::{Lookup, Wanted};
use super::types::{Module, Ty};
use super::units::{In, Site, Unit};
use super::{Alias, Excerpt, Resolver};
use crate::index::File;
use crate::syntax::program::{
    BareMembers, Base, BindingId, BindingKind, ExprId, Globals, Role, ScopeKind, Space, Text,
    Traits, Use,
};

/// One definition of a name. Two are equal if their names stand at the same place.
#[derive(Clone)]
pub struct Symbol(pub(super) In<BindingId>);

/// What a use means. With no symbols and no doubt, it is a module or something from outside.
#[derive(Clone, Default)]
pub struct Meaning {
    /// Several for overloads, for a value of one of several types, and for a shorthand property.
    pub symbols: Vec<Symbol>,
    /// It means only one of `symbols`, and nothing tells which.
    pub is_ambiguous: bool,
    /// It may also mean something that could not be worked out.
    pub is_open: bool,
    /// The import or namespace through which it comes from outside the project, if one is written.
    pub origin: Option<Text>,
    /// The id of the file that it names, if it is a module.
    pub module: Option<u32>,
}

/// A word in code.
#[derive(Clone, Default)]
pub struct Occurrence {
    pub at: u32,
    pub name: Text,
    pub role: Role,
    /// For a member, the text from the start of its receiver up to the name.
    pub receiver: Option<Range<u32>>,
    /// How many arguments it is called with, if that is certain.
    pub arity: Option<u8>,
    /// How many of those have a label.
    pub labels: u8,
    /// It is the label of an argument.
    pub is_label: bool,
    /// What it refers to, for each use that it is. A shorthand property is two, and a definition none.
    pub meanings: Vec<Meaning>,
    /// What it defines.
    pub defines: Option<Symbol>,
    /// Which sorts of binding it can mean.
    space: Option<Space>,
    /// It is looked up in the scopes around it, and in no value.
    is_bare: bool,
}

/// How many arguments a function takes, without its receiver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub least: usize,
    pub most: Option<usize>,
    pub names: Vec<Text>,
}

impl Resolver<'_> {
    /// `None` where the excerpt has no name at that offset: in prose, or in code that was not lowered.
    pub fn occurrence(&mut self, excerpt: &Excerpt, at: u32) -> Option<Occurrence> {
        let unit = self.open(excerpt);
        let program = &unit.program;
        let mut found = Occurrence { at, ..Occurrence::default() };
        for id in program.uses_in(at..at + 1) {
            let name = program[*id].as_use()?;
            (found.name, found.role, found.arity) = (name.name.clone(), name.role, name.arity);
            found.receiver = found.receiver.or((name.from < at).then_some(name.from..at));
            found.space = Some(name.space).filter(|_| found.meanings.is_empty());
            found.is_bare = found.meanings.is_empty() && matches!(name.base, Base::Scope(_));
            found.labels = name.labels;
            found.is_label |= matches!(name.base, Base::Label(_));
            found.meanings.push(self.meaning_of(&unit.at(*id)));
        }
        // Macros, and definitions that an error hides, are only in the outline.
        let holder = match program.bindings_at(at).is_empty() && found.meanings.is_empty() {
            true => self.outline(unit.file)?,
            false => unit.clone(),
        };
        for binding in holder.program.bindings_at(at).iter().map(|id| holder.at(*id)) {
            if found.name.is_empty() {
                found.name = binding.name.clone();
            }
            if binding.kind != BindingKind::Import {
                found.defines = Some(Symbol(binding));
            } else if found.meanings.is_empty() {
                found.role = Role::Import;
                let wanted = Wanted::any(&binding.name);
                found.meanings.push(Meaning::of(self.followed(vec![binding], &wanted)));
            }
        }
        if program.is_broken_at(at) {
            found.meanings.iter_mut().for_each(|it| (it.is_ambiguous, it.is_open) = (true, true));
        }
        (!found.name.is_empty()).then_some(found)
    }

    /// Every use within `bytes` of the excerpt's file that `wanted` picks by its role, in order.
    pub fn occurrences_in(
        &mut self,
        excerpt: &Excerpt,
        bytes: Range<u32>,
        wanted: impl Fn(Role) -> bool,
    ) -> Vec<Occurrence> {
        let uses =
            excerpt.program.uses_in(bytes).iter().filter_map(|id| excerpt.program[*id].as_use());
        let mut offsets: Vec<u32> = uses.filter(|it| wanted(it.role)).map(|it| it.at).collect();
        offsets.dedup();
        offsets.into_iter().filter_map(|at| self.occurrence(excerpt, at)).collect()
    }

    /// The names that a file's top-level imports bind, each with what it means.
    pub fn imported_names(&mut self, file: File) -> Vec<(Alias, Meaning)> {
        let Some(unit) = self.outline(file.id) else { return Vec::new() };
        let bindings = unit.program.binding_ids().map(|id| unit.at(id));
        let imports = bindings.filter(|it| it.kind == BindingKind::Import && it.name != "*");
        let meaning = |import: In<BindingId>| {
            let (name, is_public) = (import.name.clone(), !import.has(Traits::PRIVATE));
            let found = self.followed(vec![import], &Wanted::any(&name));
            (Alias { name, is_public }, Meaning::of(found))
        };
        imports.map(meaning).collect()
    }

    /// What is defined with its name at this offset. A constructor stands for its type.
    pub fn symbol_at(&mut self, file: File, at: u32) -> Option<Symbol> {
        let find = |unit: &Rc<Unit>| {
            let mut all = unit.program.bindings_at(at).iter().map(|id| unit.at(*id));
            all.rfind(|it| it.kind != BindingKind::Import)
        };
        let stored = self.outline(file.id).and_then(|unit| find(&unit));
        let binding = stored.or_else(|| {
            find(&self.excerpt(Site { file: file.id, at }, |it| !it.bindings_at(at).is_empty())?)
        })?;
        Some(Symbol(binding))
    }

    /// The members of this name that a type has, its own or inherited.
    pub fn members_of(&mut self, owner: &Symbol, name: &str) -> Vec<Symbol> {
        let ty = self.type_of_binding(&owner.0);
        Meaning::of(self.member(&owner.0.unit, &ty, &Wanted::any(name))).symbols
    }

    /// The type that a member belongs to, wherever the member is written.
    pub fn owner_of(&mut self, member: &Symbol) -> Option<Symbol> {
        let home = Some(member.0.home()).filter(|it| it.kind.has_members())?;
        match self.this_of(&home) {
            Ty::Instance(it) if !it.scope.unit.is_prelude() => it.scope.defined_by().map(Symbol),
            _ => None,
        }
    }

    /// What `name` would mean in place of the word at an offset: the test for a clash.
    pub fn meaning_instead(&mut self, excerpt: &Excerpt, at: u32, name: &str) -> Meaning {
        let unit = self.open(excerpt);
        let program = &unit.program;
        let mut all = Lookup::default();
        for written in program.uses_in(at..at + 1).iter().filter_map(|id| program[*id].as_use()) {
            let other = Use { name: name.into(), ..written.clone() };
            all.merge(self.deeper(|this| this.look_up_use(&unit, &other)).unwrap_or_default());
        }
        for id in program.bindings_at(at) {
            let home = self.completed(unit.at(program[*id].scope));
            all.merge(Lookup::of(home.named(name)));
            if home.kind.has_members() {
                let owner = self.this_of(&home);
                all.merge(self.member(&unit, &owner, &Wanted::any(name)));
            } else if let Some(path) = home.namespace_path() {
                all.merge(self.global(&unit, &path, &Wanted::any(name)));
            }
        }
        Meaning::of(all)
    }

    fn meaning_of(&mut self, expr: &In<ExprId>) -> Meaning {
        let found = self.lookup(expr);
        Meaning::of(self.in_context(expr, found))
    }
}

impl Occurrence {
    /// A word in the path of an import, which means no definition.
    pub fn of_module(at: u32, name: &str) -> Self {
        let meanings = vec![Meaning::default()];
        Self { at, name: name.into(), role: Role::Import, meanings, ..Self::default() }
    }

    /// Whether the word is both a member's name and a variable's, as in `{ name }`. Its first meaning
    /// is then the member's.
    pub fn is_shorthand(&self) -> bool {
        let binds_variable = self.defines.as_ref().is_some_and(|it| !it.home().has_members());
        self.meanings.len() == 2
            || (self.meanings.len() == 1 && binds_variable && self.role != Role::Definition)
    }

    /// False if the form of this use in `file` rules `symbol` out, whatever its receiver is.
    pub fn could_mean(&self, file: u32, symbol: &Symbol) -> bool {
        let (binding, is_member) = (&symbol.0, symbol.home().has_members());
        let space = match self.space.unwrap_or(Space::Any) {
            // An unknown receiver may be a type.
            Space::Message if symbol.has(Traits::STATIC) => Space::StaticMessage,
            space => space,
        };
        let is_dotted = self.receiver.is_some() && matches!(space, Space::Field | Space::Method);
        // A call through the type passes the receiver as an argument too.
        let is_counted = binding.rules().is_typed && (is_dotted || binding.rules().has_overloads);
        let arity = self.arity.filter(|_| is_counted);
        let is_hidden = symbol.home().is_local() || (is_member && symbol.has(Traits::PRIVATE));
        Wanted { name: Text::default(), space, arity }.fits(binding)
            && (file == symbol.file() || !is_hidden || binding.rules().globals == Globals::Included)
            && match symbol.kind() {
                BindingKind::Parameter => self.receiver.is_none(),
                BindingKind::Value | BindingKind::Function if is_member && self.is_bare => {
                    // The constants of a C enum are bound in the scope around it too.
                    binding.rules().bare_members != BareMembers::Nowhere
                        || binding.unit.program.bindings_at(binding.at).len() > 1
                }
                _ if is_member || binding.written_receiver().is_some() => true,
                _ => !is_dotted && !self.is_label && self.defines.is_none(),
            }
    }
}

impl Meaning {
    fn of(lookup: Lookup) -> Self {
        let own = lookup.found.into_iter().map(|it| it.binding).filter(|it| !it.unit.is_prelude());
        let (origin, module) = match lookup.value {
            Some(Ty::Module(Module::Outside { origin, .. })) => (Some(origin), None),
            Some(Ty::Module(Module::Namespace(paths))) => (paths.last().cloned(), None),
            Some(Ty::Module(Module::Scope(scope))) => (None, Some(scope.unit.file)),
            _ => (None, None),
        };
        Self {
            symbols: own.map(Symbol).collect(),
            is_ambiguous: lookup.is_ambiguous,
            is_open: lookup.is_open,
            origin: origin.filter(|it| !it.is_empty()),
            module,
        }
    }
}

impl Symbol {
    /// Its file's id in the snapshot.
    pub fn file(&self) -> u32 {
        self.0.unit.file
    }

    /// Where its name starts.
    pub fn at(&self) -> u32 {
        self.0.at
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn kind(&self) -> BindingKind {
        self.0.kind
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.0.has(traits)
    }

    /// The kind of scope that binds it.
    pub fn home(&self) -> ScopeKind {
        self.0.home().kind
    }

    /// A module whose code is in a file of its own.
    pub fn is_module_file(&self) -> bool {
        self.kind() == BindingKind::Module && self.0.inner.is_none()
    }

    /// A member that the language calls for an operator or a statement, such as `__len__`.
    pub fn is_protocol(&self) -> bool {
        self.home().has_members()
            && (Some(self.name()) == self.0.rules().call_member || self.has_special_name())
    }

    /// Whether the language itself calls or reads it by its name.
    pub fn has_special_name(&self) -> bool {
        (self.0.rules().is_special)(self.name())
    }

    pub fn is_constructor(&self) -> bool {
        self.home().has_members() && Some(self.name()) == self.0.rules().constructor
    }

    /// Whether it is one of several functions of its name that take different arguments.
    pub fn may_be_overloaded(&self) -> bool {
        self.0.rules().has_overloads && self.kind() == BindingKind::Function
    }

    pub fn parameters(&self) -> Option<Parameters> {
        let function = self.0.inside().filter(|it| it.kind == ScopeKind::Function)?;
        let (least, most) = function.arity();
        let names = function.parameters.iter().map(|id| function.to(*id).name.clone()).collect();
        Some(Parameters { least, most, names })
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.0.site() == other.0.site()
    }
}

impl Eq for Symbol {}

impl std::hash::Hash for Symbol {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.site().hash(state);
    }
}
