//! A file's imports as a list of the names that they take, to which names are added and from which
//! they are removed.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Carrier, free_words};
use crate::syntax::check::Source;
use crate::syntax::lexis::TokenKind;
use crate::syntax::program::Project;
use crate::syntax::{self, Blocks, Language};
use crate::text::Splice;

/// One thing that an import statement takes.
#[derive(Clone, Debug, Default)]
pub struct Taken {
    pub form: Form,
    pub specifier: String,
    /// Its name in the module, and the name that it gets here.
    pub name: String,
    pub local: String,
    /// As written, such as `a as b`.
    pub text: String,
    /// Only a type checker sees it.
    pub is_type: bool,
    /// It is passed on, and binds nothing here.
    pub is_export: bool,
    /// It stands in a function or under a condition.
    pub is_nested: bool,
    pub bytes: Range<usize>,
    /// Empty for one that is still to be added.
    pub statement: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// One of a list of names.
    #[default]
    Named,
    /// The module, or its one default value.
    Whole,
    /// Every name, as a wildcard or an include takes.
    Everything,
    /// A setting for the file, which must come before other imports.
    Pragma,
}

/// How a file's top-level names reach other files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linking {
    /// By imports, which must not form a circle.
    Imports,
    /// By imports, which may form a circle as long as loading needs nothing from it.
    LazyImports,
    /// The files of a folder share them, and other files name the folder.
    Folder,
    /// By declarations, which a move does not change.
    Declarations,
}

impl Linking {
    /// Whether a file takes a definition by its name, from the file that holds it.
    pub fn is_by_name(self) -> bool {
        matches!(self, Self::Imports | Self::LazyImports)
    }
}

/// How a language reads and writes imports.
pub trait Imports: Sync {
    fn linking(&self) -> Linking;

    fn read(&self, source: &Source) -> Vec<Taken>;

    /// Whether one statement can take both.
    fn shares_statement(&self, a: &Taken, b: &Taken) -> bool {
        let key = |it: &Taken| (it.form, it.is_type, it.is_export);
        a.form == Form::Named && a.specifier == b.specifier && key(a) == key(b)
    }

    /// Puts `new` into a statement of `hosts`, each of which could share one with it.
    fn joining(&self, source: &Source, hosts: &[&Taken], new: &Taken) -> Option<Splice> {
        let names = hosts.chunk_by(|a, b| a.statement == b.statement).next()?;
        let before = &source.text[..names[names.len() - 1].bytes.start];
        let (earlier, margin) = before.rsplit_once('\n').unwrap_or(("", before));
        let has_own_line = margin.trim().is_empty() && !earlier.trim_end().ends_with('\\');
        let separator = if has_own_line { format!(",\n{margin}") } else { ", ".to_owned() };
        Some(in_order(names, new, &separator, |it| &it.name))
    }

    /// One statement for imports that can share it, in the style of `like`.
    fn write(&self, taken: &[&Taken], like: &Source) -> String;

    /// The start of the line on which a new import goes. `after` is that of the line after the last.
    fn place(&self, source: &Source, after: Option<usize>) -> usize;

    /// How the file at `from` names `target`, in the style in which the file `like.0` writes the
    /// specifier `like.1`. `None` where a specifier reads the same in every file.
    fn specifier(
        &self,
        _: &dyn Project,
        _from: &str,
        _target: &str,
        _like: (&str, &str),
    ) -> Option<String> {
        None
    }

    /// What a file must import before it can import for the type checker alone.
    fn type_guard(&self) -> Option<Taken> {
        None
    }

    /// What a new file beside `like` must start with.
    fn heading(&self, _like: &Source) -> String {
        String::new()
    }

    /// What must start the first line of a definition before other files can import it.
    fn export(&self, _line: &str, _name: &str, _file: &Source) -> &'static str {
        ""
    }

    /// Why a definition with this code cannot leave its file.
    fn obstacle(&self, _code: &Source, _file: &Source) -> Option<&'static str> {
        None
    }
}

pub struct ImportList<'a> {
    pub taken: Vec<Taken>,
    pub rules: &'static dyn Imports,
    language: Language,
    source: Source<'a>,
}

impl Taken {
    pub fn named(name: &str, specifier: String) -> Self {
        Self {
            specifier,
            name: name.into(),
            local: name.into(),
            text: name.into(),
            ..Self::default()
        }
    }

    /// Whether `other` is this import, wherever edits have shifted it.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.form, it.is_type, it.is_export, it.is_nested);
        key(self) == key(other) && self.specifier == other.specifier && self.text == other.text
    }

    /// Whether it is indented, as under Python's `if TYPE_CHECKING:`.
    pub fn is_type_guarded(&self, text: &str) -> bool {
        self.is_type && text[..self.statement.start].ends_with([' ', '\t'])
    }
}

impl<'a> ImportList<'a> {
    /// `None` for a language in which a moved definition's imports are not mended.
    pub fn of(language: Language, code: &'a str) -> Option<Self> {
        let Carrier::Imports(rules) = language.editing().moving?.carrier else { return None };
        let source = Source::new(language, code, false);
        Some(Self { taken: rules.read(&source), rules, language, source })
    }

    pub fn text(&self) -> &'a str {
        self.source.text
    }

    pub fn heading(&self) -> String {
        self.rules.heading(&self.source)
    }

    pub fn export(&self, line: &str, name: &str) -> &'static str {
        self.rules.export(line, name, &self.source)
    }

    pub fn obstacle(&self, definition: &ImportList) -> Option<&'static str> {
        self.rules.obstacle(&definition.source, &self.source)
    }

    /// The top-level names that the code may use outside its imports.
    pub fn used_names(&self) -> BTreeSet<&'a str> {
        self.used_words().into_iter().map(|it| it.1).collect()
    }

    /// Each use of those names, with its offset.
    pub fn used_words(&self) -> Vec<(usize, &'a str)> {
        let words = free_words(self.language, &self.source).into_iter();
        let words = words.filter(|it| !self.is_in_import(*it));
        words.map(|it| (self.source.start(it), self.source.at(it))).collect()
    }

    /// The words of short strings, which may be quoted types or a list of exports.
    pub fn quoted_names(&self) -> BTreeSet<&'a str> {
        let strings = self.source.tokens.iter().filter(|it| it.kind == TokenKind::String);
        let names = strings
            .map(|it| self.source.of(it))
            .filter(|it| !it.replace(" | ", "").replace(", ", "").contains(' '));
        names
            .flat_map(|it| it.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .collect()
    }

    /// Whether a statement of the code assigns to the bare `name`.
    pub fn assigns(&self, name: &str) -> bool {
        let source = &self.source;
        (0..source.tokens.len()).any(|index| {
            let next = [1, 2].map(|ahead| source.at(index + ahead));
            source.at(index) == name
                && (source.starts_line(index) || matches!(source.before(index), "{" | ";" | ")"))
                && !matches!(next, ["=", "=" | ">"])
                && matches!(
                    next,
                    ["=", _] | ["+" | "-" | "*" | "|" | "&", "="] | ["+", "+"] | ["-", "-"]
                )
        })
    }

    /// Adds `new` to the imports that precede the first function or type. A file without imports
    /// takes the style of `like`.
    pub fn adding(&self, new: &Taken, like: &ImportList) -> Splice {
        let (text, definitions) =
            (self.source.text, syntax::definitions(self.language, self.source.text));
        let body = definitions.iter().find(|it| it.kind.is_callable() || it.kind.is_type());
        let body = body.map_or(text.len(), |it| it.bytes.start);
        let is_in_head = |it: &Taken| !it.is_nested && it.statement.start < body;
        if let Some(splice) = self.joining(new, is_in_head) {
            return splice;
        }
        let last = self.taken.iter().rfind(|it| is_in_head(it) && !it.is_type_guarded(text));
        let last = last.map(|it| after_line(text, it.statement.end));
        let at = self.rules.place(&self.source, last.filter(|_| new.form != Form::Pragma));
        let style = if self.taken.is_empty() { &like.source } else { &self.source };
        let mut lines = self.rules.write(&[new], style) + "\n";
        let (above, below) = (text[..at].trim_start_matches('\u{feff}'), &text[at..]);
        let is_solid = |line: Option<&str>| line.is_some_and(|it| !it.trim().is_empty());
        if above.ends_with(|it| it != '\n') {
            lines.insert(0, '\n');
        }
        // The first import of a file gets blank lines around it.
        if Some(at) != last && is_solid(above.lines().next_back()) {
            lines.insert(0, '\n');
        }
        if Some(at) != last && is_solid(below.lines().next()) {
            let is_airy = matches!(self.language.editing().blocks, Blocks::Indented { .. });
            lines.push_str(if is_airy && at == body { "\n\n" } else { "\n" });
        }
        Splice { range: at..at, text: lines }
    }

    /// Removes some of what is taken. Each may be taken from another module instead: in a statement
    /// that the file has for that module, or else in one beside its old one.
    pub fn changing(&self, change: impl Fn(&Taken) -> Option<Option<Taken>>) -> Vec<Splice> {
        let mut splices = Vec::new();
        for all in self.taken.chunk_by(|a, b| a.statement == b.statement) {
            let mut changes: Vec<_> = all.iter().map(&change).collect();
            // Code between the two statements may need the name.
            let is_in_time = |host: &Taken| {
                let between = self.source.tokens.iter().enumerate().filter(|(_, it)| {
                    (all[0].statement.end..host.statement.start).contains(&it.bytes.start)
                });
                !host.is_nested && between.map(|it| it.0).all(|it| self.is_in_import(it))
            };
            for new in changes.iter_mut().flatten().filter(|_| !all[0].is_nested) {
                let is_last_guarded = all.len() == 1 && all[0].is_type_guarded(self.source.text);
                let joined = new.as_ref().filter(|_| !is_last_guarded);
                if let Some(splice) = joined.and_then(|it| self.joining(it, is_in_time)) {
                    splices.push(splice);
                    *new = None;
                }
            }
            splices.extend(change_statement(self.rules, &self.source, all, &changes));
        }
        splices
    }

    fn joining(&self, new: &Taken, may_host: impl Fn(&Taken) -> bool) -> Option<Splice> {
        let hosts = self.taken.iter().filter(|it| self.rules.shares_statement(it, new));
        self.rules.joining(&self.source, &Vec::from_iter(hosts.filter(|it| may_host(it))), new)
    }

    fn is_in_import(&self, token: usize) -> bool {
        let at = self.source.start(token);
        let next = self.taken.partition_point(|it| it.statement.end <= at);
        self.taken.get(next).is_some_and(|it| it.statement.start <= at)
    }
}

/// Puts `new` among `names`: in its place if they are sorted by `key`, and else last.
pub(in crate::syntax) fn in_order(
    names: &[&Taken],
    new: &Taken,
    separator: &str,
    key: fn(&Taken) -> &str,
) -> Splice {
    let orders: [fn(&str) -> String; 2] = [str::to_owned, str::to_lowercase];
    let order = orders.into_iter().find(|order| names.is_sorted_by_key(|it| order(key(it))));
    let next = order.and_then(|order| names.iter().find(|it| order(key(it)) > order(key(new))));
    let (at, text) = match next {
        Some(next) => (next.bytes.start, [&new.text, separator].concat()),
        None => (names[names.len() - 1].bytes.end, [separator, &new.text].concat()),
    };
    Splice { range: at..at, text }
}

/// `changes` has, for each of a statement's names: `None` to keep it, else what replaces it, if any.
pub(in crate::syntax) fn change_statement(
    rules: &dyn Imports,
    source: &Source,
    all: &[Taken],
    changes: &[Option<Option<Taken>>],
) -> Vec<Splice> {
    if changes.iter().all(Option::is_none) {
        return Vec::new();
    }
    let (text, range) = (source.text, all[0].statement.clone());
    let before =
        text[..range.start].rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    let separator = if before.trim().is_empty() { format!("\n{before}") } else { "; ".to_owned() };
    let kept: Vec<&Taken> =
        all.iter().zip(changes).filter(|it| it.1.is_none()).map(|it| it.0).collect();
    let new: Vec<&Taken> = changes.iter().flatten().flatten().collect();
    if kept.is_empty() || all.iter().any(|it| it.form != all[0].form) {
        let written = statements(rules, source, kept.into_iter().chain(new).collect());
        let range = if written.is_empty() { deletion(text, range) } else { range };
        return vec![Splice { range, text: written.join(&separator) }];
    }
    // The statement keeps its layout. A name goes with the comma after it, or the last with the one before.
    let mut splices = Vec::new();
    if !new.is_empty() {
        let text = statements(rules, source, new).join(&separator) + &separator;
        splices.push(Splice { range: range.start..range.start, text });
    }
    let last_kept = changes.iter().rposition(Option::is_none).unwrap_or(0);
    let removed = (0..last_kept).filter(|index| changes[*index].is_some());
    let ranges = removed.map(|index| all[index].bytes.start..all[index + 1].bytes.start);
    let tail = all[last_kept].bytes.end..all[all.len() - 1].bytes.end;
    splices.extend(
        ranges
            .chain([tail])
            .filter(|it| !it.is_empty())
            .map(|range| Splice { range, text: String::new() }),
    );
    splices
}

/// Names from one module share a statement.
fn statements(rules: &dyn Imports, like: &Source, taken: Vec<&Taken>) -> Vec<String> {
    let mut groups: Vec<Vec<&Taken>> = Vec::new();
    for one in taken {
        match groups.iter_mut().find(|group| rules.shares_statement(group[0], one)) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    groups.iter().map(|group| rules.write(group, like)).collect()
}

/// The start of the line after the one that holds `offset`.
pub fn after_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

/// What goes when the statement at `bytes` does: its lines, and one of two gaps that would meet.
pub fn deletion(text: &str, bytes: Range<usize>) -> Range<usize> {
    let lines = whole_lines(text, bytes.clone());
    if lines == bytes {
        return lines;
    }
    let (above, below) = (&text[..lines.start], &text[lines.end..]);
    let blanks = &below[..below.len() - below.trim_start().len()];
    let gap_below = blanks.rfind('\n').map_or(0, |at| at + 1);
    let solid_above = above.trim_end();
    if solid_above.trim_start_matches('\u{feff}').is_empty() || solid_above.ends_with(['(', '{']) {
        lines.start..lines.end + gap_below
    } else if gap_below > 0 || below.is_empty() || below.starts_with(')') {
        after_line(text, solid_above.len())..lines.end
    } else {
        lines
    }
}

/// `bytes` with its indentation and line break, if it has its lines to itself.
pub fn whole_lines(text: &str, bytes: Range<usize>) -> Range<usize> {
    let (start, end) =
        (text[..bytes.start].trim_end_matches([' ', '\t']).len(), after_line(text, bytes.end));
    let is_alone = (start == 0 || text[..start].ends_with(['\n', '\u{feff}']))
        && text[bytes.end..end].trim().is_empty();
    if is_alone { start..end } else { bytes }
}
