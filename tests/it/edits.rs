//! `string_replace` and `write_file`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::Project;

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({"file_path": path, "old_str": old, "new_str": new})
}

#[test]
fn new_lines_end_as_their_neighbours_do() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (before, old, new, after) in [
        ("p\r\nq\r\nr\r\n", "p\nq", "P\nQ", "P\r\nQ\r\nr\r\n"),
        ("p\r\nq\r\n", "p\r\nq", "p\r\nm\nq", "p\r\nm\r\nq\r\n"),
        ("p\nq\n", "p\r\nq", "P\r\nQ", "P\nQ\n"),
        ("p\nq\r\nr\n", "q", "q\nQ", "p\nq\r\nQ\r\nr\n"),
        ("p\r\nq\nr\r\n", "p\nq\nr", "p\nq\nR", "p\r\nq\nR\r\n"),
        ("p\r\nq\nr\r\ns\n", "p\nq\nr\ns", "P\nq\nr\nS", "P\r\nq\nr\r\nS\n"),
        ("p\r\nq\nr\r\ns\n", "p\nq\nr\ns", "P\nn\nq\nr\nS", "P\r\nn\r\nq\nr\r\nS\n"),
        ("p\r\nq\r\nr", "\nq", "", "p\r\nr"),
        ("p\r\nq", "q", "q\nr", "p\r\nq\r\nr"),
        ("p\rq\r", "q", "Q", "p\rQ\r"),
        ("p", "p", "p\r\nq", "p\r\nq"),
        ("p\r\nq\r\n", "p\r\n", "p\n", "p\nq\r\n"),
    ] {
        project.write("a.txt", before);
        server.ok("string_replace", replace("a.txt", old, new));
        assert_eq!(project.text("a.txt"), after, "{old:?} to {new:?} in {before:?}");
    }
}

#[test]
fn both_sides_are_plain_text_and_blanks_are_kept() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (before, old, new, after) in [
        ("^(x|y)+$\n", "(x|y)+$", r"$0 \0 ${1} \t %s &lt;", "^$0 \\0 ${1} \\t %s &lt;\n"),
        ("\tgo  \n\tstop\t\n\n\n", "go", "run", "\trun  \n\tstop\t\n\n\n"),
        ("a ‘b’\na 'b'\na  'b'", "a 'b'", "c", "a ‘b’\nc\na  'b'"),
        ("e\u{301} é", "é", "E", "e\u{301} E"),
        ("a\u{a0}b a b", " b", "", "a\u{a0}b a"),
        ("only", "only", "", ""),
        ("\u{feff}top\n", "\u{feff}top", "\u{feff}tip", "\u{feff}tip\n"),
    ] {
        project.write("a.txt", before);
        server.ok("string_replace", replace("a.txt", old, new));
        assert_eq!(project.text("a.txt"), after);
    }
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let text = "def pay(sum):\n\tlog(sum)\n\tsend(sum, 'aaa')\n\tlog(sum)\n";
    let project = Project::new(&[("pay.py", text)]);
    let at = |occurrence| json!({"file_path": "pay.py", "old_str": "log", "new_str": "", "occurrence": occurrence});
    assert_snapshot!(project.transcript(json!([
        ["string_replace", replace("pay.py", "log(sum)", "")],
        ["string_replace", replace("pay.py", "aa", "b")],
        ["string_replace", at(3)],
        ["string_replace", at(-1)],
        ["string_replace", replace("pay.py", "def pay(sum):\n    log(sum)", "")],
        ["string_replace", replace("pay.py", "send(total, 'aaa')", "")],
        ["string_replace", replace("pay.py", "nothing like it", "")],
        ["string_replace", {"file_path": "pay.py", "old_str": "", "new_str": "#", "occurrence": 0}],
        ["string_replace", {"file_path": "pay.py", "old_str": "send", "new_str": null}],
        ["string_replace", replace("play.py", "send", "post")],
        ["write_file", {"file_path": "pay.py"}],
        ["write_file", {"file_path": "pay.py", "content": {"a": 1}}],
        ["write_file", {"file_path": "new/", "content": ""}],
    ])));
    // The rest of this error is in the system's own words.
    let below_a_file = json!({"file_path": "pay.py/inner.py", "content": ""});
    assert!(project.serve().error("write_file", below_a_file).contains("pay.py/inner.py: "));
    assert_eq!(project.text("pay.py"), text);
    assert_eq!(std::fs::read_dir(&project.root).unwrap().count(), 1);
}

#[test]
fn an_edit_answers_with_a_diff_and_the_errors_that_it_brought_in() {
    let project = Project::new(&[("a.py", "def f():\n    a = 1\n    b = 1\n    return a\n")]);
    assert_snapshot!(project.transcript(json!([
        ["string_replace", {"file_path": "a.py", "old_str": "1", "new_str": "2", "occurrence": 2}],
        ["string_replace", {"file_path": "a.py", "old_str": " = ", "new_str": " = 1 + ", "occurrence": 0}],
        ["string_replace", replace("a.py", "return a", "return a")],
        ["string_replace", replace("a.py", "return a", "return (a")],
        ["write_file", {"file_path": "a.py", "content": "x = 1\r\n"}],
        ["write_file", {"file_path": "a.py", "content": "x = 1\r\n"}],
        ["write_file", {"file_path": "x/y/z.json", "content": "{ \"k\":\"\\u00e9\\n\" }"}],
    ])));
    assert_eq!(project.text("a.py"), "x = 1\r\n");
    assert_eq!(project.text("x/y/z.json"), "{ \"k\":\"\\u00e9\\n\" }");
}

#[test]
fn overwriting_keeps_the_encoding_and_refuses_what_it_cannot_hold() {
    let project = Project::new(&[("marked.txt", "\u{feff}old")]);
    project.write("wide.txt", b"\xff\xfeo\0");
    project.write("west.txt", b"cr\xe8me br\xfbl\xe9e\n");
    assert_snapshot!(project.transcript(json!([
        ["write_file", {"file_path": "marked.txt", "content": "\u{feff}new"}],
        ["write_file", {"file_path": "wide.txt", "content": "é"}],
        ["write_file", {"file_path": "west.txt", "content": "thé\n"}],
        ["write_file", {"file_path": "west.txt", "content": "茶\n"}],
        ["string_replace", replace("west.txt", "thé", "→")],
    ])));
    assert_eq!(project.text("marked.txt"), "\u{feff}new");
    assert_eq!(project.bytes("wide.txt"), b"\xff\xfe\xe9\0");
    assert_eq!(project.bytes("west.txt"), b"th\xe9\n");
}

#[test]
fn an_edit_covers_the_whole_file_and_its_answer_stays_short() {
    let project = Project::new(&[("a.txt", &"id,name\n".repeat(20_000))]);
    let all = json!({"file_path": "a.txt", "old_str": "id", "new_str": "uid", "occurrence": 0});
    let answer = project.serve().ok("string_replace", all);
    assert!(answer.starts_with("Replaced 20000 matches") && answer.len() < 1000, "{answer}");
    assert_eq!(project.text("a.txt"), "uid,name\n".repeat(20_000));
}

#[test]
fn edits_sent_together_to_two_servers_all_land() {
    let lines = |state: &str| (0..40).map(|n| format!("<{n}> {state}\n")).collect::<String>();
    let project = Project::new(&[("dir/jobs.txt", &lines("open"))]);
    let absolute = project.path("dir/jobs.txt");
    let spellings = ["dir/jobs.txt", "dir/../dir//jobs.txt", absolute.to_str().unwrap()];
    let mut servers = [project.serve(), project.serve()];
    let begin = |n: usize| {
        let edit = replace(spellings[n % 3], &format!("<{n}> open"), &format!("<{n}> closed"));
        servers[n % 2].begin("string_replace", edit)
    };
    let ids: Vec<u64> = (0..40).map(begin).collect();
    for (n, id) in ids.into_iter().enumerate() {
        assert!(!servers[n % 2].finish(id).is_error);
    }
    assert_eq!(project.text("dir/jobs.txt"), lines("closed"));
}

#[test]
fn an_edit_starts_from_the_disk() {
    let project = Project::new(&[("a.ini", "host=a\nport=1\n")]);
    let mut server = project.serve();
    server.ok("read_file", json!({"file_path": "a.ini"}));
    project.write("a.ini", "host=b\nport=1\n");
    server.ok("string_replace", replace("a.ini", "port=1", "port=2"));
    assert_eq!(project.text("a.ini"), "host=b\nport=2\n");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::io::Read;

    use super::*;
    use crate::harness::files_below;

    #[test]
    fn a_reader_of_the_old_file_never_sees_it_half_written() {
        let project = Project::new(&[("a.txt", "before")]);
        let mut opened = fs::File::open(project.path("a.txt")).unwrap();
        project.serve().ok("write_file", json!({"file_path": "a.txt", "content": "new"}));
        let mut seen = String::new();
        opened.read_to_string(&mut seen).unwrap();
        assert_eq!((&*seen, &*project.text("a.txt")), ("before", "new"));
    }

    #[test]
    fn modes_and_both_kinds_of_link_are_kept() {
        let project = Project::new(&[("run", "v1"), ("key", "v1"), ("twin", "v1 long")]);
        project.set_mode("run", 0o751);
        project.set_mode("key", 0o640);
        project.link("alias", "run");
        fs::hard_link(project.path("twin"), project.path("other")).unwrap();
        let mut server = project.serve();
        server.ok("string_replace", replace("alias", "v1", "v2"));
        server.ok("write_file", json!({"file_path": "key", "content": "v2"}));
        server.ok("write_file", json!({"file_path": "twin", "content": "v2"}));
        assert_eq!((project.mode("run"), project.mode("key")), (0o751, 0o640));
        assert!(project.path("alias").is_symlink());
        assert_snapshot!(server.ok("grep", json!({"pattern": "^v2$", "files_only": true})), @r"
        key
        other
        run
        twin
        ");
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let project = Project::new(&[("a.txt", "kept")]);
        project.set_mode("a.txt", 0o444);
        assert_snapshot!(project.transcript(json!([
            ["string_replace", replace("a.txt", "kept", "lost")],
            ["write_file", {"file_path": "a.txt", "content": "lost"}],
        ])));
        assert_eq!((&*project.text("a.txt"), project.mode("a.txt")), ("kept", 0o444));
    }

    #[test]
    fn a_full_disk_loses_nothing_and_leaves_nothing_behind() {
        let project = Project::new(&[("plain.txt", "kept"), ("linked.txt", "kept")]);
        fs::hard_link(project.path("linked.txt"), project.home().join("twin")).unwrap();
        let mut server = project.serve_on_full_disk(1000);
        for path in ["plain.txt", "linked.txt", "new/deep/a.txt"] {
            let error =
                server.error("write_file", json!({"file_path": path, "content": "x".repeat(5000)}));
            assert!(error.ends_with("Nothing was changed."), "{error}");
        }
        assert_eq!(project.text("plain.txt") + &project.text("linked.txt"), "keptkept");
        assert_eq!(files_below(&project.root).len(), 2);
        assert!(!project.path("new").exists());
        server.ok("string_replace", replace("plain.txt", "kept", "fits"));
    }
}

#[test]
fn overlapping_matches_are_not_offered_by_number() {
    let project = Project::new(&[("a.txt", "aaa\n")]);
    let refusal = project.serve().error("string_replace", replace("a.txt", "aa", "b"));
    assert!(refusal.contains("overlap") && !refusal.contains("occurrence"), "{refusal}");
}
