//! A Rust file as items, read from its tokens.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Path, is_separator};
use crate::syntax::Language;
use crate::syntax::check::Source;
use crate::syntax::lexis::{TokenKind, is_listed};
use crate::syntax::moving::{after_line, free_words};
use crate::text::Splice;

const NAMED_ITEMS: &str = "const enum fn macro_rules mod static struct trait type union";

pub struct Module<'a> {
    pub source: Source<'a>,
    pub path: Path,
    /// Those of the top level.
    pub items: Vec<Item<'a>>,
    closers: Vec<usize>,
}

/// An item, or a field.
#[derive(Clone)]
pub struct Item<'a> {
    /// From its first attribute.
    pub tokens: Range<usize>,
    /// Empty, and after the attributes, for a private one.
    pub visibility: Range<usize>,
    pub keyword: &'a str,
    /// Empty for an `impl`, a `use`, a macro's call and a field of a tuple.
    pub name: &'a str,
    /// The bracket that opens its members or its code.
    pub body: Option<usize>,
}

impl<'a> Module<'a> {
    pub fn new(text: &'a str, path: &[String]) -> Self {
        let source = Source::new(Language::Rust, text, false);
        let mut module =
            Self { closers: source.closers(), source, path: path.to_vec(), items: Vec::new() };
        module.items = module.items_in(0..module.source.tokens.len());
        module
    }

    pub fn text(&self, tokens: Range<usize>) -> &'a str {
        &self.source.text[self.source.span(tokens)]
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(move |it| it.name == name)
    }

    /// The token after the one at `index`, or after its closing bracket.
    pub fn skip(&self, index: usize) -> usize {
        match self.source.kind(index) {
            Some(TokenKind::Open) => self.closers[index] + 1,
            _ => index + 1,
        }
    }

    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.skip(opener) - 1
    }

    pub fn items_in(&self, tokens: Range<usize>) -> Vec<Item<'a>> {
        let (source, mut items, mut first) = (&self.source, Vec::new(), tokens.start);
        while first < tokens.end {
            if source.joined(first..first + 3) == "#![" {
                first = self.skip(first + 2);
                continue;
            }
            let visibility = self.visibility_from(first);
            let is_qualifier = |at: &usize| match source.at(*at) {
                "const" => is_listed(source.at(at + 1), "async extern fn unsafe"),
                word => {
                    is_listed(word, "async default extern safe unsafe")
                        || source.kind(*at) == Some(TokenKind::String)
                }
            };
            let at = (visibility.end..).find(|it| !is_qualifier(it)).unwrap_or(first);
            let keyword = source.at(at);
            let ends_with_braces = !is_listed(keyword, "const static type use");
            let (mut last, mut body) = (at, None);
            while last < tokens.end && source.at(last) != ";" {
                if source.at(last) == "{" && ends_with_braces {
                    (body, last) = (Some(last), self.skip(last) - 1);
                    break;
                }
                let is_tuple = keyword == "struct" && source.at(last) == "(";
                body = body.or(is_tuple.then_some(last));
                last = self.skip(last);
            }
            let name = source.at(at + 1 + usize::from(matches!(source.at(at + 1), "mut" | "!")));
            let name = if is_listed(keyword, NAMED_ITEMS) { name } else { "" };
            let end = (last + 1).min(tokens.end);
            items.push(Item { tokens: first..end, visibility, keyword, name, body });
            first = end;
        }
        items
    }

    /// The fields of a struct, or the members of an `impl` of no trait.
    pub fn members(&self, item: &Item) -> Vec<Item<'a>> {
        let (source, Some(body)) = (&self.source, item.body) else { return Vec::new() };
        let names_trait = || {
            (item.visibility.end..body).any(|it| source.at(it) == "for" && source.at(it + 1) != "<")
        };
        match item.keyword {
            "impl" if !names_trait() => self.items_in(self.inside(body)),
            "struct" | "union" => self.fields(body),
            _ => Vec::new(),
        }
    }

    fn fields(&self, opener: usize) -> Vec<Item<'a>> {
        let (source, inside) = (&self.source, self.inside(opener));
        let (mut fields, mut first) = (Vec::new(), inside.start);
        while first < inside.end {
            let visibility = self.visibility_from(first);
            let (mut end, mut angles) = (visibility.end, 0);
            while end < inside.end && !(source.at(end) == "," && angles == 0) {
                angles += i32::from(source.at(end) == "<")
                    - i32::from(source.at(end) == ">" && source.before(end) != "-");
                end = self.skip(end);
            }
            let name = if source.at(opener) == "{" { source.at(visibility.end) } else { "" };
            fields.push(Item { tokens: first..end, visibility, keyword: "", name, body: None });
            first = end + 1;
        }
        fields
    }

    fn visibility_from(&self, first: usize) -> Range<usize> {
        let (source, mut start) = (&self.source, first);
        while source.at(start) == "#" {
            start = self.skip(start + 1);
        }
        let is_restricted =
            source.at(start + 1) == "(" && is_listed(source.at(start + 2), "crate in self super");
        match source.at(start) {
            "pub" if is_restricted => start..self.skip(start + 1),
            "pub" => start..start + 1,
            _ => start..start,
        }
    }

    /// The `#[cfg(…)]` attributes of an item, each on a line, which an import of it needs too.
    pub fn conditions(&self, item: &Item) -> String {
        let starts = (item.tokens.start..item.visibility.start)
            .filter(|it| self.source.joined(*it..it + 4) == "#[cfg(");
        starts.map(|it| format!("{}\n", self.text(it..self.skip(it + 1)))).collect()
    }

    /// Each item at any depth, with the module that it is in.
    pub fn every_item(&self) -> Vec<(Path, Item<'a>)> {
        let mut all: Vec<_> = self.items.iter().map(|it| (self.path.clone(), it.clone())).collect();
        let mut next = 0;
        while let Some((mut here, item)) = all.get(next).cloned() {
            next += 1;
            here.extend((item.keyword == "mod").then(|| item.name.to_owned()));
            let mut at = item.visibility.end;
            while at < item.tokens.end && item.keyword != "use" {
                if self.source.kind(at) == Some(TokenKind::Open) {
                    all.extend(
                        self.items_in(self.inside(at)).into_iter().map(|it| (here.clone(), it)),
                    );
                }
                at = self.skip(at);
            }
        }
        all
    }

    /// The module that a token is in.
    pub fn module_at(&self, index: usize) -> Path {
        let (mut here, mut items) = (self.path.clone(), self.items.clone());
        while let Some(item) =
            items.iter().find(|it| it.keyword == "mod" && it.tokens.contains(&index))
            && let Some(body) = item.body.filter(|body| *body < index)
        {
            here.push(item.name.to_owned());
            items = self.items_in(self.inside(body));
        }
        here
    }

    /// The names that the items picked by `is_wanted` may take from the top level.
    pub fn free_names(&self, is_wanted: impl Fn(&Item) -> bool) -> BTreeSet<&'a str> {
        let source = &self.source;
        let is_in_wanted = |index: &usize| {
            let next = self.items.partition_point(|it| it.tokens.end <= *index);
            self.items.get(next).is_some_and(|it| it.keyword != "use" && is_wanted(it))
        };
        let starts_path = |index: &usize| {
            !is_separator(source, index.wrapping_sub(2))
                || source.at(index.wrapping_sub(3)) == "super"
        };
        let words = free_words(Language::Rust, source).into_iter().filter(starts_path);
        // A format string names a value in braces.
        let strings =
            (0..source.tokens.len()).filter(|it| source.kind(*it) == Some(TokenKind::String));
        let in_formats =
            strings.filter(is_in_wanted).flat_map(|it| source.at(it).split('{').skip(1));
        let in_formats = in_formats.filter_map(|it| it.split(['}', ':']).next());
        let in_formats = in_formats.filter(|it| it.starts_with(char::is_uppercase));
        words.filter(is_in_wanted).map(|it| source.at(it)).chain(in_formats).collect()
    }

    /// Each `mod name;` of the top level.
    pub fn declarations(&self) -> impl DoubleEndedIterator<Item = &Item<'a>> {
        self.items.iter().filter(|it| it.keyword == "mod" && it.body.is_none())
    }

    /// Puts `lines` after the last `mod name;`, or else at the top.
    pub fn declaring(&self, lines: &str) -> Splice {
        match self.declarations().next_back() {
            Some(last) => self.after(last, lines),
            None => self.at_top(lines),
        }
    }

    pub fn after(&self, item: &Item, lines: &str) -> Splice {
        let text = self.source.text;
        let at = after_line(text, self.source.span(item.tokens.clone()).end);
        let gap = if text[..at].ends_with('\n') { "" } else { "\n" };
        Splice { range: at..at, text: [gap, lines].concat() }
    }

    /// Puts `lines` below the file's own comments and attributes, with blank lines around them.
    pub fn at_top(&self, lines: &str) -> Splice {
        let (source, text) = (&self.source, self.source.text);
        let first = self.items.first().map_or(source.tokens.len(), |it| it.tokens.start);
        let docs = text[..source.start(first)].rfind("//!").map(|at| after_line(text, at));
        let attributes = (first > 0).then(|| after_line(text, source.start(first - 1)));
        let at = docs.max(attributes).unwrap_or_else(|| source.after_file_comments());
        let gap = |line: Option<&str>| match line {
            Some(line) if !line.trim_start_matches('\u{feff}').trim().is_empty() => "\n",
            _ => "",
        };
        let (above, below) = (gap(text[..at].lines().next_back()), gap(text[at..].lines().next()));
        Splice { range: at..at, text: [above, lines, below].concat() }
    }
}
