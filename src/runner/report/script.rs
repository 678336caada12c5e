//! The printed output of JavaScript's runners, for those that write no report and for a package's
//! own test script, which may start any of them.

use std::collections::BTreeMap;

use super::{Failure, Report, javascript, number_before, pattern, tidy};

pub fn parse(log: &str, report: &mut Report) {
    for (folder, output) in by_package(log) {
        let known = report.failures.len();
        let numbered = pattern!(r"(?m)^.*[0-9].*$").find_iter(&output);
        numbered.for_each(|line| add_counts(line.as_str(), report));
        for failures in [tap, node_spec, bun, vitest, jest] {
            report.failures.extend(failures(&output));
        }
        for failure in report.failures[known..].iter_mut().filter(|_| !folder.is_empty()) {
            let paths = failure.frames.iter_mut().map(|frame| &mut frame.path);
            for path in paths.chain(&mut failure.file) {
                *path = std::path::Path::new(folder).join(&path).to_string_lossy().into_owned();
            }
        }
    }
}

/// pnpm and Turborepo mix the lines of several packages, and start each with the package's label.
/// pnpm's label is the package's folder.
fn by_package(log: &str) -> Vec<(&str, String)> {
    let announcement = pattern!(r"^((\S+) [\w:.-]+)\$ ");
    let turbo = pattern!(r"^\S+:test[\w:-]*$");
    if !pattern!(r"\$ |:test").is_match(log) {
        return vec![("", log.to_owned())];
    }
    let mut packages: BTreeMap<&str, (&str, String)> = BTreeMap::new();
    for line in log.lines() {
        if let Some((_, [label, folder])) = announcement.captures(line).map(|it| it.extract()) {
            packages.entry(label).or_default().0 = folder;
        }
        let (label, rest) = line
            .split_once(": ")
            .filter(|(label, _)| packages.contains_key(label) || turbo.is_match(label))
            .unwrap_or(("", line));
        packages.entry(label).or_default().1.extend([rest, "\n"]);
    }
    packages.into_values().collect()
}

fn add_counts(line: &str, report: &mut Report) {
    let node = pattern!(r"^[#ℹ] (?<word>pass|fail|cancelled|skipped|todo) +(?<n>[0-9]+)$");
    let mocha = pattern!(r"^  (?<n>[0-9]+) (?<word>passing|failing|pending)(?: \(\w+\))?$");
    let bun = pattern!(r"^ +(?<n>[0-9]+) (?<word>pass|fail|skip|todo)$");
    if let Some(found) = [node, mocha, bun].iter().find_map(|summary| summary.captures(line)) {
        let n = found["n"].parse().unwrap_or(0);
        match &found["word"] {
            "pass" | "passing" => report.count(n, 0, 0),
            "fail" | "failing" | "cancelled" => report.count(0, n, 0),
            _ => report.count(0, 0, n),
        }
    } else if pattern!(r"^(Tests: +[0-9].* total| +Tests  [0-9].* \([0-9]+\))$").is_match(line) {
        let number = |word| number_before(line, word);
        let skipped = number("skipped").saturating_add(number("todo"));
        report.count(number("passed"), number("failed"), skipped);
    } else if pattern!(r"^(✔|ok [0-9]+ -) \S+\.[cm]?[jt]sx?( \(.*\))?$").is_match(line) {
        report.files_counted_as_passed = report.files_counted_as_passed.saturating_add(1);
    }
}

/// What `node --test` pipes before version 23: a line, then an indented YAML block.
fn tap(log: &str) -> Vec<Failure> {
    let failed = pattern!(r"(?m)^ *not ok [0-9]+ (?:- )?(.*)\n +---\n((?s).*?\n) +\.\.\.$");
    let failed = failed.captures_iter(log).map(|found| found.extract().1);
    failed
        .filter(|[name, block]| {
            !name.contains("# TODO") && field(block, "failureType") != "subtestsFailed"
        })
        .map(|[name, block]| {
            let mut stack = field(block, "error");
            if stack.is_empty() {
                stack = tidy(block.lines());
            }
            for frame in field(block, "stack").lines() {
                stack.extend(["\n    at ", frame]);
            }
            let location = field(block, "location");
            let file = pattern!(":[0-9]+:[0-9]+$").replace(&location, "");
            javascript::failure(name.to_owned(), &file, &stack)
        })
        .collect()
}

/// A top-level value of a YAML block, written on its key's line or as a `|-` block below it.
fn field(block: &str, key: &str) -> String {
    let indent = block.len() - block.trim_start_matches(' ').len();
    let (heading, deeper) = (format!("{}{key}: ", &block[..indent]), " ".repeat(indent + 1));
    let mut lines = block.lines().skip_while(|line| !line.starts_with(&heading));
    match lines.next().map(|line| &line[heading.len()..]) {
        Some("|-") => tidy(lines.take_while(|line| line.is_empty() || line.starts_with(&deeper))),
        Some(value) => value.trim_matches(['\'', '"']).to_owned(),
        None => String::new(),
    }
}

/// The list that ends the output of later versions of `node --test`.
fn node_spec(log: &str) -> Vec<Failure> {
    let Some((run, list)) = log.split_once("\n✖ failing tests:\n") else { return Vec::new() };
    let failed =
        pattern!(r"(?m)^test at (.+):[0-9]+:[0-9]+\n✖ (.*?)(?: \([0-9.]+ms\))?\n((?:(?: .*)?\n)*)");
    let properties = pattern!(r"(?ms)^( +at [^\n]*) \{\n.*?^  \}$");
    let failed = failed.captures_iter(list).map(|found| found.extract().1);
    failed
        .map(|[file, name, error]| {
            // The error of a file that could not be loaded is only in what it printed.
            let before = (name == file).then(|| run.split_once(&format!("\n✖ {file} ("))).flatten();
            let crash = before
                .and_then(|(before, _)| before.rsplit_once("\n\nNode.js v")?.0.rsplit_once("^\n"));
            let crash = crash.map(|(_, error)| error);
            let error = properties.replace(crash.unwrap_or(error), "$1");
            javascript::failure(name.to_owned(), file, &error)
        })
        .collect()
}

/// Bun prints each error before the line that names its test.
fn bun(log: &str) -> Vec<Failure> {
    let Some((_, run)) = log.split_once("bun test v") else { return Vec::new() };
    let (mut failures, mut file, mut printed) = (Vec::new(), "", Vec::new());
    let mut is_between_tests = false;
    // A long run lists its failures again at the end.
    for line in run.lines().take_while(|line| !pattern!(r"^[0-9]+ tests? failed:$").is_match(line))
    {
        let result =
            pattern!(r"^\((pass|fail|skip|todo)\) (.*?)(?: \[[0-9.]+m?s\])?$").captures(line);
        let failed = match result.map(|found| found.extract().1) {
            Some(["fail", name]) => Some(name),
            Some(_) => None,
            None if line.starts_with("--------") => {
                is_between_tests = !is_between_tests;
                (!is_between_tests).then_some("(could not be run)")
            }
            None if pattern!(r"^(::group::)?\S+\.[cm]?[jt]sx?:$").is_match(line) => {
                file = line.trim_start_matches("::group::").trim_end_matches(':');
                None
            }
            None => {
                printed.extend((!pattern!(r"^ *([0-9]+ \||\^$)").is_match(line)).then_some(line));
                continue;
            }
        };
        let stack = std::mem::take(&mut printed).join("\n");
        failures.extend(failed.map(|name| javascript::failure(name.to_owned(), file, &stack)));
    }
    failures
}

fn vitest(log: &str) -> Vec<Failure> {
    let failed = pattern!(
        r"(?m)^ FAIL  (?:\|\S+\| +)?(\S+) (?:> )?(.*)\n((?:(?:[^ ⎯\n].*| [^F\n].*| |)\n)*)"
    );
    let failed = failed.captures_iter(log).map(|found| found.extract().1);
    failed
        .map(|[file, name, error]| {
            let stack = pattern!(r"(?m)^ ❯ (?:.* )?(\S+)$").replace_all(error, "    at $1");
            let stack = pattern!(r"(?m)^ *[0-9]*\|.*\n").replace_all(&stack, "");
            let name = if name.starts_with("[ ") { "(could not be run)" } else { name };
            javascript::failure(name.to_owned(), file, &stack)
        })
        .collect()
}

fn jest(log: &str) -> Vec<Failure> {
    let run = log.split("\nSummary of all failing tests\n").next().unwrap_or(log);
    let part = pattern!(
        r"(?m)^FAIL (?:\S+ )??(?<file>\S+\.\w+)(?: \(.*\))?$|^  ● (?<name>.*)\n(?<error>(?:(?:    .*)?\n)*)"
    );
    let (mut failures, mut file) = (Vec::new(), "");
    for found in part.captures_iter(run) {
        match (found.name("file"), found.name("name")) {
            (Some(path), _) => file = path.as_str(),
            (_, Some(name)) if !file.is_empty() && name.as_str() != "Console" => {
                failures.push(javascript::failure(
                    name.as_str().replace(" › ", " > "),
                    file,
                    &found["error"],
                ));
            }
            _ => {}
        }
    }
    failures
}
