use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::{
    Answer, Call, Choice, Effect, FilePath, FilePattern, MaxResults, Tool, arguments,
    choice_argument, render,
};
use crate::resolve::Resolver;
use crate::search::references::{self, Bearing, MOST_HITS, Query, Reference, Target, UseKind};
use crate::search::symbols::Name;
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
        /// A line there that defines or uses it
        line: Option<u32> => least(1),
        /// Default any
        kind: Option<UseKind>,
        file_pattern: FilePattern,
        max_results: Option<MaxResults>,
        /// Rows to skip
        offset: Option<usize>,
        /// Only count strings, comments and namesakes
        uses_only: bool,
    }
}

impl Tool for FindReferences {
    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "Every use of a name or its aliases, bound by scopes, imports and types. Sure uses come first, doubtful ones are marked ?.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let name = Name::parse(&args.name)?;
        let file = args.file_path.as_deref().map(|path| call.workspace.read(path)).transpose()?;
        let query = Query {
            name: &name,
            file: file.as_ref().map(|it| &*it.place.relative),
            line: args.line,
        };
        let most = call.max_results(args.max_results).min(call.max_output() / 8);
        let skipped = args.offset.unwrap_or(0);
        call.wait_for_index();
        call.search(&args.file_pattern, |scope| {
            let (resolver, mut answer) = (&mut Resolver::new(scope.snapshot), call.answer());
            let mut target = Target::choose(scope, resolver, &query);
            let found =
                references::find(scope, resolver, &mut target, MOST_HITS.max(skipped + most));
            let (mut rows, left_out): (Vec<_>, Vec<_>) = one_per_line(found.all, args.kind)
                .into_iter()
                .partition(|it| args.kind.is_none_or(|kind| kind == it.kind));
            let word = clip(&name.bare, 200);
            answer.push(match (&rows[..], args.kind.filter(|_| !left_out.is_empty())) {
                ([], None) => format!("No use of {word} {}.", render::searched(call, scope)),
                ([], Some(kind)) => format!(
                    "No use of {word} {} is of the kind {}. Its lines: {}.",
                    render::searched(call, scope),
                    kind.name(),
                    tally(left_out.iter())
                ),
                _ => summary(&word, &rows),
            });
            rows.retain(|it| !args.uses_only || it.bearing <= Bearing::Unsure);
            sort(&mut rows);
            let end =
                skipped.min(rows.len()) + list(&mut answer, &rows[skipped.min(rows.len())..], most);
            render::note_target(&mut answer, &args.name, &query, &target);
            if !target.is_defined() && !rows.is_empty() {
                answer.note("No definition was found in the workspace, so no use is sure.");
            }
            if !scope.snapshot.is_ready() {
                answer.note(
                    "The index is still being built: no line is missing, but more are unsure.",
                );
            }
            render::note_passed_over(&mut answer, call, scope, |_| true);
            if found.timed_out {
                render::note_timeout(&mut answer, call);
            } else if end < rows.len() + found.unread || (skipped > 0 && end <= skipped) {
                let unread = match found.unread {
                    0 => String::new(),
                    hits => format!(", and {hits} more uses were not examined"),
                };
                let (shown, all) = (end.saturating_sub(skipped), count(rows.len(), "line"));
                let next = if end < rows.len() { format!("offset={end}, ") } else { String::new() };
                answer.cut(format!(
                    "Showing {shown} of {all}{unread}. Set {next}kind or file_pattern."
                ));
            }
            Ok(answer)
        })
    }
}

/// A line is shown as the use on it that was asked for, or else that matters most.
fn one_per_line(mut all: Vec<Reference>, asked: Option<UseKind>) -> Vec<Reference> {
    all.sort_by_key(|it| {
        (
            it.hit.file.id,
            it.hit.line,
            asked != Some(it.kind),
            !it.kind.is_code(),
            it.bearing,
            it.kind,
        )
    });
    all.dedup_by_key(|it| (it.hit.file.id, it.hit.line));
    all
}

fn sort(rows: &mut [Reference]) {
    let mut sizes: HashMap<String, usize> = HashMap::new();
    rows.iter().filter_map(receiver).for_each(|it| *sizes.entry(it.to_owned()).or_default() += 1);
    rows.sort_by_cached_key(|it| {
        let group =
            receiver(it).map(|name| (sizes[name], name.to_owned())).filter(|(size, _)| *size > 1);
        let (size, name) = group.unwrap_or_default();
        let place = (it.hit.file.role_by_path(), it.hit.file.id, it.hit.line);
        (it.bearing, Reverse(size), name, it.kind.min(UseKind::Inherits), place)
    });
}

fn receiver<'r>(row: &'r Reference) -> Option<&'r str> {
    row.hit.receiver.as_deref().filter(|_| row.bearing == Bearing::Unsure)
}

/// "cost: 5 lines in 2 files. Sure: 1 definition, 3 call. Also 1 unsure."
fn summary(word: &str, rows: &[Reference]) -> String {
    let files: HashSet<u32> = rows.iter().map(|it| it.hit.file.id).collect();
    let sure = tally(rows.iter().filter(|it| it.bearing == Bearing::Sure));
    let labels = [
        (Bearing::Unsure, "unsure"),
        (Bearing::Mention, "outside code"),
        (Bearing::Other, "probably another"),
    ];
    let counts = labels
        .map(|(bearing, label)| (rows.iter().filter(|it| it.bearing == bearing).count(), label));
    let rest: Vec<String> = counts
        .iter()
        .filter(|(lines, _)| *lines > 0)
        .map(|(lines, label)| format!("{lines} {label}"))
        .collect();
    format!(
        "{word}: {} in {}. Sure: {}.{}",
        count(rows.len(), "line"),
        count(files.len(), "file"),
        if sure.is_empty() { "none" } else { &sure },
        if rest.is_empty() { String::new() } else { format!(" Also {}.", rest.join(", ")) }
    )
}

fn tally<'r>(rows: impl Iterator<Item = &'r Reference<'r>>) -> String {
    let mut counts = BTreeMap::<UseKind, usize>::new();
    rows.for_each(|it| *counts.entry(it.kind).or_default() += 1);
    let parts: Vec<String> =
        counts.iter().map(|(kind, lines)| format!("{lines} {}", kind.name())).collect();
    parts.join(", ")
}

/// Adds up to `most` rows under their headings, and returns how many fitted.
fn list(answer: &mut Answer, rows: &[Reference], most: usize) -> usize {
    let (mut section, mut group) = (Bearing::Sure, None);
    answer.extend(rows.iter().enumerate().take(most).map(|(index, it)| {
        let heading = match it.bearing {
            same if same == std::mem::replace(&mut section, same) => "",
            Bearing::Sure => "",
            Bearing::Unsure => "Unsure, since the receiver or origin is unknown:\n",
            Bearing::Mention => "Outside code:\n",
            Bearing::Other => "Probably another of that name:\n",
        };
        let own = receiver(it).filter(|own| {
            group == Some(*own) || rows.get(index + 1).and_then(receiver) == Some(own)
        });
        let subheading = match (std::mem::replace(&mut group, own), own) {
            (before, Some(name)) if before != own => format!("On `{name}`:\n"),
            (Some(_), None) if it.bearing == Bearing::Unsure => "On others:\n".to_owned(),
            _ => String::new(),
        };
        let mark = if matches!(it.bearing, Bearing::Unsure | Bearing::Other) { "?" } else { "" };
        let within = scope_of(it).map_or(String::new(), |name| format!(" in {}", clip(&name, 120)));
        let (hit, kind) = (&it.hit, it.kind.name());
        format!(
            "{heading}{subheading}{}:{}: [{kind}{mark}{within}] {}",
            hit.file.path(),
            hit.line,
            hit.text
        )
    }))
}

/// The definition around a row, with at most one qualifier.
fn scope_of(row: &Reference) -> Option<String> {
    let around = row.hit.within.as_ref();
    let owner = row.hit.owner.clone().filter(|it| !it.is_empty() && row.kind <= UseKind::Override);
    owner.or_else(|| {
        around.map(|it| {
            if it.owner().is_empty() { it.name.clone() } else { [it.owner(), &it.name].join(".") }
        })
    })
}
