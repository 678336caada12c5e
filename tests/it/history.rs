//! `review_changes` and `file_history`, and the states of a repository that git's answers depend on.

use insta::assert_snapshot;
use regex::Regex;
use serde_json::{Value, json};

use crate::harness::Project;

const CART: &str = "\
import os

class Cart:
    limit = 3

    def total(self):
        return 1

    def add(self, item):
        self.items.append(item)

def old_name(a, b):
    return a * b + 7

def leaves(cart):
    cart.add(1)
    return cart

def dropped():
    pass
";

fn steady(answer: &str) -> String {
    let answer = Regex::new(r"\b[0-9a-f]{10}\b").unwrap().replace_all(answer, "HASH");
    Regex::new(r"\d{4}-\d\d-\d\d").unwrap().replace_all(&answer, "DATE").into_owned()
}

fn transcript(project: &Project, calls: Value) -> String {
    steady(&project.transcript(calls))
}

fn commit(project: &Project, message: &str) {
    project.git(&["add", "--all"]);
    project.git(&["commit", "--message", message]);
}

#[test]
fn a_review_goes_by_definition() {
    let notes = "one\ntwo\nthree\nfour\n";
    let project = Project::new(&[
        ("cart.py", CART),
        ("notes.txt", notes),
        ("dos.txt", "a\n"),
        ("logo.png", "\0\0"),
    ]);
    project.commit();
    let (kept, rest) = CART.split_once("def leaves").unwrap();
    let kept = kept.replace("import os", "import sys").replace("return 1", "return 41");
    project.write(
        "cart.py",
        kept.replace("item):", "item, count=1):").replace("old_name", "new_name"),
    );
    project.write(
        "moved.py",
        format!("def leaves{}", rest.replace("dropped():\n    pass", "fresh():\n    return 2")),
    );
    std::fs::rename(project.path("notes.txt"), project.path("notes.md")).unwrap();
    project.write("dos.txt", "a\r\n");
    project.write("logo.png", "\0\0\0");
    assert_snapshot!(transcript(
        &project,
        json!([
            ["review_changes", {}],
            ["review_changes", {"outline_only": true, "file_pattern": "cart.py"}],
            ["review_changes", {"file_pattern": "*.go"}],
        ])
    ));
}

#[test]
fn a_review_names_callers_tests_and_uses_left_behind() {
    let till = "from cart import Cart, dropped\n\ndef ring(other):\n    other.add(2)\n    dropped()\n    return Cart().total()\n";
    let test = "from till import ring\n\ndef test_ring():\n    assert ring([])\n";
    let project =
        Project::new(&[("cart.py", CART), ("till.py", till), ("tests/test_till.py", test)]);
    project.commit();
    let edited = CART.replace("return 1", "return 2").replace("item):", "item, count):");
    project.write("cart.py", edited.replace("\ndef dropped():\n    pass\n", ""));
    let answer = project.serve().ok("review_changes", json!({}));
    let lines: Vec<&str> =
        answer.lines().skip(2).filter(|it| it.starts_with(char::is_alphabetic)).collect();
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn revisions_are_commits_and_never_options() {
    let project = Project::new(&[("sub/a.txt", "start\n"), ("top.txt", "")]);
    assert!(project.serve().error("review_changes", json!({})).contains("no git repository"));
    project.git(&["init"]);
    assert!(project.serve().ok("review_changes", json!({})).contains("from an empty repository"));
    project.commit();
    project.git(&["branch", "side"]);
    project.write("top.txt", "on main\n");
    commit(&project, "Main");
    project.git(&["checkout", "side"]);
    project.write("sub/a.txt", "on the side\n");
    commit(&project, "Side");
    assert_snapshot!(
        transcript(
            &project,
            json!([
                ["review_changes", {}],
                ["review_changes", {"since": "main..."}],
                ["review_changes", {"since": "main", "outline_only": true}],
                ["review_changes", {"since": "side...main", "outline_only": true}],
                ["review_changes", {"since": "main~1", "until": "main", "outline_only": true}],
                ["review_changes", {"since": "--output=leak"}],
                ["review_changes", {"since": "main..--output=leak"}],
                ["review_changes", {"until": "HEAD:top.txt"}],
            ])
        )
        .replace("side, main", "main, side")
    );
    assert!(!project.path("leak").exists());
    let mut below =
        project.serve_with(&[("MOATLESS_WORKSPACE", project.path("sub").to_str().unwrap())]);
    let answer = below.ok("review_changes", json!({"since": "main"}));
    assert!(answer.contains("\na.txt:1 changed") && !answer.contains("top.txt"), "{answer}");
}

#[test]
fn a_large_review_fits_and_says_what_it_lacks() {
    let project = Project::new(&[("small.py", "def small():\n    return 1\n")]);
    project.commit();
    project.write("small.py", "def small():\n    return 2\n");
    project.write("long.py", format!("def long():\n{}", "    step()\n".repeat(2000)));
    let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", "3000")]);
    let answer = server.ok("review_changes", json!({}));
    assert!(answer.contains("+    return 2") && answer.contains("Long diffs are cut"), "{answer}");
    project.write("many.py", (0..200).map(|n| format!("def f{n}(): pass\n")).collect::<String>());
    let answer = server.ok("review_changes", json!({}));
    assert!(answer.contains("many.py: new file, 200 definitions (+200 -0)\n"), "{answer}");
}

#[test]
fn changes_inside_a_submodule_are_seen() {
    let project = Project::new(&[("../origin/rate.py", "RATE = 1\n")]);
    for command in [&["init"][..], &["add", "."], &["commit", "--message", "Set the rate"]] {
        project.git(&[&["-C", "../origin"], command].concat());
    }
    project.git(&["init"]);
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", "../origin", "core"]);
    project.commit();
    project.git(&["worktree", "add", "nested"]);
    project.write("core/rate.py", "RATE = 22\n");
    let mut server = project.serve();
    assert!(server.ok("workspace_info", json!({})).contains("changed files: core/rate.py (M)\n"));
    assert!(
        server.ok("file_history", json!({"file_path": "core/rate.py"})).contains("Set the rate")
    );
    assert!(server.ok("review_changes", json!({})).contains("\n+RATE = 22"));
    project.git(&["-C", "core", "commit", "--all", "--message", "Raise it"]);
    assert!(server.ok("review_changes", json!({})).contains("\n+RATE = 22"));
    project.git(&["commit", "--all", "--message", "Take it in"]);
    assert!(server.ok("review_changes", json!({"since": "HEAD~1..HEAD"})).contains("\n+RATE = 22"));
}

#[test]
fn history_follows_a_definition_across_a_move_and_uncommitted_edits() {
    let project = Project::new(&[("old.py", CART)]);
    project.commit();
    project.write("old.py", CART.replace("return 1", "return 2"));
    commit(&project, "Raise the total\n\nThe tax went up.\ncart.py:1 is no location");
    project.git(&["mv", "old.py", "cart.py"]);
    commit(&project, "Rename the file");
    let latest = CART.replace("return 1", "return 2").replace("+ 7", "+ 8");
    project.write("cart.py", &latest);
    commit(&project, "Change another");
    project.write("cart.py", format!("def fresh():\n    pass\n{latest}"));
    project.write("new.py", "");
    assert_snapshot!(transcript(
        &project,
        json!([
            ["file_history", {"file_path": "cart.py", "span_id": "Cart.total"}],
            ["file_history", {"file_path": "cart.py", "max_results": 2}],
            ["file_history", {"file_path": "cart.py:15", "max_results": 1}],
            ["file_history", {"file_path": "cart.py", "span_id": "fresh"}],
            ["file_history", {"file_path": "new.py"}],
            ["file_history", {"file_path": "none.py"}],
            ["file_history", {"file_path": "."}],
        ])
    ));
}

#[test]
fn a_definition_keeps_its_history_when_it_is_reordered_or_renamed() {
    let (one, long) =
        ("def one():\n    return 1\n", "def long():\n    a()\n    b()\n    c()\n    d()\n");
    let project = Project::new(&[("a.py", long)]);
    project.commit();
    for (text, message) in [
        (format!("{one}{long}"), "Add it"),
        (format!("{long}{one}"), "Reorder"),
        (format!("{long}{}", one.replace("one", "first")), "Rename it"),
    ] {
        project.write("a.py", text);
        commit(&project, message);
    }
    let answer =
        project.serve().ok("file_history", json!({"file_path": "a.py", "span_id": "first"}));
    let subjects: Vec<&str> =
        answer.lines().filter_map(|it| Some(it.split_once(" Test: ")?.1)).collect();
    assert_eq!(subjects, ["Rename it", "Add it"], "{answer}");
}

#[cfg(unix)]
#[test]
fn nothing_that_the_repository_configures_is_run_and_nothing_is_written() {
    let attributes = "a.py diff=mark\nb.py filter=mark\nc.py filter=odd=name\n";
    let project = Project::new(&[
        ("a.py", CART),
        ("b.py", "1"),
        ("c.py", "1"),
        (".gitattributes", attributes),
    ]);
    project.commit();
    project.write("../mark", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
    project.set_mode("../mark", 0o755);
    let mark = project.path("../mark");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.mark.command",
        "diff.mark.textconv",
        "filter.mark.clean",
        "filter.odd=name.process",
    ] {
        project.git(&["config", key, mark.to_str().unwrap()]);
    }
    project.write("a.py", CART.replace("return 1", "return 2"));
    ["b.py", "c.py"].iter().for_each(|path| project.write(path, "2"));
    let (index, mut server) = (project.bytes(".git/index"), project.serve());
    let review = server.ok("review_changes", json!({}));
    assert!(
        review.contains("+        return 2") && review.contains("through the filter odd=name"),
        "{review}"
    );
    server.ok("file_history", json!({"file_path": "a.py"}));
    server.ok("file_history", json!({"file_path": "a.py", "span_id": "total"}));
    assert!(!project.home().join("ran").exists() && project.bytes(".git/index") == index);
}

#[cfg(unix)]
#[test]
fn a_review_shows_nothing_that_a_read_would_refuse() {
    let project = Project::new(&[("../secret", "mango\n"), ("a.txt", "")]);
    project.commit();
    project.link("link", "../secret");
    project.write("node_modules/x.js", "mango\n");
    project.write(".env", "mango\n");
    let answer = project
        .serve_with(&[("MOATLESS_ALLOW_HIDDEN_FILES", "false")])
        .ok("review_changes", json!({}));
    assert!(
        answer.contains("link: new file; a link to ../secret") && !answer.contains("mango"),
        "{answer}"
    );
}

#[test]
fn what_git_cannot_tell_is_said_with_its_reason() {
    let project = Project::new(&[("in/a.py", "def a(): pass\n"), ("out/b.py", "a()\n")]);
    project.commit();
    let info =
        |variables: &[(&str, &str)]| project.serve_with(variables).ok("workspace_info", json!({}));
    assert!(info(&[("PATH", "/nowhere")]).contains("git: git is not on the server's PATH"));
    let foreign = ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    assert!(info(&[foreign]).contains("safe.directory"));
    let allowed = [
        foreign,
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "safe.directory"),
        ("GIT_CONFIG_VALUE_0", "*"),
    ];
    assert!(info(&allowed).contains("changed files: none"));

    project.commit();
    project.git(&["clone", "--depth=1", "--no-local", ".", "../shallow"]);
    let mut shallow =
        project.serve_with(&[("MOATLESS_WORKSPACE", project.path("../shallow").to_str().unwrap())]);
    assert!(shallow.ok("file_history", json!({"file_path": "in/a.py"})).contains("shallow clone"));
    assert!(shallow.error("review_changes", json!({"since": "HEAD~1"})).contains("shallow clone"));

    project.git(&["sparse-checkout", "set", "in"]);
    let mut sparse = project.serve();
    assert!(sparse.ok("grep", json!({"pattern": "a"})).contains("sparse checkout"));
    assert!(sparse.ok("find_references", json!({"name": "a"})).contains("sparse checkout"));
    assert!(sparse.ok("review_changes", json!({})).starts_with("Nothing differs"));
}

#[test]
fn the_branch_is_named_however_git_stores_it() {
    let project = Project::new(&[("a.txt", "")]);
    // Git before 2.45 knows no reftable, and ignores this.
    let mut init = std::process::Command::new("git");
    init.args(["init", "--initial-branch=main"]).env("GIT_DEFAULT_REF_FORMAT", "reftable");
    assert!(init.current_dir(&project.root).output().unwrap().status.success());
    commit(&project, "Start");
    assert!(project.serve().ok("workspace_info", json!({})).contains("git branch: main\n"));
}

#[test]
fn a_rename_is_seen_although_the_comment_keeps_the_old_name() {
    let source = "package a\n\n// Reset empties it.\nfunc Reset() {\n\tall = nil\n}\n";
    let project = Project::new(&[("a.go", source)]);
    project.commit();
    project.write("a.go", source.replace("func Reset", "func Clear"));
    let answer = project.serve().ok("review_changes", json!({"outline_only": true}));
    assert!(answer.contains("1 moved or renamed"), "{answer}");
}
