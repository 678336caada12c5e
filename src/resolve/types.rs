//! What is known of a value.

use std::rc::Rc;

use super::Resolver;
use super::units::{In, Site};
use crate::syntax::program::{BindingId, ScopeId, ScopeKind, Text};

/// A type nested deeper is cut off there, so that a recursive alias cannot grow without end.
const MAX_NESTING: u32 = 7;
const MOST_ALTERNATIVES: usize = 12;

#[derive(Clone, Default)]
pub(super) enum Ty {
    #[default]
    Unknown,
    Nothing,
    /// A value of a type from outside the project, whose name may be empty.
    Foreign {
        name: Text,
        /// Nothing of the project's can come out of it.
        is_sealed: bool,
    },
    Module(Module),
    /// A type, as a value.
    Type(Rc<Ty>),
    Instance(Applied),
    /// A function, or several overloads.
    Function(Rc<[Applied]>),
    Tuple(Rc<[Ty]>),
    Either(Rc<[Ty]>),
    All(Rc<[Ty]>),
    /// A value whose type is a type parameter that nothing has filled in.
    Generic(In<BindingId>),
    /// This type or a subtype: whichever the member was reached through.
    This(Rc<Ty>),
    /// An instance without its type's own members.
    Super(In<ScopeId>),
}

#[derive(Clone)]
pub(super) enum Module {
    /// A file, or a module inside one.
    Scope(In<ScopeId>),
    Folder(Text),
    /// The namespace with one of these paths, which need not be the project's.
    Namespace(Rc<[Text]>),
    /// Something reached through an import of `origin`, which is outside the project.
    Outside {
        origin: Text,
        name: Text,
    },
}

/// A type's or a function's scope, with what its type parameters stand for.
#[derive(Clone)]
pub(super) struct Applied {
    pub scope: In<ScopeId>,
    pub env: Env,
}

/// What some type parameters stand for.
#[derive(Clone, Default)]
pub(super) struct Env(Option<Rc<[(Site, Ty)]>>);

impl Env {
    /// The key of the type that `This` stands for.
    pub const THIS: Site = Site { file: u32::MAX, at: u32::MAX };

    pub fn entries(&self) -> &[(Site, Ty)] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn get(&self, key: Site) -> Option<&Ty> {
        self.entries().iter().find(|(other, _)| *other == key).map(|(_, ty)| ty)
    }

    /// Adds the entries whose keys are new.
    pub fn and(&self, more: impl IntoIterator<Item = (Site, Ty)>) -> Self {
        let new = more.into_iter().filter(|(key, _)| self.get(*key).is_none());
        self.entries().iter().cloned().chain(new).collect()
    }
}

impl FromIterator<(Site, Ty)> for Env {
    fn from_iter<I: IntoIterator<Item = (Site, Ty)>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        Self((!entries.is_empty()).then(|| entries.into()))
    }
}

impl Ty {
    pub const PRIMITIVE: Self = Self::Foreign { name: Text::new_inline(""), is_sealed: true };

    pub fn instance(scope: In<ScopeId>) -> Self {
        Self::Instance(Applied { scope, env: Env::default() })
    }

    pub fn type_of(value: Self) -> Self {
        if value.is_unknown() { value } else { Self::Type(Rc::new(value)) }
    }

    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct: Vec<Self> = Vec::new();
        for value in values {
            for one in value.alternatives().iter().filter(|it| !matches!(it, Self::Nothing)) {
                match distinct.iter_mut().find(|it| it.is_like(one)) {
                    // An empty list and a list of something are a list of something.
                    Some(like) if like.is_vague() => *like = one.clone(),
                    Some(_) => {}
                    None => distinct.push(one.clone()),
                }
            }
        }
        if distinct.len() > MOST_ALTERNATIVES {
            distinct.truncate(MOST_ALTERNATIVES);
            distinct.push(Self::Unknown);
        }
        match distinct.len() {
            0 | 1 => distinct.pop().unwrap_or(Self::Nothing),
            _ => Self::Either(distinct.into()),
        }
    }

    pub fn all(mut values: Vec<Self>) -> Self {
        match values.len() {
            0 | 1 => values.pop().unwrap_or_default(),
            _ => Self::All(values.into()),
        }
    }

    /// The one type that all `values` have, if they agree.
    pub fn agreed(values: Vec<Self>) -> Self {
        let agree = values.windows(2).all(|pair| pair[0].is_like(&pair[1]));
        if agree && !values.is_empty() { Self::either(values) } else { Self::Unknown }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(values) => values,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// Without the `This` around it.
    pub fn plain(&self) -> &Self {
        match self {
            Self::This(inner) => inner.plain(),
            _ => self,
        }
    }

    /// Whether it can hold nothing of the project's.
    pub fn is_sealed(&self) -> bool {
        match self {
            Self::Nothing | Self::Module(Module::Outside { .. } | Module::Namespace(_)) => true,
            Self::Foreign { is_sealed, .. } => *is_sealed,
            Self::Type(inner) | Self::This(inner) => inner.is_sealed(),
            Self::Instance(Applied { scope, env }) => {
                scope.unit.is_prelude()
                    && env.entries().len() >= scope.generics.len()
                    && env.entries().iter().all(|(_, ty)| ty.is_sealed())
            }
            Self::Tuple(items) | Self::Either(items) | Self::All(items) => {
                items.iter().all(Self::is_sealed)
            }
            _ => false,
        }
    }

    /// Whether filling in type parameters could change it.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Generic(_) | Self::This(_) | Self::Function(_) => true,
            Self::Type(inner) => inner.is_open(),
            Self::Instance(Applied { scope, env }) => {
                scope.kind == ScopeKind::Object
                    || env.entries().len() < scope.generics.len()
                    || env.entries().iter().any(|(_, ty)| ty.is_open())
            }
            Self::Tuple(items) | Self::Either(items) | Self::All(items) => {
                items.iter().any(Self::is_open)
            }
            _ => false,
        }
    }

    /// Whether the two have the same members. Type arguments count only where both are known.
    fn is_like(&self, other: &Self) -> bool {
        let pairwise = |a: &[Self], b: &[Self]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b))
        };
        match (self.plain(), other.plain()) {
            (Self::Unknown, Self::Unknown) | (Self::Nothing, Self::Nothing) => true,
            (Self::Foreign { is_sealed: a, .. }, Self::Foreign { is_sealed: b, .. }) => a == b,
            (Self::Type(a), Self::Type(b)) => a.is_like(b),
            (Self::Generic(a), Self::Generic(b)) => a.site() == b.site(),
            (Self::Instance(a), Self::Instance(b)) => {
                let fits = |(key, ty): &(Site, Self)| {
                    b.env
                        .get(*key)
                        .is_none_or(|it| it.is_vague() || ty.is_vague() || it.is_like(ty))
                };
                a.scope.key() == b.scope.key()
                    && (!a.scope.unit.is_prelude() || a.env.entries().iter().all(fits))
            }
            (Self::Function(a), Self::Function(b)) => a[0].scope.key() == b[0].scope.key(),
            (Self::Module(Module::Scope(a)), Self::Module(Module::Scope(b))) => a.key() == b.key(),
            (Self::Tuple(a), Self::Tuple(b))
            | (Self::Either(a), Self::Either(b))
            | (Self::All(a), Self::All(b)) => pairwise(a, b),
            _ => false,
        }
    }

    fn is_vague(&self) -> bool {
        match self {
            Self::Unknown | Self::Nothing => true,
            Self::Instance(it) => it.env.entries().first().is_some_and(|(_, ty)| ty.is_vague()),
            _ => false,
        }
    }
}

impl Resolver<'_> {
    /// `ty` with its type parameters filled in from `env`.
    pub(super) fn filled(&mut self, ty: &Ty, env: &Env) -> Ty {
        if env.entries().is_empty() { ty.clone() } else { self.fill(ty, env, 0) }
    }

    /// Each value of `inner`, filled in from `env`.
    pub(super) fn filled_env(&mut self, inner: &Env, env: &Env) -> Env {
        inner.entries().iter().map(|(key, ty)| (*key, self.filled(ty, env))).collect()
    }

    /// The type parameters of a type, a function or an alias, in order.
    pub(super) fn generics_of(&mut self, scope: &In<ScopeId>) -> Vec<In<BindingId>> {
        let mut generics: Vec<In<BindingId>> = Vec::new();
        for expr in &scope.generics {
            if let Ty::Generic(generic) = self.type_of(&scope.to(*expr))
                && generics.iter().all(|it| it.site() != generic.site())
            {
                generics.push(generic);
            }
        }
        generics
    }

    fn fill(&mut self, ty: &Ty, env: &Env, nesting: u32) -> Ty {
        if nesting > MAX_NESTING {
            return Ty::Unknown;
        }
        let mut each = |items: &[Ty]| -> Vec<Ty> {
            items.iter().map(|it| self.fill(it, env, nesting + 1)).collect()
        };
        match ty {
            Ty::Generic(generic) => match env.get(generic.site()) {
                // What was filled in counts towards the nesting too.
                Some(value) if nesting > 1 => self.fill(value, &Env::default(), nesting),
                Some(value) => value.clone(),
                None => ty.clone(),
            },
            Ty::This(inner) => match env.get(Env::THIS) {
                Some(this) => this.clone(),
                None => Ty::This(Rc::new(self.fill(inner, env, nesting))),
            },
            Ty::Type(inner) => Ty::type_of(self.fill(inner, env, nesting)),
            Ty::Instance(it) => Ty::Instance(self.fill_applied(it, env, nesting)),
            Ty::Function(all) => {
                Ty::Function(all.iter().map(|it| self.fill_applied(it, env, nesting)).collect())
            }
            Ty::Tuple(items) => Ty::Tuple(each(items).into()),
            Ty::Either(items) => Ty::either(each(items)),
            Ty::All(items) => Ty::all(each(items)),
            _ => ty.clone(),
        }
    }

    fn fill_applied(&mut self, applied: &Applied, env: &Env, nesting: u32) -> Applied {
        let scope = applied.scope.clone();
        // The insides of a function or an unnamed type can mention any parameter around them.
        let is_named = scope.kind == ScopeKind::Type;
        let step = if is_named { 1 } else { 3 };
        let entries = applied.env.entries().iter();
        let own: Env =
            entries.map(|(key, ty)| (*key, self.fill(ty, env, nesting + step))).collect();
        let generics = if is_named { self.generics_of(&scope) } else { Vec::new() };
        let is_relevant = |key: Site| !is_named || generics.iter().any(|it| it.site() == key);
        let outer = env.entries().iter().filter(|(key, _)| is_relevant(*key));
        Applied { scope, env: own.and(outer.cloned()) }
    }
}
