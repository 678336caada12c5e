//! JUnit XML, as pytest, Surefire and Gradle write it.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::{Failure, Frame, Report, pattern, plain_text, tidy, unittest};

pub fn parse_pytest(xml: &str, report: &mut Report) {
    parse(xml, report, pytest_failure);
}

pub fn parse_jvm(xml: &str, report: &mut Report) {
    parse(xml, report, jvm_failure);
}

fn parse(xml: &str, report: &mut Report, describe: fn(Node, Node) -> Failure) {
    // Tests print control characters, which runners copy although XML forbids them.
    let forbidden = pattern!(r"&#(?:[0-8]|1[124-9]|2[0-9]|3[01]|x0*(?i:[0-8bcef]|1[0-9a-f]));");
    let xml = plain_text(pattern!("&#27;|#x1B").replace_all(xml, "\x1b").as_bytes());
    let xml = forbidden.replace_all(&xml, "");
    let Ok(document) = Document::parse(&xml) else {
        return;
    };
    report.count(0, 0, 0);
    let cases = document.descendants();
    // An interrupted pytest leaves a nameless case for the test that was running.
    let cases = cases.filter(|node| node.has_tag_name("testcase") && node.has_attribute("name"));
    let cases: Vec<Node> = cases.collect();
    let last_attempts: HashMap<_, _> = cases.iter().map(|case| (pytest_id(*case), *case)).collect();
    for case in cases {
        report.test_files.extend(case.attribute("file").map(str::to_owned));
        if let Some(problem) = child(case, "failure").or_else(|| child(case, "error")) {
            let printed = child(case, "system-out").and_then(|node| node.text());
            let printed = printed.unwrap_or_default().lines();
            report.fail(Failure {
                output: tidy(printed.filter(|line| !line.contains("--- Captured "))),
                ..describe(case, problem)
            });
        } else if child(case, "skipped").is_some() {
            report.count(0, 0, 1);
        } else if pytest_id(case).is_none() || last_attempts[&pytest_id(case)] == case {
            report.count(1, 0, 0);
        }
    }
}

/// What tells pytest's tests apart. pytest-rerunfailures leaves an empty case for each retry.
fn pytest_id<'a>(case: Node<'a, '_>) -> Option<[&'a str; 3]> {
    Some([case.attribute("file")?, case.attribute("classname")?, case.attribute("name")?])
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn pytest_failure(case: Node, problem: Node) -> Failure {
    let body = problem.text().unwrap_or_default();
    let file = case.attribute("file");
    let frame = pattern!(r"(?m)^(?<path>[^\s>][^\n]*?\.py):(?<line>[0-9]+)(?::|$)");
    let frames = frame.captures_iter(body);
    let mut frames: Vec<Frame> = frames.filter_map(|at| Frame::captured(&at)).collect();
    // Syntax errors and `--tb=native` use Python's own form.
    frames.extend(body.lines().filter_map(unittest::frame));
    let declared = case.attribute("line").and_then(|n| n.parse::<u32>().ok());
    if let (true, Some(path), Some(line)) = (frames.is_empty(), file, declared) {
        let (path, line) = (path.to_owned(), line.saturating_add(1));
        frames.push(Frame { path, line });
    }

    let explained = body.lines().filter_map(|line| line.strip_prefix("E "));
    let mut message = tidy(explained.filter(|line| line.trim() != "Use -v to get more diff"));
    if message.is_empty() {
        message = tidy(problem.attribute("message").unwrap_or(body).lines());
    }
    Failure {
        test: pytest_name(case, file.unwrap_or_default()),
        message,
        file: file.map(str::to_owned),
        frames,
        ..Failure::default()
    }
}

/// The part of the test's id after its file.
fn pytest_name(case: Node, file: &str) -> String {
    let name = case.attribute("name").unwrap_or_default();
    let class = case.attribute("classname").unwrap_or_default();
    let module = file.trim_end_matches(".py").replace(['/', '\\'], ".");
    match class.strip_prefix(&module) {
        _ if class.is_empty() => "(could not be loaded)".to_owned(),
        Some("") => name.to_owned(),
        Some(classes) if classes.starts_with('.') => {
            format!("{}::{name}", classes[1..].replace('.', "::"))
        }
        _ => format!("{class}::{name}"),
    }
}

fn jvm_failure(case: Node, problem: Node) -> Failure {
    let class = case.attribute("classname").unwrap_or_default();
    let name = case.attribute("name").unwrap_or_default();
    let body = problem.text().or_else(|| problem.attribute("message"));
    let body = body.unwrap_or_default();
    let frame = pattern!(
        r"^\s+at (?:\S*/)?(?<package>(?:[\w$]+\.)*)(?<class>[\w$]+)\.[^.(]+\((?<path>[^():]+):(?<line>[0-9]+)\)"
    );
    let mut failure = Failure {
        test: format!("{}.{}", class, name.trim_end_matches("()")),
        ..Failure::default()
    };
    // The frames of a cause lie deeper than those of the exception that wraps it.
    for exception in body.split("\nCaused by: ") {
        for at in exception.lines().rev().filter_map(|l| frame.captures(l)) {
            let Some(mut frame) = Frame::captured(&at) else {
                continue;
            };
            frame.path.insert_str(0, &at["package"].replace('.', "/"));
            if class.strip_prefix(&at["package"]) == Some(&at["class"]) {
                failure.file = Some(frame.path.clone());
            }
            failure.frames.push(frame);
        }
    }
    let is_frame = |line: &str| pattern!(r"^\s+(at \S.*\)$|\.\.\. [0-9]+ )").is_match(line);
    failure.message = tidy(body.lines().filter(|line| !is_frame(line)));
    failure
}
