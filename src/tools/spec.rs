//! What a tool is. Its schema, its argument checks and its page in the manual all follow from this.

use anyhow::Result;
use serde_json::{Map, Value};

use super::arguments::{self, Arguments, Param, Reading};
use super::{Answer, Call};

/// The argument that every tool has. The registry reads it, and hands the tool that workspace.
pub const WORKSPACE: &str = "workspace";

pub trait Tool: Sync {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;

    type Arguments: Arguments;

    /// An error's text says what to do next.
    fn call(call: &Call, args: Self::Arguments) -> Result<Answer>;
}

/// A [`Tool`] as the registry holds it, whatever its arguments are.
pub trait AnyTool: Sync {
    fn spec(&self) -> Spec;

    fn answer(&self, call: &Call, given: Map<String, Value>) -> Result<Answer>;
}

#[derive(Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub params: fn() -> Vec<Param>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    ReadOnly,
    /// Adds to what is stored, and loses nothing.
    Additive,
    /// Changes the workspace's files.
    Edits,
    /// Runs the project's code, or deletes what is stored.
    Destructive,
}

impl<T: Tool> AnyTool for T {
    fn spec(&self) -> Spec {
        let params = T::Arguments::params;
        Spec { name: T::NAME, description: T::DESCRIPTION, effect: T::EFFECT, params }
    }

    fn answer(&self, call: &Call, given: Map<String, Value>) -> Result<Answer> {
        let exists = |path: &str| call.workspace.exists(path);
        let mut reading = Reading::new(self.spec(), &exists);
        let mut answer = T::call(call, T::Arguments::read(given, &mut reading)?)?;
        reading.into_notes().into_iter().for_each(|note| answer.note(note));
        Ok(answer)
    }
}

impl Spec {
    pub fn schema(&self, max_results: usize) -> Map<String, Value> {
        let choices = match self.effect {
            Effect::ReadOnly => "Another root, a worktree or package:NAME",
            _ => "Another root or a worktree",
        };
        let mut params = (self.params)();
        params.push(Param::of::<Option<String>>(WORKSPACE, choices));
        arguments::schema(&params, max_results)
    }
}

impl Effect {
    /// Such a tool is not offered under `--read-only`.
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Edits | Self::Destructive)
    }
}
