//! Elixir's blocks.

use crate::syntax::check::{Check, Mark, Source};

pub const CHECK: Check = Check { marks, ..Check::BRACKETS };

fn marks<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    let marks =
        source.tokens.iter().enumerate().filter_map(|(index, token)| match source.of(token) {
            "do" | "fn" | "end" if is_name(source, index) => None,
            "do" | "fn" => Some(Mark::open(source, index, "end")),
            "end" => Some(Mark::close(source, index)),
            _ => Mark::bracket(source, token),
        });
    marks.collect()
}

/// As in `do: value`, `:end` and `range.end`.
fn is_name(source: &Source, index: usize) -> bool {
    (source.at(index + 1) == ":" && source.is_attached(index + 1))
        || (matches!(source.before(index), ":" | ".") && source.is_attached(index))
}
