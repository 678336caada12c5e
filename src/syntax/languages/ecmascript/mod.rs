//! What JavaScript, TypeScript and TSX share.

pub(super) mod check;
pub(super) mod lexis;
#[cfg(test)]
mod tests;

pub(super) const DEFINITIONS: &str = include_str!("definitions.scm");
