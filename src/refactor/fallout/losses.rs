//! What one file offers before an edit and no longer after it. It reads only the two texts.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::index::LARGEST_PARSED;
use crate::refactor::{Content, FileChange};
use crate::syntax::program::{self, BindingKind, Globals, Program, ScopeKind, Text, Traits};
use crate::syntax::{self, Code, Definition, FileFacts, Kind};

#[derive(Default)]
pub struct Losses {
    /// Definitions whose name is gone from their scope, without their own members.
    pub definitions: Vec<Definition>,
    pub signatures: Vec<NewSignature>,
    /// Names that an import bound, and that nothing in the file binds now.
    pub imported: Vec<Text>,
    /// Names that the file defines or imports anew, where a lost one may have gone.
    pub gained: HashSet<Text>,
    /// Whether it takes other names from other modules, so that a name in it may mean another thing.
    pub has_new_imports: bool,
}

/// A function that takes other arguments than it did.
pub struct NewSignature {
    /// As they were. Each list has one item for each overload.
    pub overloads: Vec<Definition>,
    pub before: Vec<Signature>,
    pub after: Vec<Signature>,
}

#[derive(PartialEq, Eq)]
pub struct Signature {
    pub least: usize,
    pub most: Option<usize>,
    /// How many arguments it takes without a label.
    pub most_unlabelled: Option<usize>,
    pub names: Vec<Text>,
}

/// One side of a change.
struct Version {
    definitions: Vec<Definition>,
    outline: Program,
}

impl Losses {
    pub fn of(change: &FileChange) -> Self {
        let (path, old, new) = (&change.place.relative, change.before.text(), change.after.text());
        let compare = || {
            let before = Version::of(path, old)?;
            if !old.is_empty() && !before.is_touched_by(old, changed_bytes(old, new)) {
                return None;
            }
            let globals = Code::of(path, old)?.language.semantics().globals;
            let losses = Self::between(&before, &Version::of(path, new)?, globals);
            // A broken text hides definitions, and its error is reported first anyway.
            let is_broken = || {
                matches!(change.after, Content::Text(_))
                    && !syntax::new_errors(path, "", new).is_empty()
            };
            (losses.is_empty() || !is_broken()).then_some(losses)
        };
        compare().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.signatures.is_empty() && self.imported.is_empty()
    }

    fn between(before: &Version, after: &Version, globals: Globals) -> Self {
        let (old, new) = (before.by_name(), after.by_name());
        let (had, has) = (before.imported(), after.imported());
        let mut losses = Self {
            has_new_imports: before.sources() != after.sources(),
            gained: new.keys().filter(|it| !old.contains_key(*it)).map(|it| it.1.into()).collect(),
            ..Self::default()
        };
        losses.gained.extend(has.difference(&had).cloned());
        let mut lost_until = 0;
        for definition in before.definitions.iter().filter(|it| it.kind != Kind::Impl) {
            let key = (&*definition.scope, &*definition.name);
            if definition.bytes.start < lost_until || !std::ptr::eq(old[&key][0], definition) {
                continue;
            }
            let Some(now) = new.get(&key) else {
                // The name may now mean an import, or a definition further out.
                let ends = key.0.match_indices('.').map(|(at, _)| at).chain([0]);
                let mut outer = ends.map(|end| (&key.0[..end], key.1));
                if !has.contains(key.1) && !outer.any(|it| new.contains_key(&it)) {
                    losses.definitions.push(definition.clone());
                }
                // A namespace is shared with other files, and its members are lost one by one.
                lost_until = if definition.kind == Kind::Module { 0 } else { definition.bytes.end };
                continue;
            };
            if let Some((before, after)) = before.signatures(&old[&key]).zip(after.signatures(now))
                && before != after
            {
                losses.signatures.push(NewSignature {
                    overloads: old[&key].iter().map(|it| (*it).clone()).collect(),
                    before,
                    after,
                });
            }
        }
        // Elsewhere a namespace or a header may bring in the name as well.
        if matches!(globals, Globals::None | Globals::Folder) && !has.contains("*") {
            let is_unbound = |name: &Text| after.outline.bindings_called(name).is_empty();
            losses.imported = had.into_iter().filter(is_unbound).filter(|it| it != "*").collect();
            losses.imported.sort();
        }
        losses
    }
}

impl Signature {
    pub fn takes_unlabelled(&self, count: usize) -> bool {
        self.most_unlabelled.is_none_or(|most| count <= most)
    }

    pub fn takes(&self, count: usize) -> bool {
        self.least <= count && self.most.is_none_or(|most| count <= most)
    }
}

impl Version {
    fn of(path: &str, text: &str) -> Option<Self> {
        let code = Code::of(path, text).filter(|_| text.len() <= LARGEST_PARSED)?;
        let FileFacts { definitions, mut outline, is_cut, .. } = FileFacts::of(&code);
        if outline.is_partial {
            outline = program::whole_outline(&code, &definitions);
        }
        (!is_cut).then_some(Self { definitions, outline })
    }

    /// False for a change inside one function's body, as most are, which spares a second parse.
    fn is_touched_by(&self, text: &str, changed: Range<usize>) -> bool {
        let in_body = self.definitions.iter().any(|it| {
            it.kind.is_callable()
                && changed.end < it.bytes.end
                && head_end(text, it) < changed.start
        });
        let line_start = text[..changed.start].rfind('\n').map_or(0, |at| at + 1);
        let is_touched =
            |it: &Definition| (line_start..=changed.end).contains(&it.name_bytes.start);
        !in_body || self.definitions.iter().any(is_touched)
    }

    fn by_name(&self) -> HashMap<(&str, &str), Vec<&Definition>> {
        let mut all: HashMap<_, Vec<_>> = HashMap::default();
        for definition in self.definitions.iter().filter(|it| it.kind != Kind::Impl) {
            all.entry((&*definition.scope, &*definition.name)).or_default().push(definition);
        }
        all
    }

    fn imported(&self) -> HashSet<Text> {
        let imports = self.outline.bindings.iter().filter(|it| it.kind == BindingKind::Import);
        imports.map(|it| it.name.clone()).collect()
    }

    fn sources(&self) -> Vec<(&Text, &[Text])> {
        self.outline.imports.iter().map(|it| (&it.specifier, &it.names[..])).collect()
    }

    /// `None` unless each of `definitions` is a function.
    fn signatures(&self, definitions: &[&Definition]) -> Option<Vec<Signature>> {
        let outline = &self.outline;
        let signature = |definition: &&Definition| {
            let bindings = outline.bindings_at(definition.name_bytes.start as u32).iter();
            let mut scopes = bindings.filter_map(|id| Some(&outline[outline[*id].inner?]));
            let function = scopes.find(|it| it.kind == ScopeKind::Function)?;
            let all = || function.parameters.iter().map(|id| &outline[*id]);
            let is_bounded = all().all(|it| !it.has(Traits::REST));
            Some(Signature {
                least: all().filter(|it| !it.has(Traits::OPTIONAL | Traits::REST)).count(),
                most: is_bounded.then_some(function.parameters.len()),
                most_unlabelled: is_bounded
                    .then(|| all().filter(|it| !it.has(Traits::NAMED_ONLY)).count()),
                names: all().map(|it| it.name.clone()).collect(),
            })
        };
        definitions.iter().map(signature).collect()
    }
}

/// The part of `old` between what it shares with `new` at each end.
fn changed_bytes(old: &str, new: &str) -> Range<usize> {
    let head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let head = old.floor_char_boundary(head);
    let tails = old[head..].bytes().rev().zip(new.as_bytes()[head..].iter().rev());
    head..old.len() - tails.take_while(|(a, b)| a == *b).count()
}

/// The end of the line on which a function's parameters close.
pub fn head_end(text: &str, function: &Definition) -> usize {
    let (start, mut depth) = (function.name_bytes.end, 0);
    let head = text.as_bytes().get(start..function.bytes.end).unwrap_or_default();
    let length = head.iter().position(|byte| {
        depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
        depth <= 0 && *byte == b'\n'
    });
    length.map_or(function.bytes.end, |length| start + length)
}
