//! A run's command, its ending and the end of its output, as answers give them.

use crate::fs::Root;
use crate::runner::{Ending, Execution, Invocation};
use crate::text::{clip, echo, size};
use crate::tools::Answer;

pub const LINE_BYTES: usize = 300;
const COMMAND_BYTES: usize = 400;

/// `$ command`, and where it runs if that is not the `project` folder.
pub fn command_line(root: &Root, command: &Invocation, project: &str) -> String {
    let place = match command.folder.as_str() {
        folder if folder == project => String::new(),
        "" => " (in the workspace's root)".into(),
        folder => format!(" (in {folder}/)"),
    };
    format!("$ {}{place}", echo(&command.line(root), COMMAND_BYTES))
}

/// "(exit 1, 0.6 s)"
pub fn ending(execution: &Execution) -> String {
    let ending = match execution.ending {
        Ending::Exited(status) => status.code().map_or(status.to_string(), |n| format!("exit {n}")),
        Ending::TimedOut | Ending::Cancelled => "stopped".into(),
    };
    format!("({ending}, {:.1} s)", execution.duration.as_secs_f64())
}

/// Adds up to `room` bytes from the end of the output, and says where the rest is if it may matter.
pub fn show_output(answer: &mut Answer, execution: &Execution, room: usize) {
    let is_whole = end_of_output(answer, &execution.log, room);
    if let Some(file) = &execution.log_file
        && !is_whole
        && (room > 0 || !execution.succeeded())
    {
        answer.note(match execution.dropped {
            0 => format!("Log: {}", file.display()),
            bytes => {
                format!("Log, without {} of its middle: {}", size(bytes as u64), file.display())
            }
        });
    }
}

/// Says whether that was all of it.
fn end_of_output(answer: &mut Answer, log: &str, room: usize) -> bool {
    let mut backwards = log.lines().rev().filter(|line| !line.trim().is_empty()).peekable();
    let (mut lines, mut used) = (Vec::new(), 0);
    while let Some(&line) = backwards.peek()
        && used + line.len().min(LINE_BYTES) < room
    {
        let repeats = std::iter::from_fn(|| backwards.next_if_eq(&line)).count();
        let remark = if repeats > 1 { format!(" ({repeats} times)") } else { String::new() };
        let shown = format!("  {}{remark}", clip(line.trim_end(), LINE_BYTES));
        used += shown.len() + 1;
        lines.push(shown);
    }
    let is_whole = backwards.peek().is_none();
    if !lines.is_empty() {
        answer.push(if is_whole { "\nOutput:" } else { "\nThe output ends:" });
        answer.extend(lines.iter().rev());
    }
    is_whole
}
