//! Java's comments, strings and words.

use crate::syntax::lexis::{BlockComment, Lexis, Quote, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\"\"\"").multiline(), Quote::new("\""), Quote::new("'")],
    special: None,
    has_docstrings: false,
    words: Words { letters: "$", ..Words::PLAIN },
    keywords: "_ abstract assert boolean break byte case catch char class const continue default \
        do double else enum extends false final finally float for goto if implements import \
        instanceof int interface long native new null package private protected public return \
        short static strictfp super switch synchronized this throw throws transient true try void \
        volatile while",
};
