use anyhow::{Result, bail, ensure};

use super::folder_map::folder_map;
use super::{Answer, Call, Effect, FilePath, Tool, arguments, line_range, render};
use crate::search::symbols::{self, Name};
use crate::syntax::documents::Outline;
use crate::syntax::{self, Definition, Kind, Notebook};
use crate::text::{Lines, clip, count};

pub struct ViewCode;

arguments! {
    pub struct Arguments {
        file_path: FilePath,
        /// Definitions, such as Cart.total; in a document, headings or key paths
        span_ids: Vec<String>,
        /// From 1. Alone, it shows that one line
        start_line: Option<u32>,
        /// Inclusive
        end_line: Option<i64> => least(-1),
    }
}

/// A file within both limits is shown whole after its outline.
const SHORT_LINES: u32 = 150;
const SHORT_BYTES: usize = 6000;
/// A longer outline leaves out fields and the like.
const FULL_OUTLINE: usize = 200;

impl Tool for ViewCode {
    const NAME: &str = "view_code";
    const DESCRIPTION: &str = "Show numbered source for named definitions or a line range. With neither: the file's outline, or for a folder a map of its most used definitions.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let place = call.workspace.resolve(&args.file_path)?;
        let asks_for_part = !args.span_ids.is_empty();
        if place.absolute.is_dir() && !asks_for_part {
            return folder_map(call, &place.relative);
        }
        let file = call.workspace.read(&args.file_path)?;
        let (path, text, mut answer) = (&file.place.relative, file.document.text(), call.answer());
        let (notebook, readable) = (Notebook::of(path, text), syntax::readable(path, text));
        let (lines, mut ids) = (Lines::new(&readable), args.span_ids);
        ids.retain(|id| !id.trim().is_empty());
        if file.document.encoding().is_guess() {
            answer.note(format!("Read as {}, which is a guess.", file.document.encoding().name()));
        }
        if text.contains('\r') && !text.contains('\n') {
            let cause = format!("{path} has only CR between its lines, so it counts as one line.");
            ensure!(ids.is_empty(), "{cause} Read it with read_file.");
            answer.note(cause);
        }
        if !ids.is_empty() {
            match Outline::of(path, text) {
                Some(outline) => {
                    render::document::sections(&mut answer, path, &lines, &outline, &ids)?
                }
                None => spans(
                    &mut answer,
                    path,
                    &lines,
                    &syntax::definitions_of_file(path, text),
                    &ids,
                )?,
            }
        } else if text.is_empty() {
            answer.push(format!("{path} is empty (0 lines)."));
        } else if args.start_line.is_some() || args.end_line.is_some() {
            let (first, mut last) =
                line_range(args.start_line, args.end_line, lines.count())?.into_inner();
            if args.end_line.is_none() {
                last = first;
                answer.note("Give end_line for more than one line.");
            }
            answer.push(format!(
                "{path}:{first}-{last} (of {})",
                count(lines.count() as usize, "line")
            ));
            match &notebook {
                Some(notebook) => {
                    render::notebook::cells(&mut answer, notebook, &lines, first..=last)
                }
                None => _ = render::numbered(&mut answer, &lines, first..=last),
            }
        } else {
            answer.push(format!("{path} ({})", count(lines.count() as usize, "line")));
            let (entries, finder) = match Outline::of(path, text) {
                Some(outline) => (render::document::entries(&mut answer, &outline), "grep"),
                None => {
                    (entries(&mut answer, &syntax::definitions_of_file(path, text)), "find_symbol")
                }
            };
            overview(&mut answer, &readable, notebook.as_ref(), &lines, &entries, finder);
        }
        Ok(answer)
    }
}

fn spans(
    answer: &mut Answer,
    path: &str,
    lines: &Lines,
    definitions: &[Definition],
    ids: &[String],
) -> Result<()> {
    let (mut chosen, mut misses): (Vec<&Definition>, Vec<String>) = Default::default();
    for id in ids {
        let name = Name::parse(id)?;
        match name.select(definitions, path) {
            found if found.is_empty() => {
                misses.push(symbols::explain_miss(&name, definitions, path))
            }
            found => chosen.extend(found),
        }
    }
    if chosen.is_empty() {
        bail!("{}", misses.join(" "));
    }
    misses.into_iter().for_each(|miss| answer.note(miss));
    let (mut left_out, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for definition in chosen.into_iter().filter(|it| seen.insert(std::ptr::from_ref(*it))) {
        if answer.push(render::located(path, definition)) {
            render::comment_above(answer, lines, definition);
            render::numbered(answer, lines, definition.start_line..=definition.end_line);
        } else {
            left_out.push(definition.qualified_name());
        }
    }
    if !left_out.is_empty() {
        answer.note(format!(
            "No room for {}. Ask for them in another call.",
            clip(&left_out.join(", "), 200)
        ));
    }
    Ok(())
}

/// Each entry of the outline, with its first line.
fn entries(answer: &mut Answer, definitions: &[Definition]) -> Vec<(u32, String)> {
    let is_brief = definitions.len() > FULL_OUTLINE;
    let is_minor =
        |it: &Definition| matches!(it.kind, Kind::Field | Kind::Variant | Kind::Variable);
    let mut depths: Vec<usize> = Vec::with_capacity(definitions.len());
    let mut outline = Vec::new();
    for definition in definitions {
        let parent = definition.parent.map(|parent| parent as usize);
        let depth = parent.map_or(0, |parent| depths[parent] + 1);
        depths.push(depth);
        // Indentation shows the nesting; a name whose owner is elsewhere carries it.
        let is_nested =
            parent.is_some_and(|parent| definition.scope == definitions[parent].qualified_name());
        let name = if is_nested { definition.name.clone() } else { definition.qualified_name() };
        if !(is_brief && is_minor(definition)) {
            let Definition { start_line, end_line, kind, .. } = definition;
            let indent = "  ".repeat(depth.min(8));
            outline.push((
                *start_line,
                format!("{indent}{start_line}-{end_line} {} {}", kind.name(), clip(&name, 200)),
            ));
        }
    }
    if outline.len() < definitions.len() {
        answer.note(
            "Fields, variants and variables are left out; find_class lists a type's members.",
        );
    }
    outline
}

/// `finder` is the tool that finds what a long outline leaves out.
fn overview(
    answer: &mut Answer,
    text: &str,
    notebook: Option<&Notebook>,
    lines: &Lines,
    outline: &[(u32, String)],
    finder: &str,
) {
    let shown = answer.extend(outline.iter().map(|(_, entry)| entry));
    if let Some((line, _)) = outline.get(shown) {
        answer.cut(format!(
            "The outline is cut at line {line}. Use {finder} with file_pattern for the rest."
        ));
    } else if let Some(notebook) =
        notebook.filter(|_| outline.is_empty() || text.len() <= SHORT_BYTES)
    {
        render::notebook::cells(answer, notebook, lines, 1..=lines.count());
    } else if outline.is_empty() || (lines.count() <= SHORT_LINES && text.len() <= SHORT_BYTES) {
        if !outline.is_empty() {
            answer.push("");
        }
        if lines.count() > SHORT_LINES {
            answer.cut(format!(
                "For the rest: start_line={} end_line={}",
                SHORT_LINES + 1,
                lines.count()
            ));
        }
        render::numbered(answer, lines, 1..=lines.count().min(SHORT_LINES));
    } else {
        answer.note("For source, give span_ids or a line range.");
    }
}
