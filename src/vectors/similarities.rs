//! How close a query is to each file.

use std::ops::Range;

use anyhow::Result;

use super::graph::Graph;
use super::plan::Plan;
use super::table::{Quantized, Table};
use crate::index::Snapshot;

pub struct Similarities {
    /// By file id.
    files: Vec<Option<Similarity>>,
    cosines: Vec<f32>,
}

#[derive(Clone)]
pub struct Similarity {
    /// The cosine of its nearest chunk.
    pub best: f32,
    /// The cosine with the mean of the file's vectors, which says what the file as a whole is about.
    pub whole: f32,
    cosines: Range<usize>,
}

impl Similarities {
    /// With a graph, only files that have a chunk near the query are measured. The others all get
    /// the cosine that none of them exceeds.
    pub(super) fn measure(
        query: &Quantized,
        snapshot: &Snapshot,
        plan: &Plan,
        table: &Table,
        graph: Option<&Graph>,
    ) -> Result<Self> {
        let mut near = graph.map(|graph| graph.nearest(query)).transpose()?.unwrap_or_default();
        let near_rows = near.iter().filter_map(|&key| table.row(key));
        let floor = near_rows.map(|row| table.cosine(row, query)).fold(1.0, f32::min);
        if let Some(graph) = graph {
            let unlinked = graph.rows as u32..table.len() as u32;
            near.extend(
                unlinked.filter(|&row| table.cosine(row, query) >= floor).map(|row| table.key(row)),
            );
        }
        let (mut cosines, mut rows) = (Vec::new(), Vec::new());
        let files = snapshot.files().map(|file| {
            let entry = plan.entry(file).filter(|entry| !entry.keys.is_empty())?;
            if graph.is_some() && !entry.keys.iter().any(|key| near.contains(key)) {
                // A file's chunks are embedded in order, so all have vectors if the last one has.
                table.row(*entry.keys.last()?)?;
                return Some(Similarity { best: floor, whole: floor, cosines: 0..0 });
            }
            rows.clear();
            for &key in &entry.keys {
                rows.push(table.row(key)?);
            }
            let start = cosines.len();
            cosines.extend(rows.iter().map(|&row| table.cosine(row, query)));
            let own = &cosines[start..];
            let best = own.iter().copied().max_by(f32::total_cmp)?;
            let length = entry.sum_length.get_or_init(|| table.length_of_sum(&rows));
            let whole = own.iter().sum::<f32>() / length.max(f32::EPSILON);
            Some(Similarity { best, whole, cosines: start..cosines.len() })
        });
        Ok(Self { files: files.collect(), cosines })
    }

    /// `None` for a file without vectors, which says nothing against it.
    pub fn file(&self, id: u32) -> Option<&Similarity> {
        self.files.get(id as usize)?.as_ref()
    }

    /// The cosine of each of a file's chunks; empty if they were not measured.
    pub fn chunks(&self, id: u32) -> &[f32] {
        self.file(id).map_or(&[], |file| &self.cosines[file.cosines.clone()])
    }
}
