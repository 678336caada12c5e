//! PHP's heredocs and interpolation, and the text outside its tags.

use memchr::{memchr3, memmem};

use crate::syntax::lexis::holes::{heredoc_tag, leading, starts_name};
use crate::syntax::lexis::{
    BlockComment, Close, Context, Hook, Lexis, Literal, Margin, Quote, Scanner, Words,
};

pub static LEXIS: Lexis = Lexis {
    line_comments: &["//", "#"],
    block_comment: Some(BlockComment::FLAT),
    quotes: &[
        Quote::new("\"").multiline().with_holes(VARIABLES),
        Quote::new("`").multiline().with_holes(VARIABLES),
        Quote::new("'").multiline(),
    ],
    special: Some(Hook { starts: b"?<#/", scan }),
    has_docstrings: false,
    words: Words { keywords_ignore_case: true, ..Words::PLAIN },
    keywords: "abstract and array as break callable case catch class clone const continue declare \
        default die do echo else elseif empty enddeclare endfor endforeach endif endswitch \
        endwhile eval exit extends false final finally fn for foreach function global goto if \
        implements include include_once instanceof insteadof interface isset list match namespace \
        new null or print private protected public readonly require require_once return static \
        switch throw trait true try unset use var while xor yield",
};

const VARIABLES: Hook = Hook { starts: b"${", scan: variable };

fn scan(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        rest if matches!(scanner.before(), [] | [0xef, 0xbb, 0xbf]) && !is_fragment(rest) => {
            outside_tags(scanner)
        }
        [b'?', b'>', ..] | [b'<', b'?', b'p', b'h', b'p', ..] => outside_tags(scanner),
        [b'#', b'[', ..] => scanner.advance(1),
        [b'#', ..] | [b'/', b'/', ..] => line_comment(scanner),
        [b'<', b'<', b'<', ..] => return heredoc(scanner),
        _ => return false,
    }
    true
}

/// A piece of code, such as one method, has no opening tag.
fn is_fragment(text: &[u8]) -> bool {
    !text.trim_ascii_start().starts_with(b"<")
        && [&b"<?php"[..], b"<?="].iter().all(|tag| memmem::find(text, tag).is_none())
}

/// Takes the text up to the end of the next opening tag.
fn outside_tags(scanner: &mut Scanner) {
    let rest = scanner.rest();
    let end = memmem::find_iter(rest, b"<?").find_map(|at| match &rest[at + 2..] {
        [b'=', ..] => Some(at + 3),
        [next, ..] if next.is_ascii_whitespace() => Some(at + 2),
        after => after.get(..3)?.eq_ignore_ascii_case(b"php").then_some(at + 5),
    });
    scanner.take(end.unwrap_or(usize::MAX), Context::Text);
}

/// A closing tag ends it too.
fn line_comment(scanner: &mut Scanner) {
    let (rest, mut length) = (scanner.rest(), 0);
    while let Some(found) = memchr3(b'\n', b'\r', b'?', &rest[length..]) {
        length += found;
        if rest[length] != b'?' || rest[length..].starts_with(b"?>") {
            return scanner.take(length, Context::Comment);
        }
        length += 1;
    }
    scanner.take(usize::MAX, Context::Comment);
}

fn heredoc(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let head = 3 + leading(&rest[3..], b' ');
    let Some((length, tag)) = heredoc_tag(&rest[head..]) else { return false };
    let holes = (rest[head] != b'\'').then_some(VARIABLES);
    let heredoc = Literal::until(scanner.at(), Close::Line(tag, Margin::IndentationAndCode), holes);
    scanner.open_literal(heredoc, head + length);
    true
}

/// `{$code}`, `${code}`, `$name` or `$name->property`.
fn variable(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        [b'{', b'$', ..] => scanner.open_hole(1, b'}', None),
        [b'$', b'{', ..] => scanner.open_hole(2, b'}', None),
        [b'$', first, ..] if starts_name(*first) => {
            scanner.take_name(1);
            if matches!(scanner.rest(), [b'-', b'>', first, ..] if starts_name(*first)) {
                scanner.take_name(2);
            }
        }
        _ => return false,
    }
    true
}
