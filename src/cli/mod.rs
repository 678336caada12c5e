//! The command line: flags, subcommands and exit codes.

mod clients;
mod discovery;
mod doctor;
mod embedding;
mod finding;
mod folders;
mod hook;
mod logging;
mod output;
mod settings;
mod terminal;
mod variables;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

pub use settings::Flags;

use crate::tools::{Caller, ToolRegistry};
use crate::workspace::{Settings, Workspaces};
use variables::is_placeholder;

const NAME: &str = env!("CARGO_PKG_NAME");

const EXAMPLES: &str = r#"Examples:
  moatless-mcp install claude-code
  moatless-mcp search "where are passwords hashed"
  moatless-mcp call grep '{"pattern": "TODO", "file_pattern": "*.py"}'
  moatless-mcp index --vectors
  moatless-mcp --workspace ~/project --read-only"#;

/// An MCP server that lets a coding agent read, search, edit and test a codebase.
///
/// Without a subcommand it serves MCP on stdio.
#[derive(Parser)]
#[command(name = NAME, version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Search the workspace by meaning
    Search(terminal::Search),
    /// Call any tool; exits with 1 if it fails
    Call(terminal::Call),
    /// Build the index ahead of time
    Index(terminal::Index),
    /// Add this server, with the flags given here, to a client's configuration
    Install(clients::Install),
    /// Remove this server from a client's configuration
    Uninstall(clients::InstallTarget),
    /// Check the workspace, cache, watcher, embedder and clients; exits with 1 on a fault
    Doctor,
    /// Keep a Claude Code agent's calls on its worktree; the plugin runs this as a hook
    Hook,
    /// Print a shell's completion script
    Completions { shell: Shell },
}

pub fn main() -> ExitCode {
    variables::forget_unfilled();
    crate::work::complete_environment();
    crate::work::limit_heaps();
    crate::work::signals::survive_size_limit();
    run(&read_command_line()).unwrap_or_else(|error| {
        output::remark(&format!("Error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn read_command_line() -> ArgMatches {
    let command = Cli::command();
    let mut words = without_unfilled_flags(&command, std::env::args_os());
    // Clap would take a subcommand for the flag's optional key. Its own cure, which puts
    // subcommands first, would refuse `--workspace search`.
    let is_bare = |pair: &[OsString]| {
        pair[0] == "--jina-api-key" && command.find_subcommand(&pair[1]).is_some()
    };
    if let Some(at) = words.windows(2).position(is_bare) {
        words[at].push("=");
    }
    command.get_matches_from(words)
}

/// Leaves out each of the server's flags whose value is a placeholder.
fn without_unfilled_flags(
    command: &clap::Command,
    words: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let takes_value = |flag: &str| {
        let mut flags = command.get_arguments().filter(|arg| arg.get_action().takes_values());
        flag.strip_prefix("--").is_some_and(|name| flags.any(|arg| arg.get_long() == Some(name)))
    };
    let (mut words, mut kept) = (words.peekable(), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_str().unwrap_or_default();
        let is_unfilled = match text.split_once('=') {
            Some((flag, value)) => takes_value(flag) && is_placeholder(value.as_ref()),
            None => takes_value(text) && words.next_if(|value| is_placeholder(value)).is_some(),
        };
        if !is_unfilled {
            kept.push(word);
        }
    }
    kept
}

fn run(matches: &ArgMatches) -> Result<ExitCode> {
    let Cli { command, flags } = Cli::from_arg_matches(matches)?;
    logging::start(flags.debug);
    let succeeded = |()| ExitCode::SUCCESS;
    let with_all_tools = || flags.settings().map(|settings| Settings { tools: None, ..settings });
    match command {
        None => with_workspaces(flags.server_settings()?, serve).map(succeeded),
        Some(Command::Search(search)) => with_workspaces(with_all_tools()?, |it| search.run(it)),
        Some(Command::Call(call)) => with_workspaces(flags.settings()?, |it| call.run(it)),
        Some(Command::Index(index)) => with_workspaces(with_all_tools()?, |it| index.run(it)),
        Some(Command::Install(install)) => {
            // Opening it refuses here the settings that the server would refuse later, unseen.
            let workspace = Workspaces::open(flags.settings()?)?.first();
            install.run(workspace.path(), &Cli::command(), matches).map(succeeded)
        }
        Some(Command::Uninstall(target)) => target.uninstall(&flags.folder()?).map(succeeded),
        Some(Command::Doctor) => doctor::run(&flags),
        Some(Command::Hook) => hook::run().map(succeeded),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), NAME, &mut script);
            output::print_exactly(script).map(succeeded)
        }
    }
}

fn with_workspaces<T>(
    settings: Settings,
    work: impl FnOnce(&Arc<Workspaces>) -> Result<T>,
) -> Result<T> {
    let workspaces = Arc::new(Workspaces::open(settings)?);
    let outcome = work(&workspaces);
    workspaces.stop();
    outcome
}

fn serve(workspaces: &Arc<Workspaces>) -> Result<()> {
    if std::io::stdin().is_terminal() {
        output::remark(
            "Waiting for an MCP client on stdin. Ctrl-C ends this; --help lists the commands.",
        );
    }
    crate::mcp::serve(ToolRegistry::new(workspaces.clone(), Caller::Client), discovery::project_of)
}
