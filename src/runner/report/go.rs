//! The events of `go test -json`.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use super::{Failure, Frame, Report, pattern, plain_text, tidy};

pub fn parse(log: &str, report: &mut Report) {
    let mut running: BTreeMap<(String, String), String> = BTreeMap::new();
    let mut parents = HashSet::new();
    let mut parents_of_failed = HashSet::new();
    for event in log.lines().filter_map(Event::parse) {
        let key = (event.package, event.test);
        if key.1.is_empty() {
            if event.action == "output" {
                running.entry(key).or_default().push_str(&event.output);
            } else if event.action == "fail" {
                end_package(&key.0, &mut running, report);
            } else if event.action == "pass" || event.action == "skip" {
                report.count(0, 0, 0);
            }
            continue;
        }
        let parent = key.1.rsplit_once('/');
        let parent = parent.map(|(parent, _)| (key.0.clone(), parent.to_owned()));
        match event.action.as_str() {
            "run" => parents.extend(parent),
            "output" => running.entry(key).or_default().push_str(&event.output),
            "pass" | "skip" => {
                running.remove(&key);
                let skipped = event.action == "skip";
                // A test that only groups subtests is not counted beside them.
                if !parents.contains(&key) {
                    report.count(u32::from(!skipped), 0, u32::from(skipped));
                }
            }
            "fail" => {
                parents_of_failed.extend(parent);
                let failure = failure(&key.0, &key.1, &running.remove(&key).unwrap_or_default());
                if !(parents_of_failed.contains(&key) && failure.message.is_empty()) {
                    report.fail(failure);
                }
            }
            _ => {}
        }
    }
    report.failures.sort_by(|a, b| a.file.cmp(&b.file));
}

/// What `go test -v` would have printed.
pub fn readable(log: &str) -> String {
    let mut text = String::new();
    for line in log.split_inclusive('\n') {
        match Event::parse(line) {
            Some(event) => text.push_str(&event.output),
            None => text.push_str(line),
        }
    }
    text
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: String,
    output: String,
}

impl Event {
    fn parse(line: &str) -> Option<Self> {
        let event: Self = serde_json::from_str(line).ok()?;
        let output = plain_text(event.output.as_bytes());
        (!event.action.is_empty()).then_some(Self { output, ..event })
    }
}

/// Tests still running when their package fails were ended by a crash or by go's own time limit.
fn end_package(
    package: &str,
    running: &mut BTreeMap<(String, String), String>,
    report: &mut Report,
) {
    let own = (package.to_owned(), String::new());
    let last_words = running.remove(&own).unwrap_or_default();
    let keys = running.range(own..).map(|(key, _)| key.clone());
    let unfinished: Vec<_> = keys.take_while(|key| key.0 == package).collect();
    for key in unfinished {
        let printed = running.remove(&key).unwrap_or_default();
        report.fail(failure(package, &key.1, &printed));
    }
    if last_words.contains("panic: ") {
        report.fail(failure(package, package, &last_words));
    }
}

fn failure(package: &str, test: &str, printed: &str) -> Failure {
    let (said, stack) = printed.split_once("\ngoroutine ").unwrap_or((printed, ""));
    let logged = pattern!(r"(?m)^\s+(?<path>[^\s/:]+\.go):(?<line>[0-9]+):");
    let logged = logged.captures(said).and_then(|at| Frame::captured(&at));
    let called = pattern!(r"(?m)^\t(?<path>.+\.go):(?<line>[0-9]+)").captures_iter(stack);
    let mut frames: Vec<Frame> = called.filter_map(|at| Frame::captured(&at)).collect();
    frames.reverse();
    if let (true, Some(Frame { path, line })) = (frames.is_empty(), logged) {
        let path = format!("{package}/{path}");
        frames.push(Frame { path, line });
    }
    let framing = pattern!(r"^\s*(=== [A-Z]+ |--- [A-Z]+: |FAIL\b|exit status )");
    let message = tidy(said.lines().filter(|line| !framing.is_match(line)));
    let mut paths = frames.iter().map(|frame| &frame.path);
    Failure {
        test: test.to_owned(),
        message: pattern!(r"^\S+\.go:[0-9]+:\s").replace(&message, "").into_owned(),
        output: String::new(),
        file: paths.find(|path| path.ends_with("_test.go")).cloned(),
        frames,
    }
}
