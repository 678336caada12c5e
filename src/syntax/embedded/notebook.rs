//! The cells of a Jupyter notebook, whose text lies in JSON strings.

use std::ops::{Range, RangeInclusive};

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use super::{Embedded, has_suffix, magics};
use crate::syntax::Language;
use crate::syntax::rewritten::Rewritten;
use crate::text::{Lines, Splice};

pub(super) const SUFFIX: &str = "ipynb";

/// The kernel of a notebook that names none.
const USUAL_KERNEL: &str = "python";

pub struct Notebook<'a> {
    json: &'a str,
    language: Option<Language>,
    cells: Vec<Cell>,
    /// Outputs and attachments, in order.
    results: Vec<Range<usize>>,
}

struct Cell {
    is_code: bool,
    /// The contents of each JSON string of its source.
    strings: Vec<Range<usize>>,
    source_end: usize,
    /// What stands between two of those, if the source is an array.
    separator: Option<String>,
}

/// The text of all of a notebook's cells, as edits see it.
pub struct Cells<'a> {
    notebook: Notebook<'a>,
    text: Rewritten,
}

pub(super) fn read(json: &str) -> Option<Embedded> {
    let notebook = Notebook::parse(json)?;
    let (language, mut code, mut is_checkable) = (notebook.language?, Rewritten::default(), true);
    for cell in notebook.cells.iter().filter(|cell| cell.is_code) {
        let pieces = notebook.pieces(cell);
        let text: String = pieces.iter().map(|(text, _)| &**text).collect();
        if magics::takes_cell(&text, language) {
            continue;
        }
        let mut at = 0;
        for (piece, bytes) in pieces {
            if at == 0 || text.as_bytes()[at - 1] == b'\n' {
                let line = text[at..].split('\n').next().unwrap_or_default();
                if magics::takes_line(line, language) {
                    // The line becomes a comment. With the `!`, no definition below takes it as its own.
                    code.push(&[language.line_comment(), "!"].concat(), bytes.start..bytes.start);
                    is_checkable &= magics::stands_alone(line);
                }
            }
            code.push(&piece, bytes);
            at += piece.len();
        }
        // The blank line keeps a cell's last comment from the next cell's first definition.
        let end = code.original_end();
        code.push("\n\n", end..end);
    }
    Some(Embedded { language, code, is_checkable, template: Default::default() })
}

impl<'a> Notebook<'a> {
    /// `None` unless the file is a notebook, and valid.
    pub fn of(path: &str, json: &'a str) -> Option<Self> {
        has_suffix(path, SUFFIX).then(|| Self::parse(json))?
    }

    /// A text with the file's line numbers, in which a line has only what it holds of a cell.
    pub fn readable(&self) -> String {
        self.rewrite_lines(|_| "")
    }

    /// Like `readable`, but the lines of metadata stay, and only outputs are blank.
    pub fn searchable(&self) -> String {
        self.rewrite_lines(|line| match self.is_result(&line) {
            true => "",
            false => self.json[line].trim_end_matches(['\r', '\n']),
        })
    }

    /// For each cell that has text: its number from 1, whether it is code, and its lines.
    pub fn cell_lines(&self) -> Vec<(usize, bool, RangeInclusive<u32>)> {
        let lines = Lines::new(self.json);
        let of = |(cell, number): (&Cell, usize)| {
            let (first, last) = (cell.strings.first()?, cell.strings.last()?);
            Some((number, cell.is_code, lines.number_at(first.start)..=lines.number_at(last.start)))
        };
        self.cells.iter().zip(1..).filter_map(of).collect()
    }

    /// Whether some of these bytes of the file are an output's or an attachment's.
    pub fn is_result(&self, bytes: &Range<usize>) -> bool {
        let next = self.results.partition_point(|result| result.end <= bytes.start);
        self.results.get(next).is_some_and(|result| result.start < bytes.end)
    }

    /// The JSON that puts the text `new` in place of some bytes of a cell's strings.
    pub(in crate::syntax) fn splice(
        &self,
        Range { start, mut end }: Range<usize>,
        new: &str,
    ) -> Option<Splice> {
        let cell = self.cells.get(self.cells.partition_point(|cell| cell.source_end <= start))?;
        let last = cell.strings.partition_point(|string| string.end < end);
        let mut is_at_cells_end = false;
        // A line that goes to its end takes its separator along, and so leaves no empty string.
        if cell.strings.get(last)?.end == end {
            match cell.strings.get(last + 1) {
                Some(next) => end = next.start,
                None => is_at_cells_end = true,
            }
        }
        let mut text = String::new();
        let mut lines = new.split_inclusive('\n').peekable();
        while let Some(line) = lines.next() {
            let quoted = serde_json::to_string(line).ok()?;
            text.push_str(&quoted[1..quoted.len() - 1]);
            if line.ends_with('\n') && (lines.peek().is_some() || !is_at_cells_end) {
                text.extend(cell.separator.as_deref());
            }
        }
        Some(Splice { range: start..end, text })
    }

    pub fn into_cells(self) -> Cells<'a> {
        let mut text = Rewritten::default();
        for cell in &self.cells {
            self.pieces(cell).into_iter().for_each(|(piece, bytes)| text.push(&piece, bytes));
            let end = text.original_end();
            text.push(Cells::BOUNDARY, end..end);
        }
        Cells { notebook: self, text }
    }

    fn parse(json: &'a str) -> Option<Self> {
        let body = json.trim_start_matches('\u{feff}');
        let shift = json.len() - body.len();
        let parsed =
            jsonc_parser::parse_to_ast(body, &Default::default(), &Default::default()).ok()?;
        let root = parsed.value.as_ref()?.as_object()?;
        let (mut cells, mut results) = (Vec::new(), Vec::new());
        let bytes = |value: &Value| shift + value.start()..shift + value.end();
        for cell in root.get_array("cells")?.elements.iter().filter_map(Value::as_object) {
            let is_result = |name: &str| matches!(name, "outputs" | "attachments");
            let own = cell.properties.iter().filter(|it| is_result(it.name.as_str()));
            results.extend(own.map(|it| bytes(&it.value)));
            let Some(source) = cell.get("source").map(|it| &it.value) else { continue };
            let values = source.as_array().map_or(std::slice::from_ref(source), |it| &it.elements);
            let strings = values.iter().filter(|it| it.as_string_lit().is_some()).map(bytes);
            let strings: Vec<_> = strings.map(|it| it.start + 1..it.end - 1).collect();
            let margin = source.as_array().and(strings.first());
            let margin = margin.map(|first| &json[bytes(source).start + 1..first.start - 1]);
            cells.push(Cell {
                is_code: cell.get_string("cell_type").is_some_and(|it| it.value == "code"),
                separator: margin.map(|margin| format!("\",{margin}\"")),
                strings,
                source_end: bytes(source).end,
            });
        }
        Some(Self { json, language: Language::from_name(kernel(root)), cells, results })
    }

    /// A cell's text in pieces, each with its bytes in the file. An escape is a piece of its own.
    fn pieces(&self, cell: &Cell) -> Vec<(String, Range<usize>)> {
        cell.strings.iter().flat_map(|string| self.unescaped(string.clone())).collect()
    }

    fn unescaped(&self, Range { mut start, end }: Range<usize>) -> Vec<(String, Range<usize>)> {
        let mut pieces = Vec::new();
        while let Some(rest) = self.json.get(start..end).filter(|rest| !rest.is_empty()) {
            let (piece, length) = match rest.find('\\') {
                // Two `\u` escapes may make one character.
                Some(0) => [2, 6, 12]
                    .into_iter()
                    .find_map(|length| {
                        Some((
                            serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok()?,
                            length,
                        ))
                    })
                    .unwrap_or_else(|| ("\\".to_owned(), 1)),
                plain => {
                    (rest[..plain.unwrap_or(rest.len())].to_owned(), plain.unwrap_or(rest.len()))
                }
            };
            pieces.push((piece, start..start + length));
            start += length;
        }
        pieces
    }

    /// Each line as the cells' text on it, or without any as `other` gives it. A line that holds
    /// several lines of a cell shows `\n` between them.
    fn rewrite_lines(&self, other: impl Fn(Range<usize>) -> &'a str) -> String {
        let mut strings = self.cells.iter().flat_map(|cell| &cell.strings).peekable();
        let (mut rewritten, mut end) = (String::new(), 0);
        for line in self.json.split_inclusive('\n') {
            end += line.len();
            let mut own: Option<String> = None;
            while let Some(string) = strings.next_if(|string| string.start < end) {
                if let Some(before) = own.as_mut().filter(|before| !before.ends_with('\n')) {
                    before.push('\n');
                }
                let pieces = self.unescaped(string.clone());
                own.get_or_insert_default().extend(pieces.into_iter().map(|(text, _)| text));
            }
            match own {
                Some(own) => rewritten += &own.trim_end_matches(['\r', '\n']).replace('\n', "\\n "),
                None => rewritten += other(end - line.len()..end),
            }
            rewritten.push('\n');
        }
        rewritten
    }
}

fn kernel<'a>(root: &'a Object) -> &'a str {
    let named = |section: &str, key: &str| {
        Some(&*root.get_object("metadata")?.get_object(section)?.get_string(key)?.value)
    };
    named("language_info", "name").or(named("kernelspec", "language")).unwrap_or(USUAL_KERNEL)
}

impl Cells<'_> {
    /// Follows each cell in `text`. No text that a user means holds it, so no match spans two cells.
    const BOUNDARY: &'static str = "\0";

    pub fn text(&self) -> &str {
        self.text.text()
    }

    /// The file's bytes for some bytes of `text`.
    pub fn to_file(&self, bytes: Range<usize>) -> Range<usize> {
        self.text.to_original(bytes)
    }

    /// The change of the file that makes this one in `text`. `None` if it is not inside one cell.
    pub fn splice(&self, Splice { range, text }: &Splice) -> Option<Splice> {
        let is_inside =
            !range.is_empty() && !self.text().get(range.clone())?.contains(Self::BOUNDARY);
        is_inside.then(|| self.notebook.splice(self.to_file(range.clone()), text))?
    }
}
