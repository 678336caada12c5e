//! Deleting a definition with its comment and its separator.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::Draft;
use super::site::Site;
use super::source::outermost;
use crate::syntax::Blocks;
use crate::syntax::lexis::TokenKind;
use crate::text::{Splice, first_few};

pub fn draft(site: &Site) -> Result<Draft> {
    let partners = site.partners();
    let names = first_few(partners.iter(), 3);
    ensure!(partners.is_empty(), site.refusal(&format!("is declared together with {names}")));
    ensure!(!site.has_value_elsewhere(), site.shares_its_line());
    ensure!(!has_heir(site), site.refusal("gives its value to the names after it"));
    ensure!(!is_argument(site), site.refusal("is part of an expression"));
    let site = &with_export(site);
    let filler = filler(site)?;
    let (splices, reach) = match site.has_own_lines() {
        true => (whole_lines(site, filler)?, site.top()..site.line_end()),
        false => (within_line(site, filler)?, site.start..site.end),
    };
    Ok(Draft { splices, reach, is_delicate: true, remarks: Vec::new() })
}

/// The comment above goes too, and of the gaps on its two sides one is left.
fn whole_lines(site: &Site, filler: &str) -> Result<Vec<Splice>> {
    let (lines, top) = (&site.source.lines, site.top());
    if site.terminator.is_some() {
        // Variants may end with a comma, and then the `;` stands alone.
        let may_stay = site.is_variant() && site.source.is_one_line(site.start..site.end);
        ensure!(may_stay, site.refusal("shares its `;` with the rest of its list"));
    }
    let stays = if site.terminator.is_some() { ";" } else { filler };
    if !stays.is_empty() {
        return Ok(vec![Splice {
            range: top..site.line_end(),
            text: [site.margin(), stays].concat(),
        }]);
    }
    let (above, below) = (site.above(), site.below());
    let (first, last) = (lines.number_at(top), site.last_line());
    let keeps_above =
        below.has_sibling && (!above.has_sibling || above.blank_lines >= below.blank_lines);
    let range = match keeps_above {
        true => lines.range(first, last + below.blank_lines),
        false => lines.range(first - above.blank_lines, last),
    };
    let comma = site.comma_after.or(site.comma_before).filter(|at| !range.contains(at));
    let mut splices: Vec<Splice> =
        comma.map(|at| at..at + 1).into_iter().chain([range]).map(removal).collect();
    splices.sort_by_key(|it| it.range.start);
    Ok(splices)
}

fn within_line(site: &Site, filler: &str) -> Result<Vec<Splice>> {
    let (source, Site { start, end, .. }) = (site.source, *site);
    ensure!(source.is_one_line(start..end) && site.is_closed(), site.shares_its_line());
    let previous = source.word(site.prefix().last());
    let is_open_before = matches!(previous, "" | "(" | "[" | "{" | "}" | ";" | "," | ":");
    let on_line = |at: &usize| (source.line_start(start)..site.line_end()).contains(at);
    let mut splices = Vec::new();
    let range = if let Some(comma) = site.comma_after.filter(on_line) {
        // The first name of `int a, b` passes its type on, but not the `*` of `char *a, *b`.
        let passes_type = !matches!(previous, "*" | "&" | "=") && !site.ends_line();
        ensure!(is_open_before || passes_type, site.shares_its_line());
        start..comma + 1
    } else if let Some(comma) = site.comma_before.filter(on_line) {
        comma..end
    } else if let Some(comma) =
        site.comma_after.filter(|at| is_open_before && source.text[end..*at].trim().is_empty())
    {
        // The first item of a list whose commas start its lines. The second takes its place.
        start..comma + 1
    } else {
        let is_stranded = site.terminator.is_some() && !site.is_variant();
        ensure!(
            is_open_before && site.comma_after.is_none() && !is_stranded,
            site.shares_its_line()
        );
        splices.extend(site.comma_before.map(|at| removal(at..at + 1)));
        start..end
    };
    let (before, after) = (source.before_blanks(range.start), source.after_blanks(range.end));
    let range = match (before == source.line_start(start), after == site.line_end()) {
        _ if !filler.is_empty() => range,
        (true, true) => source.lines.range(site.last_line(), site.last_line()),
        (false, true) => before..after,
        _ if range.start < start => range,
        _ => range.start..after,
    };
    splices.push(Splice { range, text: filler.into() });
    Ok(splices)
}

/// `module.exports = function f() {}` is all one definition.
fn with_export<'a>(site: &Site<'a>) -> Site<'a> {
    let prefix = site.source.words(site.prefix()).concat();
    match site.source.language.editing().exports.contains(&prefix.as_str()) {
        true => Site { start: site.prefix()[0].bytes.start, ..*site },
        false => *site,
    }
}

/// What takes its place if its block would be left empty.
fn filler(site: &Site) -> Result<&'static str> {
    let source = site.source;
    let previous = source.word(site.previous());
    match source.language.editing().blocks {
        Blocks::MayBeEmpty => Ok(""),
        Blocks::Indented { filler } => {
            let is_last = site.next().is_none_or(|next| {
                let is_outside = source.margin(next.bytes.start).len() < site.margin().len();
                next.bytes.start > site.line_end() && (is_outside || !site.starts_line())
            });
            Ok(if previous == ":" && is_last { filler } else { "" })
        }
        Blocks::NeverEmpty { starts, ends } => {
            let is_only = starts.contains(&previous) && ends.contains(&source.word(site.next()));
            ensure!(!is_only, site.refusal("is all of a block that may not be empty"));
            Ok("")
        }
    }
}

/// Whether the next member of its group is only a name, and so repeats its value.
fn has_heir(site: &Site) -> bool {
    let source = site.source;
    let has_value = outermost(site.tokens()).iter().any(|it| source.spelled(it) == "=");
    let next = site.next().filter(|it| it.kind == TokenKind::Word && site.group().is_some());
    has_value
        && next.is_some_and(|next| {
            let line = source.code_in(next.bytes.end..source.line_end(next.bytes.end));
            matches!(source.words(line)[..], [] | [";" | ")", ..])
                || (source.word(line.first()) == "," && !source.words(line).contains(&"="))
        })
}

/// Whether it is a function or class that is passed to a call, or is an element of an array.
fn is_argument(site: &Site) -> bool {
    let (source, kind) = (site.source, site.definition.kind);
    (kind.is_callable() || kind.is_type())
        && matches!(source.word(site.previous()), "(" | "[" | ",")
        && matches!(source.word(source.opener(site.start)), "(" | "[")
        && site.group().is_none()
}

fn removal(range: Range<usize>) -> Splice {
    Splice { range, text: String::new() }
}
