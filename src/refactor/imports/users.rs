//! The other files that use a moved definition.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::needs::Ends;
use super::{candidates, splice_code};
use crate::index::{File, Snapshot};
use crate::refactor::Planner;
use crate::syntax::lexis::{Context, Scan};
use crate::syntax::moving::{Form, ImportList, Taken};
use crate::syntax::{Code, Language};
use crate::text::matching::whole_words;
use crate::text::{Lines, count, echo};

const MOST_LISTED: usize = 200;

#[derive(Default)]
pub(super) struct Users {
    /// Another file now imports the definition from its new place.
    pub is_imported: bool,
    /// A file that reaches it as a member of its old module, or through a wildcard.
    pub indirect: Option<String>,
    /// A file that exports all of the old module.
    pub passing_all_on: Option<String>,
    /// A file that imports the old module, and its specifier.
    pub model: Option<(String, String)>,
    /// The names that other files take from the old module, which may be its own imports.
    pub taken_from_source: BTreeSet<String>,
}

/// Makes each import of the definition by its name lead to its new file.
pub(super) fn mend(
    planner: &mut Planner,
    snapshot: &Snapshot,
    ends: &Ends,
    importers: &[&str],
) -> Result<Users> {
    let (mut users, name, mut mended) = (Users::default(), ends.name, 0);
    if !ends.linking().is_by_name() {
        return Ok(users);
    }
    let files = candidates(snapshot, name)
        .into_iter()
        .chain(importers.iter().filter_map(|path| snapshot.find(path)));
    let files: BTreeMap<&str, File> = files.map(|file| (file.path(), file)).collect();
    for (path, file) in files.into_iter().filter(|(path, _)| ![ends.from, ends.to].contains(path)) {
        let Some(source) = file.read() else { continue };
        let code = Code::of(path, &source.text)
            .filter(|it| it.language.family() == ends.language.family());
        let Some((code, list)) =
            code.as_ref().and_then(|it| Some((it, ImportList::of(it.language, it.text())?)))
        else {
            continue;
        };
        let from_source: Vec<&Taken> =
            list.taken.iter().filter(|it| ends.leads_to(path, it, ends.from)).collect();
        users.taken_from_source.extend(from_source.iter().map(|it| it.name.clone()));
        let is_target = |it: &Taken| {
            it.form == Form::Named
                && it.name == name
                && from_source.iter().any(|other| other.bytes == it.bytes)
        };
        let named = from_source.iter().find(|it| is_target(it));
        let star = from_source.iter().find(|it| it.form == Form::Everything && it.is_export);
        users.passing_all_on = users.passing_all_on.or(star.map(|_| path.to_owned()));
        let model = from_source.first().map(|it| (path.to_owned(), it.specifier.clone()));
        users.model = users.model.or(model);

        let (scan, text) = (Scan::new(code.language, code.text()), code.text());
        let is_member = |at: &usize| text[..*at].ends_with('.');
        let imports_it_elsewhere = list.taken.iter().any(|it| it.local == name);
        let takes_module = importers.contains(&path) || !from_source.is_empty();
        let has_only_names = !from_source.is_empty()
            && from_source.iter().all(|it| it.form == Form::Named || it.is_export);
        let reaches = whole_words(text, name).any(|at| {
            scan.context_at(at) == Context::Code && (is_member(&at) || !imports_it_elsewhere)
        });
        if takes_module && !has_only_names && reaches {
            users.indirect.get_or_insert_with(|| path.to_owned());
        }

        let Some(model) = named.or(star) else { continue };
        let specifier = ends.specifier(path, ends.to, (path, &model.specifier))?;
        let mut splices = list.changing(|it| {
            is_target(it).then(|| Some(Taken { specifier: specifier.clone(), ..it.clone() }))
        });
        let passes_on_both = list
            .taken
            .iter()
            .any(|it| it.form == Form::Everything && ends.leads_to(path, it, ends.to));
        if star.is_some()
            && ends.was_exported
            && !passes_on_both
            && !named.is_some_and(|it| it.is_export)
        {
            let passed = Taken {
                is_export: true,
                is_type: ends.moves_a_type(),
                ..Taken::named(name, specifier)
            };
            splices.insert(0, list.adding(&passed, &list));
        }
        if !splices.is_empty() {
            let open = planner.open(path)?;
            anyhow::ensure!(
                open.document.text() == code.file_text(),
                "{path} changed meanwhile. Nothing was changed. Try again."
            );
            splice_code(planner, &open, code, splices)?;
            (users.is_imported, mended) = (true, mended + 1);
        }
    }
    if mended > 0 {
        planner.remark(format!("Its imports are mended in {}.", count(mended, "other file")));
    }
    let module = crate::fs::file_name(ends.from).split('.').next().unwrap_or_default();
    list_where(planner, snapshot, ends.language, &format!("{module}.{name}"), &[], Context::String);
    Ok(users)
}

/// Lists the lines of other files whose code has the name.
pub(super) fn list(
    planner: &mut Planner,
    snapshot: &Snapshot,
    language: Language,
    name: &str,
    own: [&str; 2],
) {
    list_where(planner, snapshot, language, name, &own, Context::Code);
}

fn list_where(
    planner: &mut Planner,
    snapshot: &Snapshot,
    language: Language,
    word: &str,
    own: &[&str],
    context: Context,
) {
    let is_akin = |file: &File| file.language().is_some_and(|it| it.family() == language.family());
    let files = candidates(snapshot, word)
        .into_iter()
        .filter(|it| is_akin(it) && !own.contains(&it.path()));
    let rows = files.filter_map(File::read).flat_map(|source| {
        let (text, path) = (&*source.text, source.file.path());
        let (scan, lines) =
            (Scan::new(source.file.language().unwrap_or(language), text), Lines::new(text));
        let found = whole_words(text, word).filter(|at| scan.context_at(*at) == context);
        let mut numbers: Vec<u32> = found.take(MOST_LISTED).map(|at| lines.number_at(at)).collect();
        numbers.dedup();
        let row = |line: u32| {
            format!("{path}:{line}: mention left: {}", echo(lines.get(line).trim(), 120))
        };
        numbers.into_iter().map(row).collect::<Vec<_>>()
    });
    rows.take(MOST_LISTED).for_each(|row| planner.report(row));
}
