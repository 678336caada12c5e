//! Putting code before or after a definition, with the blank lines and commas that it needs.

use anyhow::{Result, ensure};

use super::Draft;
use super::piece::{self, Parts};
use super::site::{Side, Site};
use super::source::{Source, depth, is_balanced};
use crate::syntax::Blocks;
use crate::syntax::lexis::TokenKind;
use crate::text::Splice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Before,
    After,
}

/// The likeliest reading first.
pub fn drafts(site: &Site, position: Position, code: &str) -> Result<Vec<Draft>> {
    let Some(code) = piece::as_member(code, site) else {
        let group = site.group().map_or(site.start..site.end, |group| group.bytes);
        return beside_statement(&site.widened(group), position, code);
    };
    if site.has_own_lines() {
        return on_own_lines(site, position, &code);
    }
    let scanned = Source::new(site.source.language, &code);
    let is_sibling_of_line = is_like_its_line(site, &scanned);
    // In a list whose commas start its lines, code with such a comma is a whole line of it.
    if let ([comma], []) = (site.prefix(), site.suffix())
        && is_sibling_of_line
        && site.comma_before.is_some()
    {
        return on_own_lines(&site.widened(comma.bytes.start..site.end), position, &code);
    }
    let is_enclosed = depth(site.prefix()) > 0 || site.is_variant() || is_in_list_of_lines(site);
    if is_enclosed && !is_sibling_of_line {
        return within_line(site, position, &scanned).map(|draft| vec![draft]);
    }
    let (prefix, suffix) = (site.prefix(), site.suffix());
    let start = prefix.first().map_or(site.start, |it| it.bytes.start);
    let end = suffix.last().map_or(site.end, |it| it.bytes.end);
    // After `class A:` or `public:`, the next line is not where the definition is.
    ensure!(
        is_sibling_of_line || !site.source.words(prefix).contains(&":"),
        site.shares_its_line()
    );
    beside_statement(&site.widened(start..end), position, &code)
}

/// Whether `code` starts as the definition's line does, where the definition itself does not.
pub fn is_like_its_line(site: &Site, code: &Source) -> bool {
    let (source, first) = (site.source, code.word(code.code.first()));
    !site.prefix().is_empty()
        && first == source.word(site.prefix().first())
        && (first != source.word(site.tokens().first())
            || code.words(&code.code).starts_with(&source.words(site.prefix())))
}

/// For a definition that is only a part of a statement, such as `b` in `int a, b;`.
fn beside_statement(statement: &Site, position: Position, code: &str) -> Result<Vec<Draft>> {
    let (source, tokens) = (statement.source, statement.tokens());
    let is_continued = |word: &str| matches!(word, "," | "=" | "(" | "[" | "." | "\\" | "&" | "|");
    let edges = [statement.previous(), tokens.first(), tokens.last(), statement.next()];
    let [previous, first, last, next] = edges.map(|it| source.word(it));
    let scanned = Source::new(source.language, code);
    ensure!(
        statement.has_own_lines()
            && is_balanced(tokens)
            && ![previous, last, scanned.word(scanned.code.last())].into_iter().any(is_continued)
            && ![first, next].into_iter().any(|it| matches!(it, "," | "." | "=" | "{" | ":")),
        statement.shares_its_line()
    );
    on_own_lines(statement, position, code)
}

fn on_own_lines(site: &Site, position: Position, code: &str) -> Result<Vec<Draft>> {
    let (source, fitted) = (site.source, piece::fit(code, site));
    let code = Source::new(source.language, &fitted);
    let draft = |splices, is_delicate| Draft {
        splices,
        reach: site.end..site.end,
        is_delicate,
        remarks: Vec::new(),
    };
    // Comments and decorators alone are meant for this very definition.
    if position == Position::Before && piece::is_preface(&code) {
        let start = source.line_start(site.start);
        return Ok(vec![draft(vec![insertion(start, format!("{fitted}\n"))], false)]);
    }
    let (parts, gap) = (Parts::of(&code), gap(site, &code));
    let placed = |text: &str| match position {
        Position::Before => insertion(
            site.top(),
            [&padding(site.above(), gap), text, &"\n".repeat(gap + 1)].concat(),
        ),
        Position::After => insertion(
            site.line_end(),
            [&"\n".repeat(gap + 1), text, &padding(site.below(), gap)].concat(),
        ),
    };
    let as_statement = || draft(vec![placed(&fitted)], false);
    let as_item = || match (position, site.terminator, site.comma_after) {
        (Position::After, Some(at), _) => {
            let comma = Splice { range: at..at + 1, text: ",".into() };
            draft(vec![comma, placed(&parts.with_separator(";"))], true)
        }
        (Position::After, _, Some(at)) if at < site.line_end() => {
            draft(vec![placed(&parts.with_separator(","))], true)
        }
        (Position::After, ..) => {
            let separator = if site.comma_after.is_some() { "" } else { parts.separator };
            draft(vec![insertion(site.end, ","), placed(&parts.with_separator(separator))], true)
        }
        (Position::Before, ..) => draft(vec![placed(&parts.with_separator(","))], true),
    };
    let ends_statement = parts.separator == ";";
    if site.is_in_list() && !code.code.is_empty() {
        let is_last = site.terminator.is_some();
        let is_copy = code.words(&code.code).starts_with(&source.words(site.tokens()));
        ensure!(!(is_last && is_copy), site.refusal("is in this list already"));
        ensure!(
            !ends_statement || is_last || site.is_variant(),
            site.refusal("is one of a list, which cannot hold a statement")
        );
        return Ok(match (position, is_last) {
            // After the `;` come the members that are no variants.
            (Position::After, true) if !looks_like_item(site, &code) => {
                vec![as_statement(), as_item()]
            }
            _ => vec![as_item()],
        });
    }
    // Whether a lone member's list has commas shows only in the parse.
    let is_ended = ends_statement || source.word(site.tokens().last()) == ";";
    let is_lone = site.previous().is_some_and(|it| it.kind == TokenKind::Open)
        && site.next().is_some_and(|it| it.kind == TokenKind::Close);
    let is_bare_variant = site.is_variant() && source.word(site.tokens().first()) != "case";
    Ok(match is_ended || code.code.is_empty() {
        false if is_bare_variant => vec![as_item(), as_statement()],
        false if is_lone => vec![as_statement(), as_item()],
        _ => vec![as_statement()],
    })
}

/// For one of several members in brackets on a line.
fn within_line(site: &Site, position: Position, code: &Source) -> Result<Draft> {
    let (source, parts) = (site.source, Parts::of(code));
    let (words, suffix) = (code.words(&code.code), source.words(site.suffix()));
    let repeats_rest = !site.ends_line() && suffix.len() > 1 && words.ends_with(&suffix);
    let is_open_before = matches!(source.word(site.previous()), "(" | "{" | "}" | ";" | ",");
    let is_item = site.is_in_list() || site.is_variant() || source.word(site.previous()) == "(";
    ensure!(
        (is_open_before || site.is_variant())
            && site.is_closed()
            && !site.has_value_elsewhere()
            && !repeats_rest
            && is_balanced(&code.code)
            && !words.is_empty()
            && parts.remark.is_empty()
            && code.is_one_line(0..code.text.len())
            && !(is_item && parts.separator == ";"),
        site.shares_its_line()
    );
    let text = if is_item { parts.body } else { code.text }.trim_start();
    let between = if is_item { ", " } else { " " };
    let splice = match position {
        Position::Before => insertion(site.start, [text, between].concat()),
        Position::After => insertion(site.end, [between, text].concat()),
    };
    Ok(Draft {
        splices: vec![splice],
        reach: site.end..site.end,
        is_delicate: true,
        remarks: Vec::new(),
    })
}

/// Whether its line is itself a part of a list in brackets.
fn is_in_list_of_lines(site: &Site) -> bool {
    let source = site.source;
    matches!(source.word(source.before(source.line_start(site.start))), "," | "(")
}

/// An item starts with its name, and a member with a type, a modifier or a keyword before that.
fn looks_like_item(site: &Site, code: &Source) -> bool {
    let words = piece::own_words(code);
    let is_constructor = words.first() == Some(&site.definition.owner());
    !is_constructor
        && matches!(words[..], [_] | [_, "(" | "{" | "," | ";" | "=" | "[", ..] | ["*", ..])
}

/// The blank lines to put between the definition and new `code`.
fn gap(site: &Site, code: &Source) -> usize {
    let kind = site.definition.kind;
    let has_body = kind.is_callable() || kind.is_type();
    let sides = [site.above(), site.below()].into_iter().filter(|side| side.has_sibling);
    let usual = sides.map(|side| side.blank_lines.min(2) as usize).max();
    let is_long = piece::own_lines(code) > 1;
    // Where no bracket ends a block, two blank lines part those of the top level.
    let is_airy = site.margin().is_empty()
        && matches!(site.source.language.editing().blocks, Blocks::Indented { .. });
    match (has_body, is_long) {
        (false, false) => 0,
        (true, false) if site.source.is_one_line(site.start..site.end) => usual.unwrap_or(1),
        (true, _) if is_airy => usual.unwrap_or(2).max(1),
        (false, true) if is_airy => 2,
        _ => 1,
    }
}

/// The line breaks that widen the gap on one side to `gap`.
fn padding(side: Side, gap: usize) -> String {
    let missing = gap.saturating_sub(side.blank_lines as usize);
    "\n".repeat(if side.has_sibling { missing } else { 0 })
}

fn insertion(offset: usize, text: impl Into<String>) -> Splice {
    Splice { range: offset..offset, text: text.into() }
}
