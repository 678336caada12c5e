//! Confined paths, ignore rules, globs, walking, journalled writes and watching.

pub mod checkout;
mod glob;
pub mod journal;
mod names;
mod package;
mod private;
mod read;
pub mod repository;
mod root;
mod rules;
mod spelling;
mod stamp;
mod usage;
pub mod walk;
pub mod watch;
pub mod write;

pub use glob::Glob;
pub use names::{
    ancestors, composed, file_name, is_within, join, module_stem, parent, path_from_bytes,
    relative_to, stem,
};
pub use private::create_private_dir;
pub use read::read;
pub use root::{Access, Policy, Resolved, Root, in_version_control};
pub use spelling::{expand_home, is_no_project, real_path};
pub use stamp::Stamp;
pub use usage::bytes_below;
