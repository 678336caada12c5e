use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use super::runs::{self, LINE_BYTES, Setting};
use super::{Answer, Call, Effect, Tool, arguments};
use crate::fs::is_within;
use crate::runner::Ending;
use crate::runner::checks::findings::{Finding, Severity};
use crate::runner::checks::{Check, CheckOutcome, CheckScope, Checker, Selection, Verdict};
use crate::text::{clip, count, echo, first_few};

pub struct RunChecks;

arguments! {
    pub struct Arguments {
        /// A file or folder. Default all
        file_path: Option<String>,
        /// Only what the files changed in git affect. Default false
        changed: bool,
        /// cargo, clippy, tsc, eslint, biome, mypy, pyright, ty, ruff, go, maven or gradle. Default the project's own
        checker: Option<String>,
        /// Show the commands, run nothing. Default false
        detect_only: bool,
        /// Default 300
        timeout_seconds: Option<usize> => least(1),
    }
}

/// Findings have their further lines up to the first size, and are listed up to the second.
const DETAILED_BYTES: usize = 4000;
const LISTED_BYTES: usize = 9000;
const DETAIL_LINES: usize = 4;
const OUTPUT_BYTES: usize = 1500;
const MOST_NAMED: usize = 6;

const NONE_FOUND: &str = "Looked for Cargo.toml, tsconfig.json, go.mod, pom.xml, build.gradle, and for ESLint, Biome, mypy, pyright, ty and Ruff in the project's configuration. An installed Python checker or Biome also runs without one, if named as checker.";

/// The checks of one call, and what orders their findings.
struct Schedule {
    selection: Selection,
    changed: BTreeSet<String>,
    /// The file or folder asked for. Findings elsewhere are only counted.
    focus: Option<String>,
    /// The files that the caller takes to be checked.
    expected: Vec<String>,
}

impl Tool for RunChecks {
    const NAME: &str = "run_checks";
    const DESCRIPTION: &str = "Run the project's own compiler, type checker and linter. Gives each finding's location, those in changed files first. Fixes nothing.";
    const EFFECT: Effect = Effect::Destructive;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        if !args.detect_only {
            let identity = format!("checks {:?}", (&args.file_path, args.changed, &args.checker));
            return runs::run(call, identity, args.timeout_seconds, |answer| {
                let schedule = Schedule::new(call, answer, &args)?;
                Ok(move |answer, setting: &Setting| schedule.run(answer, setting))
            });
        }
        let (mut answer, root) = (call.answer(), call.workspace.run_root());
        for check in Schedule::new(call, &mut answer, &args)?.selection.checks {
            let state = check
                .ensure_installed()
                .map_or_else(|error| error.to_string(), |()| "not run".into());
            let command = runs::command_line(&root, &check.command, &check.set_up.folder);
            answer.push(format!("{}: {state}\n{command}", check.set_up));
        }
        Ok(answer)
    }
}

impl Schedule {
    fn new(call: &Call, answer: &mut Answer, args: &Arguments) -> Result<Self> {
        let wanted = args.checker.as_deref().map(Checker::from_name).transpose()?;
        let place =
            args.file_path.as_deref().map(|path| call.workspace.resolve(path)).transpose()?;
        if let Some(place) = &place {
            ensure!(
                place.absolute.exists(),
                "{} does not exist. find_files can locate it.",
                place.relative
            );
        }
        let focus = place.map(|place| place.relative).filter(|path| !path.is_empty());
        let changes = match runs::uncommitted(call, "file_path") {
            Ok((_, changes)) => changes,
            Err(error) if args.changed => return Err(error),
            // Without `changed`, git only orders the findings.
            Err(_) => Default::default(),
        };
        let changed: BTreeSet<String> = changes.files.into_iter().map(|it| it.path).collect();
        let inside =
            changed.iter().filter(|path| is_within(path, focus.as_deref().unwrap_or_default()));
        let inside: Vec<&str> = inside.map(String::as_str).collect();
        let (scope, mut expected) = match &focus {
            _ if args.changed => (CheckScope::Changed(&inside), inside.clone()),
            Some(path) => (CheckScope::Path(path), vec![path.as_str()]),
            None => (CheckScope::All, inside.clone()),
        };
        expected.retain(|path| call.workspace.path().join(path).is_file());
        let selection = runs::with_tree(call, |tree| tree.checks(scope, wanted))?;
        if args.changed {
            changes.gaps.into_iter().for_each(|gap| answer.note(gap));
        }
        if !selection.left_out.is_empty() {
            let left_out = first_few(selection.left_out.iter(), MOST_NAMED);
            answer.note(format!("Not run: {left_out}. Pass its folder as file_path."));
        }
        if selection.checks.is_empty() {
            let checker = wanted.map_or("no checker is".into(), |it| format!("{it} is not"));
            let reason = match (scope, &focus) {
                (CheckScope::Changed([]), _) => {
                    "git shows no changed file. Leave changed out to check everything.".into()
                }
                (CheckScope::Changed(paths), _) => format!(
                    "{checker} set up for {}. Leave changed out to check everything.",
                    first_few(paths.iter(), MOST_NAMED)
                ),
                (_, Some(path)) => format!("{checker} set up for {path}. {NONE_FOUND}"),
                (_, None) => format!("{checker} set up here. {NONE_FOUND}"),
            };
            ensure!(args.changed || args.detect_only, "nothing was checked: {reason}");
            answer.push(format!("Nothing was checked: {reason}"));
        }
        let expected = expected.into_iter().map(str::to_owned).collect();
        Ok(Self { selection, focus: focus.filter(|_| !args.changed), changed, expected })
    }

    fn run(self, mut answer: Answer, setting: &Setting) -> Result<Answer> {
        let mut results: Vec<(&Check, Result<CheckOutcome>)> = Vec::new();
        let mut is_stopped = false;
        for check in &self.selection.checks {
            let outcome = match is_stopped {
                true => Err(anyhow::anyhow!("not run, for lack of time")),
                false => check.run(setting.root, &setting.log_folder, &setting.supervisor),
            };
            let ending = outcome.as_ref().map(|it| it.execution.ending);
            ensure!(!matches!(ending, Ok(Ending::Cancelled)), "the run was cancelled.");
            is_stopped |= matches!(ending, Ok(Ending::TimedOut));
            results.push((check, outcome));
        }
        let outcomes =
            || results.iter().filter_map(|(check, outcome)| Some((*check, outcome.as_ref().ok()?)));
        let lacking = results
            .iter()
            .filter(|(_, it)| !it.as_ref().is_ok_and(|it| it.verdict == Verdict::Completed));
        let lacking: Vec<_> = lacking.map(|(check, _)| &check.set_up).collect();
        let has_result = lacking.len() < results.len()
            || outcomes().any(|(_, it)| it.findings.iter().any(|it| !it.path.is_empty()));
        if !lacking.is_empty() && has_result {
            answer.push(format!(
                "Only partly checked: no full result from {}.",
                first_few(lacking.iter(), MOST_NAMED)
            ));
        }
        for (checker, paths) in self.passed_over(outcomes()) {
            answer.push(format!(
                "Not checked by {checker}, whose project does not take it in: {}",
                first_few(paths.iter(), MOST_NAMED)
            ));
        }
        for (check, outcome) in &results {
            answer.push(match outcome {
                Ok(outcome) => format!(
                    "{}: {} {}\n{}",
                    check.set_up,
                    summary(outcome),
                    runs::ending(&outcome.execution),
                    runs::command_line(setting.root, &check.command, &check.set_up.folder)
                ),
                Err(error) => format!("{}: {error:#}", check.set_up),
            });
            if let Some(outcome) =
                outcome.as_ref().ok().filter(|it| it.verdict != Verdict::Completed)
            {
                let room = OUTPUT_BYTES.min(answer.room() / (2 * lacking.len()));
                runs::show_output(&mut answer, &outcome.execution, room);
                if outcome.lacks_downloads() {
                    answer.note(format!("{} needs a download, which checks never make. run_tests fetches what the project declares.", check.set_up));
                }
            }
        }
        self.list(&mut answer, outcomes().flat_map(|(_, outcome)| &outcome.findings));
        if is_stopped {
            let seconds = setting.seconds;
            bail!(
                "the checks were stopped after {seconds} s. Give file_path or checker, or raise timeout_seconds.\n{}",
                answer.finish()
            );
        }
        ensure!(has_result || results.is_empty(), "nothing was checked.\n{}", answer.finish());
        Ok(answer)
    }

    /// The expected files that a checker could read, and that none of its runs did.
    fn passed_over<'a>(
        &self,
        outcomes: impl Iterator<Item = (&'a Check, &'a CheckOutcome)>,
    ) -> BTreeMap<Checker, Vec<&str>> {
        let mut runs: BTreeMap<Checker, Vec<_>> = BTreeMap::new();
        outcomes.for_each(|(check, it)| {
            runs.entry(check.set_up.checker).or_default().push((&check.set_up.folder, it))
        });
        let mut passed_over = BTreeMap::new();
        // A linter's configuration leaves files out on purpose, and clippy reads what the compiler does.
        for (checker, runs) in
            runs.into_iter().filter(|(it, _)| matches!(it, Checker::Cargo | Checker::Tsc))
        {
            let is_missed = |path: &&String| {
                checker.reads(path)
                    && (self.focus.is_some() || checker.must_read(path))
                    && runs.iter().any(|(folder, _)| is_within(path, folder))
                    && runs.iter().all(|(_, it)| {
                        it.files.as_ref().is_some_and(|files| !files.contains(*path))
                    })
            };
            let paths: Vec<&str> =
                self.expected.iter().filter(is_missed).map(String::as_str).collect();
            passed_over.extend((!paths.is_empty()).then_some((checker, paths)));
        }
        passed_over
    }

    fn list<'a>(&self, answer: &mut Answer, findings: impl Iterator<Item = &'a Finding>) {
        let is_in_focus = |it: &&Finding| {
            it.path.is_empty() || self.focus.as_ref().is_none_or(|focus| is_within(&it.path, focus))
        };
        // Clippy repeats the compiler, and two projects may share a file.
        let (mut findings, elsewhere): (Vec<_>, Vec<_>) =
            findings.collect::<BTreeSet<_>>().into_iter().partition(is_in_focus);
        findings.sort_by_key(|it| {
            (!it.path.is_empty() && !self.changed.contains(&it.path), it.severity)
        });
        let (mut used, mut shown) = (0, 0);
        for finding in &findings {
            let place = match finding.path.as_str() {
                "" => String::new(),
                path => format!("{path}:{}: ", finding.line),
            };
            let gap = if shown == 0 { "\n" } else { "" };
            let mut text = format!(
                "{gap}{place}{}: {}",
                finding.severity,
                echo(finding.headline(), LINE_BYTES)
            );
            for line in finding.message.lines().skip(1).take(if used < DETAILED_BYTES {
                DETAIL_LINES
            } else {
                0
            }) {
                text.extend(["\n  ", &clip(line, LINE_BYTES)]);
            }
            used += text.len();
            if used > LISTED_BYTES || !answer.push(text) {
                break;
            }
            shown += 1;
        }
        if !elsewhere.is_empty() {
            answer.note(format!(
                "Outside file_path: {}. Leave it out to see them.",
                by_file(&elsewhere)
            ));
        }
        if shown < findings.len() {
            answer.cut(format!(
                "Not shown: {}. Give file_path or checker to see them.",
                by_file(&findings[shown..])
            ));
        }
    }
}

/// "2 errors, 1 warning" or "no findings in 12 files".
fn summary(outcome: &CheckOutcome) -> String {
    let number = |severity| outcome.findings.iter().filter(|it| it.severity == severity).count();
    let numbers =
        [Severity::Error, Severity::Warning, Severity::Note].map(|it| (number(it), it.to_string()));
    let numbers = numbers.iter().filter(|(number, _)| *number > 0);
    let found = numbers.map(|(number, noun)| count(*number, noun)).collect::<Vec<_>>().join(", ");
    let so_far = if found.is_empty() { String::new() } else { format!(", with {found} so far") };
    match (outcome.verdict, outcome.files_checked) {
        (Verdict::CheckedNothing, _) => "checked nothing".into(),
        (Verdict::Failed, _) => format!("failed before it had checked everything{so_far}"),
        (Verdict::Stopped, _) => format!("unfinished{so_far}"),
        (Verdict::Completed, _) if !found.is_empty() => found,
        (Verdict::Completed, Some(files)) => format!("no findings in {}", count(files, "file")),
        (Verdict::Completed, None) => "no findings".into(),
    }
}

/// "5 findings, in a.py (3), b.py (2)"
fn by_file(findings: &[&Finding]) -> String {
    let mut files: BTreeMap<&str, usize> = BTreeMap::new();
    findings.iter().for_each(|it| *files.entry(&it.path).or_default() += 1);
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_key(|(_, number)| std::cmp::Reverse(*number));
    let files =
        first_few(files.iter().map(|(path, number)| format!("{path} ({number})")), MOST_NAMED);
    format!("{}, in {files}", count(findings.len(), "finding"))
}
