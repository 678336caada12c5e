//! A search and replace, worked out on one text at a time. It writes nothing.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::pattern::{LARGEST_COMPILED, Options, Pattern};
use crate::index::grams::Requirement;
use crate::syntax::{Cells, Language, Notebook};
use crate::text::matching::{Fitter, Unified};
use crate::text::{Lines, Splice, echo};

/// Each place at which a match is tried counts as a step, so this allows for the largest files.
const MOST_STEPS: usize = 50_000_000;

pub struct Substitution {
    pub requirement: Requirement,
    engine: Engine,
    template: Vec<Piece>,
    /// The caller is changing carriage returns, so they are matched and written as given.
    is_about_endings: bool,
    whole_word: bool,
}

/// A file to replace in.
pub struct Subject<'a> {
    pub path: &'a str,
    /// What is searched: the file's text, or for a notebook the text of its cells.
    pub text: Cow<'a, str>,
    /// A notebook's cells, and the lines of its JSON.
    notebook: Option<(Cells<'a>, Lines<'a>)>,
    /// How many bytes the replacements may take in all.
    room: usize,
}

enum Engine {
    Plain(regex::Regex),
    Fancy(fancy_regex::Regex),
}

enum Piece {
    Text(String),
    Group(usize),
}

impl<'a> Subject<'a> {
    pub fn new(path: &'a str, file: &'a str, room: usize) -> Self {
        let notebook = Notebook::of(path, file).map(|it| (it.into_cells(), Lines::new(file)));
        // A NUL ends each cell. As a line break it has the same length, and `^` and `$` match there.
        let cells = notebook.as_ref().map(|(cells, _)| cells.text().replace('\0', "\n"));
        Self { path, text: cells.map_or(file.into(), Cow::Owned), notebook, room }
    }

    pub fn is_notebook(&self) -> bool {
        self.notebook.is_some()
    }

    /// The file's line for an offset in `text`, where the two have different lines.
    pub fn line_in_notebook(&self, at: usize) -> Option<u32> {
        let (cells, lines) = self.notebook.as_ref()?;
        Some(lines.number_at(cells.to_file(at..at).start))
    }

    fn leaves_its_cell(&self, bytes: &Range<usize>) -> bool {
        self.notebook.as_ref().is_some_and(|(cells, _)| cells.text()[bytes.clone()].contains('\0'))
    }
}

impl Substitution {
    pub fn new(old: &str, new: &str, is_regex: bool, whole_word: bool) -> Result<Self> {
        let options = Options { is_literal: !is_regex, ignores_case: false, spans_lines: true };
        let requirement = Pattern::new(old, options)
            .map_err(|error| anyhow!(error.to_string().replace("literal=true", "regex=false")))?
            .requirement;
        let unified = old.replace("\r\n", "\n");
        let is_about_endings = unified.contains('\r')
            || (old != new && unified == new.replace("\r\n", "\n"))
            || (is_regex && old.replace(r"\\", "").to_ascii_lowercase().contains(r"\x0d"))
            || (is_regex && old.replace(r"\\", "").contains(r"\r"));
        let old = if is_about_endings { old } else { &unified };
        let source = if is_regex { old.to_owned() } else { regex::escape(old) };
        let engine = Engine::new(&source, whole_word)?;
        let template =
            if is_regex { template(new, &engine)? } else { vec![Piece::Text(new.into())] };
        Ok(Self { requirement, engine, template, is_about_endings, whole_word })
    }

    /// Passes on every match, with what takes its place, and holds none.
    pub fn for_each(
        &self,
        subject: &Subject,
        must_stop: &dyn Fn() -> bool,
        mut each: impl FnMut(Splice),
    ) -> Result<()> {
        const MATCHES_BETWEEN_CHECKS: usize = 1024;
        let (path, text, room) = (subject.path, &*subject.text, subject.room);
        let unified = (!self.is_about_endings && text.contains("\r\n")).then(|| Unified::new(text));
        let searched = unified.as_ref().map_or(text, |it| &it.text);
        let original = |at| unified.as_ref().map_or(at, |it| it.original_offset(at));
        let language = Language::detect(path, text).filter(|_| self.whole_word);
        let (mut tried, mut added) = (0, 0);
        let needs_groups = self.template.iter().any(|piece| matches!(piece, Piece::Group(1..)));
        self.engine.for_each(searched, needs_groups, |group| {
            ensure!(tried % MATCHES_BETWEEN_CHECKS > 0 || !must_stop(), "the search was stopped");
            tried += 1;
            // `^` also matches after the last line break, where there is no line.
            let is_past_end =
                |it: &Range<usize>| it.start == searched.len() && text.ends_with('\n');
            let is_word_part = |it: &Range<usize>| {
                language
                    .is_some_and(|language| !language.lexis().is_whole_word(searched, it.clone()))
            };
            let Some(whole) = group(0).filter(|it| !is_past_end(it) && !is_word_part(it)) else {
                return Ok(());
            };
            let range = original(whole.start)..original(whole.end);
            if subject.leaves_its_cell(&range) {
                return Ok(());
            }
            let mut new = String::new();
            for piece in &self.template {
                new += match piece {
                    Piece::Text(text) => text,
                    Piece::Group(number) => group(*number).map_or("", |range| &searched[range]),
                };
                ensure!(added + new.len() <= room, "it would grow past the size limit");
            }
            added += new.len();
            each(Splice { range, text: new });
            Ok(())
        })
    }

    /// The changes to make, with the line endings of their places, and the number of matches.
    pub fn splices(
        &self,
        subject: &Subject,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<(Vec<Splice>, usize)> {
        const NEAR: usize = 64;
        let text = &*subject.text;
        let mut fitter =
            if subject.is_notebook() { Fitter::for_cells(text) } else { Fitter::new(text) };
        let (mut splices, mut matches) = (Vec::<Splice>::new(), 0);
        self.for_each(subject, must_stop, |found| {
            matches += 1;
            let next =
                if self.is_about_endings { found } else { fitter.splice(found.range, &found.text) };
            // Joining neighbours keeps millions of matches small. ASCII is written back as it was.
            let gap = splices.last().map(|last| &text[last.range.end..next.range.start]);
            let is_joinable =
                |gap: &&str| gap.len() <= NEAR && gap.is_ascii() && !subject.is_notebook();
            match splices.last_mut().zip(gap.filter(is_joinable)) {
                Some((last, gap)) => {
                    last.text.extend([gap, &next.text]);
                    last.range.end = next.range.end;
                }
                None => splices.push(next),
            }
        })?;
        if let Some((cells, _)) = &subject.notebook {
            let in_json = splices.iter().map(|it| cells.splice(it)).collect::<Option<_>>();
            splices = in_json.context("a match in a notebook's cell may not be empty")?;
        }
        Ok((splices, matches))
    }
}

type Groups<'a> = &'a dyn Fn(usize) -> Option<Range<usize>>;

impl Engine {
    fn new(source: &str, whole_word: bool) -> Result<Self> {
        // An edge is anywhere but inside a word, so `.total(` can be a whole word too.
        let between = |edge: &str| match whole_word {
            true => format!("{edge}(?:{source}){edge}"),
            false => source.to_owned(),
        };
        let mut plain = regex::RegexBuilder::new(&between(r"(?:\b{start-half}|\b{end-half})"));
        if let Ok(regex) = plain.multi_line(true).size_limit(LARGEST_COMPILED).build() {
            return Ok(Self::Plain(regex));
        }
        let mut fancy = fancy_regex::RegexBuilder::new(&between(r"(?!(?<=\w)\w)"));
        fancy.multi_line(true).backtrack_limit(MOST_STEPS).delegate_size_limit(LARGEST_COMPILED);
        fancy.build().map(Self::Fancy).map_err(|error| {
            anyhow!("old_str cannot be compiled: {}. Simplify it.", echo(&error.to_string(), 200))
        })
    }

    /// By number; group 0 is the whole match.
    fn group_names(&self) -> Vec<Option<&str>> {
        match self {
            Self::Plain(regex) => regex.capture_names().collect(),
            Self::Fancy(regex) => regex.capture_names().collect(),
        }
    }

    fn for_each(
        &self,
        text: &str,
        needs_groups: bool,
        mut each: impl FnMut(Groups) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Plain(regex) if !needs_groups => {
                regex.find_iter(text).try_for_each(|found| each(&|_| Some(found.range())))
            }
            Self::Plain(regex) => regex
                .captures_iter(text)
                .try_for_each(|found| each(&|number| Some(found.get(number)?.range()))),
            Self::Fancy(regex) => regex.captures_iter(text).try_for_each(|found| {
                let found = found.map_err(|_| anyhow!("the pattern backtracks too much"))?;
                each(&|number| Some(found.get(number)?.range()))
            }),
        }
    }
}

/// Reads the references of sed, Python, JavaScript and Rust alike. The libraries' own expansion
/// would take `$1_new` or PHP's `$total` for a group that is missing, and put nothing there.
fn template(new: &str, engine: &Engine) -> Result<Vec<Piece>> {
    let special =
        regex::Regex::new(r"[$\\]([0-9]+)|\$\{(\w+)\}|\\g<(\w+)>|\$(\w+)|\$\$|\\[\\$nrt]")?;
    let (names, mut pieces, mut done) = (engine.group_names(), Vec::new(), 0);
    for found in special.captures_iter(new) {
        let whole = found.get_match();
        pieces.push(Piece::Text(new[done..whole.start()].into()));
        done = whole.end();
        let Some(name) = found.iter().skip(1).flatten().next().map(|it| it.as_str()) else {
            let meant = match whole.as_str() {
                r"\n" => "\n",
                r"\r" => "\r",
                r"\t" => "\t",
                escaped => &escaped[1..],
            };
            pieces.push(Piece::Text(meant.into()));
            continue;
        };
        let number = name.parse().ok().filter(|number| *number < names.len());
        pieces.push(match number.or_else(|| names.iter().position(|it| *it == Some(name))) {
            Some(number) => Piece::Group(number),
            None if found.get(4).is_some() => Piece::Text(whole.as_str().into()),
            None => bail!(
                r"new_str has {}, but old_str has no such group. Write $$ for a dollar sign and \\ for a backslash.",
                echo(whole.as_str(), 40)
            ),
        });
    }
    pieces.push(Piece::Text(new[done..].into()));
    Ok(pieces)
}
