//! Deciding whether bytes are text, and in which encoding.

use std::borrow::Cow;

use anyhow::{Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Git looks this far for a NUL, too.
const BINARY_SAMPLE: usize = 8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    mark_len: usize,
}

/// The text of `bytes` without its byte order mark, or `None` if they are binary.
pub fn decode(bytes: &[u8]) -> Option<(Cow<'_, str>, Encoding)> {
    if let Some((charset, mark_len)) = encoding_rs::Encoding::for_bom(bytes) {
        let encoding = Encoding { charset, mark_len };
        let text = encoding.decode(bytes);
        return (!has_early_nul(text.as_bytes())).then_some((text, encoding));
    }
    if has_early_nul(bytes) {
        return None;
    }
    if let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
        return Some((text, Encoding::UTF8));
    }
    if has_many_controls(bytes) {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = Encoding { charset: detector.guess(None, Utf8Detection::Deny), mark_len: 0 };
    Some((encoding.decode(bytes), encoding))
}

/// Like [`decode`], without a copy in the common case.
pub fn decode_owned(bytes: Vec<u8>) -> Option<String> {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if has_early_nul(text.as_bytes()) => return None,
        Ok(text) if !text.starts_with('\u{feff}') => return Some(text),
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    decode(&bytes).map(|(text, _)| text.into_owned())
}

impl Encoding {
    pub const UTF8: Self = Self { charset: UTF_8, mark_len: 0 };

    pub fn name(self) -> String {
        let mark = if self.mark_len > 0 { " with a byte order mark" } else { "" };
        format!("{}{mark}", self.charset.name())
    }

    /// Whether the file is neither marked nor valid UTF-8.
    pub fn is_guess(self) -> bool {
        self.mark_len == 0 && self.charset != UTF_8
    }

    pub(super) fn mark_len(self) -> usize {
        self.mark_len
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.charset.decode_without_bom_handling(&bytes[self.mark_len..]).0
    }

    /// The bytes of `text`, without a mark. Fails unless they would read back as `text`.
    pub(super) fn encode(self, text: &str) -> Result<Cow<'_, [u8]>> {
        if self.charset == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.charset == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let holds = |text: &str| {
            let (bytes, _, unmappable) = self.charset.encode(text);
            !unmappable && self.charset.decode_without_bom_handling(&bytes).0 == text
        };
        if let Some(stranger) = text.chars().find(|c| !c.is_ascii() && !holds(&c.to_string())) {
            bail!(
                "the file is in {}, which cannot hold {stranger:?} (U+{:04X}). Nothing was changed. \
                 Write it as an escape sequence, or leave it out.",
                self.charset.name(),
                u32::from(stranger)
            );
        }
        Ok(self.charset.encode(text).0)
    }

    /// Where ascending character boundaries of `text` lie in the `bytes` that it was decoded from.
    pub(super) fn byte_offsets(self, bytes: &[u8], text: &str, offsets: &[usize]) -> Vec<usize> {
        let body = &bytes[self.mark_len..];
        let (mut in_text, mut in_body) = (0, 0);
        let mut decoder = self.charset.new_decoder_without_bom_handling();
        let mut locate = |offset: usize| {
            if self.charset == UTF_16LE || self.charset == UTF_16BE {
                in_body += 2 * text[in_text..offset].encode_utf16().count();
                in_text = offset;
            } else if self.charset == UTF_8 {
                for character in text[in_text..offset].chars() {
                    in_body += match character {
                        char::REPLACEMENT_CHARACTER => replaced_len(&body[in_body..]),
                        _ => character.len_utf8(),
                    };
                }
                in_text = offset;
            } else {
                // Encoding again would not do: some characters have two spellings.
                while in_text < offset && in_body < body.len() {
                    let byte = &body[in_body..=in_body];
                    in_text += decoder.decode_to_utf8(byte, &mut [0; 32], false).2;
                    in_body += 1;
                }
            }
            self.mark_len + in_body.min(body.len())
        };
        offsets.iter().map(|&offset| locate(offset)).collect()
    }
}

/// How many bytes at the start of `utf8` were read as U+FFFD.
fn replaced_len(utf8: &[u8]) -> usize {
    match utf8[..utf8.len().min(4)].utf8_chunks().next() {
        Some(chunk) if chunk.valid().is_empty() => chunk.invalid().len(),
        _ => char::REPLACEMENT_CHARACTER.len_utf8(),
    }
}

fn has_early_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_SAMPLE)]).is_some()
}

fn has_many_controls(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(BINARY_SAMPLE)];
    let controls = sample.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25 | 28..=31)).count();
    controls * 20 > sample.len()
}
