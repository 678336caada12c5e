//! What differs between clients: the shape of their configuration, and what they tell a server.

use std::fmt;
use std::path::Path;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::format::{Format, JsonDialect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Cline,
    Vscode,
    Gemini,
    Codex,
    Trae,
    Zed,
}

/// Codex's own limit differs between its versions, and the server counts on this much.
const CODEX_CALL_SECONDS: u32 = 330;

/// What toolchains, the network and our own folders depend on. Codex passes on only what an entry lists.
const NEEDED_VARIABLES: &str = "
    JAVA_HOME GRADLE_USER_HOME MAVEN_HOME ANDROID_HOME DOTNET_ROOT
    VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONPATH
    CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME GOPATH GOROOT GOMODCACHE GOFLAGS GOPROXY
    HTTPS_PROXY HTTP_PROXY ALL_PROXY NO_PROXY https_proxy http_proxy all_proxy no_proxy
    SSL_CERT_FILE SSL_CERT_DIR HF_HOME HF_HUB_CACHE HF_ENDPOINT HF_HUB_OFFLINE
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME";

impl Client {
    pub(super) fn format(self, file: &Path) -> Format {
        let dialect = match self {
            Self::Vscode | Self::Cursor | Self::Zed => JsonDialect::TrailingCommas,
            Self::Gemini => JsonDialect::Comments,
            _ => JsonDialect::Strict,
        };
        match (file.extension().and_then(|it| it.to_str()), self) {
            (Some("json" | "jsonc"), _) => Format::Json(dialect),
            (Some("toml"), _) => Format::Toml,
            (Some("yaml" | "yml"), _) | (_, Self::Trae) => Format::Yaml,
            (_, Self::Codex) => Format::Toml,
            _ => Format::Json(dialect),
        }
    }

    /// The top-level key that maps names to servers.
    pub(super) fn servers_key(self) -> &'static str {
        match self {
            Self::Vscode => "servers",
            Self::Codex | Self::Trae => "mcp_servers",
            Self::Zed => "context_servers",
            _ => "mcpServers",
        }
    }

    /// The top-level list that must also name a server before it is started.
    pub(super) fn allow_list_key(self) -> Option<&'static str> {
        (self == Self::Trae).then_some("allow_mcp_servers")
    }

    /// The entry's list of variables to pass on, and those that the server needs in it.
    pub(super) fn passed_variables(
        self,
    ) -> Option<(&'static str, impl Iterator<Item = &'static str>)> {
        (self == Self::Codex).then(|| ("env_vars", NEEDED_VARIABLES.split_whitespace()))
    }

    /// Whether a server can learn the project from this client's roots, variables or working folder.
    pub(super) fn tells_project(self) -> bool {
        !matches!(self, Self::ClaudeDesktop | Self::Cline)
    }

    /// What the client replaces with the open project's folder.
    pub(super) fn project_placeholder(self, is_shared: bool) -> Option<&'static str> {
        // In a user's file VS Code fails on it while no folder is open, and its roots serve instead.
        (self == Self::Cursor || (self == Self::Vscode && is_shared))
            .then_some("${workspaceFolder}")
    }

    /// A first entry. Its keys other than `command` and `args` are the user's to change later.
    pub(super) fn new_entry(self, command: &str, args: &[String]) -> Value {
        match self {
            Self::ClaudeCode | Self::Cursor | Self::Vscode => {
                json!({"type": "stdio", "command": command, "args": args})
            }
            Self::Codex => {
                json!({"command": command, "args": args, "tool_timeout_sec": CODEX_CALL_SECONDS})
            }
            _ => json!({"command": command, "args": args}),
        }
    }

    pub(super) fn next_step(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Quit Claude Desktop and open it again.",
            Self::ClaudeCode => {
                "Start Claude Code in the project, and approve the server if it asks."
            }
            Self::Cursor => "Open the project in Cursor and enable the server in its MCP settings.",
            Self::Cline => {
                "If Cline does not list it, give --config the file that its Configure MCP Servers opens."
            }
            Self::Vscode => "Open the project in VS Code and trust the server when it asks.",
            Self::Gemini => {
                "Start Gemini CLI in the project and trust the folder; /mcp lists the server."
            }
            Self::Codex => "Start Codex in the project and trust it; /mcp lists the server.",
            Self::Trae => {
                "Run trae-cli with this file, which must also hold your model_providers, models and agents."
            }
            Self::Zed => "Open the project in Zed; the agent panel's settings list the server.",
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
