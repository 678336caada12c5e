//! What an edit does to each file, and how its answer words that.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fs::journal::{self, Edit, Entry, Passenger};
use crate::fs::write::Attributes;
use crate::fs::{Resolved, Root, relative_to};
use crate::text::Document;

#[derive(Default)]
pub struct Plan {
    /// Sorted by path. Each is named by its path before the moves.
    pub changes: Vec<FileChange>,
    /// Files and folders, from and to.
    pub moves: Vec<(Resolved, Resolved)>,
    pub verb: Verb,
    /// The rest of the sentence that the verb starts, such as "2 matches in cart.py".
    pub object: String,
    /// What to say instead if the plan turns out empty.
    pub why_unchanged: Option<String>,
    /// Lines that the caller must see, before any diff.
    pub findings: Vec<String>,
    pub remarks: Vec<String>,
    pub(super) passengers: Vec<Passenger>,
}

pub struct FileChange {
    pub place: Resolved,
    pub before: Content,
    pub after: Content,
    pub(super) attributes: Option<Attributes>,
}

#[derive(Clone)]
pub enum Content {
    Absent,
    Text(Arc<Document>),
    Binary(Arc<Vec<u8>>),
    Link(PathBuf),
    Folder,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    Append,
    #[default]
    Change,
    Create,
    Delete,
    Insert,
    Move,
    Overwrite,
    Rename,
    Replace,
    Undo,
}

impl Plan {
    /// The plan of an edit from the journal, to show it. Without `with_contents` it only names files.
    pub fn of_edit(edit: &Edit, root: &Root, with_contents: bool) -> Self {
        let content = |it| if with_contents { Content::of_entry(it) } else { Content::Absent };
        let place = |path: &Path| Resolved {
            relative: root.relative(path).unwrap_or_default(),
            absolute: path.to_owned(),
        };
        let changes = edit.changes.iter().map(|it| FileChange {
            place: place(&it.path),
            before: content(&it.before),
            after: content(&it.after),
            attributes: it.attributes,
        });
        Self {
            changes: changes.collect(),
            moves: edit.moves.iter().map(|it| (place(&it.from), place(&it.to))).collect(),
            verb: Verb::Undo,
            object: format!("this edit: {}", edit.title.trim_end_matches('.')),
            ..Self::default()
        }
    }

    pub fn to_edit(&self) -> Edit<'_> {
        let changes = self.changes.iter().map(|it| journal::Change {
            path: it.place.absolute.clone(),
            before: it.before.as_entry(),
            after: it.after.as_entry(),
            attributes: it.attributes,
        });
        let moves = self.moves.iter().map(|(from, to)| journal::Move {
            from: from.absolute.clone(),
            to: to.absolute.clone(),
        });
        Edit {
            title: self.title(),
            changes: changes.collect(),
            moves: moves.collect(),
            passengers: self.passengers.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.moves.is_empty()
    }

    /// "Replaced 2 matches in cart.py."
    pub fn title(&self) -> String {
        format!("{} {}.", self.verb.forms().0, self.object)
    }

    /// Where the file at `path` is once the moves are made.
    pub fn destination(&self, path: &str) -> String {
        let moved = self.moves.iter().find_map(|(from, to)| {
            relative_to(path, &from.relative)?;
            Some([&to.relative, &path[from.relative.len()..]].concat())
        });
        moved.unwrap_or_else(|| path.to_owned())
    }

    /// Every path that the plan writes.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let moved = self.moves.iter().flat_map(|(from, to)| [from, to]);
        self.changes.iter().map(|it| &it.place).chain(moved).map(|it| it.relative.as_str())
    }
}

impl Content {
    pub(super) fn of_bytes(bytes: Vec<u8>) -> Self {
        match Document::decode(bytes) {
            Ok(document) => Self::Text(document.into()),
            Err(bytes) => Self::Binary(bytes.into()),
        }
    }

    /// Empty unless it is text.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(document) => document.text(),
            _ => "",
        }
    }

    /// Empty unless it is a file.
    pub fn bytes(&self) -> &[u8] {
        if let Entry::File(bytes) = self.as_entry() { bytes } else { &[] }
    }

    pub(super) fn as_entry(&self) -> Entry<'_> {
        match self {
            Self::Absent => Entry::Absent,
            Self::Text(document) => Entry::File(document.bytes()),
            Self::Binary(bytes) => Entry::File(bytes),
            Self::Link(target) => Entry::Link(target.clone()),
            Self::Folder => Entry::Folder,
        }
    }

    fn of_entry(entry: &Entry) -> Self {
        match entry {
            Entry::Absent => Self::Absent,
            Entry::File(bytes) => Self::of_bytes(bytes.to_vec()),
            Entry::Link(target) => Self::Link(target.clone()),
            Entry::Folder => Self::Folder,
        }
    }
}

impl Verb {
    /// As it starts a report, and as it follows "would".
    pub fn forms(self) -> (&'static str, &'static str) {
        match self {
            Self::Append => ("Appended", "append"),
            Self::Change => ("Changed", "change"),
            Self::Create => ("Created", "create"),
            Self::Delete => ("Deleted", "delete"),
            Self::Insert => ("Inserted", "insert"),
            Self::Move => ("Moved", "move"),
            Self::Overwrite => ("Overwrote", "overwrite"),
            Self::Rename => ("Renamed", "rename"),
            Self::Replace => ("Replaced", "replace"),
            Self::Undo => ("Undid", "undo"),
        }
    }
}
