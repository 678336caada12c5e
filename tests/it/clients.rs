//! What differs by client: where the project is, how much an answer may hold, which tools are seen.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Project, Server};

/// A repository with a linked worktree beside it. `src/a.txt` tells them apart.
fn two_checkouts() -> Project {
    let project = Project::at("main é", &[("src/a.txt", "in the worktree")]);
    project.commit();
    project.git(&["worktree", "add", "../linked"]);
    project.write("src/a.txt", "in the main checkout");
    project
}

/// The server as a client starts it when the user has named no workspace.
fn unpinned(project: &Project, folder: &Path) -> Command {
    let mut command = project.command();
    command.env_remove("MOATLESS_WORKSPACE").current_dir(folder);
    command
}

fn roots(folders: &[&Path]) -> Value {
    let root =
        |folder: &&Path| json!({"uri": reqwest::Url::from_file_path(folder).unwrap().as_str()});
    json!({"roots": folders.iter().map(root).collect::<Vec<_>>()})
}

fn greeted(command: Command, name: &str, roots: Option<Value>) -> Server {
    let mut server = Server::spawn(command);
    let offered = if roots.is_some() { json!({"roots": {"listChanged": true}}) } else { json!({}) };
    server.roots = roots;
    let client = json!({"name": name, "version": "1"});
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": offered, "clientInfo": client});
    server.info = server.request("initialize", hello)["result"].take();
    server.notify("notifications/initialized", json!({}));
    server
}

#[track_caller]
fn assert_reads(server: &mut Server, text: &str) {
    let answer = server.ok("read_file", json!({"file_path": "src/a.txt"}));
    assert!(answer.contains(text), "{answer}");
}

fn tool_names(server: &mut Server) -> Vec<String> {
    let listed = server.request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_project_is_found_from_a_subfolder_or_the_clients_variable() {
    let project = two_checkouts();
    let linked = project.root.with_file_name("linked");
    assert_reads(&mut Server::start(unpinned(&project, &project.path("src"))), "main checkout");
    assert_reads(&mut Server::start(unpinned(&project, &linked.join("src"))), "worktree");
    for variable in ["CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS"] {
        let mut command = unpinned(&project, &project.home());
        command.env(variable, linked.join("src"));
        assert_reads(&mut Server::start(command), "worktree");
    }
}

#[test]
fn the_walk_upwards_stops_at_an_entry_an_ignored_folder_and_home() {
    let entry = r#"{"mcpServers": {"moatless": {"command": "moatless-mcp"}}}"#;
    let project =
        Project::new(&[(".git/HEAD", ""), (".gitignore", "vendor/"), ("app/.mcp.json", entry)]);
    std::fs::create_dir(project.home().join(".git")).unwrap();
    let in_home = project.home().join("notes");
    for (root, start) in [
        (project.path("app"), project.path("app/src")),
        (project.path("vendor/lib"), project.path("vendor/lib")),
        (in_home.clone(), in_home),
    ] {
        std::fs::create_dir_all(root.join("src")).unwrap();
        std::fs::write(root.join("src/a.txt"), "found").unwrap();
        assert_reads(&mut Server::start(unpinned(&project, &start)), "found");
    }
}

#[test]
fn the_windows_folder_is_no_project() {
    let project = Project::new(&[("System32/a.dll", "")]);
    // Wine gives a program the true folder, whatever its parent says.
    let windows = std::env::var_os("SystemRoot").map_or(project.root.clone(), Into::into);
    let mut command = unpinned(&project, &windows.join("System32"));
    command.env("SystemRoot", windows).args(["call", "list_files"]);
    assert!(project.finish(&mut command).error().contains("no workspace was set"));
}

#[test]
fn a_subcommand_stays_in_the_working_folder() {
    let project = Project::new(&[(".git/HEAD", ""), ("src/a.txt", "")]);
    let listed =
        project.finish(unpinned(&project, &project.path("src")).args(["call", "list_files"]));
    assert_eq!(listed.ok(), "a.txt\n");
}

#[test]
fn roots_are_followed_after_a_handshake_even_without_a_notification() {
    let project = two_checkouts();
    let linked = project.root.with_file_name("linked");
    let first = roots(&[&project.path("src")]);
    let mut server = greeted(unpinned(&project, &project.home()), "test", Some(first));
    assert_reads(&mut server, "main checkout");

    server.roots = Some(roots(&[&linked]));
    server
        .ok("string_replace", json!({"file_path": "src/a.txt", "old_str": "in", "new_str": "on"}));
    assert_eq!(project.text("../linked/src/a.txt"), "on the worktree");
    assert_eq!(project.text("src/a.txt"), "in the main checkout");

    server.roots = Some(json!({"roots": [{"uri": "file:///no/such/folder"}, {"uri": "nonsense"}]}));
    assert_reads(&mut server, "worktree");
    server.roots = Some(roots(&[&project.root]));
    server.notify("notifications/roots/list_changed", json!({}));
    assert_reads(&mut server, "main checkout");
}

#[test]
fn edits_sent_together_keep_their_order_while_roots_are_asked_for() {
    let project = Project::new(&[("n.txt", "<0>")]);
    let mut server =
        greeted(unpinned(&project, &project.home()), "test", Some(roots(&[&project.root])));
    let step = |n| json!({"file_path": "n.txt", "old_str": format!("<{n}>"), "new_str": format!("<{}>", n + 1)});
    let ids: Vec<u64> = (0..20).map(|n| server.begin("string_replace", step(n))).collect();
    ids.into_iter().for_each(|id| drop(server.finish(id)));
    assert_eq!(project.text("n.txt"), "<20>");
}

#[test]
fn roots_are_followed_in_the_stateless_revision() {
    let project = two_checkouts();
    let mut server = Server::spawn(unpinned(&project, &project.root));
    let mut call = json!({"name": "read_file", "arguments": {"file_path": "src/a.txt"}, "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    }});
    let asked = server.request("tools/call", call.clone())["result"].take();
    assert_eq!(asked["resultType"], "input_required");
    let (key, request) = asked["inputRequests"].as_object().unwrap().iter().next().unwrap();
    assert_eq!(request["method"], "roots/list");
    for (folder, text) in [("linked", "worktree"), ("main é", "main checkout")] {
        call["inputResponses"] = json!({key: roots(&[&project.root.with_file_name(folder)])});
        let answer = server.request("tools/call", call.clone())["result"]["content"].to_string();
        assert!(answer.contains(text), "{answer}");
    }
}

#[test]
fn a_named_workspace_wins_over_roots_and_may_start_with_a_tilde() {
    let project = two_checkouts();
    let mut command = unpinned(&project, &project.root);
    command.args(["--workspace", "~/../linked"]);
    assert_reads(&mut greeted(command, "test", Some(roots(&[&project.root]))), "worktree");
}

#[test]
fn a_client_that_never_lists_its_roots_is_still_served() {
    let project = Project::new(&[("src/a.txt", "found")]);
    let mut server = greeted(unpinned(&project, &project.root), "test", Some(json!({})));
    server.roots = None;
    assert_reads(&mut server, "found");
    assert_reads(&mut server, "found");
}

#[test]
fn the_hook_points_a_call_at_the_agents_worktree() {
    let project = two_checkouts();
    let linked = project.root.with_file_name("linked");
    let hook = |cwd: &Path, input: Value| {
        project.write("event.json", json!({"cwd": cwd, "tool_input": input}).to_string());
        let event = std::fs::File::open(project.path("event.json")).unwrap();
        let output = project.command().arg("hook").stdin(event).output().unwrap();
        assert!(output.status.success());
        serde_json::from_slice::<Value>(&output.stdout).ok()
    };
    assert_eq!(hook(&project.path("src"), json!({})), None);
    assert_eq!(hook(&linked, json!({"workspace": "package:six"})), None);
    let change = hook(&linked.join("src"), json!({"file_path": "src/a.txt"})).unwrap();
    let input = json!({"file_path": "src/a.txt", "workspace": linked});
    let expected = json!({"hookEventName": "PreToolUse", "updatedInput": input});
    assert_eq!(change, json!({"hookSpecificOutput": expected}));
    assert!(project.serve().ok("read_file", input).contains("in the worktree"));
}

#[test]
fn an_answer_fits_the_client_unless_the_user_sets_the_size() {
    let project = Project::new(&[("a.txt", &"some words on a line\n".repeat(3000))]);
    for (client, setting, most) in [
        ("Cline", "", 7_500),
        ("Visual Studio Code - Insiders", "", 7_500),
        ("claude-code", "", 24_000),
        ("Cline", "12000", 12_000),
    ] {
        let mut command = project.command();
        command.env("MOATLESS_MAX_OUTPUT", setting);
        let answer = greeted(command, client, None).ok("read_file", json!({"file_path": "a.txt"}));
        assert!((most - 1000..=most).contains(&answer.len()), "{client}: {}", answer.len());
        assert!(answer.lines().last().unwrap().contains("start_line"));
    }
}

#[test]
fn only_the_chosen_tools_are_listed_callable_and_spoken_of() {
    let project = Project::new(&[]);
    let all = tool_names(&mut project.serve());
    let mut lean = project.serve_with(&[("MOATLESS_TOOLS", "lean")]);
    assert!(tool_names(&mut lean).len() <= 12);
    assert!(lean.request("tools/list", json!({}))["result"].to_string().len() < 11_000);
    let refusal = lean.request("tools/call", json!({"name": "grep"}))["error"].to_string();
    assert!(refusal.contains("--tools"), "{refusal}");

    let mut command = project.command();
    command.args(["--tools", "write_file, View_Code", "--read-only"]);
    let mut few = Server::start(command);
    assert_eq!(tool_names(&mut few), ["view_code"]);
    let instructions = few.info["instructions"].as_str().unwrap();
    let spoken = all.iter().filter(|name| *name != "grep" && instructions.contains(*name));
    assert_eq!(spoken.collect::<Vec<_>>(), ["view_code"]);
}

#[test]
fn a_model_that_sees_little_still_learns_of_the_tools() {
    let mut server = Project::new(&[]).serve();
    let instructions = server.info["instructions"].as_str().unwrap().to_owned();
    let first = instructions.lines().next().unwrap();
    assert!(first.len() <= 250 && first.contains("find_references"), "{first}");
    for name in tool_names(&mut server) {
        assert!(instructions.contains(&name) || name.contains("vector"), "{name}");
    }
    let listed = server.request("tools/list", json!({}))["result"]["tools"].take();
    let tools = listed.as_array().unwrap().iter();
    let loaded = tools.filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true).count();
    assert!((3..=6).contains(&loaded));
}
