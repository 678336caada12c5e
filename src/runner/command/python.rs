//! pytest, unittest and Django, in the project's own environment.

use std::path::Path;

use anyhow::Result;

use super::{Plan, Selection, ensure_not_a_path};
use crate::fs::{ancestors, relative_to};
use crate::runner::invocation::{Argument, path_argument};
use crate::runner::toolchain::python::Environment;
use crate::runner::tree::existing;
use crate::runner::{Framework, Project, Tree};

/// The script that runs a Django project's tests, or those of Django itself.
pub fn django_script(folder: &Path) -> Option<&'static str> {
    if folder.join("manage.py").is_file() {
        return Some("manage.py");
    }
    let is_django = folder.join(RUNTESTS).is_file() && folder.join("django/__init__.py").is_file();
    is_django.then_some(RUNTESTS)
}

pub(super) fn build(
    plan: &mut Plan,
    tree: Tree,
    selections: &[Selection],
    args: &[String],
) -> Result<()> {
    let Project { folder, framework } = &plan.project;
    plan.command = Environment::for_tests(tree, folder).python(tree, folder, framework.name())?;
    plan.command.set("PYTHONUNBUFFERED", "1");
    // Python takes bytecode for fresh after an edit of equal size within the same second.
    plan.command.set("PYTHONDONTWRITEBYTECODE", "1");
    match plan.project.framework {
        Framework::Pytest => pytest(plan, tree, selections)?,
        Framework::Django => django(plan, tree, selections)?,
        _ => unittest(plan, tree, selections)?,
    }
    plan.command.add(args);
    Ok(())
}

const RUNTESTS: &str = "tests/runtests.py";

fn pytest(plan: &mut Plan, tree: Tree, selections: &[Selection]) -> Result<()> {
    plan.command.add(["-m", "pytest"]);
    plan.command.arguments.extend([
        Argument::ReportFile("--junitxml="),
        // This older form names each test's file.
        Argument::Reporting("--override-ini=junit_family=xunit1"),
        Argument::Reporting("--override-ini=junit_logging=system-out"),
        Argument::Reporting("--override-ini=junit_log_passing_tests=false"),
        Argument::Reporting("--tb=short"),
    ]);
    // On Windows a run cannot be interrupted, so only its last line can name a test that hung.
    if cfg!(windows) {
        plan.command.add_reporting(["--override-ini=verbosity_test_cases=1"]);
    }
    for selection in selections {
        match *selection {
            Selection::Path { path, is_file: true, name: Some(name) } => {
                plan.command.add([format!("{}::{name}", path_argument(path))]);
            }
            Selection::Path { path, name, .. } => {
                plan.command.add([path_argument(path)]);
                plan.command.add(name.into_iter().flat_map(|name| ["-k", name]));
            }
            Selection::Selector(selector) => {
                ensure_not_a_path(selector)?;
                match node_id(tree, &plan.project.folder, selector) {
                    Some(id) => plan.command.add([id]),
                    None => plan.command.add(["-k", &selector.replace("::", " and ")]),
                }
            }
        }
    }
    Ok(())
}

/// pytest's name for a dotted label such as `tests.test_cart.CartTests`.
fn node_id(tree: Tree, folder: &str, label: &str) -> Option<String> {
    let slashed = label.replace('.', "/");
    ancestors(&slashed).find_map(|module| {
        let file = format!("{module}.py");
        existing(tree.root, &tree.path(folder).join(&file))?;
        Some(path_argument(&file) + &slashed[module.len()..].replace('/', "::"))
    })
}

fn django(plan: &mut Plan, tree: Tree, selections: &[Selection]) -> Result<()> {
    let folder = tree.path(&plan.project.folder);
    let is_django_itself = django_script(&folder) == Some(RUNTESTS);
    if is_django_itself {
        // Workers cannot pass tracebacks back unless tblib is installed.
        plan.command.add([RUNTESTS, "--noinput", "--parallel=1"]);
        plan.command.prepend("PYTHONPATH", folder)?;
    } else {
        plan.command.add(["manage.py", "test", "--noinput"]);
    }
    for selection in selections {
        match *selection {
            Selection::Path { path, name, .. } if is_django_itself => {
                match relative_to(path, "tests") {
                    Some("") => {}
                    Some(path) => plan.add_selection(&label(path, name))?,
                    None => anyhow::bail!(
                        "Django's own tests are under tests/. Pass a path there, or changed=true."
                    ),
                }
            }
            Selection::Path { path, is_file: false, .. } => plan.command.add([path_argument(path)]),
            other => add_label(plan, other)?,
        }
    }
    Ok(())
}

fn unittest(plan: &mut Plan, tree: Tree, selections: &[Selection]) -> Result<()> {
    plan.command.add(["-m", "unittest"]);
    let folder = tree.path(&plan.project.folder);
    let is_package = |path: &str| folder.join(path).join("__init__.py").is_file();
    match *selections {
        // Discovery from the top only enters packages.
        [] => match ["tests", "test"].into_iter().find(|name| folder.join(name).is_dir()) {
            Some(tests) if !is_package(tests) => plan.command.add(["discover", "-s", tests]),
            _ => plan.command.add(["discover"]),
        },
        [Selection::Path { path, is_file: false, name }] => {
            plan.command.add(["discover", "-s", &path_argument(path)]);
            if is_package(path) {
                plan.command.add(["-t", "."]);
            }
            plan.command.add(name.into_iter().flat_map(|name| ["-k", name]));
        }
        _ => {
            // Discovery puts a folder that is no package on the path, and its tests rely on that.
            let file = selections.first().and_then(|selection| match *selection {
                Selection::Path { path, .. } => Some(path),
                Selection::Selector(label) => relative_to(
                    tree.file_named_by(label, Some(Framework::Unittest))?,
                    &plan.project.folder,
                ),
            });
            if let Some(top) =
                file.and_then(|file| ancestors(file).skip(1).find(|f| !is_package(f)))
            {
                plan.command.prepend("PYTHONPATH", folder.join(top))?;
            }
            for selection in selections {
                add_label(plan, *selection)?;
            }
        }
    }
    Ok(())
}

fn add_label(plan: &mut Plan, selection: Selection) -> Result<()> {
    match selection {
        Selection::Path { path, name, .. } => plan.add_selection(&label(path, name)),
        Selection::Selector(selector) => {
            ensure_not_a_path(selector)?;
            plan.add_selection(selector)
        }
    }
}

/// `shop/tests.py` and `CartTests::test_total` make `shop.tests.CartTests.test_total`.
fn label(path: &str, name: Option<&str>) -> String {
    let module = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
    match name {
        Some(name) => format!("{module}.{}", name.replace("::", ".")),
        None => module,
    }
}
