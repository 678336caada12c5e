//! This server's entry in MCP clients' configuration.

mod client;
mod config;
mod file;
mod flags;
mod format;
mod guide;
mod install;
mod places;
mod program;
mod review;

pub use client::Client;
pub use config::holds_entry;
pub use install::{Install, InstallTarget};
pub use review::review;
