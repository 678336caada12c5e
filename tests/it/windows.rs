//! What only Windows does: files that others hold open, batch files as runners, and job objects.
#![cfg(windows)]

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use serde_json::{Value, json};

use crate::harness::{Project, Server, eventually};

/// What the holder of a file lets others do with it.
const SHARE_NOTHING: u32 = 0;
const SHARE_READING: u32 = 1;
const SHARE_READING_AND_WRITING: u32 = 3;

fn hold(project: &Project, path: &str, sharing: u32) -> std::io::Result<File> {
    File::options().read(true).share_mode(sharing).open(project.path(path))
}

fn old_to_new() -> Value {
    json!({"file_path": "a.py", "old_str": "old", "new_str": "new"})
}

#[test]
fn an_edit_and_its_undo_land_while_another_program_has_the_file_open() {
    let project = Project::new(&[("a.py", "old = 1\n")]);
    let (_held, mut server) =
        (hold(&project, "a.py", SHARE_READING_AND_WRITING).unwrap(), project.serve());
    server.ok("string_replace", old_to_new());
    assert_eq!(project.text("a.py"), "new = 1\n");
    server.ok("undo_edit", json!({}));
    assert_eq!(project.text("a.py"), "old = 1\n");
}

#[test]
fn a_program_that_forbids_writing_stops_the_edit_and_is_blamed() {
    let project = Project::new(&[("a.py", "old = 1\n")]);
    let _held = hold(&project, "a.py", SHARE_READING).unwrap();
    let error = project.serve().error("string_replace", old_to_new());
    assert!(error.contains("another program may have it open"), "{error}");
    assert_eq!(project.text("a.py"), "old = 1\n");
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 1);
}

#[test]
fn a_file_that_was_locked_is_indexed_once_it_is_free() {
    let project = Project::new(&[("held.py", "def tally(): pass\n")]);
    let (held, mut server) = (hold(&project, "held.py", SHARE_NOTHING).unwrap(), project.serve());
    server.wait_for_index();
    let mut look = || server.ok("find_function", json!({"function_name": "tally"}));
    let answer = look();
    assert!(answer.contains("unreadable: held.py"), "{answer}");
    drop(held);
    assert!(look().starts_with("held.py:1-1 function tally"));
}

#[test]
fn an_edit_keeps_a_hard_link() {
    let project = Project::new(&[("a.py", "old = 1\n")]);
    fs::hard_link(project.path("a.py"), project.path("../twin.py")).unwrap();
    project.serve().ok("string_replace", old_to_new());
    assert_eq!(project.text("../twin.py"), "new = 1\n");
}

/// A server as Claude Desktop starts it, without `PATHEXT`, for a project whose test run keeps
/// `held.txt` open and never ends.
fn serve_endless_tests() -> (Project, Server) {
    let project = Project::new(&[
        ("go.mod", "module m\n"),
        ("a_test.go", "package m\n"),
        ("../bin/go.cmd", "@echo off\r\ncall :again >held.txt\r\n:again\r\ngoto again\r\n"),
    ]);
    let folder = project.root.with_file_name("bin");
    let server = project.serve_with(&[("PATH", folder.to_str().unwrap()), ("PATHEXT", "")]);
    (project, server)
}

fn wait_until_the_run_has_ended(project: &Project) {
    eventually("the run has ended", || hold(project, "held.txt", SHARE_NOTHING).is_ok());
}

#[test]
fn a_run_ends_at_its_time_limit() {
    let (project, mut server) = serve_endless_tests();
    let answer = server.call("run_tests", json!({"timeout_seconds": 5})).text;
    assert!(answer.contains("stopped after 5 s"), "{answer}");
    wait_until_the_run_has_ended(&project);
}

#[test]
fn a_killed_server_takes_its_run_along() {
    let (project, mut server) = serve_endless_tests();
    server.begin("run_tests", json!({}));
    eventually("the run has started", || project.path("held.txt").exists());
    assert!(hold(&project, "held.txt", SHARE_NOTHING).is_err());
    drop(server);
    wait_until_the_run_has_ended(&project);
}
