//! One client's configuration file, and our entry in it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::flags::ServerFlags;
use super::format::{Format, Table};
use super::{Client, file};

/// The name under which clients list the server. They put it before each tool's name.
pub const ENTRY: &str = "moatless";

/// Whether some client's file in `folder` has an entry for this server.
pub fn holds_entry(folder: &Path) -> bool {
    Client::value_variants().iter().any(|&client| {
        client.project_file(folder).is_some_and(|file| ClientConfig::has_entry(client, &file))
    })
}

pub struct ClientConfig {
    path: PathBuf,
    client: Client,
    text: String,
    saved: Table,
    table: Table,
}

/// What an entry starts.
pub struct ServerEntry<'a> {
    pub command: &'a str,
    pub args: Vec<&'a str>,
    /// False when the client has been told not to start it.
    pub enabled: bool,
    /// Variables that the server needs and the client would not pass on.
    pub stripped_variables: Vec<&'static str>,
}

impl<'a> ServerEntry<'a> {
    /// The value of its `--workspace`.
    pub fn workspace(&self) -> Option<&'a str> {
        let apart = self.args.windows(2).find(|pair| pair[0] == "--workspace").map(|pair| pair[1]);
        apart.or_else(|| self.args.iter().find_map(|word| word.strip_prefix("--workspace=")))
    }
}

impl ClientConfig {
    pub fn empty(client: Client, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            client,
            text: String::new(),
            saved: Table::new(),
            table: Table::new(),
        }
    }

    /// A missing file is an empty one.
    pub fn load(client: Client, path: &Path) -> Result<Self> {
        let text = file::read(path)?;
        let table = client.format(path).parse(&text);
        let table = table.with_context(|| format!("{} does not parse", path.display()))?;
        Ok(Self { text, saved: table.clone(), table, ..Self::empty(client, path) })
    }

    pub fn has_entry(client: Client, path: &Path) -> bool {
        path.is_file() && Self::load(client, path).is_ok_and(|config| config.entry().is_some())
    }

    pub fn entry(&self) -> Option<ServerEntry<'_>> {
        let entry = self.table.get(self.client.servers_key())?.get(ENTRY)?;
        let allowed = self.client.allow_list_key().is_none_or(|key| {
            self.table
                .get(key)
                .and_then(Value::as_array)
                .is_some_and(|names| names.contains(&json!(ENTRY)))
        });
        let stripped = self.client.passed_variables().into_iter().flat_map(|(key, needed)| {
            needed.filter(move |name| {
                let is_listed = entry[key].as_array().is_some_and(|it| it.contains(&json!(name)));
                !is_listed && entry["env"][name].is_null()
            })
        });
        Some(ServerEntry {
            stripped_variables: stripped.collect(),
            command: entry["command"].as_str().unwrap_or_default(),
            args: entry["args"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect(),
            enabled: allowed && entry["disabled"] != true && entry["enabled"] != false,
        })
    }

    /// Adds the entry, or points it at `command`. Its other keys, such as `env`, stay.
    pub fn add(&mut self, command: &str, flags: &ServerFlags) -> Result<()> {
        let args = flags.over(&self.entry().map(|entry| entry.args).unwrap_or_default());
        let path = self.path.display();

        let key = self.client.servers_key();
        let servers = slot(&mut self.table, key, json!({})).as_object_mut();
        let servers =
            servers.with_context(|| format!("`{key}` in {path} does not map names to servers"))?;
        let entry = slot(servers, ENTRY, self.client.new_entry(command, &args)).as_object_mut();
        let remote = |entry: &&mut Table| {
            ["url", "httpUrl", "http_url"].iter().any(|key| entry.contains_key(*key))
        };
        let entry = entry.filter(|entry| !remote(entry));
        let entry = entry.with_context(|| format!("`{ENTRY}` in {path} is not a local server"))?;
        entry.insert("command".to_owned(), json!(command));
        entry.insert("args".to_owned(), json!(args));

        let not_a_list = |key| format!("`{key}` in {path} is not a list");
        if let Some((key, needed)) = self.client.passed_variables() {
            let names = needed.chain(flags.withheld.iter().copied());
            add_to_list(entry, key, names).with_context(|| not_a_list(key))?;
        }
        if let Some(key) = self.client.allow_list_key() {
            add_to_list(&mut self.table, key, [ENTRY]).with_context(|| not_a_list(key))?;
        }
        Ok(())
    }

    pub fn remove(&mut self) {
        // JSON clients expect their key even when it is empty. The others are tidier without.
        let tidy = !matches!(self.client.format(&self.path), Format::Json(_));
        for key in [self.client.servers_key()].into_iter().chain(self.client.allow_list_key()) {
            let emptied = match self.table.get_mut(key) {
                Some(Value::Object(servers)) => {
                    servers.shift_remove(ENTRY).is_some() && servers.is_empty()
                }
                Some(Value::Array(names)) => {
                    names.extract_if(.., |name| name == ENTRY).count() > 0 && names.is_empty()
                }
                _ => false,
            };
            if emptied && tidy {
                self.table.shift_remove(key);
            }
        }
    }

    /// The file's text with the changes made.
    pub fn render(&self) -> Result<String> {
        let text = self.client.format(&self.path).rewrite(&self.text, &self.table);
        text.with_context(|| format!("cannot edit {}", self.path.display()))
    }

    /// Writes the file if anything changed, and says whether it did.
    pub fn save(&self) -> Result<bool> {
        if self.table == self.saved {
            return Ok(false);
        }
        file::replace(&self.path, &self.text, &self.render()?)?;
        Ok(true)
    }
}

/// The value at `key`, which becomes `first` if it is absent or null.
fn slot<'a>(table: &'a mut Table, key: &str, first: Value) -> &'a mut Value {
    let value = table.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = first;
    }
    value
}

/// `None` if something other than a list is at `key`.
fn add_to_list<'a>(
    table: &mut Table,
    key: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<()> {
    let list = slot(table, key, json!([])).as_array_mut()?;
    for name in names {
        if !list.contains(&json!(name)) {
            list.push(json!(name));
        }
    }
    Some(())
}
