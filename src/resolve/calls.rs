//! Calls: which overload is meant, what it returns, and what it expects of its arguments.

use std::rc::Rc;

use super::Resolver;
use super::lookup::{Lookup, Wanted};
use super::types::{Applied, Env, Ty};
use super::units::{In, Site, Unit};
use crate::syntax::program::{
    Argument, BindingId, BindingKind, Expr, ExprId, Program, ScopeId, ScopeKind, Subtyping, Traits,
};

/// Of the overloads that fit a call, this many are compared.
const MOST_OVERLOADS: usize = 8;
const MAX_UNIFY_DEPTH: u32 = 6;

/// The parts of an `Expr::Call`.
struct Call<'a> {
    unit: &'a Rc<Unit>,
    arguments: &'a [Argument],
    generics: &'a [ExprId],
}

impl In<ScopeId> {
    /// The least and the most arguments that this function takes.
    pub(super) fn arity(&self) -> (usize, Option<usize>) {
        let parameters = || self.parameters.iter().map(|id| &self.unit.program[*id]);
        let least = parameters().filter(|it| !it.has(Traits::OPTIONAL | Traits::REST)).count();
        (least, parameters().all(|it| !it.has(Traits::REST)).then_some(self.parameters.len()))
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        let (least, most) = self.arity();
        least <= count && most.is_none_or(|most| count <= most)
    }

    fn parameter_for(&self, index: usize, label: Option<&str>) -> Option<In<BindingId>> {
        let mut all = self.parameters.iter().map(|id| self.to(*id));
        match label {
            Some(Argument::TRAILING) => all.next_back(),
            Some(label) => all.find(|it| it.name == label),
            None => {
                (0..).zip(all).find(|(at, it)| *at == index || it.has(Traits::REST)).map(|it| it.1)
            }
        }
    }
}

impl Resolver<'_> {
    pub(super) fn call_result(&mut self, expr: &In<ExprId>) -> Ty {
        let Expr::Call { callee, arguments, generics } = &**expr else { return Ty::Unknown };
        let (call, callee) =
            (Call { unit: &expr.unit, arguments, generics }, self.type_of(&expr.to(*callee)));
        let results: Vec<Ty> =
            callee.alternatives().iter().map(|it| self.result_for(&call, it)).collect();
        Ty::either(results)
    }

    /// The overloads that the arguments of a call allow.
    pub(super) fn overloads_for(&mut self, expr: &In<ExprId>) -> Vec<Applied> {
        let Expr::Call { callee, arguments, generics } = &**expr else { return Vec::new() };
        let callee = self.type_of(&expr.to(*callee));
        self.fitting(&Call { unit: &expr.unit, arguments, generics }, &callee)
    }

    /// The type that the callee takes as one argument of a call.
    pub(super) fn expected_argument(&mut self, expr: &In<ExprId>, index: usize) -> Ty {
        let Expr::Call { callee, arguments, generics } = &**expr else { return Ty::Unknown };
        let (call, callee) =
            (Call { unit: &expr.unit, arguments, generics }, self.type_of(&expr.to(*callee)));
        let mut expected = Vec::new();
        for function in self.fitting(&call, &callee) {
            let label = arguments[index].label.as_deref();
            let Some(parameter) = function.scope.parameter_for(index, label) else { continue };
            let declared = self.taken_by(&parameter, &function.env);
            // A lambda's own result, and those of later ones, depend on what is asked here.
            let env = self.inferred(&call, &function, &declared, index);
            expected.push(self.filled(&declared, &env));
        }
        // The other overloads cannot take a lambda or an object.
        if expected.iter().any(|it| !it.is_sealed()) {
            expected.retain(|it| !it.is_sealed());
        }
        if expected.is_empty() { Ty::Unknown } else { Ty::either(expected) }
    }

    /// The type of a parameter of whatever can be called as `function`.
    pub(super) fn parameter_type(&mut self, from: &Rc<Unit>, function: &Ty, index: usize) -> Ty {
        let mut types = Vec::new();
        for function in self.callables(from, function).into_iter().take(MOST_OVERLOADS) {
            let parameter = function.scope.parameter_for(index, None);
            types.extend(parameter.map(|it| self.taken_by(&it, &function.env)));
        }
        if types.iter().any(|it| !it.is_unknown()) {
            types.retain(|it| !it.is_unknown());
        }
        Ty::agreed(types)
    }

    /// What the label of an argument means: a parameter, or a field of a type with no constructor.
    pub(super) fn parameter_named(&mut self, callee: &In<ExprId>, wanted: &Wanted) -> Lookup {
        let ty = self.type_of(callee);
        let functions = self.callables(&callee.unit, &ty);
        let named = functions.iter().filter_map(|it| it.scope.parameter_for(0, Some(&wanted.name)));
        match (Lookup::of(named), &ty) {
            (found, _) if found.is_settled() => found,
            (_, Ty::Type(instance)) => self.member(&callee.unit, instance, wanted),
            (_, Ty::Module(_) | Ty::Foreign { .. }) => Lookup::of_value(Ty::Unknown),
            _ => Lookup::unknown(),
        }
    }

    /// The functions that calling a value can run.
    pub(super) fn callables(&mut self, from: &Rc<Unit>, ty: &Ty) -> Vec<Applied> {
        let through = |this: &mut Self, ty: &Ty, name: Option<&str>| {
            let found =
                name.map(|name| this.member(from, ty, &Wanted::any(name))).unwrap_or_default();
            let function =
                if found.found.is_empty() { Ty::Unknown } else { this.type_of_lookup(&found) };
            this.callables(from, &function)
        };
        let find = |this: &mut Self| match ty {
            Ty::Function(all) => all.to_vec(),
            Ty::This(inner) => this.callables(from, inner),
            Ty::Either(all) | Ty::All(all) => {
                all.iter().flat_map(|it| this.callables(from, it)).collect()
            }
            Ty::Generic(generic) => {
                let bounds = this.type_of(&generic.to(generic.value));
                this.callables(from, &bounds)
            }
            Ty::Type(instance) => through(this, instance, from.rules.constructor),
            Ty::Instance(instance) => {
                let mut found = through(this, ty, from.rules.call_member);
                if found.is_empty() && from.rules.has_functional_interfaces {
                    found.extend(sole_abstract_method(instance));
                }
                if found.is_empty() {
                    for base in this.bases_of(&instance.scope).iter() {
                        let base = this.filled(base, &instance.env);
                        found.extend(this.callables(from, &base));
                    }
                }
                found
            }
            _ => Vec::new(),
        };
        self.deeper(find).unwrap_or_default()
    }

    /// What a function returns, before its arguments say more.
    pub(super) fn result_of(&mut self, function: &Applied) -> Ty {
        let scope = &function.scope;
        let value = match scope.value {
            ExprId::DEFERRED if !scope.unit.is_excerpt => {
                let copy_in = |it: &Program| it.scope_at(scope.at, ScopeKind::Function);
                let site = scope.defined_by().map_or(scope.key().0, |it| it.site());
                let excerpt = self.excerpt(site, |it| copy_in(it).is_some());
                excerpt.and_then(|unit| Some(unit.at(unit.program[copy_in(&unit.program)?].value)))
            }
            value => Some(scope.to(value)),
        };
        let result = value.map(|value| self.type_of(&value)).unwrap_or_default();
        self.filled(&result, &function.env)
    }

    /// Binds the type parameters in `pattern` to the parts of `actual` that stand in their places.
    pub(super) fn unify(
        &mut self,
        from: &Rc<Unit>,
        pattern: &Ty,
        actual: &Ty,
        env: &mut Vec<(Site, Ty)>,
        depth: u32,
    ) {
        if depth > MAX_UNIFY_DEPTH
            || matches!(actual, Ty::Unknown | Ty::Nothing)
            || !pattern.is_open()
        {
            return;
        }
        let mut pairs: Vec<(Ty, Ty)> = Vec::new();
        match (pattern.plain(), actual.plain()) {
            (Ty::Generic(generic), plain) => {
                let is_itself = matches!(plain, Ty::Generic(it) if it.site() == generic.site());
                if !is_itself && env.iter().all(|(key, _)| *key != generic.site()) {
                    env.push((generic.site(), plain.clone()));
                    pairs.push((self.type_of(&generic.to(generic.value)), actual.clone()));
                }
            }
            (Ty::Either(all) | Ty::All(all), _) => {
                // In `T | Promise<T>`, a bare parameter takes only what nothing else does.
                pairs.extend(all.iter().map(|it| (it.clone(), actual.clone())));
                pairs.sort_by_key(|(it, _)| matches!(it, Ty::Generic(_)));
            }
            (_, Ty::Either(all) | Ty::All(all)) => {
                pairs.extend(all.iter().map(|it| (pattern.clone(), it.clone())));
            }
            (Ty::Type(pattern), Ty::Type(actual)) => {
                pairs.push(((**pattern).clone(), (**actual).clone()))
            }
            (Ty::Tuple(patterns), Ty::Tuple(actuals)) => {
                pairs.extend(patterns.iter().cloned().zip(actuals.iter().cloned()));
            }
            (Ty::Instance(_), Ty::Tuple(items)) => {
                let item = Ty::either(items.iter().cloned());
                let list = from.rules.tuple_type.map(|name| self.builtin(from, name, vec![item]));
                pairs.extend(list.map(|list| (pattern.clone(), list)));
            }
            (Ty::Instance(wanted), Ty::Instance(given)) => {
                let Some(given) = self.seen_as(given, wanted.scope.key()) else { return };
                for generic in self.generics_of(&wanted.scope) {
                    let side = |it: &Applied| it.env.get(generic.site()).cloned();
                    let own = Ty::Generic(generic.clone());
                    pairs.push((side(wanted).unwrap_or(own.clone()), side(&given).unwrap_or(own)));
                }
            }
            (Ty::Instance(_), Ty::Generic(generic)) => {
                pairs.push((pattern.clone(), self.type_of(&generic.to(generic.value))));
            }
            (Ty::Function(_) | Ty::Instance(_), Ty::Function(_) | Ty::Type(_)) => {
                let Some(wanted) = self.callables(from, pattern).into_iter().next() else { return };
                let given = match actual.plain() {
                    Ty::Function(all) => {
                        Ty::agreed(all.iter().map(|it| self.result_of(it)).collect())
                    }
                    other => self.instance_of(other, &[]),
                };
                pairs.push((self.result_of(&wanted), given));
            }
            _ => {}
        }
        for (pattern, actual) in pairs {
            self.unify(from, &pattern, &actual, env, depth + 1);
        }
    }

    fn result_for(&mut self, call: &Call, callee: &Ty) -> Ty {
        match callee {
            Ty::Module(_) | Ty::Foreign { .. } => {
                let values =
                    call.arguments.iter().map(|it| it.value).chain(call.generics.iter().copied());
                let is_sealed = call.unit.rules.is_typed
                    && callee.is_sealed()
                    && values.into_iter().all(|it| self.type_of(&call.unit.at(it)).is_sealed());
                if is_sealed { Ty::PRIMITIVE } else { Ty::Unknown }
            }
            Ty::All(aspects) if aspects.iter().any(|it| matches!(it, Ty::Type(_))) => {
                let generics = self.types_of(call.unit, call.generics);
                self.instance_of(callee, &generics)
            }
            Ty::Type(_) => {
                let generics = self.types_of(call.unit, call.generics);
                let instance = self.instance_of(callee, &generics);
                let is_vague = matches!(instance, Ty::Instance(_)) && instance.is_open();
                let constructors = if is_vague { self.fitting(call, callee) } else { Vec::new() };
                let Some(constructor) = constructors.first() else { return instance };
                let env = self.inferred(call, constructor, &instance, usize::MAX);
                self.filled(&instance, &env)
            }
            _ => {
                let mut results = Vec::new();
                for function in self.fitting(call, callee) {
                    let result = self.result_of(&function);
                    let env = self.inferred(call, &function, &result, usize::MAX);
                    results.push(self.filled(&result, &env));
                }
                Ty::agreed(results)
            }
        }
    }

    /// The overloads that the call's arguments allow. A test that none passes is not applied.
    fn fitting(&mut self, call: &Call, callee: &Ty) -> Vec<Applied> {
        let mut all = self.callables(call.unit, callee);
        let mut keep = |test: &mut dyn FnMut(&Applied) -> bool| {
            if all.len() > 1 {
                let passed: Vec<Applied> = all.iter().filter(|it| test(it)).cloned().collect();
                all = if passed.is_empty() { std::mem::take(&mut all) } else { passed };
            }
        };
        // Where signatures stand before one body, only they can be called.
        keep(&mut |it| {
            it.scope.rules().has_overloads
                || it.scope.defined_by().is_none_or(|it| it.has(Traits::BODILESS))
        });
        keep(&mut |it| {
            call.arguments.iter().any(|it| it.is_spread) || it.scope.takes(call.arguments.len())
        });
        keep(&mut |it| self.accepts(call, it));
        all.truncate(MOST_OVERLOADS);
        all
    }

    /// False if the type of an argument rules the overload out.
    fn accepts(&mut self, call: &Call, function: &Applied) -> bool {
        call.arguments.iter().enumerate().all(|(index, argument)| {
            let Some(parameter) = function.scope.parameter_for(index, argument.label.as_deref())
            else {
                return argument.label.is_none();
            };
            let wanted = self.taken_by(&parameter, &function.env);
            let given = self.type_of(&call.unit.at(argument.value));
            wanted
                .alternatives()
                .iter()
                .any(|it| self.may_pass(call.unit, given.plain(), it.plain()))
        })
    }

    pub(super) fn may_pass(&mut self, from: &Rc<Unit>, given: &Ty, wanted: &Ty) -> bool {
        let is_nominal = from.rules.is_typed && from.rules.subtyping != Subtyping::Structural;
        let is_own = |it: &Applied| !it.scope.unit.is_prelude();
        let is_root = |it: &Applied| {
            it.scope.defined_by().is_some_and(|it| Some(&*it.name) == from.rules.root_type)
        };
        match (given, wanted) {
            (_, Ty::Instance(wanted)) if is_root(wanted) => true,
            (Ty::Function(_), Ty::Foreign { name, .. }) => !name.is_empty(),
            (Ty::Function(_), Ty::Instance(_)) => !self.callables(from, wanted).is_empty(),
            (Ty::Foreign { .. }, Ty::Function(_)) => !given.is_sealed(),
            (Ty::Instance(_), Ty::Function(_)) => !self.callables(from, given).is_empty(),
            (Ty::Foreign { name, .. }, Ty::Instance(wanted)) => !name.is_empty() && !is_own(wanted),
            (Ty::Instance(_), Ty::Foreign { name, .. }) if is_nominal => !name.is_empty(),
            (Ty::Instance(given), Ty::Instance(wanted)) if is_nominal => {
                self.seen_as(given, wanted.scope.key()).is_some()
            }
            _ => true,
        }
    }

    /// The type of one argument for a parameter.
    fn taken_by(&mut self, parameter: &In<BindingId>, env: &Env) -> Ty {
        if !parameter.has(Traits::TYPED) {
            return Ty::Unknown;
        }
        let declared = self.type_of(&parameter.to(parameter.value));
        let declared = self.filled(&declared, env);
        match &declared {
            Ty::Instance(list) if parameter.has(Traits::REST) => {
                list.env.entries().last().map(|(_, item)| item.clone()).unwrap_or_default()
            }
            _ => declared,
        }
    }

    /// What a call's arguments say of the type parameters in `target`. Lambdas count only before
    /// the argument at `until`.
    fn inferred(&mut self, call: &Call, function: &Applied, target: &Ty, until: usize) -> Env {
        if !target.is_open() {
            return Env::default();
        }
        let written = self.types_of(call.unit, call.generics);
        let keys = self.generics_of(&function.scope).into_iter().map(|it| it.site());
        let mut env: Vec<(Site, Ty)> =
            keys.zip(written).filter(|(_, it)| !it.is_unknown()).collect();
        let is_literal = |it: &Argument| {
            matches!(call.unit.program[it.value], Expr::Function(_) | Expr::Object(_))
        };
        let mut arguments: Vec<(usize, &Argument)> = call.arguments.iter().enumerate().collect();
        arguments.retain(|(index, it)| {
            !it.is_spread && *index != until && (*index < until || !is_literal(it))
        });
        arguments.sort_by_key(|(_, it)| is_literal(it));
        for (index, argument) in arguments {
            let parameter = function.scope.parameter_for(index, argument.label.as_deref());
            let pattern = parameter.map(|it| self.taken_by(&it, &function.env)).unwrap_or_default();
            if pattern.is_open() {
                let actual = self.type_of(&call.unit.at(argument.value));
                self.unify(call.unit, &pattern, &actual, &mut env, 0);
            }
        }
        env.into_iter().collect()
    }
}

fn sole_abstract_method(instance: &Applied) -> Option<Applied> {
    let scope = &instance.scope;
    let members = scope.unit.program.bindings_in(scope.id).iter().map(|id| scope.to(*id));
    let mut methods =
        members.filter(|it| it.kind == BindingKind::Function && it.has(Traits::BODILESS));
    let only = methods.next().filter(|_| methods.next().is_none())?;
    Some(Applied { scope: only.inside()?, env: instance.env.clone() })
}
