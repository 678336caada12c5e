//! One file has many spellings, above all on Windows. Guards must see the true one.

use std::path::{Path, PathBuf};

/// The default file systems of Windows and macOS ignore letter case.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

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

/// Expands a leading `~`, since a client's configuration passes through no shell that would.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest).components().collect(),
        _ => path.to_owned(),
    }
}

/// Whether `folder` is where a client starts a server when it has no project in mind.
pub fn is_no_project(folder: &Path) -> bool {
    let windows = std::env::var_os("SystemRoot").map(PathBuf::from).filter(|it| it.is_absolute());
    folder.parent().is_none()
        || std::env::home_dir().is_some_and(|home| real_path(&home) == folder)
        || windows.is_some_and(|windows| folder.starts_with(real_path(&windows)))
}

/// Whether two names would mean the same entry of a folder.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    a == b || (IGNORES_CASE && a.eq_ignore_ascii_case(b))
}

/// Why Windows would not take `path` for an ordinary file or folder of just that name.
pub(super) fn fault_on_windows(path: &str) -> Option<&'static str> {
    let path = path.replace('\\', "/");
    let path = path.strip_prefix("//?/").unwrap_or(&path);
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    let names = path.split('/').skip(has_drive.into());
    names.filter(|name| !matches!(*name, "." | "..")).find_map(fault_in_name)
}

fn fault_in_name(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || port.is_some_and(|it| it.chars().count() == 1 && "123456789¹²³".contains(it));
    if name.contains(':') {
        Some("on Windows a colon names a hidden data stream of a file")
    } else if name.contains(|c| "<>\"|?*".contains(c) || c < ' ') {
        Some("Windows allows none of < > \" | ? * in a name")
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or space at the end of a name")
    } else {
        is_device.then_some("Windows reserves that name for a device")
    }
}

/// `\\?\C:\a` as `C:\a`. The standard library puts the prefix back where a length needs it.
fn without_verbatim_prefix(path: &str) -> Option<&str> {
    path.strip_prefix(r"\\?\").filter(|rest| matches!(rest.as_bytes(), [_, b':', b'\\', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_windows_reads_as_something_else_are_faults() {
        for (names, fault) in [
            (&["aux.py", "NUL", "con .tar.gz", "Com1.txt", r"C:\src\lpt²\a"][..], Some("device")),
            (&["Cart.py:alt", "a:b", "node_modules::$INDEX_ALLOCATION"], Some("stream")),
            (&["node_modules./y.js", ".git ", "a. ."], Some("end of a name")),
            (&["a*.py", "a\tb"], Some("allows none")),
            (&["auxiliary.py", "com10", "com", "a.nul", ".aux", "GIT~1", "é [id].ts"], None),
            (&[r"\\?\C:\a\b.py", "c:/a/../b/./c.py", r"\\host\share\a", "", "a/"], None),
        ] {
            for name in names {
                let found = fault_on_windows(name);
                assert_eq!(found.is_some(), fault.is_some(), "{name}");
                assert!(
                    found.zip(fault).is_none_or(|(found, word)| found.contains(word)),
                    "{name}"
                );
            }
        }
    }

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
