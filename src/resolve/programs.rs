//! Outlines and excerpts of a snapshot's files, through a bounded cache.
//!
//! The cache is keyed by content, so it is never stale and all workspaces share it.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use quick_cache::sync::Cache;

use crate::index::segment::text_hash;
use crate::index::{File, Source};
use crate::syntax::program::{
    self, Binding, BindingKind, Expr, Focus, Import, Program, Text, Traits,
};
use crate::syntax::{Code, Definition, FileFacts, Language};

const CACHE_BYTES: u64 = 16 << 20;

/// The definitions of a file that hold some offsets, parsed whole. It can be made on any thread.
#[derive(Clone)]
pub struct Excerpt {
    pub(super) file: u32,
    pub(super) language: Language,
    pub(super) program: Arc<Program>,
    pub(super) outline: Arc<Program>,
}

#[derive(Clone)]
pub struct Alias {
    pub name: Text,
    /// Other files can import it.
    pub is_public: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    text: u64,
    language: Language,
    /// `None` for the outline.
    focus: Option<u64>,
}

#[derive(Clone)]
struct Weight;

impl quick_cache::Weighter<Key, Arc<Program>> for Weight {
    fn weight(&self, _: &Key, program: &Arc<Program>) -> u64 {
        program.weight() as u64
    }
}

impl Excerpt {
    /// `definitions` are the source's, and `offsets` are sorted. `None` for a file with no code.
    pub fn of(source: &Source, definitions: &[Definition], offsets: &[u32]) -> Option<Self> {
        let code = Code::of(source.file.path(), &source.text)?;
        let outline = outline_of(source, &code, definitions);
        let focus = Focus::on(&source.text, definitions, &outline, offsets);
        let hash = foldhash::quality::FixedState::default().hash_one(&focus);
        let key = Key { text: text_hash(&source.text), language: code.language, focus: Some(hash) };
        let program = cached(key, || Some(program::excerpt(&code, &focus)))?;
        Some(Self { file: source.file.id, language: code.language, program, outline })
    }

    /// The imports and exports that give another name to a word, by that word's offset.
    pub fn aliases(&self) -> HashMap<u32, Alias> {
        let program = &self.program;
        let imports = program.bindings.iter().filter(|it| it.kind == BindingKind::Import);
        let alias = |import: &Binding| {
            let firsts = std::iter::successors(Some(import.value), |it| match program[*it] {
                Expr::Or(first, _) => Some(first),
                _ => None,
            });
            let target = program[firsts.last()?].as_use()?;
            let alias =
                Alias { name: import.name.clone(), is_public: !import.has(Traits::PRIVATE) };
            (target.name != import.name && import.name != "*").then_some((target.at, alias))
        };
        imports.filter_map(alias).collect()
    }

    /// Whether an offset is in the name of a module that the file imports.
    pub fn is_in_specifier(&self, offset: u32) -> bool {
        self.outline.imports.iter().any(|it| it.bytes.contains(&offset))
    }
}

pub(super) fn outline(file: File) -> Option<(Language, Arc<Program>)> {
    if let Some(facts) = file.facts() {
        let language = file.language()?;
        let key = Key { text: facts.doc.text_hash, language, focus: None };
        let stored = || Program::from_bytes(facts.outline()).filter(|it| !it.is_partial);
        if let Some(outline) = cached(key, stored) {
            return Some((language, outline));
        }
    }
    let source = file.read()?;
    let code = Code::of(file.path(), &source.text)?;
    Some((code.language, outline_of(&source, &code, &source.definitions())))
}

pub(super) fn imports(file: File) -> Vec<Import> {
    match file.facts().map(|facts| facts.outline()).filter(|bytes| !bytes.is_empty()) {
        Some(bytes) => Program::imports_from_bytes(bytes),
        None if file.language().is_none() => Vec::new(),
        None => {
            let facts = |source: Source| Some(FileFacts::of(&Code::of(file.path(), &source.text)?));
            file.read().and_then(facts).map(|it| it.outline.imports).unwrap_or_default()
        }
    }
}

fn outline_of(source: &Source, code: &Code, definitions: &[Definition]) -> Arc<Program> {
    let key = Key { text: text_hash(&source.text), language: code.language, focus: None };
    let make = || {
        let stored = source.facts().and_then(|facts| Program::from_bytes(facts.outline()));
        let whole = stored.filter(|it| !it.is_partial);
        Some(whole.unwrap_or_else(|| program::whole_outline(code, definitions)))
    };
    cached(key, make).unwrap_or_default()
}

fn cached(key: Key, make: impl FnOnce() -> Option<Program>) -> Option<Arc<Program>> {
    static CACHE: LazyLock<Cache<Key, Arc<Program>, Weight>> =
        LazyLock::new(|| Cache::with_weighter(1000, CACHE_BYTES, Weight));
    CACHE.get(&key).or_else(|| {
        let program = Arc::new(make()?);
        CACHE.insert(key, program.clone());
        Some(program)
    })
}
