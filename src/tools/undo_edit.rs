use anyhow::Result;

use super::{Answer, Call, Caller, DryRun, Effect, Tool, arguments, render};
use crate::fs::journal::Whose;

pub struct UndoEdit;

arguments! {
    pub struct Arguments {
        /// How many edits. Default 1
        steps: Option<usize> => least(1),
        dry_run: DryRun,
    }
}

impl Tool for UndoEdit {
    const NAME: &str = "undo_edit";
    const DESCRIPTION: &str = "Take back this server's last edits, byte for byte. Refuses if one of their files has changed since.";
    const EFFECT: Effect = Effect::Edits;

    type Arguments = Arguments;

    fn call(call: &Call, Arguments { steps, dry_run }: Arguments) -> Result<Answer> {
        let whose = match call.caller {
            Caller::Client => Whose::ThisServer,
            Caller::Terminal => Whose::AnyServer,
        };
        let plans = call.workspace.undo(steps.unwrap_or(1), whose, dry_run.0, call.control)?;
        let mut answer = call.answer();
        plans.iter().for_each(|plan| render::headline(&mut answer, plan, dry_run));
        match &plans[..] {
            [only] => render::diff(&mut answer, only, dry_run),
            _ if answer.is_full() => {
                answer.cut(format!("Not all {} edits are listed.", plans.len()))
            }
            _ => {}
        }
        Ok(answer)
    }
}
