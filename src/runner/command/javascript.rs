//! Jest, Vitest, Mocha, Node's and Bun's own runners, and plain test scripts.

use anyhow::{Result, bail, ensure};

use super::{Plan, Selection, missing_path};
use crate::fs::{join, relative_to, stem};
use crate::runner::framework::Ecosystem;
use crate::runner::invocation::{Argument, Program, path_argument};
use crate::runner::toolchain::javascript::{Package, installed, package_manager};
use crate::runner::{Framework, Tree};
use crate::syntax::is_test_file;
use crate::text::pattern;

/// Node's options whose value may be the next word.
const NODE_OPTIONS_WITH_VALUE: [&str; 12] = [
    "--import",
    "--require",
    "-r",
    "--loader",
    "--experimental-loader",
    "--env-file",
    "--conditions",
    "-C",
    "--test-reporter",
    "--test-reporter-destination",
    "--test-concurrency",
    "--test-timeout",
];

pub(super) fn build(
    plan: &mut Plan,
    tree: Tree,
    selections: &[Selection],
    args: &[String],
) -> Result<()> {
    let package = Package::read(tree, &plan.project.folder);
    let through_script = !start_directly(plan, tree, &package, !selections.is_empty());
    if through_script {
        ensure!(
            package.script().is_some(),
            "package.json has no test script, and {} is not in node_modules. Install the project's dependencies, or add a test script.",
            plan.project.framework
        );
        plan.project.framework = package.script_runner().unwrap_or(Framework::Npm);
        start_script(plan, tree, !(selections.is_empty() && args.is_empty()));
    }
    let runs_once =
        package.script().is_some_and(|script| pattern!(r"vitest run|--run\b").is_match(script));
    if plan.project.framework == Framework::Vitest
        && !(through_script && runs_once)
        && !args.iter().any(|a| a == "--run")
    {
        plan.command.add_reporting(["--run"]);
    }
    add_reporting(plan);
    let repeats_separator = through_script && args.first().is_some_and(|first| first == "--");
    let args = &args[usize::from(repeats_separator)..];
    // Node takes whatever follows the first file for another file.
    if plan.project.framework == Framework::Node {
        plan.command.add(args);
        return add_selections(plan, tree, selections);
    }
    add_selections(plan, tree, selections)?;
    plan.command.add(args);
    Ok(())
}

/// Chooses the runner's own program where the test script would not do, and says whether it did.
fn start_directly(plan: &mut Plan, tree: Tree, package: &Package, is_narrowed: bool) -> bool {
    // A script such as `npm run lint && npm run unit` would not pass a path on to the runner.
    let runner = match plan.project.framework {
        Framework::Npm if !is_narrowed => return false,
        Framework::Npm => package.script_runner().or(package.declared_runner()),
        wanted => Some(wanted),
    };
    let Some(runner) = runner else { return false };
    let (script, is_scripted) = (package.script(), package.script_runner() == Some(runner));
    let installed = |name| installed(tree, &plan.project.folder, name).map(Program::At);
    let (program, words) = match runner {
        // The script's own list of files would run beside the chosen ones.
        Framework::Node if is_scripted => match script
            .filter(|_| is_narrowed)
            .and_then(node_options)
        {
            Some((name, options)) => (installed(name).unwrap_or(Program::OnPath(name)), options),
            None => return false,
        },
        Framework::Node => (Program::OnPath("node"), vec!["--test"]),
        Framework::Bun if script.is_none() => (Program::OnPath("bun"), vec!["test"]),
        Framework::Bun => return false,
        _ => match installed(runner.name()).filter(|_| !is_scripted) {
            Some(program) => (program, Vec::new()),
            None => return false,
        },
    };
    (plan.project.framework, plan.command.program) = (runner, program);
    plan.command.add(words);
    true
}

/// The program and options of a script that is one plain `node --test`, without its files.
fn node_options(script: &str) -> Option<(&'static str, Vec<&str>)> {
    let mut words = script.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let first = words.next().filter(|_| !script.contains(['&', '|', ';', '$', '>']))?;
    let program = ["node", "tsx"].into_iter().find(|name| *name == first)?;
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        if NODE_OPTIONS_WITH_VALUE.contains(&word) {
            options.extend([word, words.next()?]);
        } else if word.starts_with('-') {
            options.push(word);
        }
    }
    Some((program, options))
}

fn start_script(plan: &mut Plan, tree: Tree, has_arguments: bool) {
    let (manager, command) = (package_manager(tree, &plan.project.folder), &mut plan.command);
    command.program = Program::OnPath(manager);
    // `bun test` is another runner, and `pnpm test` refuses options that it does not know.
    command.add(if matches!(manager, "bun" | "pnpm") { &["run", "test"][..] } else { &["test"] });
    command.set("npm_config_update_notifier", "false");
    // npm keeps options for itself up to `--`, which the others would pass on.
    if manager == "npm" && has_arguments {
        command.add(["--"]);
    } else if manager == "npm" {
        command.add_reporting(["--"]);
    }
}

fn add_reporting(plan: &mut Plan) {
    let command = &mut plan.command;
    let (options, report_file): (&[&str], _) = match plan.project.framework {
        Framework::Jest => (&["--watch=false", "--watchAll=false", "--json"], "--outputFile="),
        Framework::Vitest => (&["--reporter=default", "--reporter=json"], "--outputFile.json="),
        Framework::Mocha => (&["--reporter=json"], "--reporter-option=output="),
        // The usual way to tell an unknown runner not to watch.
        _ => return command.set("CI", "true"),
    };
    command.add_reporting(options.iter().copied());
    command.arguments.push(Argument::ReportFile(report_file));
}

fn add_selections(plan: &mut Plan, tree: Tree, selections: &[Selection]) -> Result<()> {
    let framework = plan.project.framework;
    for selection in selections {
        match *selection {
            Selection::Selector(selector) if selector.contains("::") => {
                return Err(missing_path(selector));
            }
            Selection::Selector(selector) => plan.add_selection(selector)?,
            Selection::Path { path, is_file, name } if framework == Framework::Node => {
                name.map(|name| add_name(plan, name)).transpose()?;
                add_path(plan, tree, path, is_file)?;
            }
            Selection::Path { path, is_file, name } => {
                add_path(plan, tree, path, is_file)?;
                name.map(|name| add_name(plan, name)).transpose()?;
            }
        }
    }
    Ok(())
}

fn add_path(plan: &mut Plan, tree: Tree, path: &str, is_file: bool) -> Result<()> {
    let (command, argument) = (&mut plan.command, path_argument(path));
    match plan.project.framework {
        // Jest reads a path as a pattern, which `[id].test.js` or `(group)/` would not match.
        Framework::Jest if path.contains(['[', '(', '+', '$']) => {
            command.add([regex::escape(&argument)])
        }
        Framework::Mocha if !is_file => command.add([&argument, "--recursive"]),
        // A bare `bench` would be a command to Vitest, and match `benchmarks/` too.
        Framework::Jest | Framework::Vitest if !is_file => command.add([argument + "/"]),
        // Bun takes a word without `./` for a part of a file's name.
        Framework::Bun => command.add([format!("./{path}")]),
        // From version 21 on, Node tries to load a folder as a module.
        Framework::Node if !is_file => {
            let folder = join(&plan.project.folder, path);
            let tests = tree.files_in(&folder).filter(|file| is_node_test(file));
            let tests = tests.filter_map(|file| relative_to(file, &plan.project.folder));
            let tests: Vec<String> = tests.map(path_argument).collect();
            ensure!(
                !tests.is_empty(),
                "{folder} holds no file that is named as a test. Give a file as test_path."
            );
            command.add(tests);
        }
        _ => command.add([argument]),
    }
    Ok(())
}

fn is_node_test(file: &str) -> bool {
    Ecosystem::of(file) == Some(Ecosystem::JavaScript)
        && (is_test_file(file) || pattern!(r"^test(-|$)|[-_]test$").is_match(stem(file)))
}

fn add_name(plan: &mut Plan, name: &str) -> Result<()> {
    let escaped = pattern!(r"[\\^$.*+?()\[\]{}|]").replace_all(name, r"\$0");
    // Answers put ` > ` between a suite and its test. So does Vitest 5, where others put a space.
    let pattern = escaped.replace(" > ", "( >)? ");
    let option = match plan.project.framework {
        Framework::Jest | Framework::Vitest => "--testNamePattern",
        Framework::Mocha => "--grep",
        Framework::Node | Framework::Bun => "--test-name-pattern",
        _ => bail!(
            "this test script's runner is unknown, so it cannot select by name. Pass the file as test_path and the runner's own option in args."
        ),
    };
    plan.command.add([format!("{option}={pattern}")]);
    plan.selects_by_name = true;
    Ok(())
}
