//! From flags and variables to checked settings.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::embedding::EmbeddingArgs;
use super::variables::{number, seconds, switch, variable};
use super::{NAME, discovery, folders};
use crate::fs::{Policy, expand_home, real_path, watch};
use crate::tools::tools_named;
use crate::workspace::Settings;

const FORBIDDEN_DIRS: &str = "node_modules,.venv,venv,__pycache__,.pytest_cache";

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// The project's folder; repeat it for more, of which the first is the default [default: the client's, else the working folder]
    #[arg(long, global = true, env = "MOATLESS_WORKSPACE", value_name = "DIR")]
    pub workspace: Vec<PathBuf>,

    /// Where indexes and vectors are kept [default: the system's cache and data folders]
    #[arg(long, global = true, env = "MOATLESS_CACHE_DIR", value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,

    /// Offer no tool that edits files, runs tests or checkers, or deletes vectors [env: MOATLESS_READ_ONLY]
    #[arg(long, global = true)]
    pub read_only: bool,

    /// The tools to offer: all, lean or names, with commas between [default: all]
    #[arg(long, global = true, env = "MOATLESS_TOOLS", value_name = "LIST")]
    pub tools: Option<String>,

    /// Log each call on stderr [env: RUST_LOG=debug]
    #[arg(long, global = true)]
    pub debug: bool,

    #[command(flatten)]
    pub embedding: EmbeddingArgs,
}

impl Flags {
    /// The workspace's path, for subcommands that do not need it to exist.
    pub fn folder(&self) -> Result<PathBuf> {
        let given = expand_home(self.workspace.first().map_or(".".as_ref(), PathBuf::as_path));
        Ok(real_path(&std::path::absolute(given)?))
    }

    /// The settings of a server that a client starts, in whatever folder of the project.
    pub fn server_settings(&self) -> Result<Settings> {
        Ok(Settings { fallback_folder: discovery::start_folder(), ..self.settings()? })
    }

    pub fn settings(&self) -> Result<Settings> {
        let folder = |system: Option<PathBuf>| match &self.cache_dir {
            Some(given) => std::path::absolute(expand_home(given))
                .map_err(|error| anyhow!("--cache-dir is not usable: {error}")),
            None => Ok(system.unwrap_or_else(std::env::temp_dir).join(NAME)),
        };
        let (cache_dir, data_dir) = (folder(folders::cache())?, folder(folders::local_data())?);
        let forbidden =
            std::env::var("MOATLESS_FORBIDDEN_DIRS").unwrap_or_else(|_| FORBIDDEN_DIRS.into());
        let names = forbidden
            .split(',')
            .map(|name| name.trim().trim_matches('/'))
            .filter(|name| !name.is_empty());
        let policy = Policy {
            allow_hidden: switch("MOATLESS_ALLOW_HIDDEN_FILES")?.unwrap_or(true),
            allow_version_control: switch("MOATLESS_ALLOW_VERSION_CONTROL")?.unwrap_or(true),
            forbidden_dirs: names.map(str::to_owned).collect(),
            // Offsets in the index have 32 bits.
            max_file_size: number("MOATLESS_MAX_FILE_SIZE", 1)?
                .unwrap_or(10 << 20)
                .min(u32::MAX.into()),
            private_dirs: [&cache_dir, &data_dir].into_iter().map(|dir| real_path(dir)).collect(),
        };
        let tools = self.tools.as_deref().map(tools_named).transpose();
        Ok(Settings {
            workspaces: self.workspace.iter().map(|folder| expand_home(folder)).collect(),
            packages: switch("MOATLESS_PACKAGES")?.unwrap_or(true),
            idle_time: seconds("MOATLESS_IDLE_SECONDS")?.unwrap_or(Duration::from_secs(300)),
            fallback_folder: ".".into(),
            policy,
            cache_dir,
            max_cache_size: number("MOATLESS_MAX_CACHE_SIZE", 0)?.unwrap_or(4_000_000_000),
            data_dir,
            watch: variable("MOATLESS_WATCH", "auto, scan or a number of folders", watch_mode)?
                .unwrap_or_default(),
            embedding: self.embedding.selection()?,
            max_vector_scan: number("MOATLESS_MAX_VECTOR_SCAN", 0)?
                .map_or(96 << 20, |bytes| bytes.try_into().unwrap_or(usize::MAX)),
            read_only: switch("MOATLESS_READ_ONLY")?.unwrap_or(false) || self.read_only,
            tools: tools.context("--tools (MOATLESS_TOOLS) is wrong")?,
            max_results: number("MOATLESS_MAX_SEARCH_RESULTS", 1)?.unwrap_or(100).min(1 << 30)
                as usize,
            search_timeout: seconds("MOATLESS_SEARCH_TIMEOUT")?.unwrap_or(Duration::from_secs(30)),
            max_output: number("MOATLESS_MAX_OUTPUT", 200)?
                .map(|bytes| bytes.min(1 << 30) as usize),
            call_time: seconds("MOATLESS_CALL_SECONDS")?,
        })
    }
}

fn watch_mode(text: &str) -> Option<watch::Mode> {
    match text {
        "auto" => Some(watch::Mode::Auto),
        "scan" => Some(watch::Mode::Scan),
        folders => folders.parse().ok().map(watch::Mode::AtMost),
    }
}
