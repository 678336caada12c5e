//! Embeds texts as a build does, for `bench/embedding.py`.
//!
//! Reads a JSON array of texts, and writes `{"seconds": ..., "vectors": [...]}`. The optional
//! argument is a model's name or folder.

use std::io::{stdin, stdout};
use std::time::Instant;

use anyhow::Result;
use moatless_mcp::embed::{Download, EmbedderOptions, Selection};
use moatless_mcp::work::parallel;

fn main() -> Result<()> {
    let selection = Selection::new(EmbedderOptions {
        model: std::env::args().nth(1),
        ..EmbedderOptions::default()
    })?;
    let model = selection.model(None, None);
    let embedder = selection.open(&model, None, Download::Allowed(&|_, _| ()))?;
    let texts: Vec<String> = serde_json::from_reader(stdin())?;
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();

    let started = Instant::now();
    let batches: Vec<_> = texts.chunks(embedder.batching().max_texts).collect();
    let batches = parallel::map(&batches, |batch| embedder.embed_documents(batch, &|| false));
    let batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
    let seconds = started.elapsed().as_secs_f64();
    let report = serde_json::json!({"seconds": seconds, "vectors": batches.concat()});
    Ok(serde_json::to_writer(stdout().lock(), &report)?)
}
