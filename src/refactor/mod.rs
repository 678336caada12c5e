//! Plans of edits. A plan is a value that can be shown, made and taken back. Nothing here writes.

mod entries;
mod fallout;
mod imports;
mod plan;
mod planner;
mod rename;
mod replacement;
mod symbol;

pub use fallout::{Breakage, Fallout};
pub use imports::{mend_imports, move_definition};
pub use plan::{Content, FileChange, Plan, Verb};
pub use planner::{Files, OpenFile, Planner};
pub use rename::{Rename, Unsure};
pub use replacement::Replacement;
pub use symbol::{Action, SymbolEdit};
