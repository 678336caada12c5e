//! Go's comments, strings and words.

use crate::syntax::lexis::{BlockComment, Lexis, Quote, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[Quote::new("\""), Quote::new("'"), Quote::new("`").raw().multiline()],
    special: None,
    has_docstrings: false,
    words: Words::PLAIN,
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if \
        import interface map package range return select struct switch type var",
};
