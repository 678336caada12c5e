//! The user's own folders.

use std::path::PathBuf;

/// The folder or file that a variable names.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn config() -> Option<PathBuf> {
    on_windows("APPDATA").or_else(dirs::config_dir)
}

pub fn cache() -> Option<PathBuf> {
    on_windows("LOCALAPPDATA").or_else(dirs::cache_dir)
}

pub fn local_data() -> Option<PathBuf> {
    on_windows("LOCALAPPDATA").or_else(dirs::data_local_dir)
}

/// Clients follow these variables. `dirs` asks Windows itself, whatever they say.
fn on_windows(variable: &str) -> Option<PathBuf> {
    from_variable(variable).filter(|_| cfg!(windows))
}
