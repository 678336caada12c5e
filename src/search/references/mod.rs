//! Every use of a name, and how each bears on the definition meant.
//!
//! It is a text search, for the name and then for each alias that it has, after which each hit is
//! resolved. Resolving decides where a line is listed, and never whether it is.

mod hits;
mod target;

use foldhash::HashSet;

use super::Scope;
use crate::index::File;
use crate::resolve::{Alias, Resolver};
use crate::syntax::Language;
use crate::syntax::lexis::Context;
use crate::syntax::program::{Role, Traits};
pub use hits::{Hit, hits_in};
pub use target::{Query, Target, definition_of};

/// Hits past this many are counted but not resolved, unless more are asked for.
pub const MOST_HITS: usize = 20_000;
/// A name with more aliases than this is searched under the first ones.
const MOST_ALIASES: usize = 200;

#[derive(Default)]
pub struct References<'a> {
    /// By word, file and offset.
    pub all: Vec<Reference<'a>>,
    /// Hits that were not looked at.
    pub unread: usize,
    pub timed_out: bool,
}

pub struct Reference<'a> {
    pub hit: Hit<'a>,
    pub kind: UseKind,
    pub bearing: Bearing,
    /// It is written with another name than the definition's.
    pub is_alias: bool,
}

/// How a word bears on the definition meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// Scopes, imports and types bind it to the definition, or to one that overrides it or that it
    /// overrides.
    Sure,
    Unsure,
    /// It is not code.
    Mention,
    /// It means something else of the same name.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UseKind {
    Definition,
    Override,
    Inherits,
    Call,
    Import,
    OtherCode,
    String,
    Comment,
    Text,
}

impl UseKind {
    pub const ALL: [Self; 9] = [
        Self::Definition,
        Self::Override,
        Self::Inherits,
        Self::Call,
        Self::Import,
        Self::OtherCode,
        Self::String,
        Self::Comment,
        Self::Text,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::Override => "override",
            Self::Inherits => "inherits",
            Self::Call => "call",
            Self::Import => "import",
            Self::OtherCode => "other code",
            Self::String => "string",
            Self::Comment => "comment",
            Self::Text => "text",
        }
    }

    pub fn is_code(self) -> bool {
        self < Self::String
    }
}

/// A word to search for, in one file or in all.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Search {
    word: String,
    file: Option<u32>,
}

/// The uses in the files of `scope`. At most `most` hits are resolved.
pub fn find<'a>(
    scope: &Scope<'a>,
    resolver: &mut Resolver<'a>,
    target: &mut Target<'a>,
    most: usize,
) -> References<'a> {
    let spellings = target.languages().filter_map(|it| it.semantics().spellings);
    let spellings = spellings.flat_map(|spell| spell(&target.word));
    let words = [target.word.clone()].into_iter().chain(spellings);
    let mut searches: Vec<Search> = words.map(|word| Search { word, file: None }).collect();
    let (mut found, mut seen, mut next) = (References::default(), HashSet::default(), 0);
    let mut aliases: HashSet<Search> = searches.iter().cloned().collect();
    while let Some(search) = searches.get(next).filter(|_| next < MOST_ALIASES).cloned() {
        next += 1;
        let left = most.saturating_sub(found.all.len());
        // A file that `file_pattern` leaves out can still give the name an alias.
        let hits = hits::find(scope, resolver, target, &search.word, search.file, left);
        (found.unread, found.timed_out) =
            (found.unread + hits.unread, found.timed_out | hits.timed_out);
        for hit in hits.all {
            let (kind, bearing) = (kind_of(resolver, &hit), target.bearing(resolver, &hit));
            if let Some(alias) = hit.alias.as_ref().filter(|_| bearing == Bearing::Sure) {
                let more = searches_for(resolver, target, hit.file, alias);
                searches.extend(more.into_iter().filter(|it| aliases.insert(it.clone())));
            }
            let is_alias = search.word != target.word;
            let is_spelling = hit.occurrence.as_ref().is_some_and(|it| it.name == target.word);
            let is_listed = !is_alias
                || bearing == Bearing::Sure
                || (is_spelling && bearing == Bearing::Unsure);
            if is_listed && scope.includes(&hit.file) && seen.insert((hit.file.id, hit.bytes.start))
            {
                found.all.push(Reference { hit, kind, bearing, is_alias });
            }
        }
    }
    found
}

/// What to search for once a sure use in `file` has given the target another name.
fn searches_for<'a>(
    resolver: &mut Resolver<'a>,
    target: &mut Target<'a>,
    file: File<'a>,
    alias: &Alias,
) -> Vec<Search> {
    let search = |alias: &Alias, file: File| Search {
        word: alias.name.to_string(),
        file: (!alias.is_public).then_some(file.id),
    };
    let is_word = |name: &str, language: Option<Language>| {
        language.is_some_and(|it| it.lexis().is_name(name) && !it.lexis().is_keyword(name))
    };
    if is_word(&alias.name, file.language()) {
        return vec![search(alias, file)];
    }
    // A default export has no name, so each file that imports it chooses one.
    let (mut searches, mut exporters, mut seen) = (Vec::new(), vec![file], HashSet::default());
    while !exporters.is_empty() {
        let importers = resolver.importers(&std::mem::take(&mut exporters));
        for (importer, _) in importers.into_iter().filter(|(it, _)| seen.insert(it.id)) {
            for (alias, meaning) in resolver.imported_names(importer) {
                if !meaning.symbols.iter().any(|it| target.includes(resolver, it)) {
                    continue;
                } else if is_word(&alias.name, importer.language()) {
                    searches.extend((alias.name != target.word).then(|| search(&alias, importer)));
                } else {
                    exporters.push(importer);
                }
            }
        }
    }
    searches
}

fn kind_of(resolver: &mut Resolver, hit: &Hit) -> UseKind {
    let Some(word) = &hit.occurrence else {
        return match hit.context {
            Context::Code if hit.is_definition => UseKind::Definition,
            Context::Code => UseKind::OtherCode,
            Context::String => UseKind::String,
            Context::Comment => UseKind::Comment,
            Context::Text => UseKind::Text,
        };
    };
    // A later assignment, or a key that the literal's type declares, uses what is defined elsewhere.
    let is_use =
        word.role != Role::Definition && word.meanings.iter().any(|it| !it.symbols.is_empty());
    let defined = word.defines.as_ref().filter(|it| {
        !is_use && (hit.is_definition || (word.meanings.is_empty() && !it.has(Traits::ASSIGNED)))
    });
    match (defined.map(|it| resolver.overridden(it)), word.role) {
        (Some(above), _) if above.is_foreign || !above.members.is_empty() => UseKind::Override,
        (Some(_), _) => UseKind::Definition,
        (None, Role::Definition) if hit.is_definition => UseKind::Definition,
        (None, Role::Call) => UseKind::Call,
        (None, Role::Import) => UseKind::Import,
        (None, Role::Quoted) => UseKind::String,
        (None, Role::Inherits) => UseKind::Inherits,
        (None, Role::Other | Role::Definition) => UseKind::OtherCode,
    }
}
