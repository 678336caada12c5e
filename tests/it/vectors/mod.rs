//! Vectors, made by a mock of the hosted APIs, by a toy model, and by the real local one.

mod building;
mod hub;
mod local;
mod mock;
mod privacy;
mod providers;
mod release;
mod searching;
mod store;
mod worktrees;

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::harness::{Project, Server, eventually, files_below};
use mock::{Api, KEY, Mock};

/// Four chunks. No query in these tests shares a word with the file that it should find.
const FILES: [(&str, &str); 3] = [
    ("garage.py", "def park(automobile):\n    return automobile.stop()\n"),
    (
        "kennel.py",
        "def feed(hound):\n    return hound.eat()\n\n\ndef walk(lead):\n    lead.pull()\n",
    ),
    ("port.py", "def moor(vessel):\n    return vessel.tie()\n"),
];
/// The texts of one request, and the requests at once.
const BATCH: usize = 64;
const IN_FLIGHT: usize = 4;

/// A project whose embedder is a mock.
struct Rig {
    project: Project,
    mock: Mock,
    api: Api,
}

impl Rig {
    fn new(api: Api) -> Self {
        Self { project: Project::new(&FILES), mock: Mock::start(api), api }
    }

    /// With vectors stored, no server running, and a mock that remembers nothing.
    fn built() -> Self {
        let rig = Self::new(Api::OpenAi);
        build(&mut rig.serve());
        rig.mock.with(std::mem::take);
        rig
    }

    /// Adds this many chunks, all different, ten to a file.
    fn add_functions(&self, count: usize) {
        let numbers: Vec<usize> = (0..count).collect();
        for (file, numbers) in numbers.chunks(10).enumerate() {
            let function = |&n: &usize| {
                let word = |salt: usize| char::from(b'a' + (n / salt % 26) as u8);
                format!("def step_{n}():\n    return {}({})\n", word(1), word(26))
            };
            let text: String = numbers.iter().map(function).collect();
            self.project.write(&format!("many/part_{file:03}.py"), text);
        }
    }

    fn command(&self) -> Command {
        let mut command = self.project.command();
        command.args(["--embedding-url", &self.mock.url]);
        match self.api {
            Api::Jina => command.args(["--jina-api-key", KEY]),
            Api::OpenAi => command.args(["--openai-api-key", KEY]),
            Api::LlamaCpp => &mut command,
        };
        command
    }

    fn serve(&self) -> Server {
        Server::start(self.command())
    }

    /// Without what differs from run to run.
    fn masked(&self, answer: &str) -> String {
        let answer = answer.replace(&self.mock.url, "URL");
        let mask = |line| if str::starts_with(line, "size: ") { "size: …" } else { line };
        answer.lines().map(mask).collect::<Vec<_>>().join("\n")
    }
}

/// Waits for the end of the build, however slow the machine.
#[track_caller]
fn build(server: &mut Server) -> String {
    let answer = server.ok("build_vector_index", json!({}));
    wait_for_state(server, "ready");
    answer
}

#[track_caller]
fn status(server: &mut Server) -> String {
    server.ok("vector_index_status", json!({}))
}

#[track_caller]
fn wait_for_state(server: &mut Server, state: &str) -> String {
    let (first_line, mut answer) = (format!("state: {state}\n"), String::new());
    eventually(&first_line, || {
        answer = status(server);
        answer.starts_with(&first_line)
    });
    answer
}

#[track_caller]
fn search(server: &mut Server, query: &str) -> String {
    server.ok("semantic_search", json!({"query": query}))
}

#[track_caller]
fn assert_finds(server: &mut Server, query: &str, path: &str) {
    let answer = search(server, query);
    let is_hit = |line: &&str| line.split_once(".py:").is_some_and(|(name, _)| !name.contains(' '));
    assert!(answer.lines().find(is_hit).is_some_and(|hit| hit.starts_with(path)), "{answer}");
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// The store's files with this suffix.
fn stored(project: &Project, suffix: &str) -> Vec<PathBuf> {
    let mut files = files_below(&project.cache().join("vectors"));
    files.retain(|path| path.extension().is_some_and(|own| own == suffix));
    files
}
