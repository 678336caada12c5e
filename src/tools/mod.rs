//! The tools, and the registry through which every caller reaches them.

mod answer;
mod arguments;
mod call;
mod delete_file;
mod edit_symbol;
mod explore;
mod file_history;
mod find_definition;
mod find_files;
mod find_references;
mod find_symbol;
mod folder_map;
mod go_to_definition;
mod grep;
mod limits;
mod list_files;
mod move_file;
mod read_file;
mod rename_symbol;
mod render;
mod replace_in_files;
mod review_changes;
mod run_checks;
mod run_tests;
mod runs;
mod semantic_search;
mod sets;
mod spec;
mod string_replace;
mod trace_calls;
mod undo_edit;
mod vector_index;
mod view_code;
mod workspace_info;
mod write_file;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

pub use answer::Answer;
pub use arguments::{Choice, Content, DryRun, FilePath, FilePattern, MaxResults, Param, Text};
use arguments::{arguments, choice_argument, choices};
pub use call::{Call, Caller, line_range};
pub use limits::Limits;
pub use sets::tools_named;
pub use spec::{AnyTool, Effect, Spec, Tool};

use crate::text::{clip, echo};
use crate::work::Control;
use crate::workspace::{Chosen, WorkspaceRequest, Workspaces};

/// Every tool, in the order in which clients list them.
pub const TOOLS: &[&dyn AnyTool] = &[
    &explore::Explore,
    &semantic_search::SemanticSearch,
    &grep::Grep,
    &find_definition::FindFunction,
    &find_definition::FindClass,
    &find_symbol::FindSymbol,
    &find_references::FindReferences,
    &trace_calls::TraceCalls,
    &view_code::ViewCode,
    &read_file::ReadFile,
    &find_files::FindFiles,
    &list_files::ListFiles,
    &workspace_info::WorkspaceInfo,
    &string_replace::StringReplace,
    &string_replace::EditFiles,
    &edit_symbol::EditSymbol,
    &replace_in_files::ReplaceInFiles,
    &write_file::WriteFile,
    &rename_symbol::RenameSymbol,
    &move_file::MoveFile,
    &delete_file::DeleteFile,
    &undo_edit::UndoEdit,
    &review_changes::ReviewChanges,
    &file_history::FileHistory,
    &run_checks::RunChecks,
    &run_tests::RunTests,
    &vector_index::BuildVectorIndex,
    &vector_index::VectorIndexStatus,
    &vector_index::ClearVectorIndex,
];

pub struct ToolRegistry {
    pub workspaces: Arc<Workspaces>,
    caller: Caller,
    client_name: OnceLock<String>,
}

pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl ToolRegistry {
    pub fn new(workspaces: Arc<Workspaces>, caller: Caller) -> Self {
        Self { workspaces, caller, client_name: OnceLock::new() }
    }

    /// Fits later calls to the client of this name. A server has only one.
    pub fn meet_client(&self, name: String) {
        let _ = self.client_name.set(name);
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.workspaces.settings(), self.client_name.get().map_or("", String::as_str))
    }

    /// The tools that the settings allow.
    pub fn tools(&self) -> impl Iterator<Item = &'static dyn AnyTool> {
        TOOLS.iter().copied().filter(|tool| self.withholding_flag(tool.spec()).is_none())
    }

    pub fn find(&self, name: &str) -> Result<&'static dyn AnyTool> {
        let why = match TOOLS.iter().find(|tool| tool.spec().name == name) {
            Some(tool) => match self.withholding_flag(tool.spec()) {
                Some(flag) => format!("is turned off by {flag}"),
                None => return Ok(*tool),
            },
            None => "is not a tool".to_owned(),
        };
        let known: Vec<&str> = self.tools().map(|tool| tool.spec().name).collect();
        Err(anyhow!("{} {why}. The tools are: {}.", echo(name, 80), known.join(", ")))
    }

    fn withholding_flag(&self, tool: Spec) -> Option<&'static str> {
        let settings = self.workspaces.settings();
        if settings.read_only && tool.effect.is_destructive() {
            return Some("--read-only");
        }
        settings.tools.as_ref().filter(|chosen| !chosen.contains(&tool.name)).map(|_| "--tools")
    }

    /// Blocks until the tool is done. A panic ends only this call.
    pub fn call(
        &self,
        tool: &dyn AnyTool,
        arguments: Map<String, Value>,
        control: &Control,
    ) -> Reply {
        let started = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| self.answer(tool, arguments, control)))
            .unwrap_or_else(|_| {
                Err(anyhow!(
                    "the tool met a fault of its own. Try other arguments, or another tool."
                ))
            });
        // Arguments are never logged: one may be a key.
        tracing::debug!(tool = tool.spec().name, ok = outcome.is_ok(), elapsed = ?started.elapsed());
        match outcome {
            Ok(answer) => Reply { text: answer.finish(), is_error: false },
            Err(error) => {
                let text = format!("Error: {error:#}").replace('\0', " ");
                Reply { text: clip(&text, self.limits().max_output - 3).into(), is_error: true }
            }
        }
    }

    fn answer(
        &self,
        tool: &dyn AnyTool,
        mut given: Map<String, Value>,
        control: &Control,
    ) -> Result<Answer> {
        let name = match given.remove(spec::WORKSPACE).unwrap_or_default() {
            Value::Null => None,
            Value::String(name) => Some(name),
            Value::Number(name) => Some(name.to_string()),
            _ => bail!("workspace must be a string."),
        };
        let (name, paths) =
            (name.as_deref(), &arguments::paths_in(&given, &(tool.spec().params)()));
        let only_reads = tool.spec().effect == Effect::ReadOnly;
        let is_undo = tool.spec().name == undo_edit::UndoEdit::NAME;
        let request = WorkspaceRequest { name, paths, only_reads, is_undo };
        let Chosen { workspace, label } = self.workspaces.choose(&request)?;
        workspace.check_usable()?;
        let (workspaces, caller, limits) = (&*self.workspaces, self.caller, self.limits());
        let call = Call { workspace: &workspace, workspaces, control, caller, limits };
        match (tool.answer(&call, given), label) {
            (outcome, None) => outcome,
            (Ok(mut answer), Some(label)) => {
                answer.note_first(label);
                Ok(answer)
            }
            (Err(error), Some(label)) => bail!("{}\n[{label}]", format!("{error:#}").trim_end()),
        }
    }
}
