//! TOML. Its tables need not be written together, so each header starts a section of its own.

use std::ops::Range;

use toml_edit::{Document, Item, Table, TableLike, TomlError};

use super::outline::{Builder, DEEPEST};
use crate::syntax::check::Fault;

pub(super) fn fault(text: &str) -> Option<Fault> {
    let error = Document::parse(text).err().filter(|error| !error.message().contains("recurs"))?;
    Some(Fault::at(offset(&error), error.message()))
}

fn offset(error: &TomlError) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// A header or a key with its value.
struct Part<'a> {
    name: String,
    bytes: Range<usize>,
    is_header: bool,
    /// The keys of a value in braces.
    inner: Option<&'a dyn TableLike>,
}

pub(super) fn read(text: &str, outline: &mut Builder) {
    let document = match Document::parse(text) {
        Ok(document) => document,
        Err(error) => return outline.broken_at = Some(outline.lines.number_at(offset(&error))),
    };
    let mut parts = Vec::new();
    collect(document.as_table(), "", "", &mut parts);
    add(parts, None, outline);
}

/// Keys belong to the header above them.
fn add(mut parts: Vec<Part>, parent: Option<usize>, outline: &mut Builder) {
    parts.sort_by_key(|part| part.bytes.start);
    let mut header = None;
    for part in parts {
        let owner = header.filter(|_| !part.is_header);
        let end = if part.is_header { part.bytes.start } else { part.bytes.end };
        let index = outline.add(&part.name, owner.or(parent), part.bytes.start..end);
        if let Some(owner) = owner {
            outline.sections[owner].end_line = outline.sections[index].end_line;
        }
        header = if part.is_header { Some(index) } else { header };
        if let Some(inner) = part.inner.filter(|_| outline.depth_inside(Some(index)) < DEEPEST) {
            let mut parts = Vec::new();
            collect(inner, "", "", &mut parts);
            add(parts, Some(index), outline);
        }
    }
}

/// `path` leads from the top to `table`, and `dotted` from the last header. Each is empty or ends
/// with a dot. The parser bounds the depth.
fn collect<'a>(table: &'a dyn TableLike, path: &str, dotted: &str, parts: &mut Vec<Part<'a>>) {
    for (key, item) in table.iter() {
        let mut headed = |table: &'a Table, name: String| {
            collect(table, &format!("{name}."), "", parts);
            let bytes = table.span().filter(|_| !table.is_implicit());
            parts.extend(bytes.map(|bytes| Part { name, bytes, is_header: true, inner: None }));
        };
        let short = crate::text::head(key, 200);
        match (item, item.as_table_like()) {
            (_, Some(inner)) if inner.is_dotted() => {
                collect(inner, &format!("{path}{short}."), &format!("{dotted}{short}."), parts)
            }
            (Item::Table(inner), _) => headed(inner, format!("{path}{short}")),
            (Item::ArrayOfTables(list), _) => (list.iter().enumerate())
                .for_each(|(place, inner)| headed(inner, format!("{path}{short}[{place}]"))),
            (_, inner) => parts.extend(item.span().map(|bytes| {
                // A value starts on the line of its key.
                Part { name: format!("{dotted}{short}"), bytes, is_header: false, inner }
            })),
        }
    }
}
