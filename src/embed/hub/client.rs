//! Asking a Hugging Face hub about a model's files, and receiving them.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::{Method, StatusCode, Url, header, redirect};
use sha2::{Digest, Sha256};

use super::variable;
use crate::embed::http;

/// The waits before each new try of a step that failed in passing.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];
/// The blocking client applies this to each read, not to the whole download.
const READ_TIMEOUT: Duration = Duration::from_secs(120);

pub struct RemoteFile {
    pub name: &'static str,
    pub commit: String,
    pub etag: String,
    pub sha256: Option<String>,
}

pub struct Hub {
    /// Stops at a redirect to the storage host, whose answer lacks the hub's headers.
    metadata: Client,
    content: Client,
    base: String,
}

impl Hub {
    pub fn new(model: &str) -> Result<Self> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        let url = Url::parse(&endpoint).context("HF_ENDPOINT is not a URL")?;
        let within_hub = || {
            let origin = url.origin();
            redirect::Policy::custom(move |attempt| {
                if attempt.url().origin() == origin && attempt.previous().len() < 5 {
                    attempt.follow()
                } else {
                    attempt.stop()
                }
            })
        };
        Ok(Self {
            metadata: http::client(&url, |it| it.timeout(READ_TIMEOUT).redirect(within_hub()))?,
            content: http::client(&url, |it| it.timeout(READ_TIMEOUT))?,
            base: format!("{}/{model}/resolve", endpoint.trim_end_matches('/')),
        })
    }

    /// The first of `names` that exists.
    pub fn require(&self, revision: &str, names: &[&'static str]) -> Result<RemoteFile> {
        let mut found = names.iter().map(|name| self.describe(revision, name));
        let first = found.find_map(Result::transpose);
        first.with_context(|| format!("the hub has no {} under that name", names[0]))?
    }

    pub fn describe(&self, revision: &str, name: &'static str) -> Result<Option<RemoteFile>> {
        let url = format!("{}/{revision}/{name}", self.base);
        let response = send(|| self.metadata.request(Method::HEAD, &url))?;
        let status = response.status();
        if status == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        ensure!(status.as_u16() < 400, "the hub answered {status}");
        // These become file names, so nothing but hexadecimal digits will do.
        let hex_header = |name: &str| {
            let value = response.headers().get(name)?.to_str().ok()?;
            let value = value.trim_start_matches("W/").trim_matches('"');
            (!value.is_empty() && value.bytes().all(|b| b.is_ascii_hexdigit()))
                .then(|| value.to_ascii_lowercase())
        };
        let etag = hex_header("x-linked-etag").or_else(|| hex_header("etag"));
        let (Some(commit), Some(etag)) = (hex_header("x-repo-commit"), etag) else {
            bail!("the answer for {name} is not a Hugging Face hub's");
        };
        Ok(Some(RemoteFile {
            name,
            commit,
            // Large files are tagged with their SHA-256, small ones with git's object name.
            sha256: (etag.len() == 64).then(|| etag.clone()),
            etag,
        }))
    }

    /// Appends to `partial` what it lacks of `file`, going on from wherever a transfer breaks off.
    pub fn receive(
        &self,
        file: &RemoteFile,
        partial: &mut File,
        progress: &dyn Fn(u64, u64),
    ) -> Result<()> {
        let url = format!("{}/{}/{}", self.base, file.commit, file.name);
        let (mut pauses, mut furthest) = (PAUSES.iter(), 0);
        loop {
            let (mut response, mut held) = self.request_rest(&url, partial)?;
            let size = held + response.content_length().unwrap_or(0);
            let mut buffer = vec![0; 1 << 16];
            let error = loop {
                match response.read(&mut buffer) {
                    Ok(0) => return verify(file, partial),
                    Ok(count) => {
                        partial.write_all(&buffer[..count])?;
                        held += count as u64;
                        progress(held, size.max(held));
                    }
                    Err(error) => break error,
                }
            };
            if held > furthest {
                (pauses, furthest) = (PAUSES.iter(), held);
            }
            let pause = pauses.next().ok_or(error).context("the download broke off")?;
            std::thread::sleep(*pause);
        }
    }

    /// The response that continues `partial`, and how many bytes that already holds.
    fn request_rest(&self, url: &str, partial: &mut File) -> Result<(Response, u64)> {
        let held = partial.seek(std::io::SeekFrom::End(0))?;
        if held > 0 {
            let rest =
                send(|| self.content.get(url).header(header::RANGE, format!("bytes={held}-")))?;
            if rest.status() == StatusCode::PARTIAL_CONTENT {
                return Ok((rest, held));
            }
        }
        let whole = send(|| self.content.get(url))?;
        ensure!(whole.status().is_success(), "the hub answered {}", whole.status());
        partial.set_len(0)?;
        partial.rewind()?;
        Ok((whole, 0))
    }
}

/// Empties `received` if it is not `file`, so that the next download starts afresh.
fn verify(file: &RemoteFile, received: &mut File) -> Result<()> {
    let Some(expected) = &file.sha256 else { return Ok(()) };
    received.rewind()?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = received.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    let digest: String = hasher.finalize().iter().map(|b| format!("{b:02x}")).collect();
    if digest != *expected {
        received.set_len(0)?;
        bail!("{} does not match its checksum", file.name);
    }
    Ok(())
}

/// Tries again when there is no answer, or the hub is busy.
fn send(request: impl Fn() -> RequestBuilder) -> Result<Response> {
    let mut pauses = PAUSES.iter();
    loop {
        let outcome = match variable("HF_TOKEN") {
            Some(token) => request().bearer_auth(token).send(),
            None => request().send(),
        };
        let is_busy = |response: &Response| matches!(response.status().as_u16(), 408 | 429 | 500..);
        match pauses.next() {
            Some(pause) if outcome.as_ref().map_or(true, is_busy) => std::thread::sleep(*pause),
            _ => return outcome.map_err(|error| anyhow!(http::cause(error))),
        }
    }
}
