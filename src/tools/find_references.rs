use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::{
    Answer, Call, Choice, Effect, FilePath, FilePattern, MaxResults, Tool, arguments,
    choice_argument, render,
};
use crate::search::references::{self, Bearing, Found, Query, Reference};
use crate::search::symbols::Name;
use crate::syntax::UseKind;
use crate::text::{clip, count};

pub struct FindReferences;

impl Choice for UseKind {
    const ALL: &[Self] = &Self::ALL;

    fn name(self) -> &'static str {
        self.name()
    }
}

choice_argument!(UseKind);

arguments! {
    pub struct Arguments {
        /// May be qualified: Class.member
        name: String,
        /// The file that defines the one meant
        file_path: Option<FilePath>,
        /// Default any
        kind: Option<UseKind>,
        file_pattern: FilePattern,
        max_results: Option<MaxResults>,
    }
}

impl Tool for FindReferences {
    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "List every whole-word use of a name, with its kind and enclosing definition. Doubtful uses come last, marked ?.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let name = Name::parse(&args.name)?;
        let defining =
            args.file_path.as_deref().map(|path| call.workspace.read(path)).transpose()?;
        let query = Query {
            name: &name,
            defined_in: defining.as_ref().map(|file| &*file.place.relative),
            kind: args.kind,
            most: call.max_results(args.max_results).min(call.max_output() / 8),
        };
        call.wait_for_index();
        call.search(&args.file_pattern, |scope| {
            let (found, mut answer) = (references::find(scope, &query), call.answer());
            let word = clip(&name.bare, 200);
            if found.references.is_empty() {
                let (kind, searched) = (query.kind.map_or("use", UseKind::name), render::searched(call, scope));
                answer.push(match found.other_kinds.is_empty() {
                    true => format!("No use of {word} {searched}."),
                    false => format!("No use of {word} {searched} is of the kind {kind}. Its lines: {}.", tally(found.other_kinds.iter().copied())),
                });
            } else {
                answer.push(summary(&word, &found));
            }
            let shown = list(&mut answer, &found.references, query.most);
            note_definitions(&mut answer, &args.name, &query, &found);
            if !scope.snapshot.is_ready() {
                answer.note("The index is still being built: no line is missing, but some overrides may be shown as definitions.");
            }
            render::note_passed_over(&mut answer, call, scope, |_| true);
            if found.timed_out {
                render::note_timeout(&mut answer, call);
            } else if shown < found.references.len() + found.unread {
                let unread = match found.unread {
                    0 => String::new(),
                    lines => format!(", and {lines} more were not examined"),
                };
                let raise = if answer.is_full() { "" } else { ", or raise max_results" };
                let all = count(found.references.len(), "line");
                answer.cut(format!("Showing {shown} of {all}{unread}. Set kind or file_pattern{raise}."));
            }
            Ok(answer)
        })
    }
}

/// "cost, matched by name: 5 lines in 2 files (1 definition, 4 call; 1 unsure)"
fn summary(word: &str, found: &Found) -> String {
    let all = &found.references;
    let files: HashSet<u32> = all.iter().map(|it| it.file.id).collect();
    let mut parts = tally(all.iter().map(|it| it.kind));
    for (bearing, label) in [(Bearing::Unsure, "unsure"), (Bearing::Other, "probably another")] {
        match all.iter().filter(|it| it.bearing == bearing).count() {
            0 => {}
            lines => parts += &format!("; {lines} {label}"),
        }
    }
    format!(
        "{word}, matched by name: {} in {} ({parts})",
        count(all.len(), "line"),
        count(files.len(), "file")
    )
}

fn tally(kinds: impl Iterator<Item = UseKind>) -> String {
    let mut counts = BTreeMap::<UseKind, usize>::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    let parts: Vec<String> =
        counts.iter().map(|(kind, lines)| format!("{lines} {}", kind.name())).collect();
    parts.join(", ")
}

/// Returns how many fitted.
fn list(answer: &mut Answer, references: &[Reference], most: usize) -> usize {
    let mut section = Bearing::Likely;
    answer.extend(references.iter().take(most).map(|it| {
        let heading = match it.bearing {
            same if same == std::mem::replace(&mut section, same) => "",
            Bearing::Likely => "",
            Bearing::Unsure => "Unsure, since the receiver or origin is unknown:\n",
            Bearing::Mention => "Outside code:\n",
            Bearing::Other => "Probably another of that name:\n",
        };
        let mark = if matches!(it.bearing, Bearing::Unsure | Bearing::Other) { "?" } else { "" };
        let within =
            it.within.as_ref().map_or(String::new(), |name| format!(" in {}", clip(name, 120)));
        format!(
            "{heading}{}:{}: [{}{mark}{within}] {}",
            it.file.path(),
            it.line,
            it.kind.name(),
            it.text
        )
    }))
}

fn note_definitions(answer: &mut Answer, given: &str, query: &Query, found: &Found) {
    let distinct = found.candidates.iter().filter(|it| it.is_chosen && it.is_distinct());
    // Overloads are one thing.
    let distinct: HashSet<(u32, &str)> =
        distinct.map(|it| (it.file.id, &*it.definition.scope)).collect();
    if found.is_widened {
        let place = query.defined_in.map_or(String::new(), |path| format!(" in {path}"));
        let given = clip(given, 200);
        answer.note(format!(
            "No {given} is defined{place}, so every definition of that name is meant."
        ));
    } else if distinct.len() > 1 {
        answer.note(format!(
            "{} definitions share this name. Qualify it or set file_path to tell their uses apart.",
            distinct.len()
        ));
    } else if found.candidates.is_empty() && !found.references.is_empty() {
        answer
            .note("No definition was found in the workspace, so these may not all mean one thing.");
    }
}
