//! The registry, served over MCP on stdio. The only importer of rmcp.

mod handler;
mod instructions;
mod lifecycle;
mod prompts;
mod queue;
mod resources;
mod roots;

pub use lifecycle::serve;
