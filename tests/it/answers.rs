//! What holds for every tool: how arguments are read, and how large an answer may be.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::Project;

#[test]
fn arguments_are_read_generously() {
    let project = Project::new(&[("a.py", "def one(): pass\ndef two(): pass\n# 404\n")]);
    assert_snapshot!(project.transcript(json!([
        ["read_file", {"file_path": "a.py", "start_line": " 3", "end_line": 3.0, "start_column": ""}],
        ["grep", {"pattern": 404, "file_pattern": null, "literal": "True", "max_results": 1e18}],
        ["view_code", {"file_path": "a.py", "span_ids": "[\"two\"]"}],
        ["view_code", {"file_path": "a.py", "span_ids": "one", "start_line": null}],
        ["view_code", {"file_path": "a.py", "span_ids": [], "start_line": 3, "end_line": -1}],
        ["list_files", {"directory": "", "recursive": "false", "depth": 2}],
        ["read_file", {"file": "a.py"}],
        ["read_file", {"file_path": "a.py", "start_line": 1.5}],
        ["read_file", {"file_path": ["a.py"]}],
        ["grep", {"pattern": "x", "max_results": 0}],
        ["grep", {"pattern": "x", "literal": "perhaps"}],
        ["find_function", {"function_name": " "}],
    ])));
}

#[test]
fn familiar_names_and_locations_mean_what_they_say() {
    let project = Project::new(&[("a.py", "a = 1\nb = 1\nc = 1\n"), ("lib/b.py", "a = 2\n")]);
    assert_snapshot!(project.transcript(json!([
        ["read_file", {"path": "a.py", "offset": 2, "limit": 1}],
        ["view_code", {"filePath": "a.py", "offset": 2}],
        ["view_code", {"file_path": "a.py:2"}],
        ["view_code", {"file_path": "a.py:2:5"}],
        ["read_file", {"file_path": "a.py:1-2"}],
        ["grep", {"pattern": "a =", "path": "lib", "limit": 5}],
        ["list_files", {"path": "lib"}],
    ])));
    let mut server = project.serve();
    let edit = json!({"path": "a.py", "old_string": "1", "new_string": "", "replace_all": true});
    server.ok("string_replace", edit);
    server.ok("string_replace", json!({"path": "a.py:2", "oldText": "b", "newText": "d"}));
    let edit = json!({"path": "lib", "old_str": "a", "new_str": "e", "expected_count": 1});
    server.ok("replace_in_files", edit);
    assert!(server.ok("read_file", json!({"path": "a.py"})).ends_with("\na = \nd = \nc = \n"));
}

#[test]
fn an_unknown_argument_stops_an_edit_only_if_it_may_matter() {
    let project = Project::new(&[("a.txt", "kept\n")]);
    let mut server = project.serve();
    let with =
        |name: &str, value: Value| json!({"file_path": "a.txt", "content": "new\n", name: value});
    for (name, value) in [
        ("mode", json!("a")),
        ("start_line", json!(0)),
        ("prepend", json!("true")),
        ("lines", json!([1, 2])),
        ("options", json!({"keepOld": true})),
        ("path", json!("b.txt")),
        ("file_path", json!("a.txt:1")),
    ] {
        let error = server.error("write_file", with(name, value));
        assert!(error.contains("Nothing was changed"), "{error}");
    }
    assert!(server.ok("read_file", json!({"path": "a.txt"})).contains("kept"));
    for (name, value) in [("explanation", json!("tidy")), ("backup", json!(false))] {
        assert!(server.ok("write_file", with(name, value)).contains("Ignored unknown argument"));
    }
}

#[test]
fn echoed_text_forges_no_line() {
    let project = Project::new(&[("a.py", "def a(): pass\n")]);
    #[cfg(unix)]
    for name in ["Error: forged", "forged.py:1: x", "x\nforged.py:1"] {
        project.write(name, "needle\n");
    }
    let mut server = project.serve();
    let forged = "x(\nError: forged\nforged.py:1: x";
    let listed = server.request("tools/list", json!({}));
    let mut calls = vec![("list_files", json!({})), ("grep", json!({"pattern": "needle"}))];
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let required = schema["required"].as_array().into_iter().flatten();
        let sound: serde_json::Map<String, Value> =
            required.map(|it| (it.as_str().unwrap().into(), "a.py".into())).collect();
        let names = schema["properties"].as_object().unwrap().keys().map(String::as_str);
        // What is written to a file comes back as that file's text.
        for argument in names.chain([forged]).filter(|it| !["content", "new_str"].contains(it)) {
            let mut arguments = sound.clone();
            arguments.insert(argument.into(), forged.into());
            calls.extend((!name.contains("vector")).then_some((name, arguments.into())));
        }
    }
    for (tool, arguments) in calls {
        let text = server.call(tool, arguments).text;
        let is_forged = |it: &str| it.starts_with("Error: forged") || it.starts_with("forged.py:1");
        assert!(!text.lines().any(is_forged), "{tool}: {text}");
    }
    #[cfg(unix)]
    assert!(server.ok("read_file", json!({"path": r"Error\x3A forged"})).contains("needle"));
}

#[test]
fn an_unknown_tool_is_an_error_and_the_next_call_works() {
    let project = Project::new(&[("a.txt", "")]);
    let mut server = project.serve();
    let response = server.request("tools/call", json!({"name": "remove_file", "arguments": {}}));
    assert!(response.get("error").is_some() || response["result"]["isError"] == true, "{response}");
    assert_eq!(server.ok("list_files", json!({})), "a.txt\n");
}

#[test]
fn no_odd_argument_upsets_a_tool() {
    let project = Project::new(&[("a.py", "class A:\n    def b(self): pass\n")]);
    let mut server = project.serve();
    let odd = json!([
        -2,
        0,
        1e300,
        u64::MAX,
        true,
        {},
        [[]],
        ".",
        "/",
        "\\",
        "é@0",
        "::",
        "\0",
        "(",
        "**/",
        "!"
    ]);
    for (tool, sound) in [
        (
            "read_file",
            json!({"file_path": "a.py", "start_line": 1, "end_line": 2, "start_column": 1}),
        ),
        (
            "view_code",
            json!({"file_path": "a.py", "span_ids": null, "start_line": 1, "end_line": 2}),
        ),
        ("list_files", json!({"directory": "", "max_results": 1})),
        ("find_files", json!({"pattern": "a", "max_results": 1})),
        ("grep", json!({"pattern": "a", "file_pattern": "", "max_results": 1, "context_lines": 1})),
        ("find_class", json!({"class_name": "A", "file_pattern": ""})),
        ("find_function", json!({"function_name": "b"})),
        ("find_symbol", json!({"name": "b", "kind": "", "max_results": 1})),
        (
            "string_replace",
            json!({"file_path": "a.py", "old_str": "b", "new_str": "b", "occurrence": 1}),
        ),
    ] {
        for name in sound.as_object().unwrap().keys() {
            for value in odd.as_array().unwrap() {
                let mut arguments = sound.clone();
                arguments[name] = value.clone();
                assert_ne!(server.call(tool, arguments).text, "", "{tool} with {name}={value}");
            }
        }
    }
}

#[test]
fn every_answer_fits_the_budget_and_says_when_it_was_cut() {
    let methods = (0..300).map(|n| format!("    def étape_{n}(self): return 'mango'\n"));
    let class = format!("class Wide:\n{}", methods.collect::<String>());
    let long = format!("def long():\n{}", format!("    y = '{}'\n", "é".repeat(40)).repeat(300));
    let project =
        Project::new(&[("wide.py", &class), ("long.py", &long), ("line.txt", &"語".repeat(9000))]);
    for number in 0..150 {
        project.write(&format!("{}{number}/m.py", "dossier_é_".repeat(4)), "def same(): pass\n");
    }
    let calls = [
        ("read_file", json!({"file_path": "long.py"})),
        ("read_file", json!({"file_path": "line.txt", "é".repeat(500): 1})),
        ("view_code", json!({"file_path": "wide.py"})),
        ("view_code", json!({"file_path": "wide.py", "span_ids": ["Wide", "étape_1", "gone"]})),
        ("view_code", json!({"file_path": "long.py", "start_line": 1, "end_line": 300})),
        ("list_files", json!({"recursive": true, "max_results": 1000})),
        ("find_files", json!({"pattern": "*.py", "max_results": 1000})),
        ("grep", json!({"pattern": "mango", "max_results": 1000, "context_lines": 1000})),
        ("find_class", json!({"class_name": "Wide"})),
        ("find_function", json!({"function_name": "long"})),
        ("find_function", json!({"function_name": "same"})),
        ("find_symbol", json!({"name": "étape", "max_results": 1000})),
    ];
    for budget in [200, 777, 4000] {
        let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", &budget.to_string())]);
        server.wait_for_index();
        let mut answer = |tool: &str, arguments: Value| {
            let text = server.call(tool, arguments).text;
            assert!(text.len() <= budget, "{tool} gave {} bytes of {budget}", text.len());
            text
        };
        for (tool, arguments) in &calls {
            let text = answer(tool, arguments.clone());
            let last = text.lines().last().unwrap();
            assert!(
                last.starts_with('[') && last.ends_with(']'),
                "{tool} was cut silently: {text}"
            );
        }
        answer("workspace_info", json!({}));
        answer("semantic_search", json!({"query": "same mango", "max_results": 1000}));
        answer("find_references", json!({"name": "same", "max_results": 1000}));
        answer("read_file", json!({"file_path": "é/".repeat(1000)}));
        answer("view_code", json!({"file_path": "wide.py", "span_ids": vec!["étap"; 200]}));
        answer(
            "string_replace",
            json!({"file_path": "long.py", "old_str": long.replace('y', "z"), "new_str": ""}),
        );
        answer(
            "write_file",
            json!({"file_path": "new.py", "content": "é".repeat(90) + &"(\n".repeat(budget)}),
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let project = Project::new(&[("a.txt", &"a".repeat(1_000_001))]);
    let mut server = project.serve();
    let nested = format!("{}a{}", "(".repeat(300), ")".repeat(300));
    for (tool, arguments, expected) in [
        ("grep", json!({"pattern": "a".repeat(10_001)}), "limit of 10000 bytes"),
        ("grep", json!({"pattern": "(\\w{900}){900}"}), "size limit"),
        ("grep", json!({"pattern": nested}), "deeply nested"),
        ("find_files", json!({"pattern": "*".repeat(1001)}), "limit of 1000 bytes"),
        ("find_files", json!({"pattern": "{a,b}".repeat(33)}), "32 brace lists"),
        ("find_class", json!({"class_name": "a".repeat(1001)}), "1 to 1000 bytes"),
        ("read_file", json!({"file_path": "a".repeat(4097)}), "not a valid path"),
        ("view_code", json!({"file_path": "a.txt", "span_ids": vec!["a"; 1001]}), "at most 1000"),
        (
            "string_replace",
            json!({"file_path": "a.txt", "old_str": "a", "new_str": "b", "occurrence": 0}),
            "1000000 matches",
        ),
        (
            "string_replace",
            json!({"file_path": "a.txt", "old_str": "a".repeat(1000), "new_str": "b".repeat(20_000), "occurrence": 0}),
            "MOATLESS_MAX_FILE_SIZE",
        ),
    ] {
        let error = server.error(tool, arguments);
        assert!(error.contains(expected), "{error}");
    }
}
