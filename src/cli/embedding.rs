//! The flags that choose an embedder.

use anyhow::Result;

use super::variables::variable;
use crate::embed::{EmbedderOptions, Key, Provider, Selection};
use crate::fs::expand_home;

// Not `Debug`, and the keys' variables are not read by clap, whose help would print them.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Vectors")]
pub struct EmbeddingArgs {
    /// Who computes vectors [default: local, unless a key or URL selects another] [env: MOATLESS_EMBEDDER]
    #[arg(long, global = true, ignore_case = true)]
    embedder: Option<Provider>,

    /// The model's name; for the local embedder, a Hugging Face name or a folder
    #[arg(long, global = true, env = "MOATLESS_EMBEDDING_MODEL", value_name = "NAME_OR_DIR")]
    embedding_model: Option<String>,

    /// Base URL of an OpenAI-compatible server; its key goes in MOATLESS_EMBEDDING_KEY
    #[arg(
        long,
        global = true,
        env = "MOATLESS_EMBEDDING_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    embedding_url: Option<String>,

    /// Send code to Jina for vectors; without a value, uses JINA_API_KEY
    #[arg(long, global = true, value_name = "KEY")]
    jina_api_key: Option<Option<String>>,

    /// Send code to OpenAI for vectors; OPENAI_API_KEY alone only supplies the key
    #[arg(long, global = true, value_name = "KEY")]
    openai_api_key: Option<String>,
}

impl EmbeddingArgs {
    pub fn selection(&self) -> Result<Selection> {
        // Clap's error for a bad value would name only the flag.
        let named = variable("MOATLESS_EMBEDDER", "local, jina or openai", |text| {
            clap::ValueEnum::from_str(text, true).ok()
        })?;
        let flag = |value: &Option<String>| value.as_deref().and_then(Key::new);
        let variable = |name| flag(&std::env::var(name).ok());
        let model = self.embedding_model.as_deref().map(|name| expand_home(name.as_ref()));
        let selection = Selection::new(EmbedderOptions {
            embedder: self.embedder.or(named),
            model: model.map(|name| name.to_string_lossy().into_owned()),
            url: self.embedding_url.clone(),
            jina_flag: self.jina_api_key.as_ref().map(flag),
            openai_flag: flag(&self.openai_api_key),
            jina_variable: variable("JINA_API_KEY"),
            openai_variable: variable("OPENAI_API_KEY"),
            embedding_key_variable: variable("MOATLESS_EMBEDDING_KEY"),
        })?;
        if let Some(problem) = selection.missing_key() {
            tracing::warn!("{problem}");
        }
        Ok(selection)
    }
}
