//! A record of one edit: a mark, the edit, and a checksum that tells a torn record.
//!
//! Numbers take eight bytes, lowest first. Bytes and lists follow their length.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Change, Edit, Entry, Move, Passenger};
use crate::fs::write::Attributes;

const MARK: &[u8] = b"moatless edit 1\n";

pub fn write(edit: &Edit, output: impl Write) -> io::Result<()> {
    let mut writer = Writer { output: io::BufWriter::new(output), checksum: Xxh3::new() };
    writer.raw(MARK)?;
    writer.bytes(edit.title.as_bytes())?;
    writer.number(edit.changes.len() as u64)?;
    for change in &edit.changes {
        writer.path(&change.path)?;
        writer.entry(&change.before)?;
        writer.entry(&change.after)?;
        writer.number(change.attributes.is_some().into())?;
        for number in change.attributes.iter().flat_map(|it| [it.mode, it.user, it.group]) {
            writer.number(number.into())?;
        }
    }
    writer.number(edit.moves.len() as u64)?;
    for Move { from, to } in &edit.moves {
        writer.path(from)?;
        writer.path(to)?;
    }
    writer.number(edit.passengers.len() as u64)?;
    for passenger in &edit.passengers {
        writer.path(&passenger.path)?;
        writer.number(passenger.size)?;
        writer.number(passenger.digest)?;
    }
    writer.number(writer.checksum.digest())?;
    writer.output.flush()
}

/// `None` unless the record is whole, and its edit is one that a plan could have made.
pub fn parse(record: &[u8]) -> Option<Edit<'_>> {
    let (body, checksum) = record.split_last_chunk()?;
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let mut reader = Reader(body.strip_prefix(MARK)?);
    let edit = Edit {
        title: str::from_utf8(reader.bytes()?).ok()?.to_owned(),
        changes: reader.list(Reader::change)?,
        moves: reader.list(|it| Some(Move { from: it.place()?, to: it.place()? }))?,
        passengers: reader.list(|it| {
            Some(Passenger { path: it.place()?, size: it.number()?, digest: it.number()? })
        })?,
    };
    let is_sorted = edit.changes.is_sorted_by(|a, b| a.path < b.path);
    (reader.0.is_empty() && is_sorted).then_some(edit)
}

struct Writer<W: Write> {
    output: io::BufWriter<W>,
    checksum: Xxh3,
}

impl<W: Write> Writer<W> {
    fn raw(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.output.write_all(bytes)
    }

    fn number(&mut self, number: u64) -> io::Result<()> {
        self.raw(&number.to_le_bytes())
    }

    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.number(bytes.len() as u64)?;
        self.raw(bytes)
    }

    fn path(&mut self, path: &Path) -> io::Result<()> {
        self.bytes(path.as_os_str().as_encoded_bytes())
    }

    fn entry(&mut self, entry: &Entry) -> io::Result<()> {
        match entry {
            Entry::Absent => self.number(0),
            Entry::File(bytes) => self.number(1).and_then(|()| self.bytes(bytes)),
            Entry::Link(target) => self.number(2).and_then(|()| self.path(target)),
            Entry::Folder => self.number(3),
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn small(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?.try_into().ok()?;
        self.0.split_off(..length)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn path(&mut self) -> Option<PathBuf> {
        #[cfg(unix)]
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(self.bytes()?);
        #[cfg(not(unix))]
        let path = str::from_utf8(self.bytes()?).ok()?;
        Some(path.into())
    }

    /// A path that leads where it seems to.
    fn place(&mut self) -> Option<PathBuf> {
        self.path().filter(|path| {
            path.is_absolute() && !path.components().any(|part| part == Component::ParentDir)
        })
    }

    fn entry(&mut self) -> Option<Entry<'a>> {
        match self.number()? {
            0 => Some(Entry::Absent),
            1 => self.bytes().map(Entry::File),
            2 => self.path().map(Entry::Link),
            3 => Some(Entry::Folder),
            _ => None,
        }
    }

    fn change(&mut self) -> Option<Change<'a>> {
        let (path, before, after) = (self.place()?, self.entry()?, self.entry()?);
        let attributes = match self.number()? {
            0 => None,
            _ => {
                Some(Attributes { mode: self.small()?, user: self.small()?, group: self.small()? })
            }
        };
        let is_possible = matches!((&before, &after), (Entry::File(_), Entry::File(_)))
            || (before == Entry::Absent) != (after == Entry::Absent);
        is_possible.then_some(Change { path, before, after, attributes })
    }
}
