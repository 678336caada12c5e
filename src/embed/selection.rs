//! Which embedder the user chose, and which key may go where.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;

use super::hub::{self, DEFAULT_LOCAL_MODEL, Download};
use super::local::Local;
use super::model::{Key, Model, Provider};
use super::remote::Remote;
use super::{Embedder, http};

/// The user's choice of embedder. Nothing that a tool is given can change it.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    provider: Provider,
    model: Option<String>,
    custom_url: Option<Url>,
    key: Option<Key>,
    has_unused_openai_key: bool,
}

/// The flags and variables as given. An empty one counts as absent.
#[derive(Clone, Debug, Default)]
pub struct EmbedderOptions {
    pub embedder: Option<Provider>,
    pub model: Option<String>,
    pub url: Option<String>,
    /// `Some(None)` is the bare `--jina-api-key`.
    pub jina_flag: Option<Option<Key>>,
    pub openai_flag: Option<Key>,
    pub jina_variable: Option<Key>,
    pub openai_variable: Option<Key>,
    pub embedding_key_variable: Option<Key>,
}

impl Selection {
    pub fn new(options: EmbedderOptions) -> Result<Self> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let custom_url = given(options.url).as_deref().map(parse_url).transpose()?;
        let provider = options.embedder.unwrap_or(if options.jina_flag.is_some() {
            Provider::Jina
        } else if options.openai_flag.is_some() || custom_url.is_some() {
            Provider::OpenAi
        } else if options.jina_variable.is_some() {
            Provider::Jina
        } else {
            Provider::Local
        });
        let has_unused_openai_key =
            provider == Provider::Local && options.openai_variable.is_some();
        let (flag, variable) = match provider {
            Provider::Local => (None, None),
            Provider::OpenAi => (options.openai_flag, options.openai_variable),
            Provider::Jina => {
                let or_variable = |flag: Option<Key>| flag.or(options.jina_variable.clone());
                let flag = options.jina_flag.and_then(or_variable);
                (flag, options.jina_variable)
            }
        };
        // A provider's variable was set for that provider, so it never goes to another address.
        let variable = variable.filter(|_| custom_url.is_none());
        let mut model = given(options.model);
        if provider == Provider::Local {
            model = model.map(local_model_name).transpose()?;
        }
        Ok(Self {
            provider,
            model,
            custom_url: custom_url.filter(|_| provider != Provider::Local),
            key: flag.or(options.embedding_key_variable).or(variable),
            has_unused_openai_key,
        })
    }

    /// The model to build with, given a tool's `model` argument and the model last built with.
    pub fn model(&self, requested: Option<&str>, built: Option<&Model>) -> Model {
        let requested = requested.filter(|_| self.is_remote());
        let built = built.filter(|model| self.is_selected(model));
        let name = requested
            .or(self.model.as_deref())
            .or(built.map(|model| model.name.as_str()))
            .unwrap_or(self.provider.default_model());
        Model {
            provider: self.provider,
            name: name.to_owned(),
            url: self.url().as_ref().map(http::public),
        }
    }

    /// Whether `model` belongs to the chosen provider at the chosen address.
    pub fn is_selected(&self, model: &Model) -> bool {
        model.provider == self.provider && model.url == self.url().as_ref().map(http::public)
    }

    pub fn is_remote(&self) -> bool {
        self.provider != Provider::Local
    }

    /// Whether a tool's `api_key` is used. It is meant for a provider, so no other address gets it.
    pub fn takes_tool_key(&self) -> bool {
        self.is_remote() && self.custom_url.is_none()
    }

    /// What to tell the user if the chosen provider has no key.
    pub fn missing_key(&self) -> Option<String> {
        (self.takes_tool_key() && self.key.is_none()).then(|| {
            let how = self.how_to_give_key();
            format!("the embedder has no key: {how}, or start with --embedder local")
        })
    }

    /// How to put to use a key that is set but selects nothing.
    pub fn hint(&self) -> Option<&'static str> {
        self.has_unused_openai_key.then_some(
            "OPENAI_API_KEY is set but not used; start with --embedder openai to embed with OpenAI",
        )
    }

    /// Loads `model` or prepares to call it. A local model is always allowed, as it sends nothing.
    pub fn open(
        &self,
        model: &Model,
        tool_key: Option<&Key>,
        download: Download,
    ) -> Result<Arc<dyn Embedder>> {
        if model.provider == Provider::Local {
            let files = hub::locate(&model.name, download)?;
            let local = Local::load(&files).with_context(|| format!("cannot load {}", model.name));
            return Ok(Arc::new(local?));
        }
        let Some(url) = self.url().filter(|_| self.is_selected(model)) else {
            bail!("{model} is not the selected embedder");
        };
        let tool_key = tool_key.filter(|_| self.takes_tool_key());
        if let (None, Some(problem)) = (tool_key, self.missing_key()) {
            bail!(problem);
        }
        let key = tool_key.or(self.key.as_ref()).cloned();
        let remote = Remote::new(model, url, key, self.how_to_give_key())?;
        Ok(Arc::new(remote))
    }

    fn url(&self) -> Option<Url> {
        let default = match self.provider {
            Provider::Local => return None,
            Provider::Jina => "https://api.jina.ai/v1",
            Provider::OpenAi => "https://api.openai.com/v1",
        };
        self.custom_url.clone().or_else(|| Url::parse(default).ok())
    }

    fn how_to_give_key(&self) -> &'static str {
        match (self.provider, &self.custom_url) {
            (_, Some(_)) => "set MOATLESS_EMBEDDING_KEY",
            (Provider::Jina, None) => "set JINA_API_KEY or pass api_key",
            (_, None) => "set OPENAI_API_KEY or pass api_key",
        }
    }
}

/// The message leaves the value out, since a URL may hold a password.
fn parse_url(text: &str) -> Result<Url> {
    let is_http = |url: &Url| matches!(url.scheme(), "http" | "https");
    Url::parse(text.trim()).ok().filter(is_http).context(
        "--embedding-url (MOATLESS_EMBEDDING_URL) must be an http or https URL, \
         such as http://localhost:11434/v1",
    )
}

/// A folder is named by its absolute path, which no Hugging Face name can be mistaken for.
fn local_model_name(name: String) -> Result<String> {
    if Path::new(&name).is_dir() {
        return Ok(dunce::canonicalize(&name)?.to_string_lossy().into_owned());
    }
    ensure!(
        hub::is_model_name(&name),
        "--embedding-model (MOATLESS_EMBEDDING_MODEL) is neither a folder nor a Hugging Face name \
         such as {DEFAULT_LOCAL_MODEL}: {name}"
    );
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word sets one option; a key's value is the word that set it.
    fn select(words: &str) -> Selection {
        let mut options = EmbedderOptions::default();
        for word in words.split_whitespace() {
            let key = Key::new(word);
            match word {
                "--jina" => options.jina_flag = Some(key),
                "--bare" => options.jina_flag = Some(None),
                "--openai" => options.openai_flag = key,
                "--url" => options.url = Some("http://me:pw@127.0.0.1:9/v1/?token=t".to_owned()),
                "$JINA" => options.jina_variable = key,
                "$OPENAI" => options.openai_variable = key,
                "$KEY" => options.embedding_key_variable = key,
                name => options.embedder = clap::ValueEnum::from_str(name, false).ok(),
            }
        }
        Selection::new(options).unwrap()
    }

    #[test]
    fn flags_and_variables_select_the_provider_and_its_key() {
        use Provider::*;
        for (given, provider, key) in [
            ("", Local, None),
            ("$OPENAI", Local, None),
            ("$JINA", Jina, Some("$JINA")),
            ("--jina $JINA", Jina, Some("--jina")),
            ("--bare $JINA", Jina, Some("$JINA")),
            ("--bare", Jina, None),
            ("--jina --openai", Jina, Some("--jina")),
            ("--openai $JINA $OPENAI", OpenAi, Some("--openai")),
            ("openai $OPENAI $JINA", OpenAi, Some("$OPENAI")),
            ("openai --jina", OpenAi, None),
            ("local --jina --url", Local, None),
            ("--url $OPENAI $JINA", OpenAi, None),
            ("--url $OPENAI $KEY", OpenAi, Some("$KEY")),
            ("--url --openai $KEY", OpenAi, Some("--openai")),
            ("--url --bare $JINA", Jina, Some("$JINA")),
            ("--url jina $JINA", Jina, None),
        ] {
            let selection = select(given);
            let found = (selection.provider, selection.key.as_ref().map(Key::reveal));
            assert_eq!(found, (provider, key), "{given}");
        }
    }

    #[test]
    fn a_model_holds_no_secret_of_its_url() {
        let url = select("--url").model(None, None).url;
        assert_eq!(url.as_deref(), Some("http://127.0.0.1:9/v1"));
    }

    #[test]
    fn a_tool_names_only_remote_models_and_its_choice_is_kept() {
        assert_eq!(select("").model(Some("a/b"), None).name, DEFAULT_LOCAL_MODEL);
        let built = select("$JINA").model(Some("jina-embeddings-v4"), None);
        assert_eq!(select("$JINA").model(None, Some(&built)), built);
        let other = select("--openai").model(None, Some(&built));
        assert_eq!(other.name, "text-embedding-3-small");
    }

    #[test]
    fn a_tools_key_goes_only_to_the_provider_itself() {
        assert!(select("--bare").takes_tool_key());
        assert!(!select("--url").takes_tool_key());
        assert!(!select("").takes_tool_key());
    }
}
