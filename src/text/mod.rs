//! Encodings, lines, byte-exact edits and diffs. No I/O.

pub mod diff;
mod document;
mod encoding;
pub mod indent;
mod lines;
pub mod matching;
pub mod members;
mod pattern;
mod phrases;
pub mod words;

pub use document::{Document, Splice};
pub use encoding::{Encoding, decode, decode_owned};
pub use lines::{LineEndings, Lines, clip, clip_around, echo, head, one_line, without_lone_cr};
pub(crate) use pattern::pattern;
pub use phrases::{count, first_few, size};
