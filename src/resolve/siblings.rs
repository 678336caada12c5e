//! Members of unrelated types that stand in for each other, because a third type inherits both.

use super::family::can_override;
use super::lookup::Wanted;
use super::units::In;
use super::{Resolver, Symbol};
use crate::syntax::program::{BindingId, BindingKind, Globals, ScopeKind, Subtyping, Traits};

/// Two methods that one type inherits from different bases, such as a base class's and an
/// interface's.
pub struct Siblings {
    pub own: Symbol,
    /// `None` for a method from outside the project.
    pub other: Option<Symbol>,
}

impl Resolver<'_> {
    /// Every such pair with the name of `method`, in both orders. It reads each outline of that
    /// language, since no text ties the two together.
    pub fn siblings(&mut self, method: &Symbol) -> Vec<Siblings> {
        let (rules, family) = (method.0.rules(), method.0.unit.language.family());
        // In C++, a method of one base never overrides that of another.
        let can_meet = rules.subtyping == Subtyping::Declared && rules.globals != Globals::Included;
        if !can_meet || !is_inheritable(&method.0) {
            return Vec::new();
        }
        let (wanted, mut pairs) = (Wanted::any(method.name()), Vec::new());
        let files = self.snapshot.files();
        for file in files.filter(|it| it.language().is_some_and(|it| it.family() == family)) {
            let Some(unit) = self.outline(file.id) else { continue };
            let scopes = unit.program.scope_ids().map(|id| unit.at(id));
            for heir in scopes.filter(|it| it.kind == ScopeKind::Type && it.bases.len() > 1) {
                let mut inherited = Vec::new();
                for base in self.bases_of(&heir).iter() {
                    let found = self.in_base(&unit, base, &wanted).lookup.found;
                    let found: Vec<_> = found.into_iter().map(|it| it.binding).collect();
                    for (a, b) in found.iter().flat_map(|a| inherited.iter().map(move |b| (a, b))) {
                        pairs
                            .extend([Siblings::of(a, b), Siblings::of(b, a)].into_iter().flatten());
                    }
                    inherited.extend(found);
                }
            }
        }
        pairs
    }
}

impl Siblings {
    fn of(own: &In<BindingId>, other: &In<BindingId>) -> Option<Self> {
        let count = |it: &In<BindingId>| it.inside().map(|it| it.parameters.len());
        let are_siblings = is_inheritable(own)
            && is_inheritable(other)
            && can_override(own, other)
            && (!own.rules().has_overloads || count(own) == count(other));
        let symbol = |it: &In<BindingId>| (!it.unit.is_prelude()).then(|| Symbol(it.clone()));
        Some(Self { own: symbol(own).filter(|_| are_siblings)?, other: symbol(other) })
    }
}

fn is_inheritable(binding: &In<BindingId>) -> bool {
    binding.kind == BindingKind::Function
        && binding.home().kind.has_members()
        && !binding.has(Traits::PRIVATE | Traits::STATIC | Traits::NAMED_BY_TYPE)
}
