//! Building a plan, one change at a time. Each change sees those before it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{Content, FileChange, Plan, Verb};
use crate::fs::{Access, Resolved, Root};
use crate::text::{self, Document, Splice};

/// All files of an edit are held in memory, before and after.
pub(super) const MOST_BYTES: usize = 128 << 20;

/// The workspace, as far as a plan needs it.
pub trait Files {
    fn root(&self) -> &Root;

    /// `None` if nothing is there. Fails for all but a regular file within the size limit.
    fn read_bytes(&self, place: &Resolved) -> Result<Option<Vec<u8>>>;

    /// The error for a path with nothing at it.
    fn not_found(&self, path: &str) -> anyhow::Error;
}

/// Files are always named by their paths before the plan's moves.
pub struct Planner<'w> {
    pub(super) files: &'w dyn Files,
    /// Every path that has been read, changed or not.
    pub(super) seen: BTreeMap<PathBuf, FileChange>,
    pub(super) plan: Plan,
    bytes_read: usize,
    bytes_grown: usize,
}

/// A text file as the plan has it so far.
pub struct OpenFile {
    pub place: Resolved,
    pub document: Arc<Document>,
}

impl<'w> Planner<'w> {
    pub fn new(files: &'w dyn Files) -> Self {
        Self { files, seen: BTreeMap::new(), plan: Plan::default(), bytes_read: 0, bytes_grown: 0 }
    }

    pub fn open(&mut self, path: &str) -> Result<OpenFile> {
        let place = self.files.root().resolve(path, Access::Write)?;
        match self.load(&place)? {
            Content::Text(document) => Ok(OpenFile { place, document }),
            Content::Binary(bytes) => bail!(
                "{} is binary ({}), not text. Use a program made for its format.",
                place.relative,
                text::size(bytes.len() as u64)
            ),
            _ => Err(self.files.not_found(&place.relative)),
        }
    }

    /// What the plan has at `path` so far, for a caller that may make a file there.
    pub fn inspect(&mut self, path: &str) -> Result<(Resolved, Content)> {
        ensure!(
            !path.ends_with(['/', '\\']),
            "{} names a folder. Add the file's name.",
            text::clip(path, 200)
        );
        let place = self.files.root().resolve(path, Access::Write)?;
        let content = self.load(&place)?;
        Ok((place, content))
    }

    /// The text that the plan has for a file, if it has opened that file.
    pub(super) fn planned_text(&self, path: &str) -> Option<&str> {
        self.seen.values().find(|it| it.place.relative == path).map(|it| it.after.text())
    }

    /// Applies `splices`, which ascend and do not overlap. Open the file again to change it further.
    pub fn splice(&mut self, file: &OpenFile, splices: &[Splice]) -> Result<()> {
        let is_current = matches!(self.load(&file.place)?,
            Content::Text(current) if Arc::ptr_eq(&current, &file.document));
        ensure!(is_current, "the changes overlap. Nothing was changed. Make them one at a time.");
        let added: usize = splices.iter().map(|it| it.text.len()).sum();
        let removed: usize = splices.iter().map(|it| it.range.len()).sum();
        let size = (file.document.bytes().len() + added).saturating_sub(removed);
        self.check_size(&file.place, size)?;
        if splices.iter().any(|it| !it.text.is_ascii()) {
            self.remark_on_guess(&file.place, &file.document);
        }
        self.put(&file.place, file.document.spliced(splices)?).map(drop)
    }

    /// Makes `content` all of the file at `path`, which need not exist. A text file keeps its encoding.
    pub fn write(&mut self, path: &str, content: &str) -> Result<OpenFile> {
        let (place, current) = self.inspect(path)?;
        self.check_size(&place, content.len())?;
        let document = match current {
            Content::Text(document) => document.rewritten(content)?,
            _ => Document::utf8(content),
        };
        if !content.is_ascii() {
            self.remark_on_guess(&place, &document);
        }
        Ok(OpenFile { document: self.put(&place, document)?, place })
    }

    /// Refuses a file of `size` bytes if it could not be read back.
    pub fn check_size(&self, place: &Resolved, size: usize) -> Result<()> {
        let limit = self.files.root().policy.max_file_size;
        ensure!(
            size as u64 <= limit,
            "{} would grow past the limit of {}. Nothing was changed. The user can raise MOATLESS_MAX_FILE_SIZE.",
            place.relative,
            text::size(limit)
        );
        Ok(())
    }

    /// Words the answer's first line, which is also the edit's name for an undo.
    pub fn describe(&mut self, verb: Verb, object: impl Into<String>) {
        (self.plan.verb, self.plan.object) = (verb, object.into());
    }

    /// Words the answer for the case that no byte changes.
    pub fn explain_no_change(&mut self, sentence: impl Into<String>) {
        self.plan.why_unchanged = Some(sentence.into());
    }

    /// Adds a line that the answer shows before any diff, such as a mention that was left.
    pub fn report(&mut self, line: impl Into<String>) {
        self.plan.findings.push(line.into());
    }

    /// Adds a note to the end of the answer.
    pub fn remark(&mut self, note: impl Into<String>) {
        self.plan.remarks.push(note.into());
    }

    pub fn finish(mut self) -> Plan {
        self.seen.retain(|_, it| it.before.as_entry() != it.after.as_entry());
        self.plan.passengers.retain(|it| !self.seen.contains_key(&it.path));
        Plan { changes: self.seen.into_values().collect(), ..self.plan }
    }

    /// The file as the plan has it, read from the disk the first time.
    pub(super) fn load(&mut self, place: &Resolved) -> Result<Content> {
        let slot = match self.seen.entry(place.absolute.clone()) {
            Entry::Occupied(known) => return Ok(known.get().after.clone()),
            Entry::Vacant(slot) => slot,
        };
        let content = self.files.read_bytes(place)?.map_or(Content::Absent, Content::of_bytes);
        self.bytes_read += content.bytes().len();
        let (before, after) = (content.clone(), content.clone());
        slot.insert(FileChange { place: place.clone(), before, after, attributes: None });
        self.check_total()?;
        Ok(content)
    }

    fn put(&mut self, place: &Resolved, document: Document) -> Result<Arc<Document>> {
        self.check_size(place, document.bytes().len())?;
        let is_taken =
            self.plan.moves.iter().any(|(_, to)| place.absolute.starts_with(&to.absolute));
        let change = self.seen.get_mut(&place.absolute);
        let Some(change) = change
            .filter(|it| !is_taken && !matches!(it.before, Content::Link(_) | Content::Folder))
        else {
            bail!("{} is taken by another part of the edit. Nothing was changed.", place.relative);
        };
        self.bytes_grown += document.bytes().len().saturating_sub(change.after.bytes().len());
        let document = Arc::new(document);
        change.after = Content::Text(document.clone());
        self.check_total()?;
        Ok(document)
    }

    /// Beyond ASCII, the bytes written are right only if the guess is.
    fn remark_on_guess(&mut self, place: &Resolved, document: &Document) {
        let (path, encoding) = (&place.relative, document.encoding());
        let remark = format!("{path} is written in {}, which is a guess.", encoding.name());
        if encoding.is_guess() && !self.plan.remarks.contains(&remark) {
            self.remark(remark);
        }
    }

    fn check_total(&self) -> Result<()> {
        let one_file =
            usize::try_from(self.files.root().policy.max_file_size).unwrap_or(usize::MAX);
        ensure!(
            self.bytes_read.max(self.bytes_grown) <= MOST_BYTES.max(one_file),
            "the files are over the limit of {} for one edit. Nothing was changed. Split the edit.",
            text::size(MOST_BYTES as u64)
        );
        Ok(())
    }
}
