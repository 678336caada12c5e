//! Names in languages that have implicit receivers, companions and labelled arguments.

use std::rc::Rc;

use super::Resolver;
use super::lookup::{Lookup, Member, Wanted};
use super::types::Ty;
use super::units::{In, Unit};
use crate::syntax::program::{
    Argument, Base, BindingId, BindingKind, Expr, ExprId, Role, ScopeId, ScopeKind, Space, Text,
    Traits, Use,
};

impl Resolver<'_> {
    /// What a name with `Base::Extended` means.
    pub(super) fn extended(&mut self, unit: &Rc<Unit>, name: &Use, wanted: &Wanted) -> Lookup {
        let Base::Extended { of, scope, within } = name.base else { return Lookup::unknown() };
        let (scope, receiver) = (unit.at(scope), of.map(|of| self.explicit_receiver(&unit.at(of))));
        let find = |this: &mut Self, space: Space| {
            let wanted = Wanted { space, ..wanted.clone() };
            match &receiver {
                Some(receiver) => this.on_receiver(&scope, receiver, &wanted),
                None => this.on_implicit_receivers(&scope, &wanted, name.at),
            }
        };
        // A variable and a function can share a name, and a call tells them apart.
        let is_called =
            name.role == Role::Call || (name.role != Role::Import && name.arity.is_some());
        let mut found = find(self, wanted.space);
        let (functions, variables) =
            (found.found.iter().any(is_function), found.found.iter().any(is_variable));
        match (wanted.space, is_called) {
            (Space::Any, true) if functions => {
                found.found.retain(|it| !is_variable(it) && !it.binding.has(Traits::INTERFACE));
                found.is_ambiguous |= !found.found.iter().all(is_function);
            }
            (Space::Any, true) if variables => {
                let ty = self.type_of_lookup(&found);
                if self.callables(unit, &ty).is_empty() {
                    let mut function = find(self, Space::Method);
                    match &ty {
                        Ty::Foreign { name, .. } if name.is_empty() && receiver.is_some() => {
                            found = function
                        }
                        _ if function.found.is_empty() => {}
                        Ty::Unknown => {
                            function.is_ambiguous = true;
                            found.merge(function);
                        }
                        _ => found = function,
                    }
                }
            }
            (Space::Any, false) if variables => found.found.retain(|it| !is_function(it)),
            (Space::Any, false) if functions => {
                let variable = find(self, Space::Field);
                found = if variable.found.iter().any(is_variable) { variable } else { found };
            }
            _ => {}
        }
        if unit.is_excerpt
            && let Expr::Call { arguments, .. } = &unit.program[within]
        {
            let fits = |it: &Member| !is_function(it) || takes_labels(&it.binding, arguments);
            match found.found.iter().any(fits) {
                true => found.found.retain(fits),
                // The overload that fits may be in a supertype or outside the project.
                false => {
                    found.is_open |= found.found.iter().any(|it| !it.binding.unit.is_prelude())
                }
            }
        }
        found
    }

    /// What the code around a name adds to its meaning. That code's types depend on the name's, so
    /// this is for answers only.
    pub(super) fn in_context(&mut self, expr: &In<ExprId>, mut found: Lookup) -> Lookup {
        let Some(name @ Use { base: Base::Extended { within, .. }, .. }) = expr.as_use() else {
            return found;
        };
        let whole = expr.to(*within);
        let counts_differ = |found: &Lookup| {
            let count = |it: &Member| it.binding.inside().map(|it| it.parameters.len());
            found.found.iter().all(is_function)
                && found.found.iter().any(|it| count(it) != count(&found.found[0]))
        };
        match &*whole {
            Expr::Call { .. } if counts_differ(&found) => {
                let fitting = self.overloads_for(&whole);
                let fits = |it: &Member| {
                    it.binding
                        .inside()
                        .is_some_and(|own| fitting.iter().any(|it| it.scope.key() == own.key()))
                };
                if found.found.iter().any(fits) {
                    found.found.retain(fits);
                }
                found.is_ambiguous |= counts_differ(&found);
            }
            // A property may be named as its type is. Before a static member, the name is the type's.
            Expr::Use(_) if found.found.iter().any(|it| is_named_as_its_type(it, &name.name)) => {
                let member = self.lookup(&whole).found;
                match self.type_of(expr).plain() {
                    _ if member.is_empty() => found.is_open = true,
                    Ty::Instance(it) if member.iter().all(|it| it.binding.has(Traits::STATIC)) => {
                        found = Lookup::of(it.scope.defined_by());
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        found
    }

    /// What a type as a value has of a name through its companion.
    pub(super) fn in_companion(&mut self, from: &Rc<Unit>, ty: &Ty, wanted: &Wanted) -> Lookup {
        let mut all = Lookup::default();
        for companion in self.companions(ty) {
            let mut found =
                self.deeper(|this| this.member(from, &companion, wanted)).unwrap_or_default();
            found.found.retain(|it| !it.binding.unit.is_prelude());
            all.merge(Lookup { found: found.found, ..Lookup::default() });
        }
        all
    }

    /// The receiver that a function's type gives to a lambda.
    pub(super) fn receiver_type(&mut self, from: &Rc<Unit>, function: &Ty) -> Ty {
        let mut receivers = Vec::new();
        for function in self.callables(from, function) {
            let declared =
                function.scope.bases.first().map(|it| self.type_of(&function.scope.to(*it)));
            receivers.push(self.filled(&declared.unwrap_or_default(), &function.env));
        }
        Ty::agreed(receivers)
    }

    pub(super) fn companions(&mut self, ty: &Ty) -> Vec<Ty> {
        let mut parts = match ty.plain() {
            Ty::Instance(it) if it.scope.rules().has_overloads => self.parts_of(&it.scope),
            _ => Vec::new(),
        };
        parts
            .retain(|it| it.kind == ScopeKind::Type && matches!(*it.to(it.value), Expr::Object(_)));
        parts.iter().map(|it| self.type_of(&it.to(it.value))).collect()
    }

    /// Where a call needs no brackets, a method before a dot stands for its result.
    fn explicit_receiver(&mut self, of: &In<ExprId>) -> Ty {
        let ty = self.type_of(of);
        let Ty::Function(all) = &ty else { return ty };
        let called = all.iter().find(|it| it.scope.owner.is_some() && it.scope.takes(0));
        called.map_or(ty.clone(), |it| self.result_of(it))
    }

    fn on_receiver(&mut self, scope: &In<ScopeId>, receiver: &Ty, wanted: &Wanted) -> Lookup {
        let mut found = self.member(&scope.unit, receiver, wanted);
        // A constructor's parameter is no member, and may hide an inherited one.
        if found.found.iter().any(|it| it.binding.kind == BindingKind::Parameter) {
            return Lookup::unknown();
        }
        let is_on_side =
            |it: &Member| it.binding.has(Traits::STATIC) == matches!(receiver, Ty::Type(_));
        if found.found.iter().any(is_on_side)
            && found.found.iter().all(|it| is_function(it) || is_variable(it))
        {
            found.found.retain(is_on_side);
        }
        match found.found.is_empty() {
            true => self.extension_function(scope, receiver, wanted, true).unwrap_or(found),
            false => found,
        }
    }

    fn on_implicit_receivers(&mut self, start: &In<ScopeId>, wanted: &Wanted, at: u32) -> Lookup {
        let mut found = self.lexical(start.clone(), wanted, at);
        let is_extension = |it: &Member| it.binding.written_receiver().is_some();
        if found.found.iter().any(|it| it.binding.home().kind.is_local() && !is_extension(it)) {
            return found;
        }
        // A nearer receiver whose members are not known may have one of this name.
        let (mut has_unknown, mut has_foreign) = (false, false);
        let is_code =
            |found: &Lookup| found.found.iter().any(|it| is_function(it) || is_variable(it));
        for scope in
            std::iter::successors(Some(start.clone()), In::outer).filter(|it| at >= it.body_at)
        {
            let written = scope.bases.first().filter(|_| scope.kind == ScopeKind::Function);
            let receiver = match written {
                Some(written) => self.type_of(&scope.to(*written)),
                None if scope.kind.has_members() => self.this_of(&scope),
                None => continue,
            };
            let mut member = self.member(&start.unit, &receiver, wanted);
            if member.found.is_empty() {
                member = self.in_companion(&start.unit, &receiver, wanted);
            }
            if member.found.is_empty() {
                member =
                    self.extension_function(start, &receiver, wanted, false).unwrap_or_default();
            }
            if !member.found.is_empty() {
                let is_own = member.found.iter().any(|it| !it.binding.unit.is_prelude());
                member.is_open |= (has_unknown || has_foreign) && is_own && is_code(&member);
                return member;
            }
            if let Some(written) = written {
                let is_guessed = matches!(scope.unit.program[*written], Expr::ReceiverOf(_));
                has_unknown |= receiver.is_unknown() && !is_guessed;
                has_foreign |= matches!(receiver, Ty::Foreign { .. });
            }
        }
        // None of the receivers is known to suit these extension functions.
        match found.found.iter().all(is_extension) {
            true => found.is_open |= !found.found.is_empty(),
            false => found.found.retain(|it| !is_extension(it)),
        }
        found.is_open |= has_unknown && (found.found.is_empty() || is_code(&found));
        found
    }
}

impl In<BindingId> {
    /// The labels that are part of a function's name.
    pub(super) fn labels(&self) -> Vec<Text> {
        let Some(function) = self.inside() else { return Vec::new() };
        let parameters = function.parameters.iter().map(|it| &self.unit.program[*it]);
        parameters.filter(|it| it.has(Traits::LABELLED)).map(|it| it.name.clone()).collect()
    }
}

fn is_function(member: &Member) -> bool {
    member.binding.kind == BindingKind::Function
}

fn is_variable(member: &Member) -> bool {
    matches!(member.binding.kind, BindingKind::Value | BindingKind::Parameter)
}

fn is_named_as_its_type(member: &Member, name: &str) -> bool {
    let declared = member.binding.to(member.binding.value);
    member.binding.has(Traits::TYPED)
        && is_variable(member)
        && super::extensions::last_name(&declared) == name
}

/// Whether every label names a parameter, and every label that is needed is there.
fn takes_labels(function: &In<BindingId>, arguments: &[Argument]) -> bool {
    let Some(inside) = function.inside() else { return true };
    let parameters = || inside.parameters.iter().map(|it| &function.unit.program[*it]);
    let labels = || arguments.iter().filter_map(|it| it.label.as_deref());
    let unnamed =
        arguments.iter().filter(|it| it.label.as_deref().is_none_or(|it| it == Argument::TRAILING));
    let needed = parameters()
        .filter(|it| it.has(Traits::LABELLED) && !it.has(Traits::OPTIONAL | Traits::REST));
    parameters().any(|it| it.has(Traits::REST))
        || (labels()
            .all(|label| label == Argument::TRAILING || parameters().any(|it| it.name == label))
            && needed.filter(|it| labels().all(|label| it.name != label)).count()
                <= unnamed.count())
}
