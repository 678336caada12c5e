//! `run_tests` on real runners. The ignored tests need theirs on `PATH`, and `.ci/run` sees to that.

use insta::assert_snapshot;
use regex::Regex;
use serde_json::{Value, json};

use crate::harness::{Project, Server};

const CALC_PY: (&str, &str) = ("calc.py", "def div(a, b):\n    return a / b\n");

const TEST_CASES_PY: &str = "\
import unittest
from calc import div

class Div(unittest.TestCase):
    def test_even(self):
        self.assertEqual(div(4, 2), 2)
    def test_zero(self):
        div(1, 0)
    @unittest.skip('later')
    def test_later(self):
        pass
";

/// An answer without what differs from run to run.
pub fn steady(answer: &str) -> String {
    let varying = Regex::new(r", [0-9]+\.[0-9] s|\[Log: .*\n").unwrap();
    varying.replace_all(answer, "").into_owned()
}

#[track_caller]
fn run(server: &mut Server, arguments: Value) -> String {
    steady(&server.ok("run_tests", arguments))
}

/// For runners whose wording changes between versions.
#[track_caller]
fn check(server: &mut Server, arguments: Value, counts: &str, parts: &[&str]) {
    let answer = run(server, arguments);
    assert!(answer.starts_with(&format!("{counts} (exit")), "{answer}");
    parts.iter().for_each(|part| assert!(answer.contains(part), "{part} is not in\n{answer}"));
}

pub fn serve_with_cargo(project: &Project) -> Server {
    // Rustup's proxies would look for a toolchain in the test's empty home folder.
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([toolchain].into_iter().chain(std::env::split_paths(&path)));
    project.serve_with(&[("PATH", path.unwrap().to_str().unwrap())])
}

#[test]
fn cargo() {
    let source = "\
pub fn half(n: i32) -> i32 { n / 2 }
#[cfg(test)]
mod tests {
    #[test]
    fn even() { assert_eq!(super::half(4), 2) }
    #[test]
    fn odd() { assert_eq!(super::half(5), 3) }
    #[test]
    #[ignore]
    fn later() {}
}
";
    let manifest = "[package]\nname = 'calc'\nedition = '2021'\n[lib]\ndoctest = false";
    let project = Project::new(&[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    let mut server = serve_with_cargo(&project);
    assert_snapshot!(run(&mut server, json!({})), @r"
    cargo: 1 failed, 1 passed, 1 skipped (exit 101)
    $ cargo test --no-fail-fast

    src/lib.rs:7 tests::odd
      assertion `left == right` failed
        left: 2
       right: 3
    ");
    check(&mut server, json!({"test_path": "tests::even"}), "cargo: 1 passed", &[]);
    project.write("src/lib.rs", source.replace("n / 2", "m / 2"));
    check(&mut server, json!({}), "cargo: 1 build error", &["\nsrc/lib.rs:1", "E0425"]);
    project.write("src/lib.rs", "#[test]\nfn fine() {}");
    project.write("Cargo.toml", format!("{manifest}\n[workspace]\nmembers = ['inner']"));
    project.write("inner/Cargo.toml", manifest.replace("calc", "inner"));
    project.write("inner/src/lib.rs", source);
    check(
        &mut server,
        json!({}),
        "cargo: 1 failed, 2 passed, 1 skipped",
        &["\ninner/src/lib.rs:7 "],
    );
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let tests = "\
import pytest
from calc import div

def test_even():
    assert div(4, 2) == 2
class TestOdd:
    def test_rounds(self):
        print('dividing')
        assert 2.5 == 3
def test_zero():
    div(1, 0)
@pytest.mark.skip
def test_later():
    pass
";
    let project = Project::new(&[CALC_PY, ("tests/test_calc.py", tests)]);
    project.write(".gitignore", ".pytest_cache");
    project.commit();
    let mut server = project.serve();
    assert_snapshot!(run(&mut server, json!({})), @r"
    pytest: 2 failed, 1 passed, 1 skipped (exit 1)
    $ python3 -m pytest

    tests/test_calc.py:9 TestOdd::test_rounds
      assert 2.5 == 3
      printed: dividing
    tests/test_calc.py:11 test_zero
      ZeroDivisionError: division by zero
      through calc.py:2
    ");
    let one = json!({"test_path": "tests/test_calc.py::TestOdd::test_rounds"});
    check(&mut server, one, "pytest: 1 failed", &[]);
    check(&mut server, json!({"test_path": "test_none"}), "pytest: no test ran", &["deselected"]);
    project.write("calc.py", "def div(a, b):\n    return b and a / b\n");
    let counts = "pytest: 1 failed, 2 passed, 1 skipped";
    check(&mut server, json!({"changed": true}), counts, &["for calc.py: tests/test_calc.py"]);
    project.write("calc.py", "def div(:\n");
    check(&mut server, json!({}), "pytest: 1 failed", &["SyntaxError", "calc.py:1"]);
}

#[test]
#[ignore = "needs Python"]
fn unittest() {
    let project = Project::new(&[CALC_PY, ("tests/test_calc.py", TEST_CASES_PY)]);
    let mut server = project.serve();
    assert_snapshot!(run(&mut server, json!({"framework": "unittest"})), @r"
    unittest: 1 failed, 1 passed, 1 skipped (exit 1)
    $ python3 -m unittest discover -s tests

    tests/test_calc.py:8 test_calc.Div.test_zero
      ZeroDivisionError: division by zero
      through calc.py:2
    ");
    for test_path in ["test_calc.Div.test_even", "tests/test_calc.py::Div::test_even"] {
        let one = json!({"framework": "unittest", "test_path": test_path});
        check(&mut server, one, "unittest: 1 passed", &[]);
    }
}

#[test]
#[ignore = "needs Django"]
fn django() {
    let manage = "\
from django.conf import settings
from django.core.management import execute_from_command_line
settings.configure(INSTALLED_APPS=['shop'])
execute_from_command_line()
";
    let project = Project::new(&[
        ("site/calc.py", CALC_PY.1),
        ("site/manage.py", manage),
        ("site/shop/__init__.py", ""),
        ("site/shop/tests.py", TEST_CASES_PY),
    ]);
    let mut server = project.serve();
    assert_snapshot!(run(&mut server, json!({})), @r"
    django in site/: 1 failed, 1 passed, 1 skipped (exit 1)
    $ python3 manage.py test --noinput

    site/shop/tests.py:8 shop.tests.Div.test_zero
      ZeroDivisionError: division by zero
      through site/calc.py:2
    ");
    let one = json!({"test_path": "shop.tests.Div.test_even"});
    check(&mut server, one, "django in site/: 1 passed", &[]);
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let tests = r#"package calc
import "testing"
func TestEven(t *testing.T) {}
func TestOdd(t *testing.T) { t.Run("five", func(t *testing.T) { t.Errorf("got %d", 2) }) }
func TestLater(t *testing.T) { t.Skip() }
"#;
    let project = Project::new(&[("go.mod", "module calc\ngo 1.19"), ("calc/a_test.go", tests)]);
    let mut server = project.serve();
    assert_snapshot!(run(&mut server, json!({})), @r"
    go: 1 failed, 1 passed, 1 skipped (exit 1)
    $ go test ./...

    calc/a_test.go:4 TestOdd/five
      got 2
    ");
    check(&mut server, json!({"test_path": "TestEven"}), "go: 1 passed", &[]);
    project.write("calc/a.go", "package calc\nvar x int = y\n");
    check(&mut server, json!({}), "go: 1 build error", &["\ncalc/a.go:2", "undefined: y"]);
}

/// Runs one suite through `script`, whole and then with `narrow`, which must pick its first test.
#[track_caller]
fn check_javascript(framework: &str, script: &str, imports: &str, narrow: Value) {
    let tests = format!(
        "{imports}
describe('half', () => {{
  it('is even', () => {{}});
  it('is odd', () => {{ throw new Error('got 2'); }});
  it.skip('later', () => {{}});
}});
"
    );
    let package = json!({"scripts": {"test": (!script.is_empty()).then_some(script)}}).to_string();
    let project = Project::new(&[("package.json", &package), ("test/half.test.js", &tests)]);
    let (mut server, counts) = (project.serve(), "1 failed, 1 passed, 1 skipped");
    let failure = ["\ntest/half.test.js:4 ", "is odd\n", "got 2"];
    check(&mut server, json!({}), &format!("{framework}: {counts}"), &failure);
    let narrowed = run(&mut server, narrow);
    assert!(narrowed.contains(": 1 passed") && narrowed.contains("(exit 0"), "{narrowed}");
}

#[test]
#[ignore = "needs Jest"]
fn jest() {
    check_javascript("jest", "jest", "", json!({"args": ["--testNamePattern", "even"]}));
}

#[test]
#[ignore = "needs Vitest"]
fn vitest() {
    let one = json!({"test_path": "test/half.test.js::half > is even"});
    check_javascript("vitest", "vitest --globals", "", one);
}

#[test]
#[ignore = "needs Mocha"]
fn mocha() {
    let one = json!({"test_path": "test/half.test.js::half > is even"});
    check_javascript("mocha", "mocha", "", one);
}

#[test]
#[ignore = "needs Node.js"]
fn node() {
    let imports = "const { describe, it } = require('node:test');";
    let narrow = json!({"args": ["--test-name-pattern=even"]});
    for script in ["node --test --test-reporter=tap", "node --test --test-reporter=spec", ""] {
        check_javascript("node", script, imports, narrow.clone());
    }
}

#[test]
#[ignore = "needs Vitest"]
fn a_selection_that_skips_every_test_is_no_pass() {
    let test =
        ("a.test.js", "describe('Cart', () => { it('adds', () => { throw new Error('no') }) })");
    let project =
        Project::new(&[("package.json", r#"{"scripts": {"test": "vitest --globals"}}"#), test]);
    let mut server = project.serve();
    check(&mut server, json!({"test_path": "a.test.js::Cart > adds"}), "vitest: 1 failed", &[]);
    check(
        &mut server,
        json!({"test_path": "a.test.js::none"}),
        "vitest: no test ran, with 1 skipped",
        &[],
    );
}

#[test]
#[ignore = "needs Node.js"]
fn node_takes_a_folder_a_file_or_a_name() {
    let source = |body| format!("require('node:test').it('adds', () => {{ {body} }});");
    let project = Project::new(&[
        ("package.json", r#"{"scripts": {"test": "node --test test/*.test.js"}}"#),
        ("test/a.test.js", &source("")),
        ("test/b.test.js", &source("throw new Error('got 2')")),
    ]);
    let mut server = project.serve();
    check(
        &mut server,
        json!({"test_path": "test"}),
        "node: 1 failed, 1 passed",
        &["\ntest/b.test.js:1 adds\n", "got 2"],
    );
    check(&mut server, json!({"test_path": "test/a.test.js"}), "node: 1 passed", &[]);
    let answer = run(&mut server, json!({"test_path": "test/b.test.js::none"}));
    assert!(answer.starts_with("node: no test ran"), "{answer}");
}

#[test]
#[ignore = "needs Bun"]
fn bun() {
    let (imports, one) = (
        "import { describe, it } from 'bun:test';",
        json!({"test_path": "test/half.test.js::half > is even"}),
    );
    check_javascript("bun", "bun test", imports, one.clone());
    check_javascript("bun", "", imports, one);
}

#[test]
#[ignore = "needs pnpm, Jest and Vitest"]
fn pnpm_runs_each_package() {
    let test = "it('adds', () => {});\nit('halves', () => { throw new Error('got 2') });\n";
    let project = Project::new(&[
        ("package.json", r#"{"scripts": {"test": "pnpm -r --no-bail test"}}"#),
        ("pnpm-workspace.yaml", "packages: ['packages/*']"),
        (
            "packages/a/package.json",
            r#"{"name": "a", "scripts": {"test": "vitest run --globals"}}"#,
        ),
        ("packages/b/package.json", r#"{"name": "b", "scripts": {"test": "jest"}}"#),
        ("packages/a/x.test.js", test),
        ("packages/b/x.test.js", test),
    ]);
    let failures =
        ["\npackages/a/x.test.js:2 halves\n", "\npackages/b/x.test.js:2 halves\n", "got 2"];
    check(&mut project.serve(), json!({}), "npm: 2 failed, 2 passed", &failures);
}

#[test]
#[ignore = "needs pytest-rerunfailures"]
fn a_retry_is_no_pass() {
    let tests =
        "import pytest\n@pytest.mark.flaky(reruns=2)\ndef test_a(): assert 0\ndef test_b(): pass\n";
    check(
        &mut Project::new(&[("test_a.py", tests)]).serve(),
        json!({}),
        "pytest: 1 failed, 1 passed",
        &[],
    );
}

#[test]
#[ignore = "needs uv"]
fn uv_leaves_a_stale_lock_file_alone() {
    let manifest = "[project]\nname = 'calc'\nversion = '2'\nrequires-python = '>=3.8'";
    let lock = "version = 1\nrequires-python = \">=3.8\"\n[[package]]\nname = \"calc\"\nversion = \"1\"\nsource = { virtual = \".\" }\n";
    let project = Project::new(&[
        CALC_PY,
        ("test_calc.py", TEST_CASES_PY),
        ("pyproject.toml", manifest),
        ("uv.lock", lock),
    ]);
    let (mut server, command) = (project.serve(), ["$ uv run --frozen python -m unittest"]);
    check(&mut server, json!({}), "unittest: 1 failed, 1 passed, 1 skipped", &command);
    assert!(project.path(".venv").exists() && project.text("uv.lock") == lock);
    check(
        &mut server,
        json!({"test_path": "test_calc.Div.test_even"}),
        "unittest: 1 passed",
        &command,
    );
}

#[test]
#[ignore = "needs Poetry"]
fn poetry_is_not_given_a_pytest_that_only_the_server_has() {
    let manifest = ("pyproject.toml", "[tool.poetry]\npackage-mode = false");
    let project =
        Project::new(&[CALC_PY, ("test_calc.py", TEST_CASES_PY), manifest, ("poetry.lock", "")]);
    let (mut server, command) = (project.serve(), ["$ poetry run python -m unittest"]);
    check(&mut server, json!({}), "unittest: 1 failed, 1 passed, 1 skipped", &command);
    check(
        &mut server,
        json!({"test_path": "test_calc.Div.test_even"}),
        "unittest: 1 passed",
        &command,
    );
}

/// It takes its plug-ins from Debian's packages, so that nothing is downloaded.
pub const MAVEN_PROJECT: [(&str, &str); 2] = [
    (
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties></project>",
    ),
    (".mvn/maven.config", "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n"),
];

#[test]
#[ignore = "needs Go"]
fn a_nested_go_module_is_named_as_not_run() {
    let test = "package a\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n";
    let project =
        Project::new(&[("go.mod", "module a"), ("a_test.go", test), ("tool/go.mod", "module b")]);
    let answer = run(&mut project.serve(), json!({}));
    assert!(
        answer.starts_with("Only part of the project was tested. Not run: go in tool/."),
        "{answer}"
    );
}

/// A JUnit 4 class with a passing, a failing and a skipped test.
#[track_caller]
fn check_junit(framework: &str, build_files: &[(&str, &str)]) {
    let tests = "\
package shop;
import org.junit.*;
public class DivTest {
    @Test public void even() { Assert.assertEquals(2, 4 / 2); }
    @Test public void odd() { Assert.assertEquals(3, 5 / 2); }
    @Ignore @Test public void later() {}
}
";
    let (project, path) = (Project::new(build_files), "src/test/java/shop/DivTest.java");
    project.write(path, tests);
    let mut server = project.serve();
    let failure = format!("\n{path}:5 shop.DivTest.odd");
    let counts = format!("{framework}: 1 failed, 1 passed, 1 skipped");
    check(&mut server, json!({}), &counts, &[&failure, "expected:<3> but was:<2>"]);
    let one = json!({"test_path": format!("{path}::even")});
    check(&mut server, one, &format!("{framework}: 1 passed"), &[]);
}

#[test]
#[ignore = "needs Maven, with Debian's plug-ins and JUnit 4"]
fn maven() {
    let junit = "<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>\
        <version>4.x</version></dependency></dependencies></project>";
    let [(name, pom), settings] = MAVEN_PROJECT;
    check_junit("maven", &[(name, &pom.replace("</project>", junit)), settings]);
}

#[test]
#[ignore = "needs Gradle, and Debian's JUnit 4"]
fn gradle() {
    let build = "plugins { id 'java' }\ndependencies {\n    \
        testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')\n}\n";
    check_junit("gradle", &[("build.gradle", build)]);
}
