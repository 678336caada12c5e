use std::fmt::Write;

use anyhow::Result;

use super::{Answer, Call, Effect, FilePattern, Text, Tool, arguments, choices, render};
use crate::embed::Key;
use crate::index::{File, Role};
use crate::search::Scope;
use crate::search::rank::{self, Category, ChunkKind, Filter, Hit, Query, Weighed, excerpt};
use crate::text::{Lines, clip, count};
use crate::vectors::Similarities;

pub struct SemanticSearch;

arguments! {
    pub struct Arguments {
        /// What to find
        query: Text,
        /// Default 10
        max_results: Option<usize> => least(1),
        /// Default all, source first
        category: Option<CategoryChoice>,
        /// Default all
        filter_type: Option<FilterType>,
        file_pattern: FilePattern,
        /// For a remote embedder that was set up without its key
        api_key: Option<String>,
    }
}

choices! {
    pub enum CategoryChoice {
        Implementation = "implementation",
        Test = "test",
        Docs = "docs",
    }
}

choices! {
    pub enum FilterType {
        Class = "class",
        Function = "function",
        Method = "method",
        ClassHeader = "class_header",
        Context = "context",
    }
}

const DEFAULT_RESULTS: usize = 10;
const MOST_RESULTS: usize = 1000;
/// The first hits show more lines than the rest.
const LEADING_HITS: usize = 3;
const LINES_PER_HIT: (usize, usize) = (4, 2);
const LINE_BYTES: usize = 140;
pub(super) const WEAK_MATCHES: &str =
    "Weak matches: none has much of the query. Try words that the code would use, or grep.";

impl Tool for SemanticSearch {
    const NAME: &str = "semantic_search";
    const DESCRIPTION: &str = "Find code by what it does. Takes a question, keywords, a name or a whole bug report, and gives the best definitions with their telling lines. Needs no set-up.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let text = &*args.query;
        let (query, filter) = (Query::parse(text)?, filter(&args));
        let most = args.max_results.unwrap_or(DEFAULT_RESULTS).min(MOST_RESULTS);
        call.wait_for_index();
        call.search(&args.file_pattern, |scope| {
            let (mut answer, key) = (call.answer(), args.api_key.as_deref().and_then(Key::new));
            let vectors = similarities(&mut answer, call, scope, &query, text, key);
            let ranking = rank::rank(scope, &query, &filter, vectors.as_ref(), most);
            let entries = ranking
                .hits
                .iter()
                .enumerate()
                .filter_map(|(place, hit)| entry(hit, place, &ranking.terms));
            let shown = answer.extend(entries);
            if ranking.hits.is_empty() {
                let filtered = if filter.category.is_some() || filter.kind.is_some() {
                    " with these filters"
                } else {
                    ""
                };
                let searched = render::searched(call, scope);
                let advice = scope.files().next().map_or("", |_| " Try other words, or grep.");
                answer.push(format!("Nothing matches{filtered} {searched}.{advice}"));
            } else if ranking.is_weak {
                let vectors = if vectors.is_none() {
                    " build_vector_index adds matching by meaning."
                } else {
                    ""
                };
                answer.note(format!("{WEAK_MATCHES}{vectors}"));
            }
            note_gaps(&mut answer, call, scope, ranking.hits.is_empty() || ranking.is_weak);
            if answer.is_full() {
                answer.cut(format!(
                    "Cut at the size limit after {}. Narrow with file_pattern or category.",
                    count(shown, "hit")
                ));
            }
            Ok(answer)
        })
    }
}

/// How near each chunk is to the query, if there are vectors. Their failure is only noted.
pub(super) fn similarities(
    answer: &mut Answer,
    call: &Call,
    scope: &Scope,
    query: &Query,
    text: &str,
    key: Option<Key>,
) -> Option<Similarities> {
    let found =
        query.uses_vectors().then(|| call.workspace.similarities(text, key, scope.snapshot));
    found?.unwrap_or_else(|error| {
        answer.note(format!("Ranked by keywords alone: {}", clip(&format!("{error:#}"), 250)));
        None
    })
}

fn filter(args: &Arguments) -> Filter {
    Filter {
        category: args.category.map(|category| match category {
            CategoryChoice::Implementation => Category::Implementation,
            CategoryChoice::Test => Category::Test,
            CategoryChoice::Docs => Category::Docs,
        }),
        kind: args.filter_type.map(|filter_type| match filter_type {
            FilterType::Class | FilterType::ClassHeader => ChunkKind::Class,
            FilterType::Function => ChunkKind::Function,
            FilterType::Method => ChunkKind::Method,
            FilterType::Context => ChunkKind::Context,
        }),
    }
}

fn entry(Hit { file, chunk, definition }: &Hit, place: usize, terms: &[Weighed]) -> Option<String> {
    let source = file.read()?;
    let definition = source.facts()?.definitions().nth(definition.unwrap_or(usize::MAX));
    let mut entry = match &definition {
        Some(definition) => render::located(file.path(), definition),
        None => lines_header(*file, chunk.start_line, chunk.end_line),
    };
    let text = source.readable();
    let (lines, most) =
        (Lines::new(&text), if place < LEADING_HITS { LINES_PER_HIT.0 } else { LINES_PER_HIT.1 });
    let head = definition.as_ref().map(|definition| definition.name_line);
    let (first, last) = definition.map_or((1, u32::MAX), |it| (it.comment_line, it.end_line));
    let range = chunk.start_line.max(first)..=chunk.end_line.min(last);
    for number in excerpt::telling_lines(&lines, range, head, terms, most) {
        let _ = write!(entry, "\n  {number}\t{}", clip(lines.get(number).trim(), LINE_BYTES));
    }
    Some(entry)
}

/// The header of lines that belong to no definition.
pub(super) fn lines_header(file: File, start: u32, end: u32) -> String {
    let kind = if file.language().is_some() { "context" } else { "text" };
    format!("{}:{start}-{end} {kind}", file.path())
}

/// Large data files are worth a mention only when nothing better was found.
pub(super) fn note_gaps(answer: &mut Answer, call: &Call, scope: &Scope, is_poor: bool) {
    let could_matter = |file: &File| {
        is_poor
            || scope.glob.is_some()
            || (file.language().is_some() && file.role() == Role::Source)
    };
    let large: Vec<File> =
        scope.snapshot.unparsed().filter(|it| could_matter(it) && scope.includes(it)).collect();
    if !large.is_empty() {
        answer
            .note(format!("Too large to rank, though grep reads them: {}", render::paths(&large)));
    }
    render::note_passed_over(answer, call, scope, could_matter);
    render::note_index(answer, scope);
    if scope.must_stop() {
        render::note_timeout(answer, call);
    }
}
