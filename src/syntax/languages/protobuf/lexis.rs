//! Protobuf's comments, strings and words.

use crate::syntax::lexis::{BlockComment, Lexis, Quote, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\""), Quote::new("'")],
    special: None,
    has_docstrings: false,
    words: Words::PLAIN,
    // Every keyword may also be a name.
    keywords: "",
};
