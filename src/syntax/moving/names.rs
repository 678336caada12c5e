//! The names that a piece of code needs from the file around it.

use crate::syntax::check::Source;
use crate::syntax::program::{self, Base, BindingKind, Focus, Program, ScopeId, Space, Use};
use crate::syntax::{Code, Language};

/// The indexes of the words that may mean a top-level name. Members, labels and locals do not.
pub fn free_words(language: Language, source: &Source) -> Vec<usize> {
    let program = program::excerpt(&Code::plain(language, source.text), &Focus::default());
    let is_label = |index: usize| {
        matches!(source.before(index), "(" | ",")
            && source.at(index + 1) == "="
            && !matches!(source.at(index + 2), "=" | ">")
    };
    let is_free = |index: &usize| {
        source.is_free_word(*index)
            && !is_label(*index)
            && !is_bound_inside(&program, source.start(*index) as u32)
    };
    (0..source.tokens.len()).filter(is_free).collect()
}

/// False for a word that the program does not hold, so that a doubt keeps an import.
fn is_bound_inside(program: &Program, at: u32) -> bool {
    let uses = program.uses_in(at..at + 1);
    if uses.is_empty() {
        return program.bindings_at(at).iter().any(|id| program[*id].scope != ScopeId::FILE);
    }
    uses.iter().filter_map(|id| program[*id].as_use()).all(|word| match word.base {
        Base::Scope(scope) => is_local(program, word, scope),
        Base::Member(_) | Base::Label(_) => true,
        Base::Key(..) | Base::Extended { .. } => false,
    })
}

fn is_local(program: &Program, word: &Use, scope: ScopeId) -> bool {
    let wants_value = matches!(word.space, Space::Any | Space::Value);
    let scopes = std::iter::successors(Some(scope), |id| program[*id].parent);
    let mut bindings = scopes
        .filter(|id| program[*id].kind.is_local() && program[*id].body_at <= word.at)
        .flat_map(|id| program.bindings_named(id, &word.name))
        .map(|id| &program[*id]);
    bindings.any(|it| {
        it.visible_from <= word.at
            && (wants_value || !matches!(it.kind, BindingKind::Value | BindingKind::Parameter))
    })
}
