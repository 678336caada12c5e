//! Finds `CREATE` statements among the tokens. No grammar reads all of SQL's dialects, and these
//! statements look alike in all of them.

use std::ops::Range;

use crate::syntax::budget::Budget;
use crate::syntax::extract::{Extracted, MAX_DEFINITIONS, RawDefinition};
use crate::syntax::lexis::{Scan, Token, TokenKind};
use crate::syntax::names::{Name, is_word};
use crate::syntax::{Code, Kind};

/// Between `CREATE` and what it creates, as in ``OR REPLACE DEFINER=`a`@`b` SQL SECURITY INVOKER``.
const MOST_MODIFIERS: usize = 20;
/// In a table's list, these start something other than a column.
const CONSTRAINTS: &str =
    "constraint primary foreign unique check key index fulltext spatial like exclude period";
/// At the left margin, these start the next statement even without a `;`.
const STATEMENTS: &str = "create alter drop insert grant go delimiter";

pub(super) fn find(code: &Code, _: &Budget) -> Extracted {
    let scan = Scan::new(code.language, code.text());
    let tokens = scan.tokens().filter(|token| token.kind != TokenKind::Comment).collect();
    let mut script = Script { text: code.text(), tokens, found: Vec::new() };
    let mut at = 0;
    while at < script.tokens.len() && script.found.len() < MAX_DEFINITIONS {
        at = script.creation(at).unwrap_or(at) + 1;
    }
    Extracted { is_cut: at < script.tokens.len(), found: script.found, ..Extracted::default() }
}

struct Script<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    found: Vec<RawDefinition>,
}

impl<'a> Script<'a> {
    /// Empty past the end.
    fn token(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.bytes.clone()])
    }

    fn is(&self, at: usize, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.token(at)))
    }

    fn before(&self, at: usize) -> &'a str {
        &self.text[..self.tokens[at].bytes.start]
    }

    fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].bytes.start..self.tokens[last].bytes.end
    }

    /// Records what the statement at `start` creates, and gives its last token.
    fn creation(&mut self, start: usize) -> Option<usize> {
        if !self.is(start, "create") || (start > 0 && self.is(start - 1, "grant revoke show ,")) {
            return None;
        }
        let mut modifiers =
            (start + 1..start + MOST_MODIFIERS).take_while(|at| !self.is(*at, "; as on create"));
        let (keyword, kind) = modifiers.find_map(|at| Some((at, kind_of(self.token(at))?)))?;
        let first = (keyword + 1..).find(|at| !self.is(*at, "if not exists concurrently body"))?;
        let (mut name, after) = self.name(first).filter(|_| !self.is(first, "on"))?;
        let is_package = self.is(keyword, "package") || self.is(keyword + 1, "body");
        let is_routine = kind.is_callable();
        let last = if is_package { self.package(after) } else { self.end(after - 1, is_routine) };
        if is_routine {
            // With an owner it would count as a method.
            name.owner.clear();
        }
        self.found.push(RawDefinition::new(name, kind, self.bytes(start, last)));
        if self.is(keyword, "table") && self.token(after) == "(" {
            self.columns(after, last);
        }
        Some(last)
    }

    /// The name `a.b`, `"a"."b"` or `[a].[b]` that starts at a token, and the token after it.
    fn name(&self, first: usize) -> Option<(Name, usize)> {
        let start = self.tokens.get(first)?.bytes.start;
        let (mut parts, mut at) = (Vec::new(), start);
        loop {
            let rest = &self.text[at..];
            let (margin, length) = match rest.chars().next()? {
                '[' => (1, crate::text::head(&rest[1..], 256).find(']')?),
                quote @ ('"' | '`') => (1, crate::text::head(&rest[1..], 256).find(quote)?),
                _ => {
                    (0, rest.find(|c| !is_word(c) && !matches!(c, '@' | '#')).unwrap_or(rest.len()))
                }
            };
            parts.push(at + margin..at + margin + length);
            at += length + 2 * margin;
            if !self.text[at..].starts_with('.') {
                break;
            }
            at += 1;
        }
        let own = parts.pop()?;
        let owner = parts.pop().map_or("", |part| &self.text[part]).to_owned();
        let after = self.tokens.partition_point(|token| token.bytes.start < at);
        Some((Name { owner, ..Name::new(&self.text[own.clone()], own.start)? }, after))
    }

    /// The last token of the statement whose name ends at `last`.
    fn end(&self, mut last: usize, is_routine: bool) -> usize {
        // Open `BEGIN`s and `CASE`s, and whether declarations have begun that a `BEGIN` will follow.
        let (mut depth, mut is_declaring) = (0_usize, false);
        let (mut brackets, mut has_query) = (0_usize, false);
        while let Some(token) = self.tokens.get(last + 1) {
            let (at, rest) = (last + 1, &self.text[token.bytes.start..]);
            let is_at_margin = self.before(at).ends_with('\n');
            let ends_batch = is_at_margin && self.is(at, "go / delimiter");
            if ends_batch
                || (is_at_margin
                    && depth == 0
                    && self.is(at, if is_routine { "create" } else { STATEMENTS }))
            {
                return last;
            }
            last = at;
            brackets += usize::from(token.kind == TokenKind::Open);
            brackets = brackets.saturating_sub(usize::from(token.kind == TokenKind::Close));
            has_query |= self.is(at, "select");
            if let Some(length) =
                dollar_quoted(rest).filter(|_| is_routine && !self.is(at - 1, "end"))
            {
                last =
                    self.tokens.partition_point(|it| it.bytes.start < token.bytes.start + length)
                        - 1;
                is_declaring = false;
            } else if self.token(at) == ";" && depth == 0 && !is_declaring {
                return at;
            } else if is_routine
                && self.is(at, "begin case")
                && !self.is(at - 1, "end")
                && !self.is(at + 1, "tran transaction ;")
            {
                depth += 1;
                is_declaring &= self.is(at, "case");
            } else if is_routine && self.is(at, "end") && !self.is(at + 1, "if loop while repeat") {
                depth = depth.saturating_sub(1);
            } else if is_routine
                && depth + brackets == 0
                && !has_query
                && self.starts_declarations(at)
            {
                is_declaring = true;
            } else if is_routine
                && depth == 0
                && self.is(at - 1, "end")
                && (rest.starts_with("//") || rest.starts_with("$$"))
            {
                // MySQL's own delimiter.
                return self.tokens.partition_point(|it| it.bytes.start < token.bytes.start + 2)
                    - 1;
            }
        }
        last
    }

    /// Whether declarations may follow this word of a routine's head, so that a `;` does not end it.
    /// They do not in `AS 'body'`, `AS (a + 1)`, `NEW TABLE AS added` or `a IS NULL`.
    fn starts_declarations(&self, at: usize) -> bool {
        let next = self.tokens.get(at + 1).map(|token| token.kind);
        self.is(at, "as is declare")
            && !matches!(next, Some(TokenKind::String | TokenKind::Open))
            && !self.is(at - 1, "table old new")
            && !self.is(at + 1, "null not distinct true false")
    }

    /// Records the routines of a package from token `at` on, and gives its last token.
    fn package(&mut self, mut at: usize) -> usize {
        while at < self.tokens.len()
            && !(self.before(at).ends_with('\n') && self.is(at, "create go /"))
        {
            let is_routine = self.is(at, "function procedure");
            if let Some((name, after)) = is_routine.then(|| self.name(at + 1)).flatten() {
                let last = self.end(after - 1, true);
                self.found.push(RawDefinition::new(name, Kind::Function, self.bytes(at, last)));
                at = last;
            }
            at += 1;
        }
        at - 1
    }

    fn columns(&mut self, open: usize, last: usize) {
        let (mut first, mut depth) = (open + 1, 0_usize);
        for at in open + 1..=last {
            let is_closing = depth == 0 && self.token(at) == ")";
            if is_closing || (depth == 0 && self.token(at) == ",") {
                let name = self.name(first).filter(|_| first < at && !self.is(first, CONSTRAINTS));
                let column = name.map(|(name, _)| {
                    RawDefinition::new(name, Kind::Field, self.bytes(first, at - 1))
                });
                self.found.extend(column);
                first = at + 1;
            }
            match self.tokens[at].kind {
                _ if is_closing => return,
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}

fn kind_of(keyword: &str) -> Option<Kind> {
    Some(match &*keyword.to_ascii_lowercase() {
        "table" | "view" => Kind::Struct,
        "type" | "domain" => Kind::Type,
        "function" | "procedure" | "proc" | "trigger" | "aggregate" => Kind::Function,
        "index" | "sequence" => Kind::Constant,
        "schema" | "package" => Kind::Module,
        _ => return None,
    })
}

/// The length of the `$tag$ ... $tag$` that `text` starts with.
fn dollar_quoted(text: &str) -> Option<usize> {
    let after = text.strip_prefix('$')?.trim_start_matches(|c: char| c.is_alphabetic() || c == '_');
    let tag = &text[..text.len() - after.strip_prefix('$')?.len()];
    Some(text[tag.len()..].find(tag).map_or(text.len(), |length| length + 2 * tag.len()))
}
