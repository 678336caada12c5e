//! A subcommand, run to its end.

use std::process::Command;

use super::Project;

/// What was printed, with the temporary folder written as `…`.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.finish(self.command().args(arguments))
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let masked = |bytes| self.masked(&String::from_utf8(bytes).unwrap(), "…");
        Run {
            code: output.status.code(),
            stdout: masked(output.stdout),
            stderr: masked(output.stderr),
        }
    }
}

impl Run {
    /// The stdout of a run that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    /// The stderr of a run that must fail, and print nothing else.
    #[track_caller]
    pub fn error(self) -> String {
        assert!(matches!(self.code, Some(1 | 2)) && self.stdout.is_empty(), "{self:?}");
        self.stderr
    }
}
