//! From a checker and some paths to the command that checks them.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Check, Checker, SetUp};
use crate::fs::{file_name, parent, relative_to};
use crate::runner::invocation::{Argument, Invocation, Program, path_argument};
use crate::runner::toolchain::javascript::{self, Package};
use crate::runner::toolchain::python::Environment;
use crate::runner::toolchain::{cargo, jvm};
use crate::runner::tree::existing;
use crate::runner::{Tree, manifest};
use crate::text::pattern;

const MOST_TOPS_NAMED: usize = 20;

/// `paths` start at the workspace's root. None means the whole project.
pub(super) fn build(tree: Tree, set_up: SetUp, paths: &[&str]) -> Result<Vec<Check>> {
    let (folder, checker) = (set_up.folder.as_str(), set_up.checker);
    let paths = paths.iter().filter_map(|path| relative_to(path, folder));
    let paths: Vec<String> = paths.filter(|it| !it.is_empty()).map(path_argument).collect();
    let mut base = tree.path(folder);
    let command = match checker {
        Checker::Tsc => return Ok(typescript(tree, folder)),
        Checker::Cargo | Checker::Clippy => {
            base = cargo::workspace_root(&base).to_owned();
            rust(tree, folder, checker)
        }
        Checker::Eslint => eslint(tree, folder, &paths),
        Checker::Biome => biome(tree, folder, paths),
        Checker::Mypy | Checker::Pyright | Checker::Ty | Checker::Ruff => {
            python(tree, &set_up, &paths)?
        }
        Checker::GoVet => go(tree, folder, paths.first()),
        Checker::Maven => {
            let top = jvm::maven_top(tree, folder);
            let mut command = Invocation::new(top, jvm::maven(tree, top));
            command.add_reporting(["--batch-mode"]);
            command.add(["--offline", "test-compile"]);
            if let Some(module) = relative_to(folder, top).filter(|it| !it.is_empty()) {
                command.add(["-pl", &path_argument(module), "-am"]);
            }
            command
        }
        Checker::Gradle => {
            let mut command = Invocation::new(folder, jvm::gradle(tree, folder));
            command.add_reporting(["--console=plain"]);
            command.add(["--offline", "--no-daemon", "--continue", "testClasses"]);
            command
        }
    };
    Ok(vec![Check { set_up, command, base }])
}

fn rust(tree: Tree, folder: &str, checker: Checker) -> Invocation {
    let mut command = Invocation::new(folder, Program::OnPath("cargo"));
    command.add([if checker == Checker::Clippy { "clippy" } else { "check" }]);
    if cargo::Manifest::read(tree, folder).needs_workspace_flag() {
        command.add(["--workspace"]);
    }
    command.add(["--all-targets", "--keep-going", "--offline"]);
    command.add_reporting(["--message-format=json"]);
    command.set("CARGO_TERM_COLOR", "never");
    command.set("RUSTUP_AUTO_INSTALL", "0");
    command
}

fn go(tree: Tree, folder: &str, path: Option<&String>) -> Invocation {
    let mut command = Invocation::new(folder, Program::OnPath("go"));
    let packages = match path {
        Some(file) if tree.has(folder, file) => format!("./{}", parent(file)),
        Some(below) => format!("./{below}/..."),
        None => "./...".to_owned(),
    };
    // With `-json`, it exits with 0 whatever it finds, and still prints type errors as text.
    command.add(["vet", &packages]);
    command.set("GOPROXY", "off");
    command
}

fn python(tree: Tree, SetUp { folder, checker }: &SetUp, paths: &[String]) -> Result<Invocation> {
    let environment = Environment::existing(tree, folder);
    let name = match checker {
        Checker::Pyright if environment.has("basedpyright") => "basedpyright",
        _ => checker.name(),
    };
    let mut command = environment.program(folder, name)?;
    // A checker from outside the environment has to be told where the project's packages are.
    let interpreter = environment.interpreter().filter(|_| !environment.has(name));
    let interpreter = interpreter.map(|path| path.display().to_string());
    match checker {
        Checker::Mypy => {
            // Its JSON lacks the count of files, and older versions lack the JSON.
            command.add_reporting(["--no-pretty", "--no-color-output", "--error-summary"]);
            command.add_reporting(["--hide-error-context", "--no-install-types"]);
            command.add(interpreter.map(|path| format!("--python-executable={path}")));
            if paths.is_empty() && !mypy_names_its_files(tree, folder) {
                command.add(["."]);
            }
        }
        Checker::Pyright => {
            if let Some(program) = javascript::installed(tree, folder, name) {
                command.program = Program::At(program);
            }
            command.add_reporting(["--outputjson"]);
            command.add(interpreter.iter().flat_map(|path| ["--pythonpath", path]));
        }
        Checker::Ty => {
            command.add(["check"]);
            command.add_reporting(["--output-format=concise"]);
        }
        _ => {
            command.add(["check"]);
            // A project may set `fix` or `fix-only` in its configuration.
            command.add_reporting(["--no-fix", "--no-fix-only", "--no-cache", "--force-exclude"]);
            command.add_reporting(["--output-format=json"]);
            command.arguments.push(Argument::ReportFile("--output-file="));
        }
    }
    command.add(paths);
    Ok(command)
}

fn mypy_names_its_files(tree: Tree, folder: &str) -> bool {
    let section = pattern!(r"(?ms)^\[(?:tool\.)?mypy\]\s*$(.*?)(?:^\[|\z)");
    let files = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"].into_iter();
    let mut sections =
        files.filter_map(|it| Some(section.captures(&tree.text(folder, it))?[1].to_owned()));
    sections
        .next()
        .is_some_and(|it| pattern!(r"(?m)^\s*(files|packages|modules)\s*[=:]").is_match(&it))
}

fn node_program(tree: Tree, folder: &str, name: &'static str) -> Invocation {
    let program = javascript::installed(tree, folder, name);
    Invocation::new(folder, program.map_or(Program::OnPath(name), Program::At))
}

fn biome(tree: Tree, folder: &str, mut paths: Vec<String>) -> Invocation {
    let mut command = node_program(tree, folder, "biome");
    command.add(["lint"]);
    // Its JSON is marked as experimental, and has changed between versions.
    command.add_reporting(["--reporter=github", "--max-diagnostics=none", "--colors=off"]);
    // Given the whole folder, it passes on its own configuration file although it ignores all else.
    if paths.is_empty() {
        let sources =
            tree.files_in(folder).filter(|it| Checker::Biome.reads(it) && !it.contains(".json"));
        let tops: BTreeSet<&str> =
            sources.filter_map(|it| relative_to(it, folder)?.split('/').next()).collect();
        paths.extend(
            tops.iter().filter(|_| tops.len() <= MOST_TOPS_NAMED).map(|top| path_argument(top)),
        );
    }
    command.add(paths);
    command
}

/// Takes the folders and the configuration that the project's `lint` script gives, and no other option.
fn eslint(tree: Tree, folder: &str, paths: &[String]) -> Invocation {
    let mut command = node_program(tree, folder, "eslint");
    command.add_reporting(["--format=json"]);
    command.arguments.push(Argument::ReportFile("--output-file="));
    let package = Package::read(tree, folder);
    let script = package.0["scripts"]["lint"].as_str().unwrap_or_default();
    let own = pattern!(r"(?:^|&&|;)\s*eslint ([^&|;]*)").captures(script);
    let own = own.map_or("", |found| found.extract::<1>().1[0]);
    let mut words = own.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let mut targets = Vec::new();
    while let Some(word) = words.next() {
        match word.split('=').next().unwrap_or(word) {
            "--ext" | "--config" | "-c" | "--ignore-path" | "--ignore-pattern" => {
                command.add([word]);
                command.add(if word.contains('=') { None } else { words.next() });
            }
            option if option.starts_with('-') => {}
            _ if word.contains('*') || tree.path(folder).join(word).exists() => targets.push(word),
            _ => {}
        }
    }
    match (paths, &targets[..]) {
        ([], []) => command.add(["."]),
        ([], _) => command.add(targets),
        _ => command.add(paths),
    }
    command
}

/// A check for the folder's `tsconfig.json`, and one for each project that it refers to. Left to
/// itself, tsc passes a file that only has references without checking anything.
fn typescript(tree: Tree, folder: &str) -> Vec<Check> {
    let mut ahead = vec![crate::fs::join(folder, "tsconfig.json")];
    let (mut seen, mut checks) = (BTreeSet::new(), Vec::new());
    while let Some(path) = ahead.pop() {
        if !seen.insert(path.clone()) {
            continue;
        }
        let (config, folder) = (manifest::json(&tree.path(&path)), parent(&path));
        let references = config["references"].as_array().into_iter().flatten().rev();
        let known = ahead.len();
        ahead.extend(references.filter_map(|reference| {
            let place = tree.path(folder).join(reference["path"].as_str()?);
            existing(tree.root, &if place.is_dir() { place.join("tsconfig.json") } else { place })
        }));
        let is_empty = |key| config[key].as_array().map(Vec::is_empty);
        let has_no_files = matches!(
            (is_empty("files"), is_empty("include")),
            (Some(true), None | Some(true)) | (None, Some(true))
        );
        if has_no_files && ahead.len() > known {
            continue;
        }
        // Only vue-tsc knows the types of single-file components.
        let is_vue = javascript::installed(tree, folder, "vue-tsc").is_some();
        let mut command = node_program(tree, folder, if is_vue { "vue-tsc" } else { "tsc" });
        command.add(["--noEmit"]);
        if file_name(&path) != "tsconfig.json" {
            command.add(["--project", &path_argument(file_name(&path))]);
        }
        // An incremental project would write its notes into the workspace.
        command.add_reporting([
            "--pretty",
            "false",
            "--listFiles",
            "--incremental",
            "--tsBuildInfoFile",
        ]);
        command.arguments.push(Argument::ReportFile(""));
        let set_up = SetUp { folder: folder.to_owned(), checker: Checker::Tsc };
        checks.push(Check { set_up, command, base: tree.path(folder) });
    }
    checks
}
