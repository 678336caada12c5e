//! Signals from how near the query's vector is to those of a file's chunks.

use super::{Candidate, OfChunk, OfFile};
use crate::vectors::Similarities;

/// How many of a file's nearest chunks are listed, whatever words they have.
const NEAREST_CHUNKS: usize = 3;
/// A file without vectors is taken to be as near as this many of the best by words are on average.
const PEERS: usize = 5;
const SIGNALS: [OfFile; 4] =
    [OfFile::Nearest, OfFile::NearFew, OfFile::NearWhole, OfFile::NearJoint];

/// `candidates` come best first by their words.
pub fn measure(candidates: &mut [Candidate], vectors: &Similarities) {
    // Models spread their cosines differently, so the spread among the candidates is the unit.
    let bests: Vec<f32> =
        candidates.iter().filter_map(|it| Some(vectors.file(it.file.id)?.best)).collect();
    let mean = bests.iter().sum::<f32>() / bests.len().max(1) as f32;
    let variance =
        bests.iter().map(|best| (best - mean).powi(2)).sum::<f32>() / bests.len().max(1) as f32;
    let scaled = |cosine: f32| (cosine - mean) / (5.0 * variance.sqrt().max(0.02));
    let mut peers = Vec::new();
    for candidate in candidates.iter_mut() {
        let Some(similarity) = vectors.file(candidate.file.id) else { continue };
        let cosines = vectors.chunks(candidate.file.id);
        let mut nearest: Vec<usize> = (0..cosines.len()).collect();
        nearest.sort_by(|&a, &b| cosines[b].total_cmp(&cosines[a]));
        nearest.truncate(NEAREST_CHUNKS);
        for &index in &nearest {
            candidate.chunk(index);
        }
        let few =
            nearest.iter().map(|&index| cosines[index]).sum::<f32>() / nearest.len().max(1) as f32;
        let mut joint = scaled(similarity.best);
        for it in &mut candidate.chunks {
            it.signals[OfChunk::Near] =
                scaled(cosines.get(it.index as usize).copied().unwrap_or(similarity.best));
            joint = joint.max(it.signals[OfChunk::Near] + it.joint());
        }
        let few = if nearest.is_empty() { similarity.best } else { few };
        let values = [scaled(similarity.best), scaled(few), scaled(similarity.whole), joint];
        SIGNALS
            .into_iter()
            .zip(values)
            .for_each(|(signal, value)| candidate.signals[signal] = value);
        peers.extend((peers.len() < PEERS).then_some(values));
    }
    for candidate in candidates.iter_mut().filter(|it| vectors.file(it.file.id).is_none()) {
        for (at, signal) in SIGNALS.into_iter().enumerate() {
            candidate.signals[signal] =
                peers.iter().map(|values| values[at]).sum::<f32>() / peers.len().max(1) as f32;
        }
    }
}
