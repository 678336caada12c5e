//! Finding the uses of what a plan takes away.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Breakage;
use super::losses::{Losses, NewSignature, Signature};
use crate::fs;
use crate::index::File;
use crate::index::grams::Requirement;
use crate::refactor::FileChange;
use crate::resolve::{Resolver, Symbol};
use crate::search::references::{self, Bearing, Hit, Target, hits_in};
use crate::search::{Scope, symbols};
use crate::syntax::program::{Located, Role, Traits};
use crate::syntax::{Definition, Kind};
use crate::text::diff::KeptLines;
use crate::text::{Lines, clip, count, matching, one_line};

/// Of one name.
const MOST_HITS: usize = 3000;
const LINE_BYTES: usize = 120;

pub struct Search<'s, 'a> {
    scope: &'s Scope<'a>,
    resolver: Resolver<'a>,
    changed: HashMap<&'s str, (&'s FileChange, &'s Losses)>,
    kept_lines: HashMap<u32, KeptLines>,
    /// By path and line.
    found: BTreeMap<(&'a str, u32), String>,
    is_whole: bool,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>, files: &'s [(&'s FileChange, Losses)]) -> Self {
        Self {
            scope,
            resolver: Resolver::new(scope.snapshot),
            changed: files
                .iter()
                .map(|(it, losses)| (&*it.place.relative, (*it, losses)))
                .collect(),
            kept_lines: HashMap::default(),
            found: BTreeMap::new(),
            is_whole: true,
        }
    }

    pub fn finish(self) -> Breakage {
        let line = |((path, line), text)| format!("{path}:{line}: {text}");
        Breakage { lines: self.found.into_iter().map(line).collect(), is_whole: self.is_whole }
    }

    /// Notes each import of `deleted`, and each mention of their names. Gives the importers' ids.
    pub fn importers(&mut self, deleted: &[File<'a>]) -> HashSet<u32> {
        let ids: HashSet<u32> = deleted.iter().map(|it| it.id).collect();
        let mut importers = HashSet::default();
        // Without the index, finding the importers would parse every file.
        let is_ready = self.scope.snapshot.is_ready();
        self.is_whole &= is_ready || deleted.is_empty();
        let imports = match is_ready && !deleted.is_empty() {
            true => self.resolver.importers(deleted),
            false => Vec::new(),
        };
        for (file, import) in imports.into_iter().filter(|it| !ids.contains(&it.0.id)) {
            let (lost, left): (Vec<File>, Vec<File>) =
                import.files.iter().partition(|it| ids.contains(&it.id));
            // A package that is a folder is still there while it has a file.
            let is_package = matches!(import.located, Located::Folder(_) | Located::OneOf(_))
                && file.language().is_some_and(|it| it.semantics().submodule.is_none());
            let Some(source) = file.read().filter(|_| !is_package || left.is_empty()) else {
                continue;
            };
            let lines = Lines::new(&source.text);
            let line = lines.number_at(import.import.bytes.start as usize);
            self.note(file, line, format!("still imports {}", lost[0].path()), lines.get(line));
            importers.insert(file.id);
        }
        if let [only] = deleted {
            self.mentions(*only);
        }
        importers
    }

    /// Build files, scripts and the languages whose imports are not read name a file by its name.
    fn mentions(&mut self, deleted: File<'a>) {
        let (name, scope) = (fs::file_name(deleted.path()), self.scope);
        let namesakes = scope.snapshot.files().filter(|it| fs::file_name(it.path()) == name);
        let word = if namesakes.count() == 1 && name.contains('.') { name } else { deleted.path() };
        let files = scope.candidates(&Requirement::literal(word));
        for file in files.into_iter().filter(|it| it.id != deleted.id && word.contains(['.', '/']))
        {
            let Some(source) = self.has_time().then(|| file.read()).flatten() else { continue };
            let lines = Lines::new(&source.text);
            let starts_name = |at: &usize| !source.text[..*at].ends_with(['-', '.']);
            for at in matching::whole_words(&source.text, word).filter(starts_name).take(MOST_HITS)
            {
                let line = lines.number_at(at);
                self.note(file, line, format!("still mentions {word}"), lines.get(line));
            }
        }
    }

    /// The uses of a definition that is gone, but for those in files whose import is noted already.
    pub fn dangling(&mut self, file: File<'a>, lost: &Definition, importers: &HashSet<u32>) {
        let Some(symbol) = self.symbol(file, lost).filter(|it| {
            !it.is_constructor()
                && !lost.is_constructor()
                && (lost.kind != Kind::Module || lost.is_declaration)
        }) else {
            return;
        };
        let above = self.resolver.overridden(&symbol);
        // A prototype in another file does not stand in for the body.
        let twins = self.resolver.twins(&symbol);
        let is_lost = |it: &Symbol| {
            it.file() == file.id
                || (it.has(Traits::BODILESS) && !lost.is_declaration && twins.contains(it))
        };
        if above.is_foreign
            || above.may_be_foreign
            || !above.members.is_empty()
            || !twins.iter().all(is_lost)
        {
            return;
        }
        let what = format!("still uses {}, which is gone", clip(&lost.qualified_name(), 100));
        for hit in self.uses(file, std::slice::from_ref(lost), |it| twins.contains(it)) {
            if !importers.contains(&hit.file.id) {
                self.note(hit.file, hit.line, what.clone(), &hit.text);
            }
        }
    }

    pub fn misfits(&mut self, file: File<'a>, changed: &NewSignature) {
        let NewSignature { overloads, before, after } = changed;
        let definition = &overloads[0];
        let Some(symbol) = self.symbol(file, definition) else { return };
        // In place of an overload that is gone, a call may reach an inherited one.
        if symbol.may_be_overloaded() && !self.resolver.overridden(&symbol).members.is_empty() {
            return;
        }
        let symbols: Vec<Symbol> =
            overloads.iter().filter_map(|it| self.symbol(file, it)).collect();
        let mut own: Vec<Symbol> = symbols.iter().flat_map(|it| self.resolver.twins(it)).collect();
        // A constructor is called by its type's name.
        let is_constructor = symbol.is_constructor() || definition.is_constructor();
        let owner = self.resolver.owner_of(&symbol).filter(|_| is_constructor);
        let called =
            owner.as_ref().and_then(|it| references::definition_of(self.scope.snapshot, it));
        let (home, called) =
            called.map_or((file, overloads.clone()), |it| (it.file, vec![it.definition]));
        own.extend(owner);
        let name = clip(&called[0].qualified_name(), 100).into_owned();
        let fits = |all: &[Signature], count: usize| all.iter().any(|it| it.takes(count));
        let mut callers: Vec<File> = Vec::new();
        for hit in self.uses(home, &called, |it| own.contains(it)) {
            let call = hit.occurrence.as_ref().filter(|it| it.role == Role::Call);
            callers.extend(call.map(|_| hit.file));
            let Some(given) = call.and_then(|it| it.arity).map(usize::from) else { continue };
            // A call through the type passes the receiver as an argument too.
            let may_pass_receiver = !symbol.has(Traits::STATIC)
                && symbol.home().has_members()
                && hit
                    .receiver
                    .as_ref()
                    .is_some_and(|it| it == "Self" || it.ends_with(definition.owner()));
            let given =
                given - usize::from(may_pass_receiver && given > 0 && fits(before, given - 1));
            if fits(before, given) && !fits(after, given) && self.is_call_kept(&hit) {
                let what = format!(
                    "passes {}, but {name} now takes {}",
                    count(given, "argument"),
                    takes(after)
                );
                self.note(hit.file, hit.line, what, &hit.text);
                continue;
            }
            let unlabelled = given.saturating_sub(call.map_or(0, |it| it.labels.into()));
            let has_room = |all: &[Signature]| all.iter().any(|it| it.takes_unlabelled(unlabelled));
            if fits(after, given) && has_room(before) && !has_room(after) && self.is_call_kept(&hit)
            {
                let what =
                    format!("passes by position an argument that {name} now takes only by name");
                self.note(hit.file, hit.line, what, &hit.text);
            }
        }
        callers.dedup_by_key(|it| it.id);
        self.lost_labels(file, changed, &callers);
    }

    /// The arguments that name a parameter which is gone.
    fn lost_labels(&mut self, file: File<'a>, changed: &NewSignature, callers: &[File<'a>]) {
        let NewSignature { overloads, before, after } = changed;
        let definition = &overloads[0];
        let is_taken = |name| after.iter().any(|it| it.most.is_none() || it.names.contains(name));
        let is_own =
            |it: &Symbol| it.file() == file.id && definition.bytes.contains(&(it.at() as usize));
        for name in before.iter().flat_map(|it| &it.names).filter(|name| !is_taken(name)) {
            let what = format!(
                "names {name}, which {} no longer takes",
                clip(&definition.qualified_name(), 100)
            );
            for caller in callers {
                let hits = if self.has_time() {
                    hits_in(&mut self.resolver, *caller, name, |_| true)
                } else {
                    Vec::new()
                };
                for hit in hits {
                    if hit.occurrence.as_ref().is_some_and(|it| it.is_label)
                        && is_bound_to(&hit, is_own)
                    {
                        self.note(hit.file, hit.line, what.clone(), &hit.text);
                    }
                }
            }
        }
    }

    /// The uses of a name in the file that has lost its import.
    pub fn unimported(&mut self, file: File<'a>, name: &str) {
        let hits = if self.has_time() {
            hits_in(&mut self.resolver, file, name, |_| true)
        } else {
            Vec::new()
        };
        for hit in hits {
            let is_imported = hit.occurrence.as_ref().is_some_and(|word| {
                let is_from_elsewhere = word.meanings.iter().all(|it| {
                    (it.origin.is_some() || it.module.is_some() || !it.symbols.is_empty())
                        && it.symbols.iter().all(|symbol| symbol.file() != file.id)
                });
                let is_bare = word.receiver.is_none() && word.defines.is_none() && !word.is_label;
                is_bare
                    && word.role != Role::Import
                    && !word.meanings.is_empty()
                    && is_from_elsewhere
            });
            if is_imported {
                self.note(
                    file,
                    hit.line,
                    format!("still uses {name}, whose import is gone"),
                    &hit.text,
                );
            }
        }
    }

    fn symbol(&mut self, file: File<'a>, definition: &Definition) -> Option<Symbol> {
        self.has_time()
            .then(|| self.resolver.symbol_at(file, definition.name_bytes.start as u32))?
    }

    /// The uses of `definitions`, which share a name, that mean only symbols that `is_meant` picks, and will go on to.
    fn uses(
        &mut self,
        file: File<'a>,
        definitions: &[Definition],
        is_meant: impl Fn(&Symbol) -> bool,
    ) -> Vec<Hit<'a>> {
        let defined =
            definitions.iter().map(|it| symbols::Symbol { file, definition: it.clone() }).collect();
        let mut target = Target::of_definitions(&mut self.resolver, &definitions[0].name, defined);
        let found = references::find(self.scope, &mut self.resolver, &mut target, MOST_HITS);
        self.is_whole &= !found.timed_out && found.unread == 0;
        let sure = found.all.into_iter().filter(|it| it.bearing == Bearing::Sure).map(|it| it.hit);
        sure.filter(|hit| {
            !hit.is_definition && is_bound_to(hit, &is_meant) && self.keeps_meaning(hit, file)
        })
        .collect()
    }

    /// Whether the edit leaves alone what binds a use in a changed file: imports, and its receiver.
    fn keeps_meaning(&mut self, hit: &Hit<'a>, home: File) -> bool {
        let Some((_, losses)) = self.changed.get(hit.file.path()) else { return true };
        if losses.has_new_imports && hit.file.id != home.id {
            return false;
        }
        let is_through_value =
            hit.receiver.as_ref().is_some_and(|it| !matches!(&**it, "self" | "this" | "$this"));
        let first = hit.within.as_ref().map_or(1, |it| it.start_line);
        !is_through_value || (first..hit.line).all(|line| self.line_after(hit.file, line).is_some())
    }

    /// Whether every line of a call's arguments stays as it is.
    fn is_call_kept(&mut self, hit: &Hit<'a>) -> bool {
        let Some((change, _)) = self.changed.get(hit.file.path()) else { return true };
        let (mut depth, rest) = (0, change.before.text().get(hit.bytes.end..).unwrap_or_default());
        let is_open = |line: &&str| {
            depth += line.matches('(').count() as isize - line.matches(')').count() as isize;
            depth > 0
        };
        let last = hit.line + rest.lines().take_while(is_open).count() as u32;
        let after = (hit.line..=last).map(|line| self.line_after(hit.file, line));
        after
            .collect::<Option<Vec<u32>>>()
            .is_some_and(|it| it[it.len() - 1] - it[0] == last - hit.line)
    }

    /// Where a line is after the edit, unless it is changed.
    fn line_after(&mut self, file: File<'a>, line: u32) -> Option<u32> {
        let Some((change, _)) = self.changed.get(file.path()) else { return Some(line) };
        let compare = || KeptLines::new(change.before.text(), change.after.text());
        self.kept_lines.entry(file.id).or_insert_with(compare).after(line)
    }

    fn note(&mut self, file: File<'a>, line: u32, what: String, text: &str) {
        if let Some(line) = self.line_after(file, line) {
            let note = || format!("{what}: {}", one_line(&clip(text.trim(), LINE_BYTES)));
            self.found.entry((file.path(), line)).or_insert_with(note);
        }
    }

    fn has_time(&mut self) -> bool {
        let has_time = !self.scope.must_stop();
        self.is_whole &= has_time;
        has_time
    }
}

/// Whether one of a word's uses surely means some symbols, all of which `is_meant` picks.
fn is_bound_to(hit: &Hit, is_meant: impl Fn(&Symbol) -> bool) -> bool {
    hit.occurrence.iter().flat_map(|word| &word.meanings).any(|it| {
        !it.is_ambiguous
            && !it.is_open
            && !it.symbols.is_empty()
            && it.symbols.iter().all(&is_meant)
    })
}

/// "2", "1 to 3", "1 or more", or for overloads "1 or 2".
fn takes(signatures: &[Signature]) -> String {
    let mut counts: Vec<String> = (signatures.iter())
        .map(|Signature { least, most, .. }| match most {
            Some(most) if most == least => least.to_string(),
            Some(most) => format!("{least} to {most}"),
            None => format!("{least} or more"),
        })
        .collect();
    counts.sort();
    counts.dedup();
    counts.join(" or ")
}
