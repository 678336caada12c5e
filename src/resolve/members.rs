//! Finding a member of a value: in its type, the type's extensions, and its supertypes.

use std::rc::Rc;

use foldhash::HashSet;

use super::lookup::{Lookup, Member, Wanted};
use super::types::{Applied, Env, Ty};
use super::units::{In, ScopeKey, Unit};
use super::{Resolver, with_stack};
use crate::syntax::program::{
    BindingId, BindingKind, Extensions, ScopeId, ScopeKind, Space, Subtyping, Traits,
};

/// How many supertypes are searched for one of them.
const MOST_ANCESTORS: usize = 200;
/// How many wrappers around a value are looked through.
const MOST_DEREFS: usize = 4;

/// What a type has of one name, with type arguments in terms of the type's own parameters.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub lookup: Lookup,
    /// How many supertypes up it was found.
    distance: u32,
    /// If nothing was found: a supertype from outside the project may have it.
    pub has_foreign_base: bool,
    /// What other supertypes have of the name. An override must stand in for these too.
    pub rivals: Vec<In<BindingId>>,
}

impl Resolver<'_> {
    /// A member of a value, as the code of `from` sees it.
    pub(super) fn member(&mut self, from: &Rc<Unit>, receiver: &Ty, wanted: &Wanted) -> Lookup {
        self.member_of(from, receiver, receiver, wanted, 0)
    }

    /// The instance that code inside a type, an extension or an object calls its own.
    pub(super) fn this_of(&mut self, scope: &In<ScopeId>) -> Ty {
        match scope.kind {
            ScopeKind::Extension => self.type_of(&scope.to(scope.value)),
            _ => Ty::instance(self.completed(scope.clone())),
        }
    }

    /// The direct supertypes, those that extensions add included.
    pub(super) fn bases_of(&mut self, scope: &In<ScopeId>) -> Rc<[Ty]> {
        if let Some(known) = self.bases.get(&scope.key()) {
            return known.clone();
        }
        self.bases.insert(scope.key(), Rc::default());
        let mut bases = Vec::new();
        for part in self.parts_of(scope) {
            bases.extend(part.bases.iter().map(|base| self.type_of(&part.to(*base))));
        }
        bases.extend(self.added_bases(&scope.unit, &Ty::instance(scope.clone())));
        let bases: Rc<[Ty]> = bases.into();
        self.bases.insert(scope.key(), bases.clone());
        bases
    }

    /// `instance` as an instance of its supertype `ancestor`.
    pub(super) fn seen_as(&mut self, instance: &Applied, ancestor: ScopeKey) -> Option<Applied> {
        let (mut pending, mut seen) = (vec![instance.clone()], HashSet::default());
        while let Some(next) = pending.pop().filter(|_| seen.len() < MOST_ANCESTORS) {
            if next.scope.key() == ancestor {
                return Some(next);
            }
            for base in self.bases_of(&next.scope).iter().rev() {
                if let Ty::Instance(base) = self.filled(base, &next.env).plain()
                    && seen.insert(base.scope.key())
                {
                    pending.push(base.clone());
                }
            }
        }
        None
    }

    /// What the type with this scope has of a name.
    pub(super) fn in_type(&mut self, scope: &In<ScopeId>, wanted: &Wanted) -> Inherited {
        let key = (scope.key(), wanted.clone());
        if let Some(known) = self.members.get(&key) {
            return known.clone();
        }
        self.members.insert(key.clone(), Inherited::default());
        let own = self.own_members(scope, wanted);
        let found = match own.is_settled() {
            true => Inherited { lookup: own, ..Inherited::default() },
            false => with_stack(|| self.in_bases(scope, wanted)),
        };
        self.members.insert(key, found.clone());
        found
    }

    /// What one supertype of a type has of a name, in terms of that type's parameters.
    pub(super) fn in_base(&mut self, from: &Rc<Unit>, base: &Ty, wanted: &Wanted) -> Inherited {
        match base.plain() {
            Ty::Instance(Applied { scope, env }) => {
                let mut found = self.in_type(scope, wanted);
                for member in &mut found.lookup.found {
                    member.env = self.filled_env(&member.env, env);
                    if scope.kind == ScopeKind::Object {
                        member.env = member.env.and(env.entries().iter().cloned());
                    }
                }
                found.has_foreign_base |= scope.unit.is_prelude();
                found
            }
            // A type among the supertypes gives its methods to the type, and not to its instances.
            Ty::Type(mixin) if wanted.space == Space::StaticMessage => {
                self.in_base(from, mixin, &Wanted { space: Space::Message, ..wanted.clone() })
            }
            Ty::Type(_) if wanted.space == Space::Message => Inherited::default(),
            Ty::Foreign { .. } | Ty::Function(_) | Ty::Tuple(_) => {
                Inherited { has_foreign_base: true, ..Inherited::default() }
            }
            _ => {
                let found = self.deeper(|this| this.member(from, base, wanted));
                let lookup = Lookup { value: None, ..found.unwrap_or_else(Lookup::unknown) };
                Inherited { lookup, ..Inherited::default() }
            }
        }
    }

    /// `this` is the whole value, of which `receiver` is one aspect.
    fn member_of(
        &mut self,
        from: &Rc<Unit>,
        receiver: &Ty,
        this: &Ty,
        wanted: &Wanted,
        derefs: usize,
    ) -> Lookup {
        match receiver {
            Ty::Unknown | Ty::Nothing => Lookup::unknown(),
            Ty::Module(module) => self.module_member(from, module, wanted),
            Ty::This(inner) => self.member_of(from, inner, this, wanted, derefs),
            Ty::Type(inner) if wanted.space == Space::Message => {
                let wanted = Wanted { space: Space::StaticMessage, ..wanted.clone() };
                self.member_of(from, inner, inner, &wanted, derefs)
            }
            Ty::Type(inner) => match self.in_companion(from, inner, wanted) {
                found if found.is_settled() => found,
                _ => self.member_of(from, inner, inner, wanted, derefs),
            },
            Ty::Either(values) => {
                let mut all = Lookup::default();
                for value in values.iter() {
                    all.merge(self.member_of(from, value, value, wanted, derefs));
                }
                all
            }
            Ty::All(values) => {
                let (mut all, mut misses) = (Lookup::default(), Lookup::default());
                for value in values.iter() {
                    let found = self.member_of(from, value, this, wanted, derefs);
                    if found.found.is_empty() { &mut misses } else { &mut all }.merge(found);
                }
                if all.is_settled() { all } else { misses }
            }
            Ty::Generic(generic) => {
                let bounds = self.type_of(&generic.to(generic.value));
                let found = self.deeper(|it| it.member_of(from, &bounds, this, wanted, derefs));
                found.unwrap_or_else(Lookup::unknown)
            }
            Ty::Super(scope) => {
                let found = self.in_bases(scope, wanted);
                let this = Ty::This(Rc::new(Ty::instance(scope.clone())));
                self.settled(from, found, &Env::default(), &this, wanted)
            }
            Ty::Instance(Applied { scope, env }) => {
                let found = self.in_type(scope, wanted);
                if !found.lookup.is_settled()
                    && let Some(target) = self.deref_target(from, receiver, wanted, derefs)
                {
                    // Every value has the root type's members, so the wrapper's own come first.
                    let own = self.in_root_type(from, this, wanted);
                    return match own.is_settled() {
                        true => own,
                        false => self.member_of(from, &target, &target, wanted, derefs + 1),
                    };
                }
                // What the project adds to a standard wrapper mostly forwards to what it holds, under
                // bounds that are not checked here. The prelude also has one type for several wrappers.
                if scope.unit.is_prelude()
                    && found.lookup.found.iter().any(|it| !it.binding.unit.is_prelude())
                    && let Some(target) = self.deref_target(from, receiver, wanted, derefs)
                    && let held = self.member_of(from, &target, &target, wanted, derefs + 1)
                    && !held.found.is_empty()
                {
                    return held;
                }
                let has_foreign_base = found.has_foreign_base || scope.unit.is_prelude();
                self.settled(from, Inherited { has_foreign_base, ..found }, env, this, wanted)
            }
            Ty::Tuple(items) => {
                if let Some(item) = wanted.name.parse().ok().and_then(|at: usize| items.get(at)) {
                    return Lookup::of_value(item.clone());
                }
                let item = Ty::either(items.iter().cloned());
                let list = from.rules.tuple_type.map(|name| self.builtin(from, name, vec![item]));
                let list = list
                    .unwrap_or(Ty::Foreign { name: "".into(), is_sealed: receiver.is_sealed() });
                self.member_of(from, &list, this, wanted, derefs)
            }
            Ty::Foreign { is_sealed: false, .. } if from.rules.deref_member.is_some() => {
                Lookup::unknown()
            }
            Ty::Foreign { .. } | Ty::Function(_) => {
                let mut found = Inherited { has_foreign_base: true, ..Inherited::default() };
                found.lookup = self.in_extensions(from, receiver, wanted);
                for base in self.added_bases(from, receiver) {
                    if !found.lookup.is_settled() {
                        found.lookup.merge(self.in_base(from, &base, wanted).lookup);
                    }
                }
                self.settled(from, found, &Env::default(), this, wanted)
            }
        }
    }

    /// Fills in the type arguments of what was found, or says what a miss means.
    fn settled(
        &mut self,
        from: &Rc<Unit>,
        found: Inherited,
        env: &Env,
        this: &Ty,
        wanted: &Wanted,
    ) -> Lookup {
        let Inherited { mut lookup, has_foreign_base, .. } = found;
        if lookup.is_settled() {
            for member in &mut lookup.found {
                let more = env.entries().iter().cloned().chain([(Env::THIS, this.clone())]);
                member.env = self.filled_env(&member.env, env).and(more);
            }
            return lookup;
        }
        if self.may_be_added_to_all(from, wanted) {
            return Lookup::unknown();
        }
        let root = self.in_root_type(from, this, wanted);
        let is_foreign = match this.plain() {
            Ty::Instance(it) => it.scope.unit.is_prelude(),
            other => matches!(other, Ty::Foreign { .. } | Ty::Tuple(_)),
        };
        // Without declared types, a subtype or an assignment from anywhere can add a member.
        let is_outside = if from.rules.is_typed { has_foreign_base } else { is_foreign };
        match is_outside && !lookup.is_open && self.snapshot.is_ready() {
            _ if root.is_settled() && !lookup.is_open => root,
            true if from.rules.is_typed && this.is_sealed() => Lookup::of_value(Ty::PRIMITIVE),
            true => Lookup::of_value(Ty::Unknown),
            false => Lookup::unknown(),
        }
    }

    pub(super) fn in_root_type(&mut self, from: &Rc<Unit>, this: &Ty, wanted: &Wanted) -> Lookup {
        let root = from.rules.root_type.map(|name| self.builtin(from, name, Vec::new()));
        let Some(Ty::Instance(root)) = root else { return Lookup::default() };
        let mut found = self.in_type(&root.scope, wanted).lookup;
        found.found.iter_mut().for_each(|it| it.env = it.env.and([(Env::THIS, this.clone())]));
        found
    }

    fn deref_target(
        &mut self,
        from: &Rc<Unit>,
        receiver: &Ty,
        wanted: &Wanted,
        derefs: usize,
    ) -> Option<Ty> {
        let name = from.rules.deref_member.filter(|name| *name != wanted.name)?;
        if derefs >= MOST_DEREFS || wanted.space == Space::Type {
            return None;
        }
        let deref = self.member(from, receiver, &Wanted::any(name));
        let function = (!deref.found.is_empty()).then(|| self.type_of_lookup(&deref))?;
        let first = self.callables(from, &function).into_iter().next()?;
        Some(self.result_of(&first))
    }

    /// Whether `found` is only what a supertype of the type with this scope keeps private.
    pub(super) fn is_private_to_base(
        &mut self,
        scope: &In<ScopeId>,
        found: &Lookup,
        wanted: &Wanted,
    ) -> bool {
        let is_private = |it: &Member| it.binding.has(Traits::PRIVATE);
        scope.kind == ScopeKind::Type
            && scope.rules().is_typed
            && !found.found.is_empty()
            && found.found.iter().all(is_private)
            && {
                let whole = self.completed(scope.clone());
                self.in_type(&whole, wanted).distance > 0
            }
    }

    fn own_members(&mut self, scope: &In<ScopeId>, wanted: &Wanted) -> Lookup {
        let mut own = Vec::new();
        for part in self.parts_of(scope) {
            own.extend(
                part.named(&wanted.name).filter(|it| wanted.fits(it) && !it.is_type_parameter()),
            );
        }
        let is_ahead = |it: &In<BindingId>| it.kind == BindingKind::Type && it.inner.is_none();
        if !own.is_empty() && own.iter().all(is_ahead) {
            let bodies =
                self.extension_members(&scope.unit, &Ty::instance(scope.clone()), &wanted.name);
            own.extend(bodies.into_iter().map(|it| it.binding));
        }
        if !own.iter().all(is_ahead) {
            own.retain(|it| !is_ahead(it));
        }
        let mut found = self.followed(own, wanted);
        if !found.is_settled() {
            return self.in_extensions(&scope.unit, &Ty::instance(scope.clone()), wanted);
        }
        let generics = self.generics_of(scope);
        let env: Env = generics.into_iter().map(|it| (it.site(), Ty::Generic(it))).collect();
        found.found.iter_mut().for_each(|it| it.env = env.clone());
        // An extension can add overloads. In an interface, it holds defaults instead.
        if scope.rules().has_overloads && scope.rules().extensions == Extensions::Anywhere {
            let mut added = self.in_extensions(&scope.unit, &Ty::instance(scope.clone()), wanted);
            let is_default = |it: &Member| {
                found.found.iter().any(|own| own.binding.labels() == it.binding.labels())
            };
            added.found.retain(|it| !scope.is_interface() || !is_default(it));
            found.merge(added);
        }
        found
    }

    /// The declarations that make up one type.
    pub(super) fn parts_of(&mut self, scope: &In<ScopeId>) -> Vec<In<ScopeId>> {
        let mut parts = vec![scope.clone()];
        if let Some(owner) = scope.defined_by().filter(|it| it.has(Traits::PARTIAL)) {
            let others = self.twins_of(&owner).into_iter().filter(|it| it.site() != owner.site());
            parts.extend(
                others.filter(|it| it.kind == BindingKind::Type).filter_map(|it| it.inside()),
            );
        }
        parts
    }

    fn in_bases(&mut self, scope: &In<ScopeId>, wanted: &Wanted) -> Inherited {
        let mut best = Inherited::default();
        let (mut is_open, mut has_foreign_base) = (false, false);
        for base in self.bases_of(scope).iter() {
            let mut found = self.in_base(&scope.unit, base, wanted);
            (is_open, has_foreign_base) =
                (is_open | found.lookup.is_open, has_foreign_base | found.has_foreign_base);
            found.distance += 1;
            let (Some(old), Some(new)) = (best.lookup.found.first(), found.lookup.found.first())
            else {
                best = if best.lookup.is_settled() { best } else { found };
                continue;
            };
            let is_better = match scope.rules().subtyping {
                Subtyping::Structural => found.distance < best.distance,
                _ => self.is_more_specific(new, old),
            };
            let (mut winner, loser) = if is_better { (found, best) } else { (best, found) };
            winner.rivals.extend(loser.lookup.found.into_iter().map(|it| it.binding));
            winner.rivals.extend(loser.rivals);
            winner.rivals.sort_by_key(In::site);
            winner.rivals.dedup_by_key(|it| it.site());
            best = winner;
        }
        best.lookup.is_open = is_open && !best.lookup.is_settled();
        Inherited { has_foreign_base, ..best }
    }

    /// In a diamond, the member that overrides the other wins, whichever base comes first.
    fn is_more_specific(&mut self, new: &Member, old: &Member) -> bool {
        let (new, old) = (new.binding.home(), old.binding.home());
        let instance = Applied { scope: new.clone(), env: Env::default() };
        (old.unit.is_prelude() && !new.unit.is_prelude())
            || (new.key() != old.key() && self.seen_as(&instance, old.key()).is_some())
    }
}
