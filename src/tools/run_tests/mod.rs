mod changed;
mod outcome;

use anyhow::{Result, bail, ensure};

use super::runs::{self, Setting};
use super::{Answer, Call, Content, Effect, Tool, arguments};
use crate::fs::is_within;
use crate::runner::{Batch, Ending, Framework, Plan, Project, Target, Tree};

pub struct RunTests;

arguments! {
    pub struct Arguments {
        /// A folder, file, file::test or test name. Default all
        test_path: Option<String>,
        /// Only tests that reach the files changed in git. Default false
        changed: bool,
        /// Options for the runner
        args: Vec<Content>,
        /// pytest, unittest, django, cargo, go, jest, vitest, mocha, node, bun, npm, maven or gradle. Default detected
        framework: Option<String>,
        /// Show the command, run nothing. Default false
        detect_only: bool,
        /// Default 300
        timeout_seconds: Option<usize> => least(1),
    }
}

const LONGEST_TEST_PATH: usize = 4096;

/// The commands of one call.
struct Schedule {
    plans: Vec<Plan>,
    /// Projects that the caller asked about, and that the commands may not reach.
    others: Vec<Project>,
    options: Vec<String>,
}

impl Tool for RunTests {
    const NAME: &str = "run_tests";
    const DESCRIPTION: &str =
        "Run the project's tests. Gives counts, then each failure's location and message.";
    const EFFECT: Effect = Effect::Destructive;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let options: Vec<String> = args.args.iter().map(|it| it.to_string()).collect();
        let schedule = |answer: &mut Answer| Schedule::new(call, answer, &args, &options);
        if !args.detect_only {
            let identity =
                format!("tests {:?}", (&args.test_path, args.changed, &args.framework, &options));
            return runs::run(call, identity, args.timeout_seconds, |answer| {
                let schedule = schedule(answer)?;
                Ok(move |answer, setting: &Setting| schedule.run(answer, setting))
            });
        }
        let (mut answer, root) = (call.answer(), call.workspace.run_root());
        let Schedule { plans, others, .. } = schedule(&mut answer)?;
        for Plan { project, command, .. } in &plans {
            answer.push(format!(
                "{project}: not run\n{}",
                runs::command_line(&root, command, &project.folder)
            ));
        }
        if !others.is_empty() {
            answer.note(format!("This may leave out: {}.", Project::list(&others)));
        }
        Ok(answer)
    }
}

impl Schedule {
    fn new(call: &Call, answer: &mut Answer, args: &Arguments, options: &[String]) -> Result<Self> {
        let wanted = args.framework.as_deref().map(Framework::from_name).transpose()?;
        let given = args.test_path.as_deref();
        ensure!(
            given.is_none_or(|path| path.len() <= LONGEST_TEST_PATH),
            "test_path is over the limit of {LONGEST_TEST_PATH} bytes. Give one file, folder or test name."
        );
        let root = call.workspace.run_root();
        let target = given.map(|path| Target::parse(&root, path)).transpose()?.unwrap_or_default();
        let chosen =
            args.changed.then(|| changed::batches(call, answer, &target, wanted)).transpose()?;
        runs::with_tree(call, |tree| {
            let mut others = Vec::new();
            let batches = if let Some(batches) = chosen {
                batches
            } else if args.detect_only && given.is_none() && wanted.is_none() {
                every_project(answer, tree)
            } else {
                let project = tree.project_for(&target, wanted)?;
                others = other_projects(tree, &project, &target, wanted);
                vec![Batch { project, targets: vec![target] }]
            };
            let plans = batches
                .iter()
                .map(|it| Plan::new(tree, it.project.clone(), it.targets_that_fit(), options));
            Ok(Self { plans: plans.collect::<Result<_>>()?, others, options: options.to_vec() })
        })
    }

    fn run(mut self, mut answer: Answer, setting: &Setting) -> Result<Answer> {
        let plans = &self.plans;
        let mut outcomes = Vec::new();
        let mut fault = None;
        for plan in plans {
            match plan.run(setting.root, &setting.log_folder, &setting.supervisor) {
                Ok(outcome) => outcomes.push(outcome),
                Err(error) if plans.len() == 1 => return Err(error),
                Err(error) => fault = Some(format!("{error:#}")),
            }
            match outcomes.last().map(|outcome| outcome.execution.ending) {
                Some(Ending::Cancelled) => bail!("the run was cancelled."),
                Some(Ending::TimedOut) => {
                    let seconds = setting.seconds;
                    fault = Some(format!(
                        "the tests were stopped after {seconds} s. Narrow test_path, or raise timeout_seconds."
                    ));
                }
                _ => {}
            }
            if fault.is_some() {
                break;
            }
        }
        let reached = || outcomes.iter().flat_map(|outcome| &outcome.report.test_files);
        self.others.retain(|other| !reached().any(|file| other.holds(file)));
        self.others.extend(plans[outcomes.len()..].iter().map(|plan| plan.project.clone()));
        // A green run must not pass for that of the whole workspace.
        if !self.others.is_empty() {
            let others = Project::list(&self.others);
            answer.push(format!("Only part of the project was tested. Not run: {others}. Choose with test_path or framework."));
        }
        for (at, (plan, outcome)) in plans.iter().zip(&outcomes).enumerate() {
            if at > 0 {
                answer.push("");
            }
            answer.push(format!("{}: {}", plan.project, outcome::summary(outcome)));
            answer.push(runs::command_line(setting.root, &plan.command, &plan.project.folder));
            // Later projects need room too.
            let room = answer.room() / (outcomes.len() - at);
            outcome::details(&mut answer, outcome, &self.options, room);
        }
        match fault {
            Some(fault) => bail!("{fault}\n{}", answer.finish()),
            None => Ok(answer),
        }
    }
}

fn every_project(answer: &mut Answer, tree: Tree) -> Vec<Batch> {
    let projects = tree.projects();
    match projects.len() {
        0 => drop(answer.push(Project::NONE_FOUND)),
        1 => {}
        _ => answer.note("Choose one with test_path or framework."),
    }
    projects.into_iter().map(|project| Batch { project, targets: Vec::new() }).collect()
}

/// The projects beside the `chosen` one that lie in the folder asked for.
fn other_projects(
    tree: Tree,
    chosen: &Project,
    target: &Target,
    wanted: Option<Framework>,
) -> Vec<Project> {
    let place = target.path.as_deref().unwrap_or_default();
    let mut others = if target.name.is_none() { tree.projects() } else { Vec::new() };
    others.retain(|other| {
        let is_kin = other.framework.ecosystem() == chosen.framework.ecosystem();
        is_within(&other.folder, place)
            && if is_kin { other.folder != chosen.folder } else { wanted.is_none() }
    });
    others
}
