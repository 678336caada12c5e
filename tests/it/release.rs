//! A program written against release 7b5c84a keeps working.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Project, fixture};

fn pinned<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(fixture("release").join(name)).unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn every_tool_and_argument_is_still_there_and_nothing_more_is_required() {
    let listed = Project::new(&[]).serve().request("tools/list", json!({}));
    for old in pinned::<Vec<Value>>("tools.json") {
        let name = &old["name"];
        let new = items(&listed["result"]["tools"]).iter().find(|tool| tool["name"] == *name);
        let new = new.unwrap_or_else(|| panic!("{name} is gone"));
        let is_read_only = |tool: &Value| tool["annotations"]["readOnlyHint"] == true;
        assert!(is_read_only(new) || !is_read_only(&old), "{name} is no longer read-only");

        let (old, new) = (&old["inputSchema"], &new["inputSchema"]);
        for (argument, before) in old["properties"].as_object().unwrap() {
            let now = &new["properties"][argument];
            assert_eq!(now["type"], before["type"], "the type of {argument} in {name}");
            assert_eq!(now["items"]["type"], before["items"]["type"], "{argument} in {name}");
            if let Some(allowed) = now["enum"].as_array() {
                assert!(before["enum"].is_array(), "{argument} in {name} took any value");
                for value in items(&before["enum"]) {
                    assert!(allowed.contains(value), "{argument} in {name} lost {value}");
                }
            }
        }
        for argument in items(&new["required"]) {
            assert!(items(&old["required"]).contains(argument), "{name} now requires {argument}");
        }
    }
}

#[test]
fn every_subcommand_and_flag_is_still_there() {
    let project = Project::new(&[]);
    for (subcommand, flags) in pinned::<BTreeMap<String, Vec<String>>>("flags.json") {
        let words: Vec<&str> = subcommand.split_whitespace().chain(["--help"]).collect();
        let help = project.run(&words).ok();
        for flag in flags {
            let is_listed = help.split([' ', ',', '\n', '[', '=']).any(|word| word == flag);
            assert!(is_listed, "{subcommand} {flag} is gone");
        }
    }
}

#[test]
fn every_variable_is_still_read() {
    let project = Project::new(&[("a.py", "alpha = 1\n"), ("private/b.py", "beta = 2\n")]);
    let call = |name: &str, value: &str, words: &[&str]| {
        project.finish(project.command().env(name, value).arg("call").args(words))
    };
    let checked = [
        ("MOATLESS_ALLOW_HIDDEN_FILES", "off", "maybe"),
        ("MOATLESS_ALLOW_VERSION_CONTROL", "0", "maybe"),
        ("MOATLESS_EMBEDDER", "local", "nobody"),
        ("MOATLESS_EMBEDDING_MODEL", "some/toy", "no such model"),
        ("MOATLESS_EMBEDDING_URL", "http://localhost/v1", "nowhere"),
        ("MOATLESS_MAX_FILE_SIZE", "1000", "large"),
        ("MOATLESS_MAX_OUTPUT", "200", "much"),
        ("MOATLESS_MAX_SEARCH_RESULTS", "5", "many"),
        ("MOATLESS_MAX_VECTOR_SCAN", "0", "all"),
        ("MOATLESS_READ_ONLY", "yes", "maybe"),
        ("MOATLESS_SEARCH_TIMEOUT", "90.5", "long"),
        ("MOATLESS_WATCH", "scan", "closely"),
    ];
    for (name, good, bad) in checked {
        assert!(call(name, good, &["list_files"]).ok().contains("a.py"), "{name}");
        assert!(call(name, bad, &["list_files"]).error().contains(name), "{name}");
    }
    let read = ["read_file", r#"{"file_path": "private/b.py"}"#];
    assert_eq!(call("MOATLESS_FORBIDDEN_DIRS", "private", &read).code, Some(1));
    let inner = project.path("private");
    assert!(
        call("MOATLESS_WORKSPACE", inner.to_str().unwrap(), &["list_files"]).ok().contains("b.py")
    );
    let cache = project.home().join("elsewhere");
    project.finish(project.command().env("MOATLESS_CACHE_DIR", &cache).arg("index")).ok();
    assert!(cache.is_dir());
}

#[test]
fn answers_start_their_lines_with_the_same_locations() {
    let project = Project::new(&[]);
    project.unpack("release/parsed.txt");
    let mut server = project.serve();
    server.wait_for_index();
    let expected = [
        ("find_class", json!({"class_name": "Pool"}), "go/pool.go:23-26 "),
        ("find_function", json!({"function_name": "Pool.Put"}), "go/pool.go:35-38 "),
        ("find_symbol", json!({"name": "onClose"}), "go/pool.go:40-42 "),
        ("find_references", json!({"name": "Lender"}), "go/pool.go:28: "),
        ("grep", json!({"pattern": "sync.Mutex"}), "go/pool.go:24: "),
        ("find_files", json!({"pattern": "*.go"}), "go/pool.go"),
        ("semantic_search", json!({"query": "Lender"}), "go/pool.go:28-32 "),
    ];
    for (tool, arguments, location) in expected {
        let answer = server.ok(tool, arguments);
        assert!(answer.lines().any(|line| line.starts_with(location)), "{tool}: {answer}");
    }
}
