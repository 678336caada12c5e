//! Turns text into vectors, locally or over HTTP. The only outbound network.
//!
//! Nothing here costs anything until [`Selection::open`] is called: no TLS, no model, no download.

mod http;
mod hub;
mod local;
mod model;
mod remote;
mod selection;
mod throttle;
mod tokenizer;

use anyhow::{Result, ensure};

pub use hub::Download;
pub use model::{Key, Model, Provider};
pub use selection::{EmbedderOptions, Selection};

/// A model that maps texts of like meaning to nearby vectors of length 1.
pub trait Embedder: Send + Sync {
    /// One vector for each text, in order. Gives up early, with an error, once `stopped` is true.
    fn embed_documents(
        &self,
        texts: &[&str],
        stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Vec<f32>>>;

    /// Someone is waiting, so this fails rather than retries.
    fn embed_query(&self, query: &str) -> Result<Vec<f32>>;

    fn batching(&self) -> Batching;
}

/// How to feed [`Embedder::embed_documents`].
#[derive(Clone, Copy, Debug)]
pub struct Batching {
    pub max_texts: usize,
    pub max_bytes: usize,
    /// How many calls may run at once.
    pub concurrency: usize,
}

fn normalized(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    ensure!(
        !vector.is_empty() && length.is_finite(),
        "the model gave an empty or non-finite vector"
    );
    if length > 0.0 {
        vector.iter_mut().for_each(|x| *x /= length);
    }
    Ok(vector)
}
