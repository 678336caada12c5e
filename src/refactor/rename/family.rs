//! The definitions that must keep one name between them.

use anyhow::{Result, ensure};
use foldhash::HashSet;

use crate::resolve::{Meaning, Resolver, Symbol};
use crate::search::Scope;
use crate::search::references::{self, Bearing, Hit, Reference, Target};
use crate::syntax::program::{Role, Traits};

/// A rename looks at this many hits of the name, and is refused past it.
const MOST_HITS: usize = 200_000;

pub(super) struct Family<'a> {
    pub target: Target<'a>,
    pub references: Vec<Reference<'a>>,
}

impl<'a> Family<'a> {
    /// Grows the target until it is closed: an override may implement a second interface, which has
    /// implementers of its own.
    pub fn of(
        scope: &Scope<'a>,
        resolver: &mut Resolver<'a>,
        mut target: Target<'a>,
    ) -> Result<Self> {
        loop {
            let found = references::find(scope, resolver, &mut target, MOST_HITS);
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
                // One import names every overload, and one call each variant for a system.
                for meaning in
                    word.meanings.iter().filter(|_| is_typed || word.role == Role::Import)
                {
                    if means(resolver, &mut target, meaning) {
                        all.extend(meaning.symbols.iter().cloned());
                    }
                }
            }
            let known: HashSet<&Symbol> = target.symbols.iter().collect();
            if all.iter().all(|it| known.contains(it) || it.name() != target.word) {
                return Ok(Self { target, references: found.all });
            }
            all.retain(|it| it.name() == target.word);
            target = Target::of_symbols(resolver, &target.word, all);
        }
    }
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
