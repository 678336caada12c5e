//! Reads what test runners print and write. No I/O, and no input makes a parser fail.

mod cargo;
pub(super) mod compiler;
mod go;
mod javascript;
mod junit;
mod script;
#[cfg(test)]
mod tests;
mod unittest;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use super::Framework;
use crate::text::pattern;

/// What a run found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// `None` when the runner never said how many tests it ran.
    pub counts: Option<Counts>,
    pub failures: Vec<Failure>,
    /// Compiler errors, looked for only when no test failed. They name no test.
    pub build_errors: Vec<Failure>,
    /// The files whose tests were reached, where the runner lists them.
    pub test_files: BTreeSet<String>,
    /// Node counts a file in which it ran no test as one test that passed.
    pub files_counted_as_passed: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    pub test: String,
    pub message: String,
    /// What the test printed, where the runner keeps that apart from the message.
    pub output: String,
    /// The file that holds the test.
    pub file: Option<String>,
    /// Outermost first. A parser leaves paths as the runner spelt them.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub path: String,
    pub line: u32,
}

/// Reads a run's `log` (both streams) and the report `files` that it wrote.
pub fn parse(framework: Framework, log: &[u8], files: &[Vec<u8>]) -> Report {
    let log = plain_text(log);
    let mut report = Report::default();
    for file in files {
        let file = String::from_utf8_lossy(file);
        match framework {
            Framework::Pytest => junit::parse_pytest(&file, &mut report),
            Framework::Maven | Framework::Gradle => junit::parse_jvm(&file, &mut report),
            Framework::Jest | Framework::Vitest => javascript::parse_jest(&file, &mut report),
            Framework::Mocha => javascript::parse_mocha(&file, &mut report),
            _ => {}
        }
    }
    match framework {
        Framework::Unittest | Framework::Django => unittest::parse(&log, &mut report),
        Framework::Cargo => cargo::parse(&log, &mut report),
        Framework::Go => go::parse(&log, &mut report),
        Framework::Vitest => javascript::add_vitest_diffs(&log, &mut report),
        Framework::Mocha if report.counts.is_none() => javascript::parse_mocha(&log, &mut report),
        Framework::Npm | Framework::Node | Framework::Bun => script::parse(&log, &mut report),
        _ => {}
    }
    if framework == Framework::Go {
        // Other packages' tests run although one does not compile.
        report.build_errors = compiler::errors(framework, &go::readable(&log));
    } else if report.failures.is_empty() {
        report.build_errors = compiler::errors(framework, &log);
    }
    report
}

/// The log as a person would have seen it: no colours, and no events in JSON.
pub fn readable(framework: Framework, log: &[u8]) -> String {
    let log = plain_text(log);
    match framework {
        Framework::Go => go::readable(&log),
        _ => log,
    }
}

impl Counts {
    pub fn total(self) -> u32 {
        self.passed.saturating_add(self.failed).saturating_add(self.skipped)
    }
}

impl Report {
    fn count(&mut self, passed: u32, failed: u32, skipped: u32) {
        let counts = self.counts.get_or_insert_default();
        counts.passed = counts.passed.saturating_add(passed);
        counts.failed = counts.failed.saturating_add(failed);
        counts.skipped = counts.skipped.saturating_add(skipped);
    }

    fn fail(&mut self, mut failure: Failure) {
        // JSON and XML can spell an escape, which then appears only once they are decoded.
        for text in [&mut failure.test, &mut failure.message, &mut failure.output] {
            *text = plain_text(text.as_bytes());
        }
        self.count(0, 1, 0);
        self.failures.push(failure);
    }
}

impl Frame {
    /// From a match with the groups `path` and `line`.
    fn captured(captures: &regex::Captures) -> Option<Self> {
        Some(Self {
            path: captures.name("path")?.as_str().to_owned(),
            line: captures.name("line")?.as_str().parse().ok()?,
        })
    }
}

/// Drops terminal escapes and control characters, and ends every line with LF.
pub(super) fn plain_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let text = pattern!(r"\r+\n?").replace_all(&text, "\n");
    // Line by line, so that an escape which is never closed hides no more than its line.
    let stripped = |line: &regex::Captures| {
        anstream::adapter::strip_str(&line[0]).collect::<String>().replace('\x0c', "")
    };
    pattern!(r"[\x00-\x08\x0b-\x1f\x7f].*").replace_all(&text, stripped).into_owned()
}

/// Joins `lines` without blank ones or the indentation that they share.
pub(super) fn tidy<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines = lines.into_iter().map(str::trim_end);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines.iter().map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|line| &line[shared..]).collect();
    lines.join("\n")
}

/// The number before `word` in a summary such as `2 failed, 1 passed`, or 0.
fn number_before(summary: &str, word: &str) -> u32 {
    pattern!(r"([0-9]+) ([a-z]+)")
        .captures_iter(summary)
        .find(|found| &found[2] == word)
        .and_then(|found| found[1].parse().ok())
        .unwrap_or(0)
}

/// A path from a stack frame, which may be written as a `file:` URL.
pub(super) fn without_scheme(path: &str) -> Cow<'_, str> {
    let Some(path) = path.strip_prefix("file://") else {
        return path.into();
    };
    let has_drive = path.as_bytes().get(2) == Some(&b':');
    let path = path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path);
    percent_encoding::percent_decode_str(path).decode_utf8_lossy()
}

/// The items of a JSON array; none for anything else.
pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A JSON string; empty for anything else.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
