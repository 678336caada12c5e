//! Members and supertypes that are added to a type outside its definition.

use std::rc::Rc;

use foldhash::HashMap;

use super::Resolver;
use super::lookup::{Lookup, Member, Wanted};
use super::types::{Env, Ty};
use super::units::{In, Unit};
use crate::fs;
use crate::syntax::program::{
    BindingId, BindingKind, Expr, ExprId, Extensions, ScopeId, ScopeKind, Subtyping, Text, Traits,
};

/// Up to this many extensions are each resolved. Of more, only those that spell the type's name
/// are, which misses one that is written with an alias.
const MOST_RESOLVED: usize = 48;
/// The name under which extensions of a type parameter are kept.
const EVERY_TYPE: &str = "*";

/// The members of one name in extensions, by the name that each extension writes for its type.
#[derive(Default)]
pub(super) struct BySubject {
    members: HashMap<Text, Vec<In<BindingId>>>,
    count: usize,
    /// An interface with a member of the name is implemented for a type parameter.
    is_in_blanket: bool,
}

impl Resolver<'_> {
    /// What extensions add to `subject` under a name.
    pub(super) fn in_extensions(
        &mut self,
        from: &Rc<Unit>,
        subject: &Ty,
        wanted: &Wanted,
    ) -> Lookup {
        if from.rules.extensions == Extensions::None {
            return Lookup::default();
        }
        let mut found = self.extension_members(from, subject, &wanted.name);
        found.retain(|it| wanted.fits(&it.binding));
        let implements = |it: &Member| !it.binding.home().bases.is_empty();
        let mut is_ambiguous = false;
        if from.rules.subtyping == Subtyping::ByExtension {
            if !found.iter().all(implements) {
                found.retain(|it| !implements(it));
            }
            let interface = |it: &Member| {
                let home = it.binding.home();
                home.bases.first().map(|base| last_name(&home.to(*base)))
            };
            is_ambiguous = found.iter().any(|it| interface(it) != interface(&found[0]));
        }
        Lookup { found, is_ambiguous, ..Lookup::default() }
    }

    /// The same with nothing left out, also where extensions only hold bodies.
    pub(super) fn extension_members(
        &mut self,
        from: &Rc<Unit>,
        subject: &Ty,
        name: &Text,
    ) -> Vec<Member> {
        let (home, written) = match subject.plain() {
            Ty::Instance(it) => (&it.scope.unit, it.scope.defined_by().map(|it| it.name.clone())),
            Ty::Foreign { name, .. } => (from, Some(name.clone()).filter(|it| !it.is_empty())),
            _ => return Vec::new(),
        };
        let Some(written) = written else { return Vec::new() };
        let all = self.by_subject(home, name);
        let mut candidates: Vec<In<BindingId>> = match all.count <= MOST_RESOLVED {
            true => all.members.values().flatten().cloned().collect(),
            false => all.members.get(&written).cloned().unwrap_or_default(),
        };
        // A type inside a function, or in the prelude, has its extensions beside it.
        if home.is_excerpt || home.is_prelude() {
            let beside = home.program.bindings_called(name).iter().map(|id| home.at(*id));
            candidates.extend(beside.filter(|it| it.home().kind == ScopeKind::Extension));
        }
        candidates.sort_by_key(In::site);
        candidates.dedup_by_key(|it| it.site());
        let applied = |binding: In<BindingId>| {
            Some(Member { env: self.applied_to(&binding.home(), subject)?, binding })
        };
        candidates.into_iter().filter(|it| !it.is_type_parameter()).filter_map(applied).collect()
    }

    /// The interfaces that extensions implement for `subject`.
    pub(super) fn added_bases(&mut self, from: &Rc<Unit>, subject: &Ty) -> Vec<Ty> {
        let (home, name) = match subject {
            _ if from.rules.extensions != Extensions::Anywhere => return Vec::new(),
            Ty::Instance(it) => (&it.scope.unit, it.scope.defined_by().map(|it| it.name.clone())),
            Ty::Foreign { name, .. } => (from, Some(name.clone()).filter(|it| !it.is_empty())),
            _ => return Vec::new(),
        };
        let Some(name) = name else { return Vec::new() };
        let files = self.definers(home, &name);
        let mut units: Vec<Rc<Unit>> =
            files.iter().filter_map(|file| self.outline(*file)).collect();
        units.extend((home.is_excerpt || home.is_prelude()).then(|| home.clone()));
        let mut bases = Vec::new();
        for unit in units {
            for extension in extensions_in(&unit).filter(|it| !it.bases.is_empty()) {
                if subject_name(&extension) == name
                    && let Some(env) = self.applied_to(&extension, subject)
                {
                    for base in &extension.bases {
                        let base = self.type_of(&extension.to(*base));
                        bases.push(self.filled(&base, &env));
                    }
                }
            }
        }
        bases
    }

    /// Whether an extension may give a member of that name to any type at all.
    pub(super) fn may_be_added_to_all(&mut self, from: &Rc<Unit>, wanted: &Wanted) -> bool {
        from.rules.extensions == Extensions::Anywhere && {
            let all = self.by_subject(from, &wanted.name);
            let blanket = all.members.get(EVERY_TYPE).into_iter().flatten();
            // One that only forwards its interface through a reference adds it to no new type.
            all.is_in_blanket || blanket.into_iter().any(|it| !forwards(&it.home()))
        }
    }

    /// What the extension's type parameters stand for, if it extends `subject`.
    fn applied_to(&mut self, extension: &In<ScopeId>, subject: &Ty) -> Option<Env> {
        let extended = self.type_of(&extension.to(extension.value));
        let is_same = match (extended.plain(), subject.plain()) {
            (Ty::Instance(a), Ty::Instance(b)) => a.scope.key() == b.scope.key(),
            (Ty::Foreign { name: a, .. }, Ty::Foreign { name: b, .. }) => a == b,
            _ => false,
        };
        let mut env = Vec::new();
        is_same.then(|| {
            self.unify(&extension.unit, &extended, subject, &mut env, 0);
            env.into_iter().collect()
        })
    }

    fn by_subject(&mut self, home: &Rc<Unit>, name: &Text) -> Rc<BySubject> {
        let is_in_folder = home.rules.extensions == Extensions::Folder;
        if is_in_folder && home.is_prelude() {
            return Rc::default();
        }
        let folder = is_in_folder.then(|| fs::parent(self.snapshot.file(home.file).path()));
        let key = (name.clone(), home.language.family(), folder.map(Text::from));
        if let Some(known) = self.extensions.get(&key) {
            return known.clone();
        }
        let files = match folder {
            Some(folder) => self.definers_in(home, name, folder),
            None => self.definers(home, name).to_vec(),
        };
        let mut all = BySubject::default();
        for binding in self.bindings_in_files(&files, name) {
            let scope = binding.home();
            if scope.kind == ScopeKind::Extension {
                all.members.entry(subject_name(&scope)).or_default().push(binding);
                all.count += 1;
            } else if let Some(interface) =
                scope.defined_by().filter(|it| it.has(Traits::INTERFACE))
            {
                all.is_in_blanket |= extensions_in(&scope.unit).any(|it| {
                    it.bases.iter().any(|base| last_name(&it.to(*base)) == interface.name)
                        && subject_name(&it) == EVERY_TYPE
                        && !forwards(&it)
                });
            }
        }
        self.extensions.entry(key).or_insert(Rc::new(all)).clone()
    }
}

fn extensions_in(unit: &Rc<Unit>) -> impl Iterator<Item = In<ScopeId>> {
    let ids = unit.program.scope_ids().filter(|id| unit.program[*id].kind == ScopeKind::Extension);
    ids.map(|id| unit.at(id))
}

fn subject_name(extension: &In<ScopeId>) -> Text {
    let name = last_name(&extension.to(extension.value));
    let is_generic = extension.named(&name).any(|it| it.kind == BindingKind::Generic);
    if is_generic { EVERY_TYPE.into() } else { name }
}

/// Whether it implements an interface for a type parameter that is bound by that interface.
fn forwards(extension: &In<ScopeId>) -> bool {
    let Some(interface) = extension.bases.first().map(|it| last_name(&extension.to(*it))) else {
        return false;
    };
    extension.named(&last_name(&extension.to(extension.value))).any(|generic| {
        let bounds = match &*generic.to(generic.value) {
            Expr::All(bounds) => bounds.to_vec(),
            _ => vec![generic.value],
        };
        bounds.into_iter().any(|bound| last_name(&generic.to(bound)) == interface)
    })
}

/// `C` for `a.b.C<D>`.
pub(super) fn last_name(expr: &In<ExprId>) -> Text {
    match &**expr {
        Expr::Instance { of, .. } | Expr::TypeOf(of) | Expr::Or(of, _) => last_name(&expr.to(*of)),
        Expr::Use(it) => it.name.clone(),
        Expr::Builtin { name, .. } => name.clone(),
        _ => Text::default(),
    }
}
