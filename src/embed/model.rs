//! Names for an embedder: its provider, its model and its key.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::hub::{self, DEFAULT_LOCAL_MODEL, Download};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Provider {
    #[default]
    Local,
    Jina,
    OpenAi,
}

/// What made a vector. Vectors of different models cannot be compared. Holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub provider: Provider,
    pub name: String,
    /// Where texts are sent; nowhere for a local model.
    pub url: Option<String>,
}

/// An API key, which cannot be printed by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

impl Provider {
    pub(super) fn default_model(self) -> &'static str {
        match self {
            Self::Local => DEFAULT_LOCAL_MODEL,
            Self::Jina => "jina-embeddings-v3",
            Self::OpenAi => "text-embedding-3-small",
        }
    }
}

impl Model {
    /// Whether it is a Hugging Face model that the cache does not hold yet.
    pub fn needs_download(&self) -> bool {
        self.provider == Provider::Local
            && hub::is_model_name(&self.name)
            && hub::locate(&self.name, Download::Never).is_err()
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.url {
            Some(url) => write!(f, "{} (code is sent to {url})", self.name),
            None => write!(f, "{} (local; no code leaves this machine)", self.name),
        }
    }
}

impl Key {
    /// `None` if `text` is blank.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        (!text.is_empty()).then(|| Self(text.to_owned()))
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<key>")
    }
}
