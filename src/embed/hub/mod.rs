//! Finds a local model's files in a folder or the Hugging Face cache, and downloads missing ones.

mod client;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::fs::expand_home;
use client::{Hub, RemoteFile};

pub const DEFAULT_LOCAL_MODEL: &str = "Xenova/all-MiniLM-L6-v2";

/// Whether a missing model may be fetched.
#[derive(Clone, Copy)]
pub enum Download<'a> {
    Never,
    /// Told the bytes received so far of a file, and its size.
    Allowed(&'a dyn Fn(u64, u64)),
}

pub struct ModelFiles {
    pub network: PathBuf,
    pub tokenizer: PathBuf,
    pub pooling: Option<PathBuf>,
    pub prompts: Option<PathBuf>,
}

/// The default model is pinned, so that stored vectors stay comparable with new ones.
const DEFAULT_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const DEFAULT_NETWORK: &str = "onnx/model_quantized.onnx";
const DEFAULT_SHA256: [(&str, &str); 2] = [
    (TOKENIZER, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    (DEFAULT_NETWORK, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
];
const NETWORKS: [&str; 4] =
    ["onnx/model.onnx", "model.onnx", DEFAULT_NETWORK, "model_quantized.onnx"];
const TOKENIZER: &str = "tokenizer.json";
const POOLING: &str = "1_Pooling/config.json";
const PROMPTS: &str = "config_sentence_transformers.json";

/// `name` is a Hugging Face name or the absolute path of a folder.
pub fn locate(name: &str, download: Download) -> Result<ModelFiles> {
    if !is_model_name(name) {
        return files_in(Path::new(name), &NETWORKS).with_context(|| {
            format!("{name} must hold {TOKENIZER} and model.onnx or onnx/model.onnx")
        });
    }
    let repository = Repository::new(name)?;
    if let Some(files) = repository.cached() {
        return Ok(files);
    }
    let Download::Allowed(progress) = download else {
        bail!("{name} is not in the Hugging Face cache; build_vector_index downloads it");
    };
    let is_on = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
    ensure!(
        !variable("HF_HUB_OFFLINE").is_some_and(is_on),
        "{name} is not in the Hugging Face cache and HF_HUB_OFFLINE is set; \
         unset it, or give --embedding-model a folder that holds the model"
    );
    repository.download(progress).map_err(|error| {
        anyhow!(
            "cannot download {name}: {error:#}. Try again, set HF_ENDPOINT to a mirror, \
             or give --embedding-model a folder that holds the model"
        )
    })?;
    let files = repository.cached();
    files.with_context(|| format!("{name} vanished from the Hugging Face cache; try again"))
}

pub fn is_model_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

fn files_in(folder: &Path, networks: &[&str]) -> Option<ModelFiles> {
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.is_file());
    Some(ModelFiles {
        network: networks.iter().find_map(|name| existing(name))?,
        tokenizer: existing(TOKENIZER)?,
        pooling: existing(POOLING),
        prompts: existing(PROMPTS),
    })
}

/// A model's folder in the cache: `blobs/ETAG`, `snapshots/COMMIT/FILE` and `refs/main`.
struct Repository<'a> {
    name: &'a str,
    folder: PathBuf,
}

impl<'a> Repository<'a> {
    fn new(name: &'a str) -> Result<Self> {
        let path = |name| variable(name).map(PathBuf::from);
        let cache = path("HF_HUB_CACHE")
            .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
            .or_else(|| Some(path("HF_HOME")?.join("hub")))
            .or_else(|| Some(path("XDG_CACHE_HOME")?.join("huggingface/hub")))
            .or_else(|| Some(env::home_dir()?.join(".cache/huggingface/hub")))
            .context("there is no home folder to keep the model in; set HF_HOME")?;
        let folder = expand_home(&cache).join(format!("models--{}", name.replace('/', "--")));
        Ok(Self { name, folder })
    }

    fn cached(&self) -> Option<ModelFiles> {
        let snapshots = self.folder.join("snapshots");
        if self.name == DEFAULT_LOCAL_MODEL {
            return files_in(&snapshots.join(DEFAULT_REVISION), &[DEFAULT_NETWORK]);
        }
        let commit = fs::read_to_string(self.folder.join("refs/main")).ok()?;
        files_in(&snapshots.join(commit.trim()), &NETWORKS)
    }

    fn download(&self, progress: &dyn Fn(u64, u64)) -> Result<()> {
        let hub = Hub::new(self.name)?;
        if self.name == DEFAULT_LOCAL_MODEL {
            for (name, sha256) in DEFAULT_SHA256 {
                let mut file = hub.require(DEFAULT_REVISION, &[name])?;
                file.commit = DEFAULT_REVISION.to_owned();
                file.sha256 = Some(sha256.to_owned());
                self.fetch(&hub, &file, progress)?;
            }
            return Ok(());
        }
        let tokenizer = hub.require("main", &[TOKENIZER])?;
        let commit = tokenizer.commit.clone();
        let network = hub.require(&commit, &NETWORKS)?;
        let pooling = hub.describe(&commit, POOLING)?;
        let prompts = hub.describe(&commit, PROMPTS)?;
        // The network comes last, so that a snapshot that has it has everything.
        for file in [pooling, prompts, Some(tokenizer), Some(network)].iter().flatten() {
            self.fetch(&hub, file, progress)?;
        }
        fs::create_dir_all(self.folder.join("refs"))?;
        Ok(fs::write(self.folder.join("refs/main"), commit)?)
    }

    fn fetch(&self, hub: &Hub, file: &RemoteFile, progress: &dyn Fn(u64, u64)) -> Result<()> {
        let blobs = self.folder.join("blobs");
        let blob = blobs.join(&file.etag);
        if !blob.is_file() {
            fs::create_dir_all(&blobs).with_context(|| blobs.display().to_string())?;
            download_blob(hub, file, &blob, progress)?;
        }
        let entry = self.folder.join("snapshots").join(&file.commit).join(file.name);
        fs::create_dir_all(entry.parent().unwrap_or(&self.folder))?;
        #[cfg(unix)]
        let linked = {
            let up = "../".repeat(file.name.split('/').count() + 1);
            std::os::unix::fs::symlink(format!("{up}blobs/{}", file.etag), &entry)
        };
        #[cfg(not(unix))]
        let linked = fs::hard_link(&blob, &entry);
        // The link may be there already, or the file system may have no links.
        if linked.is_err() && !entry.is_file() {
            fs::rename(&blob, &entry)?;
        }
        Ok(())
    }
}

/// What has arrived stays beside `blob`, so that a later download resumes.
fn download_blob(
    hub: &Hub,
    file: &RemoteFile,
    blob: &Path,
    progress: &dyn Fn(u64, u64),
) -> Result<()> {
    let path = blob.with_extension("moatless.incomplete");
    let mut partial =
        fs::File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
    // Another server may be downloading the same file. Without locks, the checksum still guards it.
    let _ = partial.lock();
    let outcome = match blob.is_file() {
        true => Ok(()),
        false => hub.receive(file, &mut partial, progress).and_then(|()| {
            partial.sync_all()?;
            Ok(fs::rename(&path, blob)?)
        }),
    };
    if path.metadata().is_ok_and(|left| left.len() == 0) {
        let _ = fs::remove_file(&path);
    }
    outcome
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
