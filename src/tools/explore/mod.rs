mod lists;
mod sources;

use anyhow::Result;

use super::semantic_search::{WEAK_MATCHES, lines_header, note_gaps, similarities};
use super::{Answer, Call, Effect, FilePattern, Text, Tool, arguments, render};
use crate::search::explore::{self, Exploration, Node};
use crate::search::rank::Query;

pub struct Explore;

arguments! {
    pub struct Arguments {
        /// A question, a few names or a whole bug report
        query: Text,
        file_pattern: FilePattern,
        /// Default 7500
        max_bytes: Option<usize> => least(500),
    }
}

const DEFAULT_BYTES: usize = 7500;
/// The share of an answer that lists of calls, callers and tests may take.
const LISTS_SHARE: f32 = 0.33;
/// The bytes set aside for each long definition. Trimmed further, it would say little.
const BYTES_PER_SOURCE: usize = 700;
const BYTES_PER_ROW: usize = 55;
/// A definition with less than this share of the best score is not shown with its source.
const LEAST_SHOWN_SHARE: f32 = 0.08;

impl Tool for Explore {
    const NAME: &str = "explore";
    const DESCRIPTION: &str = "Start here to learn how something works or where a bug lies. One call gives the definitions that matter with their source, the calls that link them, their callers and their tests.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let query = Query::parse(&args.query)?;
        let limit = args.max_bytes.unwrap_or(DEFAULT_BYTES).min(call.max_output());
        call.wait_for_index();
        call.search(&args.file_pattern, |scope| {
            let mut answer = Answer::new(limit);
            let vectors = similarities(&mut answer, call, scope, &query, &args.query, None);
            let found = explore::explore(scope, &query, vectors.as_ref());
            if found.ranked.is_empty() {
                let advice = scope.files().next().map_or("", |_| " Try other words, or grep.");
                answer.push(format!("Nothing matches {}.{advice}", render::searched(call, scope)));
            } else {
                if found.is_weak {
                    answer.note(WEAK_MATCHES);
                }
                fill(&mut answer, &found);
            }
            note_gaps(&mut answer, call, scope, found.ranked.is_empty() || found.is_weak);
            Ok(answer)
        })
    }
}

fn fill(answer: &mut Answer, found: &Exploration) {
    let shown = with_source(found, (answer.room() as f32 * (1.0 - LISTS_SHARE)) as usize);
    let lists = lists::Lists::new(found, &shown, (answer.room() as f32 * LISTS_SHARE) as usize);
    let budget = answer.room().saturating_sub(lists.text.len() + 1);
    let sources = sources::render(found, &lists.order, &lists.links, budget);
    answer.extend(sources.lines.iter().map(String::as_str).chain(lists.text.lines()));
    if sources.is_trimmed {
        answer.note("… marks lines left out. view_code with span_ids shows a definition whole.");
    }
    if lists.is_partial {
        answer
            .note("Only the likeliest calls, callers and tests are listed; trace_calls finds all.");
    }
}

/// The best nodes, of which none lies inside another.
fn with_source(found: &Exploration, budget: usize) -> Vec<usize> {
    let nodes = &found.graph.nodes;
    let least = LEAST_SHOWN_SHARE * nodes[found.ranked[0]].score;
    let (mut shown, mut bytes) = (Vec::new(), 0);
    for &at in found.ranked.iter().filter(|&&at| nodes[at].score >= least) {
        let overlaps =
            |&other: &usize| nodes[other].holds(&nodes[at]) || nodes[at].holds(&nodes[other]);
        if !shown.iter().any(overlaps) {
            let rows = nodes[at].lines.end() + 1 - nodes[at].first_line();
            bytes += header(&nodes[at]).len() + BYTES_PER_SOURCE.min(rows as usize * BYTES_PER_ROW);
            if bytes > budget && !shown.is_empty() {
                break;
            }
            shown.push(at);
        }
    }
    shown
}

/// `path:start-end kind Qualified.name`
fn header(node: &Node) -> String {
    match &node.definition {
        Some(definition) => render::located(node.file.path(), definition),
        None => lines_header(node.file, *node.lines.start(), *node.lines.end()),
    }
}
