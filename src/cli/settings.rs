//! From flags and variables to checked settings.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::NAME;
use super::embedding::EmbeddingArgs;
use super::variables::{number, switch, variable};
use crate::fs::{Policy, watch};
use crate::workspace::Settings;

const FORBIDDEN_DIRS: &str = "node_modules,.venv,venv,__pycache__,.pytest_cache";

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// The project's folder [default: the working folder]
    #[arg(long, global = true, env = "MOATLESS_WORKSPACE", value_name = "DIR")]
    pub workspace: Option<PathBuf>,

    /// Where indexes and vectors are kept [default: the system's cache and data folders]
    #[arg(long, global = true, env = "MOATLESS_CACHE_DIR", value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,

    /// Offer no tool that edits files, runs tests or deletes vectors [env: MOATLESS_READ_ONLY]
    #[arg(long, global = true)]
    pub read_only: bool,

    /// Log each call on stderr [env: RUST_LOG=debug]
    #[arg(long, global = true)]
    pub debug: bool,

    #[command(flatten)]
    pub embedding: EmbeddingArgs,
}

impl Flags {
    /// The workspace's path, for subcommands that do not need it to exist.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(real_path(&std::path::absolute(self.workspace.as_deref().unwrap_or(".".as_ref()))?)
            .components()
            .collect())
    }

    pub fn settings(&self) -> Result<Settings> {
        let folder = |system: Option<PathBuf>| match &self.cache_dir {
            Some(given) => std::path::absolute(given)
                .map_err(|error| anyhow!("--cache-dir is not usable: {error}")),
            None => Ok(system.unwrap_or_else(std::env::temp_dir).join(NAME)),
        };
        let (cache_dir, data_dir) = (folder(dirs::cache_dir())?, folder(dirs::data_local_dir())?);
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
        let seconds = |text: &str| {
            text.parse()
                .ok()
                .filter(|it: &f64| *it > 0.0)
                .map(|it| Duration::from_secs_f64(it.min(1e6)))
        };
        Ok(Settings {
            workspace: self.workspace.clone(),
            policy,
            cache_dir,
            data_dir,
            watch: variable("MOATLESS_WATCH", "auto, scan or a number of folders", watch_mode)?
                .unwrap_or_default(),
            embedding: self.embedding.selection()?,
            max_vector_scan: number("MOATLESS_MAX_VECTOR_SCAN", 0)?
                .map_or(96 << 20, |bytes| bytes.try_into().unwrap_or(usize::MAX)),
            read_only: switch("MOATLESS_READ_ONLY")?.unwrap_or(false) || self.read_only,
            max_results: number("MOATLESS_MAX_SEARCH_RESULTS", 1)?.unwrap_or(100).min(1 << 30)
                as usize,
            search_timeout: variable(
                "MOATLESS_SEARCH_TIMEOUT",
                "a number of seconds above 0",
                seconds,
            )?
            .unwrap_or(Duration::from_secs(30)),
            max_output: number("MOATLESS_MAX_OUTPUT", 200)?.unwrap_or(24_000).min(1 << 30) as usize,
        })
    }
}

/// With the links in its existing part followed, as walks spell it.
fn real_path(path: &std::path::Path) -> PathBuf {
    let real = path.ancestors().find_map(|known| {
        Some(dunce::canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?))
    });
    real.unwrap_or_else(|| path.to_owned())
}

fn watch_mode(text: &str) -> Option<watch::Mode> {
    match text {
        "auto" => Some(watch::Mode::Auto),
        "scan" => Some(watch::Mode::Scan),
        folders => folders.parse().ok().map(watch::Mode::AtMost),
    }
}
