//! Lua's blocks.

use crate::syntax::check::{Check, Mark, Source, slips};

pub const CHECK: Check =
    Check { marks, suspicions: &[slips::dangling_operator], ..Check::BRACKETS };

fn marks<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    let marks =
        source.tokens.iter().enumerate().filter_map(|(index, token)| match source.of(token) {
            "function" | "if" | "do" => Some(Mark::open(source, index, "end")),
            "repeat" => Some(Mark::open(source, index, "until")),
            "end" | "until" => Some(Mark::close(source, index)),
            _ => Mark::bracket(source, token),
        });
    marks.collect()
}
