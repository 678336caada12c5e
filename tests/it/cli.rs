//! The command line: help, settings, and output for people and for pipes.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::harness::Project;

const HOSTILE: &str =
    "def hash_password(text):\n    return text  # password \x1b]0;title\x07\u{9b}2J\rgone\n";

fn has_controls(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !"\n\t".contains(c))
}

#[test]
fn help_version_and_completions_need_no_workspace_and_show_no_key() {
    let project = Project::new(&[]);
    let run = |arguments: &[&str]| {
        let mut command = project.command();
        command.env("MOATLESS_WORKSPACE", "gone").env("MOATLESS_MAX_OUTPUT", "bad");
        command
            .env("JINA_API_KEY", "secret")
            .env("MOATLESS_EMBEDDING_URL", "http://me:secret@127.0.0.1:9");
        project.finish(command.args(arguments)).ok()
    };
    assert_eq!(run(&["--version"]), format!("moatless-mcp {}\n", env!("CARGO_PKG_VERSION")));
    let help = run(&["--help"]);
    assert!(help.contains("Examples:") && !help.contains("secret"), "{help}");
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&["completions", shell]);
        assert!(script.contains("uninstall") && script.contains("read-only"), "{shell}");
    }
    assert!(!project.cache().exists());
}

#[test]
#[cfg(unix)]
fn the_python_servers_command_name_works() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_moatless-mcp-server"));
    assert!(Project::new(&[]).finish(command.arg("--version")).ok().starts_with("moatless-mcp "));
}

#[test]
fn a_bad_setting_is_named() {
    let project = Project::new(&[("file", "")]);
    for (name, value) in [
        ("MOATLESS_WORKSPACE", "file"),
        ("MOATLESS_EMBEDDER", "nobody"),
        ("MOATLESS_EMBEDDING_MODEL", "not a name"),
        ("MOATLESS_EMBEDDING_URL", "nowhere"),
        ("MOATLESS_READ_ONLY", "maybe"),
        ("MOATLESS_MAX_FILE_SIZE", "10MB"),
        ("MOATLESS_MAX_SEARCH_RESULTS", "0"),
        ("MOATLESS_SEARCH_TIMEOUT", "NaN"),
        ("MOATLESS_MAX_OUTPUT", "-1"),
        ("MOATLESS_ALLOW_HIDDEN_FILES", "2"),
        ("MOATLESS_ALLOW_VERSION_CONTROL", "never"),
        ("MOATLESS_WATCH", "poll"),
        ("MOATLESS_TOOLS", "grep,nothing"),
        ("MOATLESS_CALL_SECONDS", "0"),
    ] {
        let error = project.finish(project.command().env(name, value)).error();
        assert!(error.contains(name), "{error}");
        // A client's form leaves a variable empty when it is not filled in.
        project.finish(project.command().env(name, "")).ok();
        project.finish(project.command().env(name, "${user_config.x}")).ok();
    }
}

#[test]
fn a_placeholder_that_the_client_did_not_fill_selects_nothing() {
    let project = Project::new(&[("a.py", "text = '${x}'\n")]);
    let mut command = project.command();
    command.env("JINA_API_KEY", "${JINA_API_KEY}");
    command.args(["--workspace", "${workspaceFolder}", "--jina-api-key", "${env:KEY}"]);
    command.args(["--openai-api-key=${KEY}", "call", "vector_index_status"]);
    let status = project.finish(&mut command).ok();
    assert!(status.contains("no code leaves this machine"), "{status}");
    assert!(project.run(&["search", "${text}"]).ok().contains("a.py"));
}

#[test]
fn a_subcommand_is_no_key_but_may_be_a_folder() {
    let project = Project::new(&[("search/a.py", "")]);
    let words = ["--workspace", "search", "--jina-api-key", "call", "vector_index_status"];
    let status = project.run(&words).ok();
    assert!(status.contains("jina-embeddings-v3") && status.contains("no key"), "{status}");
}

#[test]
fn call_gives_a_pipe_the_exact_text_and_fails_with_the_tool() {
    let project = Project::new(&[("a.py", HOSTILE)]);
    assert!(
        project.run(&["call", "read_file", r#"{"file_path": "a.py"}"#]).ok().ends_with(HOSTILE)
    );
    let error = project.run(&["call", "\x1b[2J"]).error();
    assert!(
        error.starts_with("Error: ␛[2J is not a tool") && error.contains("read_file"),
        "{error}"
    );
    assert_snapshot!(project.run(&["call", "read_file", r#"{"file_path": "b"}"#]).error(), @"Error: b does not exist. Look for it with find_files.");
    assert!(project.run(&["call", "grep", "{"]).error().contains("JSON object"));
}

#[test]
fn search_is_plain_in_a_pipe_and_passes_on_no_control_character() {
    let project = Project::new(&[("a.py", HOSTILE)]);
    let plain = project.run(&["search", "hash", "password"]).ok();
    assert!(
        plain.contains("a.py:1-2 function hash_password\n") && plain.contains("␛]0;title␇"),
        "{plain}"
    );
    assert!(!has_controls(&plain), "{plain:?}");
    let forced = project
        .finish(project.command().args(["search", "hash password"]).env("CLICOLOR_FORCE", "1"))
        .ok();
    assert!(
        forced.contains("\x1b[35ma.py\x1b[0m:\x1b[32m1-2\x1b[0m function\x1b[1m hash_password"),
        "{forced:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_unless_no_color_is_set_and_nothing_else_to_obey() {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::{null, null_mut};

    let project = Project::new(&[("a.py", HOSTILE)]);
    let on_terminal = |no_color: &str| {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: both pointers are valid, the others may be null, and each descriptor gets one owner.
        let (mut ours, theirs) = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()), 0);
            (std::fs::File::from_raw_fd(ours), std::fs::File::from_raw_fd(theirs))
        };
        let mut command = project.command();
        command.args(["call", "view_code", r#"{"file_path": "a.py"}"#]).stdout(theirs);
        project.finish(command.env("TERM", "xterm").env("NO_COLOR", no_color)).ok();
        // Other tests' children may inherit the terminal, so its end of file may never come.
        let mut shown = Vec::new();
        while !shown.windows(4).any(|word| word == b"gone") {
            let mut buffer = [0; 4096];
            let length = ours.read(&mut buffer).unwrap();
            shown.extend(&buffer[..length]);
        }
        String::from_utf8_lossy(&shown).replace("\r\n", "\n").trim_end().to_owned()
    };
    let (plain, coloured) = (on_terminal("1"), on_terminal(""));
    assert!(!has_controls(&plain), "{plain:?}");
    assert!(
        coloured.contains("\x1b[2m") && coloured.contains("␛]0;title␇\u{fffd}2J␍gone"),
        "{coloured:?}"
    );
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::new(&[("a.py", HOSTILE)]);
    for arguments in [
        &["search", "password"][..],
        &["call", "list_files"],
        &["completions", "bash"],
        &["install", "cursor", "--print"],
        &["doctor"],
        &["--help"],
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let run = project.finish(project.command().args(arguments).stdout(Stdio::from(writer)));
        assert!(run.code == Some(0) && !run.stderr.contains("Error"), "{arguments:?}: {run:?}");
    }
}
