//! The caller's code, made ready for its place.

use super::site::Site;
use super::source::{Source, outermost};
use crate::syntax::lexis::TokenKind;
use crate::syntax::{Kind, lines_in_strings};
use crate::text::indent::{self, Freedom, Home};

/// `code` with LF between its lines, and no blank lines around it.
pub fn tidy(code: &str) -> String {
    let mut code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if !code.contains('\n') {
        code = code.replace('\r', "\n");
    }
    let leading = code.len() - code.trim_start().len();
    code[code[..leading].rfind('\n').map_or(0, |at| at + 1)..].trim_end().into()
}

/// `code` at the depth of `site`.
pub fn fit(code: &str, site: &Site) -> String {
    let source = site.source;
    let in_strings = lines_in_strings(source.language, code);
    let neighbour = &source.text[source.line_start(site.start)..site.line_end()];
    let home = Home { margin: site.margin(), neighbour, file: source.text };
    let scanned = Source::new(source.language, code);
    indent::fit(code, &home, |at| {
        let start = scanned.lines.range(at as u32 + 1, 0).start;
        if in_strings.binary_search(&at).is_ok() {
            Freedom::Fixed
        } else if site.definition.kind != Kind::Macro && directive(&scanned, start).is_some() {
            Freedom::Directive
        } else {
            Freedom::Free
        }
    })
}

/// The name of the preprocessor directive that starts at `offset`.
pub fn directive<'a>(source: &Source<'a>, offset: usize) -> Option<&'a str> {
    const NAMES: &str = "define elif elifdef elifndef else elseif endif endregion error if ifdef ifndef \
        include line pragma region undef warning";
    let [sign, name, ..] = source.code_in(offset..source.text.len()) else { return None };
    let is_directive = source.spelled(sign) == "#"
        && sign.bytes.start == source.after_blanks(offset)
        && NAMES.split_ascii_whitespace().any(|it| it == source.spelled(name));
    is_directive.then(|| source.spelled(name))
}

/// A member of a group has no keyword of its own. `None` if `code` cannot be a member.
pub fn as_member(code: &str, site: &Site) -> Option<String> {
    let Some((group, groups)) = site.group().zip(site.source.language.editing().groups.as_ref())
    else {
        return Some(code.into());
    };
    let scanned = Source::new(site.source.language, code);
    let is_keyword =
        |word| groups.keywords.contains(&word) || groups.other_keywords.contains(&word);
    let keywords =
        outermost(&scanned.code).into_iter().filter(|it| is_keyword(scanned.spelled(it)));
    let mut member = code.to_owned();
    for keyword in keywords.filter(|it| scanned.starts_line(it.bytes.start)).rev() {
        let name = scanned.after(keyword.bytes.end).filter(|it| it.kind == TokenKind::Word)?;
        (scanned.spelled(keyword) == group.keyword).then_some(())?;
        member.replace_range(keyword.bytes.start..name.bytes.start, "");
    }
    Some(member)
}

/// Code, cut where its last statement or item ends.
pub struct Parts<'a> {
    /// With the comments before it.
    pub body: &'a str,
    /// A last `,` or `;`.
    pub separator: &'a str,
    /// The comments that follow, with the blanks before them.
    pub remark: &'a str,
}

impl<'a> Parts<'a> {
    pub fn of(code: &Source<'a>) -> Self {
        let Some(last) = code.code.last() else {
            return Self { body: code.text, separator: "", remark: "" };
        };
        let separator =
            Some(code.spelled(last)).filter(|it| matches!(*it, "," | ";")).unwrap_or("");
        let (end, text) = (last.bytes.end, code.text);
        Self { body: &text[..end - separator.len()], separator, remark: &text[end..] }
    }

    pub fn with_separator(&self, separator: &str) -> String {
        [self.body, separator, self.remark].concat()
    }
}

/// Whether `code` is only comments, decorators and attributes, which speak of what follows them.
pub fn is_preface(code: &Source) -> bool {
    preface_length(code) == outermost(&code.code).len()
}

/// How many lines `code` has below its comments and decorators.
pub fn own_lines(code: &Source) -> usize {
    let first = outermost(&code.code).get(preface_length(code)).map(|it| it.bytes.start);
    first.map_or(0, |start| code.text[start..].lines().count())
}

/// Each decorator or attribute that `code` starts with, up to its arguments.
pub fn decorators<'a>(code: &Source<'a>) -> Vec<&'a str> {
    let tokens = outermost(&code.code);
    let starts = tokens[..preface_length(code)].iter().filter(|it| {
        code.starts_line(it.bytes.start) && matches!(code.spelled(it), "@" | "#" | "[")
    });
    let line = |start: usize| &code.text[start..code.line_end(start)];
    starts.filter_map(|it| line(it.bytes.start).split('(').next()).map(str::trim_end).collect()
}

/// In outermost tokens.
fn preface_length(code: &Source) -> usize {
    let words: Vec<&str> = outermost(&code.code).into_iter().map(|it| code.spelled(it)).collect();
    let mut rest = &words[..];
    loop {
        rest = match rest {
            ["#", "[", "]", rest @ ..] | ["[", "]", rest @ ..] => rest,
            ["@", _, after_name @ ..] => {
                let mut rest = after_name;
                while let ["." | ":", _, after @ ..] | ["(", ")", after @ ..] = rest {
                    rest = after;
                }
                rest
            }
            _ => return words.len() - rest.len(),
        };
    }
}

/// The outermost tokens of `code` after its decorators.
pub fn own_words<'a>(code: &Source<'a>) -> Vec<&'a str> {
    outermost(&code.code)
        .into_iter()
        .skip(preface_length(code))
        .map(|it| code.spelled(it))
        .collect()
}
