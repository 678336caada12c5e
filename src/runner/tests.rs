//! From a tree of files and a `test_path` to a command, without running anything.

use anyhow::Result;

use super::*;
use crate::fs::{Policy, Root};

pub(super) type Files<'a> = &'a [(&'a str, &'a str)];

pub(super) fn with_tree<T>(files: Files, then: impl FnOnce(Tree) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    for (path, text) in files {
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    let files: Vec<&str> = files.iter().map(|(path, _)| *path).collect();
    let policy = Policy {
        allow_hidden: true,
        allow_version_control: true,
        forbidden_dirs: Vec::new(),
        max_file_size: u64::MAX,
        private_dirs: Vec::new(),
    };
    then(Tree { root: &Root::new(&root, policy).unwrap(), files: &files })
}

/// Each case is a `test_path` and `folder$ command`, or the start of an error.
#[track_caller]
fn check(files: Files, cases: &[(&str, &str)]) {
    with_tree(files, |tree| {
        for (test_path, expected) in cases {
            let command = || -> Result<String> {
                let target = Target::parse(tree.root, test_path)?;
                let plan = Plan::new(tree, tree.project_for(&target, None)?, &[target], &[])?;
                Ok(format!("{}$ {}", plan.command.folder, plan.command.line(tree.root)))
            };
            let expected = &expected.replace('\'', if cfg!(windows) { "\"" } else { "'" });
            match command() {
                Ok(line) => assert_eq!(line.replace("python3 ", "python "), *expected),
                Err(error) => assert!(error.to_string().contains(expected), "{test_path}: {error}"),
            }
        }
    });
}

#[test]
fn pytest_takes_paths_ids_labels_and_names() {
    check(
        &[("pytest.ini", ""), ("tests/test_a.py", ""), ("-x.py", "")],
        &[
            ("", "$ python -m pytest"),
            ("./tests/", "$ python -m pytest tests"),
            ("tests/test_a.py::T::t[a/b]", "$ python -m pytest 'tests/test_a.py::T::t[a/b]'"),
            ("tests.test_a.T.t", "$ python -m pytest tests/test_a.py::T::t"),
            ("test_total", "$ python -m pytest -k test_total"),
            ("./-x.py", "$ python -m pytest ./-x.py"),
            ("tests/test_b.py", "does not exist"),
            ("--version", "would be read as an option"),
            (" @arguments", "would be read as an option"),
            (".::--version", "would be read as an option"),
            ("../elsewhere", "outside the workspace"),
            ("tests/new/../../../x.py", "outside the workspace"),
            ("/no/such/test_a.py::t", "outside the workspace"),
        ],
    );
}

#[cfg(unix)]
#[test]
fn a_monorepo_runs_the_nearest_project_in_its_own_environment() {
    check(
        &[
            (".venv/bin/python", ""),
            ("api/manage.py", ""),
            ("api/shop/tests.py", ""),
            ("api/package.json", r#"{"scripts": {"test": "jest"}}"#),
            ("api/static/[id].test.js", ""),
            ("tool/go.mod", "module example.com/tool"),
            ("tool/a/a_test.go", "func TestA(t *T) {}\nfunc TestB(t *T) {}"),
        ],
        &[
            ("", "several projects: django in api/, jest in api/, go in tool/."),
            ("api", "api$ ../.venv/bin/python manage.py test --noinput"),
            (
                "shop.tests.Cart",
                "api$ ../.venv/bin/python manage.py test --noinput shop.tests.Cart",
            ),
            (
                "api/shop/tests.py::Cart::t",
                "api$ ../.venv/bin/python manage.py test --noinput shop.tests.Cart.t",
            ),
            ("api/static", "api$ npm test -- static/"),
            (
                "api/static/[id].test.js::a > b?",
                r"api$ npm test -- 'static/\[id\]\.test\.js' '--testNamePattern=a( >)? b\?'",
            ),
            ("tool/...", "tool$ go test ./..."),
            ("tool/a/a_test.go", "tool$ go test '-run=^(TestA|TestB)$' ./a"),
        ],
    );
}

#[test]
fn django_itself_has_its_own_script() {
    check(
        &[("django/__init__.py", ""), ("tests/runtests.py", ""), ("tests/auth/test_forms.py", "")],
        &[
            (
                "tests/auth/test_forms.py",
                "$ python tests/runtests.py --noinput --parallel=1 auth.test_forms",
            ),
            ("auth", "$ python tests/runtests.py --noinput --parallel=1 auth"),
        ],
    );
}

#[test]
fn cargo_narrows_to_a_target_and_a_module() {
    check(
        &[
            ("Cargo.toml", "[[test]]\nname = 'whole'\npath = 'checks/all.rs'"),
            ("src/lib.rs", ""),
            ("src/net/mod.rs", ""),
            ("tests/api.rs", ""),
            ("tests/it/main.rs", ""),
            ("tests/it/grep.rs", ""),
            ("checks/all.rs", "mod one;"),
            ("checks/one.rs", ""),
        ],
        &[
            ("src/lib.rs", "$ cargo test --no-fail-fast --lib"),
            ("src/net/mod.rs", "$ cargo test --no-fail-fast --lib net::"),
            ("tests/api.rs::adds", "$ cargo test --no-fail-fast --test=api adds"),
            ("tests/it/grep.rs", "$ cargo test --no-fail-fast --test=it grep::"),
            ("checks/one.rs", "$ cargo test --no-fail-fast --test=whole one::"),
            ("net::tests::adds", "$ cargo test --no-fail-fast net::tests::adds"),
            ("tests::adds", "$ cargo test --no-fail-fast tests::adds"),
        ],
    );
}

#[test]
fn maven_and_gradle_take_classes() {
    let test = "core/src/test/java/shop/CartTest.java";
    check(
        &[("pom.xml", ""), ("src/test/java/shop/CartTest.java", "")],
        &[
            ("CartTest", "$ mvn test -Dtest=CartTest"),
            ("shop.CartTest.adds", "$ mvn test '-Dtest=shop.CartTest#adds'"),
            ("src/test/java/shop", "$ mvn test '-Dtest=shop/**/*'"),
            ("src/test/java/Gone.java", "does not exist"),
        ],
    );
    check(
        &[("pom.xml", "<module>core</module>"), ("core/pom.xml", ""), (test, "")],
        &[("core", "$ mvn test -pl core -am")],
    );
    check(
        &[("settings.gradle", ""), ("core/build.gradle", ""), (test, "")],
        &[(
            "CartTest#adds",
            "core$ gradle --no-daemon --continue cleanTest test --tests=CartTest.adds",
        )],
    );
}

#[cfg(unix)]
#[test]
fn a_script_that_hides_its_runner_is_passed_over_for_a_path() {
    let package =
        r#"{"scripts": {"test": "mocha && npm run lint"}, "devDependencies": {"mocha": "1"}}"#;
    check(
        &[("package.json", package), ("node_modules/.bin/mocha", ""), ("test/a.js", "")],
        &[("", "$ npm test"), ("test", "$ node_modules/.bin/mocha test --recursive")],
    );
}

#[test]
fn a_nested_project_is_listed_unless_the_outer_run_takes_it_in() {
    let listed = |files: Files| with_tree(files, |tree| Project::list(&tree.projects()));
    let crates = |top| listed(&[("Cargo.toml", top), ("a/Cargo.toml", ""), ("b/Cargo.toml", "")]);
    assert_eq!(crates("[workspace]\nmembers = ['a']\n[dependencies]\nb.path = 'b'"), "cargo");
    assert_eq!(crates("[workspace]\nmembers = ['*']\nexclude = ['b']"), "cargo, cargo in b/");
    assert_eq!(
        crates("[workspace]\nmembers = ['*']\ndefault-members = ['a']"),
        "cargo, cargo in b/"
    );
    let packages = |script: &str| {
        let top = format!(r#"{{"workspaces": ["web"], "scripts": {{"test": "{script}"}}}}"#);
        listed(&[("package.json", &top), ("web/package.json", r#"{"scripts": {"test": "jest"}}"#)])
    };
    assert_eq!(packages("mocha"), "mocha, jest in web/");
    assert_eq!([packages("npm test --workspaces"), packages("cd web && npm test")], ["npm", "npm"]);
    assert_eq!(
        listed(&[("pom.xml", "<module>a</module>"), ("a/pom.xml", ""), ("b/pom.xml", "")]),
        "maven, maven in b/"
    );
}
