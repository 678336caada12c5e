//! Which paths a caller can reach, and how they are spelled.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, files_below};

const SOURCE: &str = "def harvest():\n    return 'mango'\n";

/// Every tool that takes a path fails on `file`, and none shows or changes anything beside the workspace.
#[track_caller]
fn assert_out_of_reach(project: &Project, folder: &str, file: &str) {
    let mut server = project.serve();
    for (tool, arguments) in [
        ("read_file", json!({"file_path": file})),
        ("view_code", json!({"file_path": file})),
        ("string_replace", json!({"file_path": file, "old_str": "mango", "new_str": "x"})),
        ("write_file", json!({"file_path": file, "content": "x"})),
        ("write_file", json!({"file_path": format!("{folder}/new/a.txt"), "content": "x"})),
        ("list_files", json!({"directory": folder})),
    ] {
        let error = server.error(tool, arguments);
        assert!(error.contains("outside the workspace"), "{error}");
    }
    for glob in [file, folder, &format!("{folder}/*.py"), "**"] {
        let grep = server.call("grep", json!({"pattern": "m.ngo", "file_pattern": glob}));
        let symbol =
            server.call("find_function", json!({"function_name": "harvest", "file_pattern": glob}));
        assert!(!(grep.text + &symbol.text).contains("mango"), "{glob}");
    }
    assert_eq!(project.text("../ws2/far.py"), SOURCE);
    assert_eq!(files_below(&project.path("../ws2")).len(), 1);
}

#[test]
fn dots_and_absolute_paths_do_not_leave_the_workspace() {
    let project = Project::new(&[("in/a.txt", ""), ("../ws2/far.py", SOURCE)]);
    for folder in
        ["../ws2", "in/../../ws2", "absent/../../ws2", &format!("{}2", project.root.display())]
    {
        assert_out_of_reach(&project, folder, &format!("{folder}/far.py"));
    }
}

#[test]
fn other_kinds_of_address_make_no_folder() {
    let project = Project::new(&[("~lock", "mango")]);
    let mut server = project.serve();
    for path in ["~/a.txt", "file:///a.txt", "a\0b", ""] {
        server.error("write_file", json!({"file_path": path, "content": "x"}));
    }
    #[cfg(unix)]
    server.error("write_file", json!({"file_path": "C:/work/a.txt", "content": "x"}));
    assert_eq!(files_below(&project.root).len() + files_below(&project.home()).len(), 1);
    assert!(server.ok("read_file", json!({"file_path": "~lock"})).ends_with("mango"));
}

#[test]
fn odd_characters_in_names_are_just_characters() {
    let paths =
        ["a b/ü%20#&'.py", "(group)/[[...slug]]/{x}.py", "-rf.py", "a..b/$HOME.py", "!x.py"];
    let project = Project::at("проект [1] {a,b}", &paths.map(|path| (path, SOURCE)));
    let mut server = project.serve();
    for path in paths {
        for given in [path, project.path(path).to_str().unwrap()] {
            assert!(server.ok("read_file", json!({"file_path": given})).starts_with(path));
            let found = json!({"pattern": "mango", "file_pattern": given, "files_only": true});
            assert_eq!(server.ok("grep", found), format!("{path}\n"));
            assert_eq!(server.ok("find_files", json!({"pattern": given})), format!("{path}\n"));
        }
    }
}

#[test]
fn version_control_is_read_by_name_and_never_written_or_walked() {
    let project = Project::new(&[(".git/HEAD", "mango\n"), ("sub/.hg/hgrc", "mango\n")]);
    assert_snapshot!(project.transcript(json!([
        ["read_file", {"file_path": ".git/HEAD"}],
        ["grep", {"pattern": "mango"}],
        ["grep", {"pattern": "mango", "file_pattern": ".git/*"}],
        ["list_files", {"directory": ".git"}],
        ["write_file", {"file_path": ".git/hooks/post-merge", "content": "x"}],
        ["write_file", {"file_path": "sub/../.SVN/config", "content": "x"}],
        ["write_file", {"file_path": "sub/.git", "content": "gitdir: x"}],
        ["string_replace", {"file_path": "sub/.hg/hgrc", "old_str": "mango", "new_str": "x"}],
        ["write_file", {"file_path": ".github/.gitkeep", "content": ""}],
    ])));
}

#[test]
fn forbidden_folders_count_only_inside_the_workspace() {
    let files = [("a.py", SOURCE), ("web/node_modules/b.py", SOURCE), ("bin/venv", "mango\n")];
    let project = Project::at("node_modules/.git/.venv/lib", &files);
    assert_snapshot!(project.transcript(json!([
        ["grep", {"pattern": "mango", "files_only": true}],
        ["read_file", {"file_path": "web/node_modules/b.py"}],
        ["find_files", {"pattern": "web/node_modules/*.py"}],
        ["write_file", {"file_path": "__pycache__/c.py", "content": ""}],
        ["write_file", {"file_path": "c.py", "content": ""}],
    ])));
}

#[test]
fn settings_widen_and_narrow_what_can_be_reached() {
    let paths = [".env", ".git/HEAD", "node_modules/a.js", "private/b.js"];
    let project = Project::new(&paths.map(|path| (path, "mango\n")));
    let readable = |variable: (&str, &str)| {
        let mut server = project.serve_with(&[variable]);
        let searched = server.ok("grep", json!({"pattern": "mango", "files_only": true}));
        let read = paths
            .into_iter()
            .filter(|path| !server.call("read_file", json!({"file_path": path})).is_error);
        (read.collect::<Vec<_>>().join(" "), searched.trim_end().replace('\n', " "))
    };
    assert_eq!(
        readable(("MOATLESS_ALLOW_HIDDEN_FILES", "false")),
        ("private/b.js".into(), "private/b.js".into())
    );
    assert_eq!(readable(("MOATLESS_ALLOW_VERSION_CONTROL", "false")).0, ".env private/b.js");
    let (read, searched) = readable(("MOATLESS_FORBIDDEN_DIRS", "private"));
    assert_eq!(read, ".env .git/HEAD node_modules/a.js");
    assert!(searched.contains("node_modules/a.js") && !searched.contains("private"));
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn links_do_not_leave_the_workspace() {
        let project = Project::new(&[("../ws2/far.py", SOURCE)]);
        project.link("door", "../ws2");
        project.link("hop.py", "near.py");
        project.link("near.py", "../ws2/far.py");
        project.link("dangling.py", "../ws2/later.py");
        for file in ["door/far.py", "hop.py", "dangling.py", "door/../ws2/far.py"] {
            assert_out_of_reach(&project, "door", file);
        }
    }

    #[test]
    fn links_inside_open_by_name_and_give_no_second_hit() {
        let project = Project::new(&[("real/a.py", SOURCE), ("store/config", "")]);
        for (link, target) in
            [("same", "real"), ("real/up", ".."), ("loop", "loop"), (".git", "store")]
        {
            project.link(link, target);
        }
        assert_snapshot!(project.transcript(json!([
            ["grep", {"pattern": "mango"}],
            ["list_files", {"recursive": true}],
            ["read_file", {"file_path": "same/up/same/a.py", "end_line": 1}],
            ["read_file", {"file_path": "loop"}],
            ["write_file", {"file_path": ".git/config", "content": "x"}],
        ])));
    }

    #[test]
    fn a_workspace_named_through_a_link_takes_both_spellings() {
        let project = Project::new(&[("a.py", SOURCE)]);
        project.link("../via", "ws");
        let mut server = project.serve_with(&[("MOATLESS_WORKSPACE", "../via")]);
        for path in [project.path("a.py"), project.root.with_file_name("via").join("a.py")] {
            assert!(server.ok("read_file", json!({"file_path": path})).starts_with("a.py:1-2"));
        }
    }

    #[test]
    fn pipes_are_never_opened() {
        let project = Project::new(&[("a.py", SOURCE)]);
        let mut mkfifo = std::process::Command::new("mkfifo");
        assert!(
            mkfifo
                .args(["queue.py", ".gitignore"])
                .current_dir(&project.root)
                .status()
                .unwrap()
                .success()
        );
        assert_snapshot!(project.transcript(json!([
            ["grep", {"pattern": "mango"}],
            ["grep", {"pattern": "mango", "file_pattern": "queue.py"}],
            ["view_code", {"file_path": "queue.py"}],
            ["write_file", {"file_path": "queue.py", "content": ""}],
        ])));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn names_that_are_not_one_line_of_utf8_are_escaped_and_can_be_used() {
        use std::os::unix::ffi::OsStrExt;
        let project = Project::new(&[("two\nlines.py", SOURCE)]);
        let raw = project.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9/\xff.py"));
        std::fs::create_dir(raw.parent().unwrap()).unwrap();
        std::fs::write(&raw, SOURCE).unwrap();
        assert_snapshot!(project.transcript(json!([
            ["find_function", {"function_name": "harvest"}],
            ["string_replace", {"file_path": "caf\\xE9/\\xFF.py", "old_str": "mango", "new_str": "pear"}],
            ["grep", {"pattern": "pear"}],
            ["read_file", {"file_path": "two\\x0Alines.py", "end_line": 1}],
        ])));
        assert_eq!(std::fs::read_to_string(raw).unwrap(), SOURCE.replace("mango", "pear"));
    }
}

#[test]
fn a_tilde_is_the_home_folder_with_either_separator() {
    let project = Project::new(&[]);
    for path in ["~/note.txt", r"~\note.txt"] {
        let error = project.serve().error("write_file", json!({"file_path": path, "content": ""}));
        assert!(error.contains("outside the workspace"), "{error}");
    }
    assert!(!project.path("~").exists());
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn no_other_spelling_lets_a_new_file_past_the_guards() {
    let project = Project::new(&[(".git/HEAD", "")]);
    let mut server = project.serve();
    let mut refused = vec!["NODE_MODULES/x.js", ".GIT/hooks/x"];
    if cfg!(windows) {
        refused.extend(["node_modules./y.js", "aux.py", "Cart.py:alt"]);
    }
    for path in refused {
        server.error("write_file", json!({"file_path": path, "content": ""}));
    }
    let in_capitals = project.path("new.py").to_str().unwrap().to_uppercase();
    for path in [in_capitals, format!("{}/deep.py", ["folder"; 50].join("/"))] {
        server.ok("write_file", json!({"file_path": path, "content": "found"}));
        assert!(server.ok("read_file", json!({"file_path": path})).contains("found"));
    }
}
