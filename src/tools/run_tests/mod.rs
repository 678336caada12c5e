mod changed;
mod outcome;

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::{Answer, Call, Content, Effect, Tool, arguments};
use crate::runner::{Batch, Ending, Framework, Plan, Project, Supervisor, Target, Tree};
use crate::text::echo;

pub struct RunTests;

arguments! {
    pub struct Arguments {
        /// A folder, file, file::test or test name. Default all
        test_path: Option<String>,
        /// Only tests of the files changed in git. Default false
        changed: bool,
        /// Options for the runner
        args: Vec<Content>,
        /// pytest, unittest, django, cargo, go, jest, vitest, mocha, npm, maven or gradle. Default detected
        framework: Option<String>,
        /// Show the command, run nothing. Default false
        detect_only: bool,
        /// Default 300
        timeout_seconds: Option<usize> => least(1),
    }
}

const DEFAULT_SECONDS: usize = 300;
const LONGEST_TEST_PATH: usize = 4096;
const COMMAND_BYTES: usize = 400;

impl Tool for RunTests {
    const NAME: &str = "run_tests";
    const DESCRIPTION: &str =
        "Run the project's tests. Gives counts, then each failure's location and message.";
    const EFFECT: Effect = Effect::Destructive;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (workspace, mut answer) = (call.workspace, call.answer());
        let snapshot = workspace.snapshot();
        let plans = workspace.with_test_tree(&snapshot, |tree| plans(&mut answer, &args, tree))?;
        // A run may be long, and a snapshot keeps old segments alive.
        drop(snapshot);
        if !args.detect_only {
            return run(answer, call, &args, &plans);
        }
        for plan in &plans {
            answer.push(format!("{}: not run\n{}", plan.project, command(call, plan)));
        }
        Ok(answer)
    }
}

fn plans(answer: &mut Answer, args: &Arguments, tree: Tree) -> Result<Vec<Plan>> {
    let wanted = args.framework.as_deref().map(Framework::from_name).transpose()?;
    let given = args.test_path.as_deref();
    ensure!(
        given.is_none_or(|path| path.len() <= LONGEST_TEST_PATH),
        "test_path is over the limit of {LONGEST_TEST_PATH} bytes. Give one file, folder or test name."
    );
    let target = given.map(|path| Target::parse(tree.root, path)).transpose()?.unwrap_or_default();
    let options: Vec<String> = args.args.iter().map(|it| it.to_string()).collect();
    let batches = if args.changed {
        changed::batches(answer, tree, &target, wanted)?
    } else if args.detect_only && given.is_none() && wanted.is_none() {
        let projects = tree.projects();
        match projects.len() {
            0 => {
                answer.push(Project::NONE_FOUND);
            }
            1 => {}
            _ => answer.note("Choose one with test_path or framework."),
        }
        projects.into_iter().map(|project| Batch { project, targets: Vec::new() }).collect()
    } else {
        let project = tree.project_for(&target, wanted)?;
        if given.is_none() && wanted.is_none() {
            note_others(answer, tree, &project);
        }
        vec![Batch { project, targets: vec![target] }]
    };
    batches.into_iter().map(|it| Plan::new(tree, it.project, &it.targets, &options)).collect()
}

/// A green run must not pass for that of the whole workspace.
fn note_others(answer: &mut Answer, tree: Tree, chosen: &Project) {
    let mut others = tree.projects();
    others.retain(|other| {
        other.folder != chosen.folder || other.framework.ecosystem() != chosen.framework.ecosystem()
    });
    if !others.is_empty() {
        let others = Project::list(&others);
        answer.note(format!("Not run: {others}. Choose with test_path or framework."));
    }
}

fn run(mut answer: Answer, call: &Call, args: &Arguments, plans: &[Plan]) -> Result<Answer> {
    let seconds = args.timeout_seconds.unwrap_or(DEFAULT_SECONDS) as u64;
    let started = Instant::now();
    let supervisor = Supervisor {
        deadline: started + Duration::from_secs(seconds),
        is_cancelled: &|| call.control.is_cancelled(),
        progress: &|line| call.control.report(started.elapsed().as_secs(), None, line),
    };
    let (root, logs) = (call.workspace.path(), call.workspace.test_log_folder());
    for (at, plan) in plans.iter().enumerate() {
        if at > 0 {
            answer.push("");
        }
        let outcome = match plan.run(root, &logs, &supervisor) {
            Ok(outcome) => outcome,
            Err(error) if plans.len() == 1 => return Err(error),
            Err(error) => bail!("{error:#}\n{}", stopped_at(answer, &plans[at..])),
        };
        ensure!(outcome.ending != Ending::Cancelled, "the run was cancelled.");
        answer.push(format!("{}: {}", plan.project, outcome::summary(&outcome)));
        answer.push(command(call, plan));
        // Later projects need room too.
        let room = answer.room() / (plans.len() - at);
        let options: Vec<&str> = args.args.iter().map(|it| &**it).collect();
        outcome::details(&mut answer, &outcome, &options, room);
        if outcome.ending == Ending::TimedOut {
            bail!(
                "the tests were stopped after {seconds} s. Narrow test_path, or raise timeout_seconds.\n{}",
                stopped_at(answer, &plans[at + 1..])
            );
        }
    }
    Ok(answer)
}

fn stopped_at(mut answer: Answer, rest: &[Plan]) -> String {
    let projects: Vec<Project> = rest.iter().map(|plan| plan.project.clone()).collect();
    if !projects.is_empty() {
        answer.note(format!("Not run: {}.", Project::list(&projects)));
    }
    answer.finish()
}

fn command(call: &Call, plan: &Plan) -> String {
    let line = plan.command_line(call.workspace.path());
    let place = match plan.folder.as_str() {
        folder if folder == plan.project.folder => String::new(),
        "" => " (in the workspace's root)".into(),
        folder => format!(" (in {folder}/)"),
    };
    format!("$ {}{place}", echo(&line, COMMAND_BYTES))
}
