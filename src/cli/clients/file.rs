//! Reading and replacing one of the user's own text files.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::fs::write;

/// A missing file is an empty one.
pub fn read(path: &Path) -> Result<String> {
    match std::fs::metadata(path) {
        Ok(found) if found.is_file() => std::fs::read_to_string(path).map_err(Into::into),
        Ok(_) => Err(anyhow!("it is not a regular file")),
        Err(_) if path.is_symlink() => Err(anyhow!("it is a link to nothing")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(error.into()),
    }
    .with_context(|| format!("cannot read {}", path.display()))
}

/// In one step, and only if the file still holds `before`.
pub fn replace(path: &Path, before: &str, after: &str) -> Result<()> {
    let existing = dunce::canonicalize(path).ok();
    let before = existing.is_some().then_some(before.as_bytes());
    let absolute = existing.unwrap_or_else(|| path.to_owned());
    write::replace(&absolute, before, after.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}
