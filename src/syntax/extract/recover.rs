//! Finds the definitions that a syntax error hides.
//!
//! One half-typed line, or one construct that a grammar lacks, can spoil the rest of a parse. So a
//! text with errors is cut into blocks by indentation, and each is parsed alone under the heads of
//! the blocks around it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::layers::Layer;
use super::{Extracted, Input, RawDefinition, resume};
use crate::syntax::budget::Budget;
use crate::syntax::rewritten::Rewritten;
use crate::syntax::{Code, Language};

/// Recovery may parse this many bytes in all, counting `PARSE_OVERHEAD` more for each parse.
const BUDGET_BYTES: usize = 2 << 20;
const PARSE_OVERHEAD: usize = 128;
const MAX_DEPTH: usize = 4;

pub fn find(code: &Code, budget: &Budget) -> Extracted {
    find_masked(code, code.text(), budget)
}

/// Reads `text` in place of the code, whose offsets it shares.
pub fn find_masked(code: &Code, text: &str, budget: &Budget) -> Extracted {
    let mut extracted = super::find(code, Input::Aligned(text), budget);
    if extracted.is_cut && extracted.broken_tree.is_none() {
        return resume::nested(code, text, extracted, budget);
    }
    let can_recover = text.len() <= BUDGET_BYTES && !budget.is_spent();
    let Some(tree) = extracted.broken_tree.clone().filter(|_| can_recover) else {
        return extracted;
    };
    let lines = code_lines(code.language, text, &tree);
    let found = std::mem::take(&mut extracted.found);
    let mut reader = BlockReader {
        code,
        text,
        tree,
        ends: found
            .iter()
            .filter(|one| one.layer == Layer::Base)
            .map(|one| one.bytes.end)
            .collect(),
        found: found.into_iter().map(|one| ((one.name.offset, one.layer), one)).collect(),
        heads: Vec::new(),
        bytes_left: BUDGET_BYTES,
        budget,
    };
    reader.blocks(&lines, text.len());
    extracted.found = reader.found.into_values().collect();
    extracted
}

struct BlockReader<'a> {
    code: &'a Code<'a>,
    text: &'a str,
    tree: Tree,
    /// Where the definitions of the first parse end.
    ends: HashSet<usize>,
    /// By the offset of the name.
    found: BTreeMap<(usize, Layer), RawDefinition>,
    heads: Vec<Range<usize>>,
    bytes_left: usize,
    budget: &'a Budget,
}

/// A line that starts with code, rather than with a comment or inside a string.
struct Line<'a> {
    start: usize,
    indent: usize,
    code: &'a str,
}

impl BlockReader<'_> {
    /// Recovers the blocks among `lines`, which stop at the offset `end`.
    fn blocks(&mut self, mut lines: &[Line], end: usize) {
        while !lines.is_empty() && self.bytes_left > 0 && !self.budget.is_spent() {
            let (block, rest) = lines.split_at(block_length(lines));
            self.block(block, rest.first().map_or(end, |next| next.start));
            lines = rest;
        }
    }

    fn block(&mut self, lines: &[Line], next: usize) {
        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        if self.parsed_well(first.start + first.indent..last.end())
            || self.parse(first.start..next, None)
        {
            return;
        }
        let (head, mut body) = lines.split_at(head_length(lines));
        if self.heads.len() == MAX_DEPTH {
            return;
        }
        let head = first.start..head[head.len() - 1].end();
        self.parse(head.clone(), Some(last.end()));
        let mut end = next;
        if !body.is_empty() && last.indent <= first.indent {
            (body, end) = (&body[..body.len() - 1], last.start);
        }
        self.heads.push(head);
        self.blocks(body, end);
        self.heads.pop();
    }

    fn parsed_well(&self, bytes: Range<usize>) -> bool {
        self.ends.contains(&bytes.end)
            && (self.tree.root_node().descendant_for_byte_range(bytes.start, bytes.end))
                .is_some_and(|node| !node.has_error() && node.byte_range() == bytes)
    }

    /// Parses `bytes` under the open heads and tells whether that went without errors. Given the
    /// `block_end`, the bytes are a head whose body is left out.
    fn parse(&mut self, bytes: Range<usize>, block_end: Option<usize>) -> bool {
        let mut part = Rewritten::default();
        let opening = self.code.language.spec().recovery.opening;
        if !opening.is_empty() && self.heads.first().unwrap_or(&bytes).start > 0 {
            part.push(opening, 0..0);
        }
        for range in self.heads.iter().chain([&bytes]) {
            part.push(&self.text[range.clone()], range.clone());
            part.pad('\n');
        }
        let end = block_end.unwrap_or(bytes.end);
        for head in self.heads.iter().chain(block_end.and(Some(&bytes))).rev() {
            part.push(&closers(self.code.language, &self.text[head.clone()]), end..end);
        }
        self.bytes_left = self.bytes_left.saturating_sub(part.text().len() + PARSE_OVERHEAD);
        let Extracted { found, broken_tree, .. } =
            super::find(self.code, Input::Rewritten(&part), self.budget);
        let is_clean = broken_tree.is_none();
        for mut one in found {
            if !bytes.contains(&one.name.offset) {
                continue;
            }
            let has_body = end > bytes.end;
            if has_body && one.bytes.end >= bytes.end {
                one.bytes.end = end;
            }
            // A namespace's contents need not be indented, so a head without an indented body does
            // not show where a block ends. Then the first parse's definition is kept.
            let is_better =
                if block_end.is_some() { has_body || one.kind.is_callable() } else { is_clean };
            let key = (one.name.offset, one.layer);
            if is_better || !self.found.contains_key(&key) {
                self.found.insert(key, one);
            }
        }
        is_clean
    }
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.indent + self.code.len()
    }

    fn is_attribute(&self) -> bool {
        self.code.starts_with("#[")
            || (self.code.starts_with('[') && self.code.ends_with(']'))
            || (self.code.starts_with('@') && !self.code.ends_with(['{', '}', ';']))
    }

    fn is_continuation(&self) -> bool {
        const KEYWORDS: [&str; 9] =
            ["end", "fi", "done", "esac", "else", "elsif", "rescue", "ensure", "where"];
        let word = self.code.split([' ', '.', ')', ';']).next().unwrap_or_default();
        self.code.starts_with([')', ']', '}', '{', '>']) || KEYWORDS.contains(&word)
    }
}

/// How many lines make up the first block: attributes, a head, and what is indented below it.
fn block_length(lines: &[Line]) -> usize {
    let indent = lines[0].indent;
    let mut opener = &lines[0];
    let continued = lines[1..].iter().take_while(|line| {
        if line.indent > indent || line.is_continuation() {
            return true;
        }
        std::mem::replace(&mut opener, line).is_attribute()
    });
    1 + continued.count()
}

/// How many lines of a block come before its body.
fn head_length(lines: &[Line]) -> usize {
    let mut depth = 0_isize;
    for (index, line) in lines.iter().enumerate() {
        depth += line.code.matches('(').count() as isize - line.code.matches(')').count() as isize;
        let is_open = line.code.ends_with('{') && (depth <= 0 || index == 0);
        // What follows may be a brace on its own line, or a base class before that brace.
        let is_brace_ahead = || {
            (lines[index + 1..].iter().take(4))
                .any(|next| next.code == "{" && next.indent == lines[0].indent)
        };
        if is_open
            || (depth <= 0
                && !line.is_attribute()
                && !line.code.ends_with([',', '('])
                && !is_brace_ahead())
        {
            return index + 1;
        }
    }
    1
}

/// What closes the brackets that `head` leaves open.
fn closers(language: Language, head: &str) -> String {
    let mut open = Vec::new();
    for mark in head.chars() {
        match mark {
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            _ => drop(open.pop_if(|closer| *closer == mark)),
        }
    }
    if let Some(word) = language.spec().recovery.block_end.filter(|_| open.is_empty()) {
        return format!("{word}\n");
    }
    open.into_iter().rev().chain(['\n']).collect()
}

fn code_lines<'a>(language: Language, text: &'a str, tree: &Tree) -> Vec<Line<'a>> {
    let mut prose = prose(language, text, tree).into_iter().peekable();
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        while prose.next_if(|range| range.end <= start + indent).is_some() {}
        let is_prose = prose.peek().is_some_and(|range| range.start < start + indent);
        let is_directive = language.spec().recovery.has_directives && code.starts_with('#');
        let is_comment = code.starts_with(language.line_comment()) || code.starts_with("/*");
        if !(code.is_empty() || is_prose || is_directive || is_comment) {
            lines.push(Line { start, indent, code });
        }
        start += line.len();
    }
    lines
}

/// The strings and comments of several lines, in order. After an error the parser may pair the
/// wrong quotes, so a string counts only if its kind of quote can span lines.
fn prose(language: Language, text: &str, tree: &Tree) -> Vec<Range<usize>> {
    let is_prose = |node: Node| {
        let kind = node.kind();
        let opening = text
            .get(node.start_byte()..)
            .unwrap_or_default()
            .trim_start_matches(char::is_alphabetic);
        let is_short = opening.starts_with(['"', '\''])
            && !opening.starts_with("\"\"\"")
            && !opening.starts_with("'''");
        let is_string = kind.contains("string")
            && !kind.ends_with("content")
            && !kind.ends_with("fragment")
            && (language.spec().recovery.has_multiline_quotes || !is_short);
        !node.has_error()
            && (is_string || kind.contains("comment") || kind.contains("heredoc") || kind == "text")
    };
    let mut ranges = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.start_position().row < node.end_position().row {
            if is_prose(node) {
                ranges.push(node.byte_range());
            } else if cursor.goto_first_child() {
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return ranges;
            }
        }
    }
}
