//! Git's answers for walks. They are shared for as long as a walk holds them and git's own files
//! stay as they are, so that a scan or a listing seldom starts git.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Config, Repository};
use crate::fs::Stamp;
use crate::fs::checkout::{CheckoutSettings, Checkouts, Sources, TrackedFiles, are_current};
use crate::fs::repository::{common_dir, git_dir, top_of};
use crate::work::Control;

const PATIENCE: Duration = Duration::from_secs(10);

type Known<T> = Mutex<BTreeMap<PathBuf, Weak<T>>>;

static SETTINGS: Known<CheckoutSettings> = Mutex::new(BTreeMap::new());
static TRACKED: Known<TrackedFiles> = Mutex::new(BTreeMap::new());

#[derive(Debug)]
pub struct GitCheckouts;

impl Checkouts for GitCheckouts {
    fn settings(&self, folder: &Path) -> Arc<CheckoutSettings> {
        remembered(&SETTINGS, folder, |it| &it.sources, read_settings)
    }

    fn tracked(&self, folder: &Path) -> Arc<TrackedFiles> {
        remembered(
            &TRACKED,
            folder,
            |it| &it.sources,
            |folder| {
                let Some(own) = top_of(folder).and_then(git_dir) else {
                    return TrackedFiles::default();
                };
                let sources = stamped([own.join("index")]);
                TrackedFiles::new(ask(folder, &["ls-files", "-z"]), sources)
            },
        )
    }
}

fn remembered<T>(
    known: &Known<T>,
    folder: &Path,
    sources: impl Fn(&T) -> &Sources,
    read: impl Fn(&Path) -> T,
) -> Arc<T> {
    let earlier = known.lock().get(folder).and_then(Weak::upgrade);
    // An answer without sources means "no repository". One may have been made since, so ask again.
    earlier.filter(|it| !sources(it).is_empty() && are_current(sources(it))).unwrap_or_else(|| {
        let (answer, mut known) = (Arc::new(read(folder)), known.lock());
        known.retain(|_, it| it.strong_count() > 0);
        known.insert(folder.to_owned(), Arc::downgrade(&answer));
        answer
    })
}

fn read_settings(folder: &Path) -> CheckoutSettings {
    let (top, home) = (top_of(folder), std::env::home_dir());
    let base = top.unwrap_or(folder);
    let files = [
        Some(common_dir(base).unwrap_or(base.join(".git")).join("config")),
        git_dir(base).map(|own| own.join("config.worktree")),
        home.as_ref().map(|home| home.join(".gitconfig")),
        home.as_ref().map(|home| home.join(".config/git/config")),
    ];
    let sources = stamped(files.into_iter().flatten());
    let config = Config::parse(&ask(folder, &["config", "--null", "--list"])).unwrap_or_default();
    let excludes_file = match config.text("core.excludesfile") {
        Some("") => None,
        Some(path) => match path.strip_prefix("~/") {
            Some(rest) => home.map(|home| home.join(rest)),
            None => Some(base.join(path)),
        },
        None => ignore::gitignore::gitconfig_excludes_path(),
    };
    CheckoutSettings {
        excludes_file: excludes_file.map(|path| dunce::canonicalize(&path).unwrap_or(path)),
        ignores_case: config.is_on("core.ignorecase"),
        is_sparse: config.is_on("core.sparsecheckout"),
        sources,
    }
}

fn stamped(files: impl IntoIterator<Item = PathBuf>) -> Sources {
    files.into_iter().map(|file| (file.clone(), Stamp::at(&file))).collect()
}

/// Runs git without turning filters off. That suits only commands that read no file of the checkout.
fn ask(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let repository = Repository::unexamined(folder, Instant::now() + PATIENCE, &Control::default());
    let output = repository.run(arguments);
    output
        .inspect_err(|error| tracing::debug!("walking without git: {error:#}"))
        .unwrap_or_default()
}
