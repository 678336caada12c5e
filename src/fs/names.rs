//! Workspace-relative paths as answers spell them: `/` between parts, and one line of UTF-8.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::text::pattern;

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The empty path is the workspace itself.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The file's name without its last suffix.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The name by which imports call a source file, unless they call it by its folder's.
pub fn module_stem(path: &str) -> Option<&str> {
    file_name(path)
        .split('.')
        .next()
        .filter(|it| !matches!(*it, "__init__" | "index" | "mod" | "lib"))
}

/// `path`, then each folder above it up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// `path` relative to `folder`, if it is that folder or lies below it.
pub fn relative_to<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    relative_to(path, folder).is_some()
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, name].join("/") }
}

/// With each accent joined to its letter, as people type it. macOS has long stored them apart.
pub fn composed(path: &str) -> Cow<'_, str> {
    if path.is_ascii() { path.into() } else { path.nfc().collect::<String>().into() }
}

/// If nothing is at `path`, the entry beside it whose name differs only in how accents are stored.
pub(super) fn twin_of(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str().filter(|name| !name.is_ascii())?;
    if path.symlink_metadata().is_ok() {
        return None;
    }
    let wanted = composed(name);
    let entries = path.parent()?.read_dir().ok()?.flatten();
    let is_twin = |other: &OsStr| other.to_str().is_some_and(|other| composed(other) == wanted);
    entries.filter(|entry| is_twin(&entry.file_name())).map(|entry| entry.path()).min()
}

/// Writes control characters and bytes that are not UTF-8 as `\xNN`, and also the colons of a name
/// that would pass for a location or an error at the start of a line.
pub(super) fn escape(name: &OsStr) -> Cow<'_, str> {
    escape_bytes(name.as_encoded_bytes())
}

/// A path that another program gave as bytes, spelt as walks spell it.
pub fn path_from_bytes(bytes: &[u8]) -> String {
    bytes.split(|byte| *byte == b'/').map(escape_bytes).collect::<Vec<_>>().join("/")
}

fn escape_bytes(name: &[u8]) -> Cow<'_, str> {
    let misleads = cfg!(unix) && reads_as_answer(name);
    let is_escaped = |it: char| it.is_ascii_control() || (misleads && it == ':');
    if let Some(plain) = str::from_utf8(name).ok().filter(|name| !name.contains(is_escaped)) {
        return plain.into();
    }
    let mut escaped = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_escaped(character) {
                let _ = write!(escaped, "\\x{:02X}", u32::from(character));
            } else {
                escaped.push(character);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(escaped, "\\x{byte:02X}");
        }
    }
    escaped.into()
}

/// True for `Error: x`, `a.py:3` and `Makefile:3: x`, and false for a time such as `10:30.log`.
fn reads_as_answer(name: &[u8]) -> bool {
    let location =
        || pattern!(r"^\s*Error:|\.[A-Za-z]\w*:\d|:\d+(-\d+)?: |[A-Za-z]:\d+(-\d+)?( |$)");
    name.contains(&b':') && location().is_match(&String::from_utf8_lossy(name))
}

/// Undoes [`escape`], or gives `None` if `path` holds nothing that it could have written.
#[cfg(unix)]
pub(super) fn unescape(path: &str) -> Option<OsString> {
    let (first, rest) = path.split_once("\\x")?;
    let mut bytes = first.as_bytes().to_vec();
    for piece in rest.split("\\x") {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        match byte.filter(|byte| byte.is_ascii_control() || !byte.is_ascii() || *byte == b':') {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("\\x".bytes().chain(piece.bytes())),
        }
    }
    Some(std::os::unix::ffi::OsStringExt::from_vec(bytes))
}

#[cfg(not(unix))]
pub(super) fn unescape(_: &str) -> Option<OsString> {
    None
}
