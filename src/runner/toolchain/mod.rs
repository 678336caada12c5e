//! How each ecosystem lays out its projects and finds its programs, for runners and checkers alike.

pub mod cargo;
pub mod javascript;
pub mod jvm;
pub mod python;
