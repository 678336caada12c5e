//! Asking git about the workspace, without writing to it or running what it configures.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::read;

const PATIENCE: Duration = Duration::from_secs(10);

pub struct Status {
    /// A branch's name, or the start of a detached commit's.
    pub branch: String,
    pub remotes: Vec<String>,
    /// Git's two-letter code and a workspace-relative path. `None` if git could not tell.
    pub changed: Option<Vec<(String, String)>>,
}

/// `None` outside a repository.
pub fn status(root: &Path) -> Option<Status> {
    let top = root.ancestors().find(|folder| git_dir(folder).is_some())?;
    let head = read_line(&git_dir(top)?.join("HEAD"))?;
    let branch = match head.strip_prefix("ref: ") {
        Some(name) => name.trim_start_matches("refs/heads/").to_owned(),
        None => format!("detached at {}", head.get(..12).unwrap_or(&head)),
    };
    let keys = run(root, &["config", "--null", "--list", "--name-only"], &[]).unwrap_or_default();
    let subsections = |section: &str| {
        let names = keys.split('\0').filter_map(|key| key.strip_prefix(section)?.rsplit_once('.'));
        let mut names: Vec<String> = names.map(|(name, _)| name.to_owned()).collect();
        names.sort();
        names.dedup();
        names
    };
    let changed = (!keys.is_empty()).then(|| changed(root, top, &subsections("filter."))).flatten();
    Some(Status { branch, remotes: subsections("remote."), changed })
}

fn git_dir(folder: &Path) -> Option<PathBuf> {
    let dot_git = folder.join(".git");
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    Some(folder.join(read_line(&dot_git)?.strip_prefix("gitdir: ")?))
}

fn read_line(path: &Path) -> Option<String> {
    let bytes = read(path, 4096).ok()?;
    Some(String::from_utf8_lossy(&bytes).lines().next()?.to_owned())
}

fn changed(root: &Path, top: &Path, filters: &[String]) -> Option<Vec<(String, String)>> {
    // Status would start the file monitor, and a clean filter for each file that it compares.
    let mut overrides = vec![("core.fsmonitor".to_owned(), "")];
    for filter in filters {
        let keys = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
        overrides.extend(keys.map(|(key, value)| (format!("filter.{filter}.{key}"), value)));
    }
    let arguments = [
        "status",
        "--porcelain=v1",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=all",
        "--",
        ".",
    ];
    let listing = run(root, &arguments, &overrides)?;
    let depth = root.strip_prefix(top).ok()?.components().count();
    let entries = listing.split('\0').filter_map(|entry| {
        let path = entry.get(3..)?.splitn(depth + 1, '/').nth(depth)?;
        Some((entry.get(..2)?.trim().to_owned(), super::names::escape(path.as_ref()).into_owned()))
    });
    Some(entries.collect())
}

fn run(root: &Path, arguments: &[&str], overrides: &[(String, &str)]) -> Option<String> {
    let mut command = Command::new(which::which_global("git").ok()?);
    command.arg("--no-optional-locks").args(arguments).current_dir(root);
    for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_PARAMETERS"] {
        command.env_remove(inherited);
    }
    // A partial clone would fetch what it lacks, by a command of its choosing.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    command.env("GIT_CONFIG_COUNT", overrides.len().to_string());
    for (number, (key, value)) in overrides.iter().enumerate() {
        command.env(format!("GIT_CONFIG_KEY_{number}"), key);
        command.env(format!("GIT_CONFIG_VALUE_{number}"), value);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut stdout = child.stdout.take()?;
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = std::io::Read::read_to_end(&mut stdout, &mut bytes);
        let _ = sender.send(bytes);
    });
    let output = receiver.recv_timeout(PATIENCE).inspect_err(|_| drop(child.kill()));
    child.wait().ok().filter(|status| status.success())?;
    Some(String::from_utf8_lossy(&output.ok()?).into_owned())
}
