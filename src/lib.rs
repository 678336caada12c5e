//! The insides of the `moatless-mcp` binary, exposed for its tests and fuzzers only.
//!
//! A module imports only those declared before it; `docs/architecture.md` says why.
#![doc(hidden)]

pub mod work;

pub mod text;

pub mod syntax;

pub mod fs;

pub mod embed;

pub mod git;

pub mod index;

pub mod vectors;

pub mod resolve;

pub mod search;

pub mod refactor;

pub mod runner;

pub mod workspace;

pub mod tools;

pub mod mcp;

pub mod cli;
