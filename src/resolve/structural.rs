//! Interfaces that a type implements by having their methods, without naming them.

use super::lookup::Wanted;
use super::types::Ty;
use super::units::In;
use super::{Overridden, Resolver, Symbol};
use crate::fs::parent;
use crate::syntax::program::{BindingId, BindingKind, ScopeId, ScopeKind, Traits};

const MOST_EMBEDDERS: usize = 100;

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
        let mut embedders = None;
        for method in declared {
            let interface = method.home();
            let is_implemented = self.has_same_signature(&method, binding)
                && (self.implements(owner, &interface)
                    || embedders
                        .get_or_insert_with(|| self.embedders(owner))
                        .iter()
                        .any(|it| self.implements(it, &interface)));
            match is_implemented {
                true if method.unit.is_prelude() => all.is_foreign = true,
                true => all.members.push(Symbol(method)),
                false => {}
            }
        }
        all
    }

    /// Whether one of two members is a class's, and the other that of an interface or a written
    /// object type which the class fits. Where types go by shape, code may pass one for the other.
    pub fn fit_by_shape(&mut self, a: &Symbol, b: &Symbol) -> bool {
        [(a, b), (b, a)].into_iter().any(|(Symbol(own), Symbol(wanted))| {
            let (class, shape) = (own.home(), wanted.home());
            let members: Vec<_> =
                shape.unit.program.bindings_in(shape.id).iter().map(|id| shape.to(*id)).collect();
            let members: Vec<_> =
                members.into_iter().filter(|it| !it.is_type_parameter()).collect();
            let is_declared = |it: &In<BindingId>| match it.kind {
                BindingKind::Function => it.has(Traits::BODILESS),
                _ => it.has(Traits::TYPED),
            };
            // One shared name is too little to go by.
            let may_fit = !own.rules().is_typed
                && class.kind == ScopeKind::Type
                && !class.is_interface()
                && (shape.is_interface() || shape.kind == ScopeKind::Object)
                && members.len() > 1
                && members.iter().all(is_declared);
            may_fit && {
                let instance = self.this_of(&class);
                members.iter().all(|it| {
                    !self.member(&class.unit, &instance, &Wanted::any(&it.name)).found.is_empty()
                })
            }
        })
    }

    fn implements(&mut self, ty: &Ty, interface: &In<ScopeId>) -> bool {
        let members =
            interface.unit.program.bindings_in(interface.id).iter().map(|id| interface.to(*id));
        members.filter(|it| it.kind == BindingKind::Function).all(|wanted| {
            let found = self.member(&wanted.unit, ty, &Wanted::any(&wanted.name)).found;
            found.iter().any(|it| self.has_same_signature(&it.binding, &wanted))
        })
    }

    /// The types that embed `part`, directly or not, and so may complete it to an interface.
    fn embedders(&mut self, part: &Ty) -> Vec<Ty> {
        let (mut all, mut next) = (self.direct_embedders(part), 0);
        while let Some(scope) = all.get(next).filter(|_| all.len() < MOST_EMBEDDERS).cloned() {
            next += 1;
            let mut more = self.direct_embedders(&Ty::instance(scope));
            more.retain(|it| all.iter().all(|known| known.key() != it.key()));
            all.extend(more);
        }
        all.into_iter().map(Ty::instance).collect()
    }

    /// Those in the folder of `part`.
    fn direct_embedders(&mut self, part: &Ty) -> Vec<In<ScopeId>> {
        let Ty::Instance(part) = part.plain() else { return Vec::new() };
        let Some(owner) = part.scope.defined_by() else { return Vec::new() };
        let folder = parent(self.snapshot.file(owner.unit.file).path());
        let beside = self.snapshot.within(folder).filter(|it| parent(it.path()) == folder);
        let files: Vec<u32> = beside
            .filter(|it| it.language() == Some(owner.unit.language))
            .map(|it| it.id)
            .collect();
        let fields = self.bindings_in_files(&files, &owner.name).into_iter();
        fields.filter(|it| it.has(Traits::NAMED_BY_TYPE)).map(|it| it.home()).collect()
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
