//! A caller's pattern, compiled: by ripgrep's engine, or by a backtracking one for look-around.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use fancy_regex::{CompileError, Expr};
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};

use super::requirement;
use crate::index::grams::Requirement;
use crate::text::{Lines, echo};
use crate::work::parallel;

const LONGEST: usize = 10_000;
pub(super) const LARGEST_COMPILED: usize = 20 << 20;
const DEEPEST: u32 = 100;
/// The backtracking engine spends a step or more on each byte, so a longer text gets more steps.
const SHORT_TEXT: usize = 50_000;
const STEPS_IN_SHORT_TEXT: usize = 1_000_000;
const STEPS_IN_LONG_TEXT: usize = 40_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub is_literal: bool,
    pub ignores_case: bool,
    /// A pattern that names a line break spans lines without this.
    pub spans_lines: bool,
}

pub struct Pattern {
    engine: Arc<Engine>,
    /// The pattern may take minutes over one long text. Neither engine can be interrupted, so such a
    /// search gets a thread that can be abandoned.
    may_be_slow: bool,
    pub requirement: Requirement,
    spans_lines: bool,
    names_carriage_return: bool,
}

enum Engine {
    Plain(RegexMatcher),
    Fancy(Box<Fancy>),
}

struct Fancy {
    for_short: fancy_regex::Regex,
    for_long: fancy_regex::Regex,
}

impl Fancy {
    fn for_text(&self, text: &str) -> &fancy_regex::Regex {
        if text.len() <= SHORT_TEXT { &self.for_short } else { &self.for_long }
    }
}

/// A line that a match touches, and the byte of that line where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: u32,
    pub column: usize,
}

#[derive(Debug, Default)]
pub struct Matches {
    pub lines: Vec<Line>,
    /// The backtracking engine gave up somewhere, so matches may be missing.
    pub gave_up: bool,
}

impl Pattern {
    pub fn new(given: &str, options: Options) -> Result<Self> {
        ensure!(
            given.len() <= LONGEST,
            "the pattern is over the limit of {LONGEST} bytes. Search for part of it."
        );
        let unified = given.replace("\r\n", "\n");
        let source = if options.is_literal { regex_syntax::escape(&unified) } else { unified };
        let escapes =
            |letter: char| escaped(&source).any(|(is_escaped, c)| is_escaped && c == letter);
        let names_carriage_return =
            source.contains('\r') || escapes('r') || source.to_ascii_lowercase().contains("\\x0d");
        let spans_lines =
            options.spans_lines || names_line_break(&source) || source.starts_with("(?s)");
        let parsed = regex_syntax::ParserBuilder::new()
            .nest_limit(DEEPEST)
            .case_insensitive(options.ignores_case)
            .multi_line(true)
            .build()
            .parse(&source);
        let (engine, requirement) = match parsed {
            Ok(hir) => (Engine::plain(&source, options, spans_lines)?, requirement::of_plain(&hir)),
            Err(_) => Engine::fancy(&source, options, spans_lines).map_err(|error| {
                anyhow!(
                    "{} is not a valid regular expression: {}. Escape its special characters, or set literal=true.",
                    echo(given, 200), echo(&error.to_string(), 200)
                )
            })?,
        };
        let may_be_slow =
            matches!(engine, Engine::Fancy(_)) || source.contains('{') || source.len() > 200;
        Ok(Self {
            engine: Arc::new(engine),
            may_be_slow,
            requirement,
            spans_lines,
            names_carriage_return,
        })
    }

    /// The first `most` lines with a match. `must_stop` is asked now and then.
    pub fn find(&self, text: &str, most: usize, must_stop: &dyn Fn() -> bool) -> Matches {
        let has_crlf = || memchr::memchr(b'\r', text.as_bytes()).is_some();
        let text: Cow<str> = match !self.names_carriage_return && has_crlf() {
            true => text.replace("\r\n", "\n").into(),
            false => text.into(),
        };
        if !self.may_be_slow || text.len() <= SHORT_TEXT {
            return self.engine.find(&text, self.spans_lines, most, must_stop);
        }
        let (engine, text, spans_lines) =
            (self.engine.clone(), text.into_owned(), self.spans_lines);
        parallel::abandonable(must_stop, move |is_abandoned| {
            engine.find(&text, spans_lines, most, is_abandoned)
        })
        .unwrap_or(Matches { lines: Vec::new(), gave_up: !must_stop() })
    }
}

/// Whether the pattern spells a capital letter. `\W` and `\p{Lu}` do not.
pub fn has_capital(pattern: &str, is_literal: bool) -> bool {
    if is_literal {
        return pattern.contains(char::is_uppercase);
    }
    let mut characters = escaped(pattern).peekable();
    while let Some((is_escaped, character)) = characters.next() {
        match (is_escaped, character) {
            (true, 'p' | 'P' | 'x' | 'u')
                if characters.next().is_some_and(|(_, next)| next == '{') =>
            {
                characters.find(|(_, next)| *next == '}');
            }
            (false, _) if character.is_uppercase() => return true,
            _ => {}
        }
    }
    false
}

/// `[^\n]` does not count: it names a line break only to stay clear of it.
fn names_line_break(pattern: &str) -> bool {
    let (mut characters, mut is_excluding) = (escaped(pattern).peekable(), false);
    while let Some(next) = characters.next() {
        match next {
            (false, '[') => is_excluding |= characters.peek() == Some(&(false, '^')),
            (false, ']') => is_excluding = false,
            (true, 'n') | (_, '\n') if !is_excluding => return true,
            _ => {}
        }
    }
    false
}

/// Each character that is not an escaping backslash, and whether one stands before it.
fn escaped(pattern: &str) -> impl Iterator<Item = (bool, char)> {
    let mut characters = pattern.chars();
    std::iter::from_fn(move || match characters.next()? {
        '\\' => Some((true, characters.next()?)),
        plain => Some((false, plain)),
    })
}

impl Engine {
    fn find(
        &self,
        text: &str,
        spans_lines: bool,
        most: usize,
        must_stop: &dyn Fn() -> bool,
    ) -> Matches {
        let mut found = match self {
            Self::Plain(matcher) => find_plain(matcher, text, spans_lines, most),
            Self::Fancy(regex) if spans_lines => {
                find_fancy_across(regex.for_text(text), text, most, must_stop)
            }
            Self::Fancy(regex) => find_fancy(regex, text, most, must_stop),
        };
        found.lines.truncate(most);
        found
    }

    fn plain(source: &str, options: Options, spans_lines: bool) -> Result<Self> {
        let mut builder = RegexMatcherBuilder::new();
        builder
            .case_insensitive(options.ignores_case)
            .multi_line(true)
            .size_limit(LARGEST_COMPILED)
            .dfa_size_limit(LARGEST_COMPILED);
        builder
            .dot_matches_new_line(options.spans_lines)
            .line_terminator((!spans_lines).then_some(b'\n'));
        builder.build(source).map(Self::Plain).map_err(|error| match error.kind() {
            grep_regex::ErrorKind::NotAllowed(_) => {
                anyhow!("the pattern names a line break. Set multiline=true.")
            }
            _ => anyhow!(
                "the pattern cannot be compiled: {}. Simplify it.",
                echo(&error.to_string(), 200)
            ),
        })
    }

    fn fancy(
        source: &str,
        options: Options,
        spans_lines: bool,
    ) -> Result<(Self, Requirement), fancy_regex::Error> {
        let tree = Expr::parse_tree(source)?.expr;
        if let Some(group) = missing_group(&tree) {
            return Err(CompileError::InvalidBackref(group).into());
        }
        let mut builder = fancy_regex::RegexBuilder::new(source);
        builder.case_insensitive(options.ignores_case).multi_line(spans_lines);
        builder.dot_matches_new_line(options.spans_lines).delegate_size_limit(LARGEST_COMPILED);
        let for_short = builder.backtrack_limit(STEPS_IN_SHORT_TEXT).build()?;
        let for_long = builder.backtrack_limit(STEPS_IN_LONG_TEXT).build()?;
        Ok((Self::Fancy(Box::new(Fancy { for_short, for_long })), requirement::of_fancy(&tree)))
    }
}

/// A group that a condition such as `(?(1)a|b)` names and the pattern lacks. The engine would
/// accept that, and panic when it searches.
fn missing_group(tree: &Expr) -> Option<usize> {
    let (mut unseen, mut groups, mut highest) = (vec![tree], 0, 0);
    while let Some(part) = unseen.pop() {
        match part {
            Expr::Group(_) => groups += 1,
            Expr::BackrefExistsCondition { group, .. } => highest = highest.max(*group),
            _ => {}
        }
        unseen.extend(part.children_iter());
    }
    (highest > groups).then_some(highest)
}

fn find_plain(matcher: &RegexMatcher, text: &str, spans_lines: bool, most: usize) -> Matches {
    let mut lines = Vec::new();
    let sink = sinks::Bytes(|first, bytes| {
        let column = matcher.find(bytes).ok().flatten().map_or(0, |found| found.start());
        let columns = std::iter::once(column).chain(std::iter::repeat(0));
        let touched = bytes.split_inclusive(|&byte| byte == b'\n').zip(first as u32..).zip(columns);
        lines.extend(touched.take(most).map(|((_, number), column)| Line { number, column }));
        Ok(lines.len() < most)
    });
    let mut searcher = SearcherBuilder::new().multi_line(spans_lines).bom_sniffing(false).build();
    let gave_up = searcher.search_slice(matcher, text.as_bytes(), sink).is_err();
    Matches { lines, gave_up }
}

fn find_fancy(regex: &Fancy, text: &str, most: usize, must_stop: &dyn Fn() -> bool) -> Matches {
    let mut found = Matches::default();
    for (line, number) in text.split_terminator('\n').zip(1..) {
        if found.lines.len() == most || must_stop() {
            break;
        }
        match regex.for_text(line).find(line) {
            Ok(first) => {
                found.lines.extend(first.map(|first| Line { number, column: first.start() }))
            }
            Err(_) => found.gave_up = true,
        }
    }
    found
}

fn find_fancy_across(
    regex: &fancy_regex::Regex,
    text: &str,
    most: usize,
    must_stop: &dyn Fn() -> bool,
) -> Matches {
    let (lines, mut found) = (Lines::new(text), Matches::default());
    for next in regex.find_iter(text) {
        let Ok(next) = next else { return Matches { gave_up: true, ..found } };
        let first = lines.number_at(next.start());
        let last = lines.number_at(next.end().saturating_sub(1)).max(first).min(lines.count());
        let unseen = found.lines.last().map_or(first, |seen| first.max(seen.number + 1));
        let column = |number| next.start().saturating_sub(lines.range(number, number).start);
        found.lines.extend(
            (unseen..=last).take(most).map(|number| Line { number, column: column(number) }),
        );
        if found.lines.len() >= most || must_stop() {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_must_name_a_group_that_exists() {
        for source in ["(?(1))", "(a)?(?(2)b|c)", "(?=(?(<9>)a))"] {
            assert!(Pattern::new(source, Options::default()).is_err(), "{source}");
        }
        let sound = Pattern::new("^(a)?(?(1)b|c)", Options::default()).unwrap();
        assert_eq!(sound.find("ab\nac\nc\n", 9, &|| false).lines.len(), 2);
    }
}
