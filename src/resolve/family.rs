//! Which definitions are one thing, and which stand in for others.

use std::rc::Rc;

use super::Resolver;
use super::extensions::last_name;
use super::lookup::Wanted;
use super::meaning::Symbol;
use super::types::Ty;
use super::units::In;
use crate::syntax::program::{
    BindingId, BindingKind, Extensions, Globals, ScopeId, ScopeKind, Space, Subtyping, Traits,
};

/// What a member overrides or implements directly.
#[derive(Default)]
pub struct Overridden {
    pub members: Vec<Symbol>,
    /// It certainly overrides something outside the project.
    pub is_foreign: bool,
    /// Its type has a supertype that is outside the project or unknown, and may have this member.
    pub may_be_foreign: bool,
}

impl Resolver<'_> {
    /// The other definitions of the same thing, and itself: a prototype and its body, a getter and
    /// its setter, each assignment to a variable, and overloads that take as many arguments.
    pub fn twins(&mut self, symbol: &Symbol) -> Vec<Symbol> {
        self.twins_of(&symbol.0).into_iter().map(Symbol).collect()
    }

    pub fn overridden(&mut self, symbol: &Symbol) -> Rc<Overridden> {
        let binding = &symbol.0;
        if let Some(known) = self.overridden.get(&binding.site()) {
            return known.clone();
        }
        let found = Rc::new(self.find_overridden(binding));
        self.overridden.insert(binding.site(), found.clone());
        found
    }

    pub(super) fn twins_of(&mut self, binding: &In<BindingId>) -> Vec<In<BindingId>> {
        let home = self.completed(binding.home());
        let mut all: Vec<In<BindingId>> = home.named(&binding.name).collect();
        let rules = binding.rules();
        if home.kind.has_members() && rules.extensions == Extensions::None {
            all.extend(self.declaration_and_bodies(&home, binding));
        } else if let Some(path) =
            home.namespace_path().filter(|_| !home.traits.contains(Traits::CLOSED))
        {
            all.extend(self.namesakes_in_namespace(&path, binding));
        }
        all.retain(|it| is_same_sort(it, binding));
        all.push(binding.clone());
        all.sort_by_key(In::site);
        all.dedup_by_key(|it| it.site());
        all
    }

    fn declaration_and_bodies(
        &mut self,
        home: &In<ScopeId>,
        binding: &In<BindingId>,
    ) -> Vec<In<BindingId>> {
        let owner = self.this_of(home);
        let Ty::Instance(instance) = &owner else { return Vec::new() };
        let parts = self.parts_of(&instance.scope);
        let mut all: Vec<_> = parts.iter().flat_map(|it| it.named(&binding.name)).collect();
        if binding.rules().globals == Globals::Included {
            let bodies = self.extension_members(&home.unit, &owner, &binding.name);
            all.extend(bodies.into_iter().map(|it| it.binding));
        }
        all
    }

    fn namesakes_in_namespace(
        &mut self,
        path: &str,
        binding: &In<BindingId>,
    ) -> Vec<In<BindingId>> {
        let (unit, own) = (&binding.unit, binding.unit.file);
        let is_linked = unit.rules.globals == Globals::Included
            && matches!(binding.kind, BindingKind::Function | BindingKind::Value)
            && !binding.has(Traits::PRIVATE);
        let is_type = unit.rules.globals == Globals::Included
            && matches!(binding.kind, BindingKind::Type | BindingKind::Alias);
        let files = match is_linked || is_type || binding.has(Traits::PARTIAL) {
            true => self.definers(unit, &binding.name).to_vec(),
            false => vec![own],
        };
        let found =
            self.shared_in(&files, &binding.name).into_iter().filter(|(other, _)| other == path);
        let mut found: Vec<In<BindingId>> = found.map(|(_, it)| it).collect();
        found.retain(|it| {
            is_same_sort(it, binding) && (it.unit.file == own || !it.has(Traits::PRIVATE))
        });
        if is_type {
            // `typedef struct name name;` and its struct are one thing, unless there are more of either.
            let is_pair = found.len() == 2 && found[0].kind != found[1].kind;
            found.retain(|it| is_pair || it.unit.file == own);
        }
        // Two programs in one workspace can each define a function. Each has the prototypes it sees.
        let is_rival = |it: &In<BindingId>| !it.has(Traits::BODILESS) && it.unit.file != own;
        if is_linked && !binding.has(Traits::BODILESS) && found.iter().any(is_rival) {
            let seen = self.reachable(own, &files, false);
            found.retain(|it| !is_rival(it) && seen.contains(&it.unit.file));
        }
        found
    }

    fn find_overridden(&mut self, binding: &In<BindingId>) -> Overridden {
        let (home, rules) = (self.completed(binding.home()), binding.rules());
        let is_overridable = match binding.kind {
            _ if rules.subtyping == Subtyping::ByExtension => true,
            _ if binding.has(Traits::PRIVATE | Traits::NAMED_BY_TYPE) => false,
            // Where extensions make a type conform, an interface can require static members too.
            _ if binding.has(Traits::STATIC) && rules.extensions != Extensions::Anywhere => false,
            BindingKind::Function => true,
            BindingKind::Value => {
                !rules.is_typed || binding.has(Traits::OVERRIDE | Traits::PROPERTY)
            }
            _ => false,
        };
        if !home.kind.has_members() || !is_overridable || binding.is_type_parameter() {
            return Overridden::default();
        }
        let owner = self.this_of(&home);
        let bases: Rc<[Ty]> = match (rules.subtyping, &owner) {
            (Subtyping::Structural, _) => return self.implemented(&owner, binding),
            (Subtyping::ByExtension, _) if home.kind != ScopeKind::Extension => Rc::default(),
            (Subtyping::ByExtension, _) => self.types_of(&home.unit, &home.bases).into(),
            // A member of an interface's extension is the default for its requirement.
            (Subtyping::Declared, Ty::Instance(it))
                if home.kind == ScopeKind::Extension && it.scope.is_interface() =>
            {
                self.bases_of(&it.scope).iter().cloned().chain([owner.clone()]).collect()
            }
            (Subtyping::Declared, Ty::Instance(it)) => self.bases_of(&it.scope),
            (Subtyping::Declared, _) => Rc::default(),
        };
        let function =
            binding.inside().filter(|it| it.kind == ScopeKind::Function && rules.has_overloads);
        let wanted = Wanted {
            name: binding.name.clone(),
            space: if function.is_some() { Space::Method } else { Space::Any },
            arity: function.and_then(|it| u8::try_from(it.parameters.len()).ok()),
        };
        let mut all = Overridden::default();
        for base in bases.iter() {
            let found = self.in_base(&home.unit, base, &wanted);
            all.may_be_foreign |= found.has_foreign_base || found.lookup.is_open;
            for member in found.lookup.found.into_iter().map(|it| it.binding).chain(found.rivals) {
                if rules.subtyping == Subtyping::Declared && !can_override(binding, &member) {
                    continue;
                }
                if member.unit.is_prelude() {
                    all.is_foreign = true;
                } else if !member.has(Traits::PRIVATE) && member.site() != binding.site() {
                    all.members.push(Symbol(member));
                }
            }
        }
        let in_root = rules.subtyping == Subtyping::Declared
            && self.in_root_type(&home.unit, &owner, &wanted).is_settled();
        let is_marked = match home.kind {
            ScopeKind::Extension => {
                self.twins_of(binding).iter().any(|it| it.has(Traits::OVERRIDE))
            }
            _ => binding.has(Traits::OVERRIDE),
        };
        let must_override =
            is_marked || (rules.subtyping == Subtyping::ByExtension && !bases.is_empty());
        all.is_foreign |= in_root || (must_override && all.members.is_empty());
        all
    }
}

/// False for a supertype's member that only shares the name.
pub(super) fn can_override(own: &In<BindingId>, inherited: &In<BindingId>) -> bool {
    let agree = |traits: Traits| own.has(traits) == inherited.has(traits);
    let is_method =
        |it: &In<BindingId>| it.kind == BindingKind::Function && !it.has(Traits::PROPERTY);
    agree(Traits::STATIC)
        && agree(Traits::NO_VALUE)
        && own.labels() == inherited.labels()
        && !(own.rules().has_overloads && own.kind == BindingKind::Value && is_method(inherited))
}

/// Whether two bindings of one name in one place are the same thing.
fn is_same_sort(a: &In<BindingId>, b: &In<BindingId>) -> bool {
    let parameters = |it: &In<BindingId>| it.inside().map(|it| it.parameters.len());
    let generics = |it: &In<BindingId>| it.inside().map(|it| it.generics.len());
    let receiver = |it: &In<BindingId>| it.written_receiver().map(|it| last_name(&it));
    match (a.kind, b.kind) {
        (BindingKind::Import, _) | (_, BindingKind::Import) => false,
        _ if a.has(Traits::ASSIGNED) || b.has(Traits::ASSIGNED) => true,
        (BindingKind::Type, BindingKind::Value) => b.has(Traits::COMPANION),
        (BindingKind::Value, BindingKind::Type) => a.has(Traits::COMPANION),
        _ if a.labels() != b.labels() || receiver(a) != receiver(b) => false,
        (BindingKind::Type, BindingKind::Type) if a.rules().globals == Globals::Namespaces => {
            generics(a) == generics(b)
        }
        (BindingKind::Function, BindingKind::Function) => {
            a.has(Traits::STATIC) == b.has(Traits::STATIC) && !a.rules().has_overloads
                || a.rules().has_overloads && parameters(a) == parameters(b)
        }
        (BindingKind::Type, BindingKind::Alias) | (BindingKind::Alias, BindingKind::Type) => true,
        // A later local variable hides an earlier one.
        (first, second) => first == second && a.visible_from == 0 && b.visible_from == 0,
    }
}
