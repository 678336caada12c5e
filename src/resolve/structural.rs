//! Interfaces that a type implements by having their methods, without naming them.

use super::lookup::Wanted;
use super::types::Ty;
use super::units::In;
use super::{Overridden, Resolver, Symbol};
use crate::fs::parent;
use crate::syntax::program::{BindingId, BindingKind, ScopeId, ScopeKind, Traits};

impl Resolver<'_> {
    /// The methods of that name in the interfaces whose every method `owner` has.
    pub(super) fn implemented(&mut self, owner: &Ty, binding: &In<BindingId>) -> Overridden {
        let files = self.definers(&binding.unit, &binding.name);
        let mut declared = self.bindings_in_files(&files, &binding.name);
        let prelude = self.prelude(binding.unit.language);
        declared.extend(
            prelude.program.bindings_called(&binding.name).iter().map(|id| prelude.at(*id)),
        );
        declared.retain(|it| {
            it.has(Traits::BODILESS) && it.home().kind.has_members() && it.site() != binding.site()
        });
        // A method may also satisfy an interface of a package outside, which nothing here names.
        let mut all = Overridden { may_be_foreign: true, ..Overridden::default() };
        for method in declared {
            let interface = method.home();
            let is_implemented = self.has_same_signature(&method, binding)
                && (self.implements(owner, &interface)
                    || self.embedders(owner).iter().any(|it| self.implements(it, &interface)));
            match is_implemented {
                true if method.unit.is_prelude() => all.is_foreign = true,
                true => all.members.push(Symbol(method)),
                false => {}
            }
        }
        all
    }

    fn implements(&mut self, ty: &Ty, interface: &In<ScopeId>) -> bool {
        let members =
            interface.unit.program.bindings_in(interface.id).iter().map(|id| interface.to(*id));
        members.filter(|it| it.kind == BindingKind::Function).all(|wanted| {
            let found = self.member(&wanted.unit, ty, &Wanted::any(&wanted.name)).found;
            found.iter().any(|it| self.has_same_signature(&it.binding, &wanted))
        })
    }

    /// The types in the same folder that embed `part`, and so may complete it to an interface.
    fn embedders(&mut self, part: &Ty) -> Vec<Ty> {
        let Ty::Instance(part) = part.plain() else { return Vec::new() };
        let Some(owner) = part.scope.defined_by() else { return Vec::new() };
        let folder = parent(self.snapshot.file(owner.unit.file).path());
        let beside = self.snapshot.within(folder).filter(|it| parent(it.path()) == folder);
        let files: Vec<u32> = beside
            .filter(|it| it.language() == Some(owner.unit.language))
            .map(|it| it.id)
            .collect();
        let fields = self.bindings_in_files(&files, &owner.name).into_iter();
        fields
            .filter(|it| it.has(Traits::NAMED_BY_TYPE))
            .map(|it| Ty::instance(it.home()))
            .collect()
    }

    /// False if the numbers of parameters or results differ, or two of their types certainly do.
    fn has_same_signature(&mut self, a: &In<BindingId>, b: &In<BindingId>) -> bool {
        let mut signature = |it: &In<BindingId>| {
            let scope = it.inside().filter(|it| it.kind == ScopeKind::Function)?;
            let values = scope.parameters.iter().map(|id| scope.to(*id).value).chain([scope.value]);
            Some(self.types_of(&scope.unit, &values.collect::<Vec<_>>()))
        };
        signature(a).zip(signature(b)).is_some_and(|(a, b)| !lists_differ(&a, &b))
    }
}

fn lists_differ(a: &[Ty], b: &[Ty]) -> bool {
    a.len() != b.len() || a.iter().zip(b).any(|(a, b)| differ(a, b))
}

fn differ(a: &Ty, b: &Ty) -> bool {
    let own = |ty: &Ty| match ty {
        Ty::Instance(it) if !it.scope.unit.is_prelude() && it.scope.kind == ScopeKind::Type => {
            Some(it.scope.key())
        }
        _ => None,
    };
    match (a, b) {
        (Ty::Tuple(a), Ty::Tuple(b)) => lists_differ(a, b),
        (Ty::Nothing, Ty::Nothing) => false,
        (Ty::Tuple(_) | Ty::Nothing, _) | (_, Ty::Tuple(_) | Ty::Nothing) => true,
        (Ty::Instance(_) | Ty::Foreign { .. }, Ty::Instance(_) | Ty::Foreign { .. }) => {
            own(a) != own(b)
        }
        _ => false,
    }
}
