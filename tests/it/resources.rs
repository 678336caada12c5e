//! MCP resources and prompts.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, Server};

/// The text, or the error's message.
fn read(server: &mut Server, uri: &str) -> String {
    let response = server.request("resources/read", json!({"uri": uri}));
    let text = response["result"]["contents"][0]["text"].as_str();
    assert!(text.is_some() || response["error"]["code"] == -32002, "{response}");
    text.or(response["error"]["message"].as_str()).unwrap().to_owned()
}

#[test]
fn what_is_listed_can_be_read() {
    let project = Project::new(&[("src/my café.py", "x = 1\r\n")]);
    let mut server = project.serve();
    server.wait_for_index();
    let listed = server.request("resources/list", json!({}));
    let overview = read(&mut server, listed["result"]["resources"][0]["uri"].as_str().unwrap());
    assert_eq!(overview, server.ok("workspace_info", json!({})));
    let listed = server.request("resources/templates/list", json!({}));
    let template = listed["result"]["resourceTemplates"][0]["uriTemplate"].as_str().unwrap();
    for path in ["src/my%20caf%C3%A9.py", "src%2Fmy café.py"] {
        assert_eq!(read(&mut server, &template.replace("{+path}", path)), "x = 1\r\n");
    }
    assert_snapshot!(read(&mut server, "file:///a"), @"Error: file:///a is no resource. Read moatless://workspace or moatless://file/PATH.");
}

#[test]
fn resources_do_not_depend_on_which_tools_are_offered() {
    let project = Project::new(&[("long.txt", &"line\n".repeat(10_000))]);
    let mut server = project.serve_with(&[("MOATLESS_TOOLS", "lean")]);
    assert!(read(&mut server, "moatless://workspace").starts_with("root: "));
    assert!(read(&mut server, "moatless://file/long.txt").starts_with("long.txt:1-"));
}

#[test]
fn files_are_refused_and_cut_as_by_read_file() {
    let (long, huge) = ("line\n".repeat(300), "x".repeat(3000));
    let project = Project::new(&[
        ("../outside.txt", "secret"),
        (".env", "secret"),
        ("node_modules/a.js", "secret"),
        ("binary", "\0secret"),
        ("huge.txt", &huge),
        ("long.txt", &long),
    ]);
    #[cfg(unix)]
    project.link("link", "../outside.txt");
    let mut server = project.serve_with(&[
        ("MOATLESS_ALLOW_HIDDEN_FILES", "false"),
        ("MOATLESS_MAX_FILE_SIZE", "2000"),
        ("MOATLESS_MAX_OUTPUT", "1000"),
    ]);
    let outside = project.path("../outside.txt").display().to_string();
    for path in [
        "../outside.txt",
        &outside,
        "link",
        ".env",
        "node_modules/a.js",
        "binary",
        "huge.txt",
        "gone",
    ] {
        let uri = format!("moatless://file/{}", path.replace('.', "%2E"));
        assert_eq!(read(&mut server, &uri), server.error("read_file", json!({"file_path": path})));
    }
    let start = read(&mut server, "moatless://file/long.txt");
    assert!(start.len() <= 1000 && start.contains("[Cut at the size limit"), "{start}");
}

#[test]
fn prompts_take_their_argument_and_name_only_tools_that_are_offered() {
    let project = Project::new(&[]);
    let mut server = project.serve_with(&[("MOATLESS_READ_ONLY", "1")]);
    let tools = server.request("tools/list", json!({})).to_string();
    let listed = server.request("prompts/list", json!({}));
    let prompts = listed["result"]["prompts"].as_array().unwrap();
    assert_eq!(prompts.len(), 2);
    for prompt in prompts {
        let argument = &prompt["arguments"][0];
        let arguments = json!({argument["name"].as_str().unwrap(): "it {breaks}"});
        let got =
            server.request("prompts/get", json!({"name": prompt["name"], "arguments": arguments}));
        let text = got["result"]["messages"][0]["content"]["text"].as_str().unwrap();
        assert!(text.ends_with("\nit {breaks}"), "{text}");
        for tool in text.split([' ', ',', '.']).filter(|word| word.contains('_')) {
            assert!(tools.contains(&format!(r#""name":"{tool}""#)), "{tool}");
        }
        let bare = server.request("prompts/get", json!({"name": prompt["name"]}));
        assert_eq!(bare["error"]["code"] == -32602, argument["required"] == true, "{bare}");
    }
    let unknown = server.request("prompts/get", json!({"name": "nothing"}));
    assert_snapshot!(unknown["error"]["message"], @r#""Error: nothing is not a prompt. The prompts are: explore_codebase, locate_bug.""#);
}
