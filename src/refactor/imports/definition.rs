//! Moves a top-level definition to the end of another file.

use anyhow::{Context, Result, bail, ensure};

use super::needs::{Ends, Needs};
use super::{splice_code, users};
use crate::fs;
use crate::index::Snapshot;
use crate::refactor::{Action, Content, OpenFile, Planner, SymbolEdit};
use crate::resolve::Resolver;
use crate::syntax::moving::{ImportList, Linking, Relocation};
use crate::syntax::{self, Blocks, Code, Definition, Language};
use crate::text::{Lines, Splice, clip};

/// Gives the definition as it was, and the path of the file that it is now in.
pub fn move_definition(
    planner: &mut Planner,
    snapshot: &Snapshot,
    file: &OpenFile,
    to_file: &str,
    choose: impl FnOnce(&[Definition]) -> Result<&Definition>,
) -> Result<(Definition, String)> {
    let (place, content) = planner.inspect(to_file)?;
    let (from, to, text) = (&*file.place.relative, &*place.relative, file.document.text());
    ensure!(
        place.absolute != file.place.absolute,
        "to_file is the file that it is in. Nothing was changed."
    );
    let target = SymbolEdit { action: Action::Delete, code: "" }.plan(planner, file, choose)?;
    let (rest, name) = (planner.open(from)?, clip(&target.name, 100));
    let there = match content {
        Content::Absent => None,
        _ => Some(planner.open(to)?),
    };
    let there_text = there.as_ref().map_or("", |it| it.document.text());
    let language = shared_language([(from, text), (to, there_text)])?;
    let mut code = own_lines(text, &target, rest.document.text()).with_context(|| {
        format!("{name} is not a top-level definition with lines of its own. Nothing was changed. Use insert_after and delete.")
    })?;
    let there_definitions = syntax::definitions(language, there_text);
    if let Some(other) = there_definitions
        .iter()
        .find(|it| it.scope == target.scope && it.name == target.name && !it.is_declaration)
    {
        bail!(
            "{to}:{} already defines {name}. Nothing was changed. Rename one of them first.",
            other.name_line
        );
    }

    let mut resolver = Resolver::new(snapshot);
    let importers = resolver.importers(&Vec::from_iter(snapshot.find(from)));
    let importers: Vec<&str> = importers.iter().map(|(file, _)| file.path()).collect();
    let (mut heading, mut at_source, mut at_destination) = (String::new(), Vec::new(), Vec::new());
    let lists = [rest.document.text(), there_text].map(|text| ImportList::of(language, text));
    if let [Some(source), Some(destination)] = &lists {
        if source.rules.linking() == Linking::Folder {
            let is_one_package = fs::parent(from) == fs::parent(to)
                && (there.is_none() || source.heading() == destination.heading());
            ensure!(
                is_one_package,
                "{to} is in another package, and in {} a definition moves only within its own. Nothing was changed. Use move_file, or insert_after and delete.",
                language.name()
            );
        }
        if there.is_none() {
            heading = source.heading();
        }
        let (project, headed) =
            (Relocation::adding(resolver.project(), to), ImportList::of(language, &heading));
        let destination = headed.as_ref().filter(|_| there.is_none()).unwrap_or(destination);
        let was_exported =
            source.export(Lines::new(text).get(target.start_line), &target.name).is_empty();
        let ends = Ends {
            language,
            project: &project,
            from,
            to,
            source,
            destination,
            target: &target,
            was_exported,
        };
        let users = users::mend(planner, snapshot, &ends, &importers)?;
        let source_definitions = syntax::definitions(language, rest.document.text());
        let needs = Needs::of(
            &ends,
            &code,
            rest.document.text(),
            [&source_definitions, &there_definitions],
            &users,
        )?;
        (code, at_source, at_destination) = (needs.code, needs.at_source, needs.at_destination);
        needs.remarks.into_iter().for_each(|remark| planner.remark(remark));
    } else {
        planner.remark(format!(
            "Imports are not mended for a definition in {}. Add those that {name} needs to {to}.",
            language.name()
        ));
        users::list(planner, snapshot, language, &target.name, [from, to]);
    }

    splice_code(planner, &rest, &Code::plain(language, rest.document.text()), at_source)?;
    if let Some(there) = &there {
        splice_code(planner, there, &Code::plain(language, there_text), at_destination)?;
    } else {
        // Imports follow the heading, which is all that a new file has.
        let start = at_destination.iter().fold(heading, |text, splice| text + &splice.text);
        planner.write(to, &with_endings_of(text, &start))?;
    }
    let breaks = if matches!(language.editing().blocks, Blocks::Indented { .. }) { 3 } else { 2 };
    append(planner, to, &code, breaks, text)?;

    for (path, before) in [(from, text), (to, there_text)] {
        let after = planner.open(path)?;
        if let Some(error) = syntax::new_errors(path, before, after.document.text()).first() {
            bail!(
                "the move would bring a syntax error into {path}: {}. Nothing was changed. Use insert_after and delete.",
                error.message
            );
        }
    }
    Ok((target, to.to_owned()))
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

/// The definition's lines, with its comment if deleting it took that too. They end with LF.
fn own_lines(text: &str, target: &Definition, rest: &str) -> Option<String> {
    let lines = Lines::new(text);
    let own = lines.range(target.start_line, target.end_line);
    let comment = &text[lines.range(target.comment_line, target.start_line - 1)];
    let solid = |text: &str| text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    let code = text[own].trim_start_matches('\u{feff}');
    // What left the file must be exactly these lines.
    let taken = solid(text).checked_sub(solid(rest) + solid(code))?;
    let comment = [comment, ""].into_iter().find(|comment| solid(comment) == taken)?;
    let is_top_level = !code.starts_with([' ', '\t'])
        && (target.parent.is_none() || target.kind != syntax::Kind::Method);
    is_top_level
        .then(|| [comment, code].concat().replace("\r\n", "\n").trim_end().to_owned() + "\n")
}

/// Adds `code` after `breaks` line breaks. A new file gets the line endings of `model`.
fn append(planner: &mut Planner, path: &str, code: &str, breaks: usize, model: &str) -> Result<()> {
    let file = planner.open(path)?;
    let text = file.document.text();
    let end = text.trim_end().len();
    let added = "\n".repeat(if end == 0 { 0 } else { breaks }) + code;
    let added = with_endings_of(if text.contains('\n') { text } else { model }, &added);
    planner.splice(&file, &[Splice { range: end..text.len(), text: added }])
}

fn with_endings_of(model: &str, text: &str) -> String {
    if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}
