//! The type of an expression.

use std::rc::Rc;

use super::Resolver;
use super::lookup::{Lookup, Member, Wanted};
use super::types::{Applied, Env, Module, Ty};
use super::units::{In, Unit};
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Program, ScopeKind, Space, Text, Traits,
};

/// Of a member that is assigned in many places, this many assignments give its type.
const MOST_VALUES: usize = 8;

impl Resolver<'_> {
    pub(super) fn type_of(&mut self, expr: &In<ExprId>) -> Ty {
        let key = (expr.unit.id, expr.id);
        if let Some(known) = self.types.get(&key) {
            return known.clone();
        }
        self.types.insert(key, Ty::Unknown);
        let ty = self.deeper(|this| this.work_out(expr)).unwrap_or_default();
        self.types.insert(key, ty.clone());
        ty
    }

    pub(super) fn type_of_lookup(&mut self, lookup: &Lookup) -> Ty {
        if lookup.is_ambiguous {
            return Ty::Unknown;
        }
        let is_function = |it: &&Member| {
            it.binding.kind == BindingKind::Function && !it.binding.has(Traits::PROPERTY)
        };
        let (functions, mut others): (Vec<&Member>, Vec<&Member>) =
            lookup.found.iter().partition(is_function);
        // A declared type holds for every assignment in the same scope.
        let declared: Vec<_> = others
            .iter()
            .filter(|it| it.binding.has(Traits::TYPED))
            .map(|it| it.binding.home().key())
            .collect();
        others.retain(|it| {
            it.binding.has(Traits::TYPED)
                || it.binding.inner.is_some()
                || !declared.contains(&it.binding.home().key())
        });
        // Any part of a partial type has the members of all.
        let is_part =
            |it: &Member| it.binding.kind == BindingKind::Type && it.binding.has(Traits::PARTIAL);
        let mut has_part = false;
        others.retain(|it| !is_part(it) || !std::mem::replace(&mut has_part, true));
        // Declarations of one name that merge, such as a class and an interface, are one value.
        let (mut aspects, mut values) = (Vec::new(), Vec::new());
        for member in others.into_iter().take(MOST_VALUES) {
            let ty = self.type_of_binding(&member.binding);
            let ty = self.filled(&ty, &member.env);
            let merges = matches!(member.binding.kind, BindingKind::Type | BindingKind::Module);
            if merges { &mut aspects } else { &mut values }.push(ty);
        }
        let overloads = functions
            .iter()
            .filter_map(|it| Some(Applied { scope: it.binding.inside()?, env: it.env.clone() }));
        match overloads.collect::<Vec<_>>() {
            overloads if !overloads.is_empty() => aspects.push(Ty::Function(overloads.into())),
            _ => values.extend((!functions.is_empty()).then_some(Ty::Unknown)),
        }
        values.extend((!aspects.is_empty()).then(|| Ty::all(aspects)));
        values.extend(lookup.value.clone());
        values.extend((lookup.is_open || values.is_empty()).then_some(Ty::Unknown));
        Ty::either(values)
    }

    /// An instance of a type in the prelude of `from`.
    pub(super) fn builtin(&mut self, from: &Rc<Unit>, name: &str, generics: Vec<Ty>) -> Ty {
        let wanted = Wanted { space: Space::Type, ..Wanted::any(name) };
        let found = self.outside(from, Text::default(), &wanted);
        let named = self.type_of_lookup(&found);
        self.instance_of(&named, &generics)
    }

    pub(super) fn type_of_binding(&mut self, binding: &In<BindingId>) -> Ty {
        let inside = binding.inside().map(|scope| self.completed(scope));
        match (binding.kind, inside) {
            (BindingKind::Type, Some(scope)) => Ty::type_of(Ty::instance(scope)),
            (BindingKind::Module, Some(scope)) => Ty::Module(match scope.namespace_path() {
                Some(path) => Module::Namespace([path].into()),
                None => Module::Scope(scope),
            }),
            (BindingKind::Function, Some(scope)) => {
                self.result_of(&Applied { scope, env: Env::default() })
            }
            (BindingKind::Generic, _) => Ty::type_of(Ty::Generic(binding.clone())),
            (BindingKind::Alias, _) => Ty::type_of(self.value_of(binding)),
            _ => self.value_of(binding),
        }
    }

    fn value_of(&mut self, binding: &In<BindingId>) -> Ty {
        if binding.value != ExprId::DEFERRED {
            return self.type_of(&binding.to(binding.value));
        }
        let copy_in = |program: &Program| {
            let mut copies = program.bindings_at(binding.at).iter().copied();
            copies.find(|id| program[*id].kind == binding.kind).map(|id| program[id].value)
        };
        let excerpt = self.excerpt(binding.site(), |it| copy_in(it).is_some());
        let value = excerpt.and_then(|unit| Some(unit.at(copy_in(&unit.program)?)));
        value.map(|value| self.type_of(&value)).unwrap_or_default()
    }

    fn work_out(&mut self, expr: &In<ExprId>) -> Ty {
        let unit = &expr.unit;
        match &**expr {
            Expr::Unknown | Expr::Deferred => Ty::Unknown,
            Expr::Nothing => Ty::Nothing,
            Expr::Primitive => Ty::PRIMITIVE,
            Expr::Use(_) => {
                let found = self.lookup(expr);
                self.type_of_lookup(&found)
            }
            Expr::Module(index) => {
                let specifier = &unit.program.imports[*index as usize].specifier;
                if unit.is_prelude() {
                    return Ty::Unknown;
                }
                let from = self.snapshot.file(unit.file).path();
                self.module_at((unit.rules.locate)(&self.tree, from, specifier), specifier)
            }
            Expr::Namespace(path) => Ty::Module(Module::Namespace([path.clone()].into())),
            Expr::This(scope) => match self.this_of(&expr.to(*scope)) {
                Ty::Unknown => Ty::Unknown,
                this => Ty::This(Rc::new(this)),
            },
            Expr::Super(scope) => match self.this_of(&expr.to(*scope)) {
                Ty::Instance(this) => Ty::Super(this.scope),
                _ => Ty::Unknown,
            },
            Expr::Generic(binding) => Ty::Generic(expr.to(*binding)),
            Expr::Call { .. } => self.call_result(expr),
            Expr::Instance { of, generics } => {
                let generics = self.types_of(unit, generics);
                self.applied_name(&expr.to(*of), &generics)
            }
            Expr::Builtin { name, generics } => {
                let generics = self.types_of(unit, generics);
                self.builtin(unit, name, generics)
            }
            Expr::TypeOf(value) => Ty::type_of(self.type_of(&expr.to(*value))),
            Expr::Function(scope) => {
                Ty::Function([Applied { scope: expr.to(*scope), env: Env::default() }].into())
            }
            Expr::Object(scope) if unit.program[*scope].kind.has_members() => {
                self.this_of(&expr.to(*scope))
            }
            Expr::Object(scope) => Ty::Module(Module::Scope(self.completed(expr.to(*scope)))),
            Expr::Unwrapped { of, member } => {
                let wrapped = self.type_of(&expr.to(*of));
                let values = wrapped.alternatives().iter().map(|it| {
                    let found = self.member(unit, it, &Wanted::any(member));
                    if found.found.is_empty() { it.clone() } else { self.type_of_lookup(&found) }
                });
                Ty::either(values.collect::<Vec<_>>())
            }
            Expr::Tuple(items) => Ty::Tuple(self.types_of(unit, items).into()),
            Expr::Nth { of, index } => {
                let nth = |ty: &Ty| match ty {
                    Ty::Tuple(items) => items.get(*index as usize).cloned().unwrap_or_default(),
                    // An outside function with several results.
                    Ty::Foreign { name, is_sealed: true } if name.is_empty() => ty.clone(),
                    _ => Ty::Unknown,
                };
                Ty::either(self.type_of(&expr.to(*of)).alternatives().iter().map(nth))
            }
            Expr::Either(values) => Ty::either(self.types_of(unit, values)),
            Expr::All(values) => Ty::all(self.types_of(unit, values)),
            Expr::Or(first, second) => match self.type_of(&expr.to(*first)) {
                Ty::Unknown => self.type_of(&expr.to(*second)),
                known => known,
            },
            Expr::Narrowed { value, to } => {
                let (value, to) = (self.type_of(&expr.to(*value)), self.type_of(&expr.to(*to)));
                self.narrowed(&value, to)
            }
            Expr::Expected(scope) => self.type_of(&expr.to(unit.program[*scope].expected)),
            Expr::ArgumentOf { call, index } => {
                self.expected_argument(&expr.to(*call), *index as usize)
            }
            Expr::ReceiverOf(of) => {
                let function = self.type_of(&expr.to(*of));
                self.receiver_type(unit, &function)
            }
            Expr::ParameterOf { of, index } => {
                let function = self.type_of(&expr.to(*of));
                self.parameter_type(unit, &function, *index as usize)
            }
        }
    }

    pub(super) fn types_of(&mut self, unit: &Rc<Unit>, exprs: &[ExprId]) -> Vec<Ty> {
        exprs.iter().map(|it| self.type_of(&unit.at(*it))).collect()
    }

    /// A value of the type that `name` names. An alias takes type arguments as a type does.
    fn applied_name(&mut self, name: &In<ExprId>, generics: &[Ty]) -> Ty {
        let named = self.type_of(name);
        let found = name.as_use().map(|_| self.lookup(name)).unwrap_or_default().found;
        let alias = found.first().filter(|it| it.binding.kind == BindingKind::Alias);
        match alias.and_then(|it| it.binding.inside()).filter(|it| !it.generics.is_empty()) {
            Some(alias) => {
                let keys = self.generics_of(&alias).into_iter().map(|it| it.site());
                let given = generics.iter().cloned().chain(std::iter::repeat(Ty::Unknown));
                let value = self.instance_of(&named, &[]);
                self.filled(&value, &keys.zip(given).collect())
            }
            None => self.instance_of(&named, generics),
        }
    }

    pub(super) fn instance_of(&mut self, named: &Ty, generics: &[Ty]) -> Ty {
        let foreign = |name: &str| Ty::Foreign {
            name: name.rsplit('.').next().unwrap_or(name).into(),
            is_sealed: generics.iter().all(Ty::is_sealed),
        };
        match named {
            Ty::Type(value) => match &**value {
                Ty::Instance(Applied { scope, .. }) if !generics.is_empty() => {
                    let keys = self.generics_of(scope).into_iter().map(|it| it.site());
                    let env = keys.zip(generics.iter().cloned()).collect();
                    Ty::Instance(Applied { scope: scope.clone(), env })
                }
                value => value.clone(),
            },
            Ty::Either(all) => {
                Ty::either(all.iter().map(|it| self.instance_of(it, generics)).collect::<Vec<_>>())
            }
            Ty::All(all) => {
                let types = all.iter().filter(|it| matches!(it, Ty::Type(_)));
                Ty::all(types.map(|it| self.instance_of(it, generics)).collect())
            }
            Ty::Module(Module::Outside { name, .. }) => foreign(name),
            Ty::Module(Module::Namespace(paths)) => foreign(paths.first().map_or("", |it| it)),
            Ty::Foreign { name, is_sealed: true } if name.is_empty() => foreign(""),
            Ty::Nothing => Ty::Nothing,
            _ => Ty::Unknown,
        }
    }

    /// `to`, keeping what `value` knows: the very alternative, or its type arguments.
    fn narrowed(&mut self, value: &Ty, to: Ty) -> Ty {
        let Ty::Instance(wanted) = to.plain() else { return to };
        let instances = value.alternatives().iter().filter_map(|it| match it.plain() {
            Ty::Instance(instance) => Some(instance),
            _ => None,
        });
        let mut env = wanted.env.clone();
        for instance in instances {
            if self.seen_as(instance, wanted.scope.key()).is_some() {
                return Ty::Instance(instance.clone());
            }
            // A variant has the type parameters of the enum around it.
            let outer = wanted.scope.outer().filter(|it| it.kind == ScopeKind::Type);
            if outer.is_some_and(|outer| outer.key() == instance.scope.key()) {
                env = instance.env.clone();
            }
        }
        Ty::Instance(Applied { scope: wanted.scope.clone(), env })
    }
}
