//! Replacing a definition. Its comment and its separator stay, unless the code brings its own.

use anyhow::{Result, ensure};

use super::Draft;
use super::piece::{self, Parts};
use super::site::Site;
use super::source::{Source, depth};
use crate::text::{Splice, clip, first_few};

/// The likeliest reading first.
pub fn drafts(site: &Site, code: &str) -> Result<Vec<Draft>> {
    let source = site.source;
    let member = piece::as_member(code, site);
    let member = member.ok_or_else(|| site.refusal("is in a group that cannot hold this code"))?;
    let fitted = piece::fit(&member, site);
    let code = Source::new(source.language, &fitted);
    let words = code.words(&code.code);
    let mut lost = site.partners();
    lost.retain(|name| !words.contains(name));
    let names = first_few(lost.iter(), 3);
    ensure!(
        lost.is_empty(),
        site.refusal(&format!("is declared together with {names}, which the code lacks"))
    );

    // `view_code` shows whole lines, so the code may repeat what else stands on them.
    let (prefix, suffix) = (source.words(site.prefix()), source.words(site.suffix()));
    let repeats_prefix = !prefix.is_empty() && words.starts_with(&prefix);
    let own = &code.code[if repeats_prefix { prefix.len() } else { 0 }..];
    let repeats_suffix = !site.ends_line()
        && !suffix.is_empty()
        && own.len() > suffix.len()
        && words.ends_with(&suffix)
        && depth(&own[..own.len() - suffix.len()]) == depth(site.tokens());
    let is_whole = site.is_closed() && !site.has_value_elsewhere();
    let is_other_line = !repeats_prefix && super::insert::is_like_its_line(site, &code);
    ensure!(
        (repeats_suffix || is_whole || own.len() == 1) && !is_other_line,
        site.shares_its_line()
    );

    let (start, margin) = start(site, &code, repeats_prefix);
    let parts = Parts::of(&code);
    let body = &parts.body[margin.min(parts.body.len())..];
    let has_separator = site.comma_after.or(site.terminator).is_some() && !repeats_suffix;
    let ends_too_much = parts.separator == ";" && site.comma_after.is_some() && !site.is_variant();
    ensure!(
        repeats_suffix || !ends_too_much,
        site.refusal("is one of a list that goes on after it")
    );
    let (end, separated_end) = match site.suffix().last().filter(|_| repeats_suffix) {
        Some(last) => (last.bytes.end, last.bytes.end),
        None => (site.end, site.separated_end()),
    };
    let draft = |separator: &str| {
        let mut splices = vec![Splice { range: start..end, text: [body, separator].concat() }];
        let mut reach = start..end;
        if !parts.remark.is_empty() && source.ends_line(separated_end) {
            reach.end = source.before_blanks(site.line_end()).max(separated_end);
            splices.push(Splice { range: separated_end..reach.end, text: parts.remark.into() });
        } else {
            splices[0].text += parts.remark;
        }
        let is_delicate = !site.has_own_lines() || site.is_in_list();
        Draft { splices, reach, is_delicate, remarks: lost_decorator(site, &code) }
    };
    let mut drafts = vec![draft(if has_separator { "" } else { parts.separator })];
    if source.word(site.tokens().last()) == ";" && parts.separator.is_empty() && !own.is_empty() {
        drafts.push(draft(";"));
    }
    Ok(drafts)
}

/// Where the replaced text starts, and how many leading blanks of the code are left out.
fn start(site: &Site, code: &Source, repeats_prefix: bool) -> (usize, usize) {
    let source = site.source;
    let line_start = source.line_start(site.start);
    let first =
        site.prefix().first().filter(|_| repeats_prefix).map_or(site.start, |it| it.bytes.start);
    let code_start = code.code.first().map_or(code.text.len(), |it| it.bytes.start);
    let comment = code.comments_in(0..code_start).first();
    match comment {
        Some(comment)
            if source.starts_line(first) && code.is_one_line(comment.bytes.start..code_start) =>
        {
            (line_start, 0)
        }
        Some(_) if source.starts_line(first) => (Site { start: first, ..*site }.top(), 0),
        _ if source.before_blanks(first) == line_start => (line_start, 0),
        _ => (first, code.after_blanks(0)),
    }
}

/// A caller who thinks that decorators stay would otherwise lose one unawares.
fn lost_decorator(site: &Site, code: &Source) -> Vec<String> {
    let head = site.source.text.get(site.start..site.definition.name_bytes.start);
    let old = Source::new(site.source.language, head.unwrap_or_default());
    let lost = piece::decorators(&old).into_iter().find(|it| {
        let name = it.split([' ', ']']).next().unwrap_or(it);
        !code.text.contains(name)
    });
    let remark =
        |it| format!("{} was part of the definition, and the new code lacks it.", clip(it, 100));
    lost.map(remark).into_iter().collect()
}
