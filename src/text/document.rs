//! A text file as bytes and as text, and edits that touch only the bytes asked for.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::{Encoding, decode};

#[derive(Clone, Debug)]
pub struct Document {
    bytes: Vec<u8>,
    text: String,
    encoding: Encoding,
}

/// Puts `text`, exactly as it is, in place of a range of a document's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    /// `None` unless the splices ascend and lie inside `text`.
    pub fn apply(text: &str, splices: &[Self]) -> Option<String> {
        let (mut result, mut copied) = (String::new(), 0);
        for splice in splices {
            result.extend([text.get(copied..splice.range.start)?, &splice.text]);
            copied = splice.range.end;
        }
        Some(result + text.get(copied..)?)
    }
}

impl Document {
    /// Gives the bytes back if they are binary.
    pub fn decode(bytes: Vec<u8>) -> Result<Self, Vec<u8>> {
        match decode(&bytes).map(|(text, encoding)| (Cow::into_owned(text), encoding)) {
            Some((text, encoding)) => Ok(Self { bytes, text, encoding }),
            None => Err(bytes),
        }
    }

    pub fn utf8(text: &str) -> Self {
        Self { bytes: text.into(), text: text.into(), encoding: Encoding::UTF8 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The document after `splices`, which ascend and do not overlap.
    pub fn spliced(&self, splices: &[Splice]) -> Result<Self> {
        let edges: Vec<usize> = splices.iter().flat_map(|s| [s.range.start, s.range.end]).collect();
        ensure!(
            edges.is_sorted() && edges.iter().all(|&edge| self.text.is_char_boundary(edge)),
            "the changes overlap. Nothing was changed. Make them one at a time."
        );
        let byte_edges = self.encoding.byte_offsets(&self.bytes, &self.text, &edges);
        let (mut bytes, mut text) = (Vec::new(), String::new());
        let (mut bytes_kept, mut text_kept) = (0, 0);
        for (splice, in_bytes) in splices.iter().zip(byte_edges.chunks_exact(2)) {
            bytes.extend_from_slice(&self.bytes[bytes_kept..in_bytes[0]]);
            bytes.extend_from_slice(&self.encoding.encode(&splice.text)?);
            text.push_str(&self.text[text_kept..splice.range.start]);
            text.push_str(&splice.text);
            (bytes_kept, text_kept) = (in_bytes[1], splice.range.end);
        }
        bytes.extend_from_slice(&self.bytes[bytes_kept..]);
        text.push_str(&self.text[text_kept..]);
        ensure!(
            self.encoding.decode(&bytes) == text,
            "the edit would fuse with malformed {} bytes beside it. Nothing was changed. \
             Include the neighbouring characters in the edit.",
            self.encoding.name()
        );
        Ok(Self { bytes, text, encoding: self.encoding })
    }

    /// A document of `text` with this one's encoding and mark.
    pub fn rewritten(&self, text: &str) -> Result<Self> {
        let text = match self.encoding.mark_len() {
            0 => text,
            _ => text.strip_prefix('\u{feff}').unwrap_or(text),
        };
        self.spliced(&[Splice { range: 0..self.text.len(), text: text.into() }])
    }
}
