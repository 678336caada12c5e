//! `install` and `uninstall`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgMatches, Command, ValueEnum};

use super::config::{ClientConfig, ENTRY};
use super::flags::{ServedFolders, ServerFlags, path_text};
use super::program::OwnProgram;
use super::{Client, guide};
use crate::cli::NAME;
use crate::cli::output::{print_exactly, print_line, remark};
use crate::fs::{expand_home, is_no_project, real_path};

#[derive(clap::Args)]
pub struct InstallTarget {
    /// The MCP client
    client: Client,

    /// Edit your own configuration, which applies to every project, instead of the project's
    #[arg(long)]
    user: bool,

    /// Edit this file instead of the client's usual one
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    target: InstallTarget,

    /// Also add a few lines on the tools to AGENTS.md, CLAUDE.md or GEMINI.md, for subagents
    #[arg(long)]
    guide: bool,

    /// Print the entry and change nothing
    #[arg(long)]
    print: bool,
}

/// The file that gets the entry.
struct Destination {
    file: PathBuf,
    /// It lies in the project, so that teammates and other checkouts get it too.
    is_shared: bool,
}

impl Install {
    /// The flags of `server` that were typed, as `matches` tells, go into the entry.
    pub fn run(&self, project: &Path, server: &Command, matches: &ArgMatches) -> Result<()> {
        let (client, destination) = (self.target.client, self.target.destination(project)?);
        let mut flags = ServerFlags::typed(server, matches, destination.is_shared)?;
        flags.workspaces = self.workspaces(flags.workspaces, &destination, project)?;
        let notes = self.target.notes(project).filter(|_| self.guide);
        ensure!(
            !self.guide || notes.is_some(),
            "{client} reads no such notes here. Leave out --guide, or run this in a project without --user."
        );
        match self.print {
            true => self.print_entry(&destination, &flags)?,
            false => self.write_entry(&destination, &flags)?,
        }
        if let Some(notes) = notes.filter(|_| !self.print) {
            print_line(&match guide::add(&notes)? {
                true => format!("Wrote the guide into {}.", notes.display()),
                false => format!("The guide in {} is up to date.", notes.display()),
            })?;
        }
        let place = match client.passed_variables() {
            Some(_) => format!("the environment of {client}"),
            None => "the entry's env".to_owned(),
        };
        for variable in &flags.withheld {
            remark(&format!("No key was written. Give the server {variable} in {place}."));
        }
        Ok(())
    }

    /// The folders that the entry names, given those that were typed.
    fn workspaces(
        &self,
        typed: ServedFolders,
        destination: &Destination,
        project: &Path,
    ) -> Result<ServedFolders> {
        let (client, is_shared) = (self.target.client, destination.is_shared);
        let follow = ServedFolders::FromClient(client.project_placeholder(is_shared));
        match typed {
            ServedFolders::Fixed(folders) if is_shared => {
                ensure!(
                    folders.len() == 1,
                    "a project's file would not suit teammates with your other folders in it. \
                     Add --user, or give one --workspace."
                );
                Ok(follow)
            }
            ServedFolders::Fixed(_) => Ok(typed),
            ServedFolders::FromClient(_) => {
                let is_personal_file = self.target.user || self.target.config.is_some();
                ensure!(
                    !is_no_project(project) || (is_personal_file && client.tells_project()),
                    "{} is no project. Run this in the project's folder, or {}.",
                    project.display(),
                    if client.tells_project() { "add --user" } else { "set --workspace" }
                );
                Ok(match client.tells_project() {
                    true => follow,
                    false => ServedFolders::Fixed(vec![path_text(project)?]),
                })
            }
        }
    }

    fn print_entry(&self, destination: &Destination, flags: &ServerFlags) -> Result<()> {
        let Destination { file, is_shared } = destination;
        let (mut config, program) =
            (ClientConfig::empty(self.target.client, file), OwnProgram::running()?);
        let command =
            if *is_shared { NAME.to_owned() } else { path_text(&program.lasting_path()?)? };
        config.add(&command, flags)?;
        print_exactly(config.render()?)?;
        remark(&format!("This belongs in {}.", file.display()));
        if program.is_temporary() {
            remark(
                "The program is in a cache that may be emptied. Without --print, it is copied out.",
            );
        }
        Ok(())
    }

    fn write_entry(&self, destination: &Destination, flags: &ServerFlags) -> Result<()> {
        let Destination { file, is_shared } = destination;
        let (client, program) = (self.target.client, OwnProgram::running()?);
        let lasting = program.lasting_path()?;
        let command = if *is_shared { NAME.to_owned() } else { path_text(&lasting)? };
        let refuse = |error| {
            anyhow!("{error:#}\nMend that and try again, or add by hand what --print shows.")
        };
        let mut config = ClientConfig::load(client, file).map_err(refuse)?;
        let verb = if config.entry().is_some() { "Updated" } else { "Added" };
        config.add(&command, flags).map_err(refuse)?;

        let is_found_by_name = *is_shared && OwnProgram::is_on_path();
        let shown = lasting.display();
        if !is_found_by_name
            && program.is_temporary()
            && program.copy_to(&lasting).with_context(|| format!("cannot write {shown}"))?
        {
            print_line(&format!("Copied the program out of a temporary cache to {shown}."))?;
        }
        let serving = match &flags.workspaces {
            ServedFolders::Fixed(folders) => folders.join(" and "),
            ServedFolders::FromClient(_) if *is_shared => "whichever checkout is open".to_owned(),
            ServedFolders::FromClient(_) => "whichever project is open".to_owned(),
        };
        let file = file.display();
        print_line(&match config.save().map_err(refuse)? {
            true => {
                format!("{verb} `{ENTRY}` in {file}, serving {serving}.\n{}", client.next_step())
            }
            false => format!("`{ENTRY}` in {file} is up to date."),
        })?;
        if *is_shared && !is_found_by_name {
            remark(&format!(
                "The client cannot start it yet: a project's entry runs `{NAME}`, which is not on \
                 PATH. Add {} to PATH, or uninstall and install with --user, which writes the full path.",
                lasting.parent().unwrap_or(&lasting).display()
            ));
        }
        Ok(())
    }
}

impl InstallTarget {
    pub fn uninstall(&self, project: &Path) -> Result<()> {
        let file = self.destination(project)?.file;
        let refuse =
            |error| anyhow!("{error:#}\nMend that and try again, or remove `{ENTRY}` by hand.");
        let mut config = ClientConfig::load(self.client, &file).map_err(refuse)?;
        config.remove();
        print_line(&match config.save().map_err(refuse)? {
            true => format!("Removed `{ENTRY}` from {}.", file.display()),
            false => format!("There is no `{ENTRY}` in {}.", file.display()),
        })?;
        if let Some(notes) = self.notes(project)
            && !is_read_by_an_installed_client(&notes, project)
            && guide::remove(&notes)?
        {
            print_line(&format!("Removed the guide from {}.", notes.display()))?;
        }
        Ok(())
    }

    fn destination(&self, project: &Path) -> Result<Destination> {
        let client = self.client;
        let file = match &self.config {
            Some(file) => Some(expand_home(file)),
            None if self.user => client.user_file(),
            None => client.usual_file(project),
        };
        let file = file
            .with_context(|| format!("{client} has no usual file here; name one with --config"))?;
        let file = std::path::absolute(file)?;
        let folder = real_path(file.parent().unwrap_or(&file));
        let is_inside =
            folder.starts_with(project) || Some(&file) == client.project_file(project).as_ref();
        let is_shared =
            is_inside && !self.user && client.tells_project() && !is_no_project(project);
        Ok(Destination { file, is_shared })
    }

    fn notes(&self, project: &Path) -> Option<PathBuf> {
        match self.user {
            true => self.client.user_notes(),
            false => self.client.project_notes(project),
        }
    }
}

/// Several clients read AGENTS.md, and CLAUDE.md is often a link to it.
fn is_read_by_an_installed_client(notes: &Path, project: &Path) -> bool {
    Client::value_variants().iter().any(|&client| {
        client.project_notes(project).is_some_and(|theirs| real_path(&theirs) == real_path(notes))
            && client
                .project_file(project)
                .is_some_and(|file| ClientConfig::has_entry(client, &file))
    })
}
