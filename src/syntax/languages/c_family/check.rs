//! What is certain in C and C++, where a macro may stand for anything.

use crate::syntax::check::{Check, Fault, Mark, Source, pairs, slips};
use crate::syntax::lexis::TokenKind;

pub const CHECK: Check = Check {
    parser: None,
    has_directives: true,
    marks,
    guesses: false,
    rules: &[slips::unpaired_in_conditions, unpaired_in_macros, |source| {
        slips::try_without(source, "catch")
    }],
    suspicions: &[slips::dangling_operator, slips::missing_semicolon],
};

/// A macro that opens a block, with none to close it, leaves that to the code. Then the code's
/// brackets need not pair.
fn marks<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    match code_pairs(source) || lone_macros(source).is_empty() {
        true => pairs::brackets(source),
        false => Vec::new(),
    }
}

fn unpaired_in_macros(source: &Source) -> Vec<Fault> {
    if code_pairs(source) { lone_macros(source) } else { Vec::new() }
}

/// The macros whose brackets do not pair, unless one that opens is met by one that closes.
fn lone_macros(source: &Source) -> Vec<Fault> {
    let (mut opening, mut closing) = (Vec::new(), Vec::new());
    for directive in source.directives.iter().filter(|directive| directive.name == "define") {
        let Some(fault) = pairs::unpaired_among(source, &directive.arguments).into_iter().next()
        else {
            continue;
        };
        let net: isize = directive.arguments.iter().map(|token| depth_change(token.kind)).sum();
        match net {
            1.. => opening.push(fault),
            ..0 => closing.push(fault),
            // `} else {` goes between two others.
            0 => {}
        }
    }
    match (opening.is_empty(), closing.is_empty()) {
        (false, false) => Vec::new(),
        _ => opening.into_iter().chain(closing).collect(),
    }
}

fn code_pairs(source: &Source) -> bool {
    source.tokens.iter().map(|token| depth_change(token.kind)).sum::<isize>() == 0
}

fn depth_change(kind: TokenKind) -> isize {
    isize::from(kind == TokenKind::Open) - isize::from(kind == TokenKind::Close)
}
