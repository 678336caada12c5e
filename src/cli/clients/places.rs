//! Where each client keeps its configuration, and its notes for the model.

use std::env::home_dir;
use std::path::{Path, PathBuf};

use super::Client;
use crate::cli::folders::{self, from_variable};

impl Client {
    /// The file that a team commits, if the client reads one.
    pub(super) fn project_file(self, project: &Path) -> Option<PathBuf> {
        let names: &[&str] = match self {
            Self::ClaudeDesktop | Self::Cline => &[],
            Self::ClaudeCode => &[".mcp.json"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::Vscode => &[".vscode/mcp.json"],
            Self::Gemini => &[".gemini/settings.json"],
            Self::Codex => &[".codex/config.toml"],
            Self::Zed => &[".zed/settings.json"],
            // A new YAML file would hide the older JSON one, and the models set up in it.
            Self::Trae => &["trae_config.yaml", "trae_config.json"],
        };
        first_that_exists(names.iter().map(|name| below(project, name)))
    }

    /// The file that the client reads in every project.
    pub(super) fn user_file(self) -> Option<PathBuf> {
        Some(match self {
            Self::ClaudeDesktop => claude_desktop_file()?,
            Self::Cline => cline_file()?,
            Self::ClaudeCode => {
                from_variable("CLAUDE_CONFIG_DIR").or_else(home_dir)?.join(".claude.json")
            }
            Self::Cursor => below(&home_dir()?, ".cursor/mcp.json"),
            Self::Vscode => below(&folders::config()?, "Code/User/mcp.json"),
            Self::Gemini => gemini_folder()?.join("settings.json"),
            Self::Codex => codex_folder()?.join("config.toml"),
            Self::Trae => from_variable("TRAE_CONFIG_FILE")?,
            Self::Zed if cfg!(target_os = "macos") => {
                below(&home_dir()?, ".config/zed/settings.json")
            }
            Self::Zed => below(&folders::config()?, "zed/settings.json"),
        })
    }

    /// The file to edit when the user names none.
    pub(super) fn usual_file(self, project: &Path) -> Option<PathBuf> {
        // Trae reads one file only, and its variable decides which.
        let chosen = self.user_file().filter(|_| self == Self::Trae);
        chosen.or_else(|| self.project_file(project)).or_else(|| self.user_file())
    }

    /// The notes that the client gives its model, subagents included, in this project.
    pub(super) fn project_notes(self, project: &Path) -> Option<PathBuf> {
        match self {
            Self::ClaudeDesktop | Self::Trae => None,
            Self::ClaudeCode => Some(project.join("CLAUDE.md")),
            Self::Gemini => Some(project.join("GEMINI.md")),
            _ => Some(project.join("AGENTS.md")),
        }
    }

    /// The notes that the client gives its model in every project.
    pub(super) fn user_notes(self) -> Option<PathBuf> {
        match self {
            Self::ClaudeCode => {
                let folder = from_variable("CLAUDE_CONFIG_DIR");
                Some(folder.or_else(|| Some(home_dir()?.join(".claude")))?.join("CLAUDE.md"))
            }
            Self::Gemini => Some(gemini_folder()?.join("GEMINI.md")),
            Self::Codex => Some(codex_folder()?.join("AGENTS.md")),
            _ => None,
        }
    }
}

fn gemini_folder() -> Option<PathBuf> {
    Some(from_variable("GEMINI_CLI_HOME").or_else(home_dir)?.join(".gemini"))
}

fn codex_folder() -> Option<PathBuf> {
    from_variable("CODEX_HOME").or_else(|| Some(home_dir()?.join(".codex")))
}

fn claude_desktop_file() -> Option<PathBuf> {
    // The packaged Windows app has its own copy of the roaming folder, and reads that first.
    let packaged = folders::local_data()
        .map(|local| below(&local, "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming"))
        .filter(|roaming| cfg!(windows) && roaming.is_dir());
    let folders = packaged.into_iter().chain(folders::config());
    first_that_exists(folders.map(|folder| below(&folder, "Claude/claude_desktop_config.json")))
}

fn cline_file() -> Option<PathBuf> {
    let chosen =
        from_variable("CLINE_DATA_DIR").or_else(|| Some(from_variable("CLINE_DIR")?.join("data")));
    let folders = match chosen {
        Some(chosen) => [Some(chosen), None],
        // Before version 4, the extension kept the file in VS Code's storage.
        None => [
            home_dir().map(|home| below(&home, ".cline/data")),
            folders::config()
                .map(|config| below(&config, "Code/User/globalStorage/saoudrizwan.claude-dev")),
        ],
    };
    let files =
        folders.iter().flatten().map(|folder| below(folder, "settings/cline_mcp_settings.json"));
    from_variable("CLINE_MCP_SETTINGS_PATH").or_else(|| first_that_exists(files))
}

/// Gives the first place if none exists.
fn first_that_exists(places: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    places.min_by_key(|place| !place.exists())
}

/// With the system's own separator between the parts.
fn below(folder: &Path, relative: &str) -> PathBuf {
    relative.split('/').fold(folder.to_owned(), |path, part| path.join(part))
}
