//! Running git with everything turned off that could write, fetch or start another program.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Repository;
use crate::text::clip;

const MOST_OUTPUT_BYTES: u64 = 512 << 20;
const POLL: Duration = Duration::from_millis(20);

/// These would point git at another repository, or change what a path means.
const INHERITED: [&str; 9] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    // `git config` would list this file alone, and so hide the filters to turn off.
    "GIT_CONFIG",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_DIFF_OPTS",
];

impl Repository {
    /// The output of a command that must succeed.
    pub(super) fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.run_with_input(arguments, Vec::new())
    }

    pub(super) fn run_with_input(
        &self,
        arguments: &[impl AsRef<OsStr>],
        input: Vec<u8>,
    ) -> Result<Vec<u8>> {
        let output = self.output(arguments, input)?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(&output)) }
    }

    /// The first line of a command whose exit status 1 means that there is no such thing.
    pub(super) fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.output(arguments, Vec::new())?;
        match output.status.code() {
            Some(0) => Ok(String::from_utf8_lossy(&output.stdout).lines().next().map(Into::into)),
            Some(1) => Ok(None),
            _ => Err(failure(&output)),
        }
    }

    fn command(&self) -> Result<Command> {
        let program = which::which_global("git").map_err(|_| {
            anyhow!("git is not on the server's PATH. Install it, or add its folder to PATH in the client's settings for this server.")
        })?;
        let mut command = Command::new(program);
        command.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]);
        command.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
        // Status would run a clean filter on each file that it compares.
        for filter in self.config.subsections("filter") {
            for key in ["clean", "smudge", "process", "required"] {
                // `-c` ends a key at its first `=`. The other form needs git 2.31.
                match filter.contains('=') {
                    true => command.arg(format!("--config-env=filter.{filter}.{key}=NOTHING")),
                    false => command.args(["-c", &format!("filter.{filter}.{key}=")]),
                };
            }
        }
        for variable in INHERITED {
            command.env_remove(variable);
        }
        // A partial clone would fetch what it lacks, by a command of its choosing.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        command.env("NOTHING", "").env("LC_ALL", "C").current_dir(&self.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(command)
    }

    fn output(&self, arguments: &[impl AsRef<OsStr>], input: Vec<u8>) -> Result<Output> {
        let mut child = self.command()?.args(arguments).spawn().context("cannot start git")?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (sender, receiver) = channel();
        // Each pipe has a thread, since git stops while any one of them is full.
        let exchange = move || {
            let streams = thread::scope(|scope| {
                if let Some(mut stdin) = stdin.filter(|_| !input.is_empty()) {
                    scope.spawn(move || stdin.write_all(&input));
                }
                let errors = scope.spawn(|| read_all(stderr));
                (read_all(stdout), errors.join().unwrap_or_default())
            });
            sender.send(streams).ok();
        };
        let streams = thread::Builder::new().name("git".into()).spawn(exchange);
        let streams = streams.context("cannot wait for git").and_then(|_| {
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(streams) => return Ok(streams),
                    Err(RecvTimeoutError::Disconnected) => bail!("cannot read git's answer."),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                ensure!(!self.control.is_cancelled(), "the call was cancelled.");
                ensure!(Instant::now() < self.deadline, "git did not answer in time.");
            }
        });
        if streams.is_err() {
            child.kill().ok();
        }
        let (status, (stdout, stderr)) = (child.wait()?, streams?);
        ensure!(
            (stdout.len() as u64) < MOST_OUTPUT_BYTES,
            "git's answer is too large. Ask for less."
        );
        Ok(Output { status, stdout, stderr })
    }
}

fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes).ok();
    }
    bytes
}

fn failure(output: &Output) -> anyhow::Error {
    let said = String::from_utf8_lossy(&output.stderr);
    if said.contains("safe.directory") {
        return anyhow!(
            "git refuses this repository, which belongs to another user. The user can allow it with `git config --global --add safe.directory FOLDER`."
        );
    }
    let reason =
        said.lines().find_map(|it| it.strip_prefix("fatal: ").or(it.strip_prefix("error: ")));
    match reason.or(said.lines().next()) {
        Some(reason) => anyhow!("git says: {}.", clip(reason.trim_end_matches('.'), 300)),
        None => anyhow!("git failed with {}.", output.status),
    }
}
