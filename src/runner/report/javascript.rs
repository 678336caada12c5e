//! The JSON reports of Jest, Vitest (which copies Jest's) and Mocha.

use std::collections::HashMap;

use serde_json::Value;

use super::{Failure, Frame, Report, items, pattern, plain_text, text, tidy, without_scheme};

pub fn parse_jest(json: &str, report: &mut Report) {
    let Some(results) = first_value(json).filter(|all| all["testResults"].is_array()) else {
        return;
    };
    report.count(0, 0, 0);
    let mut files: Vec<&Value> = items(&results["testResults"]).collect();
    files.sort_by_key(|file| text(&file["name"]));
    for file in files {
        let path = text(&file["name"]);
        report.test_files.insert(path.to_owned());
        let known_failures = report.failures.len();
        for test in items(&file["assertionResults"]) {
            match text(&test["status"]) {
                "passed" => report.count(1, 0, 0),
                "failed" => {
                    let titles = items(&test["ancestorTitles"]).chain([&test["title"]]);
                    let titles: Vec<&str> = titles.map(text).filter(|t| !t.is_empty()).collect();
                    let stacks: Vec<&str> = items(&test["failureMessages"]).map(text).collect();
                    report.fail(failure(titles.join(" > "), path, &stacks.join("\n")));
                }
                _ => report.count(0, 0, 1),
            }
        }
        if file["status"] == "failed" && report.failures.len() == known_failures {
            let stack = text(&file["message"]).replace("● Test suite failed to run", "");
            report.fail(failure("(could not be run)".to_owned(), path, &stack));
        }
    }
}

/// Vitest's report abbreviates the values that differ; only its log has their diff.
pub fn add_vitest_diffs(log: &str, report: &mut Report) {
    let block = pattern!(
        r"(?m)^ FAIL  .*?(?<file>[^/\s]+) > (?<test>.*)\n(?<message>(?:(?:[^ ⎯\n].*| [^❯F\n].*| |)\n)*)"
    );
    let messages: HashMap<(&str, &str), &str> = block
        .captures_iter(log)
        .map(|found| found.extract::<3>().1)
        .map(|[file, test, message]| ((file, test), message))
        .collect();
    for failure in &mut report.failures {
        let file = failure.file.as_deref().unwrap_or_default();
        let file = file.rsplit(['/', '\\']).next().unwrap_or_default();
        if let Some(message) = messages.get(&(file, failure.test.as_str()))
            && message.contains("\n+ Received")
        {
            failure.message = tidy(message.lines());
        }
    }
}

/// Before version 9.1 Mocha can only print its report, so `text` may be a whole log.
pub fn parse_mocha(text_with_json: &str, report: &mut Report) {
    let start = pattern!(r#"\{\s*"stats":"#).find(text_with_json);
    let Some(results) = start.and_then(|at| first_value(&text_with_json[at.start()..])) else {
        return;
    };
    let number = |name| u32::try_from(results["stats"][name].as_u64().unwrap_or(0)).unwrap_or(0);
    report.count(number("passes"), 0, number("pending"));
    report.test_files.extend(items(&results["tests"]).map(|test| text(&test["file"]).to_owned()));
    for test in items(&results["failures"]) {
        let error = &test["err"];
        let stack = error["stack"].as_str().unwrap_or(text(&error["message"]));
        let name = text(&test["fullTitle"]).to_owned();
        report.fail(failure(name, text(&test["file"]), stack));
    }
}

/// Splits an error's `stack` into its message and its frames.
pub fn failure(test: String, file: &str, stack: &str) -> Failure {
    let stack = plain_text(stack.as_bytes());
    let place = pattern!(r"^\s+at (?:.*? \(|async )?(?<path>.+?):(?<line>[0-9]+):[0-9]+\)?$");
    let places = stack.lines().rev().filter_map(|line| place.captures(line));
    let frames = places
        .filter_map(|at| Frame::captured(&at))
        .map(|frame| Frame { path: without_scheme(&frame.path).into_owned(), ..frame });
    let frame_or_source = pattern!(r"^\s+(at .*[0-9)>]$|(> )?\s*[0-9]* \|( |$))");
    Failure {
        test,
        message: tidy(stack.lines().filter(|line| !frame_or_source.is_match(line))),
        output: String::new(),
        file: (!file.is_empty()).then(|| file.to_owned()),
        frames: frames.collect(),
    }
}

fn first_value(json: &str) -> Option<Value> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter();
    values.next()?.ok()
}
