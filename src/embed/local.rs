//! A BERT-type ONNX model, run in this process by rten.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rten::{ModelOptions, NodeId, RunOptions, ThreadPool};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use serde_json::Value;

use super::hub::ModelFiles;
use super::tokenizer::Tokenizer;
use super::{Batching, Embedder, normalized};
use crate::text::head;
use crate::work::parallel;

/// Texts are cut short, since the cost grows with their length and their start says the most.
const DOCUMENT_TOKENS: usize = 96;
const QUERY_TOKENS: usize = 128;
/// More than enough to fill the limits above, so that a huge text is not tokenized for nothing.
const MAX_TEXT_BYTES: usize = 4096;

pub struct Local {
    network: rten::Model,
    tokenizer: Tokenizer,
    output: NodeId,
    pools_by_first_token: bool,
    query_prompt: String,
    document_prompt: String,
}

impl Local {
    pub fn load(files: &ModelFiles) -> Result<Self> {
        let network = ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load_file(&files.network)
            .map_err(|error| anyhow!("{}: {error}", files.network.display()))?;
        let output = network
            .find_node("sentence_embedding")
            .or_else(|| network.output_ids().first().copied())
            .context("the model has no output")?;
        let pooling = read_optional_json(files.pooling.as_deref())?;
        let settings = read_optional_json(files.prompts.as_deref())?;
        let prompt = |name: &str| settings["prompts"][name].as_str().map(str::to_owned);
        Ok(Self {
            network,
            tokenizer: Tokenizer::from_json(&fs::read(&files.tokenizer)?)?,
            output,
            pools_by_first_token: pooling["pooling_mode_cls_token"] == true,
            query_prompt: prompt("query").unwrap_or_default(),
            document_prompt: prompt("document").or_else(|| prompt("passage")).unwrap_or_default(),
        })
    }

    /// Texts run one at a time. A quantised model scales a batch by its largest activation, so a
    /// text's vector would depend on its neighbours; and nothing is spent on padding.
    fn embed(
        &self,
        prompt: &str,
        text: &str,
        limit: usize,
        pool: &Arc<ThreadPool>,
    ) -> Result<Vec<f32>> {
        let text = format!("{prompt}{}", head(text, MAX_TEXT_BYTES));
        let ids = self.tokenizer.encode(&text, limit)?;
        let shape = [1, ids.len()];
        let inputs = [
            ("input_ids", NdTensor::from_data(shape, ids)),
            ("attention_mask", NdTensor::full(shape, 1)),
            ("token_type_ids", NdTensor::zeros(shape)),
        ];
        let inputs = inputs
            .into_iter()
            .filter_map(|(name, tensor)| Some((self.network.find_node(name)?, tensor.into())))
            .collect();
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(pool)));
        let [output] = self
            .network
            .run_n(inputs, [self.output], Some(options))
            .map_err(|error| anyhow!("the model failed: {error}"))?;
        let output = Tensor::<f32>::try_from(output).context("the model's output is not f32")?;
        let dimensions = match *output.shape() {
            [1, dimensions] | [1, _, dimensions] if !output.is_empty() => dimensions,
            ref shape => bail!("the model's output has the shape {shape:?}: it is no text encoder"),
        };
        let values = output.into_data();
        let (first, others) = values.split_at(dimensions);
        let mut sum = first.to_vec();
        if !self.pools_by_first_token {
            for token in others.chunks_exact(dimensions) {
                sum.iter_mut().zip(token).for_each(|(sum, x)| *sum += x);
            }
        }
        normalized(sum)
    }
}

impl Embedder for Local {
    fn embed_documents(
        &self,
        texts: &[&str],
        stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Vec<f32>>> {
        // One thread, which inherits the caller's priority: texts side by side scale better than
        // one text over all cores.
        let pool = Arc::new(ThreadPool::with_num_threads(1));
        let embed = |text: &&str| {
            ensure!(!stopped(), "stopped");
            self.embed(&self.document_prompt, text, DOCUMENT_TOKENS, &pool)
        };
        // Handing each text over by itself would leave the core idle between them.
        pool.run(|| texts.iter().map(embed).collect())
    }

    fn embed_query(&self, query: &str) -> Result<Vec<f32>> {
        let pool = Arc::new(ThreadPool::with_num_threads(1));
        self.embed(&self.query_prompt, query, QUERY_TOKENS, &pool)
    }

    fn batching(&self) -> Batching {
        Batching { max_texts: 32, max_bytes: usize::MAX, concurrency: parallel::cores() }
    }
}

fn read_optional_json(path: Option<&Path>) -> Result<Value> {
    let Some(path) = path else {
        return Ok(Value::Null);
    };
    serde_json::from_slice(&fs::read(path)?).with_context(|| path.display().to_string())
}
