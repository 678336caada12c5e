//! What all editing tools share: plans, dry runs, the journal and undo.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Project, Server, eventually, files_below};

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({"file_path": path, "old_str": old, "new_str": new})
}

/// Every entry below `folder`, with its permissions and its bytes or target.
fn tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let metadata = path.symlink_metadata().unwrap();
        let bytes = metadata.is_file().then(|| fs::read(&path).unwrap());
        let state = format!("{:?} {bytes:?} {:?}", metadata.permissions(), path.read_link().ok());
        if metadata.is_dir() {
            found.extend(tree(&path));
        }
        found.insert(path, state);
    }
    found
}

fn shop() -> Project {
    Project::new(&[
        ("shop/cart.py", "def total():\n    return 1\n"),
        ("shop/notes.txt", "total\r\n"),
        ("log.md", "first"),
    ])
}

fn each_tool() -> Value {
    json!([
        ["string_replace", replace("shop/cart.py", "1", "(2")],
        ["edit_files", {"edits": [replace("shop/notes.txt", "total", "sum"), replace("log.md", "first", "one")]}],
        ["write_file", {"file_path": "log.md", "content": " more\n", "append": true}],
        ["write_file", {"file_path": "new\\deep\\b.txt", "content": "b\n", "append": true}],
        ["replace_in_files", {"old_str": "def", "new_str": "async def", "expected_count": 1}],
        ["move_file", {"file_path": "log.md", "new_path": "docs/"}],
        ["delete_file", {"file_path": "shop"}],
    ])
}

#[test]
fn each_tool_says_what_it_did_and_undo_takes_it_all_back() {
    let project = shop();
    let (before, mut server) = (tree(&project.root), project.serve());
    let done = server.transcript(each_tool());
    assert_eq!(project.text("docs/log.md") + &project.text("new/deep/b.txt"), "one more\nb\n");
    let undone = server.transcript(json!([
        ["undo_edit", {"steps": 8}],
        ["undo_edit", {"steps": 5}],
        ["undo_edit", {"dry_run": true}],
        ["undo_edit", {}],
        ["undo_edit", {}],
        ["undo_edit", {}],
    ]));
    assert_snapshot!(done + &undone);
    assert_eq!(tree(&project.root), before);
}

#[test]
fn a_dry_run_of_any_tool_changes_nothing() {
    let project = shop();
    let (before, mut server) = (tree(&project.root), project.serve());
    let mut calls = each_tool().as_array().unwrap().clone();
    calls.push(json!(["edit_symbol", {"file_path": "shop/cart.py", "span_id": "total", "action": "delete"}]));
    for mut call in calls {
        call[1]["dry_run"] = true.into();
        let answer = server.ok(call[0].as_str().unwrap(), call[1].clone());
        assert!(answer.starts_with("Dry run, so nothing was changed. Would "), "{answer}");
    }
    assert_eq!(tree(&project.root), before);
    server.error("undo_edit", json!({}));
}

#[test]
fn refused_batches_moves_and_deletions_change_nothing() {
    let project = shop();
    project.write("vendor/lib/.git/HEAD", "ref");
    project.write("web/node_modules/a.js", "a");
    project.write("data/big.bin", "x".repeat(3000));
    let before = tree(&project.root);
    let moved = |from: &str, to: &str| json!(["move_file", {"file_path": from, "new_path": to}]);
    let deleted = |path: &str| json!(["delete_file", {"file_path": path}]);
    let transcript = project.serve_with(&[("MOATLESS_MAX_FILE_SIZE", "2000")]).transcript(json!([
        ["edit_files", {"edits": [replace("log.md", "first", "one"), replace("log.md", "first", "two")]}],
        moved("log.md", "shop/cart.py"),
        moved("log.md", "shop"),
        moved("log.md", "shop/cart.py/log.md"),
        moved("log.md", ".git/log.md"),
        moved("shop", "shop/inner"),
        moved("shop", "venv"),
        moved("vendor", "third_party"),
        moved("lag.md", "a.md"),
        deleted("."),
        deleted("vendor"),
        deleted("web"),
        deleted("data"),
    ]));
    assert_snapshot!(transcript);
    assert_eq!(tree(&project.root), before);
}

#[test]
fn undo_keeps_what_someone_wrote_since() {
    let project = shop();
    let mut server = project.serve();
    server.ok("move_file", json!({"file_path": "shop", "new_path": "store"}));
    server.ok("write_file", json!({"file_path": "new/a.txt", "content": "a"}));
    project.write("store/notes.txt", "mine");
    project.write("new/mine.txt", "mine");
    let before = tree(&project.root);
    assert_snapshot!(server.error("undo_edit", json!({"steps": 2})), @"Error: store/notes.txt has changed since the edit, and an undo would lose that. Nothing was changed. steps=1 undoes the later edits.");
    assert_eq!(tree(&project.root), before);
    server.ok("undo_edit", json!({}));
    assert_eq!(files_below(&project.path("new")), [project.path("new/mine.txt")]);

    server.ok("delete_file", json!({"file_path": "log.md"}));
    project.write("log.md", "mine");
    server.error("undo_edit", json!({}));
    assert_eq!(project.text("log.md"), "mine");
}

#[test]
fn a_server_undoes_its_own_edits_and_the_command_line_anyones() {
    let project = shop();
    let (mut one, mut other) = (project.serve(), project.serve());
    one.ok("string_replace", replace("log.md", "first", "one"));
    assert!(other.error("undo_edit", json!({})).contains("call undo_edit"));
    other.ok("string_replace", replace("shop/cart.py", "1", "2"));
    one.ok("undo_edit", json!({}));
    assert!(project.text("log.md") == "first" && project.text("shop/cart.py").contains('2'));
    drop(other);
    assert!(project.command().args(["call", "undo_edit"]).output().unwrap().status.success());
    assert!(project.text("shop/cart.py").contains('1'));
}

#[test]
fn without_a_cache_folder_edits_can_be_undone_and_nothing_is_deleted() {
    let project = shop();
    fs::write(project.cache(), "a file").unwrap();
    let mut server = project.serve();
    let answer = server.ok("string_replace", replace("log.md", "first", "one"));
    assert!(answer.contains("only this server can undo"), "{answer}");
    server.error("delete_file", json!({"file_path": "log.md"}));
    server.ok("undo_edit", json!({}));
    assert_eq!(project.text("log.md"), "first");
}

#[test]
fn servers_on_nested_folders_with_caches_of_their_own_lose_no_edit() {
    let lines = |state: &str| (0..60).map(|n| format!("<{n}> {state}\n")).collect::<String>();
    let project = Project::new(&[("dir/jobs.txt", &lines("open")), ("done.txt", "|")]);
    let mut inner = project.command();
    inner.env("MOATLESS_WORKSPACE", project.path("dir")).env("MOATLESS_CACHE_DIR", project.home());
    let mut servers = [project.serve(), Server::start(inner)];
    let begin = |n: usize| {
        let close = |path| replace(path, &format!("<{n}> open"), &format!("<{n}> closed"));
        let edits = match n % 2 {
            0 => json!([close("dir/jobs.txt"), replace("done.txt", "|", "x|")]),
            _ => json!([close("jobs.txt")]),
        };
        servers[n % 2].begin("edit_files", json!({"edits": edits}))
    };
    for (n, id) in (0..60).map(begin).collect::<Vec<_>>().into_iter().enumerate() {
        let reply = servers[n % 2].finish(id);
        assert!(!reply.is_error, "{}", reply.text);
    }
    assert_eq!(project.text("dir/jobs.txt"), lines("closed"));
    assert_eq!(project.text("done.txt"), "x".repeat(30) + "|");
}

/// The unit tests of the journal stop an edit at each of its steps.
#[test]
fn the_next_start_settles_an_edit_that_a_kill_cut_short() {
    let project = Project::new(&[]);
    (0..400).for_each(|number| project.write(&format!("{number:03}.txt"), "old"));
    let mut server = project.serve();
    server.begin(
        "replace_in_files",
        json!({"old_str": "old", "new_str": "new", "expected_count": 400}),
    );
    let started = std::time::Instant::now();
    // Polling without a pause meets the renames under way, though the test holds at any moment.
    while project.bytes("000.txt") == b"old" && started.elapsed().as_secs() < 100 {
        std::thread::yield_now();
    }
    drop(server);

    let _next = project.serve();
    eventually("all files agree", || {
        let files = files_below(&project.root);
        files.len() == 400 && files.iter().all(|it| fs::read(it).ok() == fs::read(&files[0]).ok())
    });
}

fn random_edit(rng: &mut Rng) -> (&'static str, Value) {
    let mut path = || {
        let parts = (0..rng.usize(1..4)).map(|_| rng.choice(["a", "b", "c"]).unwrap());
        parts.collect::<Vec<_>>().join("/")
    };
    let (one, other) = (path(), path());
    let all =
        |path: &str| json!({"file_path": path, "old_str": "x", "new_str": "yx", "occurrence": 0});
    match rng.u8(..7) {
        0 | 1 => ("write_file", json!({"file_path": one, "content": "x\n", "append": rng.bool()})),
        2 => ("string_replace", all(&one)),
        3 => ("edit_files", json!({"edits": [all(&one), all(&other)]})),
        4 => ("delete_file", json!({"file_path": one})),
        _ => ("move_file", json!({"file_path": one, "new_path": other})),
    }
}

#[test]
fn any_edits_and_as_many_undos_restore_every_byte_and_mode() {
    let project = Project::new(&[("a/a", "x\r\n"), ("a/b/c", "\u{feff}x"), ("b/a/a", "")]);
    project.write("b/b", b"\x89PNG\0x");
    project.write("c/a", b"\xff\xfex\0");
    fs::create_dir(project.path("c/b")).unwrap();
    #[cfg(unix)]
    {
        for (path, mode) in [("a/a", 0o755), ("a/b", 0o700), ("c/a", 0o600)] {
            project.set_mode(path, mode);
        }
        project.link("a/c", "a");
        project.link("c/c", "nowhere");
    }
    let (mut server, mut made) = (project.serve(), 0);
    for seed in 0..15 {
        let (rng, mut states) = (&mut Rng::with_seed(seed), vec![tree(&project.root)]);
        for _ in 0..25 {
            let (tool, arguments) = random_edit(rng);
            let (reply, now) = (server.call(tool, arguments), tree(&project.root));
            if Some(&now) != states.last() {
                assert!(!reply.is_error, "seed {seed}: {}", reply.text);
                states.push(now);
            }
        }
        made += states.len() - 1;
        while states.len() > 1 {
            let steps = rng.usize(1..states.len());
            server.ok("undo_edit", json!({"steps": steps}));
            states.truncate(states.len() - steps);
            assert_eq!(Some(&tree(&project.root)), states.last(), "seed {seed}");
        }
    }
    assert!(made > 50, "{made}");
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn a_link_is_moved_and_deleted_as_itself() {
        let project = shop();
        project.link("out", project.home().to_str().unwrap());
        project.link("alias", "shop");
        let (before, mut server) = (tree(&project.root), project.serve());
        server.ok("delete_file", json!({"file_path": "alias/"}));
        server.ok("move_file", json!({"file_path": "out", "new_path": "away"}));
        server.error("move_file", json!({"file_path": "log.md", "new_path": "away/log.md"}));
        assert!(project.path("shop/cart.py").exists() && project.path("away").is_symlink());
        server.ok("undo_edit", json!({"steps": 2}));
        assert_eq!(tree(&project.root), before);
    }

    #[test]
    fn undo_follows_no_link_that_was_made_since() {
        let project = shop();
        let mut server = project.serve();
        server.ok("delete_file", json!({"file_path": "shop/cart.py"}));
        fs::remove_dir_all(project.path("shop")).unwrap();
        project.link("shop", project.home().to_str().unwrap());
        server.error("undo_edit", json!({}));
        assert!(!project.home().join("cart.py").exists());
    }

    #[test]
    fn a_write_that_fails_leaves_every_file_of_the_edit_as_it_was() {
        let project = Project::new(&[("a.txt", "x"), ("m.txt", &"x".repeat(600)), ("z.txt", "x")]);
        let (before, mut server) = (tree(&project.root), project.serve_on_full_disk(1000));
        let edit = json!({"old_str": "x", "new_str": "yy", "expected_count": 602});
        let error = server.error("replace_in_files", edit);
        assert!(error.contains("m.txt") && error.ends_with("Nothing was changed."), "{error}");
        assert_eq!(tree(&project.root), before);
    }

    #[test]
    fn the_journal_is_private() {
        let project = shop();
        project.serve().ok("delete_file", json!({"file_path": "log.md"}));
        let records = files_below(&project.cache().join("journal"));
        let mode = |path: &Path| project.mode(path.to_str().unwrap());
        assert_eq!((mode(&records[0]), mode(records[0].parent().unwrap())), (0o600, 0o700));
    }
}
