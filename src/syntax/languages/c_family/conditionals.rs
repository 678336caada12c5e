//! `#if` groups that cut through a statement, which no grammar can parse.

use std::ops::Range;

use crate::syntax::Language;
use crate::syntax::lexis::{Scan, TokenKind};

/// The tokens outside comments and directives with their offsets, and the bytes to blank out.
#[derive(Default)]
pub(super) struct Flattened<'a> {
    pub tokens: Vec<(usize, &'a str)>,
    pub hidden: Vec<Range<usize>>,
}

/// An `#if` that is still open.
struct Group {
    /// Each directive, with the number of tokens before it.
    directives: Vec<(Range<usize>, usize)>,
    is_dead: bool,
}

impl<'a> Flattened<'a> {
    /// Of a group whose branches are not whole statements, only one branch is kept.
    pub fn of(text: &'a str) -> Self {
        let (scan, mut code) = (Scan::new(Language::Cpp, text), Self::default());
        let (mut groups, mut directive_end): (Vec<Group>, usize) = (Vec::new(), 0);
        for token in scan.tokens().filter(|it| it.kind != TokenKind::Comment) {
            let (start, word) = (token.bytes.start, &text[token.bytes]);
            if start < directive_end {
                continue;
            } else if word != "#" {
                code.tokens.push((start, word));
                continue;
            }
            let mut ends = text[start..].match_indices('\n').map(|(at, _)| start + at);
            let end = ends.find(|end| !text[..*end].trim_end_matches('\r').ends_with('\\'));
            directive_end = end.unwrap_or(text.len());
            // A comment that starts on the line may run on below it.
            let comment = scan
                .passage_at(directive_end)
                .map_or(directive_end, |it| it.bytes.start.max(start));
            let (line, place) =
                (text[start + 1..comment].trim(), (start..comment, code.tokens.len()));
            if line.starts_with("if") {
                groups.push(Group { directives: vec![place], is_dead: line == "if 0" });
            } else if let Some(group) =
                groups.last_mut().filter(|_| line.starts_with("el") || line.starts_with("endif"))
            {
                group.directives.push(place);
                groups
                    .pop_if(|_| line.starts_with("endif"))
                    .into_iter()
                    .for_each(|it| code.close(&it));
            }
        }
        code
    }

    fn close(&mut self, group: &Group) {
        let directives = &group.directives;
        let branches = || directives.windows(2).map(|pair| pair[0].1..pair[1].1);
        let follows_statement =
            |at: usize| at == 0 || matches!(self.tokens[at - 1].1, ";" | "{" | "}" | ":");
        let is_whole = |branch: Range<usize>| {
            let words = || self.tokens[branch.clone()].iter().map(|it| it.1);
            let depth = |word: &str| {
                i64::from(matches!(word, "{" | "(")) - i64::from(matches!(word, "}" | ")"))
            };
            words().next() != Some("else")
                && (branch.is_empty() || follows_statement(branch.end))
                && words().map(depth).sum::<i64>() == 0
        };
        if follows_statement(directives[0].1) && branches().all(is_whole) {
            return;
        }
        let kept = usize::from(group.is_dead && directives.len() > 2);
        let (first, last) = (&directives[0], &directives[directives.len() - 1]);
        self.hidden.extend([
            first.0.start..directives[kept].0.end,
            directives[kept + 1].0.start..last.0.end,
        ]);
        self.tokens.truncate(directives[kept + 1].1);
        self.tokens.drain(first.1..directives[kept].1);
    }
}
