//! Moves a top-level definition to the end of another file.

use anyhow::{Context, Result, bail, ensure};

use super::needs::{Ends, ImportChanges, Needs};
use super::pieces::{self, Piece};
use super::{candidates, circles, loading, splice_code, users};
use crate::fs;
use crate::index::Snapshot;
use crate::refactor::{Content, OpenFile, Planner};
use crate::resolve::Resolver;
use crate::syntax::moving::{ImportList, Linking, Relocation, Texts, Transfer, Transferred};
use crate::syntax::program::Project;
use crate::syntax::{self, Blocks, Code, Definition, Kind, Language};
use crate::text::{Splice, clip, count};

/// A definition that has been cut out of its file.
struct Journey<'a> {
    snapshot: &'a Snapshot,
    /// The workspace, with the destination in it.
    project: &'a dyn Project,
    language: Language,
    from: &'a str,
    to: &'a str,
    /// The source's text with the definition in it.
    original: &'a str,
    name: &'a str,
    pieces: &'a [Piece],
    /// The files that import the source.
    importers: &'a [&'a str],
}

/// Gives the definition as it was, and the path of the file that it is now in.
pub fn move_definition(
    planner: &mut Planner,
    snapshot: &Snapshot,
    file: &OpenFile,
    to_file: &str,
    choose: impl FnOnce(&[Definition]) -> Result<&Definition>,
) -> Result<(Definition, String)> {
    let (place, content) = planner.inspect(to_file)?;
    let (from, to, original) = (&*file.place.relative, &*place.relative, file.document.text());
    ensure!(
        place.absolute != file.place.absolute,
        "to_file is the file that it is in. Nothing was changed."
    );
    let there = match content {
        Content::Absent => planner.write(to, "")?,
        _ => planner.open(to)?,
    };
    let there = there.document.text();
    let language = shared_language([(from, original), (to, there)])?;
    let target = choose(&syntax::definitions(language, original))?.clone();
    let shown = clip(&target.name, 100);
    let is_rival = |it: &Definition| {
        (&it.scope, &it.name) == (&target.scope, &target.name)
            && !it.is_declaration
            && ![it.kind, target.kind].contains(&Kind::Impl)
    };
    if let Some(other) = syntax::definitions(language, there).into_iter().find(is_rival) {
        bail!(
            "{to}:{} already defines {shown}. Nothing was changed. Rename one of them first.",
            other.name_line
        );
    }
    let is_taken_by_name = Transfer::is_needed_in(language)
        || ImportList::of(language, "").is_some_and(|it| it.rules.linking().is_by_name());
    let pieces = pieces::cut(planner, file, language, &target, is_taken_by_name)?;
    if pieces.len() > 1 {
        planner.remark(format!("{} of {shown} moved together.", count(pieces.len(), "part")));
    }

    let mut resolver = Resolver::new(snapshot);
    let importers = resolver.importers(&Vec::from_iter(snapshot.find(from)));
    let journey = Journey {
        snapshot,
        project: &Relocation::adding(resolver.project(), to),
        language,
        from,
        to,
        original,
        name: &target.name,
        pieces: &pieces,
        importers: &Vec::from_iter(importers.iter().map(|(file, _)| file.path())),
    };
    let rest = planner.open(from)?;
    match ImportList::of(language, rest.document.text()) {
        Some(source) => journey.with_import_lists(planner, &source)?,
        None => journey.by_transfer(planner)?,
    }

    for (path, before) in [(from, original), (to, there)] {
        let after = planner.open(path)?;
        if let Some(error) = syntax::new_errors(path, before, after.document.text()).first() {
            bail!(
                "the move would bring a syntax error into {path}: {}. Nothing was changed. Use insert_after and delete.",
                error.message
            );
        }
    }
    if syntax::definitions(language, rest.document.text()).is_empty() {
        planner
            .remark(format!("{from} has no definition left. delete_file lists what imports it."));
    }
    Ok((target, to.to_owned()))
}

impl Journey<'_> {
    fn with_import_lists(&self, planner: &mut Planner, source: &ImportList) -> Result<()> {
        let Self { snapshot, project, language, from, to, name, pieces, .. } = *self;
        if planner.open(to)?.document.text().trim().is_empty() {
            planner.write(to, &with_endings_of(self.original, &source.heading()))?;
        }
        let there = planner.open(to)?;
        let destination =
            &ImportList::of(language, there.document.text()).context("no rules for imports")?;
        ensure!(
            source.rules.linking() != Linking::Folder
                || (fs::parent(from) == fs::parent(to)
                    && source.heading() == destination.heading()),
            "{to} is in another package, and in {} a definition moves only within its own. Nothing was changed. Use move_file, or insert_after and delete.",
            language.name()
        );
        let was_exported = pieces.iter().any(|it| source.export(it.first_line(), name).is_empty());
        let ends =
            Ends { language, project, from, to, source, destination, name, pieces, was_exported };
        let users = users::mend(planner, snapshot, &ends, self.importers)?;
        let needs = Needs::of(&ends, &users)?;
        needs.remarks.into_iter().for_each(|remark| planner.remark(remark));
        self.change_imports(planner, from, needs.source, destination)?;
        self.change_imports(planner, to, needs.destination, source)?;
        let there = planner.open(to)?;
        let place = loading::earlier_place(&ends, there.document.text(), &needs.code)?;
        if place.is_some() {
            planner.remark(format!("It is not at the end of {to}, which may need it as it loads."));
        }
        self.put(planner, &needs.code, place)?;
        match ends.linking().is_by_name() {
            true => circles::check(planner, snapshot, &ends),
            false => Ok(()),
        }
    }

    /// Each step reads the file anew, so that two never meet in one statement.
    fn change_imports(
        &self,
        planner: &mut Planner,
        path: &str,
        changes: ImportChanges,
        like: &ImportList,
    ) -> Result<()> {
        let mut step = |splices_for: &dyn Fn(&ImportList) -> Vec<Splice>| {
            let file = planner.open(path)?;
            let splices =
                ImportList::of(self.language, file.document.text()).map(|it| splices_for(&it));
            self.splice(planner, path, splices.unwrap_or_default())
        };
        step(&|_| changes.exports.clone())?;
        for taken in &changes.added {
            step(&|list| vec![list.adding(taken, like)])?;
        }
        changes.removed.iter().try_for_each(|gone| {
            step(&|list| list.changing(|it| it.is_same_as(gone).then_some(None)))
        })
    }

    fn by_transfer(&self, planner: &mut Planner) -> Result<()> {
        let Self { snapshot, project, language, from, to, name, .. } = *self;
        let code = &pieces::joined(self.pieces);
        self.put(planner, code, None)?;
        let naming = candidates(snapshot, name).into_iter();
        let naming = naming.filter(|it| it.language() == Some(language)).map(|it| it.path());
        let mut users: Vec<&str> = naming.chain(self.importers.iter().copied()).collect();
        users.retain(|it| ![from, to].contains(it));
        users.sort_unstable();
        users.dedup();
        let mut texts = PlannedTexts { journey: self, planner, outcome: Ok(()) };
        let transfer = Transfer { project, from, to, name, code, users: &users };
        let (transferred, shown) = (transfer.mend(language, &mut texts), clip(name, 100));
        texts.outcome?;
        match transferred {
            Transferred::Mended(remarks) => remarks.into_iter().for_each(|it| planner.remark(it)),
            Transferred::Refused(why) => bail!(
                "{shown} cannot be moved: {}. Nothing was changed. Use insert_after and delete.",
                clip(&why, 300)
            ),
            Transferred::NotMended => {
                planner.remark(format!(
                    "Imports are not mended. Add those that {shown} needs to {to}."
                ));
                users::list(planner, snapshot, language, name, [from, to]);
            }
        }
        Ok(())
    }

    /// A file with no line break yet gets the line endings of the source.
    fn splice(&self, planner: &mut Planner, path: &str, mut splices: Vec<Splice>) -> Result<()> {
        let file = planner.open(path)?;
        let text = file.document.text();
        if text.contains('\n') {
            return splice_code(planner, &file, &Code::plain(self.language, text), splices);
        }
        splices.sort_by_key(|it| it.range.start);
        splices.iter_mut().for_each(|it| it.text = with_endings_of(self.original, &it.text));
        planner.splice(&file, &splices)
    }

    /// Puts `code` after the line that ends at `place`, or else at the end.
    fn put(&self, planner: &mut Planner, code: &str, place: Option<usize>) -> Result<()> {
        let file = planner.open(self.to)?;
        let text = file.document.text();
        let gap = match self.language.editing().blocks {
            Blocks::Indented { .. } => "\n\n",
            _ => "\n",
        };
        let start = place.unwrap_or(text.trim_end().len());
        let rest = text[start..].trim_start();
        let blanks = &text[start..text.len() - rest.len()];
        let end = match rest {
            "" => text.len(),
            _ => start + blanks.rfind('\n').map_or(0, |at| at + 1),
        };
        let above = if start == 0 { String::new() } else { ["\n", gap].concat() };
        let added = [above.as_str(), code, if rest.is_empty() { "" } else { gap }].concat();
        let model = if text.contains('\n') { text } else { self.original };
        planner.splice(&file, &[Splice { range: start..end, text: with_endings_of(model, &added) }])
    }
}

/// Keeps the first failure to change a file, which then fails the whole move.
struct PlannedTexts<'a, 'w> {
    journey: &'a Journey<'a>,
    planner: &'a mut Planner<'w>,
    outcome: Result<()>,
}

impl Texts for PlannedTexts<'_, '_> {
    fn text(&mut self, path: &str) -> String {
        self.planner.open(path).map(|it| it.document.text().to_owned()).unwrap_or_default()
    }

    fn splice(&mut self, path: &str, splices: Vec<Splice>) {
        if self.outcome.is_ok() && !splices.is_empty() {
            self.outcome = self.journey.splice(self.planner, path, splices);
        }
    }
}

fn shared_language(files: [(&str, &str); 2]) -> Result<Language> {
    let [from, to] = files.map(|(path, text)| {
        Code::of(path, text).filter(|it| !it.is_embedded()).map(|it| it.language)
    });
    let is_shared = |(from, to): &(Language, Language)| from.family() == to.family();
    from.zip(to).filter(is_shared).map(|(from, _)| from).with_context(|| {
        format!(
            "{} and {} are not plain source files of one language. Nothing was changed.",
            files[0].0, files[1].0
        )
    })
}

fn with_endings_of(model: &str, text: &str) -> String {
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}
