//! `doctor`.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, program};

/// With the program on `PATH`.
fn doctor(project: &Project) -> Command {
    let mut command = project.command();
    command.arg("doctor").env("PATH", program().parent().unwrap());
    command
}

#[test]
#[cfg(target_os = "linux")]
fn a_sound_set_up_has_no_fault() {
    let project = Project::new(&[("a.py", "x = 1\n"), (".ignore", ".cursor\n")]);
    assert!(project.run(&["doctor"]).ok().contains("moatless-mcp install CLIENT"));
    project.run(&["install", "cursor"]).ok();
    // The first run may have stored an index, whose size would be shown.
    let _ = std::fs::remove_dir_all(project.cache());
    assert_snapshot!(project.finish(doctor(&project).env("MOATLESS_WATCH", "scan")).ok());
}

#[test]
fn each_fault_comes_with_its_cure() {
    let config = |command: &str, folder: &str| {
        json!({"mcpServers": {"moatless": {"command": command, "args": ["--workspace", folder]}}})
            .to_string()
    };
    let project = Project::new(&[
        ("file", ""),
        (".mcp.json", &config("no-such-program", ".")),
        (".cursor/mcp.json", &config("moatless-mcp", "${workspaceFolder}")),
        (".gemini/settings.json", &config("moatless-mcp", "gone")),
        (".vscode/mcp.json", "{"),
        ("trae_config.yaml", "mcp_servers:\n  moatless:\n    command: moatless-mcp\n"),
    ]);
    let run =
        project.finish(doctor(&project).args(["--cache-dir", "file/cache", "--embedder", "jina"]));
    assert_eq!(run.code, Some(1));
    let varies = |line: &&str| {
        ["workspace ", "watcher ", "vectors "].iter().any(|it| line[7..].starts_with(it))
    };
    let report = run.stdout.lines().filter(|line| !varies(line)).collect::<Vec<_>>().join("\n");
    let systems_words = std::fs::write(project.path("file/x"), "").unwrap_err().to_string();
    assert_snapshot!(report.replace(&systems_words, "ERROR"));
}

#[test]
fn entries_that_mislead_are_flagged_until_install_renews_them() {
    let project = Project::new(&[("src/a.py", "")]);
    let pinned = |folder: &Path| json!({"mcpServers": {"moatless": {"command": program(), "args": ["--workspace", folder]}}});
    project.write(".mcp.json", pinned(&project.root).to_string());
    project.write(".gemini/settings.json", pinned(&project.home()).to_string());
    project.write(".codex/config.toml", "[mcp_servers.moatless]\ncommand = 'moatless-mcp'\n");
    let clients = || {
        let mut command = doctor(&project);
        command.env_remove("MOATLESS_WORKSPACE").current_dir(project.path("src"));
        let report = project.finish(command.env("JAVA_HOME", "jdk")).stdout.replace('\\', "/");
        report.lines().filter(|line| line.contains(" client ")).collect::<Vec<_>>().join("\n")
    };
    let misleading = clients();
    for client in ["claude-code", "gemini", "codex"] {
        project.run(&["install", client]).ok();
    }
    assert_eq!(clients().matches("ok     client").count(), 3);

    project.write(".mcp.json", format!("// Ours\n{}", project.text(".mcp.json")));
    project.write(".gemini/settings.json", "// Allowed\n{\"mcpServers\": {},}");
    assert_snapshot!([misleading, clients()].join("\n\n"));
}

#[test]
fn a_bad_workspace_or_model_is_a_fault() {
    let project = Project::new(&[("model/readme.txt", "")]);
    for (flag, value) in [("--workspace", "gone"), ("--embedding-model", "model")] {
        let run = project.run(&["doctor", flag, value]);
        let fault = run.stdout.lines().find(|line| line.starts_with("fault"));
        assert!(run.code == Some(1) && fault.unwrap().contains(flag), "{run:?}");
    }
}

#[test]
fn neither_the_embedder_nor_the_model_hub_is_contacted() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let (project, url) = (
        Project::new(&[("a.py", "x = 1\n")]),
        format!("http://{}", listener.local_addr().unwrap()),
    );
    for variable in ["MOATLESS_EMBEDDING_URL", "HF_ENDPOINT"] {
        project.finish(project.command().arg("doctor").env(variable, &url)).ok();
    }
    assert!(listener.accept().is_err());
}
