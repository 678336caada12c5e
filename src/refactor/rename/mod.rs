//! Renaming one definition, its family of overrides and implementations, and their sure uses.

mod checks;
mod family;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::{Planner, Verb};
use crate::fs;
use crate::index::segment::text_hash;
use crate::resolve::{Meaning, Resolver};
use crate::search::Scope;
use crate::search::references::{Bearing, Hit, Query, Reference, Target};
use crate::syntax::program::{BindingKind, ScopeKind};
use crate::text::{Splice, count};
use family::Family;

/// An answer lists this many lines of one sort.
const MOST_LISTED: usize = 25;

/// What to do with a use that may or may not mean the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsure {
    Ask,
    Skip,
    Rename,
}

pub struct Rename<'q> {
    pub query: Query<'q>,
    pub new_name: &'q str,
    pub unsure: Unsure,
    /// Whether the caller wants a line of a file left alone.
    pub is_excluded: &'q dyn Fn(&str, u32) -> bool,
}

/// What a rename changes and says, as worked out from one snapshot.
#[derive(Default)]
pub struct Renaming {
    title: String,
    /// Each path with the hash of the text that its splices are for.
    files: Vec<(String, u64, Vec<Splice>)>,
    moves: Vec<(String, String)>,
    reports: Vec<String>,
    remarks: Vec<String>,
}

impl Renaming {
    pub fn plan(self, planner: &mut Planner) -> Result<()> {
        for (path, hash, splices) in &self.files {
            let file = planner.open(path)?;
            ensure!(
                text_hash(file.document.text()) == *hash,
                "{path} changed during the rename. Try again."
            );
            planner.splice(&file, splices)?;
        }
        for (from, to) in &self.moves {
            planner.move_entry(from, to)?;
        }
        planner.describe(Verb::Rename, self.title);
        self.reports.into_iter().for_each(|it| planner.report(it));
        self.remarks.into_iter().for_each(|it| planner.remark(it));
        Ok(())
    }
}

impl Rename<'_> {
    pub fn work_out(&self, scope: &Scope) -> Result<Renaming> {
        ensure!(
            scope.snapshot.is_ready(),
            "the index is still being built, so a use could be missed. Try again when workspace_info says it is ready."
        );
        let resolver = &mut Resolver::new(scope.snapshot);
        let target = Target::choose(scope, resolver, &self.query);
        checks::one_definition(&self.query, &target)?;
        checks::spelling(&target, self.new_name)?;
        let Family { mut target, references } =
            Family::of(scope, resolver, target, self.unsure == Unsure::Rename)?;
        let doubts = checks::free_to_rename(resolver, &target)?;
        if self.unsure == Unsure::Ask
            && let Some(hook) = family::uncalled_hook(resolver, &target, &references)
        {
            bail!(
                "nothing was changed, since a base class from outside the project may call {} by that name, and nothing in the project does. If it does not, call again with unsure=skip.\n{}",
                target.word,
                row(hook)
            );
        }
        ensure!(
            self.unsure != Unsure::Ask || !family::lacks_implementers(&target),
            "nothing was changed, since no type in the project implements {}, so one from outside may have to. If none does, call again with unsure=skip.",
            target.word
        );

        let (mut renamed, mut unsure, mut left) = (Vec::new(), Vec::new(), Vec::new());
        for reference in &references {
            let hit = &reference.hit;
            let is_spelling = hit.occurrence.as_ref().is_some_and(|it| it.name == target.word);
            let is_sure = reference.bearing == Bearing::Sure
                && !family::is_shared(resolver, &mut target, hit);
            match reference.bearing {
                // An alias keeps its own name.
                _ if reference.is_alias && !is_spelling && !is_other_spelling(&target, hit) => {}
                Bearing::Other => {}
                Bearing::Mention => left.push(reference),
                _ if (self.is_excluded)(hit.file.path(), hit.line) => {
                    left.extend(is_sure.then_some(reference))
                }
                _ if is_sure => renamed.push(hit),
                _ => unsure.push(reference),
            }
        }
        match self.unsure {
            Unsure::Ask if !unsure.is_empty() => bail!(question(&target.word, &unsure)),
            Unsure::Rename => renamed.extend(unsure.iter().map(|it| &it.hit)),
            _ => left.extend(&unsure),
        }
        ensure!(!renamed.is_empty(), "exclude leaves nothing to rename. Narrow it.");
        checks::no_clash(scope, resolver, &mut target, &renamed, self.new_name)?;

        let mut by_file: BTreeMap<&str, Vec<&Hit>> = BTreeMap::new();
        renamed.iter().for_each(|hit| by_file.entry(hit.file.path()).or_default().push(hit));
        let (uses, files) = (count(renamed.len(), "place"), count(by_file.len(), "file"));
        let mut renaming = Renaming {
            title: format!("{} to {}: {uses} in {files}", target.word, self.new_name),
            reports: leftovers(&target.word, left),
            remarks: doubts,
            ..Renaming::default()
        };
        for (path, mut hits) in by_file {
            hits.sort_by_key(|it| it.bytes.start);
            let hash = hits[0].file.facts().map_or(0, |it| it.doc.text_hash);
            let splices = hits.iter().map(|hit| self.splice(resolver, &mut target, hit)).collect();
            renaming.files.push((path.to_owned(), hash, splices));
        }
        self.rename_files(&mut renaming, scope, &target);
        Ok(renaming)
    }

    fn splice(&self, resolver: &mut Resolver, target: &mut Target, hit: &Hit) -> Splice {
        let (range, new) = (hit.bytes.clone(), self.new_name);
        let Some(word) = hit.occurrence.as_ref().filter(|it| it.is_shorthand()) else {
            let spell = hit.file.language().and_then(|it| it.semantics().spellings);
            let short = spell
                .filter(|_| range.len() != target.word.len())
                .and_then(|spell| spell(new).into_iter().next());
            return Splice { range, text: short.unwrap_or_else(|| new.to_owned()) };
        };
        let defined = word.defines.as_ref().filter(|it| target.includes(resolver, it));
        let mut means = |meaning: Option<&Meaning>| {
            meaning.is_some_and(|it| it.symbols.iter().any(|it| target.includes(resolver, it)))
        };
        let is_variable =
            means(word.meanings.get(1)) || defined.is_some_and(|it| !it.home().has_members());
        let is_member = means(word.meanings.first()) || !is_variable;
        // `ref` and `mut` stay with the variable.
        let start = word.receiver.as_ref().map_or(range.start, |it| it.start as usize);
        match (is_member, is_variable) {
            (true, false) => Splice { range: start..start, text: format!("{new}: ") },
            (false, true) if start == range.start => {
                Splice { range, text: format!("{}: {new}", target.word) }
            }
            _ => Splice { range, text: new.to_owned() },
        }
    }

    /// A class in a package is found by the name of its file.
    fn rename_files(&self, renaming: &mut Renaming, scope: &Scope, target: &Target) {
        let is_top = |home| matches!(home, ScopeKind::File | ScopeKind::Namespace);
        for symbol in
            target.symbols.iter().filter(|it| it.kind() == BindingKind::Type && is_top(it.home()))
        {
            let file = scope.snapshot.file(symbol.file());
            let path = file.path();
            let Some(suffix) =
                fs::file_name(path).strip_prefix(&target.word).filter(|it| it.starts_with('.'))
            else {
                continue;
            };
            if file.language().is_some_and(|it| it.conventions().declares_package) {
                let folder = &path[..path.len() - fs::file_name(path).len()];
                renaming.moves.push((path.to_owned(), [folder, self.new_name, suffix].concat()));
            } else {
                renaming
                    .remarks
                    .push(format!("{path} keeps its name. Use move_file if it should follow."));
            }
        }
    }
}

/// Whether a hit is the target's own name in a form that its language allows, and no alias.
fn is_other_spelling(target: &Target, hit: &Hit) -> bool {
    let spell = hit.file.language().and_then(|it| it.semantics().spellings);
    spell.is_some_and(|spell| {
        spell(&target.word).iter().any(|it| it.len() == hit.bytes.len() && hit.text.contains(it))
    })
}

fn row(hit: &Hit) -> String {
    format!("{}:{}: {}", hit.file.path(), hit.line, hit.text)
}

/// The error that lists the unsure uses by receiver, the largest group first.
fn question(word: &str, unsure: &[&Reference]) -> String {
    let mut groups: BTreeMap<Option<&str>, Vec<String>> = BTreeMap::new();
    unsure
        .iter()
        .for_each(|it| groups.entry(it.hit.receiver.as_deref()).or_default().push(row(&it.hit)));
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.iter_mut().for_each(|(_, rows)| rows.dedup());
    groups.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
    let mut lines = vec![format!(
        "nothing was changed, since {} may or may not mean this {word}. Call again with unsure=skip or \
         unsure=rename, and exclude for any that differ.",
        count(unsure.len(), "use")
    )];
    let each = (MOST_LISTED / groups.len()).max(1);
    for (receiver, rows) in groups.iter().take(MOST_LISTED) {
        let name = receiver.map_or("With no receiver".to_owned(), |it| format!("On `{it}`"));
        lines.push(format!("{name} ({}):", rows.len()));
        lines.extend(rows.iter().take(each).cloned());
    }
    if groups.len() > MOST_LISTED || groups.iter().any(|(_, rows)| rows.len() > each) {
        lines.push("find_references with uses_only lists them all.".to_owned());
    }
    lines.join("\n")
}

/// Lists what still has the old name: code first, since that may no longer work.
fn leftovers(word: &str, mut left: Vec<&Reference>) -> Vec<String> {
    let mut lines = Vec::new();
    left.sort_by_key(|it| {
        (it.bearing, it.kind, it.hit.file.role_by_path(), it.hit.file.id, it.hit.line)
    });
    left.dedup_by_key(|it| (it.hit.file.id, it.hit.line));
    let (code, prose): (Vec<_>, Vec<_>) =
        left.into_iter().partition(|it| it.bearing != Bearing::Mention);
    for (all, what) in
        [(code, "code, which may now be broken"), (prose, "strings, comments and text")]
    {
        if !all.is_empty() {
            let shown = MOST_LISTED / 2;
            let more =
                if all.len() > shown { format!(", the first {shown}") } else { String::new() };
            lines.push(format!("{word} is left on {} of {what}{more}:", count(all.len(), "line")));
            lines.extend(all.iter().take(shown).map(|it| row(&it.hit)));
        }
    }
    lines
}
