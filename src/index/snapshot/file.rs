//! One file of a snapshot: its path, its facts and its text.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use super::{Row, Snapshot};
use crate::fs;
use crate::index::Role;
use crate::index::grams::Requirement;
use crate::index::segment::format::{self, Doc, StoredChunk};
use crate::index::segment::{Segment, text_hash};
use crate::syntax::{Definition, FileFacts, Language};
use crate::text::decode_owned;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub(super) snapshot: &'a Snapshot,
    /// Its place in the order of paths.
    pub id: u32,
}

/// What the index holds about a file.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    segment: &'a Segment,
    pub doc: &'a Doc,
}

/// A file's text, just read from the disk.
pub struct Source<'a> {
    pub file: File<'a>,
    pub text: String,
}

impl<'a> File<'a> {
    pub fn path(self) -> &'a str {
        &self.row().version.listed.path
    }

    pub fn size(self) -> u64 {
        self.row().version.listed.size
    }

    pub fn role(self) -> Role {
        self.snapshot.roles[self.id as usize]
    }

    /// The same before and after the file is indexed.
    pub fn role_by_path(self) -> Role {
        self.row().version.role
    }

    /// By its contents once they have been read, and until then by its name.
    pub fn language(self) -> Option<Language> {
        match self.facts().filter(|facts| facts.doc.flags & Doc::UNREADABLE == 0) {
            Some(facts) => {
                Language::ALL.get(usize::from(facts.doc.language).checked_sub(1)?).copied()
            }
            None => self.row().version.language,
        }
    }

    /// Whether it is in a language that is parsed, or is a page or notebook that holds such code.
    pub fn may_hold_code(self) -> bool {
        self.language().is_some() || crate::syntax::container_name(self.path()).is_some()
    }

    pub fn facts(self) -> Option<Facts<'a>> {
        let row = self.row();
        let segment = &*self.snapshot.segments.get(row.segment as usize)?.segment;
        Some(Facts { segment, doc: &segment.docs()[row.doc as usize] })
    }

    /// `None` if it is binary, too large, unreadable or gone.
    pub fn read(self) -> Option<Source<'a>> {
        let root = &self.snapshot.root;
        let bytes = fs::read(&root.locate(self.path()), root.policy.max_file_size);
        // The next snapshot drops a file that has gone, and names one that has become unreadable.
        let was_read = self.facts().is_some_and(|facts| facts.doc.flags & Doc::TEXT != 0);
        if bytes.as_ref().is_err_and(|it| was_read || it.kind() == std::io::ErrorKind::NotFound) {
            self.report_stale();
        }
        Some(Source { file: self, text: decode_owned(bytes.ok()?)? })
    }

    pub(super) fn row(self) -> &'a Row {
        &self.snapshot.rows[self.id as usize]
    }

    fn report_stale(self) {
        self.snapshot.suspects.lock().push(self.path().to_owned());
        self.snapshot.was_found_stale.store(true, Ordering::Relaxed);
    }
}

impl<'a> Facts<'a> {
    pub fn chunks(self) -> &'a [StoredChunk] {
        self.doc.chunks.of(self.segment.chunks())
    }

    pub fn definitions(self) -> impl Iterator<Item = Definition<&'a str>> {
        self.segment.definitions_of(self.doc)
    }

    pub fn test_blocks(self) -> impl Iterator<Item = Definition<&'a str>> {
        format::read_definitions(self.segment.blob(self.doc.test_blocks))
    }

    /// The bytes of the file's outline. Empty without code, and for a file too large to parse.
    pub fn outline(self) -> &'a [u8] {
        self.segment.blob(self.doc.outline)
    }

    /// For each chunk, the scope and name that head its embedded text.
    pub fn chunk_titles(self) -> Vec<(&'a str, &'a str)> {
        let definitions: Vec<_> = self.definitions().collect();
        let owners = self.chunks().iter().map(|chunk| definitions.get(chunk.definition()?));
        let mut titles: Vec<_> =
            owners.map(|it| it.map_or(("", ""), |it| (it.scope, it.name))).collect();
        for (chunk, title) in format::read_titles(self.segment.blob(self.doc.titles)) {
            titles.get_mut(chunk as usize).into_iter().for_each(|own| *own = title);
        }
        titles
    }

    /// A limit ended the parse early, so definitions may be missing.
    pub fn is_cut(self) -> bool {
        self.doc.flags & Doc::CUT != 0
    }

    pub fn may_meet(self, requirement: &Requirement) -> bool {
        requirement.is_met_by(self.segment.grams_of(self.doc))
    }

    fn is_parsed(self) -> bool {
        self.doc.flags & Doc::UNPARSED == 0
    }
}

impl<'a> Source<'a> {
    /// The text as views and ranking see it: for a notebook, its cells at the file's line numbers.
    /// A chunk's bytes are this text's.
    pub fn readable(&self) -> Cow<'_, str> {
        crate::syntax::readable(self.file.path(), &self.text)
    }

    /// Has the query run again if this text is not the one that was indexed.
    pub fn verify(&self) {
        self.facts();
    }

    /// The file's facts, if they are those of this very text.
    pub fn facts(&self) -> Option<Facts<'a>> {
        let facts = self.file.facts()?;
        let is_current = facts.doc.text_hash == text_hash(&self.text);
        if !is_current {
            self.file.report_stale();
        }
        is_current.then_some(facts)
    }

    /// The definitions in this very text: from the index if it has them, else by parsing.
    pub fn definitions(&self) -> Vec<Definition> {
        self.definitions_and_whether_cut().0
    }

    /// Also tells whether a limit ended the parse early, so that definitions may be missing.
    pub fn definitions_and_whether_cut(&self) -> (Vec<Definition>, bool) {
        match self.facts().filter(|facts| facts.is_parsed()) {
            Some(facts) => {
                (facts.definitions().map(Definition::into_owned).collect(), facts.is_cut())
            }
            None => {
                let facts = FileFacts::of_file(self.file.path(), &self.text);
                (facts.definitions, facts.is_cut)
            }
        }
    }

    /// Likewise the calls such as `it("...")`, and the suites around them.
    pub fn test_blocks(&self) -> Vec<Definition> {
        match self.facts().filter(|facts| facts.is_parsed()) {
            Some(facts) => facts.test_blocks().map(Definition::into_owned).collect(),
            None => FileFacts::of_file(self.file.path(), &self.text).test_blocks,
        }
    }
}
