//! How far a build has come.

use std::time::{Duration, Instant};

use super::fill::Missing;
use super::plan::LeftOut;
use crate::text;

#[derive(Clone, Default)]
pub struct Progress {
    pub stage: Stage,
    pub files: usize,
    pub chunks: usize,
    /// Texts still to embed.
    pub missing: usize,
    /// Texts that this job has embedded.
    pub embedded: usize,
    pub left_out: LeftOut,
    /// The revision of the index that it last caught up with, or failed to.
    pub(super) revision: Option<u64>,
    /// When the present run of embedding began, and how many texts were missing then.
    run: Option<(Instant, usize)>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Stage {
    /// Waiting for the index, or working out which texts the files need.
    #[default]
    Reading,
    Downloading {
        done: u64,
        size: u64,
    },
    Embedding,
    Ready,
    Failed(String),
}

impl Progress {
    pub fn is_busy(&self) -> bool {
        !matches!(self.stage, Stage::Ready | Stage::Failed(_))
    }

    /// One measure through all the stages, the first twentieth of which is the download.
    pub fn permille(&self) -> u64 {
        match self.stage {
            Stage::Reading => 0,
            Stage::Downloading { done, size } => 50 * done / size.max(1),
            _ => 50 + (950 * (self.chunks - self.missing) / self.chunks.max(1)) as u64,
        }
    }

    /// What a busy job is doing.
    pub fn activity(&self) -> String {
        match self.stage {
            Stage::Reading => "reading files".to_owned(),
            Stage::Downloading { done, size } => {
                format!("downloading the model, {} of {}", text::size(done), text::size(size))
            }
            _ => format!("embedding, {} to go", text::count(self.missing, "chunk")),
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        let (started, missing_then) = self.run?;
        let done = missing_then.checked_sub(self.missing).filter(|&done| done > 0)?;
        Some(started.elapsed().mul_f64(self.missing as f64 / done as f64))
    }

    pub(super) fn count(&mut self, missing: &Missing, left_out: LeftOut) {
        (self.files, self.chunks) = (missing.all_files, missing.all_chunks);
        (self.missing, self.left_out) = (missing.texts(), left_out);
    }

    pub(super) fn begin_embedding(&mut self) {
        if self.stage != Stage::Embedding && self.missing > 0 {
            self.stage = Stage::Embedding;
            self.run = Some((Instant::now(), self.missing));
        }
    }

    pub(super) fn add_embedded(&mut self, texts: usize) {
        self.embedded += texts;
        self.missing = self.missing.saturating_sub(texts);
    }
}
