//! The files that may define a name although no definition of it was found.

use super::Name;
use crate::index::grams::Requirement;
use crate::index::{File, Role};
use crate::search::Scope;
use crate::text::matching;

/// Bounds the cost of a miss.
const MOST_FILES_READ: usize = 100;

/// Indexed files that hold the name, and whose parse a limit ended early.
pub fn cut_files<'a>(scope: &Scope<'a>, name: &Name) -> Vec<File<'a>> {
    holding(scope, name, |file| file.facts().is_some_and(|facts| facts.is_cut()))
}

/// Source files that hold the name, in a language that we do not parse.
pub fn foreign_files<'a>(scope: &Scope<'a>, name: &Name) -> Vec<File<'a>> {
    holding(scope, name, |file| {
        !file.may_hold_code()
            && matches!(file.role_by_path(), Role::Source | Role::Example | Role::Test)
    })
}

fn holding<'a>(scope: &Scope<'a>, name: &Name, is_wanted: impl Fn(&File) -> bool) -> Vec<File<'a>> {
    let requirement = Requirement::literal(&name.bare);
    let may_hold = |file: &File| file.facts().is_none_or(|facts| facts.may_meet(&requirement));
    let candidates = scope.files().filter(is_wanted).filter(may_hold).take(MOST_FILES_READ);
    candidates.filter(|file| holds(file, name)).collect()
}

/// Whether the file has the bare name as a whole word.
pub fn holds(file: &File, name: &Name) -> bool {
    file.read().is_some_and(|it| matching::whole_words(&it.text, &name.bare).next().is_some())
}
