//! Functions that are called as members of a value whose type does not have them.
//!
//! Unlike a member that an extension adds to its type, one counts only where it is in sight, and
//! only if the type has no member of that name.

use std::rc::Rc;

use super::Resolver;
use super::lookup::{Lookup, Member, Wanted};
use super::types::{Applied, Module, Ty};
use super::units::{In, ScopeKey, Unit};
use crate::syntax::program::{
    BindingId, BindingKind, ExprId, Extensions, ScopeId, ScopeKind, Text, Traits,
};

/// The places whose extension functions some code can call.
#[derive(Default)]
struct Sight {
    scopes: Vec<ScopeKey>,
    namespaces: Vec<Text>,
    imported: Vec<In<BindingId>>,
}

impl In<BindingId> {
    /// The type that an extension function is written for.
    pub(super) fn written_receiver(&self) -> Option<In<ExprId>> {
        let function = self.inside().filter(|it| it.kind == ScopeKind::Function)?;
        function.bases.first().map(|it| self.to(*it))
    }

    /// The same, also for a member of an extension.
    fn receiver(&self) -> Option<In<ExprId>> {
        let home = self.home();
        let is_added =
            home.kind == ScopeKind::Extension && self.rules().extensions == Extensions::Anywhere;
        self.written_receiver().or_else(|| is_added.then(|| self.to(home.value)))
    }
}

impl Resolver<'_> {
    /// `None` if no extension function can be meant. Without `is_written`, the receiver is implicit.
    pub(super) fn extension_function(
        &mut self,
        from: &In<ScopeId>,
        receiver: &Ty,
        wanted: &Wanted,
        is_written: bool,
    ) -> Option<Lookup> {
        let (unit, mut candidates) =
            (&from.unit, self.extension_functions(&from.unit, &wanted.name).to_vec());
        let own = unit.program.bindings_called(&wanted.name).iter().map(|id| unit.at(*id));
        let own: Vec<_> =
            own.filter(|it| it.kind == BindingKind::Import || it.receiver().is_some()).collect();
        if candidates.is_empty() && own.is_empty() {
            return None;
        }
        let sight = self.sight(from, &wanted.name);
        candidates.extend(own.into_iter().chain(sight.imported.iter().cloned()));
        candidates.retain(|it| {
            wanted.fits(it)
                && (is_written || it.home().kind != ScopeKind::Extension)
                && (it.unit.file == unit.file || !it.has(Traits::PRIVATE))
        });
        candidates.sort_by_key(In::site);
        candidates.dedup_by_key(|it| it.site());
        let (mut suited, mut is_open) = (Vec::new(), false);
        for binding in candidates {
            let Some(declared) = binding.receiver().map(|it| self.type_of(&it)) else { continue };
            match (self.suits(receiver, &declared), sight.has(&binding)) {
                (Some(false), _) | (_, Some(false)) => {}
                (Some(true), Some(true)) => suited.push((binding, declared)),
                _ => is_open |= !binding.unit.is_prelude(),
            }
        }
        if suited.iter().any(|(it, _)| !it.unit.is_prelude()) {
            suited.retain(|(it, _)| !it.unit.is_prelude());
        }
        let mut found = Lookup::default();
        for (binding, declared) in &suited {
            // The narrowest receiver wins.
            let mut others = suited.iter().map(|(_, other)| other);
            if others.all(|other| self.suits(declared, other) == Some(true)) {
                let mut env = Vec::new();
                self.unify(unit, declared, receiver, &mut env, 0);
                found
                    .found
                    .push(Member { binding: binding.clone(), env: env.into_iter().collect() });
                found.is_open |= is_open && matches!(declared, Ty::Generic(_));
            }
        }
        match found.is_settled() {
            true => Some(found),
            false => (is_open || !suited.is_empty()).then(Lookup::unknown),
        }
    }

    fn extension_functions(&mut self, from: &Rc<Unit>, name: &Text) -> Rc<[In<BindingId>]> {
        let key = (name.clone(), from.language);
        if let Some(known) = self.extension_functions.get(&key) {
            return known.clone();
        }
        let (files, prelude) = (self.definers(from, name), self.prelude(from.language));
        let mut all = self.bindings_in_files(&files, name);
        all.extend(prelude.program.bindings_called(name).iter().map(|id| prelude.at(*id)));
        all.retain(|it| it.receiver().is_some());
        self.extension_functions.entry(key).or_insert(all.into()).clone()
    }

    fn sight(&mut self, from: &In<ScopeId>, name: &str) -> Sight {
        let mut sight = Sight::default();
        let mut sources = Vec::new();
        for scope in std::iter::successors(Some(from.clone()), In::outer) {
            let scope = self.completed(scope);
            sight.scopes.push(scope.key());
            sight.namespaces.extend(scope.namespace_path());
            if scope.kind == ScopeKind::Type {
                sources.extend(self.companions(&Ty::instance(scope.clone())));
            }
            for import in scope.named(name).filter(|it| it.kind == BindingKind::Import) {
                sight.imported.extend(
                    self.lookup(&import.to(import.value)).found.into_iter().map(|it| it.binding),
                );
            }
            for glob in scope.named("*") {
                match self.type_of(&glob.to(glob.value)) {
                    Ty::Module(Module::Scope(file)) => {
                        let shared = file.named("*").filter(|it| !it.has(Traits::PRIVATE));
                        sources.extend(shared.map(|it| self.type_of(&it.to(it.value))));
                    }
                    Ty::Type(instance) => sources.push((*instance).clone()),
                    source => sources.push(source),
                }
            }
        }
        for source in sources {
            match source.plain() {
                Ty::Module(Module::Namespace(paths)) => {
                    sight.namespaces.extend(paths.iter().cloned())
                }
                Ty::Instance(it) => sight.scopes.push(it.scope.key()),
                _ => {}
            }
        }
        sight
    }

    /// Whether a value is of the type that an extension is written for, if that can be told.
    fn suits(&mut self, given: &Ty, declared: &Ty) -> Option<bool> {
        self.deeper(|this| this.compare(given.plain(), declared.plain()))?
    }

    fn compare(&mut self, given: &Ty, declared: &Ty) -> Option<bool> {
        let name_of = |ty: &Ty| match ty {
            Ty::Foreign { name, .. } => Some(name.clone()).filter(|it| !it.is_empty()),
            Ty::Instance(it) if it.scope.unit.is_prelude() => {
                it.scope.defined_by().map(|it| it.name.clone())
            }
            _ => None,
        };
        let is_own = |it: &Applied| !it.scope.unit.is_prelude();
        match (given, declared) {
            (Ty::Unknown | Ty::Nothing, _) | (_, Ty::Unknown) => None,
            (Ty::Either(all), _) => {
                let answers: Vec<_> = all.iter().map(|it| self.suits(it, declared)).collect();
                answers[0].filter(|_| answers.iter().all(|it| *it == answers[0]))
            }
            (_, Ty::Generic(generic)) if generic.value == ExprId::UNKNOWN => Some(true),
            (_, Ty::Generic(generic)) => {
                let bounds = self.type_of(&generic.to(generic.value));
                self.suits(given, &bounds)
            }
            (_, Ty::Instance(it))
                if !is_own(it) && name_of(declared).as_deref() == it.scope.rules().root_type =>
            {
                Some(true)
            }
            (_, Ty::All(all)) => {
                any(all.iter().map(|it| self.suits(given, it).map(|it| !it)).collect())
                    .map(|it| !it)
            }
            (Ty::All(all), _) => any(all.iter().map(|it| self.suits(it, declared)).collect()),
            (Ty::Generic(generic), _) if generic.value == ExprId::UNKNOWN => Some(false),
            (Ty::Generic(generic), _) => {
                let bounds = self.type_of(&generic.to(generic.value));
                self.suits(&bounds, declared)
            }
            (Ty::Type(instance), _) => {
                let values = self.companions(instance).into_iter().chain([(**instance).clone()]);
                any(values.map(|it| self.suits(&it, declared)).collect())
            }
            (Ty::Module(_), _) => {
                let foreign = self.instance_of(given, &[]);
                self.suits(&foreign, declared)
            }
            _ if name_of(given).is_some() && name_of(given) == name_of(declared) => Some(true),
            (Ty::Instance(given), Ty::Instance(wanted)) if is_own(wanted) => {
                let parts = self.parts_of(&wanted.scope);
                Some(parts.iter().any(|part| self.seen_as(given, part.key()).is_some()))
            }
            (Ty::Instance(given), _) => {
                let bases = self.bases_of(&given.scope);
                // The prelude names only some supertypes.
                any(bases.iter().map(|it| self.suits(it, declared)).collect())
                    .filter(|it| *it || is_own(given))
            }
            (Ty::Foreign { .. }, Ty::Instance(wanted))
                if is_own(wanted) && !wanted.scope.is_interface() =>
            {
                Some(false)
            }
            _ => None,
        }
    }
}

impl In<ScopeId> {
    pub(super) fn is_interface(&self) -> bool {
        self.defined_by().is_some_and(|it| it.has(Traits::INTERFACE))
    }
}

impl Sight {
    /// `None` if it may be inherited or found through a type, which is not followed.
    fn has(&self, function: &In<BindingId>) -> Option<bool> {
        if function.unit.is_prelude() || function.written_receiver().is_none() {
            return Some(true);
        }
        let home = function.home();
        let holder = if home.kind == ScopeKind::Extension { home.outer()? } else { home };
        // A static class offers its extension methods to all who see its namespace.
        let is_static = holder.defined_by().is_some_and(|it| it.has(Traits::STATIC));
        let path =
            if is_static { holder.outer()?.namespace_path() } else { holder.namespace_path() };
        let is_seen = self.scopes.contains(&holder.key())
            || path.is_some_and(|it| self.namespaces.contains(&it))
            || self.imported.iter().any(|it| it.site() == function.site());
        (is_seen || !holder.kind.has_members()).then_some(is_seen)
    }
}

/// True if one is, and false only if all are.
fn any(answers: Vec<Option<bool>>) -> Option<bool> {
    match answers.contains(&Some(true)) {
        true => Some(true),
        false => (!answers.contains(&None)).then_some(false),
    }
}
