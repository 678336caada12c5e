//! Hearing of changes to the workspace.

#[cfg(target_os = "linux")]
mod inotify;
mod portable;

use std::path::Path;

use super::Root;

pub trait Watcher: Send + Sync {
    /// Covers one folder, before it is read.
    fn add(&self, _relative: &str, _absolute: &Path) {}

    /// Takes the paths that changed since the last call. The empty path stands for everything.
    fn drain(&self) -> Vec<String>;

    /// Sleeps until there may be something to drain.
    fn wait(&self);

    /// Ends every [`Self::wait`], now and later.
    fn close(&self);

    /// Why a finished write may be missing from the very next [`Self::drain`], if it may.
    fn shortfall(&self) -> Option<&'static str>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Auto,
    /// Behave as on a system without inotify.
    Scan,
    /// Use inotify for at most this many folders.
    AtMost(usize),
}

pub fn start(root: &Root, mode: Mode) -> Box<dyn Watcher> {
    #[cfg(target_os = "linux")]
    if mode != Mode::Scan
        && let Ok(watcher) = inotify::Inotify::new(root.path(), mode)
    {
        return Box::new(watcher);
    }
    let reason = match mode {
        Mode::Scan => "MOATLESS_WATCH=scan",
        _ if cfg!(target_os = "linux") => "no inotify",
        _ => "this system reports changes late",
    };
    Box::new(portable::Portable::new(root, reason))
}
