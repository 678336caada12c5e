//! The very next answer matches the disk, whoever changed it.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use serde_json::json;

use crate::harness::{Project, Server, eventually, files_below};

/// The default, no prompt watcher, and too few watches.
const WATCH_MODES: [&str; 3] = ["auto", "scan", "2"];

fn source(name: &str) -> String {
    format!("def {name}():\n    return 'mango'\n")
}

/// Each definition that the index holds, as `path:name`.
fn defined(server: &mut Server) -> String {
    let answer = server.ok("find_symbol", json!({"name": "v_", "max_results": 1000}));
    let entries = answer.lines().filter_map(|line| line.split_once(":1-2 function "));
    let mut entries: Vec<String> = entries.map(|(path, name)| format!("{path}:{name}")).collect();
    entries.sort();
    entries.join(" ")
}

/// Runs `scenario` on a server in each mode that has seen `a/one.py`.
fn in_each_mode(scenario: impl Fn(&Project, &mut Server)) {
    for mode in WATCH_MODES {
        let project = Project::new(&[("a/one.py", &source("v_one"))]);
        let mut server = project.serve_with(&[("MOATLESS_WATCH", mode)]);
        assert_eq!(defined(&mut server), "a/one.py:v_one");
        scenario(&project, &mut server);
    }
}

fn change_at_random(project: &Project, rng: &mut Rng) {
    let folder = |rng: &mut Rng| rng.choice(["a", "b", "a/c", "b/c/d", "tests"]).unwrap();
    let name =
        format!("{}/f{}.{}", folder(rng), rng.u8(..4), rng.choice(["py", "py", "txt"]).unwrap());
    let mut files: Vec<PathBuf> = files_below(&project.root);
    files.sort();
    let (known, text) =
        (rng.choice(files).unwrap_or_default(), source(&format!("v_{}", rng.u8(..10))));
    // Some changes cannot be made in the tree as it stands, which does no harm.
    let _ = match rng.u8(..14) {
        0..5 => return project.write(&name, text.repeat(rng.usize(1..3))),
        5 | 6 => fs::write(known, text),
        7 => fs::write(known, b"\0binary mango"),
        8 => fs::remove_file(known),
        9 => fs::rename(known, project.path(&name)),
        10 => fs::rename(project.path(folder(rng)), project.path(folder(rng))),
        11 => fs::remove_dir_all(project.path(folder(rng))),
        12 => fs::hard_link(known, project.path(&name)),
        _ => {
            let place = project.path(rng.choice([".gitignore", "b/.ignore"]).unwrap());
            fs::write(place, rng.choice(["c/", "f1.*", "*.py\n!f0.py", ""]).unwrap())
        }
    };
}

fn updated_index_equals_a_new_one(mode: &str, seed: u64) {
    let questions = json!([
        ["grep", {"pattern": "mango|v_3"}],
        ["find_files", {"pattern": "*"}],
        ["find_function", {"function_name": "v_1"}],
        ["find_symbol", {"name": "v_", "max_results": 100}],
        ["find_references", {"name": "v_2"}],
        ["semantic_search", {"query": "return a mango"}],
    ]);
    let (project, rng) = (Project::new(&[]), &mut Rng::with_seed(seed));
    let mut server = project.serve_with(&[("MOATLESS_WATCH", mode)]);
    for step in 0..30 {
        (0..rng.u8(1..5)).for_each(|_| change_at_random(&project, rng));
        let updated = server.transcript(questions.clone());
        let cache = project.home().join(step.to_string());
        let mut new = project.serve_with(&[("MOATLESS_CACHE_DIR", cache.to_str().unwrap())]);
        assert_eq!(updated, new.transcript(questions.clone()), "step {step}");
    }
}

#[test]
fn an_updated_index_equals_a_new_one_when_watching() {
    updated_index_equals_a_new_one("auto", 1);
}

#[test]
fn an_updated_index_equals_a_new_one_when_scanning() {
    updated_index_equals_a_new_one("scan", 2);
}

#[test]
fn an_updated_index_equals_a_new_one_when_watches_run_out() {
    updated_index_equals_a_new_one("3", 3);
}

#[test]
fn own_edits_are_seen() {
    in_each_mode(|_, server| {
        server.ok(
            "string_replace",
            json!({"file_path": "a/one.py", "old_str": "one", "new_str": "two"}),
        );
        server.ok("write_file", json!({"file_path": "x/y/new.py", "content": source("v_new")}));
        assert_eq!(defined(server), "a/one.py:v_two x/y/new.py:v_new");
    });
}

#[test]
fn a_change_that_keeps_size_and_time_is_seen() {
    in_each_mode(|project, server| {
        let path = project.path("a/one.py");
        let modified = path.metadata().unwrap().modified().unwrap();
        for number in 100..120 {
            project.write("a/one.py", source(&format!("v_{number}")));
            fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
            let expected = format!("a/one.py:v_{number}");
            // A listing on Windows has no change time, so only the watcher's event tells.
            if cfg!(windows) {
                eventually("the event has come", || defined(server) == expected);
            }
            assert_eq!(defined(server), expected);
        }
    });
}

#[test]
fn saving_by_rename_is_seen() {
    in_each_mode(|project, server| {
        for name in ["v_two", "v_six"] {
            fs::rename(project.path("a/one.py"), project.path("a/one.py~")).unwrap();
            project.write("../saved", source(name));
            fs::rename(project.path("../saved"), project.path("a/one.py")).unwrap();
            fs::remove_file(project.path("a/one.py~")).unwrap();
            assert_eq!(defined(server), format!("a/one.py:{name}"));
        }
    });
}

#[test]
fn renamed_folders_are_followed() {
    in_each_mode(|project, server| {
        let rename = |from, to| fs::rename(project.path(from), project.path(to)).unwrap();
        project.write("../far/deep/two.py", source("v_two"));
        rename("../far", "a/near");
        rename("a", "b");
        assert_eq!(defined(server), "b/near/deep/two.py:v_two b/one.py:v_one");
        project.write("b/near/deep/two.py", source("v_six"));
        project.write("a/one.py", source("v_ten"));
        assert_eq!(defined(server), "a/one.py:v_ten b/near/deep/two.py:v_six b/one.py:v_one");
        rename("b", "../gone");
        fs::remove_dir_all(project.path("a")).unwrap();
        project.write("a", "a file in a folder's place");
        assert_eq!(defined(server), "");
    });
}

#[test]
fn changed_ignore_files_are_obeyed() {
    in_each_mode(|project, server| {
        project.git(&["init"]);
        let places =
            [".gitignore", "a/.moatlessignore", ".git/info/exclude", "../home/.config/git/ignore"];
        for place in places {
            project.write(place, "one.py\n");
            assert_eq!(defined(server), "", "{place}");
            fs::remove_file(project.path(place)).unwrap();
            assert_eq!(defined(server), "a/one.py:v_one", "{place}");
        }
    });
}

#[test]
fn a_checkout_is_seen_in_a_repository_and_in_its_worktree() {
    in_each_mode(|project, server| {
        project.commit();
        project.git(&["checkout", "-b", "side"]);
        project.git(&["rm", "a/one.py"]);
        project.write("b/two.py", source("v_two"));
        project.commit();
        assert_eq!(defined(server), "b/two.py:v_two");
        project.git(&["checkout", "main"]);
        assert_eq!(defined(server), "a/one.py:v_one");

        project.git(&["worktree", "add", "../tree", "side"]);
        project.write(".git/info/exclude", "local.py\n");
        project.write("../tree/local.py", source("v_local"));
        let mut other = project.serve_with(&[("MOATLESS_WORKSPACE", "../tree")]);
        assert_eq!(defined(&mut other), "b/two.py:v_two");
        assert!(other.ok("workspace_info", json!({})).contains("git branch: side\n"));
        project.git(&["-C", "../tree", "checkout", "--detach", "main"]);
        assert_eq!(defined(&mut other), "a/one.py:v_one");
    });
}

#[cfg(unix)]
#[test]
fn a_change_through_a_hard_link_outside_is_seen() {
    in_each_mode(|project, server| {
        project.write("../twin", source("v_two"));
        fs::hard_link(project.path("../twin"), project.path("two.py")).unwrap();
        assert_eq!(defined(server), "a/one.py:v_one two.py:v_two");
        project.write("../twin", source("v_six"));
        assert_eq!(defined(server), "a/one.py:v_one two.py:v_six");
    });
}

#[cfg(unix)]
#[test]
fn a_deleted_workspace_is_reported_and_a_restored_one_is_served() {
    in_each_mode(|project, server| {
        fs::remove_dir_all(&project.root).unwrap();
        assert!(server.error("grep", json!({"pattern": "mango"})).contains("no longer exists"));
        server.error("write_file", json!({"file_path": "b.py", "content": ""}));
        assert!(!project.root.exists());
        for name in ["v_two", "v_six"] {
            project.write("b/two.py", source(name));
            assert_eq!(defined(server), format!("b/two.py:{name}"));
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn changes_lost_to_a_full_event_queue_are_found() {
    use std::io::Write;

    use rustix::process::{Pid, Signal, kill_process};
    let project = Project::new(&[("a/one.py", &source("v_one"))]);
    let mut server = project.serve();
    assert_eq!(defined(&mut server), "a/one.py:v_one");
    let capacity = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events");
    let capacity: usize = capacity.map_or(16_384, |text| text.trim().parse().unwrap());

    let pid = Pid::from_child(&server.child);
    kill_process(pid, Signal::STOP).unwrap();
    // The kernel merges an event with an equal one before it, so two files take turns.
    let mut logs = ["x.log", "y.log"].map(|name| fs::File::create(project.path(name)).unwrap());
    (0..capacity.min(1 << 20) + 1000).for_each(|turn| logs[turn % 2].write_all(b".").unwrap());
    project.write("a/one.py", source("v_two"));
    project.write("b/six.py", source("v_six"));
    kill_process(pid, Signal::CONT).unwrap();
    assert_eq!(defined(&mut server), "a/one.py:v_two b/six.py:v_six");
    project.write("b/six.py", source("v_ten"));
    assert_eq!(defined(&mut server), "a/one.py:v_two b/six.py:v_ten");
}

#[test]
fn workspace_info_says_when_changes_are_found_by_scanning() {
    let project = Project::new(&[("a/b/c/d.txt", "")]);
    for mode in &WATCH_MODES[1..] {
        let info = project.serve_with(&[("MOATLESS_WATCH", mode)]).ok("workspace_info", json!({}));
        assert!(info.contains("changes: found by a scan before each call"), "{info}");
    }
}
