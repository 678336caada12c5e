//! Several roots, and their worktrees.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, Server};

const NESTED: &str = ".claude/worktrees/try";

fn source(name: &str) -> String {
    format!("def {name}():\n    return 1\n")
}

/// A repository with a nested worktree and one beside it, a second root, and a folder that is neither.
fn project() -> Project {
    let project = Project::new(&[
        ("a.py", &source("in_main")),
        ("../api/a.py", &source("in_api")),
        ("../secret/a.py", &source("hidden")),
    ]);
    project.commit();
    project.git(&["worktree", "add", "-b", "fix/one", NESTED]);
    project.git(&["worktree", "add", "--detach", "../beside"]);
    project.write(&format!("{NESTED}/a.py"), source("in_nested"));
    project.write("../beside/a.py", source("in_beside"));
    project
}

fn serve(project: &Project) -> Server {
    let mut command = project.command();
    command.args(["--workspace", ".", "--workspace", "../api"]);
    Server::start(command)
}

fn absolute(project: &Project, path: &str) -> String {
    project.path(path).to_str().unwrap().to_owned()
}

#[test]
fn a_name_a_branch_or_a_path_selects_a_workspace() {
    let project = project();
    std::fs::create_dir(project.path("../beside/deep")).unwrap();
    let mut server = serve(&project);
    for (workspace, expected) in [
        ("", "in_main"),
        (".", "in_main"),
        ("ws", "in_main"),
        ("main", "in_main"),
        ("api", "in_api"),
        ("../api/", "in_api"),
        ("try", "in_nested"),
        ("fix/one", "in_nested"),
        (NESTED, "in_nested"),
        (&absolute(&project, "../beside"), "in_beside"),
        (&absolute(&project, "../beside/deep"), "in_beside"),
    ] {
        let answer = server.ok("grep", json!({"pattern": "def", "workspace": workspace}));
        assert_eq!(answer.matches("a.py:1:").count(), 1, "{workspace}: {answer}");
        assert!(answer.contains(expected), "{workspace}: {answer}");
    }
    for (folder, expected) in [("../api", "in_api"), (NESTED, "in_nested"), (".", "in_main")] {
        let path = absolute(&project, &format!("{folder}/a.py:1-2"));
        let answer = server.ok("view_code", json!({"path": path}));
        assert!(answer.starts_with("a.py:1-2") && answer.contains(expected), "{answer}");
    }
}

#[test]
fn an_answer_names_the_checkout_that_it_touched() {
    let project = project();
    let mut server = serve(&project);
    let edit = |workspace: &str, path: &str| json!({"workspace": workspace, "file_path": path, "old_str": "1", "new_str": "2"});
    let (main, api) = (absolute(&project, "a.py"), absolute(&project, "../api/a.py"));
    let mut text = String::new();
    for (tool, arguments) in [
        ("read_file", json!({"file_path": "a.py"})),
        ("read_file", json!({"file_path": "b.txt", "workspace": "beside"})),
        ("string_replace", edit("try", &main)),
        ("string_replace", edit("try", "a.py")),
        ("string_replace", edit("", &api)),
        ("list_files", json!({"workspace": "secret"})),
    ] {
        text += &(server.call(tool, arguments).text + "\n\n");
    }
    let base = project.root.parent().unwrap().to_str().unwrap();
    assert_snapshot!(text.replace(base, "BASE").replace('\\', "/"));
    assert_eq!(project.text("a.py"), source("in_main"));
    assert!(project.text(&format!("{NESTED}/a.py")).contains("return 2"));
    assert!(project.text("../api/a.py").contains("return 2"));
    assert!(server.ok("workspace_info", json!({})).contains("(branch fix/one)"));
}

#[test]
fn no_workspace_value_reaches_outside() {
    let project = project();
    // Git lists this folder as a worktree, but the folder does not point back.
    let secret = absolute(&project, "../secret");
    project.write(".git/worktrees/forged/gitdir", format!("{secret}/.git\n"));
    project.write(".git/worktrees/forged/HEAD", "ref: refs/heads/forged\n");
    #[cfg(unix)]
    project.link("door", "../secret");
    let mut server = serve(&project);
    let through_root = absolute(&project, "../api/../secret");
    for workspace in [
        "..",
        "../secret",
        "secret",
        &secret,
        &through_root,
        "/",
        "~",
        "door",
        "forged",
        ".git",
        "\0",
    ] {
        server.error("grep", json!({"pattern": "hidden", "workspace": workspace}));
        server.error("write_file", json!({"path": "a.py", "content": "", "workspace": workspace}));
    }
    for workspace in ["api", "beside", "try"] {
        for path in ["../secret/a.py", &format!("{secret}/a.py")] {
            server.error("read_file", json!({"file_path": path, "workspace": workspace}));
        }
    }
    assert_eq!(project.text("../secret/a.py"), source("hidden"));
}

#[test]
fn a_root_below_the_top_opens_only_that_folder_of_a_worktree() {
    let project = Project::new(&[("app/a.py", &source("in_main")), ("top.txt", "outside")]);
    project.commit();
    project.git(&["worktree", "add", "../side"]);
    let mut server = project.serve_with(&[("MOATLESS_WORKSPACE", "app")]);
    assert!(server.ok("list_files", json!({"workspace": "side"})).starts_with("a.py\n["));
    server.error("read_file", json!({"file_path": "../top.txt", "workspace": "side"}));
}

#[test]
fn worktrees_are_noticed_as_they_come_and_go() {
    let project = project();
    let mut server = serve(&project);
    let look = json!({"function_name": "in_main", "workspace": "late"});
    server.error("find_function", look.clone());
    for _ in 0..2 {
        project.git(&["worktree", "add", "--detach", "../late"]);
        assert!(server.ok("find_function", look.clone()).starts_with("a.py:1-2"));
        project.git(&["worktree", "remove", "../late"]);
        assert!(server.error("find_function", look.clone()).contains("none of this server's"));
    }
}

#[test]
fn a_second_worktree_parses_only_what_differs() {
    let project = Project::new(&[]);
    for number in 0..12 {
        let text = source(&format!("pick_{number}")) + &"#".repeat(50_000);
        project.write(&format!("m{number}.py"), text);
    }
    project.commit();
    project.run(&["index"]).ok();
    project.git(&["worktree", "add", "../side"]);
    let same_size = project.text("m3.py").replace("pick", "take");
    project.write("../side/m3.py", same_size);
    let parsed = |workspace: &str| {
        let log = project.run(&["index", "--debug", "--workspace", workspace]).stderr;
        let files = log.lines().filter_map(|line| line.split_once(" indexing "));
        files.map(|(_, file)| file.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(parsed("../side"), ["m3.py"]);
    assert!(parsed("../side").is_empty() && parsed(".").is_empty());

    let mut server = project.serve();
    let mut find = |name| server.ok("find_symbol", json!({"name": name, "workspace": "side"}));
    assert!(find("take_3").starts_with("m3.py:1") && find("pick_7").starts_with("m7.py:1"));
    assert!(!find("pick_3").contains("function pick_3"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_worktree_gives_back_its_watches_and_still_answers() {
    let project = project();
    let mut server = project.serve_with(&[("MOATLESS_IDLE_SECONDS", "0.2")]);
    let descriptors = format!("/proc/{}/fd", server.child.id());
    let watchers = || {
        let links = std::fs::read_dir(&descriptors).unwrap().flatten();
        let targets = links.filter_map(|link| link.path().read_link().ok());
        targets.filter(|target| target.to_string_lossy().contains("inotify")).count()
    };
    server.wait_for_index();
    let alone = watchers();
    for name in ["first", "second"] {
        project.write("../beside/a.py", source(name));
        let answer =
            server.ok("find_function", json!({"function_name": name, "workspace": "beside"}));
        assert!(answer.starts_with("a.py:1-2"), "{answer}");
        crate::harness::eventually("the worktree rests", || watchers() == alone);
    }
}
