//! A definition among its neighbours: the separators, comments and blank lines that go with it.

use std::ops::Range;

use anyhow::{Error, anyhow};

use super::source::{Source, outermost};
use crate::syntax::lexis::{Token, TokenKind};
use crate::syntax::{Definition, Kind, lines_in_strings};
use crate::text::{clip, indent};

/// A comment at the top of a file with one of these is a notice, however many lines it has.
const NOTICES: [&str; 5] = ["copyright", "spdx-", "licensed", "@license", "do not edit"];
/// Editors and formatters read these in any language.
const PRAGMAS: [&str; 8] = [
    "-*-",
    " vim:",
    "@generated",
    "#region",
    "#endregion",
    "// mark:",
    "clang-format o",
    "@formatter:",
];

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub source: &'a Source<'a>,
    pub definition: &'a Definition,
    pub all: &'a [Definition],
    /// Its text, without the separators below.
    pub start: usize,
    pub end: usize,
    /// The offsets of the commas that part it from its neighbours in a list.
    pub comma_before: Option<usize>,
    pub comma_after: Option<usize>,
    /// The offset of a `;` that ends the list of which it is the last.
    pub terminator: Option<usize>,
}

/// What lies on one side of a definition.
pub struct Side {
    pub blank_lines: u32,
    /// Whether the next line with text is at its depth, and does not open or close its block.
    pub has_sibling: bool,
}

/// Brackets that give their keyword to each definition in them.
pub struct Group<'a> {
    pub keyword: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Site<'a> {
    pub fn new(source: &'a Source<'a>, definition: &'a Definition, all: &'a [Definition]) -> Self {
        let Range { start, mut end } = definition.bytes;
        let is_directive = definition.kind == Kind::Macro && source.text[start..].starts_with('#');
        let sign = |token: Option<&Token>, sign: &str| {
            token.filter(|it| source.spelled(it) == sign && !is_directive).map(|it| it.bytes.start)
        };
        let semicolon = sign(source.before(end), ";").or_else(|| {
            let next = sign(source.after(end), ";");
            next.filter(|at| source.text[end..*at].trim_matches([' ', '\t']).is_empty())
        });
        let comma_after = sign(source.after(end), ",");
        // A statement of Python may end with a comma.
        let comma_before = sign(source.before(start), ",").filter(|at| {
            source.is_one_line(*at..start)
                || semicolon.or(comma_after).is_some()
                || source.opener(start).is_some()
        });
        let ends_variants =
            definition.kind == Kind::Variant && source.language.editing().semicolon_ends_variants;
        let terminator = semicolon.filter(|_| comma_before.is_some() || ends_variants);
        if let Some(last) = terminator.and_then(|at| source.before(at)) {
            end = last.bytes.end;
        }
        let end = after_heredocs(source, end);
        Self { source, definition, all, start, end, comma_before, comma_after, terminator }
    }

    /// The statement that the definition is a part of, as a place to put code beside.
    pub fn widened(&self, bytes: Range<usize>) -> Self {
        let Range { start, end } = bytes;
        Self { start, end, comma_before: None, comma_after: None, terminator: None, ..*self }
    }

    /// With the prefaces above it, and the annotations above those.
    pub fn with_prefaces(&self) -> Self {
        let (source, mut start) = (self.source, self.start);
        while let Some(last) = source.before(start) {
            let from = source.opener(last.bytes.start).filter(|_| source.spelled(last) == ")");
            let line = source.line_start(from.unwrap_or(last).bytes.start);
            let tokens = source.code_in(line..start);
            let words: Vec<&str> =
                outermost(tokens).into_iter().map(|it| source.spelled(it)).collect();
            let is_preface = match words[..] {
                [word, "(", ")"] => source.language.editing().prefaces.contains(&word),
                ["@", _] | ["@", _, "(", ")"] => start < self.start,
                _ => false,
            };
            if !is_preface {
                break;
            }
            start = tokens[0].bytes.start;
        }
        Self { start, ..*self }
    }

    pub fn tokens(&self) -> &'a [Token] {
        self.source.code_in(self.start..self.end)
    }

    pub fn previous(&self) -> Option<&'a Token> {
        self.source.before(self.start)
    }

    pub fn next(&self) -> Option<&'a Token> {
        self.source.after(self.end)
    }

    /// The code before it on its first line.
    pub fn prefix(&self) -> &'a [Token] {
        self.source.code_in(self.source.line_start(self.start)..self.start)
    }

    /// The code after it on its last line, separators included.
    pub fn suffix(&self) -> &'a [Token] {
        self.source.code_in(self.end..self.line_end())
    }

    pub fn line_end(&self) -> usize {
        self.source.line_end(self.end)
    }

    /// Where it ends with the separator on its last line.
    pub fn separated_end(&self) -> usize {
        let separator = self.terminator.or(self.comma_after).filter(|at| *at < self.line_end());
        separator.map_or(self.end, |at| at + 1)
    }

    pub fn starts_line(&self) -> bool {
        self.source.starts_line(self.start)
    }

    pub fn ends_line(&self) -> bool {
        self.source.ends_line(self.separated_end())
    }

    pub fn has_own_lines(&self) -> bool {
        self.starts_line() && self.ends_line()
    }

    pub fn margin(&self) -> &'a str {
        self.source.margin(self.start)
    }

    pub fn is_in_list(&self) -> bool {
        self.comma_before.or(self.comma_after).or(self.terminator).is_some()
    }

    pub fn is_variant(&self) -> bool {
        self.definition.kind == Kind::Variant
    }

    /// Whether nothing of its own follows its text, as the type does in Go's `a, b int`.
    pub fn is_closed(&self) -> bool {
        let source = self.source;
        self.suffix().first().is_none_or(|next| {
            next.kind == TokenKind::Close || matches!(source.spelled(next), "," | ";")
        }) || matches!(source.word(self.tokens().last()), ";" | "}") && !self.is_held()
    }

    /// Whether it is one name of `a, b = 1, 2`, whose value stands elsewhere.
    pub fn has_value_elsewhere(&self) -> bool {
        let words = self.tokens().iter().filter(|it| it.kind == TokenKind::Word);
        !self.is_variant()
            && words.count() == 1
            && !self.source.words(self.tokens()).contains(&"=")
            && self
                .source
                .words(self.suffix())
                .iter()
                .take_while(|it| **it != ";")
                .any(|it| *it == "=")
    }

    /// The other names that its text defines, and that are no members of it.
    pub fn partners(&self) -> Vec<&'a str> {
        let (source, own) = (self.source, self.definition);
        // The struct of `struct conf { … } settings;`, and the variants of `enum { … } mode;`.
        let is_partner = |it: &&Definition| {
            own.bytes.start <= it.bytes.start
                && it.bytes.end <= own.name_bytes.start
                && is_value_or_alias(own.kind)
                && (it.kind.is_type() || (it.kind == Kind::Variant && own.kind != Kind::Type))
        };
        let mut names: Vec<&str> = self.all.iter().filter(is_partner).map(|it| &*it.name).collect();
        let tokens = outermost(self.tokens());
        let word = |at: usize| source.word(tokens.get(at).copied());
        let is_name = |at: usize| tokens.get(at).is_some_and(|it| it.kind == TokenKind::Word);
        let assigns = |at: usize| word(at) == "=" && !matches!(word(at + 1), "=" | ">" | "~");
        let Some(name) = tokens.iter().position(|it| it.bytes.end >= own.name_bytes.end) else {
            return names;
        };
        // `a = b.c = 1`
        let target_end = (name + 2..).find(|at| !is_name(*at) && word(*at) != ".").unwrap_or(0);
        if assigns(name + 1) && is_name(target_end - 1) && assigns(target_end) {
            names.push(word(target_end - 1));
        }
        if is_value_or_alias(own.kind) && own.kind != Kind::Type {
            // `a, self.b = pair`
            if word(name + 1) == "," || (name > 0 && word(name - 1) == ",") {
                let targets =
                    self.tokens().array_windows().take_while(|[it, _]| source.spelled(it) != "=");
                let targets = targets
                    .filter(|[it, next]| it.kind == TokenKind::Word && source.spelled(next) != ".");
                names.extend(targets.map(|[it, _]| source.spelled(it)));
            }
            // `let a = 1, b = 2`
            let later =
                (name + 2..tokens.len()).filter(|at| word(at - 1) == "," && assigns(at + 1));
            names.extend(later.filter(|at| is_name(*at)).map(word));
        }
        // `var users = exports.users = []` defines one name.
        names.retain(|it| *it != own.name);
        names
    }

    pub fn group(&self) -> Option<Group<'a>> {
        let (source, groups) = (self.source, self.source.language.editing().groups.as_ref()?);
        let opener = source.opener(self.start).filter(|it| source.spelled(it) == "(")?;
        let keyword = source.before(opener.bytes.start)?;
        let bytes = keyword.bytes.start..source.closer(self.start)?.bytes.end;
        let keyword = source.spelled(keyword);
        groups.keywords.contains(&keyword).then_some(Group { keyword, bytes })
    }

    /// Where the first line of the comments that belong to it starts, or else its own first line.
    pub fn top(&self) -> usize {
        let (source, own) = (self.source, self.source.line_start(self.start));
        let highest = match self.start == self.definition.bytes.start {
            true => source.lines.range(self.definition.comment_line, 0).start,
            false => 0,
        };
        let (mut top, pragmas) = (own, source.language.editing().pragmas);
        for comment in source.comments_in(highest..own).iter().rev() {
            let (start, end) = (comment.bytes.start, comment.bytes.end);
            let text = source.spelled(comment).to_ascii_lowercase();
            let is_attached = source.line_end(end) + 1 >= top
                && source.starts_line(start)
                && source.ends_line(end);
            if !is_attached
                || text.starts_with("#!")
                || (PRAGMAS.iter().chain(pragmas).any(|pragma| text.contains(pragma))
                    && (source.is_one_line(start..end) || source.is_at_top(start)))
            {
                break;
            }
            if source.is_at_top(start) && NOTICES.iter().any(|notice| text.contains(notice)) {
                // A block comment is a notice by itself; line comments make one together.
                let is_block = !source.is_one_line(start..end) || text.ends_with("*/");
                return if is_block { top } else { own };
            }
            top = source.line_start(start);
        }
        top
    }

    pub fn above(&self) -> Side {
        self.side((1..self.source.lines.number_at(self.top())).rev())
    }

    pub fn below(&self) -> Side {
        self.side(self.last_line() + 1..=self.source.lines.count())
    }

    pub fn last_line(&self) -> u32 {
        self.source.lines.number_at(self.end.saturating_sub(1))
    }

    pub fn shares_its_line(&self) -> Error {
        self.refusal("shares its line with other code")
    }

    /// `why` is the rest of a sentence that starts with the definition's name.
    pub fn refusal(&self, why: &str) -> Error {
        anyhow!(
            "{} {why}. Nothing was changed. Use string_replace.",
            clip(&self.definition.name, 100)
        )
    }

    /// Whether it is the type or the value of another definition, as in `typedef struct a {} b;`.
    fn is_held(&self) -> bool {
        let parent = self.definition.parent.and_then(|at| self.all.get(at as usize));
        parent.is_some_and(|parent| parent.name_bytes.start >= self.end)
    }

    fn side(&self, numbers: impl Iterator<Item = u32>) -> Side {
        let mut lines = numbers.map(|number| self.source.lines.get(number)).peekable();
        let blank = std::iter::from_fn(|| lines.next_if(|line| line.trim().is_empty()));
        let blank_lines = blank.count() as u32;
        let has_sibling =
            lines.next().is_some_and(|it| indent::of(it).len() >= self.margin().len());
        Side { blank_lines, has_sibling }
    }
}

impl Source<'_> {
    /// Whether no code, but for an opening tag, comes before `offset`.
    fn is_at_top(&self, offset: usize) -> bool {
        self.code_in(0..offset).iter().all(|token| token.kind == TokenKind::Text)
    }
}

fn is_value_or_alias(kind: Kind) -> bool {
    matches!(kind, Kind::Constant | Kind::Variable | Kind::Field | Kind::Type)
}

/// A heredoc's body follows the statement that opens it.
fn after_heredocs(source: &Source, mut end: usize) -> usize {
    let last_line = source.code_in(source.line_start(end)..end);
    if last_line
        .iter()
        .any(|it| it.kind == TokenKind::String && source.spelled(it).starts_with("<<"))
    {
        let in_strings = lines_in_strings(source.language, source.text);
        let mut line = source.lines.number_at(end - 1);
        // Those lines count from 0, so this asks about the next one.
        while in_strings.binary_search(&(line as usize)).is_ok() {
            line += 1;
            end = source.line_end(source.lines.range(line, line).start);
        }
    }
    end
}
