//! Matching a pattern against the real bytes of the files that the gram filter lets through.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::Scope;
use super::pattern::{Line, Pattern};
use crate::index::{File, Source};
use crate::syntax;
use crate::work::parallel;

pub struct GrepMatches<'a, T> {
    pub files: Vec<T>,
    /// There are more matches than were asked for.
    pub has_more: bool,
    /// Files in which the pattern took too many steps.
    pub given_up: Vec<File<'a>>,
    pub timed_out: bool,
}

/// Finds at least the first `most` matching lines, `per_file` from each file, if there are so many.
/// `digest` keeps what is needed of a file, whose text is then dropped.
pub fn grep<'a, T: Send>(
    scope: &Scope<'a>,
    pattern: &Pattern,
    most: usize,
    per_file: usize,
    digest: impl Fn(&Source<'a>, &[Line]) -> T + Sync,
) -> GrepMatches<'a, T> {
    let candidates = scope.candidates(&pattern.requirement);
    let (count, given_up) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let has_enough = || count.load(Ordering::Relaxed) > most;
    let search = |&file: &File<'a>| {
        let source = file.read()?;
        let text = syntax::searchable(file.path(), &source.text);
        let matches = pattern.find(&text, per_file.min(most + 1), &|| scope.must_stop());
        if matches.gave_up {
            given_up.lock().push(file);
        }
        count.fetch_add(matches.lines.len(), Ordering::Relaxed);
        (!matches.lines.is_empty()).then(|| digest(&source, &matches.lines))
    };
    let (files, _) =
        parallel::filter_map_until(&candidates, || has_enough() || scope.must_stop(), search);
    let mut given_up = given_up.into_inner();
    given_up.sort_by_key(|file| file.id);
    GrepMatches { files, has_more: has_enough(), given_up, timed_out: scope.must_stop() }
}
