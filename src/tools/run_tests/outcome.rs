//! What a run found, in few bytes: counts, failures, and output only where those do not explain it.

use std::fmt::Write;

use crate::runner::report::{Counts, Failure};
use crate::runner::{Ending, Outcome};
use crate::text::{clip, count};
use crate::tools::Answer;
use crate::tools::runs::{self, LINE_BYTES};

/// Failures are given in full up to the first size, and in one line each up to the second.
const DETAILED_BYTES: usize = 5000;
const LISTED_BYTES: usize = 9000;
const MESSAGE_LINES: usize = 20;
const PRINTED_LINES: usize = 6;
const DEEPER_FRAMES: usize = 3;
const OUTPUT_BYTES: usize = 4000;
/// For a run that went well, or that its failures mostly explain.
const BRIEF_OUTPUT_BYTES: usize = 800;

/// Options whose whole point is what they print.
const OUTPUT_OPTIONS: [&str; 14] = [
    "-s",
    "--capture",
    "--nocapture",
    "--no-capture",
    "--show-output",
    "--cov",
    "--coverage",
    "-cover",
    "-bench",
    "--durations",
    "--co",
    "--collect-only",
    "--list",
    "--debug-sql",
];

/// "2 failed, 14 passed, 1 skipped (exit 1, 0.6 s)"
pub fn summary(outcome: &Outcome) -> String {
    let report = &outcome.report;
    let result = match report.counts {
        Some(Counts { failed, passed, skipped }) if failed | passed | skipped > 0 => {
            let numbers = [(failed, "failed"), (passed, "passed"), (skipped, "skipped")];
            let numbers = numbers.iter().filter(|(number, _)| *number > 0);
            let numbers: Vec<_> = numbers.map(|(n, word)| format!("{n} {word}")).collect();
            match (failed, outcome.execution.succeeded()) {
                _ if outcome.execution.ending == Ending::TimedOut => {
                    format!("unfinished, with {}", numbers.join(", "))
                }
                (0, false) => format!("the run failed, with {}", numbers.join(", ")),
                (0, true) if passed == 0 => format!("no test ran, with {}", numbers.join(", ")),
                _ => numbers.join(", "),
            }
        }
        _ if !report.build_errors.is_empty() => count(report.build_errors.len(), "build error"),
        _ if outcome.execution.ending == Ending::TimedOut => "unfinished".into(),
        Some(_) => "no test ran".into(),
        None if outcome.execution.succeeded() => {
            "no test counts, so it may have tested nothing".into()
        }
        None => "failed, with no test counts".into(),
    };
    format!("{result} {}", runs::ending(&outcome.execution))
}

/// Adds about `room` bytes at most.
pub fn details(answer: &mut Answer, outcome: &Outcome, args: &[String], room: usize) {
    let report = &outcome.report;
    let problems: Vec<&Failure> = report.failures.iter().chain(&report.build_errors).collect();
    let asks_for_output =
        args.iter().any(|arg| OUTPUT_OPTIONS.contains(&arg.split('=').next().unwrap_or(arg)));
    let is_explained = problems.iter().any(|problem| !problem.message.is_empty())
        && outcome.execution.ending != Ending::TimedOut;
    let output_bytes = match (outcome.execution.succeeded(), report.counts) {
        _ if asks_for_output => OUTPUT_BYTES,
        (true, Some(counts)) if counts.total() > 0 => 0,
        (true, _) => BRIEF_OUTPUT_BYTES,
        (false, _) if is_explained => 0,
        (false, _) => OUTPUT_BYTES,
    };
    let output_bytes = output_bytes.min(room / 2);
    failures(answer, &problems, room - output_bytes);
    runs::show_output(answer, &outcome.execution, output_bytes);
}

fn failures(answer: &mut Answer, failures: &[&Failure], room: usize) {
    let mut used = 0;
    for (at, failure) in failures.iter().enumerate() {
        let is_repeat = |earlier: &Failure| {
            earlier.message == failure.message && earlier.output == failure.output
        };
        let mut text = if at == 0 { "\n".to_owned() } else { String::new() };
        text += &heading(failure);
        let first_line = clip(failure.message.lines().next().unwrap_or_default(), LINE_BYTES / 2);
        if at > 0 && is_repeat(failures[at - 1]) && failure.message.len() > 40 {
            text += ": the same";
        } else {
            let full = body(failure);
            match used < DETAILED_BYTES && used + text.len() + full.len() < room {
                true => text += &full,
                false => text += &format!(": {first_line}"),
            }
        }
        used += text.len() + 1;
        if (at > 0 && used > LISTED_BYTES.min(room)) || !answer.push(text) {
            let rest = count(failures.len() - at, "more failure");
            answer.note(format!("Not shown: {rest}. Narrow test_path to see them."));
            return;
        }
    }
}

/// The index of the frame that lies in the test's own file.
fn own_frame(failure: &Failure) -> usize {
    let is_own = |path: &String| Some(path) == failure.file.as_ref();
    failure.frames.iter().position(|frame| is_own(&frame.path)).unwrap_or(0)
}

/// `path:line test`
fn heading(failure: &Failure) -> String {
    let place = match failure.frames.get(own_frame(failure)) {
        Some(frame) => format!("{}:{}", frame.path, frame.line),
        None => failure.file.clone().unwrap_or_default(),
    };
    format!("{place} {}", clip(&failure.test, LINE_BYTES)).trim().to_owned()
}

fn body(failure: &Failure) -> String {
    let mut text = String::new();
    indented(&mut text, "", &failure.message, MESSAGE_LINES);
    let deeper = failure.frames.get(own_frame(failure) + 1..).unwrap_or_default();
    let skipped = deeper.len().saturating_sub(DEEPER_FRAMES);
    let places = deeper[skipped..].iter().map(|frame| format!("{}:{}", frame.path, frame.line));
    let places: Vec<String> = (skipped > 0).then(|| "…".into()).into_iter().chain(places).collect();
    indented(&mut text, "through ", &places.join(", "), 1);
    indented(&mut text, "printed: ", &failure.output, PRINTED_LINES);
    text
}

/// Keeps both ends of a long text: a diff starts with its point, and a traceback ends with it.
fn indented(text: &mut String, label: &str, lines: &str, most: usize) {
    let total = lines.lines().count();
    let left_out = if total > most + 1 { most / 2..total - most / 2 } else { 0..0 };
    for (at, line) in lines.lines().enumerate() {
        if !left_out.contains(&at) {
            let _ = write!(text, "\n  {label}{}", clip(line, LINE_BYTES));
        } else if at == left_out.start {
            let _ = write!(text, "\n  … {} lines …", left_out.len());
        }
    }
}
