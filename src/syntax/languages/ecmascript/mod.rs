//! What JavaScript, TypeScript and TSX share.

#[cfg(test)]
mod tests;

pub(super) const DEFINITIONS: &str = include_str!("definitions.scm");
