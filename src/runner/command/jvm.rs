//! Maven and Gradle, narrowed from a path to a module and its classes.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{Plan, Selection, missing_path};
use crate::fs::{relative_to, stem};
use crate::runner::framework::Ecosystem;
use crate::runner::invocation::path_argument;
use crate::runner::toolchain::jvm;
use crate::runner::{Framework, Tree};
use crate::text::pattern;

pub(super) fn build(
    plan: &mut Plan,
    tree: Tree,
    selections: &[Selection],
    args: &[String],
) -> Result<()> {
    let is_maven = plan.project.framework == Framework::Maven;
    let mut filters = Vec::new();
    for selection in selections {
        filters.extend(filter(*selection, is_maven)?);
    }
    if is_maven {
        maven(plan, tree, &filters);
    } else {
        gradle(plan, tree, &filters);
    }
    plan.command.add(args);

    let reports = if is_maven { "target/surefire-reports" } else { "build/test-results" };
    for module in modules(tree, &plan.command.folder) {
        let module = tree.path(&module);
        plan.report_folders.push(module.join(reports));
        let sources = ["test/java", "main/java", "test/kotlin", "main/kotlin", "test/groovy"];
        plan.source_folders.extend(sources.map(|folder| module.join("src").join(folder)));
    }
    plan.source_folders.retain(|folder| folder.is_dir());
    Ok(())
}

fn maven(plan: &mut Plan, tree: Tree, filters: &[String]) {
    plan.command.add_reporting(["--batch-mode"]);
    plan.command.add(["test"]);
    // A module is built from the top, so that it sees its siblings as they are now.
    let module = &plan.project.folder;
    let top = jvm::maven_top(tree, module);
    plan.command.program = jvm::maven(tree, top);
    if top != module {
        let path = path_argument(relative_to(module, top).unwrap_or_default());
        plan.command.add(["-pl", &path, "-am"]);
        if !filters.is_empty() {
            plan.command.add(["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]);
        }
        plan.command.folder = top.to_owned();
    }
    if !filters.is_empty() {
        plan.command.add([format!("-Dtest={}", filters.join(","))]);
    }
}

fn gradle(plan: &mut Plan, tree: Tree, filters: &[String]) {
    plan.command.program = jvm::gradle(tree, &plan.project.folder);
    plan.command.add_reporting(["--console=plain"]);
    // A daemon would outlive the run, and tests that are up to date would write no report.
    plan.command.add(["--no-daemon", "--continue", "cleanTest", "test"]);
    plan.command.add(filters.iter().map(|filter| format!("--tests={filter}")));
}

/// The build tool's pattern for some classes; `None` for a folder that holds all of them.
fn filter(selection: Selection, is_maven: bool) -> Result<Option<String>> {
    let (path, is_file, name) = match selection {
        Selection::Path { path, is_file, name } => (path, is_file, name),
        Selection::Selector(selector) => {
            if selector.starts_with("src/")
                || (selector.contains('/')
                    && !selector.contains('*')
                    && Ecosystem::of(selector).is_some())
            {
                return Err(missing_path(selector));
            }
            // Answers write `Class.method`, which Maven spells `Class#method`.
            let method = pattern!(r"^((?:\w+\.)*[A-Z][\w$]*)[.#]([a-z]\w*)$");
            let spelling = if is_maven && !selector.ends_with(".java") { "$1#$2" } else { "$1.$2" };
            return Ok(Some(method.replace(selector, spelling).into_owned()));
        }
    };
    let Some(sources) = pattern!(r"(?:^|/)src/[^/]+/(?:java|kotlin|groovy|scala)/").find(path)
    else {
        if is_file && Ecosystem::of(path) == Some(Ecosystem::Jvm) {
            return Ok(Some(stem(path).to_owned()));
        }
        if name.is_some() {
            bail!(
                "a test name needs its class. Pass the class's file before ::, or Class.method alone."
            );
        }
        return Ok(None);
    };
    let qualified = &path[sources.end()..];
    let class = qualified.rsplit_once('.').map_or(qualified, |(class, _)| class).replace('/', ".");
    Ok(Some(match (is_file, name) {
        (true, Some(name)) => format!("{class}{}{name}", if is_maven { '#' } else { '.' }),
        (true, None) => class,
        (false, _) if is_maven => format!("{qualified}/**/*"),
        (false, _) => format!("{class}.*"),
    }))
}

/// `folder` and the folders below it that have sources of their own.
fn modules(tree: Tree, folder: &str) -> BTreeSet<String> {
    let inside = tree.files_in(folder);
    let with_sources = inside.filter_map(|file| file.split_once("/src/")).map(|(module, _)| module);
    let modules: BTreeSet<&str> = with_sources.chain([folder]).collect();
    modules.into_iter().map(str::to_owned).collect()
}
