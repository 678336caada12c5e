//! `read_file`, `list_files`, `find_files` and `workspace_info`.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;

#[test]
fn ranges_are_inclusive_and_may_run_past_the_end() {
    let project = Project::new(&[("a.txt", "one\ntwo\x0cstill two\r\nthree"), ("empty.txt", "")]);
    let mut server = project.serve();
    let tail =
        server.ok("read_file", json!({"file_path": "a.txt", "start_line": 2, "end_line": 99}));
    assert_eq!(tail, "a.txt:2-3 (of 3 lines, mixed line endings)\ntwo\x0cstill two\r\nthree");
    assert_snapshot!(server.ok("read_file", json!({"file_path": "empty.txt"})), @"empty.txt is empty (0 lines).");
    assert_snapshot!(server.error("read_file", json!({"file_path": "a.txt", "start_line": 4})), @"Error: start_line 4 is past the end: the file has 3 lines. Give a lower one.");
    server.error("read_file", json!({"file_path": "a.txt", "start_line": 3, "end_line": 2}));
}

#[test]
fn following_the_advice_of_cut_reads_gives_the_whole_file() {
    let text = format!("{}{}\r\nlast", "short line\n".repeat(90), "żółć🙂".repeat(300));
    let project = Project::new(&[("a.txt", &text)]);
    let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", "500")]);
    let (mut arguments, mut joined) = (json!({"file_path": "a.txt"}), String::new());
    loop {
        let answer = server.ok("read_file", arguments.clone());
        let (_header, body) = answer.split_once('\n').unwrap();
        let Some((part, advice)) = body.split_once("[Cut at the size limit. Go on with ") else {
            break joined.push_str(body);
        };
        let is_inside_line = advice.contains("start_column");
        joined.push_str(if is_inside_line { &part[..part.len() - 1] } else { part });
        arguments = json!({"file_path": "a.txt"});
        for setting in advice.trim_end().trim_end_matches(']').split(' ') {
            let (name, value) = setting.split_once('=').unwrap();
            arguments[name] = value.into();
        }
    }
    assert_eq!(joined, text);
}

#[test]
fn content_decides_what_is_text() {
    let project = Project::new(&[("go.mod", "module mango\n"), ("notes.png", "mango\n")]);
    project.write("image.txt", b"\x89PNG\r\n\x1a\n\0\0mango");
    project.write("noise", b"\x01\x02\x03\xff\xfe\x04\x05mango\x06\x07");
    project.write("wide.ini", b"\xfe\xff\0m\0a\0n\0g\0o\0\n");
    project.write("torn.md", b"\xef\xbb\xbfmango \xc3\xa9\xc3\xa8\xc3\xa0 \xc3");
    assert_snapshot!(project.transcript(json!([
        ["grep", {"pattern": "^.*mango"}],
        ["read_file", {"file_path": "image.txt"}],
        ["view_code", {"file_path": "noise"}],
        ["string_replace", {"file_path": "image.txt", "old_str": "mango", "new_str": "pear"}],
        ["read_file", {"file_path": "wide.ini"}],
        ["list_files", {}],
    ])));
}

#[test]
fn a_legacy_encoding_is_guessed_and_named() {
    use encoding_rs::{
        BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    };
    let samples = [
        (WINDOWS_1252, "# a configuração não é válida"),
        (WINDOWS_1250, "# Příliš žluťoučký kůň"),
        (WINDOWS_1251, "# Привет"),
        (GBK, "# 读取配置文件"),
        (BIG5, "# 測試功能"),
        (SHIFT_JIS, "# 設定を表示する"),
        (EUC_JP, "# 日本語"),
        (EUC_KR, "# 설정 파일을 읽는다"),
    ];
    let project = Project::new(&[]);
    let mut server = project.serve();
    for (encoding, text) in samples {
        project.write("a.txt", encoding.encode(text).0);
        let answer = server.ok("read_file", json!({"file_path": "a.txt"}));
        assert!(answer.ends_with(text), "{text} was read as {answer}");
        assert!(answer.contains(encoding.name()), "{answer}");
        assert!(server.ok("view_code", json!({"file_path": "a.txt"})).contains("is a guess"));
    }
}

#[test]
fn listings_show_folders_and_keep_the_upper_levels_when_cut() {
    let paths = ["z.txt", "lib/b.rs", "lib/a.rs", "lib/deep/c.rs", ".hidden", "Cargo.lock"];
    let project = Project::new(&paths.map(|path| (path, "")));
    std::fs::create_dir(project.path("bare")).unwrap();
    assert_snapshot!(project.transcript(json!([
        ["list_files", {}],
        ["list_files", {"directory": "./lib/", "recursive": true}],
        ["list_files", {"recursive": true, "max_results": 6}],
        ["list_files", {"directory": "bare"}],
        ["list_files", {"directory": "z.txt"}],
        ["list_files", {"directory": "lob"}],
        ["read_file", {"file_path": "lib"}],
        ["read_file", {"file_path": "c.rs"}],
        ["read_file", {"file_path": "lib\\a.rs"}],
    ])));
}

#[test]
fn workspace_info_names_remotes_but_not_their_addresses() {
    let project = Project::new(&[("app/a.py", "a = 1\n"), ("b.rs", "fn b() {}\n")]);
    project.commit();
    project.git(&["remote", "add", "upstream", "https://user:hunter2@example.com/a.git"]);
    project.write("app/a.py", "a = 2\n");
    project.write("new file.txt", "");
    let mut server = project.serve();
    server.wait_for_index();
    let info = server.ok("workspace_info", json!({}));
    for line in [
        "languages: Rust (1 file, 10 B), Python (1 file, 6 B)",
        "top folders: app/ (1)",
        "git branch: main",
        "git remotes: upstream",
        "changed files: app/a.py (M), new file.txt (??)",
    ] {
        assert!(info.lines().any(|own| own == line), "{line} is not in {info}");
    }
    assert!(!info.contains("hunter2"));
}

#[cfg(unix)]
#[test]
fn asking_git_writes_nothing_and_runs_nothing_that_the_repository_configures() {
    let project = Project::new(&[("a.txt", "one\n"), (".gitattributes", "*.txt filter=mark\n")]);
    project.commit();
    project.git(&["config", "core.fsmonitor", "touch ran-monitor #"]);
    project.git(&["config", "filter.mark.clean", "touch ran-filter; cat"]);
    project.write("a.txt", "two\n");
    let index = project.bytes(".git/index");
    assert!(project.serve().ok("workspace_info", json!({})).contains("a.txt (M, or only touched"));
    assert!(!project.path("ran-monitor").exists() && !project.path("ran-filter").exists());
    assert_eq!(project.bytes(".git/index"), index);
}

#[test]
#[cfg(target_os = "linux")]
fn folders_that_cannot_be_read_are_named_until_they_can() {
    let project =
        Project::new(&["open/a.py", "shut/b.py", "names/c.py"].map(|path| (path, "kiwi")));
    project.set_mode("shut", 0o000);
    project.set_mode("names", 0o444);
    let mut server = project.serve_unprivileged();
    let while_shut = server.transcript(json!([
        ["list_files", {"directory": "shut"}],
        ["list_files", {"recursive": true}],
        ["find_files", {"pattern": "*.py"}],
        ["grep", {"pattern": "kiwi"}],
        ["grep", {"pattern": "kiwi", "file_pattern": "open"}],
        ["replace_in_files", {"old_str": "kiwi", "new_str": "fig"}],
    ]));
    project.set_mode("shut", 0o755);
    project.set_mode("names", 0o755);
    assert_snapshot!(
        while_shut + "\n" + &server.transcript(json!([["grep", {"pattern": "kiwi"}]]))
    );
}
