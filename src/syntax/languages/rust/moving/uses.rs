//! A Rust file's `use` declarations, as single imports that are added and removed.

use std::ops::Range;

use super::items::{Item, Module};
use super::{Path, is_separator};
use crate::syntax::lexis::TokenKind;
use crate::syntax::moving::deletion;
use crate::text::Splice;

/// An import can start with the name that another brings in, but seldom more often than this.
const MOST_HOPS: usize = 4;

/// One name or glob of a `use`.
#[derive(Clone)]
pub struct Import<'a> {
    /// As written, without a last `self`. A glob ends with `*`.
    pub path: Vec<&'a str>,
    /// The name that it binds.
    pub local: &'a str,
    pub statement: Item<'a>,
    /// The module that it is written in.
    pub here: Path,
    /// Its own part of the innermost braces.
    tokens: Range<usize>,
}

impl Import<'_> {
    /// ` as name`, if it has one.
    pub fn alias(&self) -> String {
        match self.path.last() == Some(&self.local) {
            true => String::new(),
            false => format!(" as {}", self.local),
        }
    }
}

impl<'a> Module<'a> {
    /// Those of the top level.
    pub fn imports(&self) -> Vec<Import<'a>> {
        self.items.iter().flat_map(|it| self.imports_of(&self.path, it)).collect()
    }

    pub fn imports_at_any_depth(&self) -> Vec<Import<'a>> {
        self.every_item().iter().flat_map(|(here, it)| self.imports_of(here, it)).collect()
    }

    pub fn is_top_level(&self, import: &Import) -> bool {
        self.items.iter().any(|it| it.tokens == import.statement.tokens)
    }

    /// The conditions and the visibility that precede an item's keyword.
    pub fn head(&self, item: &Item) -> String {
        let visibility = self.text(item.visibility.clone());
        self.conditions(item) + visibility + if visibility.is_empty() { "" } else { " " }
    }

    /// Where `path`, written in the module `here`, leads. `None` for another crate.
    pub fn resolve(&self, here: &[String], path: &[&str]) -> Option<Path> {
        let (imports, mut path, mut start) = (self.imports(), path.to_vec(), here);
        for _ in 0..MOST_HOPS {
            let first = *path.first()?;
            if self.named(first).any(|it| !matches!(it.keyword, "fn" | "macro_rules")) {
                start = &self.path;
            } else if !matches!(first, "crate" | "self" | "super") {
                let import = imports.iter().find(|it| it.local == first && it.path[0] != first)?;
                (path, start) = ([&import.path[..], &path[1..]].concat(), &self.path);
                continue;
            }
            let mut reached = start.to_vec();
            for name in path {
                match name {
                    "crate" => reached.clear(),
                    "self" => {}
                    "super" => drop(reached.pop()?),
                    _ => reached.push(name.to_owned()),
                }
            }
            return Some(reached);
        }
        None
    }

    /// Imports `path`, which may end with an alias, unless the top level does so already.
    pub fn importing(&self, head: &str, path: &str) -> Vec<Splice> {
        let imports = self.imports();
        let whole = |it: &Import| it.path.join("::") + &it.alias();
        let may_host = |it: &&Import| self.head(&it.statement) == head;
        let is_unconditional = |it: &&Import| self.conditions(&it.statement).is_empty();
        let mut enough = imports
            .iter()
            .filter(|it| may_host(it) || (!head.contains("pub") && is_unconditional(it)));
        if enough.any(|it| whole(it) == path) {
            return Vec::new();
        }
        let (module, name) = path.rsplit_once("::").unwrap_or_default();
        let is_neighbour = |it: &&Import| {
            it.path[..it.path.len() - 1].join("::") == module
                && it.local != "*"
                && (self.is_alone(it) || !self.text(it.tokens.clone()).contains([':']))
                && self.source.at(it.tokens.start) != "self"
        };
        let neighbours: Vec<&Import> =
            imports.iter().filter(may_host).filter(is_neighbour).collect();
        let insertion = |at: usize, text: String| Splice { range: at..at, text };
        let bytes = |it: &Import| self.source.span(it.tokens.clone());
        let next = neighbours.iter().find(|it| *whole(it) > *path);
        vec![match (next, neighbours.last()) {
            _ if matches!(name, "" | "*") => self.in_own_statement(&imports, head, path),
            (_, None) => self.in_own_statement(&imports, head, path),
            (Some(host), _) | (_, Some(host)) if self.is_alone(host) => {
                let own = host.path[host.path.len() - 1].to_owned() + &host.alias();
                let [first, second] = if next.is_some() { [name, &own] } else { [&own, name] };
                Splice { range: bytes(host), text: format!("{module}::{{{first}, {second}}}") }
            }
            (Some(next), _) => insertion(bytes(next).start, format!("{name}, ")),
            (_, Some(last)) => insertion(bytes(last).end, format!(", {name}")),
        }]
    }

    /// Imports `path` in the place of an import in a function or an inner module.
    pub fn replacing(&self, import: &Import, path: &str) -> Vec<Splice> {
        if self.is_alone(import) {
            return vec![Splice {
                range: self.source.span(import.tokens.clone()),
                text: path.into(),
            }];
        }
        let at = self.source.start(import.statement.tokens.start);
        let line = self.source.text[..at].rsplit('\n').next().unwrap_or_default();
        let margin = &line[..line.len() - line.trim_start().len()];
        let lines = format!("{}use {path};\n", self.head(&import.statement));
        let text = lines.replace('\n', &format!("\n{margin}"));
        vec![Splice { range: at..at, text }, self.removing(import)]
    }

    /// Braces that would be empty go too, and so do those around one last name.
    pub fn removing(&self, import: &Import) -> Splice {
        let (source, Range { mut start, mut end }) = (&self.source, import.tokens.clone());
        let closer_after = |end: usize| {
            Some(end + usize::from(source.at(end) == ",")).filter(|it| source.at(*it) == "}")
        };
        while let Some(closer) = closer_after(end).filter(|_| source.before(start) == "{") {
            let is_start = |at: &usize| matches!(source.before(*at), "{" | "," | "use" | "");
            (start, end) = ((0..start).rfind(is_start).unwrap_or(0), closer + 1);
        }
        let removal = |range| Splice { range, text: String::new() };
        if source.before(start) == "use" {
            return removal(deletion(source.text, source.span(import.statement.tokens.clone())));
        }
        let opener = (import.statement.tokens.start..start).rfind(|it| self.skip(*it) > end);
        let (opener, is_last) = (opener.unwrap_or(start), closer_after(end).is_some());
        let rest = match (opener + 1 == start, is_last) {
            (true, _) => end + 1..self.skip(opener) - 1,
            (_, true) => opener + 1..start - 1,
            _ => start..start,
        };
        let rest = self.text(rest).trim_end_matches(',');
        if !rest.is_empty()
            && !rest.contains([',', '/'])
            && is_separator(source, opener.wrapping_sub(2))
        {
            let text = if rest.starts_with("self") && !rest.contains(':') {
                rest.replacen("self", "", 1)
            } else {
                format!("::{rest}")
            };
            return Splice { range: source.span(opener - 2..self.skip(opener)), text };
        }
        match is_last {
            true => removal(source.span(start - 2..start - 1).end..source.span(start..end).end),
            false => removal(source.start(start)..source.start(end + 1)),
        }
    }

    fn is_alone(&self, import: &Import) -> bool {
        self.source.before(import.tokens.start) == "use"
    }

    /// The standard library, other crates and this crate each have a paragraph, in that order.
    fn in_own_statement(&self, imports: &[Import], head: &str, path: &str) -> Splice {
        let paragraph = |path: &str| match path.split("::").next().unwrap_or_default() {
            "std" | "core" | "alloc" => 0,
            "crate" | "self" | "super" => 2,
            name if self.named(name).next().is_some() => 2,
            _ => 1,
        };
        let (lines, own) = (format!("{head}use {path};\n"), paragraph(path));
        let is_earlier = |it: &&Import| {
            let written = it.path.join("::");
            let is_own_path = |it: &str| it.starts_with("crate");
            (paragraph(&written), is_own_path(&written), &*written) < (own, is_own_path(path), path)
        };
        let is_beside = |it: &Import| paragraph(it.path[0]) == own;
        let gap = |it: &Import| if is_beside(it) { "" } else { "\n" };
        let earlier = imports.iter().rfind(is_earlier);
        let later = imports.iter().find(|it| is_beside(it)).or(imports.first());
        match (earlier, later) {
            (Some(earlier), later) if is_beside(earlier) || !later.is_some_and(is_beside) => {
                self.after(&earlier.statement, &[gap(earlier), &lines].concat())
            }
            (_, Some(later)) => {
                let at = self.source.start(later.statement.tokens.start);
                Splice { range: at..at, text: lines + gap(later) }
            }
            _ => match self.declarations().next_back() {
                Some(last) => self.after(last, &["\n", &lines].concat()),
                None => self.at_top(&lines),
            },
        }
    }

    fn imports_of(&self, here: &Path, statement: &Item<'a>) -> Vec<Import<'a>> {
        let (source, mut imports) = (&self.source, Vec::new());
        if statement.keyword != "use" {
            return imports;
        }
        // `open` has the length that `path` had at each brace that is open.
        let (mut path, mut open, mut alias) = (Vec::new(), Vec::new(), None);
        let mut first = statement.visibility.end + 1;
        for index in statement.visibility.end + 1..statement.tokens.end {
            match source.at(index) {
                "{" => {
                    open.push(path.len());
                    first = index + 1;
                }
                sign @ ("," | "}" | ";") => {
                    let shared = open.last().copied().unwrap_or(0);
                    if first < index && path.len() > shared {
                        path.pop_if(|it| *it == "self" && shared > 0);
                        imports.push(Import {
                            path: path.clone(),
                            local: alias.take().or(path.last().copied()).unwrap_or_default(),
                            statement: statement.clone(),
                            here: here.clone(),
                            tokens: first..index,
                        });
                    }
                    open.pop_if(|_| sign == "}");
                    path.truncate(open.last().copied().unwrap_or(0));
                    first = index + 1;
                }
                "as" => {}
                word if source.before(index) == "as" => alias = Some(word),
                word if word == "*" || source.kind(index) == Some(TokenKind::Word) => {
                    path.push(word)
                }
                _ => {}
            }
        }
        imports
    }
}
