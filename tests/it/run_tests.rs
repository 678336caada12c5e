//! `run_tests` as a supervisor, with a shell script for the project's Python.

#![cfg(unix)]

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::{Project, eventually, files_below};
use crate::runners::steady;

/// Leaves a child behind, says so, and hangs.
const HANGS: &str = "sleep 600 &\necho $! $$ > pids.tmp\nmv pids.tmp pids\necho waiting\nsleep 600";

fn project(script: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write("pytest.ini", "");
    project.write(".venv/bin/python", format!("#!/bin/sh\n{script}\n"));
    project.set_mode(".venv/bin/python", 0o755);
    project
}

/// A script that writes `cases` as pytest's report, and fails.
fn reporting(cases: &str) -> Project {
    let script =
        r#"for a; do case $a in --junitxml=*) cp report.xml "${a#*=}";; esac; done; exit 1"#;
    let report = format!("<testsuite>{cases}</testsuite>");
    project(script, &[("report.xml", &report), ("test_a.py", "")])
}

fn failing_case(number: usize) -> String {
    format!(
        r#"<testcase classname="test_a" name="test_{number}" file="test_a.py" line="{number}"><failure>E   assert {number} == -1</failure></testcase>"#
    )
}

fn wait_until_started(project: &Project) {
    eventually("the tests have started", || project.path("pids").exists());
}

fn wait_until_all_ended(project: &Project) {
    for id in project.text("pids").split_whitespace() {
        let is_zombie = || {
            std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|it| it.contains(") Z "))
        };
        let id = Pid::from_raw(id.parse().unwrap()).unwrap();
        eventually("the process has ended", || {
            rustix::process::test_kill_process(id).is_err() || is_zombie()
        });
    }
}

#[test]
fn counts_are_given_when_every_test_fails() {
    let project = reporting(&[failing_case(1), failing_case(2)].concat());
    assert_snapshot!(steady(&project.serve().ok("run_tests", json!({}))), @r"
    pytest: 2 failed (exit 1)
    $ .venv/bin/python -m pytest

    test_a.py:2 test_1
      assert 1 == -1
    test_a.py:3 test_2
      assert 2 == -1
    ");
}

#[test]
fn a_nested_project_uses_the_lock_file_of_uv_only_as_a_member() {
    let workspace = "[tool.uv.workspace]\nmembers = ['libs/*']\nexclude = ['libs/old']";
    let project = project("", &[("pyproject.toml", workspace), ("uv.lock", ""), ("bin/uv", "")]);
    project.set_mode("bin/uv", 0o755);
    let mut server = project.serve_with(&[("PATH", project.path("bin").to_str().unwrap())]);
    for (folder, is_member) in [("libs/cart", true), ("libs/old", false), ("examples/blog", false)]
    {
        project.write(&format!("{folder}/pyproject.toml"), "[tool.pytest.ini_options]");
        project.write(&format!("{folder}/test_a.py"), "");
        let answer = server.ok("run_tests", json!({"test_path": folder, "detect_only": true}));
        let program = if is_member { "$ uv run --frozen" } else { ".venv/bin/python -m pytest" };
        assert!(answer.contains(program), "{folder}: {answer}");
    }
}

#[test]
fn a_thousand_failures_give_a_short_answer_that_says_what_it_lacks() {
    let project = reporting(&(0..1000).map(failing_case).collect::<String>());
    let answer = project.serve().ok("run_tests", json!({}));
    assert!(answer.starts_with("pytest: 1000 failed (exit 1"), "{answer}");
    let shown = answer.matches("\ntest_a.py:").count();
    assert!(answer.contains(&format!("Not shown: {} more failures", 1000 - shown)), "{answer}");
    assert!(answer.len() < 10_000);
}

#[test]
fn test_path_is_never_an_option_or_a_place_outside() {
    let project = project("touch ran", &[("../outside/test_x.py", "")]);
    project.link("link", "../outside");
    let mut server = project.serve();
    for (test_path, why) in [
        ("--version", "option"),
        ("@args", "option"),
        ("../outside", "outside the workspace"),
        ("link/test_x.py", "outside the workspace"),
        ("tests/test_gone.py", "does not exist"),
        ("a\tb", "control character"),
    ] {
        let error = server.error("run_tests", json!({"test_path": test_path}));
        assert!(error.contains(why), "{error}");
    }
    assert!(server.error("run_tests", json!({"framework": "nose"})).contains("Use one of pytest"));
    assert!(!project.path("ran").exists());
}

#[test]
fn args_reach_the_runner_as_they_are() {
    let project = project(r#"printf '%s\n' "$@" > seen"#, &[]);
    project.serve().ok("run_tests", json!({"args": ["-k", "a or $(b); *"]}));
    assert!(project.text("seen").ends_with("\n-k\na or $(b); *\n"));
}

#[test]
fn a_run_gets_no_input_and_none_of_our_variables() {
    let project = project("cat > input; env > variables", &[]);
    let ours = ["JINA_API_KEY", "OPENAI_API_KEY", "MOATLESS_EMBEDDING_KEY"].map(|it| (it, "hush"));
    let mut server = project.serve_with(&[&ours[..], &[("DATABASE_NAME", "kept")]].concat());
    server.ok("run_tests", json!({}));
    let variables = project.text("variables");
    assert!(!variables.contains("hush") && !variables.contains("MOATLESS_"), "{variables}");
    assert!(variables.contains("DATABASE_NAME=kept"));
    assert_eq!(project.text("input"), "");
}

#[test]
fn a_flood_shows_its_end_and_is_kept_in_the_cache() {
    let script =
        r"echo first; seq 200000; seq 200000 >&2; printf 'caf\351\n\033[31mFAILED kiwi\n'; exit 3";
    let project = project(script, &[]);
    let answer = project.serve().ok("run_tests", json!({}));
    assert!(answer.starts_with("pytest: failed, with no test counts (exit 3"), "{answer}");
    assert!(answer.contains("  caf\u{fffd}\n  FAILED kiwi\n") && answer.len() < 5000, "{answer}");
    let [log] = &files_below(&project.cache().join("test-logs"))[..] else { panic!("one log") };
    assert!(answer.contains(log.to_str().unwrap()));
    assert!(std::fs::read_to_string(log).unwrap().starts_with("first\n1\n"));
}

#[test]
fn a_time_out_ends_the_whole_group_and_shows_how_far_it_got() {
    let project = project(HANGS, &[]);
    let error = project.serve().error("run_tests", json!({"timeout_seconds": 3}));
    assert_snapshot!(steady(&error), @r"
    Error: the tests were stopped after 3 s. Narrow test_path, or raise timeout_seconds.
    pytest: unfinished (stopped)
    $ .venv/bin/python -m pytest

    Output:
      waiting
    ");
    wait_until_all_ended(&project);
}

#[test]
fn a_cancelled_run_ends_and_blocks_no_other_call() {
    let project = project(HANGS, &[]);
    let mut server = project.serve();
    let id = server.begin("run_tests", json!({}));
    eventually("progress is reported", || {
        server.ok("list_files", json!({}));
        server.unclaimed.iter().any(|note| note["params"]["message"] == "waiting")
    });
    server.notify("notifications/cancelled", json!({"requestId": id}));
    wait_until_all_ended(&project);
    server.ok("list_files", json!({}));
}

#[test]
fn a_server_that_exits_takes_its_runs_along() {
    for signal in [None, Some(Signal::TERM), Some(Signal::KILL)] {
        let project = project(HANGS, &[]);
        let mut server = project.serve();
        server.begin("run_tests", json!({}));
        wait_until_started(&project);
        match signal {
            Some(signal) => kill_process(Pid::from_child(&server.child), signal).unwrap(),
            None => server.close_stdin(),
        }
        wait_until_all_ended(&project);
    }
}

#[test]
fn a_run_ends_with_its_command_and_leaves_no_child() {
    let project = project("sleep 600 &\necho $! > pids", &[]);
    assert!(project.serve().ok("run_tests", json!({})).contains("exit 0"));
    wait_until_all_ended(&project);
}

#[test]
fn changed_chooses_tests_in_each_project_and_says_why() {
    let project = project(
        "",
        &[
            ("cart.py", ""),
            ("mail.py", ""),
            ("lonely.py", ""),
            ("tests/test_orders.py", "import cart"),
            ("tests/test_mail.py", ""),
            ("core/Cargo.toml", "[package]\nname = 'core'"),
            ("core/src/lib.rs", ""),
            ("core/fuzz/Cargo.toml", "[dependencies]\ncore.path = '..'\n[workspace]"),
        ],
    );
    let (mut server, ask) = (project.serve(), json!({"changed": true, "detect_only": true}));
    assert!(server.error("run_tests", ask.clone()).contains("needs a git repository"));
    project.commit();
    assert_snapshot!(server.ok("run_tests", ask.clone()), @r"Nothing was run: git shows no changed file. Leave changed out to run all tests.");
    for path in ["cart.py", "lonely.py", "tests/test_new.py", "core/src/lib.rs", "core/tests/a.rs"]
    {
        project.write(path, "\n");
    }
    assert_snapshot!(server.ok("run_tests", ask), @r"
    cargo in core/: not run
    $ cargo test --no-fail-fast
    pytest: not run
    $ .venv/bin/python -m pytest tests/test_new.py tests/test_orders.py
    [Changed tests: core/tests/a.rs, tests/test_new.py]
    [Chosen for cart.py: tests/test_orders.py]
    [Chosen for core/src/lib.rs: core]
    [No test was found for lonely.py]
    ");
    let narrowed = json!({"changed": true, "detect_only": true, "test_path": "tests"});
    assert_snapshot!(server.ok("run_tests", narrowed), @r"
    pytest: not run
    $ .venv/bin/python -m pytest tests/test_new.py
    [Changed tests: tests/test_new.py]
    ");
}

#[test]
fn frameworks_are_named_without_running_anything() {
    let project = project("touch ran", &[]);
    let mut server = project.serve();
    assert!(server.ok("workspace_info", json!({})).contains("\ntest frameworks: pytest\n"));
    project.write("web/package.json", r#"{"scripts": {"test": "vitest"}}"#);
    let info = server.ok("workspace_info", json!({}));
    assert!(info.contains("\ntest frameworks: pytest, vitest in web/\n"), "{info}");
    assert_snapshot!(server.ok("run_tests", json!({"detect_only": true})), @r"
    pytest: not run
    $ .venv/bin/python -m pytest
    vitest in web/: not run
    $ npm test
    [Choose one with test_path or framework.]
    ");
    assert!(!project.path("ran").exists());
    assert!(server.ok("run_tests", json!({})).contains("tested. Not run: vitest in web/."));
}

#[test]
fn a_workspace_without_tests_says_what_was_looked_for() {
    let project = Project::new(&[("a.txt", "")]);
    let mut server = project.serve();
    assert!(server.ok("workspace_info", json!({})).contains("test frameworks: none found"));
    assert!(server.ok("run_tests", json!({"detect_only": true})).contains("Looked for"));
    assert!(server.error("run_tests", json!({})).contains("Looked for"));
}

#[test]
fn reports_and_logs_are_in_a_private_folder() {
    let project = reporting(&failing_case(1));
    project.serve().ok("run_tests", json!({}));
    assert_eq!(project.mode("../cache/test-logs"), 0o700);
}

#[test]
fn an_active_virtual_environment_is_used_when_the_project_has_none() {
    let project = Project::new(&[("pytest.ini", ""), ("../env/bin/python", "")]);
    let active = project.path("../env");
    let mut server = project.serve_with(&[("VIRTUAL_ENV", active.to_str().unwrap())]);
    assert!(
        server.ok("run_tests", json!({"detect_only": true})).contains("env/bin/python -m pytest")
    );
}

#[test]
fn a_nested_project_is_named_only_if_the_run_did_not_reach_it() {
    let project =
        reporting(r#"<testcase classname="one.test_a" name="test_a" file="one/test_a.py"/>"#);
    for path in ["one/pytest.ini", "one/test_a.py", "two/pytest.ini", "two/test_b.py"] {
        project.write(path, "");
    }
    let answer = project.serve().ok("run_tests", json!({}));
    assert!(
        answer.starts_with("Only part of the project was tested. Not run: pytest in two/."),
        "{answer}"
    );
}

/// Counts its starts, and waits until it is let go.
const WAITS: &str =
    "echo start >> starts\necho waiting\nuntil [ -e go ]; do sleep 0.05; done\necho finished";

fn call_until_finished(server: &mut crate::harness::Server) -> String {
    let mut answer = String::new();
    eventually("the run has finished", || {
        answer = server.ok("run_tests", json!({}));
        !answer.contains("still running")
    });
    answer
}

#[test]
fn a_run_that_outlasts_its_call_is_picked_up_by_the_next() {
    let project = project(WAITS, &[]);
    let mut server = project.serve_with(&[("MOATLESS_CALL_SECONDS", "1")]);
    for _ in 0..2 {
        assert!(server.ok("run_tests", json!({})).starts_with("It is still running"));
    }
    project.write("go", "");
    assert!(call_until_finished(&mut server).contains("finished"));
    assert_eq!(project.text("starts"), "start\n");
    call_until_finished(&mut server);
    assert_eq!(project.text("starts"), "start\nstart\n");
}

#[test]
fn a_run_that_an_edit_has_outdated_begins_again() {
    let project = project(WAITS, &[("a.py", "")]);
    let mut server = project.serve_with(&[("MOATLESS_CALL_SECONDS", "1")]);
    server.ok("run_tests", json!({}));
    project.write("a.py", "edited");
    assert!(server.ok("run_tests", json!({})).contains("it began again"));
    project.write("a.py", "and again");
    project.write("go", "");
    assert!(
        call_until_finished(&mut server)
            .starts_with("Source files have changed since this run began")
    );
}
