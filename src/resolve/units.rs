//! The programs that one resolver has opened, and handles to what is in them.

use std::ops::{Deref, Index};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::Resolver;
use super::programs::{self, Excerpt};
use crate::syntax::Language;
use crate::syntax::program::{self, BindingId, Program, ScopeId, ScopeKind, Semantics};

/// Preludes count as files with ids from here on.
const FIRST_PRELUDE: u32 = u32::MAX - 255;

pub(super) struct Unit {
    pub id: u32,
    pub file: u32,
    pub language: Language,
    pub rules: &'static Semantics,
    pub program: Arc<Program>,
    pub is_excerpt: bool,
}

/// A scope, binding or expression, with the unit that it is in.
#[derive(Clone)]
pub(super) struct In<Id> {
    pub unit: Rc<Unit>,
    pub id: Id,
}

/// An offset in a file, which identifies a binding in whichever unit it was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Site {
    pub file: u32,
    pub at: u32,
}

pub(super) type ScopeKey = (Site, ScopeKind);

#[derive(Default)]
pub(super) struct Units {
    outlines: HashMap<u32, Option<Rc<Unit>>>,
    excerpts: HashMap<u32, Vec<Rc<Unit>>>,
    count: u32,
}

impl Resolver<'_> {
    pub(super) fn outline(&mut self, file: u32) -> Option<Rc<Unit>> {
        if let Some(known) = self.units.outlines.get(&file) {
            return known.clone();
        }
        let loaded = programs::outline(self.snapshot.file(file));
        let unit = loaded.map(|(language, program)| self.unit(file, language, program, false));
        self.units.outlines.insert(file, unit.clone());
        unit
    }

    pub(super) fn prelude(&mut self, language: Language) -> Rc<Unit> {
        let language = language.semantics().prelude.map_or(language, |(written_in, _)| written_in);
        let file = FIRST_PRELUDE + language as u32;
        if let Some(Some(known)) = self.units.outlines.get(&file) {
            return known.clone();
        }
        let unit = self.unit(file, language, program::prelude(language), false);
        self.units.outlines.insert(file, Some(unit.clone()));
        unit
    }

    pub(super) fn open(&mut self, excerpt: &Excerpt) -> Rc<Unit> {
        let Excerpt { file, language, program, outline } = excerpt;
        if let Some(known) = self.opened(*file, |it| std::ptr::eq(it, &**program)) {
            return known;
        }
        if !self.units.outlines.contains_key(file) {
            let outline = self.unit(*file, *language, outline.clone(), false);
            self.units.outlines.insert(*file, Some(outline));
        }
        let unit = self.unit(*file, *language, program.clone(), true);
        self.units.excerpts.entry(*file).or_default().push(unit.clone());
        unit
    }

    /// An excerpt around `site`. One that is open already will do if it passes `test`.
    pub(super) fn excerpt(
        &mut self,
        site: Site,
        test: impl Fn(&Program) -> bool,
    ) -> Option<Rc<Unit>> {
        if let Some(known) = self.opened(site.file, test) {
            return Some(known);
        }
        let source = (site.file < FIRST_PRELUDE).then(|| self.snapshot.file(site.file))?.read()?;
        Some(self.open(&Excerpt::of(&source, &source.definitions(), &[site.at])?))
    }

    /// The outline's copy of a scope, which has the bindings that an excerpt leaves out.
    pub(super) fn completed(&mut self, scope: In<ScopeId>) -> In<ScopeId> {
        if !scope.unit.is_excerpt || scope.kind.is_local() || scope.kind == ScopeKind::Object {
            return scope;
        }
        let outline = self.outline(scope.unit.file);
        let copy =
            outline.and_then(|unit| Some(unit.at(unit.program.scope_at(scope.at, scope.kind)?)));
        copy.unwrap_or(scope)
    }

    fn opened(&self, file: u32, test: impl Fn(&Program) -> bool) -> Option<Rc<Unit>> {
        self.units.excerpts.get(&file)?.iter().rev().find(|it| test(&it.program)).cloned()
    }

    fn unit(
        &mut self,
        file: u32,
        language: Language,
        program: Arc<Program>,
        is_excerpt: bool,
    ) -> Rc<Unit> {
        self.units.count += 1;
        let rules = language.semantics();
        Rc::new(Unit { id: self.units.count, file, language, rules, program, is_excerpt })
    }
}

impl Unit {
    pub fn at<Id>(self: &Rc<Self>, id: Id) -> In<Id> {
        In { unit: self.clone(), id }
    }

    pub fn is_prelude(&self) -> bool {
        self.file >= FIRST_PRELUDE
    }
}

impl<Id> In<Id> {
    /// Something else in the same unit.
    pub fn to<Other>(&self, id: Other) -> In<Other> {
        self.unit.at(id)
    }

    pub fn rules(&self) -> &'static Semantics {
        self.unit.rules
    }
}

impl<Id: Copy> Deref for In<Id>
where
    Program: Index<Id>,
{
    type Target = <Program as Index<Id>>::Output;

    fn deref(&self) -> &Self::Target {
        &self.unit.program[self.id]
    }
}

impl In<BindingId> {
    pub fn site(&self) -> Site {
        Site { file: self.unit.file, at: self.at }
    }

    /// The scope that binds it.
    pub fn home(&self) -> In<ScopeId> {
        self.to(self.scope)
    }

    pub fn inside(&self) -> Option<In<ScopeId>> {
        self.inner.map(|inner| self.to(inner))
    }
}

impl In<ScopeId> {
    pub fn key(&self) -> ScopeKey {
        (Site { file: self.unit.file, at: self.at }, self.kind)
    }

    pub fn outer(&self) -> Option<Self> {
        self.parent.map(|parent| self.to(parent))
    }

    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = In<BindingId>> {
        self.unit.program.bindings_named(self.id, name).iter().map(|id| self.to(*id))
    }

    pub fn defined_by(&self) -> Option<In<BindingId>> {
        self.owner.map(|owner| self.to(owner))
    }
}
