use std::fmt::Write;

use anyhow::Result;

use super::{Answer, Call, Effect, FilePattern, MaxResults, Text, Tool, arguments, render};
use crate::index::{LARGEST_PARSED, Source};
use crate::search::grep::{GrepMatches, grep};
use crate::search::pattern::{Line, Options, Pattern, has_capital};
use crate::search::{Scope, symbols};
use crate::syntax::documents::Outline;
use crate::syntax::searchable;
use crate::text::{Lines, clip_around, count, echo};

pub struct Grep;

arguments! {
    pub struct Arguments {
        /// Regular expression
        pattern: Text,
        file_pattern: FilePattern,
        max_results: Option<MaxResults>,
        /// Take the pattern as plain text. Default false
        literal: bool,
        /// Default: only if the pattern has a capital and matches so
        case_sensitive: Option<bool>,
        /// Lines around each match. Default 0
        context_lines: Option<u32>,
        /// Let a match, and the dot, span lines. Default false
        multiline: bool,
        /// List only the paths. Default false
        files_only: bool,
    }
}

const LINE_BYTES: usize = 240;
const MOST_CONTEXT: u32 = 100;

impl Tool for Grep {
    const NAME: &str = "grep";
    const DESCRIPTION: &str = "Search file contents by regular expression, look-around included. Gives path:line: text under each enclosing definition, source before tests.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (given, is_literal) = (&*args.pattern, args.literal);
        let chosen_case = args.case_sensitive;
        let ignores_case = !chosen_case.unwrap_or_else(|| has_capital(given, is_literal));
        let options = Options { is_literal, ignores_case, spans_lines: args.multiline };
        let pattern = Pattern::new(given, options)?;
        call.search(&args.file_pattern, |scope| {
            let (mut answer, mut found) = (call.answer(), search(call, &args, scope, &pattern));
            if found.files.is_empty() && !found.timed_out && !ignores_case && chosen_case.is_none()
            {
                found = search(
                    call,
                    &args,
                    scope,
                    &Pattern::new(given, Options { ignores_case: true, ..options })?,
                );
                if !found.files.is_empty() {
                    answer.note("Nothing matched with this case, so case was ignored.");
                }
            }
            report(&mut answer, call, &args, scope, &found);
            Ok(answer)
        })
    }
}

/// For each file, the text of each result.
fn search<'a>(
    call: &Call,
    args: &Arguments,
    scope: &Scope<'a>,
    pattern: &Pattern,
) -> GrepMatches<'a, Vec<String>> {
    // No more than this many could fit in the answer.
    let most = call.max_results(args.max_results).min(call.max_output() / 2);
    if args.files_only {
        return grep(scope, pattern, most, 1, |source, _| vec![source.file.path().to_owned()]);
    }
    let context = args.context_lines.unwrap_or(0).min(MOST_CONTEXT);
    grep(scope, pattern, most, usize::MAX, |source, matches| results(source, matches, context))
}

fn results(source: &Source, matches: &[Line], context: u32) -> Vec<String> {
    let path = source.file.path();
    let text = searchable(path, &source.text);
    let lines = Lines::new(&text);
    let is_parsed = text.len() <= LARGEST_PARSED;
    let definitions = if is_parsed { source.definitions() } else { Vec::new() };
    let outline = is_parsed.then(|| Outline::of(path, &source.text)).flatten();
    let owner_of = |line: u32| match &outline {
        Some(outline) => outline
            .enclosing(line)
            .map(|it| (outline.sections[it].start_line, render::document::title(outline, it))),
        None => symbols::enclosing(&definitions, line).map(|it| (it.start_line, render::title(it))),
    };
    let (mut results, mut heading, mut shown_to) = (Vec::new(), None, 0);
    for (at, found) in matches.iter().enumerate() {
        let mut result = String::new();
        let owner = owner_of(found.number);
        let first = found.number.saturating_sub(context).max(shown_to + 1);
        if heading != owner {
            let _ = writeln!(
                result,
                "in {}:",
                owner.as_ref().map_or("the top level", |(_, title)| title)
            );
            heading = owner;
        } else if context > 0 && shown_to > 0 && first > shown_to + 1 {
            result.push_str("--\n");
        }
        let before_next = matches.get(at + 1).map_or(lines.count(), |next| next.number - 1);
        shown_to = (found.number + context).min(before_next);
        for number in first..=shown_to {
            let line = lines.get(number);
            // Indentation matters only beside other lines.
            let text = if context == 0 { line.trim() } else { line.trim_end() };
            let column = found.column.saturating_sub(line.trim_end().len() - text.len());
            let (mark, focus) = if number == found.number { (':', column) } else { ('-', 0) };
            let _ =
                writeln!(result, "{path}:{number}{mark} {}", clip_around(text, focus, LINE_BYTES));
        }
        result.pop();
        results.push(result);
    }
    results
}

fn report(
    answer: &mut Answer,
    call: &Call,
    args: &Arguments,
    scope: &Scope,
    found: &GrepMatches<Vec<String>>,
) {
    let given = &*args.pattern;
    if found.files.is_empty() {
        answer.push(format!(
            "No match for {} {}.",
            echo(given, 200),
            render::searched(call, scope)
        ));
        if !args.literal && given.contains("\\|") {
            answer.note("\\| is a literal bar here. Write a|b for either.");
        } else if scope.glob.is_none() {
            answer.note(
                "Ignored files are searched only if file_pattern names them or their folder.",
            );
        }
    }
    let mut shown = 0;
    for file in &found.files {
        // Ends the heading that the file before left open.
        if shown > 0 && shown < call.max_results(args.max_results) && !args.files_only {
            answer.push("");
        }
        shown += answer.extend(file.iter().take(call.max_results(args.max_results) - shown));
    }
    if !found.given_up.is_empty() {
        let files = render::paths(&found.given_up);
        answer.note(format!(
            "Partial: the pattern backtracks too much for some lines of {files}. Simplify it."
        ));
    }
    render::note_passed_over(answer, call, scope, |_| true);
    let first = count(shown, if args.files_only { "file" } else { "match" });
    if answer.is_full() {
        answer.cut(format!("Cut at the size limit after {first}. Narrow the pattern or file_pattern, or set files_only."));
    } else if found.has_more {
        answer.cut(format!("There are more than these {first}. Narrow the pattern or file_pattern, or raise max_results."));
    } else if found.timed_out {
        render::note_timeout(answer, call);
    }
}
