//! Zig's comments, strings and words.

use crate::syntax::lexis::{Context, Hook, Lexis, Quote, Scanner, Words};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//"],
    block_comment: None,
    quotes: &[Quote::new("\""), Quote::new("'")],
    special: Some(Hook { starts: b"\\", scan: line_of_string }),
    has_docstrings: false,
    words: Words::PLAIN,
    keywords: "addrspace align allowzero and anyframe anytype asm break callconv catch comptime \
        const continue defer else enum errdefer error export extern false fn for if inline \
        linksection noalias noinline nosuspend null opaque or orelse packed pub resume return \
        struct suspend switch test threadlocal true try undefined union unreachable var volatile \
        while",
};

fn line_of_string(scanner: &mut Scanner) -> bool {
    let opens = scanner.rest().starts_with(b"\\\\");
    if opens {
        scanner.take_line(Context::String);
    }
    opens
}
