//! Making a snapshot from the catalog, or mending one after a few files changed.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Live, NOBODY, Row, Snapshot, Totals};
use crate::fs::Root;
use crate::index::catalog::{Catalog, Entry, cost};
use crate::index::segment::format::Doc;
use crate::index::{Freshness, Role};

impl Snapshot {
    pub(in crate::index) fn new(
        root: &Root,
        catalog: &Catalog,
        freshness: Freshness,
        suspects: Arc<Mutex<Vec<String>>>,
    ) -> Self {
        let mut snapshot = Self {
            freshness,
            unreadable_folders: catalog.unreadable_folders.iter().cloned().collect(),
            root: root.clone(),
            revision: catalog.revision,
            rows: Vec::with_capacity(catalog.entries.len()),
            roles: Vec::with_capacity(catalog.entries.len()),
            segments: Vec::new(),
            unindexed: Vec::new(),
            unparsed: Vec::new(),
            passed_over: Vec::new(),
            progress: (0, 0),
            totals: Totals::default(),
            census: Default::default(),
            by_name: Default::default(),
            suspects,
            was_found_stale: false.into(),
        };
        snapshot.add_segments(catalog);
        for (id, entry) in (0..).zip(catalog.entries.values()) {
            snapshot.insert(id, entry, catalog);
        }
        snapshot
    }

    /// Catches up with a catalog in which only `paths` changed, and which has lost no segment. In a
    /// large tree that is a hundred times quicker than a new snapshot.
    pub(in crate::index) fn mend(&mut self, catalog: &Catalog, paths: &[String]) {
        self.add_segments(catalog);
        for path in paths {
            let id = self.rows.partition_point(|row| row.version.listed.path < *path) as u32;
            let (was_there, entry) = (self.find(path).is_some(), catalog.entries.get(path));
            if was_there {
                self.remove(id);
            }
            if was_there != entry.is_some() {
                self.renumber(id, if was_there { -1 } else { 1 });
            }
            entry.into_iter().for_each(|entry| self.insert(id, entry, catalog));
        }
        (self.revision, self.census) = (catalog.revision, Default::default());
        self.was_found_stale = false.into();
    }

    fn add_segments(&mut self, catalog: &Catalog) {
        let first_new = self.segments.last().map_or(0, |live| live.number + 1);
        self.segments.extend(catalog.segments.range(first_new..).map(|(&number, segment)| {
            let ends = segment.docs().iter().scan(0, |end, doc| {
                // A doc without chunks has no place among them.
                *end = doc.chunks.start.saturating_add(doc.chunks.len).max(*end);
                Some(*end)
            });
            let owners = vec![NOBODY; segment.docs().len()];
            Live { number, segment: segment.clone(), owners, chunk_ends: ends.collect() }
        }));
    }

    fn insert(&mut self, id: u32, entry: &Entry, catalog: &Catalog) {
        let (listed, mut role) = (&entry.version.listed, entry.version.role);
        let mut row = Row { version: entry.version.clone(), segment: NOBODY, doc: 0 };
        let list = |ids: &mut Vec<u32>| ids.insert(ids.partition_point(|&it| it < id), id);
        if let Some(place) = entry.place
            && let Ok(slot) = self.segments.binary_search_by_key(&place.segment, |it| it.number)
        {
            (row.segment, row.doc) = (slot as u32, place.doc);
            self.segments[slot].owners[place.doc as usize] = id;
            let doc = self.segments[slot].segment.docs()[place.doc as usize];
            self.tally(&doc, u64::wrapping_add);
            if doc.flags & Doc::GENERATED != 0 {
                role = role.max(Role::Generated);
            }
            if doc.flags & Doc::UNPARSED != 0 {
                list(&mut self.unparsed);
            }
            if doc.flags & Doc::UNREADABLE != 0 {
                list(&mut self.passed_over);
            }
        } else if catalog.is_searchable(listed) {
            list(&mut self.unindexed);
            self.progress.1 += cost(listed.size);
        } else if !listed.is_link {
            list(&mut self.passed_over);
        }
        self.rows.insert(id as usize, row);
        self.roles.insert(id as usize, role);
    }

    /// Undoes [`Self::insert`].
    fn remove(&mut self, id: u32) {
        let row = self.rows.remove(id as usize);
        self.roles.remove(id as usize);
        if let Some(live) = self.segments.get_mut(row.segment as usize) {
            live.owners[row.doc as usize] = NOBODY;
            let doc = live.segment.docs()[row.doc as usize];
            self.tally(&doc, u64::wrapping_sub);
        } else if self.unindexed.binary_search(&id).is_ok() {
            self.progress.1 -= cost(row.version.listed.size);
        }
        for ids in [&mut self.unindexed, &mut self.unparsed, &mut self.passed_over] {
            ids.retain(|&it| it != id);
        }
    }

    fn tally(&mut self, doc: &Doc, apply: fn(u64, u64) -> u64) {
        let Totals { files, chunks, terms } = &mut self.totals;
        *files = apply(*files, u64::from(doc.chunks.len > 0));
        *chunks = apply(*chunks, doc.chunks.len.into());
        *terms = apply(*terms, doc.term_count.into());
        self.progress.0 = apply(self.progress.0, cost(doc.size));
    }

    fn renumber(&mut self, from: u32, by: i32) {
        self.by_name.take();
        let owners = self.segments.iter_mut().map(|live| &mut live.owners);
        let lists = owners.chain([&mut self.unindexed, &mut self.unparsed, &mut self.passed_over]);
        for id in lists.flatten().filter(|id| (from..NOBODY).contains(id)) {
            *id = id.wrapping_add_signed(by);
        }
    }
}
