//! Putting new bytes in one file's place, keeping its mode, owner and links.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::read;

pub(super) const TEMPORARY_PREFIX: &str = ".moatless-tmp-";

/// What a deleted file or folder needs, beside its contents, to come back as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attributes {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

/// Writes one file that is no part of a workspace, with its folders, whole or not at all.
/// `before` is what must still be there; `None` for a new file.
pub fn replace(path: &Path, before: Option<&[u8]>, after: &[u8]) -> io::Result<()> {
    let temporary = path.with_file_name(format!("{TEMPORARY_PREFIX}{}", std::process::id()));
    let written = match before {
        Some(before) => stage_replacement(path, &temporary, after)
            .and_then(|()| publish_replacement(path, &temporary, before, after)),
        None => fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| stage_new(&temporary, after, None))
            .and_then(|()| rename_to_new(&temporary, path)),
    };
    written.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Puts `temporary` in the place of `path`. Its own `persist` fails on Windows while anyone reads `path`.
pub fn persist(temporary: tempfile::TempPath, path: &Path) -> io::Result<()> {
    let temporary = temporary.keep()?;
    rename(&temporary, path).inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Like `fs::rename`, but it waits a moment for a reader on Windows to let go.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

pub(super) fn check_writable(path: &Path) -> io::Result<Metadata> {
    let metadata = path.symlink_metadata()?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only; ask the user to make it writable"));
    }
    #[cfg(unix)]
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?;
    Ok(metadata)
}

/// Writes the bytes of a file that does not exist yet to `temporary`.
pub(super) fn stage_new(
    temporary: &Path,
    bytes: &[u8],
    attributes: Option<Attributes>,
) -> io::Result<()> {
    let mut file = create(temporary, attributes.is_some())?;
    file.write_all(bytes)?;
    if let Some(attributes) = attributes {
        attributes.apply(temporary)?;
    }
    file.sync_data()
}

/// Writes the next bytes of `path` to `temporary`. It leaves none if the file must be written in
/// place: a rename would cut its hard links or change its owner, or its folder is read-only.
pub(super) fn stage_replacement(path: &Path, temporary: &Path, bytes: &[u8]) -> io::Result<()> {
    let metadata = check_writable(path)?;
    if has_hard_links(path) {
        return Ok(());
    }
    let staged = create(temporary, true).and_then(|mut file| {
        file.write_all(bytes)?;
        copy_ownership(path, &metadata, &file)?;
        file.set_permissions(metadata.permissions())?;
        file.sync_data()
    });
    match staged {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => fs::remove_file(temporary)
            .or_else(|error| match temporary.exists() {
                true => Err(error),
                false => Ok(()),
            }),
        staged => staged,
    }
}

/// Completes [`stage_replacement`], unless the file no longer holds `before`.
pub(super) fn publish_replacement(
    path: &Path,
    temporary: &Path,
    before: &[u8],
    after: &[u8],
) -> io::Result<()> {
    if !temporary.exists() {
        return overwrite(path, before, after);
    }
    ensure_holds(path, before)?;
    match rename(temporary, path) {
        // No rename replaces a mount point, nor on Windows a file that someone keeps open.
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy || is_held(&error) => {
            fs::remove_file(temporary)?;
            overwrite(path, before, after)
        }
        renamed => renamed,
    }
}

/// Renames, but never onto something else.
pub(super) fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    if exists_apart_from(to, from) {
        return Err(changed_meanwhile());
    }
    rename(from, to)
}

/// Whether something is at `path` that is not just `other`, on a file system that ignores case.
pub(super) fn exists_apart_from(path: &Path, other: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let is_listed = || {
        let entries = path.parent().and_then(|folder| folder.read_dir().ok());
        entries.into_iter().flatten().flatten().any(|entry| entry.path() == path)
    };
    path.symlink_metadata().is_ok() && (folded(path) != folded(other) || is_listed())
}

pub(super) fn holds(path: &Path, bytes: &[u8]) -> bool {
    read(path, bytes.len() as u64).is_ok_and(|found| found == bytes)
}

pub(super) fn ensure_holds(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes) { Ok(()) } else { Err(changed_meanwhile()) }
}

pub(super) fn changed_meanwhile() -> io::Error {
    io::Error::other("another program changed it meanwhile; read it and try again")
}

/// Tries again for a moment while Windows refuses because a reader has the file open.
pub(super) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for wait in [1, 2, 5, 10, 20, 50, 100] {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt().map_err(|error| match is_held(&error) {
        true => io::Error::new(
            io::ErrorKind::PermissionDenied,
            format!("another program may have it open ({error})"),
        ),
        false => error,
    })
}

fn is_held(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && (error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// A private file can be read by no one else until it is given its mode.
pub(super) fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.write(true).create_new(true).open(path)
}

/// Writes in place. The file grows first, so a full disk is met before any old byte is gone.
pub(super) fn overwrite(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    let mut file = patiently(|| OpenOptions::new().write(true).open(path))?;
    // Another server may reach the file by a hard link, under the lock of another folder.
    #[cfg(unix)]
    for _ in 0..1000 {
        let Err(fs::TryLockError::WouldBlock) = file.try_lock() else { break };
        std::thread::sleep(Duration::from_millis(2));
    }
    // One edit may reach a file under two of its hard links.
    if holds(path, after) {
        return Ok(());
    }
    ensure_holds(path, before)?;
    let mut put = |bytes: &[u8]| {
        let shared = before.len().min(bytes.len());
        file.seek(SeekFrom::Start(shared as u64))?;
        file.write_all(&bytes[shared..])?;
        file.rewind()?;
        file.write_all(&bytes[..shared])?;
        file.set_len(bytes.len() as u64)?;
        file.sync_data()
    };
    put(after).inspect_err(|_| drop(put(before)))
}

/// Whether `found` is what a kill in the middle of [`overwrite`] leaves.
pub(super) fn is_half_overwritten(found: &[u8], before: &[u8], after: &[u8]) -> bool {
    let Some((within, grown)) = found.split_at_checked(before.len()) else { return false };
    let written = within.iter().zip(after).take_while(|(a, b)| a == b).count();
    within[written..] == before[written..]
        && after.get(before.len()..).unwrap_or_default().starts_with(grown)
}

#[cfg(unix)]
pub(super) fn has_hard_links(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| super::stamp::has_other_names(&metadata))
}

/// Windows counts the links only of a file that is open.
#[cfg(windows)]
pub(super) fn has_hard_links(path: &Path) -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Storage::FileSystem::{
        BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle,
    };
    let Ok(file) = File::open(path) else { return false };
    let mut information = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: `file` keeps the handle open, and the pointer is to a live value of the right type.
    let is_known = unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut information) };
    is_known != 0 && information.nNumberOfLinks > 1
}

#[cfg(unix)]
impl Attributes {
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { mode: metadata.mode() & 0o7777, user: metadata.uid(), group: metadata.gid() }
    }

    pub(super) fn apply(self, path: &Path) -> io::Result<()> {
        // Only root may give a file away.
        let _ = std::os::unix::fs::lchown(path, Some(self.user), Some(self.group));
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(self.mode))
    }
}

#[cfg(not(unix))]
impl Attributes {
    pub fn of(metadata: &Metadata) -> Self {
        let mode = if metadata.permissions().readonly() { 0o444 } else { 0o666 };
        Self { mode, user: 0, group: 0 }
    }

    pub(super) fn apply(self, path: &Path) -> io::Result<()> {
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(self.mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }
}

#[cfg(unix)]
fn copy_ownership(original: &Path, metadata: &Metadata, copy: &File) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let own = copy.metadata()?;
    if (own.uid(), own.gid()) != (metadata.uid(), metadata.gid()) {
        std::os::unix::fs::fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    // Access lists and security labels are extended attributes. Not all may be ours to set.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{XattrFlags, fsetxattr, getxattr, listxattr};
        let (mut names, mut value) = (vec![0_u8; 4096], vec![0_u8; 65536]);
        let length = listxattr(original, &mut names[..]).unwrap_or(0);
        for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
            if let Ok(length) = getxattr(original, name, &mut value[..]) {
                let _ = fsetxattr(copy, name, &value[..length], XattrFlags::empty());
            }
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_ownership(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
