//! The protocol and the life of the process, whatever the client does.

use std::process::Stdio;

use serde_json::{Value, json};

#[cfg(unix)]
use crate::harness::eventually;
use crate::harness::{Project, Server};

fn hello(revision: &str) -> Value {
    json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

fn tools(server: &mut Server) -> Vec<Value> {
    server.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

/// Uses each capability, with `meta` in every request.
fn use_everything(server: &mut Server, meta: &Value) -> Vec<Value> {
    let requests = [
        ("tools/list", json!({}), "read_file"),
        (
            "tools/call",
            json!({"name": "read_file", "arguments": {"file_path": "a.txt"}}),
            "the text",
        ),
        ("resources/list", json!({}), "moatless://workspace"),
        ("resources/templates/list", json!({}), "moatless://file/"),
        ("resources/read", json!({"uri": "moatless://file/a.txt"}), "the text"),
        ("prompts/list", json!({}), "locate_bug"),
        ("prompts/get", json!({"name": "explore_codebase"}), "workspace_info"),
    ];
    let ask = |(method, mut params, expected): (&str, Value, &str)| {
        params["_meta"] = meta.clone();
        let mut response = server.request(method, params);
        assert!(response["result"].to_string().contains(expected), "{method}: {response}");
        response["result"].take()
    };
    requests.map(ask).into()
}

/// A server in the middle of a call that would take hours, and that call's id.
fn busy() -> (Project, Server, u64) {
    let project = Project::new(&[
        ("slow.txt", &format!("{}\n", "a".repeat(60)).repeat(100_000)),
        ("b.txt", "b"),
    ]);
    let mut server = project.serve_with(&[("MOATLESS_SEARCH_TIMEOUT", "100000")]);
    server.wait_for_index();
    let id = server.begin("grep", json!({"pattern": r"(a|aa)+\1(?=[^a])"}));
    assert_eq!(server.request("ping", json!({}))["result"], json!({}));
    (project, server, id)
}

#[test]
fn every_revision_with_a_handshake_works() {
    let project = Project::new(&[("a.txt", "the text")]);
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut server = Server::spawn(project.command());
        let info = server.request("initialize", hello(revision))["result"].take();
        assert_eq!(
            (&info["protocolVersion"], &info["serverInfo"]["name"]),
            (&json!(revision), &json!("moatless-tools"))
        );
        assert_eq!(info["capabilities"], json!({"prompts": {}, "resources": {}, "tools": {}}));
        server.notify("notifications/initialized", json!({}));
        let results = use_everything(&mut server, &json!({}));
        assert!(results.iter().all(|result| result.get("resultType").is_none()), "{revision}");
    }
    let info = Server::spawn(project.command()).request("initialize", hello("2001-01-01"));
    assert!(info["result"]["protocolVersion"].as_str().unwrap() >= "2025-11-25", "{info}");
}

#[test]
fn the_stateless_revision_works_with_or_without_discovery() {
    let project = Project::new(&[("a.txt", "the text")]);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    });
    let mut discovering = Server::spawn(project.command());
    let found = discovering.request("server/discover", json!({"_meta": meta}))["result"].take();
    assert_eq!(
        found["supportedVersions"],
        json!(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"])
    );
    assert!(found["instructions"].is_string(), "{found}");
    for mut server in [discovering, Server::spawn(project.command())] {
        for result in use_everything(&mut server, &meta) {
            assert_eq!(result["resultType"], "complete");
            // A file must never be answered from a client's cache.
            assert!(result.get("contents").is_none() || result["ttlMs"] == 0, "{result}");
        }
    }
}

#[test]
fn malformed_lines_before_and_after_the_handshake_leave_it_serving() {
    let project = Project::new(&[("a.txt", "the text")]);
    let (nested, huge) = ("[".repeat(100_000), "x".repeat(17 << 20));
    let lines: [&[u8]; 16] = [
        b"",
        b"{not json",
        b"\xff\xfe\x00",
        b"{\"jsonrpc\": \"2.0\", \"id\": 901, \"method\": \"caf\xe9\"}",
        b"42",
        b"[]",
        b"{}",
        br#"{"jsonrpc": "1.0", "id": 902, "method": "ping"}"#,
        br#"{"jsonrpc": "2.0", "id": {}, "method": "ping"}"#,
        br#"{"jsonrpc": "2.0", "id": 903, "method": "tools/call", "params": 7}"#,
        br#"{"jsonrpc": "2.0", "id": 904, "method": "initialize", "params": {}}"#,
        br#"{"jsonrpc": "2.0", "id": 905, "result": {}}"#,
        br#"{"jsonrpc": "2.0", "id": 906, "error": {"code": 1, "message": "no"}}"#,
        br#"{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 907}}"#,
        nested.as_bytes(),
        huge.as_bytes(),
    ];
    let mut server = Server::spawn(project.command());
    let abuse = |server: &mut Server| {
        for line in lines {
            server.write([line, b"\n"].concat());
            assert_eq!(server.request("ping", json!({}))["result"], json!({}));
        }
    };
    abuse(&mut server);
    assert!(server.request("tools/list", json!({}))["error"].is_object());
    server.request("initialize", hello("2025-06-18"));
    abuse(&mut server);
    use_everything(&mut server, &json!({}));
}

#[test]
fn a_request_that_cannot_be_served_still_gets_its_error() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    let huge = json!({"name": "write_file", "arguments": {"file_path": "a", "content": "x".repeat(17 << 20)}});
    for (method, params, code) in [
        ("nothing", json!({}), -32601),
        ("tools/call", json!({"name": "nothing"}), -32602),
        ("tools/call", json!({"name": "grep", "arguments": []}), -32602),
        ("tools/call", json!({}), -32602),
        ("tools/call", huge, -32600),
    ] {
        assert_eq!(server.request(method, params)["error"]["code"], code, "{method}");
    }
}

#[test]
fn an_unterminated_last_line_is_answered() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    server.write(r#"{"jsonrpc": "2.0", "id": 900, "method": "ping"}"#);
    server.close_stdin();
    assert_eq!(server.response(900)["result"], json!({}));
    assert!(server.close().0.success());
}

#[test]
fn it_exits_when_stdin_closes_even_in_a_call() {
    let (project, server, _) = busy();
    assert!(server.close().0.success());
    let silent = project.finish(project.command().stdin(Stdio::null()));
    assert_eq!((silent.code, silent.stdout + &silent.stderr), (Some(0), String::new()));
}

#[test]
#[cfg(unix)]
fn it_exits_on_sigterm_even_in_a_call() {
    use rustix::process::{Pid, Signal, kill_process};
    let (_project, mut server, _) = busy();
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    eventually("the server exits", || server.child.try_wait().unwrap().is_some());
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_slow_call_blocks_no_other() {
    let (_project, mut server, slow) = busy();
    server.ok("write_file", json!({"file_path": "b.txt", "content": "edited"}));
    assert!(server.ok("grep", json!({"pattern": "edited"})).contains("b.txt:1"));
    assert!(server.unclaimed.iter().all(|message| message["id"] != slow));
}

#[test]
#[cfg(target_os = "linux")]
fn a_cancelled_call_stops_working_and_is_not_answered() {
    let (_project, mut server, slow) = busy();
    let threads = format!("/proc/{}/task", server.child.id());
    let is_working = || {
        let states = std::fs::read_dir(&threads).unwrap().flatten();
        states
            .flat_map(|it| std::fs::read_to_string(it.path().join("stat")))
            .any(|it| it.contains(") R "))
    };
    eventually("the call runs", is_working);
    server.notify("notifications/cancelled", json!({"requestId": slow}));
    eventually("the call stops", || !is_working());
    server.ok("read_file", json!({"file_path": "b.txt"}));
    assert!(server.unclaimed.iter().all(|message| message["id"] != slow));
}

#[test]
fn schemas_are_flat_and_the_listing_is_small() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    let (tools, instructions) = (tools(&mut server), server.info["instructions"].to_string());
    let bytes = json!({"tools": tools}).to_string().len();
    assert!(bytes < 24_000 && instructions.len() < 2_000, "{bytes} and {}", instructions.len());
    let has_only = |object: &Value, keys: &[&str]| {
        assert!(
            object.as_object().unwrap().keys().all(|key| keys.contains(&key.as_str())),
            "{object}"
        );
    };
    for tool in &tools {
        has_only(tool, &["name", "description", "inputSchema", "annotations", "_meta"]);
        has_only(&tool["inputSchema"], &["type", "properties", "required"]);
        for property in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            has_only(property, &["type", "description", "items", "enum"]);
            assert!(
                ["string", "integer", "boolean", "array"]
                    .contains(&property["type"].as_str().unwrap())
            );
            assert_eq!(property["type"] == "array", property["items"]["type"].is_string());
            // Some clients pass on only the type and the description.
            let description = property["description"].as_str().unwrap();
            let mut choices = property["enum"].as_array().into_iter().flatten();
            assert!(
                choices.all(|choice| description.contains(choice.as_str().unwrap())),
                "{property}"
            );
            assert!(
                !description.is_empty() && !description.contains("{max_results}"),
                "{property}"
            );
        }
    }
}

#[test]
fn tools_keep_their_names_and_arguments() {
    // A star marks what is required. Clients and prompts written for these must go on working.
    const PROMISED: &str = "
        read_file *file_path start_line end_line start_column
        write_file *file_path *content
        list_files directory recursive max_results
        string_replace *file_path *old_str *new_str occurrence
        grep *pattern file_pattern max_results literal case_sensitive context_lines multiline files_only
        find_files *pattern max_results
        workspace_info
        find_class *class_name file_pattern
        find_function *function_name file_pattern
        view_code *file_path start_line end_line span_ids
        semantic_search *query max_results category filter_type file_pattern api_key
        run_tests framework test_path args detect_only changed timeout_seconds
        build_vector_index force_rebuild file_patterns model api_key
        vector_index_status
        clear_vector_index confirm
        find_symbol *name kind file_pattern max_results
        find_references *name file_path kind file_pattern max_results
        edit_symbol *file_path *span_id *action code
        edit_files *edits dry_run
        move_file *file_path *new_path dry_run
        delete_file *file_path dry_run
        undo_edit steps dry_run
        review_changes since until file_pattern outline_only
        file_history *file_path span_id start_line end_line max_results
        run_checks file_path changed checker detect_only timeout_seconds
        replace_in_files *old_str *new_str file_pattern whole_word regex expected_count";
    let tools = tools(&mut Project::new(&[]).serve());
    for line in PROMISED.trim().lines() {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap();
        let schema = &tools.iter().find(|tool| tool["name"] == name).expect(name)["inputSchema"];
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        assert_eq!(required.len(), line.matches('*').count(), "{name}");
        for word in words {
            let argument = word.trim_start_matches('*');
            assert!(schema["properties"][argument].is_object(), "{name} {word}");
            assert_eq!(required.contains(&json!(argument)), word != argument, "{name} {word}");
        }
    }
}

#[test]
fn read_only_withholds_exactly_the_destructive_tools() {
    const DESTRUCTIVE: &[&str] = &[
        "write_file",
        "string_replace",
        "edit_files",
        "edit_symbol",
        "rename_symbol",
        "move_file",
        "delete_file",
        "undo_edit",
        "replace_in_files",
        "run_tests",
        "run_checks",
        "clear_vector_index",
    ];
    let project = Project::new(&[]);
    let mut command = project.command();
    command.arg("--read-only");
    let mut server = Server::start(command);
    let offered = tools(&mut server);
    for tool in tools(&mut project.serve()) {
        let (name, hints) = (tool["name"].as_str().unwrap(), &tool["annotations"]);
        let is_destructive = DESTRUCTIVE.contains(&name);
        assert_eq!(hints["destructiveHint"], is_destructive, "{name}");
        assert_eq!(
            hints["readOnlyHint"],
            !is_destructive && name != "build_vector_index",
            "{name}"
        );
        assert_eq!(offered.contains(&tool), !is_destructive, "{name}");
        if is_destructive {
            let call = json!({"name": name, "arguments": {"file_path": "a", "content": "b"}});
            let refusal = server.request("tools/call", call)["error"]["message"].to_string();
            assert!(refusal.contains("--read-only"), "{refusal}");
            assert!(!server.info["instructions"].to_string().contains(name));
        }
    }
    assert!(!project.path("a").exists());
}

#[test]
#[cfg(unix)]
fn the_root_or_home_folder_is_not_served_by_accident() {
    let project = Project::new(&[]);
    for folder in [project.home(), "/".into()] {
        let mut command = project.command();
        command.env_remove("MOATLESS_WORKSPACE").current_dir(folder);
        let mut server = Server::start(command);
        for tool in
            tools(&mut server).iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true)
        {
            let error = server.error(tool["name"].as_str().unwrap(), json!({}));
            assert!(error.contains("--workspace"), "{error}");
        }
        for uri in ["moatless://workspace", "moatless://file/a"] {
            assert!(
                server
                    .request("resources/read", json!({"uri": uri}))
                    .to_string()
                    .contains("--workspace")
            );
        }
        server.close();
        assert!(!project.cache().exists());
    }
    let home = project.home();
    project
        .serve_with(&[("MOATLESS_WORKSPACE", home.to_str().unwrap())])
        .ok("list_files", json!({}));
}

#[test]
fn no_key_is_logged_or_answered() {
    // Nothing is ever sent, since there is no file to embed.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://me:secret-1@{}/v1?key=secret-2", listener.local_addr().unwrap());
    let project = Project::new(&[]);
    let mut command = project.command();
    command.args([
        "--debug",
        "--embedding-url",
        &url,
        "--jina-api-key",
        "secret-3",
        "--openai-api-key",
        "secret-4",
    ]);
    command.envs(
        ["JINA_API_KEY", "OPENAI_API_KEY", "MOATLESS_EMBEDDING_KEY"].map(|name| (name, "secret-5")),
    );
    command.env("RUST_LOG", "trace");
    let mut server = Server::start(command);
    server.write("{\"api_key\": \"secret-6\"\n");
    let mut seen = String::new();
    for key in [json!("secret-7"), json!(["secret-8"])] {
        for tool in ["semantic_search", "vector_index_status", "build_vector_index", "grep"] {
            seen += &server.call(tool, json!({"query": "a", "api_key": key})).text;
        }
    }
    seen += &server.close().1;
    assert!(seen.contains("DEBUG") && !seen.contains("secret-"), "{seen}");
}
