//! YAML, read as a stream of events so that no depth can overflow the stack.

use std::borrow::Cow;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, ScanError};

use super::outline::{Builder, DEEPEST};
use crate::syntax::check::Fault;
use crate::text::Lines;

pub(super) fn fault(text: &str) -> Option<Fault> {
    let error = indented(text.into()).1.filter(|error| !error.info().contains("recursion"))?;
    let line = error.marker().line() as u32;
    Some(Fault::at(Lines::new(text).range(line, line).start, error.info()))
}

/// The standard wants the lines inside brackets and quotes indented, and the common readers do
/// not. Returns the text with those lines indented, and any other error.
fn indented(mut text: Cow<str>) -> (Cow<str>, Option<ScanError>) {
    /// Each repair parses the text again.
    const MOST_BYTES_PARSED: usize = 8 << 20;
    let mut repaired = 0;
    for _ in 0..=MOST_BYTES_PARSED / text.len().max(1 << 16) {
        let Some(error) = first_error(&text) else { break };
        let (lines, marked) = (Lines::new(&text), error.marker().line() as u32);
        // An error inside quotes is marked at their start, so their lines are repaired in turn.
        let line = if error.info().contains("quoted") { marked.max(repaired) + 1 } else { marked };
        if !error.info().starts_with("invalid indentation")
            || line <= repaired
            || line > lines.count()
        {
            return (text, Some(error));
        }
        let start = lines.range(line, line).start;
        text.to_mut().insert_str(start, &" ".repeat(64));
        repaired = line;
    }
    (text, None)
}

fn first_error(text: &str) -> Option<ScanError> {
    let mut parser = Parser::new_from_str(text);
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => return None,
            Ok(_) => {}
            Err(error) => return Some(error),
        }
    }
}

/// An open mapping or list.
struct Collection {
    /// The section whose value it is. `None` at the top, inside a key, or too deep.
    section: Option<usize>,
    /// Whether its parts get sections.
    is_listed: bool,
    is_mapping: bool,
    /// The keys and values, or the items, read so far.
    count: usize,
    /// The section of the latest key.
    key: Option<usize>,
}

pub(super) fn read(text: &str, outline: &mut Builder) {
    let (filled, _) = indented(without_template(text));
    let mut parser = Parser::new_from_str(&filled);
    let mut open: Vec<Collection> = Vec::new();
    // A key whose scalar has been read. Only the next event tells where that ends.
    let mut unended = None;
    loop {
        let (event, marker) = match parser.next_token() {
            Ok(next) => next,
            Err(error) => {
                outline.broken_at = Some(error.marker().line() as u32);
                let sections = open.iter().filter_map(|it| it.section).chain(unended);
                return sections.for_each(|section| end_by_indentation(outline, section));
            }
        };
        if let Some(section) = unended.take() {
            end_before(outline, section, marker, false);
        }
        let is_mapping = matches!(event, Event::MappingStart(..));
        match event {
            Event::StreamEnd => return,
            Event::MappingEnd | Event::SequenceEnd => {
                if let Some(section) = open.pop().and_then(|ended| ended.section) {
                    end_before(outline, section, marker, true);
                }
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let section =
                    open.last_mut().and_then(|outer| outer.take_collection(marker, outline));
                let is_listed = open.is_empty() || (section.is_some() && open.len() < DEEPEST);
                open.push(Collection { section, is_listed, is_mapping, count: 0, key: None });
            }
            Event::Scalar(name, ..) => {
                unended = open.last_mut().and_then(|it| it.take_scalar(&name, marker, outline))
            }
            Event::Alias(_) => {
                unended = open.last_mut().and_then(|it| it.take_scalar("*", marker, outline))
            }
            _ => {}
        }
    }
}

impl Collection {
    /// Returns the section that the scalar is the value of.
    fn take_scalar(&mut self, text: &str, marker: Marker, outline: &mut Builder) -> Option<usize> {
        self.count += 1;
        if self.is_mapping && self.count % 2 == 1 {
            self.key = self.add(text, marker, outline);
            return None;
        }
        self.key.take()
    }

    /// Returns the section that the collection is the value of.
    fn take_collection(&mut self, marker: Marker, outline: &mut Builder) -> Option<usize> {
        self.count += 1;
        match self.is_mapping {
            true => self.key.take(),
            false => self.add(&format!("[{}]", self.count - 1), marker, outline),
        }
    }

    fn add(&self, name: &str, marker: Marker, outline: &mut Builder) -> Option<usize> {
        let start = outline.lines.range(marker.line() as u32, marker.line() as u32).start;
        self.is_listed.then(|| outline.add(name, self.section, start..start))
    }
}

/// Ends a section before the token at `marker`, or with it if that is the section's own bracket.
fn end_before(outline: &mut Builder, section: usize, marker: Marker, takes_bracket: bool) {
    let number = marker.line() as u32;
    let line = outline.lines.get(number);
    let own = indentation(outline.lines.get(outline.sections[section].start_line));
    // The marker of a list's next item is after its dash.
    let margin = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let is_shared =
        marker.col() > margin || (takes_bracket && line[margin..].starts_with(['}', ']']));
    let last = if is_shared { number } else { number.saturating_sub(1) };
    outline.end(section, last, |line| {
        line.trim().is_empty() || (line.trim_start().starts_with('#') && indentation(line) <= own)
    });
}

fn end_by_indentation(outline: &mut Builder, section: usize) {
    let (lines, first) = (&outline.lines, outline.sections[section].start_line);
    let (own, is_item) =
        (indentation(lines.get(first)), outline.sections[section].name.starts_with('['));
    let is_outside = |number: &u32| match lines.get(*number).trim_start().bytes().next() {
        None | Some(b'#') => false,
        Some(b'-') if !is_item => indentation(lines.get(*number)) < own,
        Some(_) => indentation(lines.get(*number)) <= own,
    };
    let last = (first + 1..=lines.count()).find(is_outside).map_or(u32::MAX, |next| next - 1);
    outline.end(section, last, |line| line.trim().is_empty());
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// A template's tags become plain letters, or nothing where they have a line to themselves.
fn without_template(text: &str) -> Cow<'_, str> {
    if !super::is_template(text) {
        return Cow::Borrowed(text);
    }
    let filled = text.split('\n').map(|line| {
        let start = ["{{", "{%", "<%"].iter().filter_map(|tag| line.find(tag)).min();
        let end = ["}}", "%}", "%>"].iter().filter_map(|tag| line.rfind(tag)).max();
        match start.zip(end).filter(|(start, end)| start < end) {
            Some((start, end)) => match (&line[..start], &line[end + 2..]) {
                (before, after) if before.trim().is_empty() && after.trim().is_empty() => {
                    String::new()
                }
                (before, after) => [before, &"x".repeat(end + 2 - start), after].concat(),
            },
            None => line.to_owned(),
        }
    });
    Cow::Owned(filled.collect::<Vec<_>>().join("\n") + "\n")
}
