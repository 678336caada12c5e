//! Cutting a file into the pieces that ranked search scores: one per definition where it has them.

use foldhash::HashMap;

use super::{Definition, FileFacts, Kind, Language};
use crate::text::Lines;

const MOST_LINES: u32 = 60;
const MOST_BYTES: usize = 4000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub start_line: u32,
    pub end_line: u32,
    /// The index of the innermost definition that these lines belong to.
    pub definition: Option<u32>,
    /// The scope and name that head its embedded text, where they are not that definition's.
    pub title: Option<(String, String)>,
}

/// Chunks in order, which between them hold every line that has a word on it.
pub fn chunks(lines: &Lines, facts: &FileFacts) -> Vec<Chunk> {
    let reported = &facts.definitions;
    let Some(chunked) = &facts.chunked else { return cut(lines, reported) };
    let by_name: HashMap<usize, u32> =
        reported.iter().map(|it| it.name_bytes.start).zip(0..).collect();
    let around = |at: usize| {
        let last = (reported.partition_point(|it| it.bytes.start <= at) as u32).checked_sub(1);
        std::iter::successors(last, |index| reported[*index as usize].parent)
            .find(|index| reported[*index as usize].bytes.contains(&at))
    };
    let mut chunks = cut(lines, chunked);
    for chunk in &mut chunks {
        let Some(owner) = chunk.definition.map(|index| &chunked[index as usize]) else { continue };
        let name = owner.name_bytes.start;
        chunk.definition = by_name.get(&name).copied().or_else(|| around(name));
        let is_alike = (chunk.definition.map(|index| &reported[index as usize]))
            .is_some_and(|it| it.scope == owner.scope && it.name == owner.name);
        chunk.title = (!is_alike).then(|| (owner.scope.clone(), owner.name.clone()));
    }
    chunks
}

fn cut(lines: &Lines, definitions: &[Definition]) -> Vec<Chunk> {
    let mut owners: Vec<Option<u32>> = vec![None; lines.count() as usize];
    let mut is_absorbed = vec![false; definitions.len()];
    for (index, definition) in definitions.iter().enumerate() {
        is_absorbed[index] = definition.parent.is_some_and(|parent| {
            let outer = &definitions[parent as usize];
            is_absorbed[parent as usize]
                || outer.name_line == definition.start_line
                || (outer.kind.is_callable() && outer.end_line - outer.start_line < MOST_LINES)
        });
        let span = definition.comment_line.saturating_sub(1) as usize..definition.end_line as usize;
        if !is_absorbed[index]
            && stands_alone(definition)
            && let Some(own) = owners.get_mut(span)
        {
            own.fill(Some(index as u32));
        }
    }
    let (mut chunks, mut first) = (Vec::new(), 1);
    for run in owners.chunk_by(|a, b| a == b) {
        let next = first + run.len() as u32;
        push_windows(&mut chunks, lines, first, next - 1, run[0]);
        first = next;
    }
    chunks
}

/// Tells comments and docstrings from code, line by line from the top of a chunk. Embedded text
/// follows from it, so its answers for a released language must not change.
pub struct ProseDetector {
    language: Option<Language>,
    closer: Option<&'static str>,
}

impl ProseDetector {
    pub fn new(language: Option<Language>) -> Self {
        Self { language, closer: None }
    }

    pub fn is_prose(&mut self, line: &str) -> bool {
        let Some(language) = self.language else { return true };
        let line = line.trim_ascii_start();
        if let Some(closer) = self.closer {
            self.closer = self.closer.filter(|_| !line.contains(closer));
            return true;
        }
        let comments = &language.spec().comments;
        let block = (comments.block.filter(|(opener, _)| line.starts_with(opener)))
            .or(comments.docstring.filter(|quotes| line.contains(quotes)).map(|it| (it, it)));
        // A block's opener may begin as a line comment does, like Lua's `--[[`.
        let is_remark =
            [comments.line, "//"].iter().chain(&comments.other_line).any(|it| line.starts_with(it));
        let is_block = comments.block.is_some_and(|(opener, _)| line.starts_with(opener));
        let Some((opener, closer)) = block.filter(|_| is_block || !is_remark) else {
            return is_remark;
        };
        let after = line.split_once(opener).map_or("", |(_, after)| after);
        self.closer = (!after.contains(closer)).then_some(closer);
        true
    }
}

fn stands_alone(definition: &Definition) -> bool {
    let height = definition.end_line.saturating_sub(definition.comment_line) + 1;
    match definition.kind {
        Kind::Module | Kind::Field | Kind::Variant => false,
        Kind::Macro | Kind::Constant | Kind::Variable => height >= 4,
        _ => !definition.is_declaration || definition.comment_line < definition.start_line,
    }
}

/// Cuts lines `first..=last` into windows of about one size, without wordless lines at their edges.
fn push_windows(chunks: &mut Vec<Chunk>, lines: &Lines, first: u32, last: u32, owner: Option<u32>) {
    let height = last - first + 1;
    let window = height.div_ceil(height.div_ceil(MOST_LINES));
    let has_word = |number: &u32| {
        let line = lines.get(*number);
        line.contains(char::is_alphanumeric) && line.trim_ascii() != "end"
    };
    let mut from = first;
    while let Some(start_line) = (from..=last).find(has_word) {
        let reach = (start_line + window - 1).min(last);
        let fits = |end: &u32| lines.range(start_line, *end).len() <= MOST_BYTES;
        let end = (start_line..=reach).rfind(fits).unwrap_or(start_line);
        let end_line = (start_line..=end).rfind(has_word).unwrap_or(start_line);
        chunks.push(Chunk { start_line, end_line, definition: owner, title: None });
        from = end + 1;
    }
}
