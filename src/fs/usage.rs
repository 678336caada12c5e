//! How much room our own folders take.

use std::path::Path;

/// The bytes of all files at or below `path`. Links are not followed.
pub fn bytes_below(path: &Path) -> u64 {
    let entries = ignore::WalkBuilder::new(path).standard_filters(false).build().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .filter(|it| it.is_file())
        .map(|it| it.len())
        .sum()
}
