//! The workspace's folder, and the one gate through which a caller's path enters it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::checkout::{Checkouts, NoCheckouts};
use super::{names, spelling};
use crate::text::clip;

const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];
/// The one forbidden folder whose name is also given to source, as in Python's own library.
const MAY_BE_SOURCE: &str = "venv";
const MOST_LINKS: usize = 40;
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Debug)]
pub struct Root {
    path: PathBuf,
    pub policy: Policy,
    checkouts: &'static dyn Checkouts,
    /// For a package: the files and folders that are its own, or none if all are.
    package: Option<Arc<[String]>>,
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub allow_hidden: bool,
    pub allow_version_control: bool,
    pub forbidden_dirs: Vec<String>,
    pub max_file_size: u64,
    /// Our own folders, which walks skip even if they lie inside the workspace.
    pub private_dirs: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// A place inside the workspace with no link on the way. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved {
    pub relative: String,
    pub absolute: PathBuf,
}

impl Root {
    pub fn new(path: &Path, policy: Policy) -> std::io::Result<Self> {
        // The root must be spelled as resolved paths are, even if it is a long one on Windows.
        let path = spelling::real_path(&dunce::canonicalize(path)?);
        if !path.is_dir() {
            return Err(std::io::ErrorKind::NotADirectory.into());
        }
        Ok(Self { path, policy, package: None, checkouts: &NoCheckouts })
    }

    /// Lets walks and the list of forbidden folders go by what git tracks and ignores.
    pub fn with_checkouts(self, checkouts: &'static dyn Checkouts) -> Self {
        Self { checkouts, ..self }
    }

    pub fn checkouts(&self) -> &'static dyn Checkouts {
        self.checkouts
    }

    /// Whether the policy lets the file at a relative path be read.
    pub fn may_read(&self, path: &str) -> bool {
        self.shows(path) && self.check(path, false, Access::Read).is_ok()
    }

    /// The policy's check, but a folder that may be source is not forbidden if git tracks it.
    fn check(&self, path: &str, is_dir: bool, access: Access) -> Result<()> {
        self.policy.check(path, is_dir, access).or_else(|refusal| {
            let is_tracked = |folder: &str| {
                let absolute = self.locate(folder);
                let top =
                    super::repository::top_of(&absolute).filter(|it| it.starts_with(&self.path));
                let top = top.unwrap_or(&self.path);
                let inside = self.relative(top).and_then(|top| names::relative_to(folder, &top));
                may_be_source(&absolute)
                    && inside.is_some_and(|it| self.checkouts.tracked(top).holds(it))
            };
            let mut doubtful = names::ancestors(path)
                .filter(|it| names::file_name(it) == MAY_BE_SOURCE)
                .peekable();
            if doubtful.peek().is_none() || !doubtful.all(is_tracked) {
                return Err(refusal);
            }
            let mut policy = self.policy.clone();
            policy.forbidden_dirs.retain(|name| name != MAY_BE_SOURCE);
            policy.check(path, is_dir, access)
        })
    }

    pub fn into_package(self, parts: &[String]) -> Self {
        Self { package: Some(parts.into()), ..self }
    }

    pub fn package_parts(&self) -> Option<&[String]> {
        self.package.as_deref()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Follows `given` through `..` and links, and refuses it unless it ends at an allowed place.
    pub fn resolve(&self, given: &str, access: Access) -> Result<Resolved> {
        self.resolve_with(given, access, follow_links)
    }

    /// Like [`Self::resolve`], but a link at the end of the path stands for itself.
    pub fn resolve_entry(&self, given: &str, access: Access) -> Result<Resolved> {
        self.resolve_with(given, access, |path| match path.parent().zip(path.file_name()) {
            Some((folder, name)) if folder.join(name).is_symlink() => {
                Ok(follow_links(folder)?.join(name))
            }
            _ => follow_links(path),
        })
    }

    /// Refuses an entry of the folder `top` that may not be deleted with it. A forbidden folder that
    /// is only a cache may: nearly every Python package holds one.
    pub fn check_deletable(&self, entry: &Resolved, top: &Resolved, is_dir: bool) -> Result<()> {
        let is_cache = |name: &str| self.policy.is_forbidden(name) && name.contains("cache");
        let is_cached = entry.relative[top.relative.len()..].split('/').any(is_cache);
        if is_cached && !in_version_control(&entry.relative) {
            return Ok(());
        }
        self.check(&entry.relative, is_dir, Access::Write)
    }

    fn resolve_with(
        &self,
        given: &str,
        access: Access,
        follow: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<Resolved> {
        let shown = clip(given, 200);
        ensure!(
            given.len() <= LONGEST_PATH && !given.contains('\0'),
            "{shown:?} is not a valid path. Give one relative to the workspace."
        );
        let given = &*self.with_slashes(given);
        ensure!(access == Access::Read || !self.is_package(), "a package is never written.");
        let given = &*self.respelled(given);
        let spelled = match Path::new(given).starts_with("~") {
            true => Some(spelling::expand_home(given.as_ref())).filter(|it| it.is_absolute()),
            false => Some(self.locate(given)),
        };
        // A write would otherwise make a folder named `file:` or `C:`.
        let is_foreign = given.starts_with("file://")
            || (cfg!(unix)
                && matches!(given.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]));
        ensure!(
            !is_foreign || spelled.as_ref().is_some_and(|path| path.exists()),
            "{shown} is not a path of this machine. Give one relative to the workspace."
        );
        if cfg!(windows)
            && let Some(fault) = spelling::fault_on_windows(given)
        {
            bail!("{shown} is not a usable path: {fault}. Give another name.");
        }
        // `.git` may be a link to a folder of another name.
        if let Some(written) = spelled.as_ref().and_then(|path| self.relative(path))
            && in_version_control(&written)
            && !written.contains("..")
        {
            self.policy.check(&written, false, access)?;
        }
        let absolute = match spelled {
            Some(spelled) => follow(&spelled)?,
            None => PathBuf::new(),
        };
        let Some(relative) = self.relative(&absolute).filter(|it| self.shows(it)) else {
            bail!(
                "{shown} is outside the workspace ({}), or a link leads out of it. \
                 Give a path inside it.",
                self.path.display()
            );
        };
        self.check(&relative, absolute.is_dir(), access)?;
        Ok(Resolved { relative, absolute })
    }

    /// Reads `\` as Windows does, unless it is part of a name that exists.
    fn with_slashes<'a>(&self, given: &'a str) -> Cow<'a, str> {
        let Some(last) = given.rfind('\\') else { return given.into() };
        let name_end = given[last..].find('/').map_or(given.len(), |at| last + at);
        match cfg!(unix) && self.locate(&given[..name_end]).symlink_metadata().is_ok() {
            true => given.into(),
            false => given.replace('\\', "/").into(),
        }
    }

    /// Where a path from a walk lies. It checks nothing: a caller's path needs [`Self::resolve`].
    pub fn locate(&self, relative: &str) -> PathBuf {
        let literal = self.path.join(relative);
        match names::unescape(relative) {
            Some(raw) if literal.symlink_metadata().is_err() => self.path.join(raw),
            _ => literal,
        }
    }

    /// How answers spell `absolute`, if it lies in the workspace.
    pub fn relative(&self, absolute: &Path) -> Option<String> {
        let parts = absolute.strip_prefix(&self.path).ok()?.iter().map(names::escape);
        Some(parts.collect::<Vec<_>>().join("/"))
    }
}

impl Policy {
    /// Whether walks pass over an entry of this name, whatever the ignore files say.
    pub(super) fn hides(&self, name: &str, is_dir: bool) -> bool {
        is_version_control(name)
            || name.starts_with(super::write::TEMPORARY_PREFIX)
            || (!self.allow_hidden && name.starts_with('.'))
            || (is_dir && self.is_forbidden(name))
    }

    /// Whether the folder at `path` may be written.
    pub fn allows(&self, path: &str) -> bool {
        self.check(path, true, Access::Write).is_ok()
    }

    pub(super) fn is_forbidden(&self, name: &str) -> bool {
        self.forbidden_dirs.iter().any(|forbidden| spelling::is_same_name(forbidden, name))
    }

    fn check(&self, path: &str, is_dir: bool, access: Access) -> Result<()> {
        let depth = path.split('/').count();
        for (at, name) in path.split('/').enumerate() {
            if is_version_control(name) {
                ensure!(
                    access == Access::Read,
                    "{path} belongs to version control, which is never written. Use its own commands."
                );
                ensure!(
                    self.allow_version_control,
                    "{path} belongs to version control. The user can allow reading it with \
                     MOATLESS_ALLOW_VERSION_CONTROL=true."
                );
            }
            ensure!(
                self.allow_hidden || !name.starts_with('.'),
                "{path} is hidden. The user can allow it with MOATLESS_ALLOW_HIDDEN_FILES=true."
            );
            ensure!(
                !(self.is_forbidden(name) && (is_dir || at + 1 < depth)),
                "{name} is a forbidden folder.{} The user can allow the folder by taking it out of \
                 MOATLESS_FORBIDDEN_DIRS.",
                super::package::advice(path)
            );
        }
        Ok(())
    }
}

/// Whether a forbidden folder counts as source, provided that git tracks it.
pub(super) fn may_be_source(folder: &Path) -> bool {
    folder.ends_with(MAY_BE_SOURCE) && !folder.join("pyvenv.cfg").exists()
}

pub fn in_version_control(path: &str) -> bool {
    path.split('/').any(is_version_control)
}

/// Some file systems ignore case, and Windows also trailing dots and spaces.
fn is_version_control(name: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    VERSION_CONTROL.iter().any(|folder| name.eq_ignore_ascii_case(folder))
}

/// Like `canonicalize`, but also for paths and link targets that do not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let backwards = |path: &Path| -> Vec<OsString> {
        path.components().rev().map(|part| part.as_os_str().to_owned()).collect()
    };
    let (mut real, mut ahead, mut links) = (PathBuf::new(), backwards(path), 0);
    while let Some(part) = ahead.pop() {
        match Path::new(&part).components().next() {
            Some(Component::CurDir) | None => {}
            Some(Component::ParentDir) => drop(real.pop()),
            Some(_) => {
                real.push(&part);
                real = names::twin_of(&real).unwrap_or(real);
                if let Ok(target) = real.read_link() {
                    links += 1;
                    ensure!(
                        links <= MOST_LINKS,
                        "the path runs into a loop of links. Name the real file."
                    );
                    real.pop();
                    ahead.extend(backwards(dunce::simplified(&target)));
                }
            }
        }
    }
    // Guards and walks go by the true spelling, also of the folders above a new file.
    Ok(spelling::real_path(&real))
}
