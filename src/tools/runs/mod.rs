//! What `run_tests` and `run_checks` share: their time limits, and how a run is shown.

mod output;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
pub use output::{LINE_BYTES, command_line, ending, show_output};

use super::{Answer, Call};
use crate::fs::Root;
use crate::git::Changes;
use crate::runner::{BackgroundRuns, Supervisor, Tree};
use crate::text::echo;
use crate::work::Control;

const DEFAULT_SECONDS: usize = 300;
/// A longer time-out would overflow the clock.
const MOST_SECONDS: usize = 30 * 24 * 3600;
/// Kept free in a run's answer for a warning that is put before it.
const WARNING_BYTES: usize = 150;

/// Each result is an answer's text or an error's.
static RUNS: BackgroundRuns<Result<String, String>> = BackgroundRuns::empty();

/// What a run may use. It borrows nothing from the call, which it may outlast.
pub struct Setting<'a> {
    pub root: &'a Root,
    pub log_folder: PathBuf,
    pub seconds: usize,
    pub supervisor: Supervisor<'a>,
}

/// Runs what `prepare` makes of the workspace. For a client that would cancel a long call, it
/// answers in time that the run goes on, and a call with the same `identity` then picks it up.
pub fn run<Work>(
    call: &Call,
    identity: String,
    timeout_seconds: Option<usize>,
    prepare: impl FnOnce(&mut Answer) -> Result<Work>,
) -> Result<Answer>
where
    Work: FnOnce(Answer, &Setting) -> Result<Answer> + Send + 'static,
{
    let seconds = timeout_seconds.unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS);
    let (root, log_folder) = (call.workspace.run_root(), call.workspace.run_log_folder());
    let supervise = move |work: Work, answer: Answer, control: &Control| {
        let started = Instant::now();
        let supervisor = Supervisor {
            deadline: started + Duration::from_secs(seconds as u64),
            is_cancelled: &|| control.is_cancelled(),
            progress: &|line| control.report(started.elapsed().as_secs(), None, line),
        };
        work(answer, &Setting { root: &root, log_folder, seconds, supervisor })
    };
    let mut answer = call.answer();
    let Some(deadline) = call.patience().map(|patience| Instant::now() + patience) else {
        return supervise(prepare(&mut answer)?, answer, call.control);
    };

    let key = format!("{} {identity}", call.workspace.path().display());
    let earlier = RUNS.get(&key);
    let is_outdated =
        earlier.as_ref().is_some_and(|run| with_tree(call, |tree| run.is_outdated(tree)));
    let mut warning = "";
    let run = match earlier {
        Some(run) if !is_outdated => run,
        // A run that writes source files would otherwise start again for ever.
        Some(run) if run.is_second_try => {
            warning = "Source files have changed since this run began, so it may be out of date.\n";
            run
        }
        earlier => {
            earlier.inspect(|run| RUNS.end(run));
            let limit = call.max_output();
            let mut answer = Answer::new(limit - WARNING_BYTES.min(limit / 4));
            let work = prepare(&mut answer)?;
            let work = move |control: &Control| {
                let outcome = catch_unwind(AssertUnwindSafe(|| supervise(work, answer, control)));
                let outcome =
                    outcome.unwrap_or_else(|_| Err(anyhow!("the tool met a fault of its own.")));
                outcome.map(Answer::finish).map_err(|error| format!("{error:#}"))
            };
            with_tree(call, |tree| RUNS.start(&key, tree, is_outdated, work))?
        }
    };
    match RUNS.wait(&run, deadline, call.control)? {
        Some(result) => {
            answer.push_verbatim(&[warning, &result.map_err(|error| anyhow!(error))?].concat())
        }
        None => {
            let restart = if is_outdated && warning.is_empty() {
                "Source files changed, so it began again. "
            } else {
                ""
            };
            answer.push(format!(
                "It is still running, after {} s, and has no result yet. {restart}Make the same call again to wait for it.",
                run.elapsed().as_secs()
            ));
            if !run.last_line().is_empty() {
                answer.push(format!("Last output: {}", echo(&run.last_line(), LINE_BYTES)));
            }
        }
    }
    Ok(answer)
}

/// The snapshot is let go before a run starts, since it keeps old segments alive.
pub fn with_tree<T>(call: &Call, work: impl FnOnce(Tree) -> T) -> T {
    call.workspace.with_test_tree(&call.workspace.snapshot(), work)
}

/// What `changed` means. `instead` names the argument that works without git.
pub fn uncommitted(call: &Call, instead: &str) -> Result<(crate::git::Repository, Changes)> {
    let advise = |error| anyhow!("changed needs git: {error:#} Or give {instead} instead.");
    let repository = call.workspace.repository("", call.control).map_err(advise)?;
    let repository = repository.with_context(|| {
        format!("changed needs a git repository, and this is none. Give {instead} instead.")
    })?;
    let changes = repository.uncommitted().map_err(advise)?;
    Ok((repository, changes))
}
