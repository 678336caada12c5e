//! Floods of calls, backlogs and passing faults.

use serde_json::json;

use crate::harness::{Project, Server};

#[test]
fn edits_sent_together_run_in_the_order_sent() {
    let project = Project::new(&[("a.txt", "step 0.")]);
    let mut server = project.serve();
    let edit = |step: usize| {
        let (old, new) = (format!("step {step}."), format!("step {}.", step + 1));
        server.begin("string_replace", json!({"path": "a.txt", "old_str": old, "new_str": new}))
    };
    for id in (0..50).map(edit).collect::<Vec<_>>() {
        assert!(!server.finish(id).is_error);
    }
    assert_eq!(project.text("a.txt"), "step 50.");
}

/// Each search makes the server itself read the file, which on Windows gets in the way of a rename.
#[test]
fn four_hundred_edits_in_a_row_all_land() {
    let source = |step: usize| format!("def step_{step}():\n    pass\n");
    let project = Project::new(&[("a.py", &source(0))]);
    let mut server = project.serve();
    for step in 0..400 {
        let search = server.begin("find_symbol", json!({"name": "step"}));
        let edit = json!({"path": "a.py", "old_str": source(step), "new_str": source(step + 1)});
        server.ok("string_replace", edit);
        assert_eq!(project.text("a.py"), source(step + 1));
        server.finish(search);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_of_slow_calls_takes_few_threads_and_holds_up_no_other_tool() {
    let slow = format!("{}\n", "a".repeat(60)).repeat(100_000);
    let project = Project::new(&[("slow.txt", &slow), ("b.txt", "quick")]);
    let mut server = project.serve_with(&[("MOATLESS_SEARCH_TIMEOUT", "100000")]);
    server.wait_for_index();
    let pattern = json!({"pattern": r"(a|aa)+\1(?=[^a])"});
    let flood: Vec<u64> = (0..200).map(|_| server.begin("grep", pattern.clone())).collect();
    assert_eq!(server.request("ping", json!({}))["result"], json!({}));
    assert!(server.ok("read_file", json!({"file_path": "b.txt"})).contains("quick"));
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap().count();
    assert!(threads < 100, "{threads} threads");

    for id in flood.into_iter().rev() {
        server.notify("notifications/cancelled", json!({"requestId": id}));
    }
    assert!(server.ok("grep", json!({"pattern": "quick"})).contains("b.txt:1"));
}

#[test]
fn a_backlog_that_arrives_as_the_indexer_falls_asleep_is_worked_off() {
    let project = Project::new(&[("a.txt", "")]);
    (0..1200).for_each(|number| project.write(&format!("f0/{number}.txt"), "mango"));
    let mut server: Server = project.serve();
    server.wait_for_index();
    // The indexer waits a second after an edit. The pauses make a scan straddle that moment.
    for (round, pause) in [900, 960, 980, 990].into_iter().enumerate() {
        project.write("a.txt", round.to_string());
        server.wait_for_index();
        std::thread::sleep(std::time::Duration::from_millis(pause));
        let folder = |round: usize| project.path(&format!("f{round}"));
        std::fs::rename(folder(round), folder(round + 1)).unwrap();
        server.wait_for_index();
    }
    assert!(server.ok("grep", json!({"pattern": "mango"})).contains("f4/0.txt:1"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_could_not_be_read_is_named_until_it_can_be() {
    use std::os::fd::AsRawFd;
    /// `F_SETSIG`, which the `libc` crate lacks.
    const SET_SIGNAL: i32 = 10;
    let project = Project::new(&[("held.py", "def tally(): pass\n")]);
    // While a write lease is held, an open fails at once, and its end raises no event.
    let file = std::fs::File::open(project.path("held.py")).unwrap();
    // SAFETY: each command takes an integer, and `file` stays open.
    let control = |command, value: i32| unsafe { libc::fcntl(file.as_raw_fd(), command, value) };
    // The holder is told of each open, by a signal that is ignored by default.
    control(SET_SIGNAL, libc::SIGURG);
    crate::harness::eventually("the lease is had", || {
        control(libc::F_SETLEASE, libc::F_WRLCK) == 0
    });

    let mut server = project.serve();
    server.wait_for_index();
    let mut look = || server.ok("find_function", json!({"function_name": "tally"}));
    let answer = look();
    assert!(answer.contains("unreadable: held.py"), "{answer}");
    control(libc::F_SETLEASE, libc::F_UNLCK);
    assert!(look().starts_with("held.py:1-1 function tally"));
}
