//! Signals from what a file is, whatever words it holds: its size, its place and its role.

use super::{Candidate, OfChunk, OfFile};
use crate::fs::file_name;
use crate::index::{Role, Snapshot};
use crate::search::rank::query::Query;

pub fn measure(Candidate { file, signals, chunks, .. }: &mut Candidate, snapshot: &Snapshot) {
    use OfFile::*;
    let path = file.path();
    if let Some(facts) = file.facts() {
        signals[Size] = (facts.doc.term_count.min(20_000) as f32).ln_1p() / 10.0;
        signals[Chunks] = (facts.chunks().len().min(200) as f32).ln_1p() / 5.0;
        let bodies = facts.definitions().filter(|it| it.kind.is_callable() && !it.is_declaration);
        let in_bodies: u32 = bodies.map(|it| it.end_line - it.start_line + 1).sum();
        signals[Bodies] = (in_bodies as f32 / facts.doc.line_count.max(1) as f32).min(1.0).sqrt();
    }
    signals[Depth] = (path.matches('/').count() as f32).ln_1p();
    signals[Older] = f32::from(has_newer_version(path, snapshot));
    for it in chunks {
        let kind = it.chunk.kind();
        it.signals[OfChunk::Type] = f32::from(kind.is_some_and(|kind| kind.is_type()));
        it.signals[OfChunk::Callable] = f32::from(kind.is_some_and(|kind| kind.is_callable()));
        it.signals[OfChunk::Size] = f32::from(it.chunk.term_count).ln_1p() / 6.0;
        it.signals[OfChunk::Test] = f32::from(it.chunk.is_test());
    }
}

/// Marks the files that are not source. The mark is weaker for a file that holds more of the query
/// than any source file does.
pub fn measure_roles(candidates: &mut [Candidate], query: &Query) {
    let cover = |it: &Candidate| it.best(OfChunk::CoverExact) + it.signals[OfFile::StemLead];
    let source = candidates.iter().filter(|it| it.role == Role::Source);
    let in_source = source.map(cover).fold(0.0, f32::max);
    for candidate in candidates {
        let asks_for_tests = query.asked_roles.contains(&Role::Test);
        if asks_for_tests {
            candidate.chunks.iter_mut().for_each(|it| it.signals[OfChunk::Test] *= -1.0);
        }
        let is_inline_test = candidate.chunks.iter().all(|it| it.chunk.is_test());
        let signal = match if is_inline_test { Role::Test } else { candidate.role } {
            role if query.asked_roles.contains(&role) => {
                candidate.signals[OfFile::Asked] = 1.0;
                continue;
            }
            Role::Source => continue,
            Role::Test => OfFile::Test,
            Role::Docs => OfFile::Docs,
            Role::Example => OfFile::Example,
            Role::Config | Role::Generated | Role::Vendored => OfFile::Other,
        };
        let rivalry = (1.15 * in_source / cover(candidate).max(f32::EPSILON)).min(1.0).powi(3);
        // A report shares more words with tests and docs than with the code at fault.
        candidate.signals[signal] = rivalry.max(query.report_share);
    }
}

fn has_newer_version(path: &str, snapshot: &Snapshot) -> bool {
    path.match_indices('/').any(|(end, _)| {
        let name = file_name(&path[..end]);
        let version = name.strip_prefix('v').and_then(|number| number.parse::<u16>().ok());
        let next = version.map(|it| format!("{}v{}", &path[..end - name.len()], u32::from(it) + 1));
        next.is_some_and(|next| snapshot.within(&next).len() > 0)
    })
}
