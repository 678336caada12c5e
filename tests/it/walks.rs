//! Ignore rules and globs.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, Server};

fn project(place: &str, rules: &[(&str, &str)], files: &str) -> Project {
    let project = Project::at(place, rules);
    files.split(' ').for_each(|path| project.write(path, "def mango(): pass\n"));
    project
}

/// The files that grep reads, sorted and joined by blanks.
fn searched(server: &mut Server, glob: &str) -> String {
    let arguments = json!({"pattern": "def mango", "file_pattern": glob, "files_only": true});
    let answer = server.ok("grep", arguments);
    let mut paths: Vec<&str> = answer.lines().filter(|line| !line.contains(' ')).collect();
    paths.sort_unstable();
    paths.join(" ")
}

#[test]
fn ignore_files_work_as_in_git_with_or_without_a_repository() {
    let rules = [
        (
            ".gitignore",
            "\u{feff}*.log\r\n!keep.log\r\n/top\r\nout/\r\n!out/back\r\n{a,b}\r\n\\#x\r\n[\r\n",
        ),
        ("sub/.gitignore", "!*.log\n/own\n"),
    ];
    let files = "x.log keep.log top sub/top out/back sub/x/out sub/y.log sub/own sub/x/own a {a,b} #x .ci/job build/z";
    let project = project("ws", &rules, files);
    let expected = ".ci/job a build/z keep.log sub/top sub/x/out sub/x/own sub/y.log";
    assert_eq!(searched(&mut project.serve(), ""), expected);
    project.git(&["init"]);
    assert_eq!(searched(&mut project.serve(), ""), expected);
}

#[test]
fn every_source_of_rules_counts_and_ours_overrule_gits() {
    let rules = [
        ("../home/.config/git/ignore", "global\n"),
        (".gitignore", "wanted\n"),
        (".ignore", "dotted\n!wanted\n"),
        (".moatlessignore", "ours\n"),
        ("sub/.gitignore", "!ours\n"),
    ];
    let project = project("ws", &rules, "global excluded wanted dotted sub/ours plain");
    project.git(&["init"]);
    project.write(".git/info/exclude", "excluded\n");
    assert_eq!(searched(&mut project.serve(), ""), "plain wanted");
}

#[test]
fn a_nested_repository_has_its_own_git_rules() {
    let rules =
        [(".gitignore", "*.gen\n"), (".moatlessignore", "*.big\n"), ("dep/.gitignore", "*.tmp\n")];
    let project = project("ws", &rules, "a.gen dep/b.gen dep/c.tmp dep/d.big");
    project.git(&["init"]);
    project.git(&["init", "dep"]);
    assert_eq!(searched(&mut project.serve(), ""), "dep/b.gen");
}

#[test]
fn rules_from_above_apply_unless_they_hide_the_workspace() {
    for (rules, expected) in [
        ("*.log\n/apps/web/b.py\n", "a.py"),
        ("*\n", "a.py b.py c.log"),
        ("apps/\n", "a.py b.py c.log"),
        ("/apps/web/**\n", "a.py b.py c.log"),
        ("*\n!*/\n", "a.py b.py c.log"),
    ] {
        let project = project("mono/apps/web", &[("../../.gitignore", rules)], "a.py b.py c.log");
        project.git(&["init", "../.."]);
        assert_eq!(searched(&mut project.serve(), ""), expected, "{rules}");
    }
}

#[test]
fn every_tool_speaks_one_glob_dialect() {
    let project = project("ws", &[], "a.py b.pyi src/c.py src/[id]/d.py lib/e.py lib/src/f.py");
    let mut server = project.serve();
    for (glob, expected) in [
        ("*.py", "a.py lib/e.py lib/src/f.py src/[id]/d.py src/c.py"),
        ("/*.py", "a.py"),
        ("./src/*.py", "src/c.py"),
        ("src/**/*.py", "src/[id]/d.py src/c.py"),
        ("**/src/*.py", "lib/src/f.py src/c.py"),
        ("*/*.py", "lib/e.py src/c.py"),
        ("{src,lib}/?.py", "lib/e.py src/c.py"),
        ("{a,b}.{py,pyi}", "a.py b.pyi"),
        ("[ac].py", "a.py src/c.py"),
        ("src/[id]/*.py", "src/[id]/d.py"),
        ("**/[id]/*.py", "src/[id]/d.py"),
        ("lib/", "lib/e.py lib/src/f.py"),
        ("!src", "a.py b.pyi lib/e.py"),
        ("*.go", ""),
    ] {
        assert_eq!(searched(&mut server, glob), expected, "{glob}");
        let found = server.ok("find_files", json!({"pattern": glob}));
        let defined =
            server.ok("find_function", json!({"function_name": "mango", "file_pattern": glob}));
        let mut listed: Vec<&str> = found.lines().filter(|line| !line.contains(' ')).collect();
        let mut located: Vec<&str> =
            defined.lines().filter_map(|line| Some(line.split_once(":1-1")?.0)).collect();
        listed.sort_unstable();
        located.sort_unstable();
        assert_eq!([listed.join(" "), located.join(" ")], [expected, expected], "{glob}");
    }
}

#[test]
fn ignored_files_are_reached_by_name_and_hide_nothing_else() {
    let rules = [(".gitignore", "/dist\n.env\n")];
    let project = project(
        "ws",
        &rules,
        "dist/app.py dist/app.map src/distance.py .env .env.sample src/logs/a.py",
    );
    std::fs::create_dir(project.path("logs")).unwrap();
    assert_snapshot!(project.transcript(json!([
        ["grep", {"pattern": "mango", "file_pattern": "dist", "files_only": true}],
        ["find_function", {"function_name": "mango", "file_pattern": "dist/*.py"}],
        ["list_files", {"directory": "dist"}],
        ["find_files", {"pattern": "dist"}],
        ["find_files", {"pattern": ".env"}],
        ["find_files", {"pattern": "*.map"}],
        ["grep", {"pattern": "mango", "file_pattern": "logs", "files_only": true}],
    ])));
}

#[test]
fn a_pattern_that_finds_nothing_says_what_may_be_wrong() {
    let project = project("ws", &[], "app/auth/views.py app/Auth.py app/oauth.py app/z.py");
    assert_snapshot!(project.transcript(json!([
        ["find_files", {"pattern": "auth"}],
        ["find_files", {"pattern": "auth/views.py"}],
        ["find_files", {"pattern": "*.py", "max_results": 1}],
        ["find_files", {"pattern": "auth/*.py"}],
        ["find_class", {"class_name": "Any", "file_pattern": "*.py,*.js"}],
        ["grep", {"pattern": "mango", "file_pattern": "app\\*.py"}],
        ["find_files", {"pattern": "*.{py"}],
        ["find_files", {"pattern": "../*"}],
    ])));
}

#[test]
fn no_rule_of_gits_hides_a_tracked_file() {
    let project = project("ws", &[(".moatlessignore", "ours.py\n")], "src/lib/a.py b.gen ours.py");
    project.commit();
    project.write(".gitignore", "lib/\n*.gen\n!back.py\n");
    for path in ["src/lib/new.py", "src/lib/back.py", "c.gen", "lib/deep/d.py"] {
        project.write(path, "def mango(): pass\n");
    }
    let mut server = project.serve();
    assert_eq!(searched(&mut server, ""), "b.gen src/lib/a.py");
    assert_eq!(server.ok("list_files", json!({"directory": "src"})), "src/lib/\n");
    project.git(&["add", "--force", "lib/deep/d.py"]);
    project.git(&["rm", "--cached", "b.gen"]);
    project.write("src/lib/later.py", "def mango(): pass\n");
    assert_eq!(searched(&mut server, ""), "lib/deep/d.py src/lib/a.py");
}

#[test]
fn a_tracked_venv_is_source_and_other_forbidden_folders_stay_so() {
    let project = project("ws", &[], "Lib/venv/a.py node_modules/b.py");
    project.commit();
    project.write("venv/c.py", "def mango(): pass\n");
    let mut server = project.serve();
    assert_eq!(searched(&mut server, ""), "Lib/venv/a.py");
    server.ok(
        "string_replace",
        json!({"file_path": "Lib/venv/a.py", "old_str": "pass", "new_str": "..."}),
    );
    for path in ["venv/c.py", "node_modules/b.py"] {
        assert!(server.error("read_file", json!({"file_path": path})).contains("forbidden"));
    }
}

#[test]
fn a_nested_worktree_is_not_entered() {
    let project = project("ws", &[], "a.py");
    project.commit();
    let mut server = project.serve();
    assert_eq!(searched(&mut server, ""), "a.py");
    project.git(&["worktree", "add", ".claude/worktrees/x"]);
    assert_eq!(searched(&mut server, ""), "a.py");
    project.write(".claude/worktrees/x/b.py", "def mango(): pass\n");
    assert_eq!([searched(&mut server, ""), searched(&mut server, ".claude")], ["a.py", ""]);
}

#[test]
fn a_repositorys_own_settings_and_escapes_are_honoured() {
    let rules = [(".gitignore", "*.LOG\n\\{draft\\}\n"), ("../home/mine", "private\n")];
    let project = project("ws", &rules, "a.log private {draft} plain");
    project.git(&["init"]);
    project.git(&["config", "core.ignorecase", "false"]);
    let mut server = project.serve();
    assert_eq!(searched(&mut server, ""), "a.log plain private");
    project.git(&["config", "core.ignorecase", "true"]);
    project.git(&["config", "core.excludesFile", "~/mine"]);
    assert_eq!(searched(&mut server, ""), "plain");
}

#[test]
fn a_composed_name_finds_a_decomposed_one_and_makes_no_twin() {
    let (typed, stored) = ("caf\u{e9}/cr\u{e8}me.py", "cafe\u{301}/cre\u{300}me.py");
    let project = project("ws", &[], stored);
    let mut server = project.serve();
    for pattern in ["cr\u{e8}me", "cr\u{e8}m?.py", "cre\u{300}m*", typed] {
        assert_eq!(server.ok("find_files", json!({"pattern": pattern})), format!("{stored}\n"));
    }
    server.ok("write_file", json!({"file_path": typed, "content": "new"}));
    assert_eq!(
        (project.text(stored), crate::harness::files_below(&project.root).len()),
        ("new".into(), 1)
    );
}
