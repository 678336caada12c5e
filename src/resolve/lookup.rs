//! Finding a name in scopes and modules, and following imports to what they mean.

use std::rc::Rc;

use super::Resolver;
use super::types::{Env, Module, Ty};
use super::units::{In, ScopeKey, Unit};
use crate::syntax::program::{
    BareMembers, Base, Binding, BindingId, BindingKind, Expr, ExprId, Located, ScopeId, ScopeKind,
    Space, Text, Traits, Use,
};

/// Of the assignments that may reach a use, this many are considered.
const MOST_ASSIGNMENTS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub name: Text,
    pub space: Space,
    /// Set only in a language with overloads.
    pub arity: Option<u8>,
}

/// What a name means. With nothing found and no value, it is missing where it was looked for.
#[derive(Clone, Default)]
pub(super) struct Lookup {
    pub found: Vec<Member>,
    /// What it is, if it has no binding in the project: a module, or something from outside.
    pub value: Option<Ty>,
    /// It may also mean something that could not be worked out.
    pub is_open: bool,
    /// It means only one of the bindings found, and nothing tells which.
    pub is_ambiguous: bool,
}

/// A binding, with what the type parameters around it stand for.
#[derive(Clone)]
pub(super) struct Member {
    pub binding: In<BindingId>,
    pub env: Env,
}

/// Where a bare name stands, relative to the scope being searched.
#[derive(Clone, Copy)]
struct Position {
    at: u32,
    /// No function lies between, so the order of the text is the order of execution.
    is_direct: bool,
}

impl Wanted {
    pub fn any(name: &str) -> Self {
        Self { name: name.into(), space: Space::Any, arity: None }
    }

    pub fn accepts(&self, binding: &Binding) -> bool {
        use BindingKind::*;
        match (self.space, binding.kind) {
            (Space::Any, _) | (_, Import) => true,
            (Space::Macro, kind) => kind == Macro,
            (Space::Type, Macro) => !binding.has(Traits::NO_VALUE),
            (Space::Type | Space::Generic(_), kind) => {
                matches!(kind, Type | Alias | Generic | Module)
            }
            (Space::Tag, kind) => kind == Type,
            (Space::Value, _) => !binding.has(Traits::NO_VALUE),
            (Space::Field, kind) => kind != Function,
            (Space::Method, kind) => kind == Function,
            (Space::Message | Space::StaticMessage, kind) => {
                kind == Function
                    && binding.has(Traits::STATIC) == (self.space == Space::StaticMessage)
            }
        }
    }

    /// Whether it fits, and can be called with that many arguments.
    pub fn fits(&self, binding: &In<BindingId>) -> bool {
        if let (Space::Generic(count), Some(inside)) = (self.space, binding.inside()) {
            return self.accepts(binding) && inside.generics.len() == usize::from(count);
        }
        let is_counted = !binding.has(Traits::OPTIONAL);
        let function = binding.inside().filter(|it| it.kind == ScopeKind::Function && is_counted);
        self.accepts(binding) && function.zip(self.arity).is_none_or(|(it, n)| it.takes(n.into()))
    }
}

impl Lookup {
    pub fn unknown() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub fn of_value(value: Ty) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn of(bindings: impl IntoIterator<Item = In<BindingId>>) -> Self {
        let found = bindings.into_iter().map(|binding| Member { binding, env: Env::default() });
        Self { found: found.collect(), ..Self::default() }
    }

    pub fn is_settled(&self) -> bool {
        !self.found.is_empty() || self.value.is_some()
    }

    /// Adds what the name means in another case.
    pub fn merge(&mut self, other: Self) {
        for member in other.found {
            if self.found.iter().all(|it| it.binding.site() != member.binding.site()) {
                self.found.push(member);
            }
        }
        self.value = match (self.value.take(), other.value) {
            (Some(first), Some(second)) => Some(Ty::either([first, second])),
            (first, second) => first.or(second),
        };
        self.is_open |= other.is_open;
        self.is_ambiguous |= other.is_ambiguous;
    }
}

impl Resolver<'_> {
    /// What an expression names.
    pub(super) fn lookup(&mut self, expr: &In<ExprId>) -> Lookup {
        match &**expr {
            Expr::Use(name) => {
                let key = (expr.unit.id, expr.id);
                if let Some(known) = self.lookups.get(&key) {
                    return known.clone();
                }
                self.lookups.insert(key, Lookup::unknown());
                let found = self.deeper(|this| this.look_up_use(&expr.unit, name));
                let found = found.filter(Lookup::is_settled).unwrap_or_else(Lookup::unknown);
                self.lookups.insert(key, found.clone());
                found
            }
            Expr::Or(first, second) => match self.lookup(&expr.to(*first)) {
                found if found.is_settled() => found,
                _ => self.lookup(&expr.to(*second)),
            },
            _ => match self.type_of(expr) {
                Ty::Unknown => Lookup::unknown(),
                value => Lookup::of_value(value),
            },
        }
    }

    pub(super) fn look_up_use(&mut self, unit: &Rc<Unit>, name: &Use) -> Lookup {
        let arity = name.arity.filter(|_| unit.rules.has_overloads);
        let wanted = Wanted { name: name.name.clone(), space: name.space, arity };
        let mut find = |wanted: &Wanted| match name.base {
            Base::Scope(scope) => self.lexical(unit.at(scope), wanted, name.at),
            Base::Member(of) => {
                let receiver = self.type_of(&unit.at(of));
                self.member(unit, &receiver, wanted)
            }
            Base::Key(of, scope) => {
                let receiver = self.type_of(&unit.at(of));
                let found = self.member(unit, &receiver, wanted);
                let is_scoped = match receiver.plain() {
                    _ if !found.found.is_empty() => false,
                    Ty::Instance(_) => true,
                    Ty::Foreign { name, .. } => name.is_empty(),
                    _ => false,
                };
                if is_scoped { self.lexical(unit.at(scope), wanted, name.at) } else { found }
            }
            Base::Extended { .. } => self.extended(unit, name, wanted),
            Base::Label(callee) => self.parameter_named(&unit.at(callee), wanted),
        };
        let found = find(&wanted);
        if arity.is_none() || !found.found.is_empty() || found.value.is_some() {
            return found;
        }
        // A default value or a macro that was not seen can hide the overload that fits.
        find(&Wanted { arity: None, ..wanted })
    }

    pub(super) fn lexical(&mut self, start: In<ScopeId>, wanted: &Wanted, at: u32) -> Lookup {
        let unit = start.unit.clone();
        let mut position = Position { at, is_direct: true };
        let (mut next, mut is_open) = (Some(start), false);
        let mut namespaces: Vec<Text> = Vec::new();
        let mut of_base = None;
        while let Some(scope) = next {
            let mut found = self.in_one_scope(&scope, wanted, position, &mut namespaces);
            // A private member is not inherited, so it hides no name further out.
            if self.is_private_to_base(&scope, &found, wanted) {
                of_base.get_or_insert(std::mem::take(&mut found));
            }
            if found.is_settled() || (found.is_open && scope.named(&wanted.name).next().is_some()) {
                return found;
            }
            is_open |= found.is_open;
            position.is_direct &= scope.kind != ScopeKind::Function || at < scope.body_at;
            let is_closed = scope.traits.contains(Traits::CLOSED) && wanted.space != Space::Macro;
            next = scope.outer().filter(|_| !is_closed);
        }
        match (self.unbound(&unit, wanted, namespaces), of_base) {
            (found, Some(of_base)) if found.found.is_empty() => of_base,
            (found, _) if is_open && found.found.is_empty() => Lookup::unknown(),
            (found, _) => found,
        }
    }

    /// `namespaces` collects those in which a name that is never found may still be.
    fn in_one_scope(
        &mut self,
        own: &In<ScopeId>,
        wanted: &Wanted,
        position: Position,
        namespaces: &mut Vec<Text>,
    ) -> Lookup {
        let (rules, is_in_head) = (own.rules(), position.at < own.body_at);
        if is_in_head || own.kind.has_members() {
            let generics = own.named(&wanted.name).filter(|it| it.is_type_parameter());
            let generics = Lookup::of(generics.filter(|it| wanted.accepts(it)));
            if generics.is_settled() || is_in_head {
                return generics;
            }
            match rules.bare_members {
                BareMembers::Everywhere => {
                    let (found, globs) =
                        (self.implicit_member(own, wanted), own.named("*").collect::<Vec<_>>());
                    if found.is_settled() || globs.is_empty() {
                        return found;
                    }
                    return self.through_globs(
                        &own.unit,
                        globs,
                        wanted,
                        &mut vec![own.key()],
                        namespaces,
                    );
                }
                BareMembers::InTypeBody if position.is_direct => {}
                _ => return generics,
            }
        }
        let scope = self.completed(own.clone());
        let mut visible = reaching(&scope, wanted, position);
        if visible.is_empty() && scope.unit.id != own.unit.id {
            visible = reaching(own, wanted, position);
        }
        let found = self.followed(visible, wanted);
        if found.is_settled() || found.is_open {
            return found;
        }
        if let Some(path) = scope.namespace_path() {
            let found = self.global(&own.unit, &path, wanted);
            if found.is_settled() {
                return found;
            }
            namespaces.push(path);
        }
        let globs = scope.named("*").filter(|it| !it.has(Traits::UNSEEN)).collect();
        self.through_globs(&own.unit, globs, wanted, &mut vec![scope.key()], namespaces)
    }

    fn implicit_member(&mut self, scope: &In<ScopeId>, wanted: &Wanted) -> Lookup {
        let this = self.this_of(scope);
        // Inside a type its own name means it, wherever the code is written.
        if let Ty::Instance(it) = &this
            && let Some(own) = it.scope.defined_by().filter(|it| it.name == wanted.name)
            && matches!(wanted.space, Space::Type | Space::Tag)
            && wanted.accepts(&own)
        {
            return Lookup::of([own]);
        }
        let found = self.member(&scope.unit, &this, wanted);
        // What a type may inherit from outside does not hide the names around it.
        let is_open = found.found.is_empty() && !scope.rules().is_typed;
        Lookup { value: None, is_open, ..found }
    }

    /// Bindings with each import among them replaced by what it means.
    pub(super) fn followed(&mut self, bindings: Vec<In<BindingId>>, wanted: &Wanted) -> Lookup {
        let (imports, own): (Vec<_>, Vec<_>) =
            bindings.into_iter().partition(|it| it.kind == BindingKind::Import);
        let mut all = Lookup::of(own);
        let has_own = all.is_settled();
        for import in imports {
            let key = (import.site(), import.name.clone());
            if self.following.contains(&key) {
                continue;
            }
            self.following.push(key);
            let mut target = self.lookup(&import.to(import.value));
            self.following.pop();
            target.found.retain(|it| wanted.fits(&it.binding));
            // An import from outside may be in another space than the binding beside it.
            if !has_own || !target.found.is_empty() {
                all.merge(target);
            }
        }
        all
    }

    /// A member of a module, as the code of `from` sees it.
    pub(super) fn module_member(
        &mut self,
        from: &Rc<Unit>,
        module: &Module,
        wanted: &Wanted,
    ) -> Lookup {
        match module {
            Module::Scope(scope) => {
                let key = (scope.key(), wanted.clone());
                if let Some(known) = self.exports.get(&key) {
                    return known.clone();
                }
                let found = self.exported(from, scope, wanted, Traits::PRIVATE, &mut Vec::new());
                // A miss may be due to an import that is being followed.
                if found.is_settled() {
                    self.exports.insert(key, found.clone());
                }
                found
            }
            Module::Folder(folder) => match self.in_folder(from, folder, None, wanted) {
                found if found.is_settled() => found,
                _ => self.submodule(from, folder, wanted),
            },
            Module::Namespace(paths) => self.in_namespaces(from, paths, wanted),
            Module::Outside { origin, .. } => self.outside(from, origin.clone(), wanted),
        }
    }

    /// The prelude's declaration of a name from outside the project, or else just that name.
    pub(super) fn outside(&mut self, from: &Rc<Unit>, origin: Text, wanted: &Wanted) -> Lookup {
        match self.in_prelude(from, wanted) {
            found if found.is_settled() => found,
            _ => {
                Lookup::of_value(Ty::Module(Module::Outside { origin, name: wanted.name.clone() }))
            }
        }
    }

    pub(super) fn in_prelude(&mut self, from: &Rc<Unit>, wanted: &Wanted) -> Lookup {
        let prelude = self.prelude(from.language);
        let top = prelude.program.scope_at(0, ScopeKind::Namespace).unwrap_or(ScopeId::FILE);
        let bindings =
            prelude.at(top).named(&wanted.name).filter(|it| wanted.accepts(it)).collect();
        self.followed(bindings, wanted)
    }

    pub(super) fn module_at(&mut self, located: Located, specifier: &str) -> Ty {
        let mut file = |path: &str| {
            let unit = self.snapshot.find(path).and_then(|file| self.outline(file.id));
            unit.map_or(Ty::Unknown, |unit| Ty::Module(Module::Scope(unit.at(ScopeId::FILE))))
        };
        match located {
            Located::File(path) => file(&path),
            Located::Folder(path) => Ty::Module(Module::Folder(path.into())),
            Located::Outside => {
                Ty::Module(Module::Outside { origin: specifier.into(), name: Text::default() })
            }
            Located::OneOf(_) | Located::Unknown => Ty::Unknown,
        }
    }

    fn exported(
        &mut self,
        from: &Rc<Unit>,
        scope: &In<ScopeId>,
        wanted: &Wanted,
        hidden: Traits,
        visited: &mut Vec<ScopeKey>,
    ) -> Lookup {
        if visited.contains(&scope.key()) {
            return Lookup::default();
        }
        visited.push(scope.key());
        let is_public = |it: &In<BindingId>| !it.has(hidden);
        let own = scope.named(&wanted.name).filter(|it| is_public(it) && wanted.fits(it)).collect();
        let found = self.followed(own, wanted);
        if found.is_settled() {
            return found;
        }
        if scope.kind == ScopeKind::File && !scope.unit.is_prelude() {
            let path = self.snapshot.file(scope.unit.file).path();
            let child = self.submodule(&scope.unit, path, wanted);
            if child.is_settled() {
                return child;
            }
        }
        let globs = scope.named("*").filter(is_public).collect();
        self.through_globs(from, globs, wanted, visited, &mut Vec::new())
    }

    pub(super) fn submodule(&mut self, from: &Rc<Unit>, module: &str, wanted: &Wanted) -> Lookup {
        let located = from.rules.submodule.map(|find| find(&self.tree, module, &wanted.name));
        match self.module_at(located.unwrap_or(Located::Unknown), &wanted.name) {
            Ty::Unknown => Lookup::default(),
            child => Lookup::of_value(child),
        }
    }

    fn through_globs(
        &mut self,
        from: &Rc<Unit>,
        globs: Vec<In<BindingId>>,
        wanted: &Wanted,
        visited: &mut Vec<ScopeKey>,
        namespaces: &mut Vec<Text>,
    ) -> Lookup {
        let (mut all, mut is_open) = (Lookup::default(), false);
        for glob in globs {
            let key = (glob.site(), glob.name.clone());
            if self.following.contains(&key) {
                continue;
            }
            // The path of one glob may come through another, but not through itself.
            self.following.push(key);
            let source = self.type_of(&glob.to(glob.value));
            self.following.pop();
            let hidden = match glob.has(Traits::FROM_ABOVE) {
                true => Traits::PRIVATE,
                false => Traits::PRIVATE | Traits::RESTRICTED,
            };
            let mut found = match &source {
                Ty::Module(Module::Scope(scope)) => self
                    .deeper(|this| this.exported(from, scope, wanted, hidden, visited))
                    .unwrap_or_else(Lookup::unknown),
                Ty::Module(Module::Outside { .. }) => Lookup::default(),
                Ty::Unknown => Lookup::unknown(),
                _ => {
                    if let Ty::Module(Module::Namespace(paths)) = &source {
                        namespaces.extend(paths.iter().cloned());
                    }
                    Lookup { value: None, is_open: false, ..self.member(from, &source, wanted) }
                }
            };
            is_open |= std::mem::take(&mut found.is_open);
            let is_own = |it: &Lookup| it.found.iter().any(|it| !it.binding.unit.is_prelude());
            if is_own(&all) && is_own(&found) {
                let before = all.found.len();
                all.merge(found);
                // A compiler would refuse a real clash, so these are overloads or variants for a system.
                all.is_ambiguous |= all.found.len() > before && !from.rules.is_typed;
            } else if is_own(&found) || !all.is_settled() {
                all = found;
            }
        }
        Lookup { is_open: is_open && !all.is_settled(), ..all }
    }
}

impl In<BindingId> {
    /// A type parameter, as opposed to an associated type, which is a member.
    pub(super) fn is_type_parameter(&self) -> bool {
        self.kind == BindingKind::Generic && self.has(Traits::TYPED) && !self.has(Traits::UNSEEN)
    }
}

/// The bindings in `scope` that a bare name at `position` can mean.
fn reaching(scope: &In<ScopeId>, wanted: &Wanted, position: Position) -> Vec<In<BindingId>> {
    let program = &scope.unit.program;
    let ids = program.bindings_named(scope.id, &wanted.name);
    let usable = |ids: &'_ [BindingId]| -> Vec<In<BindingId>> {
        let all = ids.iter().map(|id| scope.to(*id));
        all.filter(|it| !it.has(Traits::UNSEEN) && wanted.fits(it)).collect()
    };
    let before = ids.partition_point(|id| program[*id].at <= position.at);
    let is_sequential = |id: &BindingId| program[*id].visible_from > 0;
    // A declaration comes first if there is one, and the nearest assignments matter most.
    let first = usable(&ids[..ids.len().min(MOST_ASSIGNMENTS)]);
    let is_assigned = ids.last().is_some_and(|id| program[*id].has(Traits::ASSIGNED));
    if is_assigned {
        let is_declared = |it: &&In<BindingId>| it.has(Traits::TYPED) && it.inner.is_none();
        let is_visible =
            |it: &&In<BindingId>| scope.kind.is_local() || it.visible_from <= position.at;
        match first.iter().filter(is_visible).find(is_declared) {
            Some(declared) => return vec![declared.clone()],
            None if !position.is_direct => return first,
            None => {}
        }
    } else if !ids.iter().take(MOST_ASSIGNMENTS).any(is_sequential) {
        return usable(ids);
    }
    let nearest = usable(&ids[before.saturating_sub(MOST_ASSIGNMENTS)..before]);
    let mut found = Vec::new();
    for binding in nearest.into_iter().rev().filter(|it| it.visible_from <= position.at) {
        let is_certain = binding.branch_end == 0 || position.at < binding.branch_end;
        found.push(binding);
        if is_certain {
            break;
        }
    }
    // In a loop, a later assignment can come first.
    let has_value = found.iter().any(|it| it.value != ExprId::NOTHING);
    match is_assigned && !has_value && scope.kind.is_local() {
        true => first,
        false if found.is_empty() => first.into_iter().filter(|it| it.visible_from == 0).collect(),
        false => found,
    }
}
