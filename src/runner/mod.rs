//! Finds a project's test frameworks and checkers, runs them and reads their results.
//!
//! A [`Target`] leads to the nearest [`Project`] of a [`Tree`], the two make a [`Plan`], and
//! running that gives an [`Outcome`]. [`checks`] does the same for compilers and linters.

mod background;
pub mod checks;
mod command;
mod detect;
mod framework;
mod invocation;
mod locate;
mod log;
mod manifest;
mod process;
mod reaper;
mod related;
pub mod report;
mod run;
#[cfg(unix)]
mod strays;
mod target;
#[cfg(test)]
mod tests;
mod toolchain;
mod tree;

pub use background::BackgroundRuns;
pub use command::Plan;
pub use detect::Project;
pub use framework::Framework;
pub use invocation::{Execution, Invocation};
pub use process::{Ending, Supervisor, kill_all};
pub use related::Batch;
pub use run::Outcome;
pub use target::Target;
pub use tree::Tree;
