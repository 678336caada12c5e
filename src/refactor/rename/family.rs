//! The definitions that must keep one name between them.

use anyhow::{Result, bail, ensure};
use foldhash::HashSet;

use super::checks::place;
use crate::resolve::{Meaning, Resolver, Symbol};
use crate::search::Scope;
use crate::search::references::{self, Bearing, Hit, Reference, Target};
use crate::syntax::program::{BindingKind, Role, ScopeKind, Subtyping, Traits};

/// A rename looks at this many hits of the name, and is refused past it.
const MOST_HITS: usize = 200_000;
/// The shapes of this many of the family's types are compared with those of others.
const MOST_COMPARED: usize = 64;

pub(super) struct Family<'a> {
    pub target: Target<'a>,
    pub references: Vec<Reference<'a>>,
}

impl<'a> Family<'a> {
    /// Grows the target until it is closed: an override may implement a second interface, which has
    /// implementers of its own. A member that is related only by its type's shape joins it if the
    /// caller `takes_unsure` uses, and else counts as one of those.
    pub fn of(
        scope: &Scope<'a>,
        resolver: &mut Resolver<'a>,
        mut target: Target<'a>,
        takes_unsure: bool,
    ) -> Result<Self> {
        let method = target.symbols.iter().find(|it| it.kind() == BindingKind::Function);
        let siblings = method.map(|it| resolver.siblings(it)).unwrap_or_default();
        loop {
            let mut found = references::find(scope, resolver, &mut target, MOST_HITS);
            ensure!(
                !found.timed_out && found.unread == 0,
                "{} has too many uses to check them all (the limits are {MOST_HITS} and MOATLESS_SEARCH_TIMEOUT). Nothing was changed.",
                target.word
            );
            let mut all: Vec<Symbol> =
                target.symbols.iter().chain(target.overridden()).cloned().collect();
            for reference in found.all.iter().filter(|it| it.bearing == Bearing::Sure) {
                let Some(word) = &reference.hit.occurrence else { continue };
                let defined = word.defines.iter().filter(|it| it.name() == target.word);
                let defined: Vec<Symbol> = defined.cloned().collect();
                all.extend(
                    defined.into_iter().filter(|it| {
                        it.has(Traits::NAMED_BY_TYPE) || target.includes(resolver, it)
                    }),
                );
                let is_typed =
                    reference.hit.file.language().is_some_and(|it| it.semantics().is_typed);
                // A literal's key must keep the name that the type expected of it has.
                let is_key = word.defines.as_ref().is_some_and(|it| it.home() == ScopeKind::Object);
                if is_key && word.defines.as_ref().is_some_and(|it| target.includes(resolver, it)) {
                    let expected = word.meanings.first().filter(|it| !it.is_ambiguous);
                    let members = expected.into_iter().flat_map(|it| &it.symbols);
                    all.extend(members.filter(|it| it.home().has_members()).cloned());
                }
                // One import names every overload, and one call each variant for a system.
                for meaning in
                    word.meanings.iter().filter(|_| is_typed || word.role == Role::Import)
                {
                    if means(resolver, &mut target, meaning) {
                        all.extend(meaning.symbols.iter().cloned());
                    }
                }
            }
            for reference in found.all.iter_mut().filter(|it| it.bearing == Bearing::Other) {
                let defined = reference.hit.occurrence.as_ref().and_then(|it| it.defines.as_ref());
                let mut compared = target.symbols.iter().take(MOST_COMPARED);
                let Some(other) = defined.filter(|other| {
                    other.home().has_members()
                        && compared.any(|it| resolver.fit_by_shape(it, other))
                }) else {
                    continue;
                };
                all.extend(takes_unsure.then(|| other.clone()));
                reference.bearing = Bearing::Unsure;
            }
            let known: HashSet<&Symbol> = target.symbols.iter().collect();
            for pair in siblings.iter().filter(|it| known.contains(&it.own)) {
                let Some(other) = &pair.other else {
                    bail!(
                        "a subtype inherits {} at {} to match a type from outside the project, so its name is fixed.",
                        target.word,
                        place(scope.snapshot, &pair.own)
                    );
                };
                all.push(other.clone());
            }
            if all.iter().all(|it| known.contains(it) || it.name() != target.word) {
                return Ok(Self { target, references: found.all });
            }
            all.retain(|it| it.name() == target.word);
            target = Target::of_symbols(resolver, &target.word, all);
        }
    }
}

/// A method that nothing in the project calls, of a class whose base is outside it. Where no mark
/// says what overrides, the base is then its likeliest caller.
pub(super) fn uncalled_hook<'f, 'a>(
    resolver: &mut Resolver<'a>,
    target: &Target<'a>,
    references: &'f [Reference<'a>],
) -> Option<&'f Hit<'a>> {
    let is_use = |it: &Reference| {
        let is_on_super = it.hit.receiver.as_ref().is_some_and(|it| it.starts_with("super"));
        it.bearing == Bearing::Sure && !it.hit.is_definition && !is_on_super
    };
    let is_test = target.definitions.iter().any(|it| it.definition.is_test(it.file.path()));
    if is_test || references.iter().any(is_use) {
        return None;
    }
    let definitions = references.iter().filter(|it| it.bearing == Bearing::Sure).map(|it| &it.hit);
    definitions.filter(|it| it.file.language().is_some_and(|it| !it.semantics().is_typed)).find(
        |hit| {
            let defined = hit.occurrence.as_ref().and_then(|it| it.defines.as_ref());
            defined.is_some_and(|it| {
                it.kind() == BindingKind::Function && resolver.overridden(it).may_be_foreign
            })
        },
    )
}

/// Whether the family is only interfaces' methods, where a type implements those without saying so.
/// The types that are used as them are then from outside the project.
pub(super) fn lacks_implementers(target: &Target) -> bool {
    target.languages().all(|it| it.semantics().subtyping == Subtyping::Structural)
        && target.symbols.iter().all(|it| it.has(Traits::BODILESS) && it.home().has_members())
}

/// Whether a sure use means an unrelated definition too, as on a value of one of two types.
pub(super) fn is_shared(resolver: &mut Resolver, target: &mut Target, hit: &Hit) -> bool {
    hit.occurrence.iter().flat_map(|it| &it.meanings).any(|meaning| {
        means(resolver, target, meaning)
            && !meaning.symbols.iter().all(|it| target.includes(resolver, it))
    })
}

fn means(resolver: &mut Resolver, target: &mut Target, meaning: &Meaning) -> bool {
    meaning.symbols.iter().any(|it| target.includes(resolver, it))
}
