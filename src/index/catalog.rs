//! Which files exist, and which segment holds the facts of each. No I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

use foldhash::HashSet;

use super::Role;
use super::segment::Segment;
use super::segment::format::Doc;
use crate::fs::Stamp;
use crate::fs::walk::Listed;
use crate::syntax::Language;
use crate::work::parallel;

/// After more changes than this, a new snapshot is quicker than mending the old.
const MOST_TOUCHED: usize = 64;
/// This much changed source is indexed by the call that finds it, and more in the background.
const INLINE_BYTES: u64 = 512 << 10;

/// One version of a file. A change makes a new one, so work on an old one is told by its address.
pub struct Version {
    pub listed: Listed,
    pub role: Role,
    pub language: Option<Language>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DocAddress {
    pub segment: u32,
    pub doc: u32,
}

#[derive(Clone)]
pub struct Entry {
    pub version: Arc<Version>,
    pub place: Option<DocAddress>,
}

/// A file to index.
#[derive(Clone)]
pub struct Job {
    pub version: Arc<Version>,
    /// Facts of its earlier versions, each of which still holds if the text has that hash.
    pub earlier: Vec<(DocAddress, u64)>,
}

/// A batch of finished jobs.
pub struct Batch {
    pub segment: Option<Segment>,
    pub outcomes: Vec<(Arc<Version>, Outcome)>,
}

pub enum Outcome {
    /// A doc of the batch's segment.
    Indexed(u32),
    Unchanged(DocAddress),
}

#[derive(Default)]
pub struct Catalog {
    pub entries: BTreeMap<String, Entry>,
    pub segments: BTreeMap<u32, Arc<Segment>>,
    /// Jobs that no one has taken.
    pub waiting: BTreeMap<String, Job>,
    /// Files that another name could change unheard.
    pub hard_linked: BTreeMap<String, Arc<Version>>,
    /// Files that could not be read when they were indexed.
    pub unreadable_files: BTreeSet<String>,
    /// The segments that lie in another worktree's cache.
    pub borrowed: BTreeSet<u32>,
    pub unreadable_folders: BTreeSet<String>,
    /// Grows with every change that a snapshot would show.
    pub revision: u64,
    /// The paths that changed since it was last taken, unless more has happened than a few of those.
    pub touched: Option<Vec<String>>,
    next_segment: u32,
    max_file_size: u64,
}

impl Catalog {
    pub fn new(max_file_size: u64) -> Self {
        Self { max_file_size, ..Self::default() }
    }

    /// Makes `found` all that there is at or below `path`. The file at `path` itself is taken to
    /// have changed, whatever its stamp.
    pub fn replace(&mut self, path: &str, mut found: Vec<Listed>) {
        let kept: HashSet<&str> = found.iter().map(|listed| listed.path.as_str()).collect();
        let (below, beyond) = (format!("{path}/"), format!("{path}0"));
        let inside = match path {
            "" => self.entries.range::<str, _>(..),
            _ => {
                self.entries.range::<str, _>((Bound::Included(&*below), Bound::Excluded(&*beyond)))
            }
        };
        let known = inside.chain(self.entries.get_key_value(path)).map(|(known, _)| known);
        for gone in
            known.filter(|known| !kept.contains(known.as_str())).cloned().collect::<Vec<_>>()
        {
            self.entries.remove(&gone);
            self.waiting.remove(&gone);
            self.hard_linked.remove(&gone);
            self.unreadable_files.remove(&gone);
            self.touch(&gone);
        }
        found.retain(|listed| {
            let known = self.entries.get(&listed.path).filter(|_| listed.path != path);
            !known.is_some_and(|known| listed.stamp.vouches_for(known.version.listed.stamp))
        });
        let shared: HashSet<u64> = found
            .iter()
            .filter(|listed| listed.has_other_names)
            .map(|listed| listed.inode)
            .collect();
        found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        if self.entries.is_empty() && found.len() > MOST_TOUCHED {
            self.fill(&found);
        } else {
            found.into_iter().for_each(|listed| self.insert(listed));
        }
        // A new link to a known file changes that file's count of names without an event for it.
        if !shared.is_empty() {
            let twins =
                self.entries.iter().filter(|(_, it)| shared.contains(&it.version.listed.inode));
            self.hard_linked.extend(twins.map(|(path, it)| (path.clone(), it.version.clone())));
        }
    }

    /// Takes in a segment from the cache, for the waiting files that it knows.
    pub fn adopt(&mut self, segment: Segment) {
        self.take_in(segment, false);
    }

    /// Takes in another worktree's segment, for the waiting files that turn out to have the same text.
    pub fn borrow(&mut self, segment: Segment) {
        self.take_in(segment, true);
    }

    fn take_in(&mut self, segment: Segment, is_borrowed: bool) {
        let (number, segment) = self.add_segment(segment);
        self.borrowed.extend(is_borrowed.then_some(number));
        for (index, doc) in segment.docs().iter().enumerate() {
            let (path, place) =
                (segment.path_of(doc), DocAddress { segment: number, doc: index as u32 });
            let Some(job) = self.waiting.get_mut(path) else { continue };
            if !is_borrowed && job.version.listed.stamp.vouches_for(Stamp(doc.stamp)) {
                let version = job.version.clone();
                self.settle(&version, place);
            } else if doc.size == job.version.listed.size && doc.flags & Doc::TEXT != 0 {
                job.earlier.push((place, doc.text_hash));
            }
        }
    }

    /// Takes waiting jobs, in the order of their paths, until they amount to `bytes`.
    pub fn take_jobs(&mut self, bytes: u64) -> Vec<Job> {
        let (mut jobs, mut taken) = (Vec::new(), 0);
        while taken < bytes
            && let Some((_, job)) = self.waiting.pop_first()
        {
            taken += job.cost();
            jobs.push(job);
        }
        jobs
    }

    /// All waiting jobs if they are few enough to be done at once, else none.
    pub fn take_few_jobs(&mut self) -> Vec<Job> {
        let mut costs = self.waiting.values().map(Job::cost);
        let are_few = costs.try_fold(INLINE_BYTES, u64::checked_sub).is_some();
        self.take_jobs(if are_few { u64::MAX } else { 0 })
    }

    /// Records a batch, but not for files that have changed since it was taken.
    pub fn commit(&mut self, batch: Batch) {
        let segment = batch.segment.map_or(u32::MAX, |segment| self.add_segment(segment).0);
        for (version, outcome) in batch.outcomes {
            match outcome {
                Outcome::Indexed(doc) => self.settle(&version, DocAddress { segment, doc }),
                Outcome::Unchanged(place) => self.settle(&version, place),
            }
        }
    }

    pub fn add_segment(&mut self, segment: Segment) -> (u32, Arc<Segment>) {
        let segment = Arc::new(segment);
        self.next_segment += 1;
        self.segments.insert(self.next_segment, segment.clone());
        (self.next_segment, segment)
    }

    /// Forgets segments. Files that still had their facts there wait to be indexed again.
    pub fn remove_segments(&mut self, numbers: &[u32]) {
        self.segments.retain(|number, _| !numbers.contains(number));
        self.borrowed.retain(|number| !numbers.contains(number));
        for (path, entry) in &mut self.entries {
            if entry.place.take_if(|place| numbers.contains(&place.segment)).is_some() {
                self.waiting.insert(
                    path.clone(),
                    Job { version: entry.version.clone(), earlier: Vec::new() },
                );
            }
        }
        self.touch_all();
    }

    /// Records a change that no list of paths describes.
    pub fn touch_all(&mut self) {
        self.revision += 1;
        self.touched = None;
    }

    pub fn is_searchable(&self, listed: &Listed) -> bool {
        !listed.is_link && listed.size <= self.max_file_size
    }

    /// Inserts into an empty catalog, in bulk, since the first answer waits for it.
    fn fill(&mut self, found: &[Listed]) {
        let versions = parallel::map(found, |listed| Version::new(listed.clone()));
        let keyed = || versions.iter().map(|it| (it.listed.path.clone(), it.clone()));
        self.entries =
            keyed().map(|(path, version)| (path, Entry { version, place: None })).collect();
        self.waiting = keyed()
            .filter(|(_, version)| self.is_searchable(&version.listed))
            .map(|(path, version)| (path, Job { version, earlier: Vec::new() }))
            .collect();
        self.touch_all();
    }

    fn insert(&mut self, listed: Listed) {
        let (path, version) = (listed.path.clone(), Version::new(listed));
        let old =
            self.entries.insert(path.clone(), Entry { version: version.clone(), place: None });
        let mut earlier = self.waiting.remove(&path).map(|job| job.earlier).unwrap_or_default();
        let last = old.and_then(|old| old.place).and_then(|place| {
            let doc = self.segments.get(&place.segment)?.docs().get(place.doc as usize)?;
            (doc.flags & Doc::TEXT != 0).then_some((place, doc.text_hash))
        });
        self.hard_linked.remove(&path);
        self.unreadable_files.remove(&path);
        self.touch(&path);
        if self.is_searchable(&version.listed) {
            earlier.extend(last);
            self.waiting.insert(path, Job { version, earlier });
        }
    }

    fn settle(&mut self, version: &Arc<Version>, place: DocAddress) {
        let path = &version.listed.path;
        let Some(entry) = self.entries.get_mut(path).filter(|it| Arc::ptr_eq(&it.version, version))
        else {
            return;
        };
        if let Some(segment) = self.segments.get(&place.segment) {
            if segment.docs()[place.doc as usize].flags & Doc::UNREADABLE != 0 {
                self.unreadable_files.insert(path.clone());
            }
            entry.place = Some(place);
            self.waiting.remove(path);
        } else {
            self.waiting
                .insert(path.clone(), Job { version: version.clone(), earlier: Vec::new() });
        }
        self.touch(path);
    }

    fn touch(&mut self, path: &str) {
        self.revision += 1;
        self.touched.take_if(|paths| paths.len() == MOST_TOUCHED);
        self.touched.iter_mut().for_each(|paths| paths.push(path.to_owned()));
    }
}

impl Version {
    fn new(listed: Listed) -> Arc<Self> {
        let (role, language) = (Role::of(&listed.path), Language::from_path(&listed.path));
        Arc::new(Self { listed, role, language })
    }
}

impl Job {
    /// Roughly the bytes of parsing that it is worth.
    pub fn cost(&self) -> u64 {
        cost(self.version.listed.size)
    }
}

pub fn cost(size: u64) -> u64 {
    const OPENING: u64 = 500;
    OPENING + if size > super::LARGEST_PARSED as u64 { size / 8 } else { size }
}
