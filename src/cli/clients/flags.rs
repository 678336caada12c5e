//! The server's own flags, as they go into an entry's `args`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::fs::{expand_home, real_path};

pub struct ServerFlags {
    pub workspaces: ServedFolders,
    known: Vec<Arg>,
    given: Vec<Flag>,
    /// Variables that the user has to set, since their keys were left out.
    pub withheld: Vec<&'static str>,
}

/// What an entry says of the workspace.
pub enum ServedFolders {
    Fixed(Vec<String>),
    /// The client names the project, through this placeholder if it has one.
    FromClient(Option<&'static str>),
}

#[derive(Clone)]
struct Flag {
    name: String,
    words: Vec<String>,
}

impl ServerFlags {
    /// Those of `command`'s flags that were typed. Keys are never among them.
    pub fn typed(command: &Command, matches: &ArgMatches, is_shared: bool) -> Result<Self> {
        let mut flags = Self {
            workspaces: ServedFolders::FromClient(None),
            known: command.get_arguments().cloned().collect(),
            given: Vec::new(),
            withheld: Vec::new(),
        };
        let is_typed = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        for arg in command.get_arguments().filter(|arg| is_typed(arg.get_id().as_str())) {
            let Some(name) = arg.get_long() else { continue };
            let values = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
            let values: Vec<&Path> = values.map(Path::new).collect();
            let value = values.last().copied().filter(|_| arg.get_action().takes_values());
            let flag = match (name, value) {
                ("workspace", _) => {
                    let folders = values.iter().map(|path| path_text(&real_path(&absolute(path)?)));
                    flags.workspaces = ServedFolders::Fixed(folders.collect::<Result<_>>()?);
                    continue;
                }
                ("jina-api-key", _) => {
                    flags.withheld.push("JINA_API_KEY");
                    Flag::new(name, None)
                }
                ("openai-api-key", _) if is_typed("embedding_url") => {
                    flags.withheld.push("MOATLESS_EMBEDDING_KEY");
                    continue;
                }
                ("openai-api-key", _) => {
                    flags.withheld.push("OPENAI_API_KEY");
                    if is_typed("embedder") {
                        continue;
                    }
                    Flag::new("embedder", Some("openai".to_owned()))
                }
                ("embedding-url", Some(url)) => {
                    let url = path_text(url)?;
                    ensure!(
                        !url.contains(['@', '?']),
                        "--embedding-url has a login or a query, which may hold a key; \
                         leave it out here and set MOATLESS_EMBEDDING_URL in the entry's env"
                    );
                    Flag::new(name, Some(url))
                }
                // The client may start the server in any folder.
                ("cache-dir" | "embedding-model", Some(path))
                    if name == "cache-dir" || expand_home(path).is_dir() =>
                {
                    Flag::new(name, Some(folder_text(&absolute(path)?, is_shared)?))
                }
                _ => Flag::new(name, value.map(path_text).transpose()?),
            };
            flags.given.push(flag);
        }
        Ok(flags)
    }

    /// These flags laid over an entry's `args`. The server's other flags stay; words meant for an
    /// earlier launcher, such as `-m moatless_mcp.server`, go.
    pub fn over(&self, args: &[&str]) -> Vec<String> {
        let (mut workspaces, mut flags): (Vec<_>, Vec<_>) =
            self.read(args).into_iter().partition(|flag| flag.name == "workspace");
        let workspace = |folder: &str| Flag::new("workspace", Some(folder.to_owned()));
        match &self.workspaces {
            ServedFolders::Fixed(folders) => {
                workspaces = folders.iter().map(|folder| workspace(folder)).collect();
            }
            ServedFolders::FromClient(placeholder) => {
                // A relative folder or a placeholder suits every checkout, and was put there on purpose.
                workspaces.retain(|flag| flag.value().is_some_and(|folder| !is_personal(folder)));
                if workspaces.is_empty() {
                    workspaces.extend(placeholder.map(workspace));
                }
            }
        }
        for given in &self.given {
            match flags.iter_mut().find(|flag| flag.name == given.name) {
                Some(flag) if given.words.len() > 1 => *flag = given.clone(),
                Some(_) => {}
                None => flags.push(given.clone()),
            }
        }
        workspaces.into_iter().chain(flags).flat_map(|flag| flag.words).collect()
    }

    fn read(&self, args: &[&str]) -> Vec<Flag> {
        let mut words = args.iter().peekable();
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            let Some(long) = word.strip_prefix("--") else {
                continue;
            };
            let name = long.split('=').next().unwrap_or(long);
            let Some(arg) = self.known.iter().find(|arg| arg.get_long() == Some(name)) else {
                continue;
            };
            let value = words.next_if(|next| {
                arg.get_action().takes_values() && name == long && !next.starts_with('-')
            });
            let words = [word].into_iter().chain(value).map(|word| (*word).to_owned()).collect();
            flags.push(Flag { name: name.to_owned(), words });
        }
        flags
    }
}

/// Whether `path` is a place on one machine, of whatever system.
pub fn is_personal(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\' | b'~', ..] | [_, b':', ..])
}

fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(expand_home(path))?)
}

/// In a shared file, a folder in the user's home is written with `~`.
fn folder_text(folder: &Path, is_shared: bool) -> Result<String> {
    let home = std::env::home_dir().filter(|_| is_shared);
    match home.and_then(|home| folder.strip_prefix(home).ok()) {
        Some(rest) => Ok(format!("~/{}", path_text(rest)?.replace(std::path::MAIN_SEPARATOR, "/"))),
        None => path_text(folder),
    }
}

pub fn path_text(path: &Path) -> Result<String> {
    let problem = || {
        format!(
            "{} is not valid Unicode, so a client's file cannot hold it; rename it",
            path.display()
        )
    };
    path.to_str().map(str::to_owned).with_context(problem)
}

impl Flag {
    fn value(&self) -> Option<&str> {
        match &self.words[..] {
            [_, value] => Some(value),
            words => Some(words.first()?.split_once('=')?.1),
        }
    }

    fn new(name: &str, value: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            words: [format!("--{name}")].into_iter().chain(value).collect(),
        }
    }
}
