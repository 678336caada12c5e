//! A temporary project, and the server run on it.

mod fixture;
mod run;
mod server;
mod transcript;
#[cfg(unix)]
mod unix;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use fixture::{fixture, packed_tree};
pub use server::Server;
use tempfile::TempDir;

/// A workspace with a home folder of its own beside it.
pub struct Project {
    _folder: TempDir,
    base: PathBuf,
    pub root: PathBuf,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::at("ws", files)
    }

    /// With the workspace at `place` under the temporary folder.
    pub fn at(place: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("moatless-test").tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let project = Self { root: base.join(place), base, _folder: folder };
        fs::create_dir_all(&project.root).unwrap();
        fs::create_dir_all(project.home()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn home(&self) -> PathBuf {
        self.base.join("home")
    }

    pub fn cache(&self) -> PathBuf {
        self.base.join("cache")
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn bytes(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap()
    }

    pub fn text(&self, relative: &str) -> String {
        String::from_utf8(self.bytes(relative)).unwrap()
    }

    /// `text` with `mark` for the temporary folder, and `/` between the parts of each path below it.
    pub fn masked(&self, text: &str, mark: &str) -> String {
        let mut pieces = text.split(self.base.to_str().unwrap());
        let mut masked = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (path, rest) = piece.split_at(piece.find([' ', '\n']).unwrap_or(piece.len()));
            masked.extend([mark, &path.replace(std::path::MAIN_SEPARATOR, "/"), rest]);
        }
        masked
    }

    /// The binary, set to this workspace and cache, with nothing of the user's but `PATH`.
    pub fn command(&self) -> Command {
        let mut command = self.isolated(program());
        command.env("MOATLESS_WORKSPACE", &self.root).env("MOATLESS_CACHE_DIR", self.cache());
        command
    }

    pub fn serve(&self) -> Server {
        Server::start(self.command())
    }

    pub fn serve_with(&self, variables: &[(&str, &str)]) -> Server {
        let mut command = self.command();
        command.envs(variables.iter().copied());
        Server::start(command)
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) {
        let mut git = self.isolated("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(["-c", "init.defaultBranch=main"]).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Makes it a repository if it is none, and commits everything.
    pub fn commit(&self) {
        self.git(&["init"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Work"]);
    }

    /// `program`, in the workspace, with nothing of the user's but `PATH` and Windows' own folders.
    pub fn isolated(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.home()).current_dir(&self.root);
        if cfg!(windows) {
            // Without these, Windows names the real user's folders.
            command.env("USERPROFILE", self.home());
            command.envs(["APPDATA", "LOCALAPPDATA"].map(|name| (name, self.home().join(name))));
        }
        for name in ["PATH", "SystemRoot", "TEMP"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
    }
}

/// The binary under test. Cargo's path for it lacks the drive when the tests run under Wine.
pub fn program() -> PathBuf {
    std::path::absolute(env!("CARGO_BIN_EXE_moatless-mcp")).unwrap()
}

/// Every file below `folder`.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Polls until `condition` holds. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed() < server::PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
