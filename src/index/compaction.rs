//! Merging small segments and rewriting stale ones, so that memory and the cache stay bounded.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalog::{Catalog, DocAddress, cost};
use super::segment::{Builder, Segment};
use crate::fs::Stamp;

/// The source behind the largest merged segment, which bounds the memory of a merge.
const LARGEST_MERGE: u64 = 32 << 20;
/// Segments this small are merged whenever anything is.
const TINY: u64 = 256 << 10;

/// Segments to be replaced by one.
pub struct Merge {
    parts: Vec<Part>,
}

struct Part {
    number: u32,
    segment: Arc<Segment>,
    live: Vec<(u32, Stamp)>,
    live_cost: u64,
    /// The cost of the live docs that the next start could take without reading their files.
    trusted_cost: u64,
    /// Another worktree's, whose pages stay shared until little of it is of use here.
    is_borrowed: bool,
}

impl Merge {
    /// The next merge worth making. Sizes at least double with each, so a file is copied seldom.
    pub fn plan(catalog: &Catalog, can_store: bool) -> Option<Self> {
        let mut parts = parts(catalog);
        if parts.iter().any(|part| part.live.is_empty()) {
            parts.retain(|part| part.live.is_empty());
            return Some(Self { parts });
        }
        let is_due = |part: &Part| {
            let all: u64 = part.segment.docs().iter().map(|doc| cost(doc.size)).sum();
            let useful = if part.is_borrowed { part.live_cost } else { part.trusted_cost };
            useful * 2 < all || (can_store && part.segment.path().is_none())
        };
        parts.sort_by_cached_key(|part| (!is_due(part), part.live_cost));
        let (mut chosen, mut total) = (Vec::new(), 0);
        for part in parts {
            let is_worth_it =
                is_due(&part) || (!part.is_borrowed && part.live_cost <= 2 * total + TINY);
            if is_worth_it && (chosen.is_empty() || total + part.live_cost <= LARGEST_MERGE) {
                total += part.live_cost;
                chosen.push(part);
            }
        }
        (chosen.len() > 1 || chosen.iter().any(is_due)).then_some(Self { parts: chosen })
    }

    /// `None` if nothing in the parts is live.
    pub fn build(&self) -> Option<Segment> {
        let mut builder = Builder::default();
        for part in self.parts.iter().filter(|part| !part.live.is_empty()) {
            builder.absorb(&part.segment, &part.live);
        }
        (!builder.is_empty()).then(|| builder.finish())
    }

    pub fn is_intact(&self) -> bool {
        self.parts.iter().all(|part| part.segment.is_intact())
    }

    /// Points files at `merged`, and deletes the parts.
    pub fn commit(self, merged: Option<Segment>, catalog: &mut Catalog) {
        if let Some(merged) = merged {
            let (segment, merged) = catalog.add_segment(merged);
            let old_places = self.parts.iter().flat_map(|part| {
                part.live.iter().map(|&(doc, _)| DocAddress { segment: part.number, doc })
            });
            for ((doc, facts), old) in (0..).zip(merged.docs()).zip(old_places) {
                let entry = catalog.entries.get_mut(merged.path_of(facts));
                if let Some(entry) = entry.filter(|entry| entry.place == Some(old)) {
                    entry.place = Some(DocAddress { segment, doc });
                }
            }
        }
        catalog.remove_segments(&self.parts.iter().map(|part| part.number).collect::<Vec<_>>());
        let own = self.parts.iter().filter(|part| !part.is_borrowed);
        for path in own.filter_map(|part| part.segment.path()) {
            // Files are named for their contents, so a merge can come out under a part's name.
            if catalog.segments.values().all(|kept| kept.path() != Some(path)) {
                let _ = std::fs::remove_file(path);
            }
        }
    }
}

fn parts(catalog: &Catalog) -> Vec<Part> {
    let empty = |(&number, segment): (&u32, &Arc<Segment>)| {
        let (segment, is_borrowed) = (segment.clone(), catalog.borrowed.contains(&number));
        (
            number,
            Part { number, segment, live: Vec::new(), live_cost: 0, trusted_cost: 0, is_borrowed },
        )
    };
    let mut parts: BTreeMap<u32, Part> = catalog.segments.iter().map(empty).collect();
    for entry in catalog.entries.values() {
        let Some(place) = entry.place else { continue };
        let Some(part) = parts.get_mut(&place.segment) else { continue };
        let doc = &part.segment.docs()[place.doc as usize];
        let stamp = match doc.flags & super::segment::format::Doc::UNREADABLE {
            0 => entry.version.listed.stamp,
            _ => Stamp::UNSETTLED,
        };
        part.live.push((place.doc, stamp));
        part.live_cost += cost(doc.size);
        part.trusted_cost += if doc.stamp == stamp.0 { cost(doc.size) } else { 0 };
    }
    let mut parts: Vec<Part> = parts.into_values().collect();
    parts.iter_mut().for_each(|part| part.live.sort_unstable_by_key(|(doc, _)| *doc));
    parts
}
