//! `install` and `uninstall`: this server's entry in an MCP client's configuration.

mod client;
mod config;
mod flags;
mod format;
mod program;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgMatches, Command};

pub use client::Client;
pub use config::{Config, ENTRY};

use super::output::{print_exactly, print_line, remark};
use crate::workspace::WorkspaceAdapter;
use flags::{ServerFlags, path_text};
use program::Program;

#[derive(clap::Args)]
pub struct Target {
    /// The MCP client
    client: Client,

    /// Edit this file instead of the client's usual one
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    target: Target,

    /// Print the entry and change nothing
    #[arg(long)]
    print: bool,
}

impl Install {
    /// The flags of `server` that were typed, as `matches` tells, go into the entry.
    pub fn run(
        &self,
        workspace: &WorkspaceAdapter,
        server: &Command,
        matches: &ArgMatches,
    ) -> Result<()> {
        let root = workspace.path();
        ensure!(
            !workspace.is_accidental(),
            "{} is no project. Run this in the project's folder, or set --workspace.",
            root.display()
        );
        let (flags, file) = (ServerFlags::typed(server, matches, root)?, self.target.file(root)?);
        match self.print {
            true => self.print_entry(&file, &flags)?,
            false => self.write_entry(&file, &flags, root)?,
        }
        for variable in &flags.withheld {
            remark(&format!("No key was written. Give the server {variable} in the entry's env."));
        }
        Ok(())
    }

    fn print_entry(&self, file: &Path, flags: &ServerFlags) -> Result<()> {
        let (mut config, program) = (Config::empty(self.target.client, file), Program::running()?);
        config.add(&path_text(&program.path)?, flags)?;
        print_exactly(config.render()?)?;
        remark(&format!("This belongs in {}.", file.display()));
        if program.is_temporary() {
            remark(
                "The command is in a cache that may be emptied. Without --print, it is copied out.",
            );
        }
        Ok(())
    }

    fn write_entry(&self, file: &Path, flags: &ServerFlags, root: &Path) -> Result<()> {
        let (client, program) = (self.target.client, Program::running()?);
        let copy = program.is_temporary().then(Program::lasting_path).transpose()?;
        let command = path_text(copy.as_ref().unwrap_or(&program.path))?;
        let refuse = |error| {
            anyhow!("{error:#}\nMend that and try again, or add by hand what --print shows.")
        };
        let mut config = Config::load(client, file).map_err(refuse)?;
        let verb = if config.entry().is_some() { "Updated" } else { "Added" };
        config.add(&command, flags).map_err(refuse)?;
        if let Some(copy) = copy
            && program.copy_to(&copy).with_context(|| format!("cannot write {command}"))?
        {
            print_line(&format!("Copied the program out of a temporary cache to {command}."))?;
        }
        let (file, root) = (file.display(), root.display());
        print_line(&match config.save().map_err(refuse)? {
            true => format!("{verb} `{ENTRY}` in {file}, serving {root}.\n{}", client.next_step()),
            false => format!("`{ENTRY}` in {file} is up to date."),
        })
    }
}

impl Target {
    pub fn uninstall(&self, workspace: &Path) -> Result<()> {
        let file = self.file(workspace)?;
        let refuse =
            |error| anyhow!("{error:#}\nMend that and try again, or remove `{ENTRY}` by hand.");
        let mut config = Config::load(self.client, &file).map_err(refuse)?;
        config.remove();
        print_line(&match config.save().map_err(refuse)? {
            true => format!("Removed `{ENTRY}` from {}.", file.display()),
            false => format!("There is no `{ENTRY}` in {}.", file.display()),
        })
    }

    fn file(&self, workspace: &Path) -> Result<PathBuf> {
        match &self.config {
            Some(file) => Ok(std::path::absolute(file)?),
            None => self.client.config_file(workspace),
        }
    }
}
