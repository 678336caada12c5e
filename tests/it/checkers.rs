//! `run_checks` on real checkers, passing and failing. The ignored tests need theirs on `PATH`, and
//! `.ci/run` sees to that for all but Maven and Gradle.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;
use crate::runners::{MAVEN_PROJECT, serve_with_cargo, steady};

/// Runs `checker` with `source` as it is, then with its `GOOD` line replaced by `bad`, which must
/// give `finding` and stay as it was written.
#[track_caller]
fn check(
    checker: &str,
    files: &[(&str, &str)],
    (path, source): (&str, &str),
    bad: &str,
    finding: &str,
) -> Project {
    let project = Project::new(files);
    project.write(path, source.replace("GOOD", ""));
    let mut server = project.serve();
    let answer = server.ok("run_checks", json!({}));
    assert!(answer.starts_with(&format!("{checker}: no findings")), "{answer}");
    project.write(path, source.replace("GOOD", bad));
    for arguments in [json!({}), json!({"file_path": path})] {
        let answer = server.ok("run_checks", arguments);
        assert!(answer.starts_with(&format!("{checker}: 1 ")), "{answer}");
        assert!(answer.contains(&format!("\n{path}:{finding}")), "{answer}");
    }
    assert_eq!(project.text(path), source.replace("GOOD", bad));
    project
}

#[track_caller]
fn assert_no_result(project: &Project, state: &str) {
    let error = project.serve().error("run_checks", json!({}));
    assert!(error.starts_with("Error: nothing was checked") && error.contains(state), "{error}");
}

const PYTHON: (&str, &str) = ("shop/a.py", "SIZE: int = 1\nGOOD");
const WRONG_TYPE: &str = "NAME: str = SIZE\n";
const JAVA: (&str, &str) = ("src/main/java/A.java", "class A {\nGOOD\n}\n");

#[test]
fn cargo() {
    let manifest = "[package]\nname = 'pot'\nedition = '2021'";
    let project = Project::new(&[
        ("Cargo.toml", manifest),
        ("src/lib.rs", ""),
        (".gitignore", "target\n*.lock"),
    ]);
    project.commit();
    let mut server = serve_with_cargo(&project);
    project.write("src/extra.rs", "not even Rust");
    assert_snapshot!(steady(&server.ok("run_checks", json!({}))), @r"
    Not checked by cargo check, whose project does not take it in: src/extra.rs
    cargo check: no findings in 1 file (exit 0)
    $ cargo check --all-targets --keep-going --offline
    ");
    project.write("src/lib.rs", "pub fn size() -> u8 {\n    \"big\"\n}\n");
    assert_snapshot!(steady(&server.ok("run_checks", json!({"changed": true}))), @r"
    cargo check: 1 error (exit 101)
    $ cargo check --all-targets --keep-going --offline

    src/lib.rs:2: error: mismatched types [E0308]
      expected `u8`, found `&str`
    ");
    project.write("Cargo.toml", format!("{manifest}\n[dependencies]\nitoa = '1'"));
    let error = server.error("run_checks", json!({}));
    assert!(
        error.contains("cargo check: failed before") && error.contains("needs a download"),
        "{error}"
    );
}

#[test]
#[ignore = "needs Clippy"]
fn clippy() {
    let manifest = "[package]\nname = 'pot'\nedition = '2021'\n[lints.clippy]\nall = 'warn'";
    let project = Project::new(&[("Cargo.toml", manifest), ("src/lib.rs", "")]);
    let mut server = serve_with_cargo(&project);
    assert!(server.ok("run_checks", json!({})).contains("\nclippy: no findings in 1 file"));
    project.write("src/lib.rs", "pub fn size() -> u8 {\n    return 1;\n}\n");
    let answer = server.ok("run_checks", json!({}));
    assert!(
        answer.contains("\nsrc/lib.rs:2: warning: unneeded `return` statement [clippy::"),
        "{answer}"
    );
}

#[test]
#[ignore = "needs TypeScript"]
fn tsc() {
    let config = r#"{"compilerOptions": {"composite": true, "lib": ["es5"], "types": []}, "include": ["src"]}"#;
    let source = ("src/a.ts", "export const size = 1;\nGOOD");
    let project = check(
        "tsc",
        &[("tsconfig.json", config), ("b.ts", "")],
        source,
        "export const name: string = size;",
        "2: error: Type 'number'",
    );
    assert!(!project.path("tsconfig.tsbuildinfo").exists() && !project.path("src/a.js").exists());
    let answer = project.serve().ok("run_checks", json!({"file_path": "b.ts"}));
    assert!(
        answer.starts_with("Not checked by tsc") && answer.contains("Outside file_path: 1 finding"),
        "{answer}"
    );
    std::fs::remove_file(project.path("src/a.ts")).unwrap();
    assert_no_result(&project, "TS18003");
}

#[test]
#[ignore = "needs ESLint"]
fn eslint() {
    let config = ("eslint.config.mjs", r#"export default [{rules: {"no-var": "error"}}];"#);
    let project =
        check("eslint", &[config], ("a.js", "let a;\nGOOD"), "var b;", "2: error: Unexpected var");
    project.write(config.0, "throw new Error('broken');");
    assert_no_result(&project, "broken");
}

#[test]
#[ignore = "needs Biome"]
fn biome() {
    let source = ("a.js", "export const a = 1;\nGOOD");
    let project = check(
        "biome",
        &[("biome.json", "{}")],
        source,
        "debugger;",
        "2: error: This is an unexpected",
    );
    project.write("biome.json", r#"{"files": {"includes": ["nothing"]}}"#);
    assert_no_result(&project, "checked nothing");
}

/// Also with the source gone, when these checkers would exit with 0 or say that all is well.
#[track_caller]
fn check_python(checker: &str, config: &str, bad: &str, finding: &str) {
    let project = check(checker, &[("pyproject.toml", config)], PYTHON, bad, finding);
    std::fs::remove_file(project.path(PYTHON.0)).unwrap();
    project.write("ruff.toml", "exclude = ['*.toml']");
    let error = project.serve().error("run_checks", json!({"checker": checker}));
    assert!(error.contains(&format!("{checker}: checked nothing")), "{error}");
}

#[test]
#[ignore = "needs mypy"]
fn mypy() {
    check_python("mypy", "[tool.mypy]\npretty = true", WRONG_TYPE, "2: error: Incompatible types");
}

#[test]
#[ignore = "needs pyright"]
fn pyright() {
    check_python("pyright", "[tool.pyright]", WRONG_TYPE, "2: error: Type ");
}

#[test]
#[ignore = "needs ty"]
fn ty() {
    check_python("ty", "[tool.ty]", WRONG_TYPE, "2: error: ");
}

#[test]
#[ignore = "needs Ruff"]
fn ruff() {
    let config = "[tool.ruff]\nfix = true\nlint.select = ['F']";
    check_python("ruff", config, "import os\n", "2: error: `os` imported but unused [F401]");
}

#[test]
#[ignore = "needs Go"]
fn go_vet() {
    let (module, source) = (("go.mod", "module m\ngo 1.19"), ("a/a.go", "package a\nGOOD"));
    check("go vet", &[module], source, "func F(x int) { x = x }", "2: error: self-assignment");
    check("go vet", &[module], source, "var x int = y", "2: error: undefined: y");
    assert_no_result(&Project::new(&[module]), "checked nothing");
}

#[test]
#[ignore = "needs Maven, with Debian's plug-ins"]
fn maven() {
    check("maven", &MAVEN_PROJECT, JAVA, "int a = b;", "2: error: cannot find symbol");
    assert_no_result(&Project::new(&MAVEN_PROJECT), "checked nothing");
}

#[test]
#[ignore = "needs Gradle"]
fn gradle() {
    check(
        "gradle",
        &[("build.gradle", "plugins { id 'java' }")],
        JAVA,
        "int a = b;",
        "2: error: cannot find symbol",
    );
}

/// With a shell script for the project's mypy.
#[cfg(unix)]
mod supervised {
    use super::*;

    fn project(script: &str) -> Project {
        let project =
            Project::new(&[("mypy.ini", ""), ("a.py", ""), ("z.py", ""), (".venv/bin/python", "")]);
        project.write(".venv/bin/mypy", format!("#!/bin/sh\n{script}\n"));
        project.set_mode(".venv/bin/mypy", 0o755);
        project
    }

    #[test]
    fn findings_in_changed_files_come_first() {
        let project = project(
            "echo 'a.py:1: error: Old  [misc]\nz.py:4: error: New  [misc]\nz.py:4: note: Why\nFound 2 errors in 2 files (checked 2 source files)'; exit 1",
        );
        project.commit();
        let mut server = project.serve();
        assert_snapshot!(server.ok("run_checks", json!({"changed": true})), @r"Nothing was checked: git shows no changed file. Leave changed out to check everything.");
        project.write("z.py", "\n");
        assert_snapshot!(steady(&server.ok("run_checks", json!({}))), @r"
        mypy: 2 errors (exit 1)
        $ .venv/bin/mypy .

        z.py:4: error: New [misc]
          Why
        a.py:1: error: Old [misc]
        ");
    }

    #[test]
    fn a_checker_that_crashes_or_says_nothing_gives_no_result() {
        for script in [
            "echo Traceback; exit 1",
            "kill -KILL $$",
            "exit 0",
            "echo 'Success: no issues found in 2 source files'; exit 3",
        ] {
            assert_no_result(&project(script), "mypy: failed before it had checked everything");
        }
    }

    #[test]
    fn a_missing_checker_is_named_before_the_others_results() {
        let project = project("echo 'Success: no issues found in 2 source files'");
        project.write("web/tsconfig.json", "{}");
        let mut server = project.serve_with(&[("PATH", "/nowhere")]);
        assert_snapshot!(steady(&server.ok("run_checks", json!({}))), @r"
        Only partly checked: no full result from tsc in web/.
        tsc in web/: not installed in the project, nor on the server's PATH
        mypy: no findings in 2 files (exit 0)
        $ .venv/bin/mypy .
        ");
        assert!(server.error("run_checks", json!({"checker": "tsc"})).contains("not installed"));
        assert!(
            server.error("run_checks", json!({"checker": "lint; ls"})).contains("Use one of cargo")
        );
        assert!(
            server
                .error("run_checks", json!({"file_path": "../a.py"}))
                .contains("outside the workspace")
        );
    }

    #[test]
    fn a_project_without_checkers_is_not_taken_for_sound() {
        assert_no_result(&Project::new(&[("a.py", "")]), "no checker is set up here");
    }
}
