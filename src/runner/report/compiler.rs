//! Compiler errors, which the end of a log often hides behind warnings and advice.

use regex::Regex;

use super::{Failure, Frame, Framework, pattern, tidy, without_scheme};

pub fn errors(framework: Framework, log: &str) -> Vec<Failure> {
    match framework {
        Framework::Cargo if log.contains("error: could not compile") => find(
            log,
            pattern!(
                r"(?m)^(?<message>error.*)\n *--> (?<path>.+?):(?<line>[0-9]+):[0-9]+\n(?<detail>(?:.+\n)*)"
            ),
        ),
        Framework::Go if log.contains(" [build failed]") || log.contains(" [setup failed]") => {
            find(
                log,
                pattern!(
                    r"(?m)^(?<path>\S+\.go):(?<line>[0-9]+):[0-9]+: (?<message>.*)\n(?<detail>(?:\t.*\n)*)"
                ),
            )
        }
        Framework::Maven => find(log, maven()),
        Framework::Gradle => find(log, gradle()),
        _ => Vec::new(),
    }
}

/// An error or warning of javac or Kotlin, as Maven prints it.
pub fn maven() -> &'static Regex {
    pattern!(
        r"(?m)^\[(?<severity>ERROR|WARNING)\] (?<path>.+?\.(?:java|kt)): ?[\[(](?<line>[0-9]+)(?:, ?[0-9]+)?[\])] (?<message>.*)\n(?<detail>(?:  .*\n)*)"
    )
}

/// Likewise for Gradle. Kotlin gives only the severity's initial.
pub fn gradle() -> &'static Regex {
    pattern!(
        r"(?m)^(?:(?<initial>[ew]): )?(?<path>\S.*?\.(?:java|kt)):(?<line>[0-9]+):(?: (?<severity>error|warning):|[0-9]+) (?<message>.*)\n(?<detail>(?:[ \t].*\n)*)"
    )
}

fn find(log: &str, error: &Regex) -> Vec<Failure> {
    let mut seen = std::collections::HashSet::new();
    let mut errors = Vec::new();
    let is_warning = |found: &regex::Captures| {
        let severity = found.name("severity").or(found.name("initial"));
        severity.is_some_and(|it| it.as_str().starts_with(['w', 'W']))
    };
    for found in error.captures_iter(log).filter(|found| !is_warning(found)) {
        let Some(Frame { path, line }) = Frame::captured(&found) else {
            continue;
        };
        // Build tools repeat an error in their summary, and for each target that has it.
        if !seen.insert((path.clone(), line, found["message"].to_owned())) {
            continue;
        }
        let detail = found["detail"].lines().filter(|line| line.trim() != "|");
        let path = without_scheme(&path).into_owned();
        errors.push(Failure {
            message: tidy([&found["message"]].into_iter().chain(detail)),
            frames: vec![Frame { path, line }],
            ..Failure::default()
        });
    }
    errors
}
