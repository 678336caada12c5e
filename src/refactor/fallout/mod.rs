//! The code elsewhere that a plan leaves broken: uses without a definition, calls that no longer
//! fit, and imports of a deleted file.
//!
//! It resolves against the workspace before the edit, so a dry run gets the same answer. A use is
//! named only if it is surely bound to what is lost, and the plan leaves its text as it is.

mod losses;
mod search;

use foldhash::HashSet;

use super::{Content, FileChange, Plan};
use crate::search::Scope;
use crate::syntax::Definition;
use crate::work::parallel;
use losses::Losses;
pub(super) use losses::head_end;
use search::Search;

/// What the changed files of a plan lose.
pub struct Fallout<'p> {
    files: Vec<(&'p FileChange, Losses)>,
    is_whole: bool,
}

#[derive(Default)]
pub struct Breakage {
    /// Each starts with a location, as the file will be.
    pub lines: Vec<String>,
    /// Whether the time sufficed to look at every use.
    pub is_whole: bool,
}

impl<'p> Fallout<'p> {
    /// `None` if the plan can break nothing, which is found without the index. Whoever plans a move
    /// mends or lists its uses.
    pub fn of(plan: &'p Plan, must_stop: impl Fn() -> bool + Sync) -> Option<Self> {
        let changes = if plan.moves.is_empty() { &plan.changes[..] } else { &[] };
        let (mut losses, read) =
            parallel::filter_map_until(changes, must_stop, |it| Some(Losses::of(it)));
        let is_whole = read == changes.len();
        // A file that was not read may hold the new home of any name.
        losses.retain(|_| is_whole);
        losses.resize_with(changes.len(), Losses::default);
        let files: Vec<_> = changes.iter().zip(losses).collect();
        let matters = files.iter().any(|(change, losses)| is_deleted(change) || !losses.is_empty());
        (matters || !is_whole).then_some(Self { files, is_whole })
    }

    pub fn find(&self, scope: &Scope) -> Breakage {
        let mut search = Search::new(scope, &self.files);
        let in_snapshot = |change: &FileChange| scope.snapshot.find(&change.place.relative);
        let deleted = self.files.iter().map(|it| it.0).filter(|it| is_deleted(it));
        let importers = search.importers(&deleted.filter_map(in_snapshot).collect::<Vec<_>>());
        let gained: HashSet<&str> =
            self.files.iter().flat_map(|it| &it.1.gained).map(|it| it.as_str()).collect();
        for (change, losses) in &self.files {
            let Some(file) = in_snapshot(change) else { continue };
            losses.imported.iter().for_each(|name| search.unimported(file, name));
            losses.signatures.iter().for_each(|it| search.misfits(file, it));
            let has_moved =
                |it: &Definition| gained.contains(&*it.name) || losses.gained.contains("*");
            for definition in losses.definitions.iter().filter(|it| !has_moved(it)) {
                search.dangling(file, definition, &importers);
            }
        }
        let found = search.finish();
        Breakage { is_whole: found.is_whole && self.is_whole, ..found }
    }
}

fn is_deleted(change: &FileChange) -> bool {
    matches!(
        (&change.before, &change.after),
        (Content::Text(_) | Content::Binary(_), Content::Absent)
    )
}
