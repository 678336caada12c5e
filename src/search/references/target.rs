//! The definitions that a query means, and whether a hit is bound to one of them.

use foldhash::{HashMap, HashSet};

use super::{Bearing, Hit, hits_in};
use crate::fs::parent;
use crate::index::Snapshot;
use crate::resolve::{Resolver, Symbol};
use crate::search::Scope;
use crate::search::symbols::{self, Name};
use crate::syntax::lexis::Context;
use crate::syntax::program::Traits;
use crate::syntax::{Kind, Language};

/// With more symbols than this, a use is not tested against the form of each.
const MOST_COMPARED: usize = 64;

pub struct Query<'q> {
    pub name: &'q Name,
    /// The file that defines the name, or with `line` also one that uses it.
    pub file: Option<&'q str>,
    pub line: Option<u32>,
}

pub struct Target<'a> {
    pub word: String,
    /// Empty for a local variable or a parameter, which only `symbols` has.
    pub definitions: Vec<symbols::Symbol<'a>>,
    /// The definitions and their twins.
    pub symbols: Vec<Symbol>,
    /// How many different things that is. Overloads, overrides and prototypes count as one.
    pub distinct: usize,
    /// No definition fits the query's qualifiers and file, so all of that name are meant.
    pub is_widened: bool,
    /// The resolver does not know one of the definitions, so an unbound use may mean it.
    is_partial: bool,
    languages: Vec<Language>,
    own: HashSet<Symbol>,
    /// What the symbols override, directly or not.
    above: HashSet<Symbol>,
    /// For each symbol that was asked about, whether it overrides one of the target's.
    below: HashMap<Symbol, bool>,
}

impl<'a> Target<'a> {
    /// `file_pattern` narrows the uses, and not what they may mean, so the scope's is not applied.
    pub fn choose(scope: &Scope<'a>, resolver: &mut Resolver<'a>, query: &Query) -> Self {
        let (scope, name) = (&Scope { glob: None, ..*scope }, query.name);
        let file = query.file.and_then(|path| scope.snapshot.find(path));
        if let Some((file, line)) = file.zip(query.line) {
            let hits = hits_in(resolver, file, &name.bare, |it| it == line);
            let written =
                hits.into_iter().filter_map(|it| Some((it.is_definition, it.occurrence?)));
            let (mut defined, mut used) = (Vec::new(), Vec::new());
            for (is_definition, word) in written {
                let sure = word
                    .meanings
                    .into_iter()
                    .filter(|it| !it.is_ambiguous)
                    .flat_map(|it| it.symbols);
                let sure: Vec<Symbol> = sure.collect();
                if is_definition || sure.is_empty() {
                    defined.extend(word.defines)
                }
                used.extend(sure);
            }
            if let Some(first) = defined.first().or(used.first()).cloned() {
                let symbols = if defined.is_empty() { used } else { vec![first] };
                return Self::of_symbols(resolver, &name.bare, symbols);
            }
        }
        let all = symbols::exact(scope, &name.unqualified(), &|kind| kind != Kind::Impl).symbols;
        let is_in_file =
            |it: &symbols::Symbol| query.file.is_none_or(|path| path == it.file.path());
        let fits = |it: &symbols::Symbol| {
            name.matches_in(&it.definition, it.file.path()) && is_in_file(it)
        };
        let (mut chosen, others): (Vec<_>, Vec<_>) = all.into_iter().partition(fits);
        let holds_line =
            |it: &symbols::Symbol| query.line.is_some_and(|line| it.definition.contains_line(line));
        if chosen.iter().any(holds_line) {
            chosen.retain(holds_line);
        }
        if !chosen.is_empty() || others.is_empty() {
            return Self::of_definitions(resolver, &name.bare, chosen);
        }
        // `Disk.save` also names the `save` that `Disk` inherits.
        let heirs = name
            .qualifier()
            .map(|it| symbols::exact(scope, &Name::bare(it), &Kind::is_type).symbols);
        let mut inherited = Vec::new();
        for heir in heirs.unwrap_or_default().into_iter().filter(is_in_file) {
            let heir = resolver.symbol_at(heir.file, heir.definition.name_bytes.start as u32);
            inherited
                .extend(heir.into_iter().flat_map(|heir| resolver.members_of(&heir, &name.bare)));
        }
        match inherited.is_empty() {
            true => Self { is_widened: true, ..Self::of_definitions(resolver, &name.bare, others) },
            false => Self::of_symbols(resolver, &name.bare, inherited),
        }
    }

    pub fn of_definitions(
        resolver: &mut Resolver<'a>,
        word: &str,
        definitions: Vec<symbols::Symbol<'a>>,
    ) -> Self {
        let symbols = definitions
            .iter()
            .map(|it| resolver.symbol_at(it.file, it.definition.name_bytes.start as u32));
        let symbols: Vec<Symbol> = symbols.flatten().collect();
        let is_partial = symbols.len() < definitions.len();
        Self { is_partial, ..Self::new(resolver, word, symbols, definitions) }
    }

    pub fn of_symbols(resolver: &mut Resolver<'a>, word: &str, symbols: Vec<Symbol>) -> Self {
        let definitions =
            symbols.iter().filter_map(|it| definition_of(resolver.snapshot(), it)).collect();
        Self::new(resolver, word, symbols, definitions)
    }

    fn new(
        resolver: &mut Resolver<'a>,
        word: &str,
        chosen: Vec<Symbol>,
        definitions: Vec<symbols::Symbol<'a>>,
    ) -> Self {
        let (mut own, mut symbols, mut things) =
            (HashSet::default(), Vec::new(), HashSet::default());
        let mut heads = Vec::new();
        for symbol in chosen {
            // A constructor that has its type's name is used through that type.
            let is_alias = symbol.has(Traits::NAMED_BY_TYPE) && symbol.name() != word;
            let symbol =
                if is_alias { resolver.owner_of(&symbol).unwrap_or(symbol) } else { symbol };
            if !own.contains(&symbol) {
                symbols.extend(
                    resolver.twins(&symbol).into_iter().filter(|it| own.insert(it.clone())),
                );
                heads.push(symbol);
            }
        }
        let (mut above, mut pending) = (HashSet::default(), symbols.clone());
        while let Some(symbol) = pending.pop() {
            for parent in
                resolver.overridden(&symbol).members.iter().filter(|it| !own.contains(*it))
            {
                if !above.contains(parent) {
                    pending.extend(
                        resolver.twins(parent).into_iter().filter(|it| above.insert(it.clone())),
                    );
                }
            }
        }
        for head in heads {
            if !resolver.overridden(&head).members.iter().any(|it| own.contains(it)) {
                let owner = head.may_be_overloaded().then(|| resolver.owner_of(&head)).flatten();
                things.insert(owner.unwrap_or(head));
            }
        }
        let snapshot = resolver.snapshot();
        let files = symbols
            .iter()
            .map(|it| snapshot.file(it.file()))
            .chain(definitions.iter().map(|it| it.file));
        let mut languages: Vec<Language> = files.filter_map(|it| it.language()).collect();
        languages.sort_by_key(|it| *it as u8);
        languages.dedup();
        let (word, distinct, below) = (word.to_owned(), things.len(), HashMap::default());
        Self {
            word,
            definitions,
            symbols,
            distinct,
            is_widened: false,
            is_partial: false,
            languages,
            own,
            above,
            below,
        }
    }

    /// What the target overrides, directly or not.
    pub fn overridden(&self) -> impl Iterator<Item = &Symbol> {
        self.above.iter()
    }

    /// How many of the symbols are overloads with a body of their own.
    pub fn overloads(&self) -> usize {
        self.symbols.iter().filter(|it| it.may_be_overloaded() && !it.has(Traits::BODILESS)).count()
    }

    pub fn is_defined(&self) -> bool {
        !self.languages.is_empty()
    }

    pub fn languages(&self) -> impl Iterator<Item = Language> + use<> {
        self.languages.clone().into_iter()
    }

    /// Whether `symbol` is the target, overrides it or is overridden by it.
    pub fn includes(&mut self, resolver: &mut Resolver, symbol: &Symbol) -> bool {
        self.own.contains(symbol)
            || self.above.contains(symbol)
            || self.is_overridden_by(resolver, symbol)
    }

    pub fn is_overridden_by(&mut self, resolver: &mut Resolver, symbol: &Symbol) -> bool {
        if symbol.name() != self.word {
            return false;
        }
        // Depth first, without recursion. A symbol counts as false while it is open, which ends cycles.
        let mut pending = vec![(symbol.clone(), false)];
        while let Some((next, is_explored)) = pending.pop() {
            if !is_explored && self.below.contains_key(&next) {
                continue;
            }
            let parents = resolver.overridden(&next);
            let reaches = |it: &Symbol| self.own.contains(it) || self.below.get(it) == Some(&true);
            self.below.insert(next.clone(), parents.members.iter().any(reaches));
            if !is_explored {
                pending.push((next, true));
                pending.extend(parents.members.iter().map(|it| (it.clone(), false)));
            }
        }
        self.below[symbol]
    }

    pub fn bearing(&mut self, resolver: &mut Resolver, hit: &Hit) -> Bearing {
        let language = hit.file.language();
        let is_related =
            language.is_some_and(|own| self.languages().any(|it| it.family() == own.family()));
        let Some(word) = &hit.occurrence else {
            let is_chosen = |it: &symbols::Symbol| {
                it.file.id == hit.file.id && it.definition.name_line == hit.line
            };
            return match hit.context {
                Context::Code
                    if hit.is_definition
                        && self.is_partial
                        && self.definitions.iter().any(is_chosen) =>
                {
                    Bearing::Sure
                }
                Context::Code if language.is_some_and(|it| it.lexis().is_keyword(&self.word)) => {
                    Bearing::Other
                }
                Context::Code if is_related || !self.is_defined() => Bearing::Unsure,
                Context::Code => Bearing::Other,
                _ => Bearing::Mention,
            };
        };
        if word.defines.as_ref().is_some_and(|it| self.includes(resolver, it)) {
            return Bearing::Sure;
        }
        let folder = |file: u32| parent(resolver.snapshot().file(file).path());
        let is_hidden = language.is_some_and(|it| it.semantics().hides(&self.word))
            && self.symbols.iter().all(|it| folder(it.file()) != folder(hit.file.id));
        let could_mean = self.symbols.len() > MOST_COMPARED
            || self.is_partial
            || self.symbols.iter().any(|it| word.could_mean(hit.file.id, it));
        let mut bearing = if self.is_defined() || word.meanings.is_empty() {
            Bearing::Other
        } else {
            Bearing::Unsure
        };
        for meaning in &word.meanings {
            // A literal that implements what the target overrides is a sibling, and no use of it.
            let is_literal = word.defines.as_ref().is_some_and(|it| it.home().has_members());
            let is_bound =
                meaning.symbols.iter().any(|it| match is_literal && self.above.contains(it) {
                    true => false,
                    false => self.includes(resolver, it),
                });
            if is_bound && !meaning.is_ambiguous {
                return Bearing::Sure;
            }
            let is_open = meaning.is_open || (self.is_partial && meaning.symbols.is_empty());
            if is_bound || (is_open && could_mean && !is_hidden) {
                bearing = Bearing::Unsure;
            }
        }
        bearing
    }
}

/// The stored definition of a symbol. Locals, parameters and keys of literals have none.
pub fn definition_of<'a>(snapshot: &'a Snapshot, symbol: &Symbol) -> Option<symbols::Symbol<'a>> {
    let (file, at) = (snapshot.file(symbol.file()), symbol.at() as usize);
    let definition = match file.facts().filter(|it| !it.outline().is_empty()) {
        Some(facts) => facts.definitions().find(|it| it.name_bytes.contains(&at))?.into_owned(),
        None => file.read()?.definitions().into_iter().find(|it| it.name_bytes.contains(&at))?,
    };
    Some(symbols::Symbol { file, definition })
}
