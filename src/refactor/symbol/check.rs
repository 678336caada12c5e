//! The one check of an edit by symbol: nothing outside the definition is lost or means something else.
//!
//! It knows nothing of how the draft was made, and so also catches the forms that nobody foresaw.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::piece::directive;
use super::site::Site;
use super::source::Source;
use super::{Action, Draft};
use crate::syntax::lexis::Token;
use crate::syntax::{self, Definition, Kind, Structure};
use crate::text::{Splice, clip, echo};

pub struct Check<'a> {
    site: &'a Site<'a>,
    action: Action,
    code: &'a str,
    /// The grammar's reading of the text before the edit, if it found no fault.
    structure: OnceCell<Option<Structure>>,
}

/// How a draft that loses nothing parses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    /// The grammar stumbles over the new code wherever it stands, perhaps because it is too new.
    Doubtful,
}

/// A draft's result.
struct Outcome<'a> {
    draft: &'a Draft,
    source: Source<'a>,
    definitions: Vec<Definition>,
}

impl<'a> Check<'a> {
    pub fn new(site: &'a Site<'a>, action: Action, code: &'a str) -> Self {
        Self { site, action, code, structure: OnceCell::new() }
    }

    /// The error completes "the edit would". A file that `is_broken` has no structure to keep.
    pub fn judge(
        &self,
        draft: &mut Draft,
        is_broken: impl Fn() -> bool,
    ) -> Result<Verdict, String> {
        let (language, text) = (self.site.source.language, spliced(self.site.source.text, draft));
        let source = Source::new(language, &text);
        let outcome =
            Outcome { draft: &*draft, source, definitions: syntax::definitions(language, &text) };
        self.keeps_tokens(&outcome)?;
        let kept =
            self.keeps_conditionals(&outcome).and_then(|()| self.keeps_definitions(&outcome));
        if kept.is_err() && !is_broken() {
            kept?;
        }
        let (verdict, own) = (self.keeps_structure(&outcome)?, self.site.definition);
        let is_gone =
            !outcome.definitions.iter().any(|it| it.name == own.name && it.scope == own.scope);
        if is_gone && self.action == Action::Replace {
            let name = clip(&own.name, 200);
            draft
                .remarks
                .push(format!("The new code does not define {name}. Its uses were not changed."));
        }
        Ok(verdict)
    }

    /// Every token outside the definition is still there, but for its separators.
    fn keeps_tokens(&self, outcome: &Outcome) -> Result<(), String> {
        let (site, draft) = (self.site, outcome.draft);
        let separators = [site.comma_before, site.comma_after, site.terminator];
        let is_kept = |token: &Token, after: &[Token]| {
            let (start, end) = (token.bytes.start, token.bytes.end);
            if draft.touches(start, end) {
                let is_own = draft.reach.start <= start && end <= draft.reach.end;
                return is_own || separators.contains(&Some(start));
            }
            let start = draft.moved(start);
            let found = after.binary_search_by_key(&start, |it| it.bytes.start);
            found.is_ok_and(|at| {
                after[at].kind == token.kind
                    && outcome.source.spelled(&after[at]).trim_end()
                        == site.source.spelled(token).trim_end()
            })
        };
        let lost = site.source.code.iter().find(|it| !is_kept(it, &outcome.source.code));
        let lost = lost.or_else(|| {
            site.source.comments.iter().find(|it| !is_kept(it, &outcome.source.comments))
        });
        lost.map_or(Ok(()), |token| Err(format!("also change {}", self.quote(token))))
    }

    /// Each `#if` keeps its `#else` and `#endif`.
    fn keeps_conditionals(&self, outcome: &Outcome) -> Result<(), String> {
        let strays = |source: &Source| {
            let (mut open, mut strays) = (0, 0);
            let signs = source.code.iter().filter(|it| source.spelled(it) == "#");
            let firsts = signs.map(|it| it.bytes.start).filter(|at| source.is_first_on_line(*at));
            for name in firsts.filter_map(|at| directive(source, at)) {
                match name {
                    "if" | "ifdef" | "ifndef" => open += 1,
                    "endif" if open > 0 => open -= 1,
                    "endif" | "else" | "elif" | "elseif" if open == 0 => strays += 1,
                    _ => {}
                }
            }
            open + strays
        };
        match strays(&outcome.source) <= strays(self.site.source) {
            true => Ok(()),
            false => Err("part an #if from its #endif".into()),
        }
    }

    /// Every other definition keeps its name, its owner and its text.
    fn keeps_definitions(&self, outcome: &Outcome) -> Result<(), String> {
        let (site, draft, source) = (self.site, outcome.draft, self.site.source);
        let after: HashMap<(usize, &str), &Definition> =
            outcome.definitions.iter().map(|it| ((it.name_bytes.start, &*it.name), it)).collect();
        let own = source.line_start(site.start)..site.line_end();
        let is_inside = |it: &Definition| site.definition.bytes.contains(&it.name_bytes.start);
        let count = |all: &[Definition], one: &Definition| {
            all.iter().filter(|it| it.name == one.name && it.scope == one.scope).count()
        };
        let mut neighbours =
            site.all.iter().filter(|it| own.contains(&it.name_bytes.start) && !is_inside(it));
        if let Some(other) = neighbours.by_ref().take(100).find(|other| {
            draft.is_delicate && count(&outcome.definitions, other) > count(site.all, other)
        }) {
            return Err(format!("define {} twice", clip(&other.name, 100)));
        }
        for other in
            site.all.iter().filter(|it| !draft.touches(it.name_bytes.start, it.name_bytes.end))
        {
            let found = after.get(&(draft.moved(other.name_bytes.start), &*other.name));
            let is_apart = other.bytes.end <= own.start || other.bytes.start >= own.end;
            let text =
                |text: &'_ str, it: &Definition| text[it.bytes.clone()].trim_end_matches(';').len();
            let is_same = found.is_some_and(|found| {
                let keeps_text = found.bytes.start == draft.moved(other.bytes.start)
                    && text(outcome.source.text, found) == text(source.text, other);
                // A namespace without braces runs up to the next one.
                found.scope == other.scope
                    && (keeps_text || !is_apart || other.kind == Kind::Module)
            });
            // A field that is assigned in several places is defined by the first.
            let is_elsewhere = || {
                found.is_none()
                    && other.kind == Kind::Field
                    && count(&outcome.definitions, other) > 0
            };
            if !is_same && !is_elsewhere() {
                let (kind, name) = (other.kind.name(), clip(&other.name, 100));
                return Err(format!("also change the {kind} {name} on line {}", other.name_line));
            }
        }
        Ok(())
    }

    /// The file parses as well as before, and the code on each side stays in the same constructs.
    fn keeps_structure(&self, outcome: &Outcome) -> Result<Verdict, String> {
        let (site, draft, source) = (self.site, outcome.draft, self.site.source);
        let language = source.language;
        let parse = || Structure::of(language, source.text).filter(Structure::is_clean);
        let Some(before) = self.structure.get_or_init(parse) else { return Ok(Verdict::Sound) };
        let Some(after) = Structure::of(language, outcome.source.text) else {
            return Ok(Verdict::Sound);
        };
        if !after.is_clean() {
            let is_new = |it: &Definition| draft.has_written(it.name_bytes.start);
            let is_too_new = !draft.is_delicate
                && outcome.definitions.iter().any(is_new)
                && !Structure::of_fragment(language, self.code).is_some_and(|it| it.is_clean());
            return is_too_new
                .then_some(Verdict::Doubtful)
                .ok_or_else(|| "leave code that does not parse".into());
        }
        let is_untouched = |it: &&Token| !draft.touches(it.bytes.start, it.bytes.end);
        let previous = source.code_in(0..site.start).iter().rev().find(is_untouched);
        let next = source.code_in(site.end..source.text.len()).iter().find(is_untouched);
        let own = site.tokens().last().filter(|_| self.action.is_insertion() && !site.is_in_list());
        for token in [previous, own, next].into_iter().flatten() {
            let start = token.bytes.start;
            // A new decorator wraps a definition in one more node.
            let (old, new) = (before.nesting_at(start), after.nesting_at(draft.moved(start)));
            let is_decorated = own == Some(token) && old.iter().all(|kind| new.contains(kind));
            if old != new && !is_decorated {
                return Err(format!("change what {} belongs to", self.quote(token)));
            }
        }
        Ok(Verdict::Sound)
    }

    fn quote(&self, token: &Token) -> String {
        let source = self.site.source;
        let line = source.lines.number_at(token.bytes.start);
        format!("`{}` on line {line}", echo(source.spelled(token), 40))
    }
}

impl Draft {
    /// Whether a splice replaces some of the bytes, or puts text among them.
    fn touches(&self, start: usize, end: usize) -> bool {
        self.splices.iter().any(|it| it.range.start < end && start < it.range.end)
    }

    /// Where an untouched byte is afterwards.
    fn moved(&self, offset: usize) -> usize {
        let earlier = self.splices.iter().filter(|it| it.range.end <= offset);
        earlier.fold(offset, |offset, it| offset + it.text.len() - it.range.len())
    }

    /// Whether a byte of the result is new.
    fn has_written(&self, offset: usize) -> bool {
        let (mut added, mut removed) = (0, 0);
        self.splices.iter().any(|Splice { range, text }| {
            let start = range.start + added - removed;
            (added, removed) = (added + text.len(), removed + range.len());
            (start..start + text.len()).contains(&offset)
        })
    }
}

impl Source<'_> {
    fn is_first_on_line(&self, offset: usize) -> bool {
        let before = &self.text[..self.before_blanks(offset)];
        before.is_empty() || before.ends_with('\n')
    }
}

fn spliced(text: &str, draft: &Draft) -> String {
    let (mut result, mut kept) = (String::new(), 0);
    for splice in &draft.splices {
        result.extend([&text[kept..splice.range.start], &splice.text]);
        kept = splice.range.end;
    }
    result + &text[kept..]
}
