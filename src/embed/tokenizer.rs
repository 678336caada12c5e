//! BERT's tokenizer, assembled from rten-text's parts.
//!
//! rten-text's own pipeline panics on a text that ends in a word of several pieces, and differs from
//! Hugging Face's on control characters, Chinese and words with an unknown piece.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use rten_text::models::{Model, WordPiece};
use rten_text::normalizers::{self, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;

pub struct Tokenizer {
    normalizer: normalizers::Bert,
    pieces: WordPiece,
    start: u32,
    end: u32,
    unknown: u32,
}

impl Tokenizer {
    /// Reads a Hugging Face `tokenizer.json`.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        const NEEDED: &str = "tokenizer.json must describe a BERT (WordPiece) tokenizer";
        let file: TokenizerFile = serde_json::from_slice(json).context(NEEDED)?;
        ensure!(file.model.continuing_subword_prefix == "##", NEEDED);
        let id = |token| file.model.vocab.get(token).copied().context(NEEDED);
        let lowercase = file.normalizer.lowercase;
        Ok(Self {
            normalizer: normalizers::Bert::new(normalizers::BertOptions {
                lowercase,
                strip_accents: file.normalizer.strip_accents.unwrap_or(lowercase),
            }),
            start: id("[CLS]")?,
            end: id("[SEP]")?,
            unknown: id("[UNK]")?,
            pieces: WordPiece::from_vocab(file.model.vocab, Default::default()),
        })
    }

    /// At most `limit` tokens, the two markers included.
    pub fn encode(&self, text: &str, limit: usize) -> Result<Vec<i32>> {
        let normalized = self.normalizer.normalize(&cleaned(text));
        let (text, _) = normalized.map_err(|error| anyhow!("{error}"))?;
        let words = pre_tokenizers::Bert::new().pre_tokenize(&text);
        let mut ids = vec![self.start];
        for word in words.map_err(|error| anyhow!("{error}"))? {
            let first = ids.len();
            if first >= limit {
                break;
            }
            self.pieces
                .encode_with_offsets(word, &mut |_, id| ids.push(id))
                .map_err(|error| anyhow!("{error}"))?;
            if ids[first..].contains(&self.unknown) {
                ids.truncate(first);
                ids.push(self.unknown);
            }
        }
        ids.truncate(limit - 1);
        ids.push(self.end);
        Ok(ids.into_iter().map(|id| id as i32).collect())
    }
}

#[derive(Deserialize)]
struct TokenizerFile {
    normalizer: Normalization,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Normalization {
    lowercase: bool,
    strip_accents: Option<bool>,
}

#[derive(Deserialize)]
struct Vocabulary {
    continuing_subword_prefix: String,
    vocab: HashMap<String, u32>,
}

/// Drops control characters, and makes each Chinese character a word.
fn cleaned(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => cleaned.push(' '),
            '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{fffd}' => {}
            '\u{3400}'..='\u{4dbf}'
            | '\u{4e00}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{2fa1f}' => cleaned.extend([' ', c, ' ']),
            _ if c.is_control() => {}
            _ => cleaned.push(c),
        }
    }
    cleaned
}
