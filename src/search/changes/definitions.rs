//! The difference between two texts of a file, by definition.
//!
//! Each line belongs to the innermost definition around it, and each definition is compared with
//! its namesake. A diff of the whole file would often align a new function with its neighbour.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

use similar::{Algorithm, ChangeTag, DiffOp, DiffTag, TextDiffConfig};

use super::FileChange;
use crate::syntax::{self, Definition, Kind};
use crate::text::Lines;

const CONTEXT: usize = 2;
const PATIENCE: Duration = Duration::from_millis(300);
const LONGEST_SIGNATURE: usize = 4000;

#[derive(Debug)]
pub struct DefinitionChange {
    /// As it is now, or as it was if it is removed. `None` for the lines outside all definitions.
    pub definition: Option<Definition>,
    pub nature: Nature,
    pub diff: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Nature {
    Added,
    Removed,
    Changed,
    NewSignature,
    /// It came from another file, or had another name, or both.
    Moved {
        path: String,
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiffLine {
    /// `+`, `-` or a blank.
    pub sign: char,
    /// In the new text. A removed line has the number of the line that follows it there, and a line
    /// of a removed definition its old number.
    pub number: u32,
    pub text: String,
}

/// A line and its number.
pub(super) type Numbered<'a> = (u32, &'a str);

/// One text of a file, divided among its definitions.
struct Division<'a> {
    text: &'a str,
    lines: Lines<'a>,
    definitions: Vec<Definition>,
    /// The definitions that are compared by themselves, each with its own lines.
    parts: Vec<(usize, Vec<Numbered<'a>>)>,
    outside: Vec<Numbered<'a>>,
}

pub(super) fn compare(file: &FileChange) -> Vec<DefinitionChange> {
    if file.before == file.after {
        return Vec::new();
    }
    let old_path = file.moved_from.as_ref().unwrap_or(&file.path);
    let old = Division::new(old_path, file.before.as_deref().unwrap_or_default());
    let new = Division::new(&file.path, file.after.as_deref().unwrap_or_default());
    let partners = pair(&old, &new);
    let mut changes = Vec::new();
    let outside = diff(&old.outside, &new.outside);
    if !outside.is_empty() {
        changes.push(DefinitionChange { definition: None, nature: Nature::Changed, diff: outside });
    }
    let (mut old_is_kept, mut new_is_kept) =
        (vec![false; old.definitions.len()], vec![false; new.definitions.len()]);
    for ((index, lines), partner) in new.parts.iter().zip(partners) {
        let definition = &new.definitions[*index];
        let Some((old_index, old_lines)) = partner.map(|at| &old.parts[at]) else {
            changes.extend(new.whole(*index, &new_is_kept, Nature::Added));
            continue;
        };
        (old_is_kept[*old_index], new_is_kept[*index]) = (true, true);
        let diff = diff(old_lines, lines);
        if !diff.is_empty() {
            let is_same = old.signature(*old_index) == new.signature(*index);
            let nature = if is_same { Nature::Changed } else { Nature::NewSignature };
            changes.push(DefinitionChange { definition: Some(definition.clone()), nature, diff });
        }
    }
    let removed = old.parts.iter().filter(|(index, _)| !old_is_kept[*index]);
    changes
        .extend(removed.filter_map(|(index, _)| old.whole(*index, &old_is_kept, Nature::Removed)));
    changes
}

/// For each part of `new`, its namesake in `old`. Overloads go by signature first, then by order.
fn pair(old: &Division, new: &Division) -> Vec<Option<usize>> {
    let (mut partners, mut is_taken) = (vec![None; new.parts.len()], vec![false; old.parts.len()]);
    for by_signature in [true, false] {
        let key = |division: &Division, index: usize| {
            let definition = &division.definitions[index];
            let head = by_signature.then(|| division.head(definition));
            (definition.qualified_name(), definition.kind == Kind::Impl, head)
        };
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (at, (index, _)) in old.parts.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            free.entry(key(old, *index)).or_default().push_back(at);
        }
        for ((index, _), partner) in new.parts.iter().zip(&mut partners).filter(|it| it.1.is_none())
        {
            *partner = free.get_mut(&key(new, *index)).and_then(VecDeque::pop_front);
            partner.inspect(|at| is_taken[*at] = true);
        }
    }
    partners
}

impl<'a> Division<'a> {
    fn new(path: &str, text: &'a str) -> Self {
        let (lines, definitions) = (Lines::new(text), syntax::definitions_of_file(path, text));
        let mut owners = vec![None; lines.count() as usize + 1];
        let (mut parts, mut can_hold_parts) = (Vec::new(), Vec::new());
        for (index, definition) in definitions.iter().enumerate() {
            // A field is part of its type, and whatever a function defines is part of the function.
            let is_part = definition.parent.is_none_or(|parent| can_hold_parts[parent as usize])
                && !matches!(definition.kind, Kind::Field | Kind::Variant);
            can_hold_parts.push(is_part && !definition.kind.is_callable());
            if is_part {
                let span = definition.comment_line as usize
                    ..=definition.end_line.min(lines.count()) as usize;
                owners.get_mut(span).unwrap_or_default().fill(Some(parts.len()));
                parts.push((index, Vec::new()));
            }
        }
        let mut outside = Vec::new();
        for number in 1..=lines.count() {
            let owner =
                owners[number as usize].map_or(&mut outside, |part: usize| &mut parts[part].1);
            owner.push((number, lines.get(number)));
        }
        parts
            .iter_mut()
            .map(|(_, own)| own)
            .chain([&mut outside])
            .for_each(|own| drop_separators(own, &lines));
        Self { text, lines, definitions, parts, outside }
    }

    /// A definition that came or went whole, unless the one around it did too.
    fn whole(&self, index: usize, is_kept: &[bool], nature: Nature) -> Option<DefinitionChange> {
        let definition = &self.definitions[index];
        let sign = if nature == Nature::Added { '+' } else { '-' };
        let line = |number| DiffLine { sign, number, text: self.lines.get(number).to_owned() };
        definition.parent.is_none_or(|parent| is_kept[parent as usize]).then(|| DefinitionChange {
            definition: Some(definition.clone()),
            nature,
            diff: (definition.comment_line..=definition.end_line).map(line).collect(),
        })
    }

    fn signature(&self, index: usize) -> Option<String> {
        let definition = &self.definitions[index];
        definition.kind.is_callable().then(|| self.head(definition))
    }

    /// A definition's text from the line of its name up to its body, without blanks.
    fn head(&self, definition: &Definition) -> String {
        let start = self
            .lines
            .range(definition.name_line, definition.name_line)
            .start
            .max(definition.bytes.start);
        let text = crate::text::head(
            self.text.get(start..definition.bytes.end).unwrap_or_default(),
            LONGEST_SIGNATURE,
        );
        let (mut depth, mut has_parameters, mut colon, mut end) = (0_i32, false, None, None);
        for (at, character) in text.char_indices() {
            match character {
                '(' | '[' => (depth, has_parameters) = (depth + 1, true),
                ')' | ']' => depth -= 1,
                _ if depth > 0 => {}
                '{' | '\n' => end = Some(at),
                '=' if has_parameters => end = Some(at),
                ':' if has_parameters => colon = colon.or(Some(at)),
                _ => {}
            }
            if end.is_some() {
                break;
            }
        }
        // On one line without braces, as in `def one(): return 1`, the body follows a colon.
        let end = end.or(colon.filter(|_| !definition.is_declaration)).unwrap_or(text.len());
        text[..end]
            .split_whitespace()
            .collect::<String>()
            .replace(",)", ")")
            .trim_end_matches(':')
            .to_owned()
    }
}

/// Drops the blank lines beside another definition, since they come and go with it.
fn drop_separators(own: &mut Vec<Numbered>, file: &Lines) {
    let is_blank = |number: u32| file.get(number).trim().is_empty();
    let runs = own.chunk_by(|a, b| a.0 + 1 == b.0).flat_map(|mut run| {
        let (is_first, is_last) = (run[0].0 == 1, run[run.len() - 1].0 == file.count());
        while !is_first && run.first().is_some_and(|line| is_blank(line.0)) {
            run = &run[1..];
        }
        while !is_last && run.last().is_some_and(|line| is_blank(line.0)) {
            run = &run[..run.len() - 1];
        }
        run
    });
    *own = runs.copied().collect();
}

fn differ() -> TextDiffConfig {
    let mut config = TextDiffConfig::default();
    config.algorithm(Algorithm::Patience).timeout(PATIENCE);
    config
}

/// The lines that differ, with a few around them.
pub(super) fn diff(old: &[Numbered], new: &[Numbered]) -> Vec<DiffLine> {
    let [old_texts, new_texts] =
        [old, new].map(|it| it.iter().map(|line| line.1).collect::<Vec<_>>());
    if old_texts == new_texts {
        return Vec::new();
    }
    let diff = differ().diff_slices(&old_texts, &new_texts);
    let groups = diff.grouped_ops(CONTEXT);
    let mut lines: Vec<DiffLine> = Vec::new();
    for step in groups.iter().flatten() {
        for change in diff.iter_changes(step) {
            let at = change.new_index().unwrap_or(step.new_range().start);
            let number = new.get(at).map_or(new.last().map_or(1, |last| last.0 + 1), |line| line.0);
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            lines.push(DiffLine { sign, number, text: change.value().to_owned() });
        }
    }
    // A definition's own lines have gaps where its members are, and context ends at those.
    let is_near_change = |at: usize| {
        let mut around =
            lines[at.saturating_sub(CONTEXT)..].iter().take(at.min(CONTEXT) + CONTEXT + 1);
        around.any(|it| it.sign != ' ' && it.number.abs_diff(lines[at].number) as usize <= CONTEXT)
    };
    (0..lines.len()).filter(|at| is_near_change(*at)).map(|at| lines[at].clone()).collect()
}

/// The lines of `before` that became `lines` of `after`; `None` if all of those are new.
pub fn lines_before(
    before: &str,
    after: &str,
    lines: RangeInclusive<u32>,
) -> Option<RangeInclusive<u32>> {
    let [old, new] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let diff = differ().diff_slices(&old, &new);
    let wanted = *lines.start() as usize - 1..*lines.end() as usize;
    let origins = diff.ops().iter().map(DiffOp::as_tag_tuple).filter_map(|(tag, old, new)| {
        let shared = new.start.max(wanted.start)..new.end.min(wanted.end);
        match tag {
            _ if shared.is_empty() => None,
            DiffTag::Equal => {
                Some(old.start + shared.start - new.start..old.start + shared.end - new.start)
            }
            DiffTag::Replace => Some(old),
            DiffTag::Insert | DiffTag::Delete => None,
        }
    });
    let all = origins.reduce(|first, last| first.start..last.end)?;
    Some(all.start as u32 + 1..=all.end as u32)
}

impl DefinitionChange {
    /// The lines added and removed.
    pub fn size(&self) -> (usize, usize) {
        let count = |sign| self.diff.iter().filter(|line| line.sign == sign).count();
        (count('+'), count('-'))
    }
}
