//! The outline of Markdown or a data file, and its parts by heading or key path.

use anyhow::{Result, bail};

use super::numbered;
use crate::syntax::documents::{Outline, Section};
use crate::text::{Lines, echo};
use crate::tools::Answer;

const PATH_BYTES: usize = 200;
/// A longer outline leaves out its deepest levels.
const FULL_OUTLINE: usize = 200;
const NEAR_NAMES: usize = 5;

/// `path:start-end key jobs.test`
pub fn located(path: &str, outline: &Outline, index: usize) -> String {
    let Section { start_line, end_line, .. } = outline.sections[index];
    format!("{path}:{start_line}-{end_line} {}", title(outline, index))
}

/// `key jobs.test` or `heading Guide > Install`
pub fn title(outline: &Outline, index: usize) -> String {
    format!("{} {}", outline.kind(), echo(&outline.path(index), PATH_BYTES))
}

/// Each entry with its first line, as deep as keeps the list short.
pub fn entries(answer: &mut Answer, outline: &Outline) -> Vec<(u32, String)> {
    let down_to = |depth: usize| outline.sections.iter().filter(move |it| it.depth <= depth);
    let deepest = outline.sections.iter().map(|it| it.depth).max().unwrap_or(0);
    let depth = (1..=deepest).rfind(|depth| down_to(*depth).count() <= FULL_OUTLINE).unwrap_or(0);
    if depth < deepest {
        answer.note(format!("Deeper {}s are left out; span_ids takes them too.", outline.kind()));
    }
    note_break(answer, outline);
    let entry = |Section { name, depth, start_line, end_line, .. }: &Section| {
        let indent = "  ".repeat(*depth);
        (*start_line, format!("{indent}{start_line}-{end_line} {} {name}", outline.kind()))
    };
    down_to(depth).map(entry).collect()
}

/// Adds the numbered text of each section that `ids` name. Fails if they name none.
pub fn sections(
    answer: &mut Answer,
    path: &str,
    lines: &Lines,
    outline: &Outline,
    ids: &[String],
) -> Result<()> {
    let (mut chosen, mut misses) = (Vec::new(), Vec::new());
    for id in ids {
        match outline.select(id) {
            found if found.is_empty() => misses.push(explain_miss(path, outline, id)),
            found => chosen.extend(found),
        }
    }
    if chosen.is_empty() {
        bail!("{}", misses.join(" "));
    }
    misses.into_iter().for_each(|miss| answer.note(miss));
    note_break(answer, outline);
    let mut seen = foldhash::HashSet::default();
    chosen.retain(|index| seen.insert(*index));
    for (shown, &index) in chosen.iter().enumerate() {
        let Section { start_line, end_line, .. } = outline.sections[index];
        if !answer.push(located(path, outline, index)) {
            let (next, more) = (title(outline, index), chosen.len() - shown - 1);
            answer
                .note(format!("No room for {next} and {more} more. Ask for them in another call."));
            break;
        }
        numbered(answer, lines, start_line..=end_line);
    }
    Ok(())
}

pub fn explain_miss(path: &str, outline: &Outline, id: &str) -> String {
    let last = id.rsplit(['.', '>']).next().unwrap_or(id).trim().to_lowercase();
    let is_near = |index: &usize| {
        let name = outline.sections[*index].name.to_lowercase();
        name.contains(&last)
            || (last.len() <= PATH_BYTES && strsim::jaro_winkler(&name, &last) > 0.88)
    };
    let near = (0..outline.sections.len()).filter(is_near).take(NEAR_NAMES);
    let near: Vec<String> = near.map(|index| echo(&outline.path(index), PATH_BYTES)).collect();
    let advice = match (outline.broken_at, near.is_empty()) {
        (Some(line), _) => format!("It does not parse at line {line}; use line numbers."),
        (None, true) => "view_code without span_ids lists what it has.".to_owned(),
        (None, false) => format!("Near names: {}.", near.join(", ")),
    };
    format!("{path} has no {} {}. {advice}", outline.kind(), echo(id, 100))
}

fn note_break(answer: &mut Answer, outline: &Outline) {
    if let Some(line) = outline.broken_at {
        answer.note(format!("The file does not parse at line {line}, so keys may be missing."));
    }
}
