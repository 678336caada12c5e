//! A file's imports as a list of the names that they take, to which names are added and from which
//! they are removed.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::syntax::check::Source;
use crate::syntax::lexis::TokenKind;
use crate::syntax::program::Project;
use crate::syntax::{Definition, Language};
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

/// How a language reads and writes imports.
pub trait Imports: Sync {
    fn linking(&self) -> Linking;

    fn read(&self, source: &Source) -> Vec<Taken>;

    /// One statement for names of one form and module, in the style of `like`.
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
}

impl<'a> ImportList<'a> {
    /// `None` for a language in which a moved definition's imports are not mended.
    pub fn of(language: Language, code: &'a str) -> Option<Self> {
        let (rules, source) =
            (language.editing().moving?.imports?, Source::new(language, code, false));
        Some(Self { taken: rules.read(&source), rules, source })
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

    /// The names that the code uses outside its imports. A member or a named argument is none.
    pub fn used_names(&self) -> BTreeSet<&'a str> {
        let source = &self.source;
        let is_argument = |index: usize| {
            matches!(source.before(index), "(" | ",")
                && source.at(index + 1) == "="
                && !matches!(source.at(index + 2), "=" | ">")
        };
        let is_used = |index: &usize| {
            let next = self.taken.partition_point(|it| it.statement.end <= source.start(*index));
            let is_import =
                self.taken.get(next).is_some_and(|it| it.statement.start <= source.start(*index));
            source.is_free_word(*index) && !is_import && !is_argument(*index)
        };
        (0..source.tokens.len()).filter(is_used).map(|index| source.at(index)).collect()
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

    /// Adds statements for `new` after the imports that precede `definitions`.
    pub fn adding(
        &self,
        new: &[Taken],
        definitions: &[Definition],
        like: &ImportList,
    ) -> Vec<Splice> {
        let text = self.source.text;
        let body = definitions.iter().find(|it| it.kind.is_callable() || it.kind.is_type());
        let is_in_head = |it: &&Taken| {
            !it.is_nested
                && !it.is_type_guarded(text)
                && body.is_none_or(|body| it.statement.start < body.bytes.start)
        };
        let last = self.taken.iter().rfind(is_in_head).map(|it| after_line(text, it.statement.end));
        let (pragmas, others): (Vec<&Taken>, Vec<&Taken>) =
            new.iter().partition(|it| it.form == Form::Pragma);
        let mut splices: Vec<Splice> = Vec::new();
        for (taken, after) in
            [(pragmas, None), (others, last)].into_iter().filter(|it| !it.0.is_empty())
        {
            let (at, lines) = (
                self.rules.place(&self.source, after),
                self.statements(taken, like).join("\n") + "\n",
            );
            match splices.last_mut().filter(|earlier| earlier.range.start == at) {
                Some(earlier) => earlier.text.push_str(&lines),
                None => splices.push(Splice { range: at..at, text: lines }),
            }
        }
        for Splice { range, text: lines } in &mut splices {
            let (above, below) = text.split_at(range.start);
            if above.ends_with(|it| it != '\n' && it != '\u{feff}') {
                lines.insert(0, '\n');
            }
            // The first import of a file gets blank lines around it.
            if Some(range.start) != last {
                if above
                    .lines()
                    .next_back()
                    .is_some_and(|line| !line.trim_matches(['\u{feff}', ' ']).is_empty())
                {
                    lines.insert(0, '\n');
                }
                lines.extend(
                    below.lines().next().filter(|line| !line.trim().is_empty()).map(|_| '\n'),
                );
            }
        }
        splices
    }

    /// Removes some of what is taken. Each may be taken from another module instead, in a statement
    /// beside its old one.
    pub fn changing(&self, mut change: impl FnMut(&Taken) -> Option<Option<Taken>>) -> Vec<Splice> {
        let statements = self.taken.chunk_by(|a, b| a.statement == b.statement);
        let changed = statements.flat_map(|all| {
            let changes: Vec<_> = all.iter().map(&mut change).collect();
            change_statement(self.rules, &self.source, all, &changes)
        });
        changed.collect()
    }

    fn statements(&self, taken: Vec<&Taken>, like: &ImportList) -> Vec<String> {
        statements(
            self.rules,
            if self.taken.is_empty() { &like.source } else { &self.source },
            taken,
        )
    }
}

impl Taken {
    /// Whether it is indented, as under Python's `if TYPE_CHECKING:`.
    pub fn is_type_guarded(&self, text: &str) -> bool {
        self.is_type && text[..self.statement.start].ends_with([' ', '\t'])
    }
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
        let range = if written.is_empty() { whole_lines(text, range) } else { range };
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
        let shares = |group: &&mut Vec<&Taken>| {
            let key = |it: &Taken| (it.form, it.is_type, it.is_export);
            one.form == Form::Named
                && group[0].specifier == one.specifier
                && key(group[0]) == key(one)
        };
        match groups.iter_mut().find(shares) {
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

/// `bytes` with its indentation and line break, if it has its lines to itself.
pub fn whole_lines(text: &str, bytes: Range<usize>) -> Range<usize> {
    let (start, end) =
        (text[..bytes.start].trim_end_matches([' ', '\t']).len(), after_line(text, bytes.end));
    let is_alone = (start == 0 || text[..start].ends_with(['\n', '\u{feff}']))
        && text[bytes.end..end].trim().is_empty();
    if is_alone { start..end } else { bytes }
}
