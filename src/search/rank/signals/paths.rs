//! Signals from paths, modules and traceback frames that the query gives.

use foldhash::HashMap;

use super::{Candidate, OfChunk, OfFile};
use crate::fs;
use crate::index::{File, Snapshot};
use crate::search::rank::query::MentionedPath;

/// A path that fits more files than this points at none.
const MOST_NAMESAKES: usize = 6;

/// A file that the query gives the path or module of.
pub struct Pointed {
    pub file: u32,
    share: f32,
    is_module: bool,
    line: Option<u32>,
    /// For a traceback's frame, how many deeper frames lie in the workspace.
    frames_after: Option<usize>,
}

pub fn pointed_at(snapshot: &Snapshot, places: &[MentionedPath]) -> Vec<Pointed> {
    let mut by_stem: HashMap<&str, Vec<File>> = HashMap::default();
    for place in places {
        by_stem.extend(place.parts.iter().map(|part| (fs::stem(part), Vec::new())));
    }
    for file in snapshot.files().take_while(|_| !places.is_empty()) {
        by_stem.get_mut(fs::stem(file.path())).into_iter().for_each(|files| files.push(file));
    }
    let (mut pointed, mut frames) = (Vec::new(), 0);
    for place in places.iter().rev() {
        // A dotted name may go on past its module, to a class and a method.
        let shortest = if place.is_module {
            place.parts.len().saturating_sub(2).max(2)
        } else {
            place.parts.len()
        };
        let mut attempts = (shortest..=place.parts.len())
            .rev()
            .map(|end| fitting(&place.parts[..end], place.is_module, &by_stem));
        let Some(files) = attempts.find(|files| (1..=MOST_NAMESAKES).contains(&files.len())) else {
            continue;
        };
        let (share, frames_after) = (1.0 / files.len() as f32, place.line.map(|_| frames));
        frames += usize::from(place.line.is_some());
        let MentionedPath { is_module, line, .. } = *place;
        pointed.extend(files.iter().map(|file| Pointed {
            file: file.id,
            share,
            is_module,
            line,
            frames_after,
        }));
    }
    pointed
}

/// The files whose paths end in the most of `parts`.
fn fitting<'a>(
    parts: &[String],
    is_module: bool,
    by_stem: &HashMap<&str, Vec<File<'a>>>,
) -> Vec<File<'a>> {
    let namesakes =
        parts.last().and_then(|last| by_stem.get(fs::stem(last))).map_or(&[][..], Vec::as_slice);
    let fit = |file: &File| {
        let path = if is_module {
            file.path().rsplit_once('.').map_or("", |(path, _)| path)
        } else {
            file.path()
        };
        let shared = path
            .rsplit('/')
            .zip(parts.iter().rev())
            .take_while(|(own, given)| own == given)
            .count();
        // Another package's `core/utils.py` is not ours just because we have a `utils.py`.
        let needed = parts.len().min(path.split('/').count()).min(2);
        if shared >= needed && (!is_module || file.language().is_some()) { shared } else { 0 }
    };
    let best = namesakes.iter().map(fit).max().unwrap_or(0).max(1);
    namesakes.iter().filter(|file| fit(file) == best).copied().collect()
}

pub fn measure(candidate: &mut Candidate, pointed: &[Pointed]) {
    let id = candidate.file.id;
    for it in pointed.iter().filter(|it| it.file == id) {
        let recency = it.frames_after.map_or(0.0, |after| it.share / (1.0 + after as f32));
        // Reports import many modules that are not at fault.
        candidate.signals.raise(OfFile::PathNamed, it.share * if it.is_module { 0.3 } else { 1.0 });
        candidate.signals.raise(OfFile::LastFrame, recency);
        if let Some(chunk) = it.line.and_then(|line| candidate.chunk_at_line(line)) {
            chunk.signals.raise(OfChunk::AtLine, recency.sqrt());
        }
    }
}
