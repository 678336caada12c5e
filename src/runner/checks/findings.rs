//! Reads what checkers print and write. No I/O, and no input makes a reader fail.

use std::fmt;

use regex::{Captures, Regex};
use serde_json::Value;

use super::Checker;
use crate::runner::report::{compiler, items, plain_text, text, tidy, without_scheme};
use crate::text::pattern;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Empty for one about the whole run.
    pub path: String,
    /// 1 for one about a whole file.
    pub line: u32,
    pub severity: Severity,
    /// Its first line ends with the rule's name in brackets, if there is one.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What a checker said. Paths are as it spelt them.
#[derive(Debug, Default)]
pub struct Reading {
    pub findings: Vec<Finding>,
    /// Whether its report is whole, as far as its format can show that.
    pub is_complete: bool,
    pub files_checked: Option<usize>,
    pub files: Option<Vec<String>>,
    /// Files in Make's syntax, which list the sources that were compiled.
    pub dependency_files: Vec<String>,
}

/// Reads a run's `log` (both streams) and the report `file` that it wrote.
pub fn read(checker: Checker, log: &[u8], file: &[u8]) -> Reading {
    let log = plain_text(log) + "\n";
    let report = || serde_json::from_slice::<Value>(file).unwrap_or_default();
    let by_lines = |pattern: &Regex, checked_nothing: bool| Reading {
        findings: pattern.captures_iter(&log).map(|found| Finding::captured(&found)).collect(),
        is_complete: true,
        files_checked: checked_nothing.then_some(0),
        ..Reading::default()
    };
    let mut reading = match checker {
        Checker::Cargo | Checker::Clippy => cargo(&log),
        Checker::Eslint => eslint(&report()),
        Checker::Pyright => pyright(&log),
        Checker::Ruff => Reading {
            files_checked: log.contains("No Python files found").then_some(0),
            ..ruff(&report())
        },
        Checker::Tsc => {
            let diagnostic = pattern!(
                r"(?m)^(?:(?<path>\S.*?)\((?<line>[0-9]+),[0-9]+\): )?(?<severity>error|warning) (?<rule>TS[0-9]+): (?<message>.*)\n(?<detail>(?: .*\n)*)"
            );
            let listed =
                log.lines().filter(|line| is_listed_file(line) && !line.contains("/node_modules/"));
            Reading {
                files: Some(listed.map(str::to_owned).collect()),
                ..by_lines(diagnostic, false)
            }
        }
        Checker::Mypy => {
            let diagnostic = pattern!(
                r"(?m)^(?<path>\S.*?\.\w+)(?::(?<line>[0-9]+)(?::[0-9]+)*)?: (?<severity>error|warning|note): (?<message>.*?)(?:  \[(?<rule>[\w-]+)\])?$"
            );
            let summary = pattern!(
                r"(?m)^(?:Success: no issues found in|Found .* \(checked) ([0-9]+) |^Found .*\(errors prevented"
            );
            let (summary, is_empty) =
                (summary.captures(&log), log.contains("There are no .py[i] files"));
            let counted = summary.as_ref().and_then(|found| found.get(1)?.as_str().parse().ok());
            Reading {
                findings: with_notes_joined(by_lines(diagnostic, false).findings),
                is_complete: summary.is_some() || is_empty,
                files_checked: counted.or(is_empty.then_some(0)),
                ..Reading::default()
            }
        }
        Checker::Ty => Reading {
            is_complete: pattern!(r"(?m)^(All checks passed|Found [0-9]+ diagnostic)")
                .is_match(&log),
            ..by_lines(
                pattern!(
                    r"(?m)^(?<path>\S.*?)(?::cell [0-9]+)?(?::(?<line>[0-9]+):[0-9]+)?: (?<severity>error|fatal|warning|info)\[(?<rule>[\w-]+)\] (?<message>.*)"
                ),
                log.contains("No python files found"),
            )
        },
        Checker::Biome => {
            let command = pattern!(
                r"(?m)^::(?<severity>error|warning|notice) title=(?<rule>[^,]*),file=(?<path>.*?),line=(?<line>[0-9]+).*?::(?<message>.*)"
            );
            let mut reading = by_lines(command, log.contains("No files were processed"));
            for finding in &mut reading.findings {
                finding.message = finding.message.replace("%0A", " ").replace("%25", "%");
                finding.path =
                    finding.path.replace("%2C", ",").replace("%3A", ":").replace("%25", "%");
            }
            reading
        }
        Checker::GoVet => by_lines(
            pattern!(
                r"(?m)^(?:vet(?:\.exe)?: )?(?<path>\S.*?\.(?:go|s)):(?<line>[0-9]+)(?::[0-9]+)?: (?<message>.*)\n(?<detail>(?:\t.*\n)*)"
            ),
            log.contains("matched no packages"),
        ),
        Checker::Maven => Reading {
            is_complete: log.contains("BUILD SUCCESS") || log.contains("BUILD FAILURE"),
            ..by_lines(
                compiler::maven(),
                log.contains("BUILD SUCCESS")
                    && !pattern!(r"(?i)\] (compiling |nothing to compile)|kotlin").is_match(&log),
            )
        },
        Checker::Gradle => Reading {
            is_complete: log.contains("BUILD SUCCESSFUL") || log.contains("BUILD FAILED"),
            ..by_lines(
                compiler::gradle(),
                log.contains("BUILD SUCCESSFUL")
                    && !pattern!(r"(?m)^> Task \S*:compile\w+( UP-TO-DATE| FROM-CACHE)?$")
                        .is_match(&log),
            )
        },
    };
    // A build tool repeats a finding in its summary, and for each target that has it.
    let mut seen = std::collections::BTreeSet::new();
    reading.findings.retain(|it| seen.insert((it.path.clone(), it.line, it.headline().to_owned())));
    reading
}

/// The log without what is there only for us: Cargo's events, and tsc's list of files.
pub fn readable(checker: Checker, log: &[u8]) -> String {
    let log = plain_text(log);
    let shown = |line: &str| match checker {
        Checker::Cargo | Checker::Clippy if line.starts_with("{\"reason\"") => {
            let event: Value = serde_json::from_str(line).unwrap_or_default();
            plain_text(text(&event["message"]["rendered"]).as_bytes())
        }
        Checker::Tsc if is_listed_file(line.trim_end()) => String::new(),
        _ => line.to_owned(),
    };
    log.split_inclusive('\n').map(shown).collect()
}

/// The files that a list in Make's syntax names as targets without prerequisites of their own.
pub(super) fn prerequisites(list: &str) -> impl Iterator<Item = String> {
    list.lines().filter_map(|line| line.strip_suffix(':')).map(|path| path.replace("\\ ", " "))
}

fn is_listed_file(line: &str) -> bool {
    pattern!(r"^(/|[A-Za-z]:/).*\.([cm]?[jt]sx?|json|vue)$").is_match(line)
        && !line.contains("): error")
}

fn cargo(log: &str) -> Reading {
    let mut reading = Reading::default();
    for event in log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        match text(&event["reason"]) {
            "compiler-message" => reading.findings.extend(rustc(&event["message"])),
            "compiler-artifact" if text(&event["package_id"]).contains("path+file:") => {
                reading.dependency_files.extend(dependency_file(text(&event["filenames"][0])));
            }
            "build-finished" => reading.is_complete = true,
            _ => {}
        }
    }
    reading
}

/// `deps/shop-1f.d` lies beside `deps/libshop-1f.rmeta`.
fn dependency_file(artifact: &str) -> Option<String> {
    let library = pattern!(r"^(.*[/\\]deps[/\\])lib([^/\\]+)\.\w+$").captures(artifact)?;
    Some(format!("{}{}.d", &library[1], &library[2]))
}

fn rustc(diagnostic: &Value) -> Option<Finding> {
    let (level, message) = (text(&diagnostic["level"]), text(&diagnostic["message"]));
    let primary = items(&diagnostic["spans"]).find(|span| span["is_primary"] == true);
    if primary.is_none() && (!level.starts_with("error") || message.starts_with("aborting due to"))
    {
        return None;
    }
    let primary = primary.unwrap_or(&Value::Null);
    // An error inside a macro is mended where the macro is used.
    let uses = std::iter::successors(Some(primary), |span| span["expansion"].get("span"));
    let place = uses.last().unwrap_or(primary);
    let helps =
        items(&diagnostic["children"]).filter(|child| child["level"] == "help").map(|help| {
            let replacement = help["spans"][0]["suggested_replacement"].as_str();
            match replacement.map(str::trim).filter(|it| !it.is_empty() && !it.contains('\n')) {
                Some(code) => format!("help: {}: `{code}`", text(&help["message"])),
                None => format!("help: {}", text(&help["message"])),
            }
        });
    let helps = helps
        .filter(|help| !help.contains("for further information") && !help.contains("#[allow("));
    let details: Vec<String> =
        [text(&primary["label"]).to_owned()].into_iter().chain(helps.take(1)).collect();
    let message = format!("{message}\n{}", details.join("\n"));
    Some(Finding::new(
        text(&place["file_name"]),
        place["line_start"].as_u64(),
        level,
        &message,
        text(&diagnostic["code"]["code"]),
    ))
}

fn eslint(report: &Value) -> Reading {
    let mut reading = Reading { is_complete: report.is_array(), ..Reading::default() };
    let is_skipped =
        |file: &&Value| text(&file["messages"][0]["message"]).starts_with("File ignored");
    let files = reading.files.insert(Vec::new());
    for file in items(report).filter(|file| !is_skipped(file)) {
        let path = text(&file["filePath"]);
        files.push(path.to_owned());
        reading.findings.extend(items(&file["messages"]).map(|it| {
            let severity = if it["severity"] == 1 { "warning" } else { "error" };
            Finding::new(
                path,
                it["line"].as_u64(),
                severity,
                text(&it["message"]),
                text(&it["ruleId"]),
            )
        }));
    }
    reading
}

fn pyright(log: &str) -> Reading {
    let start = pattern!(r#"(?m)^\{\s*"version""#).find(log).map_or(log.len(), |at| at.start());
    let report = serde_json::Deserializer::from_str(&log[start..]).into_iter::<Value>().next();
    let report = report.and_then(Result::ok).unwrap_or_default();
    let findings = items(&report["generalDiagnostics"]).map(|it| {
        let line =
            it["range"]["start"]["line"].as_u64().map(|from_zero| from_zero.saturating_add(1));
        let message = text(&it["message"]).replace('\u{a0}', " ");
        Finding::new(text(&it["file"]), line, text(&it["severity"]), &message, text(&it["rule"]))
    });
    let files_checked = report["summary"]["filesAnalyzed"].as_u64().map(|files| files as usize);
    Reading {
        findings: findings.collect(),
        is_complete: files_checked.is_some(),
        files_checked,
        ..Reading::default()
    }
}

fn ruff(report: &Value) -> Reading {
    let findings = items(report).map(|it| {
        // In a notebook it counts lines from the start of the cell.
        let (row, message) = (it["location"]["row"].as_u64(), text(&it["message"]));
        let (line, message) = match it["cell"].as_u64() {
            Some(cell) => (None, format!("cell {cell}, line {}: {message}", row.unwrap_or(1))),
            None => (row, message.to_owned()),
        };
        Finding::new(
            text(&it["filename"]),
            line,
            text(&it["severity"]),
            &message,
            text(&it["code"]),
        )
    });
    Reading { findings: findings.collect(), is_complete: report.is_array(), ..Reading::default() }
}

/// mypy explains an error in notes on the same line.
fn with_notes_joined(findings: Vec<Finding>) -> Vec<Finding> {
    let mut joined: Vec<Finding> = Vec::new();
    for finding in findings {
        match joined
            .last_mut()
            .filter(|last| (&last.path, last.line) == (&finding.path, finding.line))
        {
            Some(last) if finding.severity == Severity::Note => {
                last.message.extend(["\n", &finding.message])
            }
            _ => joined.push(finding),
        }
    }
    joined
}

impl Finding {
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    fn new(path: &str, line: Option<u64>, severity: &str, message: &str, rule: &str) -> Self {
        let severity = match severity.to_ascii_lowercase().as_str() {
            "warning" | "w" => Severity::Warning,
            "note" | "notice" | "info" | "information" | "help" | "hint" => Severity::Note,
            _ => Severity::Error,
        };
        let (headline, details) = message.split_once('\n').unwrap_or((message, ""));
        let rule = if rule.is_empty() { String::new() } else { format!(" [{rule}]") };
        let message = format!("{headline}{rule}\n{}", tidy(details.lines()));
        Self {
            path: without_scheme(path).replace(char::is_control, " "),
            line: line.and_then(|line| u32::try_from(line).ok()).unwrap_or(1).max(1),
            severity,
            message: plain_text(message.trim().as_bytes()),
        }
    }

    /// From a match with groups named as the arguments of [`Self::new`], and `detail`.
    fn captured(found: &Captures) -> Self {
        let group = |name| found.name(name).map_or("", |group| group.as_str());
        let message = format!("{}\n{}", group("message"), group("detail"));
        let severity =
            if group("severity").is_empty() { group("initial") } else { group("severity") };
        Self::new(group("path"), group("line").parse().ok(), severity, &message, group("rule"))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}
