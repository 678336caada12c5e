//! What the user configured, checked and with defaults filled in.

use std::path::PathBuf;
use std::time::Duration;

use crate::embed::Selection;
use crate::fs::{Policy, watch};

pub struct Settings {
    /// Empty if the user named none, and `fallback_folder` stands in.
    pub workspaces: Vec<PathBuf>,
    pub fallback_folder: PathBuf,
    /// Whether dependencies may be opened as `package:NAME`.
    pub packages: bool,
    /// How long any workspace but the default stays awake after a call.
    pub idle_time: Duration,
    pub policy: Policy,
    pub cache_dir: PathBuf,
    /// Bytes of the indexes of all workspaces together.
    pub max_cache_size: u64,
    /// For what is dear to rebuild: vectors.
    pub data_dir: PathBuf,
    pub watch: watch::Mode,
    pub embedding: Selection,
    /// Bytes of vectors beyond which an HNSW graph is searched.
    pub max_vector_scan: usize,
    pub read_only: bool,
    /// The tools to offer, if not all.
    pub tools: Option<Vec<&'static str>>,
    pub max_results: usize,
    pub search_timeout: Duration,
    /// Unless these two are set, they depend on the client. Tools ask their `Call`.
    pub max_output: Option<usize>,
    pub call_time: Option<Duration>,
}
