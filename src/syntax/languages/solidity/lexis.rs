//! Solidity's comments, strings and words.

use crate::syntax::lexis::{BlockComment, Lexis, Quote, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\""), Quote::new("'")],
    special: None,
    has_docstrings: false,
    words: Words { letters: "$", ..Words::PLAIN },
    keywords: "abstract address anonymous as assembly bool break bytes calldata catch constant \
        constructor continue contract delete do else emit enum event external fallback false for \
        function if immutable import indexed int interface internal is library mapping memory \
        modifier new override payable pragma private public pure receive return returns storage \
        string struct true try type uint uint256 unchecked using view virtual while",
};
