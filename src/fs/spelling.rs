//! One file has many spellings, above all on Windows. Guards must see the true one.

use std::path::{Path, PathBuf};

/// `path` with its existing part as the disk spells it: links followed, true case, no short names.
pub fn real_path(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|known| {
        let mut real = dunce::canonicalize(known).ok()?;
        // `dunce` leaves the prefix on a long path, which then would not start with a short root.
        if let Some(plain) = real.to_str().and_then(without_verbatim_prefix) {
            real = plain.into();
        }
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    });
    real.unwrap_or_else(|| path.to_owned())
}

/// Whether `folder` is where a client starts a server when it has no project in mind.
pub fn is_no_project(folder: &Path) -> bool {
    let windows = std::env::var_os("SystemRoot").map(PathBuf::from).filter(|it| it.is_absolute());
    folder.parent().is_none()
        || std::env::home_dir().is_some_and(|home| real_path(&home) == folder)
        || windows.is_some_and(|windows| folder.starts_with(real_path(&windows)))
}

/// `\\?\C:\a` as `C:\a`. The standard library puts the prefix back where a length needs it.
fn without_verbatim_prefix(path: &str) -> Option<&str> {
    path.strip_prefix(r"\\?\").filter(|rest| matches!(rest.as_bytes(), [_, b':', b'\\', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_drive_loses_its_verbatim_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\a\b"), Some(r"C:\a\b"));
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\host\share"), None);
        assert_eq!(without_verbatim_prefix(r"C:\a"), None);
    }

    #[test]
    #[cfg(unix)]
    fn the_existing_part_of_a_new_path_is_made_real() {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        std::fs::create_dir(base.join(".git")).unwrap();
        std::os::unix::fs::symlink(".git", base.join("GIT~1")).unwrap();
        assert_eq!(real_path(&base.join("GIT~1/hooks/new")), base.join(".git/hooks/new"));
    }
}
